//! Formats that are recognised only so that an error can name them.

use nom::Parser;
use nom::character::complete::{char, i64, u16 as number};
use nom::combinator::{all_consuming, opt};

use crate::record::parsed;

pub const LZ4_FRAME: &[u8] = &[0x04, 0x22, 0x4d, 0x18];

/// Describes the file if its format is one that we recognise but cannot read.
pub fn name(bytes: &[u8], text: &str) -> Option<&'static str> {
    let lines = Vec::from_iter(parsed::lines(text).take(3));
    let is_ban_move = |line: &&str| line.parse::<u16>().is_ok_and(|cell| cell > 100);
    let is_rec_move = |line: &str| {
        all_consuming((number::<_, ()>, char(','), number, opt((char(','), i64))))
            .parse(line)
            .is_ok()
    };
    Some(match lines[..] {
        _ if is_binary(bytes) => "a Yixin .db database of positions",
        [first, ..] if first.starts_with("{[") => "a record of the Chinese computer games contests",
        [first, ..] if first.contains("=[") => "a .bdt list of games",
        [_, ..] if lines.iter().all(is_ban_move) => "a .ban record",
        [first, second, third]
            if !is_rec_move(first) && !is_rec_move(second) && is_rec_move(third) =>
        {
            "a Gomocup .rec record"
        }
        _ => return None,
    })
}

/// Whether the file is a Yixin database: an LZ4 frame, or a record count followed by the first
/// key's length, rule, width and height.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(LZ4_FRAME)
        || matches!(bytes, [_, _, _, 0, 3..=255, 0..=1, 0..=2, 0..=32, 0..=32, ..])
}
