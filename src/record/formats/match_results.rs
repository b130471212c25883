//! The games in a results file of `inarow match`, which `docs/matches.md` describes.

use std::collections::BTreeMap;

use serde_json::Value;

use super::codec::Split;
use super::move_string;
use crate::game::{Game, OpeningRule, Outcome, Rules};
use crate::record::diagnostics::{Note, RecordErrorKind};
use crate::record::facts;
use crate::record::parsed::{self, Names, ParseError, ParsedGame, Result, Step};
use crate::record::result::{Ending, GameResult};

/// What the games of a match share.
#[derive(Clone, Debug)]
pub struct Settings {
    rules: Rules,
    opening: Option<OpeningRule>,
    names: Names,
}

pub fn is_results(text: &str) -> bool {
    parsed::lines(text)
        .next()
        .is_some_and(|first| first.starts_with('{') && first.contains("\"inarow-match\""))
}

pub fn settings(text: &str) -> Result<'_, Settings> {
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
    Ok(Settings { rules: start.rules(), opening: start.opening_rule(), names })
}

/// One line for each game, ordered by game number.
pub fn split(text: &str) -> Split {
    let (mut games, mut skipped) = (BTreeMap::new(), 0);
    for line in parsed::lines(text).filter(|line| !is_results(line)) {
        let number =
            serde_json::from_str::<Value>(line).ok().and_then(|game| game["number"].as_u64());
        let replaced = number.map(|number| games.insert(number, line));
        skipped += usize::from(replaced.is_none_or(|earlier| earlier.is_some_and(|it| it != line)));
    }
    let note = format!(
        "lines skipped because they are cut short, damaged or repeat a game's number: {skipped}"
    );
    Split::new(
        games.into_values().map(|line| parsed::span_of(text, line)),
        (skipped > 0).then(|| Note::skip(note)),
    )
}

pub fn read<'a>(
    line: &'a str,
    Settings { rules, opening, names }: &Settings,
) -> Result<'a, ParsedGame<'a>> {
    let game: Value = serde_json::from_str(line).unwrap_or_default();
    let damaged = || ParseError::expected("a game with its moves", line);
    let mut parsed = ParsedGame {
        size: Some((rules.rows(), rules.cols())),
        k: Some(rules.k()),
        rule: Some(rules.rule()),
        opening: *opening,
        names: names.clone(),
        ..ParsedGame::default()
    };
    // The first engine has the first seat in the even-numbered games.
    if game["number"].as_u64().ok_or_else(damaged)?.is_multiple_of(2) == (game["swapped"] == true) {
        parsed.names.reverse();
    }
    for action in game["actions"].as_array().into_iter().flatten() {
        let action = action.as_str().and_then(|action| action.parse().ok()).ok_or_else(damaged)?;
        parsed.add_step(line, Step::Action(action));
    }
    for key in &["opening", "moves"][usize::from(parsed.opening.is_some())..] {
        // Use a slice of the file, so that an error can report its line.
        let moves = game[key].as_str().and_then(|moves| line.matches(moves).next());
        move_string::add_moves(moves.ok_or_else(damaged)?, &mut parsed)?;
    }

    let outcome = match game["winner"].as_str() {
        Some("none") => Some(Outcome::Draw),
        winner => winner.and_then(|color| color.parse().ok()).map(Outcome::Win),
    };
    let cause = game["forfeit"].as_str();
    parsed.result = outcome.map(|outcome| GameResult { outcome, ending: cause.map(ending_of) });
    facts::add(&mut parsed.remarks.properties, "GC", cause.unwrap_or_default());
    Ok(parsed)
}

/// Classifies a forfeit by the referee's message.
fn ending_of(forfeit: &str) -> Ending {
    match forfeit {
        _ if forfeit.starts_with("no answer in time") => Ending::Time,
        _ if forfeit.starts_with("illegal move") && forfeit.contains("forbidden") => Ending::Foul,
        _ => Ending::Forfeit,
    }
}
