//! Parsing Gomocup commands.

use anyhow::{Context, Result};
use nom::Parser;
use nom::combinator::{opt, success};

use crate::protocol::axes::{Pair, pair};
use crate::protocol::yixin;
use crate::text::lines::Line;
use crate::text::words::{count, integer, split_name, whole, without_comment};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Start { width: usize, height: usize },
    Restart,
    Info { key: String, value: String },
    Begin,
    Turn(Pair),
    Board,
    Swap2Board,
    Play(Pair),
    TakeBack(Pair),
    About,
    Stop,
    End,
    Yixin(yixin::Command),
}

/// `None` for an unknown command.
pub fn parse(text: &str) -> Option<Result<Command>> {
    let (name, rest) = split_name(text);
    let bare = |command| (whole(success(command), rest), "nothing");
    let cell = |command: fn(Pair) -> Command| (whole(pair, rest).map(command), "a cell, as in 7,8");
    let start = |(width, height)| Command::Start { width: count(width), height: count(height) };
    let (command, arguments) = match name.as_str() {
        "start" => {
            let sides = (integer, opt(integer)).map(|(one, other)| (one, other.unwrap_or(one)));
            (whole(sides, rest).map(start), "a size, or a width and a height")
        }
        "rectstart" => (whole(pair, rest).map(start), "a width and a height, as in 20,15"),
        "restart" => bare(Command::Restart),
        "begin" => bare(Command::Begin),
        "about" => bare(Command::About),
        "turn" => cell(Command::Turn),
        "play" => cell(Command::Play),
        "takeback" => cell(Command::TakeBack),
        // These accept any arguments: they get no reply, or have a body still to be read.
        "info" => {
            let (key, value) = split_name(rest);
            return Some(Ok(Command::Info { key, value: value.to_owned() }));
        }
        "board" => return Some(Ok(Command::Board)),
        "swap2board" => return Some(Ok(Command::Swap2Board)),
        "stop" | "yxstop" => return Some(Ok(Command::Stop)),
        "end" | "quit" => return Some(Ok(Command::End)),
        _ => (yixin::parse(&name, rest)?.map(Command::Yixin), "a number"),
    };
    Some(command.with_context(|| format!("{} takes {arguments}", name.to_uppercase())))
}

/// The part of a body that is on the command's own line, after the name and any count.
pub fn start_of_body(text: &str) -> &str {
    let (name, rest) = split_name(text);
    match yixin::parse(&name, rest) {
        Some(Some(yixin::Command::Dialogue(yixin::Step::Soosyrv(4 | 5, _)))) => {
            integer(rest).map_or(rest, |(rest, _)| rest)
        }
        _ => rest,
    }
}

pub fn is_command(text: &str) -> bool {
    parse(text).is_some()
}

pub fn is_stop(text: &str) -> bool {
    matches!(parse(without_comment(text)), Some(Ok(Command::Stop)))
}

pub fn is_end(text: &str) -> bool {
    matches!(parse(without_comment(text)), Some(Ok(Command::End)))
}

/// Whether the `INFO` lines at the start of `lines` include Piskvork's "move now", a `timeout_turn`
/// of 0.
pub fn starts_with_move_now<'a>(lines: impl Iterator<Item = &'a Line>) -> bool {
    let mut settings = lines.filter_map(Line::command).map_while(|text| match parse(text.ok()?)? {
        Ok(Command::Info { key, value }) => Some((key, value)),
        _ => None,
    });
    settings.any(|(key, value)| key == "timeout_turn" && whole(integer, &value) == Some(0))
}
