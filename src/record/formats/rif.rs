//! RenjuNet's `.rif`: XML tables of rules, players, tournaments and games. Row 1 is at the bottom.

use std::collections::HashMap;

use quick_xml::escape::{self, escape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::codec::{Codec, PropertyValue, Split, Tables, Writer};
use super::move_string;
use crate::game::{Color, Outcome, Rule, notation};
use crate::record::contents::Record;
use crate::record::diagnostics::{FormatLimit, MAX_DEPTH, Note, RecordErrorKind};
use crate::record::encoding::TextEncoding;
use crate::record::facts;
use crate::record::parsed::{self, ParseError, ParsedGame, Result};
use crate::record::rule_names::hinted_rule;
use crate::record::tree::GameTree;

pub const CODEC: Codec = Codec {
    extension: "rif",
    holds_many: true,
    split: |text, _| split(text),
    read: |input| read(input.text, input.tables),
    writer: |_| Box::new(Database::default()),
    refuses: &[FormatLimit::Setup, FormatLimit::K, FormatLimit::Size, FormatLimit::Pass],
    holds_name: |_| true,
    holds_property,
    holds_rules: |_| true,
    result: Record::result_of_line,
    ..Codec::BASIC
};

/// The ids of RenjuNet's gomoku rules, for a file without its table of rules.
const GOMOKU_RULES: [&str; 4] = ["7", "11", "15", "28"];
/// The attributes of a game that are read into dedicated fields, or deliberately ignored.
const ATTRIBUTES_READ: [&str; 9] =
    ["id", "rule", "black", "white", "tournament", "round", "bresult", "swap", "alt"];
/// Far more attributes than any RenjuNet game has.
const MAX_ATTRIBUTES: usize = 100;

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
fn split(text: &str) -> Result<'_, Split> {
    let mut tables = Tables::new();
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
            Event::Eof => return Ok(Split { tables, ..Split::new(games, None) }),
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
fn read<'a>(text: &'a str, tables: &Tables) -> Result<'a, ParsedGame<'a>> {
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

const UNKNOWN_RULE: &str = "Unknown";

fn holds_property(PropertyValue { name, value, is_first, is_in_root }: PropertyValue) -> bool {
    let is_plain = |it: char| !it.is_control() || it == '\n' && name == "GC";
    is_in_root && is_first && ["EV", "RO", "GC"].contains(&name) && value.chars().all(is_plain)
}

/// The rule's id and name. We use RenjuNet's ids where they exist, since some readers ignore the
/// name.
fn rule_name(rule: Option<Rule>) -> (usize, &'static str) {
    match rule {
        Some(Rule::Renju) => (1, "Renju"),
        Some(Rule::Standard) => (7, "Gomoku - Standard"),
        None => (100, UNKNOWN_RULE),
        Some(Rule::Freestyle) => (101, "Gomoku - Freestyle"),
        Some(Rule::Caro) => (102, "Caro"),
        Some(Rule::CaroExact) => (103, "Caro exact"),
    }
}

#[derive(Default)]
struct Database {
    rules: Table,
    players: Table,
    tournaments: Table,
    games: Vec<String>,
}

/// The tables come before the games, so nothing can be written until the end.
impl Writer for Database {
    fn add(&mut self, record: &Record, tree: &GameTree) -> Vec<u8> {
        let (Record { game, names, .. }, (rule_id, rule)) =
            (record, rule_name(record.known_rule()));
        self.rules.0.insert(rule.to_owned(), rule_id);
        let fact = |name| facts::get(tree, name).unwrap_or_default();
        let [black, white] = names.clone().map(|name| self.players.id(name.unwrap_or_default()));
        let tournament = self.tournaments.id(fact("EV"));
        let result = match record.result_of_line(tree).map(|result| result.outcome) {
            Some(Outcome::Win(winner)) => ["1", "0"][winner],
            Some(Outcome::Draw) => "0.5",
            None => "",
        };
        let moves =
            Vec::from_iter(game.moves().iter().map(|&cell| notation::name_from_bottom(cell, 15)))
                .join(" ");
        let (id, round, info) =
            (self.games.len() + 1, xml_text(&fact("RO")), xml_text(&fact("GC")));
        self.games.push(format!(
            "<game id=\"{id}\" rule=\"{rule_id}\" black=\"{black}\" white=\"{white}\" tournament=\"{tournament}\" \
             round=\"{round}\" bresult=\"{result}\">\n<move>{moves}</move>\n<info>{info}</info>\n</game>\n"
        ));
        Vec::new()
    }

    fn finish(&self) -> Vec<u8> {
        let tables = [
            self.rules.text("rule"),
            self.players.text("player"),
            self.tournaments.text("tournament"),
        ];
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<database>\n{}<games>\n{}</games>\n</database>\n",
            tables.concat(),
            self.games.concat()
        ).into()
    }
}

/// Ids by name.
#[derive(Default)]
struct Table(HashMap<String, usize>);

impl Table {
    fn id(&mut self, name: String) -> usize {
        let next = self.0.len() + 1;
        *self.0.entry(name).or_insert(next)
    }

    fn text(&self, element: &str) -> String {
        let mut rows = Vec::from_iter(self.0.iter().map(|(name, id)| (id, xml_text(name))));
        rows.sort();
        let rows =
            rows.iter().map(|(id, name)| format!("<{element} id=\"{id}\" name=\"{name}\" />\n"));
        format!("<{element}s>\n{}</{element}s>\n", String::from_iter(rows))
    }
}

/// XML has no way to write most control characters.
fn xml_text(text: &str) -> String {
    escape(text.replace(|it: char| it.is_control() && it != '\n', " ")).into_owned()
}
