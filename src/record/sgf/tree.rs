//! SGF's syntax, walked without recursion and without building the tree.

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while};
use nom::character::complete::{alpha1, anychar, char};
use nom::combinator::recognize;
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::record::error::RecordErrorKind;
use crate::record::parsed::{ParseError, Result};

/// About twice the depth of a tree that branches at every move of the longest game.
const MAX_DEPTH: usize = 2000;

pub struct Property<'a> {
    /// As written: old files mix in lower case, as in `AddBlack`.
    pub name: &'a str,
    values: &'a str,
}

impl<'a> Property<'a> {
    /// At least one, each with its escapes.
    pub fn values(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        nom::combinator::iterator(self.values, value)
    }
}

/// The text from the start of the next game on. Anything may stand before and between games.
pub fn next_game(text: &str) -> Option<&str> {
    let mut openings = text.match_indices('(').map(|(index, _)| &text[index..]);
    openings.find(|game| game[1..].trim_start().starts_with(';'))
}

/// Calls `visit` with each property on the main line of the game at the start of `text`, and
/// returns what follows that game.
pub fn walk<'a>(
    text: &'a str,
    mut visit: impl FnMut(Property<'a>) -> Result<'a, ()>,
) -> Result<'a, &'a str> {
    let (mut rest, mut depth, mut on_main_line) = (text, 0, true);
    loop {
        let token = rest.trim_start();
        match token.chars().next() {
            None => {
                return Err(ParseError::at(rest, RecordErrorKind::Unclosed));
            }
            Some('(') if depth == MAX_DEPTH => {
                return Err(ParseError::at(token, RecordErrorKind::TooDeep { limit: MAX_DEPTH }));
            }
            Some('(') => depth += 1,
            Some(')') if depth == 1 => return Ok(&token[1..]),
            Some(')') => (depth, on_main_line) = (depth - 1, false),
            Some(';') => {}
            Some(_) => {
                let (after, property) =
                    property(token).map_err(|_| ParseError::expected("NAME[value]", token))?;
                if on_main_line {
                    visit(property)?;
                }
                rest = after;
                continue;
            }
        }
        rest = &token[1..];
    }
}

fn property(input: &str) -> IResult<&str, Property<'_>> {
    let parts = (alpha1, recognize(many1_count(value)));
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

pub fn unescaped(value: &str) -> String {
    let value = value.replace("\r\n", "\n");
    let (mut chars, mut text) = (value.chars(), String::new());
    while let Some(next) = chars.next() {
        // An escaped line break only wraps the file.
        text.extend(if next == '\\' { chars.next().filter(|&it| it != '\n') } else { Some(next) });
    }
    text
}
