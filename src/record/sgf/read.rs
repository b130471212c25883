//! Reading a game: first the whole tree, and then the line to play.

use std::iter;

use super::syntax::{self, Property, Token};
use super::values;
use crate::game::{Action, CELL_COUNT, Color, Move, Rule};
use crate::record::error::RecordErrorKind;
use crate::record::note::Note;
use crate::record::parsed::{
    self, LineKind, ParseError, ParsedGame, ParsedMove, Result, Step, Stone, excerpt,
};
use crate::record::result::Ending;
use crate::record::rule_names::{katagomo_rule, mentioned_rule};
use crate::record::tree::{GameTree, NodeId, NodeKind, ROOT};

/// Enough to fill the largest board, empty it, and fill it again.
const MAX_SETUP: usize = 3 * CELL_COUNT;
/// This many nodes take about 300 MB.
pub const MAX_NODES: usize = 4_000_000;

/// Reads the whole tree, and then picks the line to play.
pub fn read(text: &str) -> Result<'_, ParsedGame<'_>> {
    let parsed = ParsedGame { size: Some((15, 15)), ..ParsedGame::default() };
    let mut reader = Reader { parsed, is_main_line: true, ..Reader::default() };
    syntax::walk(text, |token| reader.take(token))?;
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
                        earlier.into_iter().chain(property.values().map(syntax::unescaped)),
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
        let played = match values::played(place.text, self.parsed.size.unwrap_or_default()) {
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
                self.parsed.turn = Some(values::player(text).ok_or_else(|| bad_value(name, text))?);
            } else if !text.is_empty() {
                let color = [("AB", Color::Black), ("AW", Color::White)]
                    .into_iter()
                    .find(|it| it.0 == name)
                    .map(|it| it.1);
                let (_, points) = values::rectangle(text).map_err(|_| bad_value(name, text))?;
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
        let (parsed, text, place) = (&mut self.parsed, syntax::unescaped(value), value.trim());
        let (text, bad) = (text.trim(), || bad_value(name, place));
        let is_root = self.node.is_none_or(|id| id == ROOT);
        match name {
            "GM" => match (text, text.parse().ok().and_then(values::other_game)) {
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
                    (Some(values::size(text).map_err(|_| bad())?.1), Some(place))
            }
            "KR" => parsed.k = Some(text.parse().map_err(|_| bad())?),
            "RU" => {
                self.rule_title = Some(text.to_owned()).filter(|title| !title.is_empty());
                return Ok(is_root);
            }
            "KV" => self.rule_played = values::rule(text),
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
                parsed.result = values::result(text).map(|(result, _)| result);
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
        parsed.rule = self.rule_played.or_else(|| values::rule(title?));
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
            parsed.add_move(|| match (&tree.node(id).kind, color, values::played(text, size)) {
                (NodeKind::Decision(action), ..) => {
                    Ok(ParsedMove::new(text, Step::Action(Action::clone(action))))
                }
                (_, None, _) => Err(ParseError::at(text, RecordErrorKind::LateSetup)),
                (_, Some(color), None) => Err(bad_value(["B", "W"][color], text)),
                (_, Some(_), Some(step)) => Ok(ParsedMove { color, ..ParsedMove::new(text, step) }),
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
