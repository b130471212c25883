//! Move strings: `h8i9j10`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while1};
use nom::character::complete::{alphanumeric1, digit1, one_of, space0};
use nom::combinator::{consumed, eof, not, recognize};
use nom::multi::many0_count;
use nom::sequence::terminated;

use super::error::RecordErrorKind;
use super::parsed::{self, Games, ParseError, ParsedGame, ParsedMove, Result, Step};
use crate::game::notation::coords::Coords;
use crate::game::{Game, Move, notation};

/// The whole text as one game, or else each of its lines as one.
pub fn games(text: &str, by_line: bool, rows_from_bottom: bool) -> Result<'_, Games<'_>> {
    if let Some(nul) = text.find('\0') {
        return Err(ParseError::at(&text[nul..], RecordErrorKind::NotText));
    }
    let read = move |text| {
        let mut parsed = ParsedGame {
            rows_from_bottom,
            has_joined_lines: lines(text).nth(1).is_some(),
            ..ParsedGame::default()
        };
        lines(text).try_for_each(|line| read_line(line, &mut parsed)).map(|()| parsed)
    };
    Ok(if by_line { parsed::games(lines(text), read) } else { parsed::games([text], read) })
}

/// The lines without their comments.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    parsed::lines(text).filter_map(|line| line.split('#').next()).filter(|line| !line.is_empty())
}

pub fn read_line<'a>(mut rest: &'a str, parsed: &mut ParsedGame<'a>) -> Result<'a, ()> {
    loop {
        rest = after_filler(rest);
        let pass = (tag_no_case("pass"), not(alphanumeric1)).map(|_| Step::Pass);
        let Ok((after, (text, step))) =
            consumed(alt((pass, notation::parse_name.map(Step::Stone)))).parse(rest)
        else {
            break;
        };
        parsed.add_move(|| Ok(ParsedMove::new(text, step)));
        rest = after;
    }
    let expected = match parsed.moves.len() {
        _ if rest.is_empty() => return Ok(()),
        0 => "a game record, or moves such as h8i9j10",
        _ => "a move such as h8",
    };
    Err(ParseError::expected(expected, rest))
}

/// A result as chess writes it.
pub fn result(input: &str) -> nom::IResult<&str, &str> {
    let points = || alt((tag("1/2"), tag("0.5"), tag("½"), tag("1"), tag("0")));
    alt((recognize((points(), one_of("-:–"), points())), tag("*"))).parse(input)
}

/// Skips what people put between moves: spaces, punctuation, numbers such as `12.`, and a result at the end.
fn after_filler(input: &str) -> &str {
    let separators = take_while1(|it: char| it.is_whitespace() || ",;_\"，、".contains(it));
    let number = recognize((digit1, one_of(".)")));
    let skipped: nom::IResult<_, _> =
        many0_count(alt((separators, terminated(result, (space0, eof)), number))).parse(input);
    skipped.map_or(input, |(rest, _)| rest)
}

pub fn write(game: &Game, coords: Coords) -> String {
    // Without its spaces, a pass would run into the next name.
    let written =
        |played: &Move| played.cell().map_or(" pass ".to_owned(), |cell| coords.word(cell));
    String::from_iter(game.history().iter().map(written)).trim().to_owned() + "\n"
}
