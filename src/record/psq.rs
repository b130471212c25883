//! Piskvork's `.psq`: a header, a line for each move, and perhaps two names. Piskvork
//! then ends with an error code, and Gomocup's judge with `-1` and `RESULT,League`.

use nom::bytes::complete::tag_no_case;
use nom::character::complete::{alpha1, char, i32 as coordinate, i64, one_of, space0, usize};
use nom::combinator::{all_consuming, opt, peek, rest};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use super::error::RecordErrorKind;
use super::parsed::{self, Names, ParseError, ParsedGame, ParsedMove, Result, Step};
use super::rule_names::hinted_rule;
use crate::game::notation::Point;
use crate::game::{Color, Game, Outcome, Rule};

const MARK: &str = "Piskvorky";
const END_OF_NAMES: &str = "-1";
/// Piskvork takes any name without this for a program's path.
const PERSON: &str = "homo-";
/// What follows it where a person has no name.
const UNNAMED: [&str; 2] = ["1", "2"];

pub fn is_psq(text: &str) -> bool {
    text.trim_start().get(..MARK.len()).is_some_and(|start| start.eq_ignore_ascii_case(MARK))
}

pub fn read(text: &str) -> Result<'_, ParsedGame<'_>> {
    let mut lines = parsed::lines(without_error_code(text));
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
            Ok((_, point)) => Ok(ParsedMove::new(text, Step::Stone(point))),
            Err(_) => Err(ParseError::expected("x,y,time", text)),
        });
    }

    let names = lines.clone().take_while(|&line| line != END_OF_NAMES && league(line).is_err());
    if let [black, white] = names.take(3).collect::<Vec<_>>()[..] {
        parsed.names = [black, white].map(read_name);
    }
    if header.split(',').nth(2).is_some_and(|starter| starter.trim() == "1") {
        parsed.names.reverse();
    }
    parsed.rule = lines.find_map(|line| league(line).ok()).and_then(|(_, title)| rule_of(title));
    Ok(parsed)
}

/// A number alone on the last line is the code, unless it may be a move that was cut short.
fn without_error_code(text: &str) -> &str {
    let trimmed = text.trim_end_matches(|it: char| it.is_whitespace() || it == '\u{1a}');
    let before = trimmed.trim_end_matches(|it: char| it.is_ascii_digit());
    let follows_move = parsed::lines(before).last().is_some_and(|line| point(line).is_ok());
    let is_whole = trimmed.len() < text.len() || &trimmed[before.len()..] == "0" || !follows_move;
    if before.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']) && is_whole {
        before
    } else {
        text
    }
}

fn read_name(line: &str) -> Option<String> {
    match line.strip_prefix(PERSON) {
        Some(name) => parsed::name(name).filter(|name| can_hold(name)),
        None => parsed::name(line.trim_end_matches(".zip")),
    }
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
    exact.or(hinted_rule(league).map(|it| if it == Rule::Caro { Rule::CaroExact } else { it }))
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

pub fn can_hold(name: &str) -> bool {
    !UNNAMED.contains(&name)
}

pub fn write(game: &Game, names: &Names) -> String {
    let rules = game.rules();
    let mut lines = vec![format!("{MARK} {}x{}, 11:11, 0", rules.cols(), rules.rows())];
    lines
        .extend(game.moves().iter().map(|cell| format!("{},{},0", cell.col() + 1, cell.row() + 1)));
    lines.extend(Color::BOTH.map(|color| {
        let name = names[color].as_deref().and_then(parsed::name);
        format!("{PERSON}{}", name.as_deref().unwrap_or(UNNAMED[color]))
    }));
    let result = match game.outcome() {
        Some(Outcome::Win(color)) => [1, 2][color],
        Some(Outcome::Draw) | None => 0,
    };
    lines.extend([END_OF_NAMES.to_owned(), format!("{result},{}", league_of(rules.rule()))]);
    lines.join("\r\n") + "\r\n"
}
