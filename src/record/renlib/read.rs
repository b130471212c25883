//! Reading a library: one pass checks it and finds its encoding, and another builds the tree.

use std::iter;

use encoding_rs::{Encoding, UTF_8};

use super::node::{
    HAS_SIBLING, HEADER_LEN, IS_LEAF, IS_MARKED, IS_NO_MOVE, IS_SHOWN_FIRST, LibNode, MARK, SIDE,
    TITLE_END,
};
use crate::game::{Action, Color, Move};
use crate::platform::memory::OutOfMemory;
use crate::record::error::{MAX_DEPTH, RecordErrorKind};
use crate::record::parsed::{ParsedGame, ParsedMove, Result, Step};
use crate::record::tree::{GameTree, NodeId, NodeKind, ROOT};
use crate::record::{encoding, sgf};

/// How many texts beyond ASCII decide the encoding.
const VOTERS: usize = 200;
/// These take 720 MB.
const MAX_NODES: usize = 15_000_000;

/// The oldest files have no header, and begin with h8, whose byte is also the letter `x`.
pub fn is_renlib(bytes: &[u8]) -> bool {
    let is_binary =
        || bytes == b"x@" || bytes.iter().take(1000).any(|byte| matches!(byte, 0 | 0x80 | 0xc0));
    bytes.starts_with(MARK)
        || matches!(bytes, [0x78, flags, ..] if !flags.is_ascii_alphanumeric()) && is_binary()
}

pub fn read(bytes: &[u8]) -> Result<'_, ParsedGame<'_>> {
    let (mut count, mut texts) = (0, Vec::new());
    walk(bytes, |node, _| {
        count += 1;
        texts.extend(
            [node.comment, node.label]
                .into_iter()
                .filter(|text| !text.is_ascii())
                .take(VOTERS - texts.len()),
        );
    })?;
    let mut builder = Builder::new(common_encoding(&texts));
    let refused = |cause: OutOfMemory| RecordErrorKind::OutOfMemory {
        megabytes: cause.bytes.div_ceil(1 << 20),
    };
    builder.tree.reserve(count).map_err(refused)?;
    walk(bytes, |node, depth| builder.add(node, depth))?;
    Ok(builder.finish())
}

/// The encoding of most of the bytes. The texts are judged one by one, since a single damaged one
/// would rule out the true encoding for all.
fn common_encoding(texts: &[&[u8]]) -> &'static Encoding {
    let votes =
        Vec::from_iter(texts.iter().map(|text| (encoding::encoding_of(text, None), text.len())));
    let total = |wanted| {
        votes
            .iter()
            .filter(|(encoding, _)| *encoding == wanted)
            .map(|(_, bytes)| bytes)
            .sum::<usize>()
    };
    votes
        .iter()
        .map(|&(encoding, _)| encoding)
        .max_by_key(|&encoding| total(encoding))
        .unwrap_or(UTF_8)
}

/// Calls `visit` with each node and its depth, which is 0 only for the optional root.
fn walk<'a>(bytes: &'a [u8], mut visit: impl FnMut(LibNode<'a>, usize)) -> Result<'a, ()> {
    let damaged = |rest: &[u8], cause| RecordErrorKind::Damaged {
        format: "RenLib library",
        cause: format!("{cause} at byte {}", bytes.len() - rest.len()),
    };
    let header_len = if bytes.starts_with(MARK) { HEADER_LEN } else { 0 };
    let mut rest = bytes.get(header_len..).ok_or_else(|| damaged(&[], "it is cut short"))?;
    if rest.is_empty() {
        return Ok(());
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
        let Some(next) = (if node.has(IS_LEAF) { forks.pop() } else { Some(depth + 1) }) else {
            return Ok(());
        };
        (rest, depth) = (after, next);
    }
    Err(RecordErrorKind::TooManyNodes { limit: MAX_NODES }.into())
}

/// A node whose children are being read.
struct Parent {
    id: NodeId,
    mover: Color,
    /// Their labels and marks, as SGF values.
    labels: String,
    marks: String,
}

struct Builder {
    tree: GameTree,
    encoding: &'static Encoding,
    /// By depth.
    parents: Vec<Parent>,
    /// RenLib flags whichever position was last looked at, so only the flag in our own files counts.
    is_ours: bool,
    shown: Option<NodeId>,
}

impl Builder {
    fn new(encoding: &'static Encoding) -> Self {
        let mut builder = Self {
            tree: GameTree::default(),
            encoding,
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

    /// Leaves only the first `depth` parents open.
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
        let (parent, played) = (&mut self.parents[depth - 1], node.played().unwrap_or(Move::Pass));
        if let Move::Stone(cell) = played {
            if !node.label.is_empty() {
                let label = sgf::escaped(&self.encoding.decode_without_bom_handling(node.label).0);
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

    /// The title becomes the first line.
    fn comment(&self, node: &LibNode) -> String {
        if node.comment.is_empty() {
            return node
                .old_comment
                .iter()
                .map(|byte| char::from(byte & 0x7f))
                .filter(|&it| it != '\0')
                .collect();
        }
        let text = self.encoding.decode_without_bom_handling(node.comment).0;
        text.trim_matches(TITLE_END).replace("\r\n", "\n").replace(TITLE_END, "\n")
    }

    /// The line to play leads to the node to show first, or else is the first one.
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
            ends_at_illegal_move: true,
            ..ParsedGame::default()
        };
        let onward = iter::successors(Some(self.shown.unwrap_or(ROOT)), |&id| tree.first_child(id));
        line.extend(onward.skip(1).filter_map(played));
        for &(_, played) in &line {
            parsed.add_move(|| Ok(ParsedMove::new("", Step::Action(Action::Move(played)))));
        }
        tree.visit(line.into_iter().map(|(id, _)| id));
        ParsedGame { tree: Some(tree), ..parsed }
    }
}
