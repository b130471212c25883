//! SGF's syntax and property values. The tree stores annotations as SGF text, so every format uses
//! this. Nothing here recurses, so any depth is safe.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while};
use nom::character::complete::{alphanumeric1, anychar, char, satisfy, usize};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::diagnostics::{MAX_DEPTH, RecordErrorKind};
use super::parsed::{ParseError, Result, Step};
use super::result::{Ending, GameResult};
use super::rule_names::{hinted_rule, katagomo_rule};
use crate::game::notation::Point;
use crate::game::{Cell, Color, Outcome, Rule};

pub struct Property<'a> {
    name: &'a str,
    values: &'a str,
}

impl<'a> Property<'a> {
    /// The name in upper case. Old files use mixed case, as in `AddBlack`, and some only lower
    /// case.
    pub fn name(&self) -> Cow<'a, str> {
        match self.name {
            name if !name.contains(char::is_lowercase) => name.into(),
            name if !name.contains(char::is_uppercase) => name.to_ascii_uppercase().into(),
            name => name.replace(char::is_lowercase, "").into(),
        }
    }

    /// Appends the property to `out`, as SGF.
    pub fn write(&self, out: &mut String) {
        out.push_str(&self.name());
        self.values().for_each(|value| out.extend(["[", value, "]"]));
    }

    /// The values, still escaped. There is at least one.
    pub fn values(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        nom::combinator::iterator(self.values, value)
    }
}

pub enum Token<'a> {
    Open,
    Close,
    /// Holds the remaining text, starting at the semicolon.
    Node(&'a str),
    Property(Property<'a>),
}

/// Calls `visit` with each token of the game at the start of `text`.
pub fn walk<'a>(
    text: &'a str,
    mut visit: impl FnMut(Token<'a>) -> Result<'a, ()>,
) -> Result<'a, ()> {
    let (mut rest, mut depth) = (text, 0);
    loop {
        let token = rest.trim_start();
        match token.chars().next() {
            None => {
                return Err(ParseError::at(rest, RecordErrorKind::Unclosed));
            }
            Some('(') if depth == MAX_DEPTH => {
                return Err(ParseError::at(token, RecordErrorKind::TooDeep { limit: MAX_DEPTH }));
            }
            Some('(') => visit(Token::Open).map(|()| depth += 1)?,
            Some(')') if depth == 1 => return Ok(()),
            Some(')') => visit(Token::Close).map(|()| depth -= 1)?,
            Some(';') => visit(Token::Node(token))?,
            Some(_) => {
                let (after, property) =
                    property(token).map_err(|_| ParseError::expected("NAME[value]", token))?;
                visit(Token::Property(property))?;
                rest = after;
                continue;
            }
        }
        rest = &token[1..];
    }
}

/// Parses `text`, which must contain only properties.
pub fn parse(text: &str) -> impl Iterator<Item = Property<'_>> {
    nom::combinator::iterator(text, property)
}

/// The values of every property called `name` in `text`, still escaped.
pub fn values_of<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    parse(text)
        .filter(move |property| property.name() == name)
        .flat_map(|property| property.values())
}

/// The point and the text of each label in `text`.
pub fn labels(text: &str) -> impl Iterator<Item = (&str, &str)> {
    values_of(text, "LB").filter_map(|value| value.split_once(':'))
}

fn property(input: &str) -> IResult<&str, Property<'_>> {
    let parts = (alphanumeric1, recognize(many1_count(value)));
    parts.map(|(name, values)| Property { name, values }).parse(input)
}

fn value(input: &str) -> IResult<&str, &str> {
    let text = many0_count(alt((is_not("\\]"), recognize((char('\\'), anychar)))));
    let bracketed = delimited(char('['), recognize(text), char(']'));
    preceded(take_while(char::is_whitespace), bracketed).parse(input)
}

pub fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

/// Normalises line breaks (LF, CR, or both in either order). An escaped line break is a soft wrap,
/// and is removed.
pub fn unescaped(value: &str) -> String {
    let (mut chars, mut text) = (value.chars().peekable(), String::new());
    while let Some(first) = chars.next() {
        let is_escaped = first == '\\';
        match if is_escaped { chars.next() } else { Some(first) } {
            Some(half @ ('\n' | '\r')) => {
                chars.next_if_eq(if half == '\n' { &'\r' } else { &'\n' });
                text.extend((!is_escaped).then_some('\n'));
            }
            other => text.extend(other),
        }
    }
    text
}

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

/// The stored property values that are not implied by the rule, the set-up or the result. Each
/// comes with its property's name and its index among that property's values.
pub fn extra_values(
    properties: &str,
    rule: Rule,
) -> impl Iterator<Item = (Cow<'_, str>, String, usize)> {
    let values = parse(properties).flat_map(|property| {
        let name = property.name();
        property
            .values()
            .zip(0..)
            .map(move |(value, index)| (name.clone(), unescaped(value), index))
    });
    values.filter(move |(name, value, _)| match &**name {
        "RU" => !value.trim().eq_ignore_ascii_case(&rule.to_string()),
        "RE" => result(value).is_none_or(|(_, is_all)| !is_all),
        name => !matches!(name, "AB" | "AW" | "AE" | "PL"),
    })
}
