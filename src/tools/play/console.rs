//! Prompts on a terminal or through pipes, and parses what a person types.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{value, verify};
use nom::sequence::preceded;

use crate::game::notation::coords::{self, Coords, WrittenCell};
use crate::game::notation::{WrittenAction, parse_decision};
use crate::game::{Action, ActionKind, Cell, Game, Move, MoveError, Stage};
use crate::protocol::{self, Dialect, Inbox, Log};
use crate::text::words::{self, integer, keyword, whole};
use crate::text::{self, quoted};
use crate::tools::editor::{Editor, Typed};
use crate::tools::output::{stdout, styled_stdout};

/// The input has ended, or the user asked to quit. This is an error so that `?` unwinds every menu.
#[derive(Debug, thiserror::Error)]
#[error("goodbye")]
pub struct Left;

pub enum Console {
    /// The queue holds the remaining lines of a multi-line paste.
    Terminal(Editor, VecDeque<String>),
    Piped(Inbox),
}

impl Console {
    pub fn new() -> io::Result<Self> {
        Ok(match Editor::open() {
            Some(editor) => Self::Terminal(editor, VecDeque::new()),
            None => {
                Self::Piped(protocol::listen(io::stdin(), Some(Dialect::Native), Log::default())?.0)
            }
        })
    }

    /// The columns and lines of the terminal, if the output goes to one.
    pub fn screen(&self) -> Option<(usize, usize)> {
        let size = terminal_size::terminal_size_of(io::stdout());
        let size = size.map(|(width, height)| (width.0.into(), height.0.into()));
        io::stdout().is_terminal().then(|| size.unwrap_or((80, 24)))
    }

    /// Prints a line, stripping colours where they are not supported or wanted.
    pub fn say(&mut self, text: impl Display) -> Result<()> {
        Ok(writeln!(styled_stdout(), "{text}")?)
    }

    /// The next line typed, trimmed and safe to print.
    pub fn ask(&mut self, question: &str) -> Result<String> {
        let line = match self {
            Self::Terminal(editor, pasted) => {
                if pasted.is_empty() {
                    let Typed::Line(text) = editor.read(&format!("{question}: ")) else {
                        return Err(Left.into());
                    };
                    pasted.extend(text.lines().map(String::from));
                }
                pasted.pop_front().unwrap_or_default()
            }
            Self::Piped(inbox) => {
                writeln!(stdout(), "{question}:")?;
                inbox.take().ok_or(Left)?.text.unwrap_or_else(|too_long| format!("({too_long})"))
            }
        };
        Ok(text::escaped(line.replace(['\t', '\u{1a}'], " ").trim()))
    }

    /// Asks until `parse` accepts the answer, printing each error.
    pub fn ask_for<T>(
        &mut self,
        question: &str,
        mut parse: impl FnMut(&str) -> Result<T, String>,
    ) -> Result<T> {
        loop {
            match parse(&self.ask(question)?) {
                Ok(value) => return Ok(value),
                Err(objection) => self.say(objection)?,
            }
        }
    }
}

/// What a person types on their turn.
#[derive(Clone)]
pub enum Input {
    /// A legal action.
    Act(Action),
    Hint,
    Undo,
    Resign,
    Save(String),
    Help,
    Quit,
    Nothing,
}

impl Input {
    /// Parses the line. The error is a message for the user.
    pub fn parse(line: &str, game: &Game, coords: Coords) -> Result<Self, String> {
        let line = words::without_comment(line);
        let command = alt((
            value(Self::Hint, keyword("hint")),
            value(Self::Undo, keyword("undo")),
            value(Self::Resign, keyword("resign")),
            value(Self::Help, alt((keyword("help"), keyword("?")))),
            value(Self::Quit, alt((keyword("quit"), keyword("exit")))),
            save_command.map(Self::Save),
        ));
        if words::is_blank(line) {
            Ok(Self::Nothing)
        } else if let Some(written) = whole(coords::cell, line) {
            let cell = locate(written, game, coords)?;
            legal(game.action_for(Move::Stone(cell)), game, coords)
        } else if let Some(written) = game.stage().and_then(|stage| whole(decision(stage), line)) {
            legal(written.locate(|cell| locate(cell, game, coords))?, game, coords)
        } else if keyword("save").parse(line).is_ok() {
            whole(command, line).ok_or("Name one file, as in: save \"my game.sgf\"".to_owned())
        } else {
            let advice = how_to_move(game, coords);
            let unreadable =
                || format!("I cannot read {}. {advice}, or help.", quoted(line.trim()));
            whole(command, line).ok_or_else(unreadable)
        }
    }
}

pub fn save_command(input: &str) -> nom::IResult<&str, String> {
    preceded(keyword("save"), words::path).map(String::from).parse(input)
}

/// An opening decision, with or without its command word.
fn decision<'a>(
    stage: Stage,
) -> impl Parser<&'a str, Output = WrittenAction, Error = nom::error::Error<&'a str>> + use<'a> {
    let declares = stage.may == [ActionKind::Declare];
    alt((
        parse_decision,
        words::word.map_res(|name| name.parse()).map(WrittenAction::Choose),
        verify(integer, move |_| declares).map(|count| WrittenAction::Declare(words::count(count))),
        verify(coords::cell_list, |cells: &[_]| !cells.is_empty()).map(WrittenAction::Offer),
    ))
}

fn locate(written: WrittenCell, game: &Game, coords: Coords) -> Result<Cell, String> {
    let point = coords.read(written).ok_or_else(|| how_to_move(game, coords) + ".")?;
    point
        .on(game.rules())
        .ok_or_else(|| format!("That is out of range: {}.", coords.range(game.rules(), written)))
}

fn legal(action: Action, game: &Game, coords: Coords) -> Result<Input, String> {
    let action = match (action.stone(), game.stage()) {
        (Some(cell), Some(stage)) if stage.may.contains(&ActionKind::Offer) => {
            Action::Offer(vec![cell])
        }
        _ => action,
    };
    let name = action.stone().map_or("A cell".to_owned(), |cell| coords.spaced(cell));
    game.clone().act(&action).map(|()| Input::Act(action)).map_err(|cause| match cause {
        MoveError::Occupied(_) => format!("{name} is occupied; pick an empty cell."),
        MoveError::Forbidden(foul) => format!("{name} is forbidden to black: {foul}."),
        MoveError::Opening(cause) => format!("Not under this opening rule: {cause}."),
        cause => cause.to_string(),
    })
}

pub fn how_to_move(game: &Game, coords: Coords) -> String {
    let kind = if coords.has_names() { "a cell's name" } else { "a row and a column" };
    format!("Type {kind}, such as {}", coords.spaced(game.rules().centre()))
}
