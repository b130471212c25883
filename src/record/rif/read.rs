//! Reading a database: first all its tables, and then any of its games.

use std::collections::HashMap;
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::write::{UNKNOWN_RULE, rule_name};
use crate::game::{Color, Outcome, Rule};
use crate::record::encoding::TextEncoding;
use crate::record::error::{MAX_DEPTH, RecordErrorKind};
use crate::record::note::Note;
use crate::record::parsed::{self, ParseError, ParsedGame, Result};
use crate::record::rule_names::hinted_rule;
use crate::record::{facts, move_string};

/// The ids of RenjuNet's gomoku rules, for a file without its table of rules.
const GOMOKU_RULES: [&str; 4] = ["7", "11", "15", "28"];
/// The attributes of a game that are read into dedicated fields, or deliberately ignored.
const ATTRIBUTES_READ: [&str; 9] =
    ["id", "rule", "black", "white", "tournament", "round", "bresult", "swap", "alt"];
/// Far more attributes than any RenjuNet game has.
const MAX_ATTRIBUTES: usize = 100;

/// The names of rules, players and tournaments, by their element's name and their id.
pub type Tables = HashMap<(&'static str, String), String>;

pub fn is_rif(text: &str) -> bool {
    ["<?xml", "<database", "<games"].iter().any(|start| text.trim_start().starts_with(start))
}

/// The encoding that an XML declaration at the start of `bytes` names.
pub fn declared_encoding(bytes: &[u8]) -> Option<TextEncoding> {
    let declaration =
        bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let mut words =
        declaration.split(|byte| b"\"' =".contains(byte)).filter(|word| !word.is_empty());
    words.find(|&word| word == b"encoding")?;
    TextEncoding::of_label(words.next()?)
}

/// Collects the tables, and finds each game.
pub fn split<'a>(text: &'a str, tables: &mut Tables) -> Result<'a, Vec<Range<usize>>> {
    let (mut reader, mut depth, mut games) = (Reader::from_str(text), 0, Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        let (tag, is_open) = match reader
            .read_event()
            .map_err(|cause| damaged(text, reader.error_position(), cause))?
        {
            Event::Start(tag) => (tag, true),
            Event::Empty(tag) => (tag, false),
            Event::End(_) => {
                depth -= 1;
                continue;
            }
            Event::Eof if depth > 0 => {
                return Err(damaged(text, text.len() as u64, "it ends within an element"));
            }
            Event::Eof => return Ok(games),
            _ => continue,
        };
        if tag.name().as_ref() == "game" {
            if is_open {
                reader
                    .read_to_end(tag.name())
                    .map_err(|cause| damaged(text, reader.buffer_position(), cause))?;
            }
            games.push(start..reader.buffer_position() as usize);
            continue;
        }
        if let Some(table) =
            ["rule", "player", "tournament"].into_iter().find(|&name| tag.name().as_ref() == name)
        {
            let name = format!("{} {}", attribute(&tag, "name"), attribute(&tag, "surname"));
            tables.insert((table, attribute(&tag, "id")), name.trim().to_owned());
        }
        depth += usize::from(is_open);
        if depth > MAX_DEPTH {
            return Err(ParseError::at(
                &text[start..],
                RecordErrorKind::TooDeep { limit: MAX_DEPTH },
            ));
        }
    }
}

/// Reads one `game` element.
pub fn read<'a>(text: &'a str, tables: &Tables) -> Result<'a, ParsedGame<'a>> {
    let mut reader = Reader::from_str(text);
    let Ok(Event::Start(tag) | Event::Empty(tag)) = reader.read_event() else {
        return Err(ParseError::expected("a game", text));
    };
    if tag.attributes().nth(MAX_ATTRIBUTES).is_some() {
        return Err(damaged(text, 0, format!("a game has more than {MAX_ATTRIBUTES} attributes")));
    }
    let named = |table, key| tables.get(&(table, attribute(&tag, key))).map_or("", String::as_str);
    let mut parsed = ParsedGame {
        size: Some((15, 15)),
        names: ["black", "white"].map(|color| parsed::name(named("player", color))),
        rows_from_bottom: true,
        ..ParsedGame::default()
    };
    let title = named("rule", "rule");
    parsed.rule = match title {
        UNKNOWN_RULE => None,
        "" if GOMOKU_RULES.contains(&attribute(&tag, "rule").as_str()) => Some(Rule::Standard),
        // Some of renju's rules have `free` in their names.
        _ if title.starts_with("Gomoku") || title.starts_with("Caro") => {
            hinted_rule(title).or(Some(Rule::Standard))
        }
        _ => Some(Rule::Renju),
    };
    if attribute(&tag, "rule").is_empty() {
        parsed.add_note(Note::guess("the game gives no rule, so renju is assumed"));
    }

    let mut info = String::new();
    while let Ok(event @ (Event::Start(_) | Event::Empty(_) | Event::Text(_) | Event::Comment(_))) =
        reader.read_event()
    {
        let Event::Start(child) = event else { continue };
        let span = reader
            .read_to_end(child.name())
            .map_err(|cause| damaged(text, reader.error_position(), cause))?;
        let contents = &text[span.start as usize..span.end as usize];
        match child.name().as_ref() {
            "move" => move_string::add_moves(contents, &mut parsed)?,
            "info" => info = escape::unescape(contents).unwrap_or(contents.into()).into_owned(),
            other => parsed.add_note(Note::skip(format!(
                "the element '{}' is skipped",
                parsed::excerpt(other)
            ))),
        }
    }
    for (label, key) in [("swaps", "swap"), ("other fifth moves", "alt")] {
        info.extend(
            Some(attribute(&tag, key))
                .filter(|it| !it.is_empty())
                .map(|value| format!("\n{label}: {value}")),
        );
    }

    let outcome = match attribute(&tag, "bresult").as_str() {
        "1" => Some(Outcome::Win(Color::Black)),
        "0" => Some(Outcome::Win(Color::White)),
        "0.5" => Some(Outcome::Draw),
        "" => None,
        other => {
            parsed.add_note(Note::skip(format!(
                "the result '{}' is skipped",
                parsed::excerpt(other)
            )));
            None
        }
    };
    parsed.result = outcome.map(Into::into);

    let properties = &mut parsed.remarks.properties;
    facts::add(properties, "EV", named("tournament", "tournament"));
    facts::add(properties, "RO", &attribute(&tag, "round"));
    facts::add(properties, "GC", &info);
    let keys = tag.attributes().flatten().map(|it| it.key.into_inner());
    let others =
        keys.filter(|key| !ATTRIBUTES_READ.contains(key)).map(|key| (key, attribute(&tag, key)));
    let title = Some(title).filter(|&title| title != rule_name(parsed.rule).1);
    facts::add_others(
        properties,
        title.map(|title| ("rule", title.to_owned())).into_iter().chain(others),
    );
    Ok(parsed)
}

fn damaged(text: &str, offset: u64, cause: impl ToString) -> ParseError<'_> {
    let place = text.get(offset as usize..).unwrap_or(&text[text.len()..]);
    ParseError::at(place, RecordErrorKind::Damaged { format: "XML", cause: cause.to_string() })
}

/// The attribute's value, or an empty string if it is missing.
fn attribute(tag: &BytesStart, name: &str) -> String {
    let attribute = tag.try_get_attribute(name).ok().flatten();
    let value = attribute.map(|it| {
        it.normalized_value(XmlVersion::Implicit1_0)
            .unwrap_or_else(|_| it.value.clone())
            .into_owned()
    });
    value.unwrap_or_default()
}
