//! The Smart Game Format. `docs/records.md` lists our own properties, whose names start with `K`.

use std::fmt::Write;
use std::iter;
use std::ops::Range;

use super::codec::Codec;
use crate::game::{Action, CELL_COUNT, Color, Game, Move, Rule};
use crate::record::contents::Record;
use crate::record::diagnostics::{Note, RecordErrorKind};
use crate::record::encoding::TextEncoding;
use crate::record::parsed::{
    self, LineKind, ParseError, ParsedGame, ParsedMove, Result, Step, Stone, excerpt,
};
use crate::record::properties::{self, Property, Token, cell_value};
use crate::record::result::{Ending, GameResult};
use crate::record::rule_names::{katagomo_rule, mentioned_rule};
use crate::record::tree::{GameTree, NodeId, NodeKind, ROOT};

/// `Source` splits SGF itself, before decoding, since each game may have its own encoding.
pub const CODEC: Codec = Codec {
    extension: "sgf",
    holds_many: true,
    read: |input| read(input.text),
    writer: |_| {
        Box::new(|record: &Record, tree: &GameTree| write(record, tree, Some(TextEncoding::UTF_8)))
    },
    refuses: &[],
    holds_name: |_| true,
    holds_comment: |_| true,
    holds_property: |_| true,
    holds_rules: |_| true,
    holds_opening: |_| true,
    holds_lines: |_| true,
    holds_ending: true,
    result: Record::result_of_main_line,
    ..Codec::BASIC
};

/// An upper bound on the length of `CA[` plus the name of an encoding.
const LABEL_ROOM: usize = 48;
/// Properties that start a root node, but never a variation.
const ROOT_PROPERTIES: [&[u8]; 5] = [b"GM[", b"FF[", b"SZ[", b"CA[", b"AP["];

pub fn is_sgf(text: &str) -> bool {
    next_game(text.as_bytes(), 0).is_some()
}

/// Finds each game and, if `reads_labels`, the encoding that it declares. This works on bytes,
/// since the games may differ in encoding. Games without a label use `fallback`. Text between games
/// is skipped.
pub fn split(
    bytes: &[u8],
    fallback: TextEncoding,
    reads_labels: bool,
) -> impl Iterator<Item = (Range<usize>, Option<TextEncoding>)> {
    let (mut end, mut is_damaged) = (0, false);
    iter::from_fn(move || {
        let (start, mut label) = (next_game(bytes, end)?, None);
        loop {
            let encoding = label.unwrap_or(fallback);
            end = match scan(&bytes[start..], encoding, reads_labels && label.is_none(), is_damaged)
            {
                Found::Label(declared) => {
                    label = Some(declared);
                    continue;
                }
                Found::Nothing if !std::mem::replace(&mut is_damaged, true) => continue,
                Found::Nothing => bytes.len(),
                Found::End(length) => start + length,
            };
            return Some((start..end, label));
        }
    })
}

/// Splits `bytes` at the brackets that close values, for the encoding detector. It would read an
/// accented letter followed by `]` as one Chinese character, and that guess would swallow moves.
pub fn for_detector(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let closes_value = move |&at: &usize| {
        let is_markup = |byte: &&u8| byte.is_ascii_whitespace() || b"();".contains(byte);
        let mut next = bytes[at + 1..]
            .iter()
            .skip_while(is_markup)
            .skip_while(|byte| byte.is_ascii_uppercase());
        bytes[at] == b']' && !bytes[at - 1].is_ascii() && matches!(next.next(), None | Some(b'['))
    };
    let ends = (1..bytes.len()).filter(closes_value).chain([bytes.len()]);
    ends.scan(0, |start, end| Some(&bytes[std::mem::replace(start, end + 1)..end]))
}

fn next_game(bytes: &[u8], from: usize) -> Option<usize> {
    (from..bytes.len()).find(|&at| first_node(&bytes[at..]).is_some())
}

/// What follows the `(;` at the start of `bytes`.
fn first_node(bytes: &[u8]) -> Option<&[u8]> {
    Some(bytes.strip_prefix(b"(")?.trim_ascii_start().strip_prefix(b";")?.trim_ascii_start())
}

enum Found {
    Label(TextEncoding),
    /// The game's length.
    End(usize),
    Nothing,
}

/// Scans to the end of the game at the start of `bytes`. In a file that has an unclosed game
/// (`is_damaged`), a game also ends where another root begins.
fn scan(bytes: &[u8], encoding: TextEncoding, seeks_label: bool, is_damaged: bool) -> Found {
    let is_root = |bytes| {
        first_node(bytes)
            .is_some_and(|node| ROOT_PROPERTIES.iter().any(|name| node.starts_with(name)))
    };
    // `unread` is `Some` inside a value, and holds the offset of the first character not yet
    // examined.
    let (mut depth, mut unread) = (0, None);
    for (at, &byte) in bytes.iter().enumerate() {
        match (unread, byte) {
            (None, b'(') if depth > 0 && is_damaged && is_root(&bytes[at..]) => {
                return Found::End(at);
            }
            (None, b'(') => depth += 1,
            (None, b')') if depth == 1 => return Found::End(at + 1),
            (None, b')') => depth -= 1,
            (None, b'[') => unread = Some(at + 1),
            (Some(from), b'\\' | b']') if from <= at => {
                unread = match byte {
                    _ if !ends_in_ascii(&bytes[from..=at], encoding) => Some(at + 1),
                    b']' => None,
                    _ => Some(at + 1 + usize::from(bytes.get(at + 1).is_some_and(u8::is_ascii))),
                };
                // Look for a label even inside a value: a wrong encoding may have hidden that
                // value's end.
                if let Some(label) =
                    (seeks_label && byte == b']').then(|| label_at_end(&bytes[..at])).flatten()
                {
                    return Found::Label(label);
                }
            }
            _ => {}
        }
    }
    Found::Nothing
}

/// In GBK, Big5 and Shift JIS, the second byte of a character may look like a bracket or a backslash.
fn ends_in_ascii(bytes: &[u8], encoding: TextEncoding) -> bool {
    bytes.last_chunk::<2>().is_none_or(|last| last.is_ascii())
        || encoding.0.decode_without_bom_handling(bytes).0.ends_with(|it: char| it.is_ascii())
}

/// The encoding that `bytes` declares, if it ends in `CA[NAME`.
fn label_at_end(bytes: &[u8]) -> Option<TextEncoding> {
    let tail = &bytes[bytes.len().saturating_sub(LABEL_ROOM)..];
    let (name, value) = tail.split_at(tail.iter().rposition(|&byte| byte == b'[')?);
    let is_label = name.trim_ascii_end().last_chunk::<2>()?.eq_ignore_ascii_case(b"CA");
    is_label.then(|| TextEncoding::of_label(&value[1..]))?
}

/// Enough to fill the largest board, empty it, and fill it again.
const MAX_SETUP: usize = 3 * CELL_COUNT;
/// This many nodes take about 300 MB.
pub const MAX_NODES: usize = 4_000_000;

/// Reads the whole tree, and then picks the line to play.
fn read(text: &str) -> Result<'_, ParsedGame<'_>> {
    let parsed = ParsedGame { size: Some((15, 15)), ..ParsedGame::default() };
    let mut reader = Reader { parsed, is_main_line: true, ..Reader::default() };
    properties::walk(text, |token| reader.take(token))?;
    Ok(reader.finish())
}

#[derive(Default)]
struct Reader<'a> {
    parsed: ParsedGame<'a>,
    tree: GameTree,
    /// The node being read, which is the parent of the next one.
    node: Option<NodeId>,
    /// The properties of the current node so far.
    properties: String,
    /// The parent of each variation that is open.
    forks: Vec<Option<NodeId>>,
    is_main_line: bool,
    /// Whether the first move of the main line has been read.
    has_moved: bool,
    /// For each node, the text of its move, or of whatever made it opaque. Errors are reported only
    /// on the line that is played.
    places: Vec<Place<'a>>,
    marked: Option<NodeId>,
    /// `RU`, `KV` and `GN`, which may each give the rule.
    rule_title: Option<String>,
    rule_played: Option<Rule>,
    game_name: String,
    is_lost_by_foul: bool,
}

#[derive(Clone, Copy, Default)]
struct Place<'a> {
    text: &'a str,
    /// The colour of a move.
    color: Option<Color>,
}

impl<'a> Reader<'a> {
    fn take(&mut self, token: Token<'a>) -> Result<'a, ()> {
        match token {
            Token::Property(property) => return self.take_property(&property),
            Token::Node(text) => self.add_node(text)?,
            Token::Open => self.forks.push(self.node),
            Token::Close => {
                self.store_properties();
                (self.node, self.is_main_line) = (self.forks.pop().flatten(), false);
            }
        }
        Ok(())
    }

    fn add_node(&mut self, text: &'a str) -> Result<'a, ()> {
        if self.tree.len() == MAX_NODES {
            return Err(ParseError::at(text, RecordErrorKind::TooManyNodes { limit: MAX_NODES }));
        }
        self.store_properties();
        self.node = Some(self.node.map_or(ROOT, |parent| self.tree.add(parent, NodeKind::Remark)));
        self.places.push(Place::default());
        Ok(())
    }

    fn store_properties(&mut self) {
        if let Some(id) = self.node {
            self.tree.node_mut(id).add_properties(&self.properties);
            self.properties.clear();
        }
    }

    fn take_property(&mut self, property: &Property<'a>) -> Result<'a, ()> {
        let (name, id) = (property.name(), self.node.unwrap_or(ROOT));
        let color = if name.ends_with('B') { Color::Black } else { Color::White };
        let is_kept = match &*name {
            "B" | "W" => {
                return property.values().try_for_each(|value| self.take_move(color, value));
            }
            "C" => {
                let node = self.tree.node_mut(id);
                let earlier = Some(node.comment().to_owned()).filter(|earlier| !earlier.is_empty());
                node.set_comment(
                    &Vec::from_iter(
                        earlier.into_iter().chain(property.values().map(properties::unescaped)),
                    )
                    .join("\n"),
                );
                false
            }
            "KD" if self.parsed.opening.is_some() => {
                return property.values().try_for_each(|text| self.take_decision(text));
            }
            "KC" => {
                self.marked = Some(id);
                false
            }
            "AB" | "AW" | "AE" if self.has_moved || !self.is_main_line => {
                for text in property.values().map(str::trim).filter(|text| !text.is_empty()).take(1)
                {
                    self.add_opaque(Place { text, color: None })?;
                }
                true
            }
            "AB" | "AW" | "AE" | "PL" if self.is_main_line && !self.has_moved => {
                self.tree.start = id;
                self.take_setup(&name, property)?;
                true
            }
            _ if self.is_main_line => self.take_header(&name, color, property)?,
            _ => true,
        };
        if is_kept {
            property.write(&mut self.properties);
        }
        Ok(())
    }

    fn take_move(&mut self, color: Color, value: &'a str) -> Result<'a, ()> {
        self.has_moved |= self.is_main_line;
        let place = Place { text: value.trim(), color: Some(color) };
        let played = match properties::played(place.text, self.parsed.size.unwrap_or_default()) {
            Some(Step::Stone(point)) => point.cell().map(Move::Stone),
            step => step.map(|_| Move::Pass),
        };
        match played {
            Some(played) => self.set_kind(NodeKind::Move(color, played), place),
            None => {
                self.add_opaque(place)?;
                self.properties.extend([["B[", "W["][color], value, "]"]);
                Ok(())
            }
        }
    }

    fn take_decision(&mut self, text: &'a str) -> Result<'a, ()> {
        let action = text.parse::<Action>().ok().filter(|action| action.played().is_none());
        let action = action.ok_or_else(|| bad_value("KD", text))?;
        self.set_kind(NodeKind::Decision(action.into()), Place { text, color: None })
    }

    fn add_opaque(&mut self, place: Place<'a>) -> Result<'a, ()> {
        let is_setup =
            |id: NodeId| self.tree.node(id).kind == NodeKind::Opaque && place.color.is_none();
        if self.node.is_some_and(is_setup) {
            Ok(())
        } else {
            self.set_kind(NodeKind::Opaque, place)
        }
    }

    /// A node holds at most one move, and the start node none. Some files put more in one node, so
    /// a new node is added when needed.
    fn set_kind(&mut self, kind: NodeKind, place: Place<'a>) -> Result<'a, ()> {
        let is_free = |&id: &NodeId| {
            id != self.tree.start
                && self.tree.node(id).kind == NodeKind::Remark
                && self.tree.first_child(id).is_none()
        };
        if !self.node.as_ref().is_some_and(is_free) {
            self.add_node(place.text)?;
        }
        let id = self.node.unwrap_or(ROOT);
        (self.tree.node_mut(id).kind, self.places[id as usize]) = (kind, place);
        Ok(())
    }

    fn take_setup(&mut self, name: &str, property: &Property<'a>) -> Result<'a, ()> {
        for text in property.values().map(str::trim) {
            if name == "PL" {
                self.parsed.turn =
                    Some(properties::player(text).ok_or_else(|| bad_value(name, text))?);
            } else if !text.is_empty() {
                let color = [("AB", Color::Black), ("AW", Color::White)]
                    .into_iter()
                    .find(|it| it.0 == name)
                    .map(|it| it.1);
                let (_, points) = properties::rectangle(text).map_err(|_| bad_value(name, text))?;
                self.parsed.setup.extend(points.into_iter().map(|point| Stone {
                    text,
                    point,
                    color,
                }));
            }
            if self.parsed.setup.len() > MAX_SETUP {
                return Err(ParseError::at(
                    text,
                    RecordErrorKind::TooManyStones { limit: MAX_SETUP },
                ));
            }
        }
        Ok(())
    }

    /// Reads a property of the whole game. Returns whether to store its text, which is unnecessary
    /// if the writer regenerates it.
    fn take_header(
        &mut self,
        name: &str,
        color: Color,
        property: &Property<'a>,
    ) -> Result<'a, bool> {
        const READ: [&str; 14] =
            ["GM", "FF", "CA", "SZ", "KR", "RU", "KV", "GN", "KP", "KO", "PB", "PW", "RE", "KE"];
        let Some(value) = property.values().last().filter(|_| READ.contains(&name)) else {
            return Ok(true);
        };
        let (parsed, text, place) = (&mut self.parsed, properties::unescaped(value), value.trim());
        let (text, bad) = (text.trim(), || bad_value(name, place));
        let is_root = self.node.is_none_or(|id| id == ROOT);
        match name {
            "GM" => match (text, text.parse().ok().and_then(properties::other_game)) {
                ("1" | "4" | "5", _) => {}
                (_, Some(name)) => {
                    return Err(ParseError::at(place, RecordErrorKind::OtherGame { name }));
                }
                _ => parsed.add_note(Note::guess(format!(
                    "GM[{}] is assumed to be k in a row",
                    excerpt(text)
                ))),
            },
            "SZ" => {
                (parsed.size, parsed.header) =
                    (Some(properties::size(text).map_err(|_| bad())?.1), Some(place))
            }
            "KR" => parsed.k = Some(text.parse().map_err(|_| bad())?),
            "RU" => {
                self.rule_title = Some(text.to_owned()).filter(|title| !title.is_empty());
                return Ok(is_root);
            }
            "KV" => self.rule_played = properties::rule(text),
            "GN" => {
                self.game_name = text.to_owned();
                return Ok(true);
            }
            "KP" => parsed.opening = Some(text.parse().map_err(|_| bad())?),
            // Version 2 of our files stored the opening rule here. In standard SGF, `KO` marks an
            // illegal move.
            "KO" => match text.parse() {
                Ok(opening) if is_root => parsed.opening = Some(opening),
                _ => return Ok(true),
            },
            "PB" | "PW" => parsed.names[color] = parsed::name(text),
            "RE" => {
                parsed.result = properties::result(text).map(|(result, _)| result);
                if parsed.result.is_none() && !matches!(text, "" | "?" | "Void") {
                    parsed.add_note(Note::skip(format!(
                        "RE[{}] does not say which colour won",
                        excerpt(text)
                    )));
                }
                // The writer updates `RE` only in the root, so keeping one elsewhere would
                // duplicate it.
                return Ok(is_root || parsed.result.is_none());
            }
            "KE" => self.is_lost_by_foul = text == Ending::Foul.to_string(),
            _ => {}
        }
        Ok(false)
    }

    /// Resolves the rule and the result, each of which depends on several properties.
    fn settle_header(&mut self) {
        let (parsed, title) = (&mut self.parsed, self.rule_title.as_deref());
        parsed.rule = self.rule_played.or_else(|| properties::rule(title?));
        let shown = excerpt(title.unwrap_or_default());
        match parsed.rule {
            Some(rule) if title.and_then(katagomo_rule).is_some_and(|(_, is_same)| !is_same) => {
                let title = title.unwrap_or_default().chars().take(100).collect::<String>();
                parsed.add_note(Note::guess(format!(
                    "RU[{title}] is not a supported rule; the nearest is {rule}"
                )));
            }
            Some(_) => {}
            None => {
                parsed.notes.extend(
                    title.map(|_| Note::skip(format!("RU[{shown}] is not a supported rule"))),
                );
                // The ORC server names the rule here.
                parsed.rule = mentioned_rule(&self.game_name);
                let guess = |rule| {
                    Note::guess(format!("the game's name suggests the rule {rule}, which is used"))
                };
                parsed.notes.extend(parsed.rule.map(guess));
            }
        }
        if parsed.header.is_none() && parsed.rule.is_some() {
            parsed.add_note(Note::guess("the file gives no size, so the board is read as 15x15"));
        }
        if let Some(result) = parsed.result.as_mut().filter(|_| self.is_lost_by_foul) {
            result.ending = Some(Ending::Foul);
        }
    }

    /// The line to play leads to the marked node, or else is the main line.
    fn finish(mut self) -> ParsedGame<'a> {
        self.store_properties();
        self.settle_header();
        let Self { mut parsed, mut tree, places, marked, .. } = self;
        let mut line = Vec::from_iter(iter::successors(marked, |&id| tree.parent(id)));
        line.reverse();
        let is_marked = line.contains(&tree.start);
        let played_len = line.iter().filter(|&&id| tree.node(id).kind != NodeKind::Remark).count();
        if !is_marked {
            line = vec![ROOT];
        }
        if line.windows(2).any(|pair| tree.first_child(pair[0]) != Some(pair[1])) {
            parsed.line_kind = LineKind::Variation;
        }
        line.extend(iter::successors(line.last().and_then(|&id| tree.first_child(id)), |&id| {
            tree.first_child(id)
        }));
        line.retain(|&id| tree.node(id).kind != NodeKind::Remark);

        // Servers end every game with two passes, whatever its result. They mean a draw only in our
        // own files, which state k.
        let is_pass = |&id: &NodeId| matches!(tree.node(id).kind, NodeKind::Move(_, Move::Pass));
        if parsed.k.is_none() && line.last_chunk::<2>().is_some_and(|last| last.iter().all(is_pass))
        {
            line.drain(line.len() - 2..).for_each(|id| tree.node_mut(id).kind = NodeKind::Remark);
            parsed.add_note(Note::skip("the two passes that close the game are not played"));
        }
        parsed.current = is_marked.then_some(played_len);
        let size = parsed.size.unwrap_or_default();
        for &id in &line {
            let Place { text, color } = places[id as usize];
            parsed.add_move(|| {
                match (&tree.node(id).kind, color, properties::played(text, size)) {
                    (NodeKind::Decision(action), ..) => {
                        Ok(ParsedMove::new(text, Step::Action(Action::clone(action))))
                    }
                    (_, None, _) => Err(ParseError::at(text, RecordErrorKind::LateSetup)),
                    (_, Some(color), None) => Err(bad_value(["B", "W"][color], text)),
                    (_, Some(_), Some(step)) => {
                        Ok(ParsedMove { color, ..ParsedMove::new(text, step) })
                    }
                }
            });
        }
        let is_move = |&id: &NodeId| tree.node(id).kind != NodeKind::Opaque;
        let visited = Vec::from_iter(line.into_iter().take_while(is_move));
        tree.visit(visited);
        ParsedGame { tree: Some(tree), ..parsed }
    }
}

fn bad_value<'a>(property: &str, text: &'a str) -> ParseError<'a> {
    ParseError::at(
        text,
        RecordErrorKind::BadValue { property: property.to_owned(), text: excerpt(text) },
    )
}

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
            let _ = write!(text, "C[{}]", properties::escaped(node.comment()));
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

/// The start of the file, up to the root's comment.
fn header(record: &Record, tree: &GameTree, label: Option<TextEncoding>) -> String {
    let Record { game, names, .. } = record;
    let (rules, start) = (game.rules(), game.start());
    let stored = || properties::parse(tree.node(ROOT).properties());
    let stored_value = |name| {
        stored().find(|property| property.name() == name).map(|property| first_value(&property))
    };
    let height =
        if rules.rows() == rules.cols() { String::new() } else { format!(":{}", rules.rows()) };
    let label = label.map(|encoding| format!("CA[{encoding}]")).unwrap_or_default();
    let mut text = format!("(;GM[4]FF[4]{label}SZ[{}{height}]KR[{}]", rules.cols(), rules.k());
    let title = stored_value("RU")
        .map(|title| (title, properties::rule(properties::unescaped(title).trim())));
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
            let _ = write!(text, "P{}[{}]", LETTERS[color], properties::escaped(name));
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
    let value = result.map(properties::result_value);
    let says_same = |stored: &&str| {
        properties::result(&properties::unescaped(stored))
            .map(|(it, _)| properties::result_value(it))
            == value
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
