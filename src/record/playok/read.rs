//! Reading PlayOK's text.

use std::iter;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_till, take_while};
use nom::character::complete::{alphanumeric1, anychar, char, digit1, space0, usize};
use nom::combinator::{all_consuming, consumed, iterator, opt, peek, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use super::tags::{FACTS, PLAIN, RATING_PROPERTIES, RATING_TAGS, SWAP2};
use crate::game::notation::{self, Point};
use crate::game::{Action, Color, OpeningRule, Outcome, Rule, Rules, Seat};
use crate::record::parsed::{self, Games, ParseError, ParsedGame, ParsedMove, Result, Step};
use crate::record::{facts, move_string};

const USUAL_SIDE: usize = 15;
/// Swap2's choice of colour comes after at most this many stones.
const SWAP2_STONES: usize = 5;

#[derive(Clone, Copy)]
enum Token {
    Stone(Point),
    Choice(Color),
    /// `--`, which fills a seat's turn or passes.
    Blank,
}

/// Without its tags, only a token of its own tells the text from a move string.
pub fn is_playok(text: &str) -> bool {
    tag_pair(text).is_ok()
        || iterator(text, token).take(1000).any(|(_, token)| !matches!(token, Token::Stone(_)))
}

/// Whether every parenthesis is on the line of a tag, so that none can open an SGF game.
pub fn has_parentheses_only_in_tags(text: &str) -> bool {
    parsed::lines(text).all(|line| !line.contains('(') || tag_pair(line).is_ok())
}

pub fn games(mut text: &str) -> Games<'_> {
    let parts = iter::from_fn(move || {
        let (rest, game) =
            game_text(text).ok().filter(|(_, game)| parsed::lines(game).next().is_some())?;
        text = rest;
        Some(game)
    });
    parsed::games(parts, read)
}

/// A game ends after its result, or else where the next one's tags begin.
fn game_text(input: &str) -> IResult<&str, &str> {
    let later_tag = verify(tag_pair, |(name, _): &(&str, _)| *name != "Event");
    let damage = (blank, opt(anychar), take_till(|it| it == '['));
    let ending =
        alt((result.map(drop), recognize((blank, peek(tag_pair))).map(drop), damage.map(drop)));
    recognize((opt(tag_pair), many0_count(later_tag), many0_count(token), ending)).parse(input)
}

fn read(text: &str) -> Result<'_, ParsedGame<'_>> {
    let (body, _) = many0_count(tag_pair).parse(text).unwrap_or((text, 0));
    let tag =
        |wanted| iterator(text, tag_pair).find(|&(name, _)| name == wanted).map(|(_, value)| value);
    let (kind, side) = match tag("GameType") {
        Some(value) => {
            game_type(value)
                .map_err(|_| ParseError::expected("a game of gomoku, such as 61,15", value))?
                .1
        }
        None => (PLAIN, USUAL_SIDE),
    };
    let mut parsed = ParsedGame { header: tag("GameType"), ..new_game(side) };
    let has_choice = iterator(body, token).any(|(_, token)| matches!(token, Token::Choice(_)));
    let has_ended_early = iterator(body, token).nth(SWAP2_STONES + 1).is_none();
    parsed.opening = (has_choice || kind == SWAP2 && has_ended_early).then_some(OpeningRule::Swap2);
    let (black, stated) = read_moves(body, &mut parsed);
    drop_false_passes(&mut parsed);

    let text_of = |name| {
        tag(name)
            .map(|value: &str| value.replace("\\\"", "\"").replace("\\\\", "\\"))
            .unwrap_or_default()
    };
    for (name, property) in FACTS {
        facts::add(&mut parsed.properties, property, &text_of(name));
    }
    for (color, seat) in Color::BOTH.into_iter().zip([black, !black]) {
        parsed.names[color] =
            parsed::name(&text_of(["Black", "White"][seat])).filter(|name| name != "?");
        facts::add(&mut parsed.properties, RATING_PROPERTIES[color], &text_of(RATING_TAGS[seat]));
    }
    let win = |seat| Some(Outcome::Win(if seat == black { Color::Black } else { Color::White }));
    let outcome = match stated.or(tag("Result")) {
        Some("1-0") => win(Seat::First),
        Some("0-1") => win(Seat::Second),
        Some("1/2-1/2") => Some(Outcome::Draw),
        _ => None,
    };
    facts::add_result(&mut parsed.properties, outcome);
    Ok(parsed)
}

/// Returns the seat that ends up with black, and the result after the moves.
fn read_moves<'a>(mut body: &'a str, parsed: &mut ParsedGame<'a>) -> (Seat, Option<&'a str>) {
    let (mut seat, mut black) = (Seat::First, Seat::First);
    // Up to the choice of colour and just after it, a blank only hands the turn to the right seat.
    let mut fills = parsed.opening.is_some();
    while let Ok((rest, (text, token))) = token(body) {
        match token {
            Token::Stone(point) => {
                parsed.add_move(|| Ok(ParsedMove::new(text, Step::Stone(point))))
            }
            Token::Choice(color) => {
                black = if color == Color::Black { seat } else { !seat };
                parsed.add_move(|| Ok(ParsedMove::new(text, Step::Action(Action::Choose(color)))));
            }
            Token::Blank if fills => {}
            Token::Blank => parsed.add_move(|| Ok(ParsedMove::new(text, Step::Pass))),
        }
        fills = match token {
            Token::Choice(color) => color == Color::White,
            _ => {
                fills
                    && !parsed
                        .moves
                        .iter()
                        .flatten()
                        .any(|parsed| matches!(parsed.step, Step::Action(_)))
            }
        };
        (body, seat) = (rest, !seat);
    }
    let (rest, stated) = opt(result).parse(body).unwrap_or((body, None));
    if let Some(damage) = parsed::lines(numbers(rest).map_or(rest, |(rest, _)| rest)).next() {
        parsed.add_move(|| Err(ParseError::expected("a move such as h8", damage)));
    }
    (black, stated)
}

/// In some real games the colours go on alternating after a blank. That shows where, with a pass,
/// the game would go on after its end.
fn drop_false_passes(parsed: &mut ParsedGame) {
    let is_pass =
        |parsed: &Result<ParsedMove>| matches!(parsed, Ok(ParsedMove { step: Step::Pass, .. }));
    let Ok(rules) = parsed.rules(None, Rules::gomoku(Rule::Standard)) else { return };
    if parsed.moves.iter().any(is_pass) && parsed.replay(rules, None).is_err() {
        let with_passes = parsed.moves.clone();
        parsed.moves.retain(|parsed| !is_pass(parsed));
        if parsed.replay(rules, None).is_err() {
            parsed.moves = with_passes;
        }
    }
}

/// Reads the moves of a link, and after `#` how many of them to show.
pub fn read_link(text: &str) -> Result<'_, ParsedGame<'_>> {
    let (moves, shown) = text.split_once('#').unwrap_or((text, ""));
    let mut parsed = ParsedGame {
        current: shown.parse().ok().filter(|&count| count > 0),
        ..new_game(USUAL_SIDE)
    };
    move_string::read_line(moves, &mut parsed).map(|()| parsed)
}

fn new_game<'a>(side: usize) -> ParsedGame<'a> {
    ParsedGame {
        size: Some((side, side)),
        rule: Some(Rule::Standard),
        rows_from_bottom: true,
        ..ParsedGame::default()
    }
}

fn blank(input: &str) -> IResult<&str, &str> {
    take_while(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}' | '\u{1a}'))
        .parse(input)
}

/// Move numbers, and the space round them.
fn numbers(input: &str) -> IResult<&str, &str> {
    recognize((blank, many0_count((digit1, char('.'), blank)))).parse(input)
}

fn tag_pair(input: &str) -> IResult<&str, (&str, &str)> {
    let text = recognize(many0_count(alt((is_not("\\\"\r\n"), recognize((char('\\'), anychar))))));
    let pair = separated_pair(alphanumeric1, space0, delimited(char('"'), text, char('"')));
    delimited((blank, char('['), space0), pair, (space0, char(']'))).parse(input)
}

fn token(input: &str) -> IResult<&str, (&str, Token)> {
    let tokens = (
        value(Token::Choice(Color::Black), tag_no_case("black")),
        value(Token::Choice(Color::White), tag_no_case("white")),
        value(Token::Blank, alt((tag("--"), tag("–"), tag("—")))),
        notation::parse_name.map(Token::Stone),
    );
    preceded(numbers, consumed(alt(tokens))).parse(input)
}

fn result(input: &str) -> IResult<&str, &str> {
    preceded(numbers, move_string::result).parse(input)
}

fn game_type(input: &str) -> IResult<&str, (usize, usize)> {
    let kind = verify(usize, |kind| [PLAIN, SWAP2].contains(kind));
    all_consuming(separated_pair(kind, (char(','), space0), usize)).parse(input)
}
