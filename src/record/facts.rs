//! What a record keeps as SGF properties: labels, and at the root such facts as the event and the result.

use super::sgf;
use super::tree::{GameTree, ROOT};
use crate::game::{Cell, Color, Game, Outcome};

/// Appends the property to `properties`, unless `value` only says that it is unknown.
pub fn add(properties: &mut String, name: &str, value: &str) {
    if !matches!(value.trim(), "" | "?" | "-") {
        properties.extend([name, "[", &sgf::escaped(value.trim()), "]"]);
    }
}

pub fn add_result(properties: &mut String, outcome: Option<Outcome>) {
    add(properties, "RE", outcome.map_or("", sgf::result));
}

pub fn get(tree: &GameTree, name: &str) -> Option<String> {
    sgf::values_of(tree.node(ROOT).properties(), name).next().map(sgf::unescaped)
}

/// The result on the board or else, at the end of the main line, the one that the record states.
pub fn outcome(game: &Game, tree: &GameTree) -> Option<Outcome> {
    game.outcome().or_else(|| match get(tree, "RE").filter(|_| tree.is_at_end())?.as_bytes() {
        [b'B', b'+', ..] => Some(Outcome::Win(Color::Black)),
        [b'W', b'+', ..] => Some(Outcome::Win(Color::White)),
        b"0" | b"Draw" => Some(Outcome::Draw),
        _ => None,
    })
}

impl GameTree {
    /// The labels that the record puts on the current position.
    pub fn labels(&self) -> impl Iterator<Item = (Cell, String)> {
        let labels = sgf::labels(self.node(self.current()).properties());
        labels.flat_map(|(points, text)| {
            sgf::cells(points).map(move |cell| (cell, sgf::unescaped(text)))
        })
    }
}
