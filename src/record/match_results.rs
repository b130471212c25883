//! The games in a results file of `inarow match`, which `docs/matches.md` describes.

use std::collections::BTreeMap;

use serde_json::Value;

use super::error::RecordErrorKind;
use super::move_string;
use super::parsed::{self, Games, ParseError, ParsedGame, ParsedMove, Result, Step};
use crate::game::Game;

pub fn is_results(text: &str) -> bool {
    parsed::lines(text)
        .next()
        .is_some_and(|first| first.starts_with('{') && first.contains("\"inarow-match\""))
}

/// Its games, in the order of their numbers in the match. Lines that were cut short are skipped.
pub fn games(text: &str) -> Result<'_, Games<'_>> {
    let first = parsed::lines(text).next().unwrap_or(text);
    let header = serde_json::from_str::<Value>(first)
        .ok()
        .filter(|header| header["version"] == 1 || header["version"] == 2);
    let header = header
        .ok_or_else(|| ParseError::expected("the settings of a match of version 1 or 2", first))?;
    let start = header["game"].as_str().unwrap_or_default().parse::<Game>();
    let start = start.map_err(|cause| ParseError::at(first, RecordErrorKind::Rules(cause)))?;
    let names =
        [0, 1].map(|engine| header["engines"][engine]["name"].as_str().and_then(parsed::name));
    let numbered =
        |line| Some((serde_json::from_str::<Value>(line).ok()?["number"].as_u64()?, line));
    let lines: BTreeMap<u64, &str> = parsed::lines(text).filter_map(numbered).collect();
    let (rules, opening) = (start.rules(), start.opening_rule());
    Ok(parsed::games(lines, move |(number, line)| {
        let (size, k, rule) =
            (Some((rules.rows(), rules.cols())), Some(rules.k()), Some(rules.rule()));
        read(
            number,
            line,
            ParsedGame { size, k, rule, opening, names: names.clone(), ..ParsedGame::default() },
        )
    }))
}

/// Adds the game on `line` to the match's settings in `parsed`.
fn read<'a>(number: u64, line: &'a str, mut parsed: ParsedGame<'a>) -> Result<'a, ParsedGame<'a>> {
    let game: Value = serde_json::from_str(line).unwrap_or_default();
    let damaged = || ParseError::expected("a game with its moves", line);
    // The first engine has the first seat in the even-numbered games.
    if number.is_multiple_of(2) == (game["swapped"] == true) {
        parsed.names.reverse();
    }
    for action in game["actions"].as_array().into_iter().flatten() {
        let action = action.as_str().and_then(|action| action.parse().ok()).ok_or_else(damaged)?;
        parsed.add_move(|| Ok(ParsedMove::new(line, Step::Action(action))));
    }
    for key in &["opening", "moves"][usize::from(parsed.opening.is_some())..] {
        // As a slice of the file, so that an error can name its line.
        let moves = game[key].as_str().and_then(|moves| line.matches(moves).next());
        move_string::read_line(moves.ok_or_else(damaged)?, &mut parsed)?;
    }
    Ok(parsed)
}
