//! Piskvork's `.psq`: a header, a line for each move, and optionally two names. Piskvork ends the
//! file with an error code, and Gomocup's judge with `-1` and `RESULT,League`.

use nom::bytes::complete::tag_no_case;
use nom::character::complete::{alpha1, char, i32 as coordinate, i64, one_of, space0, usize};
use nom::combinator::{all_consuming, opt, peek, rest};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use super::codec::Codec;
use crate::game::notation::Point;
use crate::game::{Color, Outcome, Rule};
use crate::record::contents::Record;
use crate::record::diagnostics::{Note, RecordErrorKind};
use crate::record::parsed::{self, LineKind, ParseError, ParsedGame, ParsedMove, Result, Step};
use crate::record::result::{Ending, GameResult};
use crate::record::rule_names::hinted_rule;
use crate::record::tree::{GameTree, NodeKind};
use crate::record::{facts, properties};

pub const CODEC: Codec = Codec {
    extension: "psq",
    read: |input| read(input.text),
    writer: |_| Box::new(write),
    holds_name,
    holds_property: |it| {
        !it.is_in_root && it.is_first && it.name == TIME_TAKEN && it.value.parse::<i64>().is_ok()
    },
    holds_rules: |_| true,
    ..Codec::BASIC
};

const MARK: &str = "Piskvorky";
const END_OF_NAMES: &str = "-1";
/// Piskvork treats a name without this prefix as the path of a program.
const PERSON: &str = "homo-";
/// The placeholder names of black and white.
const UNNAMED: [&str; 2] = ["1", "2"];
const UNKNOWN_LEAGUE: &str = "Unknown";
/// Piskvork's error code for an engine that ran out of time.
const TIMEOUT: &str = "15";
/// Our SGF property for the milliseconds that a move took.
const TIME_TAKEN: &str = "KT";

pub fn is_psq(text: &str) -> bool {
    text.trim_start().get(..MARK.len()).is_some_and(|start| start.eq_ignore_ascii_case(MARK))
}

fn read(text: &str) -> Result<'_, ParsedGame<'_>> {
    let (text, error_code) = split_error_code(text);
    let mut lines = parsed::lines(text);
    let header = lines.next().unwrap_or(text);
    let (_, (cols, rows)) =
        size(header).map_err(|_| ParseError::at(header, RecordErrorKind::NoSize))?;
    let mut parsed = ParsedGame {
        size: Some((rows, cols)),
        header: Some(header),
        line_kind: LineKind::Log,
        ..ParsedGame::default()
    };

    // Every line before the last move is a move, possibly a damaged one.
    let is_like_move = |line: &str| {
        let has_numbers = preceded(coordinate, comma).parse(line).is_ok();
        let is_cut_short = line.bytes().all(|byte| byte.is_ascii_digit());
        (has_numbers || is_cut_short) && league(line).is_err()
    };
    let body = lines.clone().take_while(|&line| line != END_OF_NAMES);
    let last_move = body.zip(1..).filter(|(line, _)| is_like_move(line)).last();
    for text in lines.by_ref().take(last_move.map_or(0, |(_, count)| count)) {
        parsed.add_move(|| {
            let (_, (point, time)) =
                timed_point(text).map_err(|_| ParseError::expected("x,y,time", text))?;
            let mut played = ParsedMove::new(text, Step::Stone(point));
            if time != 0 {
                facts::add(&mut played.remarks.properties, TIME_TAKEN, &time.to_string());
            }
            Ok(played)
        });
    }

    let is_name = |&line: &&str| line != END_OF_NAMES && league(line).is_err();
    let names = Vec::from_iter(lines.clone().take_while(is_name).take(3));
    match names[..] {
        [] => {}
        [black, white] => parsed.names = [black, white].map(read_name),
        _ => parsed
            .notes
            .push(Note::skip("the lines after the moves are not two names, and are skipped")),
    }
    if header.split(',').nth(2).is_some_and(|starter| starter.trim() == "1") {
        parsed.names.reverse();
    }
    if let Some((_, (verdict, title))) = lines.find_map(|line| league(line).ok()) {
        parsed.rule = rule_of(title);
        let other_title = Some(title).filter(|&title| title != league_of(parsed.rule));
        facts::add_others(
            &mut parsed.remarks.properties,
            other_title.map(|it| ("League", it.to_owned())),
        );
        // The verdict identifies one of the judge's two engines, not a colour.
        parsed.has_unnamed_winner = verdict != '0';
        // Verdict 0 is a draw only in Gomocup's files, whose players are `.zip` archives. In ours
        // it may also be an unfinished game.
        let is_gomocups = names.first().is_some_and(|name| archive_name(name).is_some());
        parsed.result = (verdict == '0' && is_gomocups).then(|| Outcome::Draw.into());
    }
    match error_code {
        "" | "0" => {}
        TIMEOUT => {
            let winner = Color::BOTH[(parsed.moves.len() + 1) % 2];
            parsed.result = Some(GameResult::win(winner, Ending::Time));
            parsed.notes.push(Note::guess(
                "the file ends in a timeout, which is attributed to the side to move",
            ));
        }
        code => parsed
            .notes
            .push(Note::skip(format!("the error code {} is skipped", parsed::excerpt(code)))),
    }
    Ok(parsed)
}

/// Splits off the error code: a lone number on the last line, unless it could be a truncated move.
fn split_error_code(text: &str) -> (&str, &str) {
    let trimmed = text.trim_end_matches(|it: char| it.is_whitespace() || it == '\u{1a}');
    let before = trimmed.trim_end_matches(|it: char| it.is_ascii_digit());
    let code = &trimmed[before.len()..];
    let follows_move = parsed::lines(before).last().is_some_and(|line| timed_point(line).is_ok());
    let is_whole = trimmed.len() < text.len() || code == "0" || !follows_move;
    if before.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']) && is_whole {
        (before, code)
    } else {
        (text, "")
    }
}

fn read_name(line: &str) -> Option<String> {
    if let Some(name) = line.strip_prefix(PERSON) {
        return parsed::name(name).filter(|name| holds_name(name));
    }
    parsed::name(archive_name(line).unwrap_or(line))
}

/// The name without `.zip`, if it has that extension.
fn archive_name(line: &str) -> Option<&str> {
    let (stem, extension) = line.rsplit_once('.').filter(|_| !line.starts_with(PERSON))?;
    extension.eq_ignore_ascii_case("zip").then_some(stem)
}

fn size(header: &str) -> IResult<&str, (usize, usize)> {
    let times = delimited(space0, one_of("xX"), space0);
    preceded((tag_no_case(MARK), space0), separated_pair(usize, times, usize)).parse(header)
}

fn comma(input: &str) -> IResult<&str, char> {
    delimited(space0, char(','), space0).parse(input)
}

fn timed_point(line: &str) -> IResult<&str, (Point, i64)> {
    let fields = all_consuming((coordinate, comma, coordinate, opt(preceded(comma, i64))));
    let point = |x, y| Point { row: i64::from(y) - 1, col: i64::from(x) - 1 };
    fields.map(|(x, _, y, time): (i32, _, i32, _)| (point(x, y), time.unwrap_or(0))).parse(line)
}

/// The judge's verdict, and the league's title.
fn league(line: &str) -> IResult<&str, (char, &str)> {
    separated_pair(one_of("012"), (comma, peek(alpha1)), rest).parse(line)
}

fn rule_of(league: &str) -> Option<Rule> {
    let mut rules = Rule::ALL.iter().copied();
    let exact = rules.find(|&rule| league_of(Some(rule)) == league);
    exact.or(hinted_rule(league).map(|it| if it == Rule::Caro { Rule::CaroExact } else { it }))
}

fn league_of(rule: Option<Rule>) -> &'static str {
    match rule {
        None => UNKNOWN_LEAGUE,
        Some(Rule::Freestyle) => "Freestyle",
        Some(Rule::Standard) => "Standard",
        Some(Rule::Renju) => "Renju",
        Some(Rule::Caro) => "CaroOverline",
        // Gomocup's caro is the exact one.
        Some(Rule::CaroExact) => "Caro",
    }
}

fn holds_name(name: &str) -> bool {
    !UNNAMED.contains(&name)
}

fn write(record: &Record, tree: &GameTree) -> String {
    let (game, rules) = (&record.game, record.game.rules());
    let mut lines = vec![format!("{MARK} {}x{}, 11:11, 0", rules.cols(), rules.rows())];
    let nodes = tree.path().filter(|node| matches!(node.kind, NodeKind::Move(..)));
    lines.extend(game.moves().iter().zip(nodes).map(|(cell, node)| {
        let time = properties::values_of(node.properties(), TIME_TAKEN)
            .find_map(|it| it.parse::<i64>().ok());
        format!("{},{},{}", cell.col() + 1, cell.row() + 1, time.unwrap_or(0))
    }));
    lines.extend(Color::BOTH.map(|color| {
        let name = record.names[color].as_deref().and_then(parsed::name);
        format!("{PERSON}{}", name.as_deref().unwrap_or(UNNAMED[color]))
    }));
    let verdict = match game.outcome() {
        Some(Outcome::Win(color)) => [1, 2][color],
        Some(Outcome::Draw) | None => 0,
    };
    lines
        .extend([END_OF_NAMES.to_owned(), format!("{verdict},{}", league_of(record.known_rule()))]);
    lines.join("\r\n") + "\r\n"
}
