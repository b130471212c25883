//! Yixin's `.sav`, which is text, and `.pos`, which is binary.

use nom::character::complete::{i32 as coordinate, space1, usize};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::codec::Codec;
use crate::game::notation::Point;
use crate::record::contents::Record;
use crate::record::diagnostics::FormatLimit;
use crate::record::parsed::{self, ParseError, ParsedGame, ParsedMove, Result, Step};
use crate::record::tree::GameTree;

pub const SAV: Codec = Codec {
    extension: "sav",
    read: |input| read_sav(input.text),
    writer: |_| Box::new(write_sav),
    ..Codec::BASIC
};

pub const POS: Codec = Codec {
    extension: "pos",
    is_binary: true,
    read: |input| Ok(read_pos(input.bytes)),
    writer: |_| Box::new(write_pos),
    refuses: &[FormatLimit::Setup, FormatLimit::K, FormatLimit::Size, FormatLimit::Pass],
    ..Codec::BASIC
};

const POS_SIDE: u8 = 15;

pub fn is_sav(text: &str) -> bool {
    // A `.ban` file also starts with three numbers, but they are above 100.
    sav_header(text).is_some_and(|[rows, cols, _]| rows.max(cols) <= 100)
}

/// The rows, the columns and the number of moves, each on a line.
fn sav_header(text: &str) -> Option<[usize; 3]> {
    let number = |line| all_consuming(usize::<_, ()>).parse(line).ok().map(|(_, number)| number);
    parsed::lines(text).take(3).map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn read_sav(text: &str) -> Result<'_, ParsedGame<'_>> {
    let [rows, cols, count] =
        sav_header(text).ok_or_else(|| ParseError::expected("a size", text))?;
    let mut parsed =
        ParsedGame { size: Some((rows, cols)), header: Some(text), ..ParsedGame::default() };
    let mut found = 0;
    for line in parsed::lines(text).skip(3) {
        parsed.add_move(|| match sav_point(line) {
            Ok((_, point)) if found < count => Ok(ParsedMove::new(line, Step::Stone(point))),
            Ok(_) => Err(ParseError::expected("no more moves than the third line counts", line)),
            Err(_) => Err(ParseError::expected("a row and a column", line)),
        });
        found += 1;
    }
    if found < count {
        parsed.add_move(|| {
            Err(ParseError::expected("as many moves as the third line counts", &text[text.len()..]))
        });
    }
    Ok(parsed)
}

fn sav_point(line: &str) -> IResult<&str, Point> {
    let point = |(row, col): (i32, i32)| Point { row: row.into(), col: col.into() };
    all_consuming(separated_pair(coordinate, space1, coordinate)).map(point).parse(line)
}

fn write_sav(Record { game, .. }: &Record, _: &GameTree) -> String {
    let moves = game.moves().iter().map(|cell| format!("{} {}\n", cell.row(), cell.col()));
    format!(
        "{}\n{}\n{}\n{}",
        game.rules().rows(),
        game.rules().cols(),
        game.moves().len(),
        String::from_iter(moves)
    )
}

/// The format has no signature. Text that happens to have the right length nearly always repeats a
/// byte, which a game does only with an illegal last move.
pub fn is_pos(bytes: &[u8]) -> bool {
    let [count, cells @ ..] = bytes else { return false };
    let repeats =
        |cells: &[u8]| (1..cells.len()).any(|index| cells[..index].contains(&cells[index]));
    let is_binary =
        || bytes.iter().any(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
    usize::from(*count) == cells.len()
        && cells.iter().all(|&cell| cell < POS_SIDE * POS_SIDE)
        && (!repeats(cells) || is_binary() && !repeats(&cells[..cells.len() - 1]))
}

fn read_pos(bytes: &[u8]) -> ParsedGame<'_> {
    let mut parsed =
        ParsedGame { size: Some((POS_SIDE.into(), POS_SIDE.into())), ..ParsedGame::default() };
    for cell in &bytes[1..] {
        let point = Point { row: (cell % POS_SIDE).into(), col: (cell / POS_SIDE).into() };
        parsed.add_step("", Step::Stone(point));
    }
    parsed
}

fn write_pos(Record { game, .. }: &Record, _: &GameTree) -> Vec<u8> {
    let cells = game.moves().iter().map(|cell| cell.col() as u8 * POS_SIDE + cell.row() as u8);
    [game.moves().len() as u8].into_iter().chain(cells).collect()
}
