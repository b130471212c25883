//! Move strings: `h8i9j10`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while1};
use nom::character::complete::{alphanumeric1, digit1, one_of};
use nom::combinator::{consumed, not, recognize};
use nom::multi::many0_count;

use super::error::RecordErrorKind;
use super::parsed::{self, ParseError, ParsedGame, ParsedMove, Result};
use crate::game::{Game, Move, notation};

/// The whole text as one game, or one of its lines if there is a `number`.
pub fn read(text: &str, number: Option<usize>) -> Result<'_, ParsedGame<'_>> {
    if let Some(nul) = text.find('\0') {
        return Err(ParseError::at(&text[nul..], RecordErrorKind::NotText));
    }
    let uncommented = parsed::lines(text).filter_map(|line| line.split('#').next());
    let mut lines = uncommented.filter(|line| !line.is_empty());
    let count = lines.clone().count();
    let mut parsed = ParsedGame::default();
    if let Some(number) = number {
        read_line(
            lines.nth(number - 1).ok_or(ParseError::no_such_game(number, count))?,
            &mut parsed,
        )?;
        parsed.has_next = number < count;
    } else {
        lines.try_for_each(|line| read_line(line, &mut parsed))?;
        parsed.has_joined_lines = count > 1;
    }
    Ok(parsed)
}

pub fn read_line<'a>(mut rest: &'a str, parsed: &mut ParsedGame<'a>) -> Result<'a, ()> {
    loop {
        rest = after_filler(rest);
        let pass = (tag_no_case("pass"), not(alphanumeric1)).map(|_| None);
        let Ok((after, (text, point))) =
            consumed(alt((pass, notation::parse_name.map(Some)))).parse(rest)
        else {
            break;
        };
        parsed.add_move(|| Ok(ParsedMove { text, point, color: None }));
        rest = after;
    }
    let expected = match parsed.moves.len() {
        _ if rest.is_empty() => return Ok(()),
        0 => "a .psq or SGF record, or moves such as h8i9j10",
        _ => "a move such as h8",
    };
    Err(ParseError::expected(expected, rest))
}

/// Skips what people put between moves: spaces, punctuation, and numbers such as `12.`.
fn after_filler(input: &str) -> &str {
    let separators = take_while1(|it: char| it.is_whitespace() || ",;\"，、".contains(it));
    let number = recognize((digit1, one_of(".)")));
    let skipped: nom::IResult<_, _> = many0_count(alt((separators, number))).parse(input);
    skipped.map_or(input, |(rest, _)| rest)
}

pub fn write(game: &Game) -> String {
    // Without its spaces, a pass would run into the next name.
    let written = |played: &Move| played.cell().map_or(" pass ".to_owned(), notation::name);
    String::from_iter(game.history().iter().map(written)).trim().to_owned() + "\n"
}
