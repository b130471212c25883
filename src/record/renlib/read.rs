//! Reading a library: one pass checks it and finds its encoding, and another builds the tree.

use std::cmp::Reverse;
use std::iter;

use super::node::{
    HAS_SIBLING, HEADER_LEN, IS_LEAF, IS_MARKED, IS_NO_MOVE, IS_SHOWN_FIRST, LibNode, MARK, SIDE,
    TITLE_END,
};
use crate::game::{Action, Color, Move};
use crate::platform::memory::OutOfMemory;
use crate::record::encoding::{Fallback, TextEncoding};
use crate::record::error::{MAX_DEPTH, RecordErrorKind};
use crate::record::note::Note;
use crate::record::parsed::{LineKind, ParsedGame, Result, Step};
use crate::record::sgf;
use crate::record::tree::{GameTree, NodeId, NodeKind, ROOT};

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
pub fn read(bytes: &[u8], encoding: Option<TextEncoding>) -> Result<'_, ParsedGame<'_>> {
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
        let label = sgf::escaped(&self.text(node.label));
        let (parent, played) = (&mut self.parents[depth - 1], node.played().unwrap_or(Move::Pass));
        if let Move::Stone(cell) = played {
            if !label.is_empty() {
                parent.labels.extend(["[", &sgf::cell_value(cell), ":", &label, "]"]);
            }
            if node.has(IS_MARKED) {
                parent.marks.extend(["[", &sgf::cell_value(cell), "]"]);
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
