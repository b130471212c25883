//! Writing a game tree.

use std::fmt::Write;

use super::syntax::{self, Property};
use super::values::{self, cell_value, result};
use crate::game::{Color, Game, Outcome};
use crate::record::parsed::Names;
use crate::record::tree::{GameTree, NodeKind, ROOT};

const NODES_PER_LINE: usize = 12;
const LETTERS: [&str; 2] = ["B", "W"];

/// The file of `tree`, whose current position is that of `game`.
pub fn write(game: &Game, names: &Names, tree: &GameTree) -> String {
    let is_at_end = tree.is_at_end();
    let mut text = header(game, names, tree, game.outcome().filter(|_| is_at_end));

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
            match &node.kind {
                NodeKind::Move(color, played) => text.extend([
                    LETTERS[*color],
                    "[",
                    &played.cell().map(cell_value).unwrap_or_default(),
                    "]",
                ]),
                NodeKind::Decision(action) => text.extend(["KD[", &action.to_string(), "]"]),
                NodeKind::Remark | NodeKind::Opaque => {}
            }
            text += node.properties();
            in_line += 1;
        }
        if !node.comment().is_empty() {
            let _ = write!(text, "C[{}]", syntax::escaped(node.comment()));
        }
        if id == tree.current() && !is_at_end {
            text += "KC[]";
        }
        pending.extend(tree.first_child(id).map(Some));
    }
    text + ")\n"
}

/// Whether these stored properties say more than the rule, the set-up, the result on the board and
/// those that are `held`.
pub fn has_tags(properties: &str, game: &Game, held: &[&str]) -> bool {
    syntax::properties(properties).any(|property| match &*property.name() {
        name if held.contains(&name) => false,
        "RU" => first_value(&property) != game.rules().rule().to_string(),
        "RE" => game.outcome().map(result) != Some(first_value(&property)),
        name => !matches!(name, "AB" | "AW" | "AE" | "PL"),
    })
}

/// The start of the file, up to the root's comment. `outcome` is that of the main line, if known.
fn header(game: &Game, names: &Names, tree: &GameTree, outcome: Option<Outcome>) -> String {
    let (rules, start) = (game.rules(), game.start());
    let stored = || syntax::properties(tree.node(ROOT).properties());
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
    game.opening_rule().into_iter().for_each(|rule| text.extend(["KO[", &rule.to_string(), "]"]));
    // A set-up below the root stays where it is, as other variations do not share it.
    let writes_setup = tree.start == ROOT;
    for color in Color::BOTH {
        if let Some(name) = &names[color] {
            let _ = write!(text, "P{}[{}]", LETTERS[color], syntax::escaped(name));
        }
        let stones: String =
            start.stones(color).iter().map(|cell| format!("[{}]", cell_value(cell))).collect();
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

fn first_value<'a>(property: &Property<'a>) -> &'a str {
    property.values().next().unwrap_or_default()
}
