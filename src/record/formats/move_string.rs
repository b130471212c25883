//! Move strings such as `h8i9j10`. They have no fixed layout, so heuristics decide where one game
//! ends and the next begins.

use std::collections::HashSet;
use std::iter;

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while};
use nom::character::complete::{alphanumeric1, one_of, usize};
use nom::combinator::{consumed, eof, iterator, not, opt, peek, rest, value};
use nom::sequence::{preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use super::codec::{Codec, Split, Writer};
use crate::game::notation::coords::Coords;
use crate::game::{CELL_COUNT, Color, Outcome, Rule, Rules, notation};
use crate::record::contents::Record;
use crate::record::diagnostics::{FormatLimit, Note};
use crate::record::parsed::{self, ParseError, ParsedGame, Result, Step};
use crate::record::tree::GameTree;

pub const CODEC: Codec = Codec {
    extension: "txt",
    holds_many: true,
    split: |text, selection| Ok(split(text, selection.game.is_some())),
    read: |input| read(input.text, false),
    writer: |has_many| writer(has_many, false),
    refuses: &[FormatLimit::Setup],
    holds_rules: |rules| rules == Rules::gomoku(Rule::Freestyle),
    ..Codec::BASIC
};

/// Move strings with row 1 at the bottom.
pub const CHESS: Codec = Codec {
    read: |input| read(input.text, true),
    writer: |has_many| writer(has_many, true),
    ..CODEC
};

/// A line of space-separated moves at least this long was probably wrapped by an editor.
const WRAPPED_WIDTH: usize = 60;

#[derive(Clone)]
enum Token {
    Move(Step),
    Number(usize),
    /// The first player is taken to be black. `None` for `*`.
    Result(Option<Outcome>),
    Comment,
}

/// The features of one line that help to guess the file's layout.
#[derive(Default)]
struct Line {
    moves: usize,
    /// The most consecutive moves without a move number between them.
    longest_run: usize,
    /// Whether two names touch, as in `h8i9`.
    runs_together: bool,
    first_number: Option<usize>,
    result: Option<Option<Outcome>>,
    is_comment: bool,
}

impl Line {
    fn new(text: &str) -> Self {
        let (mut line, mut run, mut last_end) = (Self::default(), 0, None);
        for (index, (word, token)) in iterator(text, token).enumerate() {
            match token {
                Token::Move(_) => {
                    let span = parsed::span_of(text, word);
                    line.runs_together |= last_end.replace(span.end) == Some(span.start);
                    (line.moves, run) = (line.moves + 1, run + 1);
                    line.longest_run = line.longest_run.max(run);
                }
                Token::Number(number) if index == 0 => line.first_number = Some(number),
                Token::Number(_) => run = 0,
                Token::Result(outcome) => line.result = Some(outcome),
                Token::Comment => line.is_comment = index == 0,
            }
        }
        line
    }
}

/// Finds the games, with a note if the layout was guessed. `picks` means that the user asked for a
/// game by number, which implies that there are several.
fn split(text: &str, picks: bool) -> Split {
    let (is_game_a_line, note) = layout(text, picks);
    let (mut start, mut end, mut has_ended) = (0, 0, false);
    let mut lines = lines(text);
    let spans = iter::from_fn(move || {
        for (slice, line) in lines.by_ref() {
            let is_late_result = line.moves == 0 && matches!(line.result, Some(Some(_)));
            let begins = is_game_a_line || has_ended || line.first_number == Some(1);
            let previous_end = std::mem::replace(&mut end, parsed::span_of(text, slice).end);
            has_ended = line.result.is_some();
            if begins && !is_late_result && previous_end > 0 {
                return Some(std::mem::replace(&mut start, previous_end)..previous_end);
            }
        }
        (start < text.len()).then(|| std::mem::replace(&mut start, text.len())..text.len())
    });
    Split::new(spans, note)
}

fn lines(text: &str) -> impl Iterator<Item = (&str, Line)> + Clone {
    parsed::lines(text).map(|slice| (slice, Line::new(slice))).filter(|(_, line)| !line.is_comment)
}

/// Whether each line is a game. If not, a game ends at its result or where the move numbers
/// restart.
fn layout(text: &str, picks: bool) -> (bool, Option<Note>) {
    let (mut all, mut count, mut unwrapped, mut ends_short) = (Line::default(), 0, 0, false);
    for (slice, line) in lines(text).filter(|(_, line)| line.moves > 0 || line.result == Some(None))
    {
        all.moves = all.moves.max(line.moves);
        all.longest_run = all.longest_run.max(line.longest_run);
        all.runs_together |= line.runs_together;
        all.first_number = all.first_number.or(line.first_number);
        ends_short = slice.len() < WRAPPED_WIDTH;
        (count, unwrapped) = (count + 1, unwrapped + usize::from(ends_short));
    }
    let (has_long_run, is_wrapped) = (all.longest_run > 2, unwrapped == usize::from(ends_short));
    if count < 2 || all.first_number.is_some() && !has_long_run {
        return (false, None);
    }
    if picks || all.runs_together || all.moves < 2 {
        return (picks || all.runs_together, None);
    }
    let mut cells = HashSet::new();
    let mut stones =
        parsed::lines(text).flat_map(|line| iterator(line, token)).take(2 * CELL_COUNT);
    let has_repeat = stones.any(|(_, token)| match token {
        Token::Move(Step::Stone(point)) => !cells.insert((point.row, point.col)),
        _ => false,
    });
    let is_game_a_line = has_repeat || has_long_run && !is_wrapped;
    let note = if is_game_a_line {
        "each line is read as a game; to read them as one, number the moves or put them on one line"
    } else {
        "the lines are read as one game; pick a game by its number to read one line alone"
    };
    (is_game_a_line, Some(Note::guess(note)))
}

pub fn read(text: &str, rows_from_bottom: bool) -> Result<'_, ParsedGame<'_>> {
    let has_joined_lines = lines(text).nth(1).is_some();
    let mut parsed = ParsedGame { rows_from_bottom, has_joined_lines, ..ParsedGame::default() };
    add_moves(text, &mut parsed).map(|()| parsed)
}

pub fn add_moves<'a>(text: &'a str, parsed: &mut ParsedGame<'a>) -> Result<'a, ()> {
    for mut line in parsed::lines(text) {
        while let Ok((after, (word, token))) = token(line) {
            match token {
                Token::Move(step) => parsed.add_step(word, step),
                Token::Number(_) => {}
                Token::Result(outcome) => parsed.result = outcome.map(Into::into),
                Token::Comment => parsed.add_comment(&word[1..]),
            }
            line = after;
        }
        let (rest, _) = separators(line).unwrap_or((line, ""));
        let expected = match parsed.moves.len() {
            _ if rest.is_empty() => continue,
            0 => "a game record, or moves such as h8i9j10",
            _ => "a move such as h8",
        };
        return Err(ParseError::expected(expected, rest));
    }
    Ok(())
}

/// The next token of a line, and its text.
fn token(input: &str) -> IResult<&str, (&str, Token)> {
    let end_of_moves = peek((separators, alt((eof, tag("#")))));
    let tokens = alt((
        value(Token::Move(Step::Pass), (tag_no_case("pass"), not(alphanumeric1))),
        notation::parse_name.map(|point| Token::Move(Step::Stone(point))),
        terminated(result, end_of_moves).map(Token::Result),
        terminated(usize, (one_of(".)"), opt(tag("..")))).map(Token::Number),
        value(Token::Comment, (tag("#"), rest)),
    ));
    preceded(separators, consumed(tokens)).parse(input)
}

fn separators(input: &str) -> IResult<&str, &str> {
    take_while(|it: char| it.is_whitespace() || ",;_\"，、-–—".contains(it)).parse(input)
}

/// A result in chess notation, with black as the first player. `*` gives `None`.
pub fn result(input: &str) -> IResult<&str, Option<Outcome>> {
    let halves = || {
        alt((
            value(1, alt((tag("1/2"), tag("0.5"), tag("½")))),
            value(2, tag("1")),
            value(0, tag("0")),
        ))
    };
    let points = separated_pair(halves(), one_of("-:–"), halves()).map(|halves| match halves {
        (2, 0) => Some(Outcome::Win(Color::Black)),
        (0, 2) => Some(Outcome::Win(Color::White)),
        (1, 1) => Some(Outcome::Draw),
        _ => None,
    });
    alt((points, value(None, tag("*")))).parse(input)
}

/// Writes a game per line. A reader recognises that layout from two names that touch, as in `h8i9`.
/// Until it has seen such a line, and for an empty game, a `*` must mark the end of each game.
fn writer(has_many: bool, rows_from_bottom: bool) -> Box<dyn Writer> {
    let mut is_layout_clear = false;
    Box::new(move |Record { game, .. }: &Record, _: &GameTree| {
        let rows = game.rules().rows();
        let coords = if rows_from_bottom { Coords::Chess { rows } } else { Coords::Names };
        let moves = notation::move_string_with_passes(game.history(), |cell| coords.word(cell));
        is_layout_clear |= Line::new(&moves).runs_together;
        let needs_end = has_many && (moves.is_empty() || !is_layout_clear);
        (moves + if needs_end { " *\n" } else { "\n" }).trim_start_matches(' ').to_owned()
    })
}
