//! The commands for the database, and their arguments.

use anyhow::{Context, Result, ensure};
use nom::branch::alt;
use nom::character::complete::{anychar, char, none_of, not_line_ending};
use nom::combinator::{opt, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::book::{Claimed, Opinion};
use crate::game::{Game, Move, Position, Rules};
use crate::protocol::axes::{Axes, Pair, pair};
use crate::text::words::{integer, separators, whole, word};

const PASS: Pair = (-1, -1);

/// A command that is followed by the moves of its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListCommand {
    QueryMoves { with_text: bool },
    QueryOne,
    QueryText,
    EditOpinion,
    EditText,
    EditLabel,
    MarkBest(bool),
    DeleteOne,
    DeleteAll,
}

impl ListCommand {
    /// `name` is without its `yx`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "querydatabaseall" => Self::QueryMoves { with_text: false },
            "querydatabaseallt" => Self::QueryMoves { with_text: true },
            "querydatabaseone" => Self::QueryOne,
            "querydatabasetext" => Self::QueryText,
            "edittvddatabase" => Self::EditOpinion,
            "edittextdatabase" => Self::EditText,
            "editlabeldatabase" => Self::EditLabel,
            "setbestmovedatabase" => Self::MarkBest(true),
            "clearbestmovedatabase" => Self::MarkBest(false),
            "deletedatabaseone" => Self::DeleteOne,
            "deletedatabaseall" => Self::DeleteAll,
            _ => return None,
        })
    }

    pub fn is_query(self) -> bool {
        matches!(self, Self::QueryMoves { .. } | Self::QueryOne | Self::QueryText)
    }
}

/// A command that is followed by a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileCommand {
    Open,
    Add,
    /// Writes what follows the current position as a database.
    Split,
    ToLibrary,
    ToLines {
        is_whole: bool,
    },
}

impl FileCommand {
    /// `name` is without its `yx`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "setdatabase" => Self::Open,
            "dbmerge" | "libtodb" | "txttodb" => Self::Add,
            "dbsplit" => Self::Split,
            "dbtolib" => Self::ToLibrary,
            "dbtotxt" | "dbtopos" => Self::ToLines { is_whole: false },
            "dbtotxtall" => Self::ToLines { is_whole: true },
            _ => return None,
        })
    }
}

/// Which positions `yxdeletedatabaseall` deletes.
pub struct Filter {
    name: String,
    pub is_recursive: bool,
    /// The longest win or loss that `wlinstep` takes, in plies.
    steps: i128,
}

impl Filter {
    const NAMES: [&str; 6] = ["w", "l", "wl", "nonwl", "wlnostep", "wlinstep"];

    pub fn parse(input: &str) -> IResult<&str, Self> {
        let known = |word: &str| Self::NAMES.contains(&word.trim_end_matches("recursive"));
        let (rest, name) = opt(verify(word, known)).parse(input)?;
        let name = name.unwrap_or_default();
        let (rest, steps) = if name.starts_with("wlinstep") { integer(rest)? } else { (rest, 0) };
        let is_recursive = name.ends_with("recursive");
        Ok((
            rest,
            Self { name: name.trim_end_matches("recursive").to_owned(), is_recursive, steps },
        ))
    }

    pub fn picks(&self, verdict: Option<Opinion>) -> bool {
        let (claimed, plies) =
            (verdict.and_then(Opinion::claimed), verdict.and_then(Opinion::plies));
        let is_decided = matches!(claimed, Some(Claimed::Win | Claimed::Loss));
        match self.name.as_str() {
            "w" => claimed == Some(Claimed::Win),
            "l" => claimed == Some(Claimed::Loss),
            "wl" => is_decided,
            "nonwl" => !is_decided,
            "wlnostep" => is_decided && plies.is_none(),
            // The steps count the move that leads to the position.
            "wlinstep" => is_decided && plies.is_some_and(|plies| i128::from(plies) < self.steps),
            _ => true,
        }
    }
}

/// A comment in quotes, in which a backslash escapes the next character.
pub fn comment(input: &str) -> IResult<&str, String> {
    let character = alt((preceded(char('\\'), anychar), none_of("\"")));
    delimited((separators, char('"')), many0(character), char('"'))
        .map(String::from_iter)
        .parse(input)
}

/// A cell, and the rest of its line.
pub fn label(input: &str) -> IResult<&str, (Pair, &str)> {
    (pair, not_line_ending.map(str::trim)).parse(input)
}

/// What `arguments` finds at the start of `text`, and the game of the moves after that.
pub fn with_game<'a, T>(
    arguments: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
    text: &'a str,
    rules: Rules,
    axes: Axes,
) -> Result<(T, Game)> {
    let (arguments, moves) = whole((arguments, many0(pair)), text)
        .context("expected the command's arguments, and then cells such as 7,8")?;
    let (mut game, mut position) = (Some(Game::new(rules)), Position::new(rules));
    for written in moves {
        let cell = (written != PASS).then(|| axes.read(written, rules)).transpose()?;
        ensure!(cell.is_none_or(|it| position.is_empty(it)), "a cell is listed twice");
        match cell {
            Some(cell) => position.make(cell),
            None => position.pass(),
        }
        game.take_if(|game| game.make(cell.map_or(Move::Pass, Move::Stone)).is_err());
    }
    // The front end lets its user play a foul, and then the position has no line of play.
    Ok((arguments, game.map_or_else(|| Game::from_position(position), Ok)?))
}
