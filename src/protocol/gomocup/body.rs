//! Multi-line commands: reading the body between a command and its `DONE`, and finding where it
//! ends.

use anyhow::{Context, Result, anyhow, bail, ensure};
use nom::multi::many0;

use super::command::{self, Command};
use crate::engine::Owner;
use crate::game::CELL_COUNT;
use crate::protocol::axes::{Pair, pair};
use crate::protocol::connection::Inbox;
use crate::protocol::yixin::{self, Comment};
use crate::text::lines::Line;
use crate::text::quoted;
use crate::text::words::{integer, keyword, whole, without_comment};

/// The size limit, in bytes, of a command that contains a comment.
const MAX_TEXT: usize = 1 << 20;

/// Receives the key and value of each `INFO`, which may arrive even inside a body.
pub type OnInfo<'a> = &'a mut dyn FnMut(&str, &str);

/// Parses a line with any number of `X,Y,FIELD`.
pub fn stones(text: &str) -> Result<Vec<(Pair, Owner)>> {
    let malformed = || anyhow!("{} is not a cell and then 1 or 2, as in 7,8,1", quoted(text));
    let stone = |(cell, field)| match field {
        1 => Ok((cell, Owner::Mover)),
        2 => Ok((cell, Owner::Opponent)),
        3 => bail!("field 3 belongs to the continuous game, which is not supported"),
        _ => Err(malformed()),
    };
    whole(many0((pair, integer)), text).ok_or_else(malformed)?.into_iter().map(stone).collect()
}

/// Parses a line with any number of `X,Y`.
pub fn cells(text: &str) -> Result<Vec<Pair>> {
    whole(many0(pair), text).with_context(|| format!("{} is not a cell, as in 7,8", quoted(text)))
}

/// The raw text of `command` and its body, without the `DONE`. A quoted comment in it may start on
/// the command's own line.
pub fn text(command: &Line, inbox: &mut Inbox) -> Result<String> {
    let (mut comment, mut text) = (Comment::default(), command.text.clone()?);
    let mut is_last = |text: &str| comment.rest_of(text).is_some_and(is_done);
    let (mut has_ended, mut fits) = (is_last(yixin::start_of_list(&text)), true);
    while !has_ended {
        let line = inbox.take().context("the input ended before DONE")?.text;
        has_ended = line.as_deref().is_ok_and(&mut is_last);
        match line {
            Ok(line) if text.len() + line.len() < MAX_TEXT => text.extend(["\n", &line]),
            _ => fits = false,
        }
    }
    ensure!(fits, "a line or the whole command is too long");
    Ok(before_done(&text).to_owned())
}

/// Reads a body, which may start on the line of `command`. It continues past a bad line, so that
/// the whole body gets only one error. Another command means that `DONE` is missing; that command
/// stays in the inbox.
pub fn read<T>(
    command: &Line,
    inbox: &mut Inbox,
    parse: fn(&str) -> Result<Vec<T>>,
    on_info: OnInfo,
) -> Result<Vec<T>> {
    let first = command::start_of_body(command.command().and_then(Result::ok).unwrap_or_default());
    let (mut items, mut has_ended) = (parse(before_done(first)), is_done(first));
    while !has_ended {
        inbox.wait();
        let line = inbox.peek().context("the input ended before DONE")?.clone();
        let text = line.command();
        if text.is_some_and(|text| text.is_ok_and(interrupts)) {
            bail!("DONE is missing");
        }
        inbox.take();
        let Some(text) = text else { continue };
        match text.ok().and_then(command::parse) {
            Some(Ok(Command::Info { key, value })) => on_info(&key, &value),
            Some(_) => {}
            None => {
                has_ended = text.is_ok_and(is_done);
                items = items.and_then(|mut items| {
                    items.extend(parse(before_done(text?))?);
                    ensure!(items.len() <= CELL_COUNT, "no board has more than {CELL_COUNT} cells");
                    Ok(items)
                });
            }
        }
    }
    items
}

/// Whether `text` is a command that is not allowed inside a body.
fn interrupts(text: &str) -> bool {
    !matches!(command::parse(text), None | Some(Ok(Command::Stop | Command::Info { .. })))
}

/// Whether the last word of `text` is `DONE`.
fn is_done(text: &str) -> bool {
    before_done(text).len() < text.len()
}

/// `text` without a last word `DONE`.
fn before_done(text: &str) -> &str {
    let start = text.trim_end_matches(|it: char| !it.is_alphanumeric());
    let start = start.trim_end_matches(char::is_alphanumeric);
    whole(keyword("done"), &text[start.len()..]).map_or(text, |()| start)
}

/// Tracks where commands end, without executing them. The state says what the next line is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Framing {
    /// It starts a command.
    #[default]
    Command,
    /// A body of cells.
    Body,
    /// A body of free text, which commands do not interrupt.
    SkippedBody(Comment),
    /// It is the path that the previous command takes.
    Path,
}

impl Framing {
    /// Consumes one line, and returns whether it completes a command.
    pub fn advance(&mut self, line: &str) -> bool {
        use yixin::Command::{Database, DatabaseFile, IgnoredWithBody, IgnoredWithPath};

        let text = without_comment(line);
        let body = if is_done(text) { Self::Command } else { Self::Body };
        *self = match *self {
            Self::Path => Self::Command,
            Self::SkippedBody(comment) => Self::skipping(comment, line),
            Self::Body if !interrupts(text) => body,
            Self::Body | Self::Command => match command::parse(text) {
                Some(Ok(Command::Board | Command::Swap2Board)) => body,
                Some(Ok(Command::Yixin(IgnoredWithBody | Database(_)))) => {
                    Self::skipping(Comment::default(), yixin::start_of_list(line))
                }
                Some(Ok(Command::Yixin(IgnoredWithPath | DatabaseFile(_)))) => Self::Path,
                Some(Ok(Command::Yixin(command))) if command.has_cells() => body,
                _ => Self::Command,
            },
        };
        *self == Self::Command
    }

    fn skipping(mut comment: Comment, line: &str) -> Self {
        if comment.rest_of(line).is_some_and(is_done) {
            Self::Command
        } else {
            Self::SkippedBody(comment)
        }
    }
}
