//! The dialects, and how to tell them apart.

use super::axes::Axes;
use super::lines::split_name;
use super::link::{Link, Responder};
use super::{Inbox, Line, Outbox, gomocup, gtp, ugi, yixin};
use crate::engine::Engine;

/// The commands that only the native protocol has, and `quit`, after which nothing else counts.
const NATIVE: [&str; 19] = [
    "newgame",
    "move",
    "moves",
    "analyze",
    "setup",
    "show",
    "status",
    "legal",
    "forbidden",
    "perft",
    "set",
    "options",
    "id",
    "help",
    "solve",
    "load",
    "save",
    "review",
    "quit",
];
/// Commands of more than one dialect.
const SHARED: [&str; 5] = ["go", "isready", "play", "stop", "undo"];

/// A protocol that the engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Dialect {
    Native,
    Gomocup,
    Yixin,
    Ugi,
    Gtp,
}

/// The flags that shape a conversation with a front end.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    /// Whether to report on searches even when not asked to.
    pub info: bool,
    /// Whether the first error ends the conversation.
    pub strict: bool,
    /// Whether GoGui is told of the square that encloses the board.
    pub gogui_square: bool,
}

impl Dialect {
    /// The dialect that the command on `line` belongs to, if that is one alone.
    pub(super) fn picked_by(line: &Line) -> Option<Self> {
        let text = line.command()?.ok()?;
        match split_name(text).0.as_str() {
            name if SHARED.contains(&name) => None,
            name if NATIVE.contains(&name) => Some(Self::Native),
            _ if yixin::is_greeting(text) => Some(Self::Yixin),
            _ if gomocup::is_command(text) => Some(Self::Gomocup),
            _ if ugi::is_command(text) => Some(Self::Ugi),
            _ if gtp::is_command(text) => Some(Self::Gtp),
            _ => None,
        }
    }

    /// Answers a front end until it takes its leave, or the input or the output ends. Returns
    /// `false` if a strict conversation ended in an error.
    ///
    /// # Panics
    /// For the native dialect, which has a [`Session`](super::native::Session) of its own.
    pub fn converse(self, engine: Engine, manner: Manner, inbox: Inbox, outbox: Outbox) -> bool {
        let mut link = Link { inbox, outbox };
        let gomocup = |engine, axes, link: &mut Link| {
            Box::new(gomocup::Session::new(engine, axes, manner.info, &mut link.inbox))
        };
        let mut session: Box<dyn Responder> = match self {
            Self::Native => unreachable!("no front end speaks the native protocol"),
            Self::Gomocup => gomocup(engine, Axes::ColumnFirst, &mut link),
            Self::Yixin => gomocup(engine, Axes::RowFirst, &mut link),
            Self::Ugi => Box::new(ugi::Session::new(engine, &mut link.inbox)),
            Self::Gtp => Box::new(gtp::Session::new(engine, manner.gogui_square, &mut link.inbox)),
        };
        while !link.outbox.is_closed()
            && let Some(line) = link.inbox.take()
        {
            session.respond(&line, &mut link);
            if manner.strict && link.outbox.has_refused() {
                return false;
            }
            session.idle(&mut link);
        }
        true
    }
}
