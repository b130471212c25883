//! Piskvork's `.psq`: a header, a line for each move, and perhaps names, `-1` and `RESULT,League`.

use nom::bytes::complete::tag_no_case;
use nom::character::complete::{alpha1, char, i32 as coordinate, i64, one_of, space0, usize};
use nom::combinator::{all_consuming, opt, peek, rest};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use super::error::RecordErrorKind;
use super::parsed::{self, Names, ParseError, ParsedGame, ParsedMove, Result};
use crate::game::notation::Point;
use crate::game::{Color, Game, Outcome, Rule};

/// The format has no place for another.
pub const K: usize = 5;
const MARK: &str = "Piskvorky";
const END_OF_NAMES: &str = "-1";

pub fn is_psq(text: &str) -> bool {
    text.trim_start().get(..MARK.len()).is_some_and(|start| start.eq_ignore_ascii_case(MARK))
}

pub fn read(text: &str, number: usize) -> Result<'_, ParsedGame<'_>> {
    if number != 1 {
        return Err(ParseError::no_such_game(number, 1));
    }
    let mut lines = parsed::lines(text);
    let header = lines.next().unwrap_or(text);
    let (_, (cols, rows)) =
        size(header).map_err(|_| ParseError::at(header, RecordErrorKind::NoSize))?;
    let mut parsed =
        ParsedGame { size: Some((rows, cols)), header: Some(header), ..ParsedGame::default() };

    // Whatever comes before the last move is a move, or a damaged one.
    let is_like_move = |line: &str| {
        let has_numbers = preceded(coordinate, comma).parse(line).is_ok();
        let is_cut_short = line.bytes().all(|byte| byte.is_ascii_digit());
        (has_numbers || is_cut_short) && league(line).is_err()
    };
    let body = lines.clone().take_while(|&line| line != END_OF_NAMES);
    let last_move = body.zip(1..).filter(|(line, _)| is_like_move(line)).last();
    for text in lines.by_ref().take(last_move.map_or(0, |(_, count)| count)) {
        parsed.add_move(|| match point(text) {
            Ok((_, point)) => Ok(ParsedMove { text, point: Some(point), color: None }),
            Err(_) => Err(ParseError::expected("x,y,time", text)),
        });
    }

    let names = lines.clone().take_while(|&line| line != END_OF_NAMES && league(line).is_err());
    if let [black, white] = names.take(3).collect::<Vec<_>>()[..] {
        parsed.names = [black, white].map(|name| parsed::name(name.trim_end_matches(".zip")));
    }
    parsed.rule = lines.find_map(|line| league(line).ok()).and_then(|(_, title)| rule_of(title));
    Ok(parsed)
}

fn size(header: &str) -> IResult<&str, (usize, usize)> {
    let times = delimited(space0, one_of("xX"), space0);
    preceded((tag_no_case(MARK), space0), separated_pair(usize, times, usize)).parse(header)
}

fn comma(input: &str) -> IResult<&str, char> {
    delimited(space0, char(','), space0).parse(input)
}

fn point(line: &str) -> IResult<&str, Point> {
    let fields = all_consuming((coordinate, comma, coordinate, opt((comma, i64))));
    fields.map(|(x, _, y, _)| Point { row: i64::from(y) - 1, col: i64::from(x) - 1 }).parse(line)
}

fn league(line: &str) -> IResult<&str, &str> {
    preceded((one_of("012"), comma, peek(alpha1)), rest).parse(line)
}

fn rule_of(league: &str) -> Option<Rule> {
    let mut rules = Rule::ALL.iter().copied();
    let exact = rules.find(|&rule| league_of(rule) == league);
    exact
        .or(parsed::hinted_rule(league)
            .map(|it| if it == Rule::Caro { Rule::CaroExact } else { it }))
}

fn league_of(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => "Freestyle",
        Rule::Standard => "Standard",
        Rule::Renju => "Renju",
        Rule::Caro => "CaroOverline",
        // Gomocup's caro is the exact one.
        Rule::CaroExact => "Caro",
    }
}

/// Any other name might be read as a move.
pub fn can_hold(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
}

pub fn write(game: &Game, names: &Names) -> String {
    let rules = game.rules();
    let mut lines = vec![format!("{MARK} {}x{}, 11:11, 0", rules.cols(), rules.rows())];
    lines
        .extend(game.moves().iter().map(|cell| format!("{},{},0", cell.col() + 1, cell.row() + 1)));
    lines.extend(Color::BOTH.map(|color| {
        let name = names[color].clone().filter(|name| can_hold(name));
        name.unwrap_or_else(|| color.to_string())
    }));
    let result = match game.outcome() {
        Some(Outcome::Win(color)) => [1, 2][color],
        Some(Outcome::Draw) | None => 0,
    };
    lines.extend([END_OF_NAMES.to_owned(), format!("{result},{}", league_of(rules.rule()))]);
    lines.join("\r\n") + "\r\n"
}
