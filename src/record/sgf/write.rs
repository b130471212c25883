//! Writing a game tree.

use std::borrow::Cow;
use std::fmt::Write;

use super::syntax::{self, Property};
use super::values::{self, cell_value};
use crate::game::{Color, Game, Rule};
use crate::record::contents::Record;
use crate::record::encoding::TextEncoding;
use crate::record::result::{Ending, GameResult};
use crate::record::tree::{GameTree, NodeId, NodeKind, ROOT};

const NODES_PER_LINE: usize = 12;
const LETTERS: [&str; 2] = ["B", "W"];

/// Writes `record`, declaring the encoding `label`. `tree` is the record's tree at its current
/// position.
pub fn write(record: &Record, tree: &GameTree, label: Option<TextEncoding>) -> String {
    let is_at_end = tree.is_at_end();
    let mut text = header(record, tree, label);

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
            } else if is_empty(tree, id) {
                pending.extend(tree.first_child(id).map(Some));
                continue;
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

fn is_empty(tree: &GameTree, id: NodeId) -> bool {
    let node = tree.node(id);
    node.kind == NodeKind::Remark && node.comment().is_empty() && node.properties().is_empty()
}

/// The stored property values that are not implied by the rule, the set-up or the result. Each
/// comes with its property's name and its index among that property's values.
pub fn extra_values(
    properties: &str,
    rule: Rule,
) -> impl Iterator<Item = (Cow<'_, str>, String, usize)> {
    let values = syntax::properties(properties).flat_map(|property| {
        let name = property.name();
        property
            .values()
            .zip(0..)
            .map(move |(value, index)| (name.clone(), syntax::unescaped(value), index))
    });
    values.filter(move |(name, value, _)| match &**name {
        "RU" => !value.trim().eq_ignore_ascii_case(&rule.to_string()),
        "RE" => values::result(value).is_none_or(|(_, is_all)| !is_all),
        name => !matches!(name, "AB" | "AW" | "AE" | "PL"),
    })
}

/// The start of the file, up to the root's comment.
fn header(record: &Record, tree: &GameTree, label: Option<TextEncoding>) -> String {
    let Record { game, names, .. } = record;
    let (rules, start) = (game.rules(), game.start());
    let stored = || syntax::properties(tree.node(ROOT).properties());
    let stored_value = |name| {
        stored().find(|property| property.name() == name).map(|property| first_value(&property))
    };
    let height =
        if rules.rows() == rules.cols() { String::new() } else { format!(":{}", rules.rows()) };
    let label = label.map(|encoding| format!("CA[{encoding}]")).unwrap_or_default();
    let mut text = format!("(;GM[4]FF[4]{label}SZ[{}{height}]KR[{}]", rules.cols(), rules.k());
    let title =
        stored_value("RU").map(|title| (title, values::rule(syntax::unescaped(title).trim())));
    let _ = match (title, record.known_rule()) {
        (Some((title, named)), rule) if named == rule => write!(text, "RU[{title}]"),
        (Some((title, None)), Some(rule)) => write!(text, "RU[{title}]KV[{rule}]"),
        (_, Some(rule)) => write!(text, "RU[{rule}]"),
        (_, None) => Ok(()),
    };
    game.opening_rule().into_iter().for_each(|rule| text.extend(["KP[", &rule.to_string(), "]"]));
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
    text += &result(record.result_of_main_line(tree), stored_value("RE"));
    let is_written = |name: &str| {
        matches!(name, "RU" | "RE") || writes_setup && matches!(name, "AB" | "AW" | "AE" | "PL")
    };
    stored()
        .filter(|property| !is_written(&property.name()))
        .for_each(|property| property.write(&mut text));
    text
}

/// Keeps the `stored` wording if it still describes `result`.
fn result(result: Option<GameResult>, stored: Option<&str>) -> String {
    let value = result.map(values::result_value);
    let says_same = |stored: &&str| {
        values::result(&syntax::unescaped(stored)).map(|(it, _)| values::result_value(it)) == value
    };
    let is_foul = result.and_then(GameResult::ending_off_board) == Some(Ending::Foul);
    match stored.filter(says_same).or(value.as_deref()) {
        Some(value) => format!("RE[{value}]{}", if is_foul { "KE[foul]" } else { "" }),
        None => String::new(),
    }
}

fn first_value<'a>(property: &Property<'a>) -> &'a str {
    property.values().next().unwrap_or_default()
}
