//! `ParsedGame`, which every reader produces, and helpers that the readers share.

use std::ops::Range;

use nom::Offset;

use super::diagnostics::{Note, RecordErrorKind};
use super::encoding::TextEncoding;
use super::result::GameResult;
use super::tree::GameTree;
use crate::game::notation::Point;
use crate::game::{Action, CELL_COUNT, Color, Move, OpeningRule, Rule, Rules};

/// More moves than any legal game has, passes and decisions included. A longer list must contain an
/// error before this point, so the rest need not be stored.
const MOVES_KEPT: usize = 2 * CELL_COUNT + 16;
/// A damaged file could produce millions of notes.
const NOTES_KEPT: usize = 100;

pub type Result<'a, T> = std::result::Result<T, ParseError<'a>>;

/// The names of black and white, if known.
pub type Names = [Option<String>; 2];

#[derive(Clone, Debug)]
pub struct ParseError<'a> {
    /// A slice of the file's text, so that lines are counted only when an error occurs.
    pub place: Option<&'a str>,
    pub kind: RecordErrorKind,
    /// If a move caused the error, the number of playable moves before it.
    pub playable_moves: Option<usize>,
}

impl From<RecordErrorKind> for ParseError<'_> {
    fn from(kind: RecordErrorKind) -> Self {
        Self { place: None, kind, playable_moves: None }
    }
}

impl<'a> ParseError<'a> {
    pub fn at(place: &'a str, kind: RecordErrorKind) -> Self {
        Self { place: Some(place), ..kind.into() }
    }

    pub fn expected(expected: &'static str, place: &'a str) -> Self {
        Self::at(place, RecordErrorKind::Syntax { expected, text: excerpt(place) })
    }
}

/// A set-up stone, not yet checked against the board.
#[derive(Clone, Copy)]
pub struct Stone<'a> {
    pub text: &'a str,
    pub point: Point,
    /// `None` empties the cell.
    pub color: Option<Color>,
}

/// One action of a game.
#[derive(Clone)]
pub enum Step {
    Stone(Point),
    Pass,
    /// An action that needs no conversion from coordinates, such as an opening decision.
    Action(Action),
}

/// The annotations of one position, in a format without a tree.
#[derive(Clone, Default)]
pub struct Remarks {
    pub comment: String,
    /// As SGF text.
    pub properties: String,
}

/// A move or decision, not yet checked against the rules.
#[derive(Clone)]
pub struct ParsedMove<'a> {
    /// Empty in a binary file.
    pub text: &'a str,
    pub step: Step,
    /// `None` if the format does not say.
    pub color: Option<Color>,
    pub remarks: Remarks,
}

impl<'a> ParsedMove<'a> {
    pub fn new(text: &'a str, step: Step) -> Self {
        Self { text, step, color: None, remarks: Remarks::default() }
    }

    /// The action, unless it is off the board.
    pub fn on(&self, rules: Rules) -> Option<Action> {
        match &self.step {
            Step::Stone(point) => point.on(rules).map(Action::from),
            Step::Pass => Some(Action::Move(Move::Pass)),
            Step::Action(action) => Some(action.clone()),
        }
    }
}

/// Decides how an illegal move in the line is handled.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LineKind {
    /// An illegal last move loses the game. An earlier one is an error.
    #[default]
    Game,
    /// A judge's log, which may continue after the illegal move that lost the game.
    Log,
    /// One line of a tree. It is cut before any illegal move, and has no result.
    Variation,
}

#[derive(Default)]
pub struct ParsedGame<'a> {
    /// Rows and columns.
    pub size: Option<(usize, usize)>,
    pub k: Option<usize>,
    pub rule: Option<Rule>,
    pub opening: Option<OpeningRule>,
    /// The text that gave the size or k, for locating errors.
    pub header: Option<&'a str>,
    /// By colour in the current position, that is, after any swap.
    pub names: Names,
    pub result: Option<GameResult>,
    /// Whether the file says that somebody won, but not which colour.
    pub has_unnamed_winner: bool,
    /// The annotations of the starting position, including facts such as the event.
    pub remarks: Remarks,
    pub setup: Vec<Stone<'a>>,
    pub turn: Option<Color>,
    /// An error here is reported only if the caller asks for that many moves.
    pub moves: Vec<Result<'a, ParsedMove<'a>>>,
    /// Whether the points in `moves` count rows from the bottom.
    pub rows_from_bottom: bool,
    pub line_kind: LineKind,
    /// How many of the moves lead to the current position, if the format can say.
    pub current: Option<usize>,
    /// The encoding of the comments, in a binary format.
    pub encoding: Option<TextEncoding>,
    /// `None` for a format without variations.
    pub tree: Option<GameTree>,
    /// Whether several lines of move strings were read as one game.
    pub has_joined_lines: bool,
    pub notes: Vec<Note>,
}

impl<'a> ParsedGame<'a> {
    pub fn add_move(&mut self, stone: impl FnOnce() -> Result<'a, ParsedMove<'a>>) {
        if self.moves.len() < MOVES_KEPT {
            self.moves.push(stone());
        }
    }

    pub fn add_note(&mut self, note: Note) {
        if self.notes.len() < NOTES_KEPT && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn add_step(&mut self, text: &'a str, step: Step) {
        self.add_move(|| Ok(ParsedMove::new(text, step)));
    }

    /// The annotations of the position after the last move added.
    pub fn last_remarks(&mut self) -> &mut Remarks {
        match self.moves.last_mut() {
            Some(Ok(last)) => &mut last.remarks,
            _ => &mut self.remarks,
        }
    }

    /// Adds a line to the comment on the last move added.
    pub fn add_comment(&mut self, line: &str) {
        let comment = &mut self.last_remarks().comment;
        comment.extend([if comment.is_empty() { "" } else { "\n" }, line.trim()]);
    }
}

/// The byte range of `part`, which is a slice of `text`.
pub fn span_of(text: &str, part: &str) -> Range<usize> {
    text.offset(part)..text.offset(part) + part.len()
}

/// The first few characters of `text`, for a message.
pub fn excerpt(text: &str) -> String {
    text.chars().take(20).take_while(|&it| it != '\n' && it != '\r').collect()
}

/// A player's name without control characters, or `None` if it is blank.
pub fn name(text: &str) -> Option<String> {
    Some(text.replace(char::is_control, " ").trim().to_owned()).filter(|name| !name.is_empty())
}

/// Whether the character is whitespace, or invisible like a byte-order mark.
pub fn is_padding(it: char) -> bool {
    it.is_whitespace() || matches!(it, '\u{1a}' | '\u{200b}' | '\u{feff}')
}

/// The lines that are not blank, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_matches(is_padding));
    lines.filter(|line| !line.is_empty())
}
