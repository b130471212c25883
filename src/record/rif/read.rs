//! Reading a database: first all its tables, and then any of its games.

use std::collections::HashMap;
use std::rc::Rc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::game::{Color, Outcome, Rule};
use crate::record::error::{MAX_DEPTH, RecordErrorKind};
use crate::record::parsed::{self, Games, ParseError, ParsedGame, Result};
use crate::record::rule_names::hinted_rule;
use crate::record::{facts, move_string};

/// The ids of RenjuNet's gomoku rules, for a file without its table of rules.
const GOMOKU_RULES: [&str; 4] = ["7", "11", "15", "28"];

pub fn is_rif(text: &str) -> bool {
    ["<?xml", "<database", "<games"].iter().any(|start| text.trim_start().starts_with(start))
}

struct Entry<'a> {
    tag: BytesStart<'a>,
    moves: &'a str,
    info: &'a str,
}

/// The names of rules, players and tournaments, by their element's name and their id.
type Tables = HashMap<(&'static str, String), String>;

pub fn games(text: &str) -> Result<'_, Games<'_>> {
    let (mut tables, mut entries) = (Tables::new(), Vec::<Entry>::new());
    let (mut reader, mut depth) = (Reader::from_str(text), 0);
    let rest = |offset: u64| text.get(offset as usize..).unwrap_or(&text[text.len()..]);
    let damaged = |offset, cause: String| {
        ParseError::at(rest(offset), RecordErrorKind::Damaged { format: "XML", cause })
    };
    loop {
        let (tag, is_open) = match reader
            .read_event()
            .map_err(|cause| damaged(reader.error_position(), cause.to_string()))?
        {
            Event::Start(tag) => (tag, true),
            Event::Empty(tag) => (tag, false),
            Event::End(_) => {
                depth -= 1;
                continue;
            }
            Event::Eof if depth > 0 => {
                return Err(damaged(text.len() as u64, "it ends within an element".to_owned()));
            }
            Event::Eof => break,
            _ => continue,
        };
        let name = ["rule", "player", "tournament", "game", "move", "info"]
            .into_iter()
            .find(|&name| tag.name().as_ref() == name);
        match (name, entries.last_mut()) {
            (Some(name @ ("move" | "info")), Some(entry)) if is_open => {
                let span = reader
                    .read_to_end(tag.name())
                    .map_err(|cause| damaged(reader.error_position(), cause.to_string()))?;
                *if name == "move" { &mut entry.moves } else { &mut entry.info } =
                    &text[span.start as usize..span.end as usize];
                continue;
            }
            (Some("game"), _) => entries.push(Entry { tag, moves: &text[..0], info: "" }),
            (Some(table), _) => {
                let name = format!("{} {}", attribute(&tag, "name"), attribute(&tag, "surname"));
                tables.insert((table, attribute(&tag, "id")), name.trim().to_owned());
            }
            _ => {}
        }
        depth += usize::from(is_open);
        if depth > MAX_DEPTH {
            return Err(ParseError::at(
                rest(reader.buffer_position()),
                RecordErrorKind::TooDeep { limit: MAX_DEPTH },
            ));
        }
    }
    let tables = Rc::new(tables);
    Ok(parsed::games(entries, move |entry| read(&entry, &tables)))
}

fn read<'a>(Entry { tag, moves, info }: &Entry<'a>, tables: &Tables) -> Result<'a, ParsedGame<'a>> {
    let named = |table, key| tables.get(&(table, attribute(tag, key))).map_or("", String::as_str);
    let rule = match named("rule", "rule") {
        "" if GOMOKU_RULES.contains(&attribute(tag, "rule").as_str()) => Rule::Standard,
        // Some of renju's rules have `free` in their names.
        name if name.starts_with("Gomoku") || name.starts_with("Caro") => {
            hinted_rule(name).unwrap_or(Rule::Standard)
        }
        _ => Rule::Renju,
    };
    let names = ["black", "white"].map(|color| parsed::name(named("player", color)));
    let mut parsed = ParsedGame {
        size: Some((15, 15)),
        rule: Some(rule),
        names,
        rows_from_bottom: true,
        ..ParsedGame::default()
    };
    move_string::read_line(moves, &mut parsed)?;

    let properties = &mut parsed.properties;
    facts::add(properties, "EV", named("tournament", "tournament"));
    facts::add(properties, "RO", &attribute(tag, "round"));
    let remarks = [("swaps", "swap"), ("other fifth moves", "alt")].map(|(label, key)| {
        match attribute(tag, key) {
            value if value.is_empty() => value,
            value => format!("\n{label}: {value}"),
        }
    });
    facts::add(
        properties,
        "GC",
        &format!("{}{}", escape::unescape(info).unwrap_or((*info).into()), remarks.concat()),
    );
    let outcome = match attribute(tag, "bresult").as_str() {
        "1" => Some(Outcome::Win(Color::Black)),
        "0" => Some(Outcome::Win(Color::White)),
        "0.5" => Some(Outcome::Draw),
        _ => None,
    };
    facts::add_result(properties, outcome);
    Ok(parsed)
}

/// Empty if it is missing.
fn attribute(tag: &BytesStart, name: &str) -> String {
    let attribute = tag.try_get_attribute(name).ok().flatten();
    let value = attribute.map(|it| {
        it.normalized_value(XmlVersion::Implicit1_0)
            .unwrap_or_else(|_| it.value.clone())
            .into_owned()
    });
    value.unwrap_or_default()
}
