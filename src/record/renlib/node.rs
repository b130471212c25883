//! The bytes of one node.

use nom::bytes::complete::take;
use nom::combinator::{cond, recognize, verify};
use nom::multi::many0_count;
use nom::number::complete::{be_u16, u8 as byte};
use nom::{IResult, Parser};

use crate::game::{Cell, Move};

pub const SIDE: usize = 15;
pub const MARK: &[u8] = b"\xffRenLib\xff";
pub const HEADER_LEN: usize = 20;
/// Separates a comment's title from its body.
pub const TITLE_END: char = '\u{8}';

pub const HAS_SIBLING: u8 = 0x80;
pub const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
pub const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
pub const IS_SHOWN_FIRST: u8 = 0x04;
pub const IS_NO_MOVE: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
const HAS_LABEL: u16 = 0x0001;

#[derive(Clone, Copy, Default)]
pub struct LibNode<'a> {
    /// 0 for the root or a pass.
    pub cell: u8,
    pub flags: u8,
    /// A comment in the old encoding, where a set top bit marks the last pair of bytes.
    pub old_comment: &'a [u8],
    pub comment: &'a [u8],
    pub label: &'a [u8],
}

impl<'a> LibNode<'a> {
    pub fn parse(input: &'a [u8]) -> IResult<&'a [u8], Self, ()> {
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

    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// `None` if the move is off the board.
    pub fn played(&self) -> Option<Move> {
        match (usize::from(self.cell >> 4), usize::from(self.cell & 0xf)) {
            (0, 0) => Some(Move::Pass),
            (row @ ..SIDE, col @ 1..) => Cell::new(row, col - 1).map(Move::Stone),
            _ => None,
        }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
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
pub fn cell_byte(played: Move) -> Option<u8> {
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
