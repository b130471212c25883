//! What the book knows, as Yixin-Board reads it.

use std::collections::BTreeMap;

use crate::book::{Claimed, Entry, Knowledge, Opinion};
use crate::protocol::axes::Axes;
use crate::search::Score;

pub const PREFIX: &str = "MESSAGE DATABASE";
/// Yixin-Board keeps this much of a label.
const LABEL_BYTES: usize = 6;
/// The most steps that fit beside a letter.
const MAX_STEPS: i32 = 999;

/// A line for each known move and each label, between `REFRESH` and `DONE`.
pub fn moves(known: &Knowledge, axes: Axes) -> Vec<String> {
    let mut cells =
        BTreeMap::from_iter(known.moves.iter().map(|it| (it.cell, (Some(&it.entry), ""))));
    known.labels.iter().for_each(|(cell, text)| cells.entry(*cell).or_default().1 = text);
    let lines = cells.into_iter().map(|(cell, (entry, label))| {
        let verdict = entry.and_then(Entry::verdict).unwrap_or(Opinion::UNDECIDED);
        let packed = match drawn(verdict).as_bytes() {
            [] => -1,
            text => text.iter().fold(0, |packed, &byte| packed << 8 | i64::from(byte)),
        };
        let ((first, second), Opinion { value, depth, bound, .. }) = (axes.numbers(cell), verdict);
        let has_comment = u8::from(entry.is_some_and(|entry| !entry.comment.is_empty()));
        let fits = label.char_indices().take_while(|&(at, it)| at + it.len_utf8() <= LABEL_BYTES);
        let label = String::from_iter(fits.map(|(_, it)| if it.is_control() { ' ' } else { it }));
        format!("{first} {second} {packed} {value} {depth} {bound} {has_comment} {label}")
    });
    let lines = ["REFRESH".to_owned()].into_iter().chain(lines).chain(["DONE".to_owned()]);
    lines.map(|line| format!("{PREFIX} {}", line.trim_end())).collect()
}

pub fn one(known: &Knowledge) -> String {
    let Some(entry) = &known.entry else { return format!("{PREFIX} ONE 0 0 0 0") };
    let verdict @ Opinion { tag, value, depth, bound } =
        entry.verdict().unwrap_or(Opinion::UNDECIDED);
    format!("{PREFIX} ONE {tag} {value} {depth} {bound} {}", drawn(verdict)).trim_end().to_owned()
}

/// The comment in quotes, on as many lines as it has.
pub fn text(known: &Knowledge) -> String {
    let text = known.comment.replace(|it: char| it.is_control() && it != '\n', " ");
    format!("{PREFIX} TEXT \"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Up to four characters for the cell of the move that leads to a position: its result and length, or its chances.
fn drawn(verdict: Opinion) -> String {
    let steps = verdict.plies().map(|plies| (plies + 1).min(MAX_STEPS).to_string());
    match (verdict.claimed(), char::from(verdict.tag as u8)) {
        (Some(Claimed::Win), _) => format!("w{}", steps.as_deref().unwrap_or("*")),
        (Some(Claimed::Loss), _) => format!("l{}", steps.as_deref().unwrap_or("*")),
        (_, tag) if tag.is_ascii_graphic() => tag.to_string(),
        (Some(Claimed::Cp(centipawns)), _) => {
            format!("{:.0}%", (100.0 * Score::Cp(centipawns).winrate()).min(99.0))
        }
        _ => String::new(),
    }
}
