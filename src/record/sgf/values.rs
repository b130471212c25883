//! The values of SGF's properties.

use nom::character::complete::{char, satisfy, usize};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::game::notation::Point;
use crate::game::{Cell, Color, Outcome, Rule};
use crate::record::parsed::Step;
use crate::record::result::{Ending, GameResult};
use crate::record::rule_names::{hinted_rule, katagomo_rule};

/// Columns and rows, from the top left.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Parses a move. A pass is empty, or `tt` on a board of at most 19x19.
pub fn played(text: &str, (rows, cols): (usize, usize)) -> Option<Step> {
    if text.is_empty() || text == "tt" && rows.max(cols) <= 19 {
        return Some(Step::Pass);
    }
    all_consuming(point).parse(text).ok().map(|(_, point)| Step::Stone(point))
}

pub fn cell_value(cell: Cell) -> String {
    [cell.col(), cell.row()].map(|line| &LETTERS[line..=line]).concat()
}

/// The cells of a value that is a point or a rectangle.
pub fn cells(value: &str) -> impl Iterator<Item = Cell> + use<> {
    rectangle(value)
        .map(|(_, points)| points)
        .unwrap_or_default()
        .into_iter()
        .filter_map(Point::cell)
}

pub fn result_value(result: GameResult) -> String {
    let Outcome::Win(winner) = result.outcome else { return "0".to_owned() };
    let reason = match result.ending {
        Some(Ending::Resignation) => "R",
        Some(Ending::Time) => "T",
        Some(Ending::Foul | Ending::Forfeit) => "F",
        Some(Ending::Five) | None => "",
    };
    [["B+", "W+"][winner], reason].concat()
}

/// The result in a `RE` value, and whether it captures the whole value.
pub fn result(text: &str) -> Option<(GameResult, bool)> {
    let text = text.trim().to_ascii_lowercase();
    let (winner, reason) = text.split_once('+').unwrap_or((&text, ""));
    let outcome = match winner.trim() {
        "b" | "black" => Outcome::Win(Color::Black),
        "w" | "white" => Outcome::Win(Color::White),
        "0" | "d" | "draw" | "jigo" => Outcome::Draw,
        _ => return None,
    };
    let ending = match reason.trim() {
        "r" | "resign" | "resignation" => Some(Ending::Resignation),
        "t" | "time" => Some(Ending::Time),
        "f" | "forfeit" => Some(Ending::Forfeit),
        _ => None,
    };
    Some((GameResult { outcome, ending }, ending.is_some() || reason.is_empty()))
}

/// The game with this `GM` number, unless editors use that number for k in a row, as they do 1
/// (Go), 4 (gomoku) and 5.
pub fn other_game(number: usize) -> Option<String> {
    let name = match number {
        2 => "Othello",
        3 => "chess",
        6 => "backgammon",
        7 => "Chinese chess",
        8 => "shogi",
        9 => "Lines of Action",
        10 => "Ataxx",
        11 => "Hex",
        18 => "Amazons",
        21 => "Twixt",
        12..=40 => "another game",
        _ => return None,
    };
    Some(format!("{name} (GM[{number}])"))
}

fn point(input: &str) -> IResult<&str, Point> {
    let line = || satisfy(|it| it.is_ascii_alphabetic()).map_opt(|letter| LETTERS.find(letter));
    (line(), line()).map(|(col, row)| Point { row: row as i64, col: col as i64 }).parse(input)
}

/// One point, or all those between two corners.
pub fn rectangle(input: &str) -> IResult<&str, Vec<Point>> {
    let between = |from: i64, to: i64| from.min(to)..=from.max(to);
    let points = |(first, last): (Point, Option<Point>)| {
        let last = last.unwrap_or(first);
        let row_points = |row| between(first.col, last.col).map(move |col| Point { row, col });
        between(first.row, last.row).flat_map(row_points).collect()
    };
    all_consuming((point, opt(preceded(char(':'), point)))).map(points).parse(input)
}

/// Rows and columns; the file has the columns first.
pub fn size(input: &str) -> IResult<&str, (usize, usize)> {
    let sides = all_consuming((usize, opt(preceded(char(':'), usize))));
    sides.map(|(cols, rows)| (rows.unwrap_or(cols), cols)).parse(input)
}

pub fn player(text: &str) -> Option<Color> {
    match text {
        "B" | "b" | "1" => Some(Color::Black),
        "W" | "w" | "2" => Some(Color::White),
        _ => None,
    }
}

/// Free text, or Gomocup's number.
pub fn rule(text: &str) -> Option<Rule> {
    match text.as_bytes() {
        // Yixin's number for renju.
        b"2" => Some(Rule::Renju),
        &[digit @ b'0'..=b'9'] => Rule::from_gomocup_number((digit - b'0').into()),
        _ => katagomo_rule(text).map(|(rule, _)| rule).or_else(|| hinted_rule(text)),
    }
}
