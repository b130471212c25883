//! The Smart Game Format, with one property of our own: `KR[k]`, the k in a row that wins.

mod tree;

use std::fmt::Write;

use nom::character::complete::{char, satisfy, usize};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use self::tree::Property;
use super::error::RecordErrorKind;
use super::parsed::{self, Names, ParseError, ParsedGame, Result, Stone, excerpt};
use crate::game::notation::Point;
use crate::game::{CELL_COUNT, Cell, Color, Game, Outcome, Rule};

/// Columns and rows, from the top left.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// Enough to fill the largest board, empty it, and fill it again.
const MAX_SETUP: usize = 3 * CELL_COUNT;
const MOVES_PER_LINE: usize = 12;

pub fn is_sgf(text: &str) -> bool {
    tree::next_game(text).is_some()
}

pub fn read(mut text: &str, number: usize) -> Result<'_, ParsedGame<'_>> {
    let game =
        |text, count| tree::next_game(text).ok_or_else(|| ParseError::no_such_game(number, count));
    for count in 0..number - 1 {
        text = tree::walk(game(text, count)?, |_| Ok(()))?;
    }
    let mut parsed = ParsedGame { size: Some((15, 15)), ..ParsedGame::default() };
    let rest = tree::walk(game(text, number - 1)?, |property| take(&property, &mut parsed))?;
    Ok(ParsedGame { has_next: is_sgf(rest), ..parsed })
}

fn take<'a>(property: &Property<'a>, parsed: &mut ParsedGame<'a>) -> Result<'a, ()> {
    let capitals = property.name.replace(char::is_lowercase, "");
    let name = if capitals.is_empty() { property.name.to_ascii_uppercase() } else { capitals };
    let color = if name.ends_with('B') { Color::Black } else { Color::White };
    for value in property.values() {
        let text = value.trim();
        let unreadable = || {
            ParseError::at(
                text,
                RecordErrorKind::BadValue { property: name.clone(), text: excerpt(text) },
            )
        };
        match name.as_str() {
            "B" | "W" => parsed.add_move(|| match all_consuming(point).parse(text) {
                Ok((_, point)) => Ok(Stone { text, point, color: Some(color) }),
                Err(_) if text.is_empty() => Err(ParseError::at(text, RecordErrorKind::Pass)),
                Err(_) => Err(unreadable()),
            }),
            "AB" | "AW" | "AE" if text.is_empty() => {}
            "AB" | "AW" | "AE" if !parsed.moves.is_empty() => {
                parsed.add_move(|| Err(ParseError::at(text, RecordErrorKind::LateSetup)));
            }
            "AB" | "AW" | "AE" => {
                let color = (name != "AE").then_some(color);
                let (_, points) = rectangle(text).map_err(|_| unreadable())?;
                parsed.setup.extend(points.into_iter().map(|point| Stone { text, point, color }));
                if parsed.setup.len() > MAX_SETUP {
                    return Err(ParseError::at(
                        text,
                        RecordErrorKind::TooManyStones { limit: MAX_SETUP },
                    ));
                }
            }
            "PL" if parsed.moves.is_empty() => {
                parsed.turn = Some(player(text).ok_or_else(unreadable)?)
            }
            "SZ" => {
                parsed.size = Some(size(text).map_err(|_| unreadable())?.1);
                parsed.header = Some(text);
            }
            "KR" => parsed.k = Some(text.parse().map_err(|_| unreadable())?),
            "RU" => parsed.rule = rule(text),
            "PB" | "PW" => parsed.names[color] = parsed::name(&tree::unescaped(value)),
            _ => {}
        }
    }
    Ok(())
}

fn point(input: &str) -> IResult<&str, Point> {
    let line = || satisfy(|it| it.is_ascii_alphabetic()).map_opt(|letter| LETTERS.find(letter));
    (line(), line()).map(|(col, row)| Point { row: row as i64, col: col as i64 }).parse(input)
}

/// One point, or all those between two corners.
fn rectangle(input: &str) -> IResult<&str, Vec<Point>> {
    let between = |from: i64, to: i64| from.min(to)..=from.max(to);
    let points = |(first, last): (Point, Option<Point>)| {
        let last = last.unwrap_or(first);
        let row_points = |row| between(first.col, last.col).map(move |col| Point { row, col });
        between(first.row, last.row).flat_map(row_points).collect()
    };
    all_consuming((point, opt(preceded(char(':'), point)))).map(points).parse(input)
}

/// Rows and columns; the file has the columns first.
fn size(input: &str) -> IResult<&str, (usize, usize)> {
    let sides = all_consuming((usize, opt(preceded(char(':'), usize))));
    sides.map(|(cols, rows)| (rows.unwrap_or(cols), cols)).parse(input)
}

fn player(text: &str) -> Option<Color> {
    match text {
        "B" | "b" | "1" => Some(Color::Black),
        "W" | "w" | "2" => Some(Color::White),
        _ => None,
    }
}

/// Free text, or Gomocup's number.
fn rule(text: &str) -> Option<Rule> {
    match text.as_bytes() {
        // Yixin's number for renju.
        b"2" => Some(Rule::Renju),
        &[digit @ b'0'..=b'9'] => Rule::from_gomocup_number((digit - b'0').into()),
        _ => parsed::hinted_rule(text),
    }
}

pub fn write(game: &Game, names: &Names) -> String {
    let letter = |color: Color| ["B", "W"][color];
    let value = |cell: Cell| {
        format!("[{}]", [cell.col(), cell.row()].map(|line| &LETTERS[line..=line]).concat())
    };
    let (rules, start) = (game.rules(), game.start());
    let height =
        if rules.rows() == rules.cols() { String::new() } else { format!(":{}", rules.rows()) };
    let mut text = format!("(;GM[4]FF[4]CA[UTF-8]SZ[{}{height}]", rules.cols());
    let _ = write!(text, "KR[{}]RU[{}]", rules.k(), rules.rule());
    for color in Color::BOTH {
        if let Some(name) = &names[color] {
            let _ = write!(text, "P{}[{}]", letter(color), tree::escaped(name));
        }
        let stones: String = start.stones(color).iter().map(value).collect();
        if !stones.is_empty() {
            let _ = write!(text, "A{}{stones}", letter(color));
        }
    }
    if start != Game::new(rules).start() {
        let _ = write!(text, "PL[{}]", letter(start.turn()));
    }
    match game.outcome() {
        Some(Outcome::Win(winner)) => text += &format!("RE[{}+]", letter(winner)),
        Some(Outcome::Draw) => text += "RE[0]",
        None => {}
    }
    let movers = [start.turn(), !start.turn()].into_iter().cycle();
    for (index, (&cell, mover)) in game.moves().iter().zip(movers).enumerate() {
        let gap = if index % MOVES_PER_LINE == 0 { "\n" } else { "" };
        let _ = write!(text, "{gap};{}{}", letter(mover), value(cell));
    }
    text + ")\n"
}
