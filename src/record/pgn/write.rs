//! Writing PlayOK's text.

use super::tags::{
    self, ENDINGS, FACTS, NAMES, OF_MOVES, PLAIN, RATING_PROPERTIES, RATINGS, SWAP2, TERMINATION,
};
use crate::game::{Action, Color, Game, Move, OpeningRule, Outcome, Seat, notation};
use crate::record::contents::Record;
use crate::record::facts;
use crate::record::tree::GameTree;

const PAIRS_PER_LINE: usize = 6;
const BLANK: &str = "--";
const UNKNOWN: &str = "?";

pub fn can_hold_name(name: &str) -> bool {
    name != UNKNOWN
}

/// Whether PGN has a tag for this value of a root property. `index` is its position among the
/// property's values.
pub fn can_hold(property: &str, value: &str, index: usize) -> bool {
    let is_held = match FACTS.into_iter().find(|&(_, it)| it == property) {
        Some((name, _)) => index == 0 && tags::from_sgf(name, value).is_some(),
        None if property == facts::OTHER => other_tag(value).is_some(),
        None => index == 0 && RATING_PROPERTIES.contains(&property),
    };
    is_held && !value.contains(char::is_control)
}

/// The tag for a fact without an SGF property, unless the reader would interpret it differently.
fn other_tag(fact: &str) -> Option<(&str, &str)> {
    let (name, value) = fact.split_once(':')?;
    let is_fact = FACTS.iter().any(|&(tag, _)| tag == name) && tags::to_sgf(name, value).is_some();
    let is_taken = is_fact || NAMES.iter().chain(&RATINGS).chain(&OF_MOVES).any(|&tag| tag == name);
    let is_word = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_word && !is_taken).then_some((name, value))
}

pub fn write(record: &Record, tree: &GameTree) -> String {
    let is_swap2 = record.game.opening_rule() == Some(OpeningRule::Swap2);
    let game = &if is_swap2 { record.game.clone() } else { record.game.without_opening() };
    let result = record.result_of_line(tree);
    let score = match result.map(|result| result.outcome) {
        Some(Outcome::Win(winner)) => ["1-0", "0-1"][game.seat_of(winner)],
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    };
    let ending = result.and_then(|result| result.ending_off_board());
    let termination =
        ENDINGS.into_iter().find(|&(_, it)| Some(it) == ending).map(|(words, _)| words.to_owned());
    let kind = format!("{},{}", if is_swap2 { SWAP2 } else { PLAIN }, game.rules().rows());
    let by_seat = [Seat::First, Seat::Second].map(|seat| game.color_of(seat));
    let others = Vec::from_iter(facts::values(tree, facts::OTHER));

    let fact = |(name, property)| {
        (name, facts::get(tree, property).and_then(|value| tags::from_sgf(name, &value)))
    };
    let mut tags = Vec::from(FACTS.map(fact));
    tags[0].1.get_or_insert_with(|| UNKNOWN.to_owned());
    tags.extend(
        NAMES
            .into_iter()
            .zip(by_seat.map(|color| record.names[color].clone().or(Some(UNKNOWN.to_owned())))),
    );
    tags.extend([("Result", Some(score.to_owned())), ("GameType", Some(kind))]);
    tags.extend(
        RATINGS.into_iter().zip(by_seat.map(|color| facts::get(tree, RATING_PROPERTIES[color]))),
    );
    tags.push((TERMINATION, termination));
    tags.extend(
        others
            .iter()
            .filter_map(|fact| other_tag(fact))
            .map(|(name, value)| (name, Some(value.to_owned()))),
    );

    let mut text = String::new();
    for (name, value) in tags.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        text += &format!("[{name} \"{value}\"]\n");
    }
    for (index, pair) in tokens(game).chunks(2).enumerate() {
        text += &format!(
            "{}{}. {}",
            if index % PAIRS_PER_LINE == 0 { '\n' } else { ' ' },
            index + 1,
            pair.join(" ")
        );
    }
    format!("{text}{}{score}\n", if game.history().is_empty() { '\n' } else { ' ' })
}

fn tokens(game: &Game) -> Vec<String> {
    let mut tokens = Vec::new();
    for action in game.actions() {
        match action {
            Action::Choose(color) => {
                // After five stones the choice is the first seat's, and white always moves next.
                let chooser = if tokens.len() == 3 { Seat::Second } else { Seat::First };
                tokens.extend((chooser == Seat::First).then(|| BLANK.to_owned()));
                tokens.push(color.to_string());
                tokens.extend((color == Color::White).then(|| BLANK.to_owned()));
            }
            Action::Move(Move::Stone(cell)) => {
                tokens.push(notation::name_from_bottom(cell, game.rules().rows()))
            }
            _ => tokens.push(Move::Pass.to_string()),
        }
    }
    tokens
}
