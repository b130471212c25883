//! Parsing the commands that start with `YX`.

use anyhow::{Context, Result, ensure};
use nom::branch::alt;
use nom::character::complete::{anychar, char, none_of, not_line_ending};
use nom::combinator::{opt, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::dialogue::Step;
use crate::book::{Claimed, Opinion};
use crate::game::{Game, Move, Position, Rules};
use crate::protocol::axes::{Axes, Pair, pair};
use crate::text::words::{count, integer, keyword, separators, split_name, whole, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Board,
    Best(usize),
    SearchDefend,
    Balance {
        moves: u32,
        target: i32,
    },
    Dialogue(Step),
    ShowForbidden,
    ShowInfo,
    ClearHash,
    Block,
    Unblock,
    UnblockAll,
    /// Lines follow, up to `done`.
    Database(ListCommand),
    /// A path follows, on a line of its own.
    DatabaseFile(FileCommand),
    SaveDatabase,
    CheckDatabase,
    Ignored,
    /// Lines follow, up to `done`.
    IgnoredWithBody,
    /// One line follows.
    IgnoredWithPath,
}

impl Command {
    /// Whether a list of cells follows it, up to `done`.
    pub fn has_cells(self) -> bool {
        matches!(self, Self::Board | Self::Block | Self::Unblock)
            || matches!(self, Self::Dialogue(step) if step.has_cells())
    }
}

/// Whether a conversation that opens with `text` comes from Yixin-Board.
pub fn is_greeting(text: &str) -> bool {
    let show_detail = (keyword("info"), keyword("show_detail")).map(drop);
    alt((keyword("yxshowinfo"), show_detail)).parse(text).is_ok()
}

/// `None` for an unknown command, and `Some(None)` for one with a bad argument.
pub fn parse(name: &str, rest: &str) -> Option<Option<Command>> {
    let balance = |moves| {
        let target = whole(opt(integer), rest)?.unwrap_or(0).try_into().ok()?;
        Some(Command::Balance { moves, target })
    };
    let best = || whole(integer, rest).filter(|&lines| lines > 0).map(count).map(Command::Best);
    let step = name.bytes().last().map_or(0, |digit| digit.wrapping_sub(b'0'));
    let name = name.strip_prefix("yx")?;
    let with_list = ListCommand::named(name).map(Command::Database);
    if let Some(command) = with_list.or(FileCommand::named(name).map(Command::DatabaseFile)) {
        return Some(Some(command));
    }
    Some(Some(match name {
        "nbest" => return Some(best()),
        "balanceone" => return Some(balance(1)),
        "balancetwo" => return Some(balance(2)),
        "swap2step1" | "swap2step2" | "swap2step3" => Command::Dialogue(Step::Swap2(step)),
        "soosorvstep1" | "soosorvstep2" | "soosorvstep3" | "soosorvstep4" | "soosorvstep5"
        | "soosorvstep6" => {
            // A missing number is reported after the body has been read.
            Command::Dialogue(Step::Soosyrv(step, integer(rest).map_or(0, |(_, it)| count(it))))
        }
        "board" => Command::Board,
        "searchdefend" => Command::SearchDefend,
        "showforbid" => Command::ShowForbidden,
        "showinfo" => Command::ShowInfo,
        "hashclear" => Command::ClearHash,
        "block" => Command::Block,
        "blockundo" => Command::Unblock,
        "blockreset" => Command::UnblockAll,
        "blockpathreset" => Command::Ignored,
        "savedatabase" => Command::SaveDatabase,
        "dbcheck" | "dbfix" => Command::CheckDatabase,
        name if has_body(name) => Command::IgnoredWithBody,
        name if has_path(name) => Command::IgnoredWithPath,
        _ => return None,
    }))
}

fn has_body(name: &str) -> bool {
    matches!(name, "blockpath" | "blockpathundo")
        || name.starts_with("querydatabase")
        || name.starts_with("deletedatabase")
        || name.starts_with("edit") && name.ends_with("database")
}

fn has_path(name: &str) -> bool {
    matches!(name, "hashdump" | "hashload") || name.starts_with("dbto")
}

/// The part of a command's first line in which its list may begin or end. That is none of it for a
/// label, which takes the whole line and may be any text.
pub fn start_of_list(command: &str) -> &str {
    if split_name(command).0 == "yxeditlabeldatabase" { "" } else { command }
}

/// Tracks the quoted comment of `yxedittextdatabase`, which may span lines.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Comment {
    is_open: bool,
}

impl Comment {
    /// The rest of `line` after any comment; `None` if the comment continues on the next line.
    /// Yixin-Board puts no line break after the closing quote.
    pub fn rest_of<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let (mut rest, mut characters) = (line, line.char_indices());
        while let Some((index, character)) = characters.next() {
            match character {
                '"' => (self.is_open, rest) = (!self.is_open, &line[index + 1..]),
                '\\' if self.is_open => _ = characters.next(),
                _ => {}
            }
        }
        (!self.is_open).then_some(rest)
    }
}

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
    /// Takes the name without its `yx` prefix.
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
    /// Exports the positions after the current one as a database.
    Split,
    ToLibrary,
    ToLines {
        is_whole: bool,
    },
}

impl FileCommand {
    /// Takes the name without its `yx` prefix.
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
    /// The longest win or loss, in plies, that `wlinstep` selects.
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

/// Parses `arguments` at the start of `text`, and builds a game from the moves after them.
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
    // Yixin-Board lets its user play a foul, in which case only the position can be kept.
    Ok((arguments, game.map_or_else(|| Game::from_position(position), Ok)?))
}
