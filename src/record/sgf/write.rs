//! Writing a game tree.

use std::fmt::Write;

use super::syntax::{self, Property};
use super::values::{self, cell_value};
use crate::game::{Color, Game, Outcome};
use crate::record::parsed::Names;
use crate::record::tree::{GameTree, NodeId, NodeKind, ROOT};

const NODES_PER_LINE: usize = 12;
const LETTERS: [&str; 2] = ["B", "W"];

/// The file of `tree`, whose current position is that of `game`.
pub fn write(game: &Game, names: &Names, tree: &GameTree) -> String {
    let is_move = |&id: &NodeId| tree.node(id).kind != NodeKind::Remark;
    let end = tree.main_line().filter(is_move).last().unwrap_or(tree.start);
    let mut text = header(game, names, tree, game.outcome().filter(|_| end == tree.current()));

    // Depth first, without recursion. `None` closes a variation.
    let (mut pending, mut in_line) = (vec![Some(ROOT)], 0);
    while let Some(next) = pending.pop() {
        let Some(id) = next else {
            text.push(')');
            continue;
        };
        let node = tree.node(id);
        if let Some(parent) = tree.parent(id) {
            if tree.next_sibling(id).is_some() || tree.first_child(parent) != Some(id) {
                pending.extend(tree.next_sibling(id).map(Some));
                pending.push(None);
                (text, in_line) = (text + "\n(", 0);
            } else if in_line % NODES_PER_LINE == 0 {
                text.push('\n');
            }
            text.push(';');
            if let NodeKind::Move(color, played) = node.kind {
                text.extend([LETTERS[color], &played.cell().map_or("[]".to_owned(), cell_value)]);
            }
            text += &node.properties;
            in_line += 1;
        }
        if !node.comment.is_empty() {
            let _ = write!(text, "C[{}]", syntax::escaped(&node.comment));
        }
        if id == tree.current() && id != end {
            text += "KC[]";
        }
        pending.extend(tree.first_child(id).map(Some));
    }
    text + ")\n"
}

/// Whether these stored properties say more than the rule, the set-up and the result on the board.
pub fn has_tags(properties: &str, game: &Game) -> bool {
    syntax::properties(properties).any(|property| match &*property.name() {
        "RU" => first_value(&property) != game.rules().rule().to_string(),
        "RE" => game.outcome().map(result) != Some(first_value(&property)),
        name => !matches!(name, "AB" | "AW" | "AE" | "PL"),
    })
}

/// The start of the file, up to the root's comment. `outcome` is that of the main line, if known.
fn header(game: &Game, names: &Names, tree: &GameTree, outcome: Option<Outcome>) -> String {
    let (rules, start) = (game.rules(), game.start());
    let stored = || syntax::properties(&tree.node(ROOT).properties);
    let stored_value = |name| {
        stored().find(|property| property.name() == name).map(|property| first_value(&property))
    };
    let height =
        if rules.rows() == rules.cols() { String::new() } else { format!(":{}", rules.rows()) };
    let mut text = format!("(;GM[4]FF[4]CA[UTF-8]SZ[{}{height}]KR[{}]", rules.cols(), rules.k());
    let _ = match stored_value("RU").map(|title| (title, values::rule(title.trim()))) {
        Some((title, Some(rule))) if rule == rules.rule() => write!(text, "RU[{title}]"),
        Some((title, None)) => write!(text, "RU[{title}]KV[{}]", rules.rule()),
        _ => write!(text, "RU[{}]", rules.rule()),
    };
    // A set-up below the root stays where it is, as other variations do not share it.
    let writes_setup = tree.start == ROOT;
    for color in Color::BOTH {
        if let Some(name) = &names[color] {
            let _ = write!(text, "P{}[{}]", LETTERS[color], syntax::escaped(name));
        }
        let stones: String = start.stones(color).iter().map(cell_value).collect();
        if writes_setup && !stones.is_empty() {
            let _ = write!(text, "A{}{stones}", LETTERS[color]);
        }
    }
    if writes_setup && start != Game::new(rules).start() {
        let _ = write!(text, "PL[{}]", LETTERS[start.turn()]);
    }
    let result = match (stored_value("RE"), outcome.map(result)) {
        (Some(stored), Some(on_board)) if stored.starts_with(on_board) => Some(stored),
        (stored, on_board) => on_board.or(stored),
    };
    result.into_iter().for_each(|result| text.extend(["RE[", result, "]"]));
    let is_written = |name: &str| {
        matches!(name, "RU" | "RE") || writes_setup && matches!(name, "AB" | "AW" | "AE" | "PL")
    };
    stored()
        .filter(|property| !is_written(&property.name()))
        .for_each(|property| property.write(&mut text));
    text
}

fn result(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(winner) => ["B+", "W+"][winner],
        Outcome::Draw => "0",
    }
}

fn first_value<'a>(property: &Property<'a>) -> &'a str {
    property.values().next().unwrap_or_default()
}
