//! From a line to a [`Command`].

use std::time::Duration;

use anyhow::{Context, Result};
use nom::branch::alt;
use nom::combinator::{opt, rest, value};
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::fen::{Fen, fen};
use crate::game::Color;
use crate::search::Limits;
use crate::search::time::{self, milliseconds};
use crate::text::words::{self, integer, keyword, split_name, whole, word};

pub enum Command {
    /// With the line that ends the reply.
    Hello(&'static str),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// The empty board if there is no FEN.
    Position(Option<Fen>, Vec<String>),
    /// A malformed `go` must still be answered with `bestmove`.
    Go(Result<GoArgs>),
    Query(Question),
    Stop,
    Quit,
}

#[derive(Clone, Copy)]
pub enum Question {
    FirstPlayersTurn,
    GameOver,
    Result,
}

/// A search as it was asked for, before the side to move is known.
#[derive(Default)]
pub struct GoArgs {
    limits: Limits,
    remaining: [Option<Duration>; 2],
    increments: [Duration; 2],
}

impl GoArgs {
    pub fn limits(&self, turn: Color) -> Limits {
        let clock = self.remaining[turn].map(|left| time::safe_clock(left, self.increments[turn]));
        Limits { clock, ..self.limits.clone() }
    }

    /// Skips the words that it does not know.
    fn parse(mut text: &str) -> Result<Self> {
        let mut args = Self::default();
        while let Ok((rest, name)) = word(text) {
            let number = || integer(rest).ok().context(format!("{name} takes a number"));
            let time = || number().map(|(_, count)| milliseconds(count));
            let count = |most: u64| number().map(|(_, count)| count.clamp(1, most.into()) as u64);
            // As in chess, `w` is whoever moves first.
            match name.as_str() {
                "p1time" | "wtime" => args.remaining[Color::Black] = Some(time()?),
                "p2time" | "btime" => args.remaining[Color::White] = Some(time()?),
                "p1inc" | "winc" => args.increments[Color::Black] = time()?,
                "p2inc" | "binc" => args.increments[Color::White] = time()?,
                "movetime" => args.limits.movetime = Some(time::safe_movetime(time()?)),
                "depth" => args.limits.depth = Some(count(Limits::MAX_DEPTH.into())? as u32),
                "nodes" => args.limits.nodes = Some(count(u64::MAX)?),
                "infinite" => args.limits.infinite = true,
                _ => {}
            }
            text = rest;
        }
        Ok(args)
    }
}

/// `None` for an unknown command.
pub fn parse(text: &str) -> Option<Result<Command>> {
    let (name, rest) = split_name(text);
    Some(match name.as_str() {
        "ugi" => Ok(Command::Hello("ugiok")),
        "uci" => Ok(Command::Hello("uciok")),
        "isready" => Ok(Command::IsReady),
        "uginewgame" | "ucinewgame" => Ok(Command::NewGame),
        "go" => Ok(Command::Go(GoArgs::parse(rest))),
        "stop" => Ok(Command::Stop),
        "quit" => Ok(Command::Quit),
        "setoption" => whole(option, rest).context("usage: setoption name NAME value VALUE"),
        "position" => whole(position, rest)
            .context("usage: position startpos|fen ROWS COLS K BOARD x|o [NUMBER] [moves CELL...]"),
        "query" => whole(question, rest).context("usage: query p1turn|gameover|result"),
        _ => return None,
    })
}

pub fn is_command(text: &str) -> bool {
    parse(text).is_some()
}

pub fn is_stop(text: &str) -> bool {
    split_name(words::without_comment(text)).0 == "stop"
}

pub fn is_ready_check(text: &str) -> bool {
    split_name(words::without_comment(text)).0 == "isready"
}

fn option(input: &str) -> IResult<&str, Command> {
    let parts = (preceded(keyword("name"), word), preceded(keyword("value"), rest));
    let command = |(name, value): (_, &str)| Command::SetOption { name, value: value.to_owned() };
    parts.map(command).parse(input)
}

fn position(input: &str) -> IResult<&str, Command> {
    let start = alt((keyword("startpos").map(|()| None), preceded(keyword("fen"), fen).map(Some)));
    let moves = opt(preceded(keyword("moves"), many0(word))).map(Option::unwrap_or_default);
    (start, moves).map(|(start, moves)| Command::Position(start, moves)).parse(input)
}

fn question(input: &str) -> IResult<&str, Command> {
    let questions = (
        value(Question::FirstPlayersTurn, keyword("p1turn")),
        value(Question::GameOver, keyword("gameover")),
        value(Question::Result, keyword("result")),
    );
    alt(questions).map(Command::Query).parse(input)
}
