//! Writing a library.

use std::iter;

use super::node::{
    HAS_SIBLING, HEADER_LEN, IS_LEAF, IS_MARKED, IS_NO_MOVE, IS_SHOWN_FIRST, LibNode, MARK,
    TITLE_END, cell_byte,
};
use crate::game::{Color, Move};
use crate::record::encoding::TextEncoding;
use crate::record::sgf;
use crate::record::tree::{GameTree, NodeId, NodeKind, ROOT};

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

pub fn can_hold(name: &str, value: &str) -> bool {
    let (points, label) = value.split_once(':').filter(|_| name == "LB").unwrap_or((value, ""));
    let is_on_board =
        sgf::cells(points).last().is_some_and(|cell| cell_byte(Move::Stone(cell)).is_some());
    is_on_board && (name == "MA" || name == "LB" && !label.is_empty() && !label.contains('\0'))
}

pub fn can_hold_comment(text: &str) -> bool {
    !text.contains(['\0', TITLE_END])
}

/// Whether `encoding` has every character of the comments and labels.
pub fn fits(tree: &GameTree, encoding: TextEncoding) -> bool {
    tree.kept().all(|node| {
        let mut texts = sgf::values_of(node.properties(), "LB").chain([node.comment()]);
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
pub fn write(tree: &GameTree, encoding: TextEncoding) -> Vec<u8> {
    let encoding = if fits(tree, encoding) { encoding } else { TextEncoding::UTF_8 };
    let mut out = [MARK, &VERSION].concat();
    out.resize(HEADER_LEN, 0xff);
    let first_child = |parent: &Contents| {
        parent.children.first()?.position.map(|(id, mover)| contents(tree, id, mover))
    };
    let first_line = iter::successors(Some(contents(tree, ROOT, Color::Black)), first_child);
    let marks_current = !first_line.last().is_some_and(|end| end.is_current);
    walk(tree, |entry, contents| {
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
pub fn drops_lines(tree: &GameTree) -> bool {
    let mut drops = false;
    walk(tree, |_, contents| drops |= contents.drops_lines);
    drops
}

/// Visits the entries in preorder, without recursion.
fn walk(tree: &GameTree, mut visit: impl FnMut(&Entry, &Contents)) {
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
    let labels = sgf::labels(properties).map(|(point, label)| (point, Some(label)));
    for (points, label) in
        labels.chain(sgf::values_of(properties, "MA").map(|points| (points, None)))
    {
        for cell in sgf::cells(points).filter_map(|cell| cell_byte(Move::Stone(cell))) {
            let index = children.iter().position(|child| child.cell == cell).unwrap_or_else(|| {
                children.push(Entry { cell, flags: IS_NO_MOVE, ..Entry::default() });
                children.len() - 1
            });
            match label {
                Some(label) => children[index].label = sgf::unescaped(label),
                None => children[index].flags |= IS_MARKED,
            }
        }
    }
}
