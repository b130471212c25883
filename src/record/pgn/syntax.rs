//! The tags and tokens of PGN, and where each game ends.

use std::iter;
use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_till, take_while};
use nom::character::complete::{alphanumeric1, anychar, char, digit1, space0};
use nom::combinator::{consumed, iterator, not, opt, peek, recognize, value, verify};
use nom::multi::{many_m_n, many0_count, many1_count};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use crate::game::notation::{self, Point};
use crate::game::{Color, Outcome};
use crate::record::move_string;
use crate::record::parsed;

/// More tags or tokens than any game has. Any beyond this count as damage.
const MAX_PARTS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Stone(Point),
    Pass,
    Choice(Color),
    /// `--`, which fills a seat's turn.
    Blank,
    /// Text in braces.
    Comment,
}

/// The tags and tokens of one game.
pub struct Parts<'a> {
    /// Names and values, still escaped.
    pub tags: Vec<(&'a str, &'a str)>,
    pub tokens: Vec<(&'a str, Token)>,
    /// The result after the moves, with the first seat as black.
    pub outcome: Option<Outcome>,
    /// Any unparsable text after the moves.
    pub damage: Option<&'a str>,
}

impl<'a> Parts<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut body, tags) =
            many_m_n(0, MAX_PARTS, tag_pair).parse(text).unwrap_or((text, Vec::new()));
        let next = || {
            let (rest, token) = token(body).ok()?;
            body = rest;
            Some(token)
        };
        let tokens = Vec::from_iter(iter::from_fn(next).take(MAX_PARTS));
        let (rest, outcome) = result(body).unwrap_or((body, None));
        let damage = parsed::lines(numbers(rest).map_or(rest, |(rest, _)| rest)).next();
        Self { tags, tokens, outcome, damage }
    }

    pub fn tag(&self, wanted: &str) -> Option<&'a str> {
        self.tags.iter().find(|&&(name, _)| name == wanted).map(|&(_, value)| value)
    }
}

/// Without tags, PGN differs from a move string only by a choice of colour, or by a blank among
/// numbered pairs of moves.
pub fn is_pgn(text: &str) -> bool {
    let mut tokens = iterator(text, token).take(1000);
    tag_pair(text).is_ok()
        || tokens.any(|(_, token)| matches!(token, Token::Choice(_)))
        || has_blank_in_pairs(text)
}

fn has_blank_in_pairs(text: &str) -> bool {
    let word = || preceded(space, alt((tag("--"), recognize(notation::parse_name))));
    let mut pairs = iterator(text, preceded((space, digit1, char('.')), (word(), opt(word()))));
    let has_blank = pairs
        .by_ref()
        .take(1000)
        .fold(false, |has, (first, second)| has || first == "--" || second == Some("--"));
    has_blank && pairs.finish().is_ok_and(|(rest, ())| token(rest).is_err())
}

/// Whether every parenthesis is inside a tag line, and so cannot start an SGF game.
pub fn has_parentheses_only_in_tags(text: &str) -> bool {
    parsed::lines(text).all(|line| !line.contains('(') || tag_pair(line).is_ok())
}

pub fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut rest = text;
    iter::from_fn(move || {
        let (after, game) =
            game_text(rest).ok().filter(|(_, game)| parsed::lines(game).next().is_some())?;
        rest = after;
        Some(parsed::span_of(text, game))
    })
}

/// A game ends after its result, or else where the next one's tags begin.
fn game_text(input: &str) -> IResult<&str, &str> {
    let later_tag = verify(tag_pair, |(name, _): &(&str, _)| *name != "Event");
    let damage = (space, opt(anychar), take_till(|it| it == '['));
    let ending = alt((result.map(drop), (space, peek(tag_pair)).map(drop), damage.map(drop)));
    recognize((opt(tag_pair), many0_count(later_tag), many0_count(token), ending)).parse(input)
}

fn space(input: &str) -> IResult<&str, &str> {
    take_while(parsed::is_padding).parse(input)
}

/// Move numbers and the whitespace around them.
fn numbers(input: &str) -> IResult<&str, &str> {
    recognize((space, many0_count((digit1, many1_count(char('.')), space)))).parse(input)
}

fn tag_pair(input: &str) -> IResult<&str, (&str, &str)> {
    let text = recognize(many0_count(alt((is_not("\\\"\r\n"), recognize((char('\\'), anychar))))));
    let pair = separated_pair(alphanumeric1, space0, delimited(char('"'), text, char('"')));
    delimited((space, char('['), space0), pair, (space0, char(']'))).parse(input)
}

fn token(input: &str) -> IResult<&str, (&str, Token)> {
    let tokens = (
        value(Token::Choice(Color::Black), tag_no_case("black")),
        value(Token::Choice(Color::White), tag_no_case("white")),
        value(Token::Pass, (tag_no_case("pass"), not(alphanumeric1))),
        // Word processors turn two hyphens into a dash.
        value(Token::Blank, alt((tag("--"), tag("–"), tag("—")))),
        value(Token::Comment, (char('{'), take_till(|it| it == '}' || it == '{'), char('}'))),
        preceded(opt(tag_no_case("P@")), notation::parse_name).map(Token::Stone),
    );
    preceded(numbers, consumed(alt(tokens))).parse(input)
}

fn result(input: &str) -> IResult<&str, Option<Outcome>> {
    preceded(numbers, move_string::result).parse(input)
}
