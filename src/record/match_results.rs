//! The games in a results file of `inarow match`, which `docs/matches.md` describes.

use std::collections::BTreeMap;

use serde_json::Value;

use super::error::RecordErrorKind;
use super::move_string;
use super::parsed::{self, ParseError, ParsedGame, Result};
use crate::game::Rules;

pub fn is_results(text: &str) -> bool {
    parsed::lines(text)
        .next()
        .is_some_and(|first| first.starts_with('{') && first.contains("\"inarow-match\""))
}

/// The `number`th of its games, in the order of their numbers in the match. Lines that were cut
/// short are skipped.
pub fn read(text: &str, number: usize) -> Result<'_, ParsedGame<'_>> {
    let first = parsed::lines(text).next().unwrap_or(text);
    let header = serde_json::from_str::<Value>(first).ok().filter(|header| header["version"] == 1);
    let header = header
        .ok_or_else(|| ParseError::expected("the settings of a match of version 1", first))?;
    let rules = header["game"].as_str().unwrap_or_default().parse::<Rules>();
    let rules = rules.map_err(|cause| ParseError::at(first, RecordErrorKind::Rules(cause)))?;

    let numbered =
        |line| Some((serde_json::from_str::<Value>(line).ok()?["number"].as_u64()?, line));
    let games: BTreeMap<u64, &str> = parsed::lines(text).filter_map(numbered).collect();
    let (&in_match, &line) =
        games.iter().nth(number - 1).ok_or(ParseError::no_such_game(number, games.len()))?;
    // The first engine has black in the even-numbered games.
    let name =
        |seat: u64| header["engines"][(seat % 2) as usize]["name"].as_str().and_then(parsed::name);
    let mut parsed = ParsedGame {
        size: Some((rules.rows(), rules.cols())),
        k: Some(rules.k()),
        rule: Some(rules.rule()),
        names: [name(in_match), name(!in_match)],
        has_next: number < games.len(),
        ..ParsedGame::default()
    };
    let game: Value = serde_json::from_str(line).unwrap_or_default();
    for key in ["opening", "moves"] {
        // As a slice of the file, so that an error can name its line.
        let moves = game[key].as_str().and_then(|moves| line.matches(moves).next());
        move_string::read_line(
            moves.ok_or_else(|| ParseError::expected("a game with its moves", line))?,
            &mut parsed,
        )?;
    }
    Ok(parsed)
}
