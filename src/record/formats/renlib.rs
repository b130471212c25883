//! RenLib's `.lib`: a tree of moves on 15x15, in preorder. A node's label and mark are shown on its
//! cell in the position before it, so they become `LB` and `MA` of the parent.

use std::cmp::Reverse;
use std::iter;

use nom::bytes::complete::take;
use nom::combinator::{cond, recognize, verify};
use nom::multi::many0_count;
use nom::number::complete::{be_u16, u8 as byte};
use nom::{IResult, Parser};

use super::codec::{Codec, PropertyValue};
use crate::game::{Action, Cell, Color, Move};
use crate::platform::memory::OutOfMemory;
use crate::record::contents::Record;
use crate::record::diagnostics::{FormatLimit, MAX_DEPTH, Note, RecordErrorKind};
use crate::record::encoding::{Fallback, TextEncoding};
use crate::record::parsed::{LineKind, ParsedGame, Result, Step};
use crate::record::properties;
use crate::record::tree::{GameTree, NodeId, NodeKind, ROOT};

pub const CODEC: Codec = Codec {
    extension: "lib",
    is_binary: true,
    read: |input| read(input.bytes, input.selection.encoding),
    writer: |_| Box::new(|record: &Record, tree: &GameTree| write(tree, record.encoding)),
    refuses: &[FormatLimit::Setup, FormatLimit::K, FormatLimit::Size],
    holds_comment: |text| !text.contains(['\0', TITLE_END]),
    holds_property,
    holds_lines: |tree| !drops_lines(tree),
    ..Codec::BASIC
};

const SIDE: usize = 15;
const MARK: &[u8] = b"\xffRenLib\xff";
const HEADER_LEN: usize = 20;
/// Separates a comment's title from its body.
const TITLE_END: char = '\u{8}';

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
const IS_SHOWN_FIRST: u8 = 0x04;
const IS_NO_MOVE: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
const HAS_LABEL: u16 = 0x0001;

#[derive(Clone, Copy, Default)]
struct LibNode<'a> {
    /// 0 for the root or a pass.
    cell: u8,
    flags: u8,
    /// A comment in the old encoding, where a set top bit marks the last pair of bytes.
    old_comment: &'a [u8],
    comment: &'a [u8],
    label: &'a [u8],
}

impl<'a> LibNode<'a> {
    fn parse(input: &'a [u8]) -> IResult<&'a [u8], Self, ()> {
        let (input, (cell, flags)) = (byte, byte).parse(input)?;
        let (input, more) = cond(flags & HAS_MORE_FLAGS != 0, be_u16).parse(input)?;
        let (input, (comment, old_comment, label)) = (
            cond(flags & HAS_COMMENT != 0, text),
            cond(
                flags & (HAS_OLD_COMMENT | HAS_COMMENT) == HAS_OLD_COMMENT,
                pairs_through(|pair| !pair.is_ascii()),
            ),
            cond(more.is_some_and(|more| more & HAS_LABEL != 0), text),
        )
            .parse(input)?;
        let [comment, old_comment, label] =
            [comment, old_comment, label].map(Option::unwrap_or_default);
        Ok((input, Self { cell, flags, old_comment, comment, label }))
    }

    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// `None` if the move is off the board.
    fn played(&self) -> Option<Move> {
        match (usize::from(self.cell >> 4), usize::from(self.cell & 0xf)) {
            (0, 0) => Some(Move::Pass),
            (row @ ..SIDE, col @ 1..) => Cell::new(row, col - 1).map(Move::Stone),
            _ => None,
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        let flag = |text: &[u8], flag| if text.is_empty() { 0 } else { flag };
        out.extend([
            self.cell,
            self.flags | flag(self.comment, HAS_COMMENT) | flag(self.label, HAS_MORE_FLAGS),
        ]);
        if !self.label.is_empty() {
            out.extend(HAS_LABEL.to_be_bytes());
        }
        for text in [self.comment, self.label].into_iter().filter(|text| !text.is_empty()) {
            out.extend(text);
            out.extend(&[0, 0][text.len() % 2..]);
        }
    }
}

/// `None` if the move is off the board.
fn cell_byte(played: Move) -> Option<u8> {
    match played {
        Move::Stone(cell) => {
            (cell.row().max(cell.col()) < SIDE).then(|| (cell.row() << 4 | (cell.col() + 1)) as u8)
        }
        Move::Pass => Some(0),
    }
}

/// Text ends with a NUL, and is padded to an even length.
fn text(input: &[u8]) -> IResult<&[u8], &[u8], ()> {
    let (rest, padded) = pairs_through(|pair| pair.contains(&0)).parse(input)?;
    Ok((rest, padded.split(|&byte| byte == 0).next().unwrap_or_default()))
}

fn pairs_through<'a>(
    is_last: fn(&[u8]) -> bool,
) -> impl Parser<&'a [u8], Output = &'a [u8], Error = ()> {
    recognize((many0_count(verify(take(2usize), move |pair: &[u8]| !is_last(pair))), take(2usize)))
}

/// The encoding is detected from only this many of the longest texts. Libraries have many editors,
/// and one stray fragment in another encoding would rule out the right one.
const SAMPLED_TEXTS: usize = 50;
/// This many nodes take 720 MB.
const MAX_NODES: usize = 15_000_000;

/// The oldest files have no header, and begin with h8, whose byte is also the letter `x`.
pub fn is_renlib(bytes: &[u8]) -> bool {
    let is_binary =
        || bytes == b"x@" || bytes.iter().take(1000).any(|byte| matches!(byte, 0 | 0x80 | 0xc0));
    bytes.starts_with(MARK)
        || matches!(bytes, [0x78, flags, ..] if !flags.is_ascii_alphanumeric()) && is_binary()
}

/// Makes two passes: the first validates the nodes and detects the encoding, and the second builds
/// the tree.
fn read(bytes: &[u8], encoding: Option<TextEncoding>) -> Result<'_, ParsedGame<'_>> {
    let (mut count, mut texts, mut has_old_comments) = (0, Vec::new(), false);
    let note = walk(bytes, |node, _| {
        count += 1;
        texts.extend([node.comment, node.label].into_iter().filter(|text| !text.is_ascii()));
        has_old_comments |= !node.old_comment.is_empty();
    })?;
    texts.sort_by_key(|text| Reverse(text.len()));
    // Old-style comments are Swedish, and RenLib displays their letters only in Windows-1252.
    let western =
        (has_old_comments && texts.is_empty()).then_some(TextEncoding(encoding_rs::WINDOWS_1252));
    let mut builder =
        Builder::new(Fallback::new(encoding.or(western), texts.into_iter().take(SAMPLED_TEXTS)));
    builder.notes.extend(note);
    let refused = |cause: OutOfMemory| RecordErrorKind::OutOfMemory {
        megabytes: cause.bytes.div_ceil(1 << 20),
    };
    builder.tree.reserve(count).map_err(refused)?;
    walk(bytes, |node, depth| builder.add(node, depth))?;
    Ok(builder.finish())
}

/// Calls `visit` with each node and its depth, which is 0 only for the optional root. Returns a
/// note if the tree and the file do not end together.
fn walk<'a>(
    bytes: &'a [u8],
    mut visit: impl FnMut(LibNode<'a>, usize),
) -> Result<'a, Option<Note>> {
    let damaged = |rest: &[u8], cause| RecordErrorKind::Damaged {
        format: "RenLib library",
        cause: format!("{cause} at byte {}", bytes.len() - rest.len()),
    };
    let header_len = if bytes.starts_with(MARK) { HEADER_LEN } else { 0 };
    let mut rest = bytes.get(header_len..).ok_or_else(|| damaged(&[], "it is cut short"))?;
    if rest.is_empty() {
        return Ok(None);
    }
    let (mut depth, mut forks) = (usize::from(rest[0] != 0), Vec::new());
    for _ in 0..MAX_NODES {
        let (after, node) = LibNode::parse(rest).map_err(|_| damaged(rest, "it is cut short"))?;
        node.played().ok_or_else(|| damaged(rest, "a move is off the board"))?;
        if depth > MAX_DEPTH {
            return Err(RecordErrorKind::TooDeep { limit: MAX_DEPTH }.into());
        }
        visit(node, depth);
        forks.extend(node.has(HAS_SIBLING).then_some(depth.max(1)));
        let next = if node.has(IS_LEAF) { forks.pop() } else { Some(depth + 1) };
        (rest, depth) = match (next, after.len()) {
            (None, 0) => return Ok(None),
            (None, count) => {
                return Ok(Some(Note::skip(format!(
                    "the bytes after the last branch are skipped: {count}"
                ))));
            }
            (Some(_), 0) => {
                let text = "the library announces more moves than it holds: it is a saved branch, or is cut short";
                return Ok(Some(Note::conflict(text)));
            }
            (Some(next), _) => (after, next),
        };
    }
    Err(RecordErrorKind::TooManyNodes { limit: MAX_NODES }.into())
}

/// A node whose children are being read.
struct Parent {
    id: NodeId,
    mover: Color,
    /// The children's labels and marks, as SGF values.
    labels: String,
    marks: String,
}

struct Builder {
    tree: GameTree,
    fallback: Fallback,
    notes: Vec<Note>,
    /// The path from the root, indexed by depth.
    parents: Vec<Parent>,
    /// Whether we wrote this file. RenLib sets `IS_SHOWN_FIRST` on whichever position was viewed
    /// last, so we honour that flag only in our own files.
    is_ours: bool,
    shown: Option<NodeId>,
}

impl Builder {
    fn new(fallback: Fallback) -> Self {
        let mut builder = Self {
            tree: GameTree::default(),
            fallback,
            notes: Vec::new(),
            parents: Vec::new(),
            is_ours: false,
            shown: None,
        };
        builder.open(ROOT, Color::Black);
        builder
    }

    fn open(&mut self, id: NodeId, mover: Color) {
        self.parents.push(Parent { id, mover, labels: String::new(), marks: String::new() });
    }

    /// Closes all but the first `depth` parents.
    fn close(&mut self, depth: usize) {
        for Parent { id, labels, marks, .. } in self.parents.drain(depth..) {
            for (name, values) in
                [("LB", labels), ("MA", marks)].into_iter().filter(|(_, values)| !values.is_empty())
            {
                self.tree.node_mut(id).add_properties(&[name, &values].concat());
            }
        }
    }

    fn add(&mut self, node: LibNode, depth: usize) {
        self.is_ours |= depth == 0 && node.has(IS_NO_MOVE);
        let comment = self.comment(&node);
        let id = if depth == 0 { ROOT } else { self.add_child(&node, depth, !comment.is_empty()) };
        if !comment.is_empty() {
            self.tree.node_mut(id).set_comment(&comment);
        }
        if self.is_ours && node.has(IS_SHOWN_FIRST) {
            self.shown = Some(id);
        }
    }

    fn add_child(&mut self, node: &LibNode, depth: usize, has_comment: bool) -> NodeId {
        self.close(depth);
        let label = properties::escaped(&self.text(node.label));
        let (parent, played) = (&mut self.parents[depth - 1], node.played().unwrap_or(Move::Pass));
        if let Move::Stone(cell) = played {
            if !label.is_empty() {
                parent.labels.extend(["[", &properties::cell_value(cell), ":", &label, "]"]);
            }
            if node.has(IS_MARKED) {
                parent.marks.extend(["[", &properties::cell_value(cell), "]"]);
            }
        }
        let (id, mover) = match (node.has(IS_NO_MOVE), has_comment) {
            (false, _) => {
                (self.tree.add(parent.id, NodeKind::Move(parent.mover, played)), !parent.mover)
            }
            (true, true) => (self.tree.add(parent.id, NodeKind::Remark), parent.mover),
            (true, false) => (parent.id, parent.mover),
        };
        self.open(id, mover);
        id
    }

    fn text(&mut self, bytes: &[u8]) -> String {
        if bytes.is_empty() {
            return String::new();
        }
        let decoded = self.fallback.decode(bytes, None);
        for note in decoded.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        decoded.text.into_owned()
    }

    /// The title becomes the first line.
    fn comment(&mut self, node: &LibNode) -> String {
        let text = match node.old_comment {
            [] if node.comment.is_empty() => return String::new(),
            [] => self.text(node.comment),
            old => {
                old.iter().map(|byte| byte & 0x7f).filter(|&byte| byte != 0).map(swedish).collect()
            }
        };
        text.replace("\r\n", "\n").replace(TITLE_END, "\n")
    }

    /// The line to play passes through the node flagged to be shown first, or else is the main
    /// line.
    fn finish<'a>(mut self) -> ParsedGame<'a> {
        self.close(0);
        let mut tree = self.tree;
        let played = |id| match tree.node(id).kind {
            NodeKind::Move(_, played) => Some((id, played)),
            _ => None,
        };
        let mut line =
            Vec::from_iter(iter::successors(self.shown, |&id| tree.parent(id)).filter_map(played));
        line.reverse();
        let mut parsed = ParsedGame {
            size: Some((SIDE, SIDE)),
            current: self.shown.map(|_| line.len()),
            line_kind: LineKind::Variation,
            encoding: Some(self.fallback.encoding()),
            notes: self.notes,
            ..ParsedGame::default()
        };
        let onward = iter::successors(Some(self.shown.unwrap_or(ROOT)), |&id| tree.first_child(id));
        line.extend(onward.skip(1).filter_map(played));
        for &(_, played) in &line {
            parsed.add_step("", Step::Action(Action::Move(played)));
        }
        tree.visit(line.into_iter().map(|(id, _)| id));
        ParsedGame { tree: Some(tree), ..parsed }
    }
}

/// Old-style comments use the Swedish variant of ASCII, which replaces six symbols with letters.
fn swedish(byte: u8) -> char {
    match byte {
        b'}' => 'å',
        b'{' => 'ä',
        b'|' => 'ö',
        b']' => 'Å',
        b'[' => 'Ä',
        b'\\' => 'Ö',
        _ => byte.into(),
    }
}

const VERSION: [u8; 2] = [3, 4];

/// A node to be written.
#[derive(Default)]
struct Entry {
    cell: u8,
    flags: u8,
    label: String,
    /// The tree node and the side to move after it. `None` if the entry only carries a label or
    /// mark.
    position: Option<(NodeId, Color)>,
}

/// Everything in the tree about one position.
#[derive(Default)]
struct Contents {
    comment: String,
    children: Vec<Entry>,
    is_current: bool,
    drops_lines: bool,
}

fn holds_property(PropertyValue { name, value, .. }: PropertyValue) -> bool {
    let (points, label) = value.split_once(':').filter(|_| name == "LB").unwrap_or((value, ""));
    let is_on_board =
        properties::cells(points).last().is_some_and(|cell| cell_byte(Move::Stone(cell)).is_some());
    is_on_board && (name == "MA" || name == "LB" && !label.is_empty() && !label.contains('\0'))
}

/// Whether `encoding` has every character of the comments and labels.
pub fn fits(tree: &GameTree, encoding: TextEncoding) -> bool {
    tree.kept().all(|node| {
        let mut texts = properties::values_of(node.properties(), "LB").chain([node.comment()]);
        texts.all(|text| text.is_ascii() || encoded(text, encoding).is_some())
    })
}

/// Replacement characters become `?`, since most encodings lack U+FFFD.
fn encoded(text: &str, encoding: TextEncoding) -> Option<Vec<u8>> {
    let text = text.replace('\0', " ");
    encoding
        .encode(&text)
        .or_else(|| encoding.encode(&text.replace(char::REPLACEMENT_CHARACTER, "?")))
}

/// The text is in `encoding` if it [`fits`], and otherwise in UTF-8.
fn write(tree: &GameTree, encoding: TextEncoding) -> Vec<u8> {
    let encoding = if fits(tree, encoding) { encoding } else { TextEncoding::UTF_8 };
    let mut out = [MARK, &VERSION].concat();
    out.resize(HEADER_LEN, 0xff);
    let first_child = |parent: &Contents| {
        parent.children.first()?.position.map(|(id, mover)| contents(tree, id, mover))
    };
    let first_line = iter::successors(Some(contents(tree, ROOT, Color::Black)), first_child);
    let marks_current = !first_line.last().is_some_and(|end| end.is_current);
    walk_tree(tree, |entry, contents| {
        let is_root = entry.position.is_some_and(|(id, _)| id == ROOT);
        let starts_with_stone = contents.children.first().is_some_and(|first| first.cell != 0);
        if is_root && starts_with_stone && contents.comment.is_empty() && !marks_current {
            return;
        }
        let flag = |holds, flag| if holds { flag } else { 0 };
        let flags = entry.flags
            | flag(contents.children.is_empty(), IS_LEAF)
            | flag(marks_current && is_root, IS_NO_MOVE)
            | flag(marks_current && contents.is_current, IS_SHOWN_FIRST);
        let comment =
            contents.comment.replacen('\n', &TITLE_END.to_string(), 1).replace('\n', "\r\n");
        let [comment, label] =
            [&comment, &entry.label].map(|text| encoded(text, encoding).unwrap_or_default());
        let (comment, label) = (&comment[..], &label[..]);
        LibNode { cell: entry.cell, flags, comment, label, ..LibNode::default() }.write(&mut out);
    });
    out
}

/// Whether a variation cannot be written: it has a set-up, leaves the board, or does not alternate
/// colours.
fn drops_lines(tree: &GameTree) -> bool {
    let mut drops = false;
    walk_tree(tree, |_, contents| drops |= contents.drops_lines);
    drops
}

/// Visits the entries in preorder, without recursion.
fn walk_tree(tree: &GameTree, mut visit: impl FnMut(&Entry, &Contents)) {
    let mut pending = vec![Entry { position: Some((ROOT, Color::Black)), ..Entry::default() }];
    while let Some(entry) = pending.pop() {
        let mut contents =
            entry.position.map(|(id, mover)| contents(tree, id, mover)).unwrap_or_default();
        contents.children.iter_mut().rev().skip(1).for_each(|child| child.flags |= HAS_SIBLING);
        visit(&entry, &contents);
        pending.extend(contents.children.into_iter().rev());
    }
}

/// Collects the node `id` and its descendants that make no move.
fn contents(tree: &GameTree, id: NodeId, mover: Color) -> Contents {
    let (mut contents, mut properties, mut pending) = (Contents::default(), Vec::new(), vec![id]);
    while let Some(next) = pending.pop() {
        let node = tree.node(next);
        pending.extend(tree.next_sibling(next).filter(|_| next != id));
        match node.kind {
            NodeKind::Move(color, played) if next != id => {
                match cell_byte(played).filter(|_| color == mover) {
                    Some(cell) => contents.children.push(Entry {
                        cell,
                        position: Some((next, !mover)),
                        ..Entry::default()
                    }),
                    None => contents.drops_lines = true,
                }
            }
            NodeKind::Opaque => contents.drops_lines = true,
            _ => {
                let breaks = !contents.comment.is_empty() && !node.comment().is_empty();
                contents.comment.extend([if breaks { "\n" } else { "" }, node.comment()]);
                contents.is_current |= next == tree.current();
                properties.extend(Some(node.properties()).filter(|text| !text.is_empty()));
                pending.extend(tree.first_child(next));
            }
        }
    }
    for text in properties {
        annotate(&mut contents.children, text);
    }
    contents
}

/// Copies the labels and marks in `properties` to `children`.
fn annotate(children: &mut Vec<Entry>, properties: &str) {
    let labels = properties::labels(properties).map(|(point, label)| (point, Some(label)));
    for (points, label) in
        labels.chain(properties::values_of(properties, "MA").map(|points| (points, None)))
    {
        for cell in properties::cells(points).filter_map(|cell| cell_byte(Move::Stone(cell))) {
            let index = children.iter().position(|child| child.cell == cell).unwrap_or_else(|| {
                children.push(Entry { cell, flags: IS_NO_MOVE, ..Entry::default() });
                children.len() - 1
            });
            match label {
                Some(label) => children[index].label = properties::unescaped(label),
                None => children[index].flags |= IS_MARKED,
            }
        }
    }
}
