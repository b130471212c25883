//! Writing PlayOK's text.

use super::tags::{FACTS, PLAIN, RATING_PROPERTIES, RATING_TAGS, SWAP2};
use crate::game::{Action, Color, Game, Move, OpeningRule, Outcome, Seat, notation};
use crate::record::facts;
use crate::record::parsed::Names;
use crate::record::tree::GameTree;

const PAIRS_PER_LINE: usize = 6;
const BLANK: &str = "--";

pub fn write(game: &Game, names: &Names, tree: &GameTree) -> String {
    let is_swap2 = game.opening_rule() == Some(OpeningRule::Swap2);
    let game = &if is_swap2 { game.clone() } else { game.without_opening() };
    let result = match facts::outcome(game, tree) {
        Some(Outcome::Win(winner)) => ["1-0", "0-1"][game.seat_of(winner)],
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    };
    let kind = format!("{},{}", if is_swap2 { SWAP2 } else { PLAIN }, game.rules().rows());
    let mut tags = Vec::from_iter(FACTS.map(|(name, property)| (name, facts::get(tree, property))));
    tags[0].1.get_or_insert_with(|| "?".to_owned());
    let mut colors = Color::BOTH;
    colors.rotate_left(game.seat_of(Color::Black) as usize);
    tags.extend(
        ["Black", "White"]
            .into_iter()
            .zip(colors.map(|color| names[color].clone().or(Some("?".to_owned())))),
    );
    tags.extend([("Result", Some(result.to_owned())), ("GameType", Some(kind))]);
    tags.extend(
        RATING_TAGS.into_iter().zip(colors.map(|color| facts::get(tree, RATING_PROPERTIES[color]))),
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
    format!("{text}{}{result}\n", if game.moves().is_empty() { '\n' } else { ' ' })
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
            _ => tokens.push(BLANK.to_owned()),
        }
    }
    tokens
}
