//! SGF's syntax, as a stream of tokens. Nothing here recurses, so any depth is safe.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while};
use nom::character::complete::{alphanumeric1, anychar, char};
use nom::combinator::recognize;
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::record::error::{MAX_DEPTH, RecordErrorKind};
use crate::record::parsed::{ParseError, Result};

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
pub fn properties(text: &str) -> impl Iterator<Item = Property<'_>> {
    nom::combinator::iterator(text, property)
}

/// The values of every property called `name` in `text`, still escaped.
pub fn values_of<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    properties(text)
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
