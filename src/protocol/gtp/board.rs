//! The board as Go programs write it: columns skip `I`, and row 1 is at the bottom.

use nom::{IResult, Parser};

use crate::game::notation::{self, Point};
use crate::game::{Cell, Move, Position, Rules};
use crate::text::words::{whole, word};

const LETTERS: &[u8; 25] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

/// A point whose row is counted from the bottom, or `None` for a pass.
pub fn vertex(input: &str) -> IResult<&str, Option<Point>> {
    let point = |text: &str| {
        let Point { row, .. } = whole(notation::parse_name, text)?;
        let mut letters = text.bytes().take_while(u8::is_ascii_alphabetic);
        let col = letters.try_fold(0, |col: i64, letter| {
            let index = LETTERS.iter().position(|&it| it == letter.to_ascii_uppercase())?;
            Some(col.saturating_mul(LETTERS.len() as i64).saturating_add(index as i64 + 1))
        })?;
        Some(Point { row, col: col - 1 })
    };
    word.map_opt(|text| if text == "pass" { Some(None) } else { point(&text).map(Some) })
        .parse(input)
}

pub fn name(cell: Cell, rules: Rules) -> String {
    format!("{}{}", column_name(cell.col()), rules.rows() - cell.row())
}

/// The rows, from the top, of a `width` by `height` frame with the board at its bottom left. Cells
/// outside the board are `?`.
pub fn stones(position: &Position, width: usize, height: usize) -> Vec<String> {
    let rules = position.rules();
    let top = rules.rows() as i64 - height as i64;
    let row = |row| (0..width as i64).map(|col| symbol(position, row, col)).collect();
    (top..rules.rows() as i64).map(row).collect()
}

/// The GoGui graphics command that darkens the cells of a `width` by `height` frame that lie
/// outside the board.
pub fn shading(rules: Rules, width: usize, height: usize) -> String {
    let frame = (1..=height).flat_map(|row| (0..width).map(move |col| (row, col)));
    let outside = frame.filter(|&(row, col)| row > rules.rows() || col >= rules.cols());
    let names: String = outside.map(|(row, col)| format!(" {}{row}", column_name(col))).collect();
    if names.is_empty() { names } else { format!("COLOR #404040{names}") }
}

/// The board with its labels.
pub fn drawing(position: &Position) -> Vec<String> {
    let rules = position.rules();
    let width = 1 + column_name(rules.cols() - 1).len();
    let line = |label: String, item: &dyn Fn(usize) -> String| {
        (0..rules.cols())
            .fold(format!("{label:>2}"), |line, col| format!("{line}{:>width$}", item(col)))
    };
    let row = |row: usize| {
        line((rules.rows() - row).to_string(), &|col| {
            symbol(position, row as i64, col as i64).into()
        })
    };
    [line(String::new(), &column_name)].into_iter().chain((0..rules.rows()).map(row)).collect()
}

fn symbol(position: &Position, row: i64, col: i64) -> char {
    let cell = position.rules().cell(row, col);
    cell.map_or('?', |cell| position.stone(cell).map_or('.', |color| ['X', 'O'][color]))
}

/// After `Z` comes `AA`, as in GoGui.
fn column_name(col: usize) -> String {
    let laps = (col / LETTERS.len()).checked_sub(1);
    laps.into_iter().chain([col % LETTERS.len()]).map(|index| char::from(LETTERS[index])).collect()
}

pub fn move_name(played: Move, rules: Rules) -> String {
    played.cell().map_or(played.to_string(), |cell| name(cell, rules))
}
