//! Reading one game: its moves by its dialect, and then its tags.

use super::syntax::Parts;
use super::tags::{self, ENDINGS, FACTS, NAMES, OF_MOVES, RATING_PROPERTIES, RATINGS, TERMINATION};
use super::{cute_chess, playok};
use crate::game::{Color, Outcome, Seat};
use crate::record::note::Note;
use crate::record::parsed::{self, ParseError, ParsedGame, Result};
use crate::record::result::GameResult;
use crate::record::{facts, move_string};

pub fn read(text: &str) -> Result<'_, ParsedGame<'_>> {
    let parts = Parts::new(text);
    let is_cute_chess = cute_chess::is_cute_chess(&parts);
    let (mut parsed, black) = if is_cute_chess {
        (cute_chess::read(&parts)?, Seat::First)
    } else {
        playok::read(&parts)?
    };
    if let Some(damage) = parts.damage {
        parsed.add_move(|| Err(ParseError::expected("a move such as h8", damage)));
    }

    let value_of = |name| parts.tag(name).map(unescaped).unwrap_or_default();
    for (color, seat) in Color::BOTH.into_iter().zip([black, !black]) {
        let side = if is_cute_chess { !seat } else { seat };
        parsed.names[color] = parsed::name(&value_of(NAMES[side])).filter(|name| name != "?");
        facts::add(
            &mut parsed.remarks.properties,
            RATING_PROPERTIES[color],
            &value_of(RATINGS[side]),
        );
    }

    let in_tag = parts.tag("Result").and_then(|value| move_string::result(value.trim()).ok()?.1);
    if parts.outcome.zip(in_tag).is_some_and(|(after_moves, in_tag)| after_moves != in_tag) {
        parsed.notes.push(Note::conflict(
            "the Result tag differs from the result after the moves; the tag is ignored",
        ));
    }
    // PGN gives the result by seat, not by colour.
    let outcome = parts.outcome.or(in_tag).map(|outcome| match outcome {
        Outcome::Win(winner) if black == Seat::Second => Outcome::Win(!winner),
        _ => outcome,
    });
    let termination =
        ENDINGS.into_iter().find(|(words, _)| value_of(TERMINATION).eq_ignore_ascii_case(words));
    let ending =
        termination.filter(|_| matches!(outcome, Some(Outcome::Win(_)))).map(|(_, ending)| ending);
    parsed.result = outcome.map(|outcome| GameResult { outcome, ending });

    let (properties, mut others) = (&mut parsed.remarks.properties, Vec::new());
    for &(name, value) in &parts.tags {
        let value = unescaped(value);
        let fact = FACTS.into_iter().find(|&(tag, _)| tag == name);
        match fact.and_then(|(_, property)| Some((property, tags::to_sgf(name, value.trim())?))) {
            Some((property, value)) => facts::add(properties, property, &value),
            None if NAMES.iter().chain(&RATINGS).chain(&OF_MOVES).any(|&tag| tag == name) => {}
            None if name == TERMINATION && ending.is_some() => {}
            None => others.push((name, value)),
        }
    }
    facts::add_others(properties, others);
    Ok(parsed)
}

fn unescaped(value: &str) -> String {
    Vec::from_iter(value.split("\\\\").map(|part| part.replace("\\\"", "\""))).join("\\")
}
