//! Detecting the dialect, and running a whole conversation over a reader and a writer.

use std::io::{self, Read, Write};
use std::mem;
use std::sync::mpsc::{self, Receiver};

use super::axes::Flavour;
use super::connection::{Connection, Inbox, Outbox, Session};
use super::gomocup::{self, GomocupSession};
use super::gtp::{self, GtpSession};
use super::host::Storage;
use super::log::Log;
use super::native::{self, NativeSession};
use super::options::Style;
use super::ugi::{self, UgiSession};
use super::yixin;
use crate::engine::Engine;
use crate::platform::threads;
use crate::text::lines::{self, Line};
use crate::text::words::split_name;

/// Commands that several dialects have. `quit` need not be listed, because it ends the conversation
/// in all of them.
const AMBIGUOUS: [&str; 5] = ["go", "isready", "play", "stop", "undo"];

/// A protocol that the engine speaks; `protocol.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// This engine's own protocol.
    Native,
    /// The protocol of Piskvork and the Gomocup tournament.
    Gomocup,
    /// Yixin-Board's extension of Gomocup.
    Yixin,
    /// The Universal Game Interface.
    Ugi,
    /// The Go Text Protocol.
    Gtp,
}

impl Dialect {
    /// The dialect of the command on `line`; `None` if the command is unknown or ambiguous.
    pub(super) fn picked_by(line: &Line) -> Option<Self> {
        match line.command()?.ok()? {
            text if AMBIGUOUS.contains(&split_name(text).0.as_str()) => None,
            text if native::is_command(text) => Some(Self::Native),
            text if yixin::is_greeting(text) => Some(Self::Yixin),
            text if gomocup::is_command(text) => Some(Self::Gomocup),
            text if ugi::is_command(text) => Some(Self::Ugi),
            text if gtp::is_command(text) => Some(Self::Gtp),
            _ => None,
        }
    }
}

/// Reads `source` on a new thread, and returns the inbox for the native dialect and a channel.
///
/// If the first unambiguous command belongs to another dialect, the channel receives that dialect
/// and an inbox with the remaining lines, and the native inbox ends.
pub fn listen(
    source: impl Read + Send + 'static,
    forced: Option<Dialect>,
    log: Log,
) -> io::Result<(Inbox, Receiver<(Dialect, Inbox)>)> {
    // Native lines are logged when they are taken, so that each directly precedes its reply.
    let (mut destination, native) = Inbox::channel(log.clone());
    let (switch, switched) = mpsc::channel();
    let mut picked = None;
    let deliver = move |mut batch: Vec<Line>| {
        let pick = |(line, at)| Some((forced.or_else(|| Dialect::picked_by(line))?, at));
        if picked.is_none()
            && let Some((dialect, at)) = batch.iter().zip(0..).find_map(pick)
            && *picked.insert(dialect) != Dialect::Native
        {
            let earlier: Vec<Line> = batch.drain(..at).collect();
            let (sender, inbox) = Inbox::channel(Log::default());
            if at > 0 && destination.send(earlier).is_err()
                || switch.send((dialect, inbox)).is_err()
            {
                return false;
            }
            destination = sender;
        }
        if picked.is_some_and(|dialect| dialect != Dialect::Native) {
            batch.iter().for_each(|line| log.input(line));
        }
        destination.send(batch).is_ok()
    };
    // A read error counts as the end of input.
    threads::spawn(move || lines::read(source, deliver))?;
    Ok((native, switched))
}

/// The options of [`serve`].
#[derive(Clone, Debug, Default)]
pub struct SessionOptions {
    /// The dialect to speak. By default, it is detected from the first command.
    pub dialect: Option<Dialect>,
    /// Whether the first error ends the conversation.
    pub strict: bool,
    /// Whether to report a rectangular board to GoGui as the square that encloses it.
    pub gogui_square: bool,
    pub(crate) style: Style,
    pub(crate) log: Log,
}

/// Why [`serve`] ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// A command failed in a strict conversation.
    #[error("line {line}: {reply}")]
    Refused {
        /// The dialect being spoken.
        dialect: Dialect,
        /// The number of the input line, from 1.
        line: u64,
        /// The reply that reported the error.
        reply: String,
    },
    /// The output cannot be written, or the thread that reads the input cannot be started.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Answers the commands from `input` until one quits, the input ends or `output` is a closed pipe.
/// A separate thread reads `input` until it ends, so that searches can be stopped.
///
/// ```
/// use inarow::{Engine, SessionOptions};
///
/// let (input, mut output) = ("newgame tictactoe\nmove 0 0\ngo\n".as_bytes(), Vec::new());
/// inarow::serve(&mut Engine::new(), &SessionOptions::default(), input, &mut output)?;
/// assert_eq!(output, b"ok\nok\nbestmove 1 1\nok\n");
/// # Ok::<(), inarow::ServeError>(())
/// ```
pub fn serve(
    engine: &mut Engine,
    options: &SessionOptions,
    input: impl Read + Send + 'static,
    output: impl Write + Send,
) -> Result<(), ServeError> {
    let (inbox, switched) = listen(input, options.dialect, options.log.clone())?;
    let mut connection = Connection { inbox, outbox: Outbox::new(output, options.log.clone()) };
    let first_game = engine.game().ok().cloned();
    converse(Dialect::Native, engine, options, &mut connection)?;

    let Ok((dialect, inbox)) = switched.try_recv() else { return Ok(()) };
    // Undo any `go` or `undo` that ran as a native command before the dialect was known.
    if let Some(game) = first_game {
        engine.start_game(game);
    }
    connection.inbox = inbox;
    converse(dialect, engine, options, &mut connection)
}

fn converse(
    dialect: Dialect,
    engine: &mut Engine,
    options: &SessionOptions,
    connection: &mut Connection,
) -> Result<(), ServeError> {
    let mut session =
        open_session(dialect, mem::take(engine), options, Storage::Disk, &mut connection.inbox);
    let ended = answer_all(&mut *session, dialect, options.strict, connection);
    *engine = mem::take(session.engine());
    ended
}

pub(super) fn open_session(
    dialect: Dialect,
    engine: Engine,
    options: &SessionOptions,
    storage: Storage,
    inbox: &mut Inbox,
) -> Box<dyn Session> {
    let info = options.style.info;
    match dialect {
        Dialect::Native => Box::new(NativeSession::new(engine, options.style, None, inbox)),
        Dialect::Gomocup => {
            Box::new(GomocupSession::new(engine, Flavour::Gomocup, info, storage, inbox))
        }
        Dialect::Yixin => {
            Box::new(GomocupSession::new(engine, Flavour::Yixin, info, storage, inbox))
        }
        Dialect::Ugi => Box::new(UgiSession::new(engine, inbox)),
        Dialect::Gtp => Box::new(GtpSession::new(engine, options.gogui_square, inbox)),
    }
}

fn answer_all(
    session: &mut dyn Session,
    dialect: Dialect,
    is_strict: bool,
    connection: &mut Connection,
) -> Result<(), ServeError> {
    while !connection.outbox.is_closed()
        && let Some(line) = connection.inbox.take()
    {
        session.respond(&line, connection);
        if let Some(failure) = connection.outbox.take_failure() {
            return Err(failure.into());
        }
        if let Some(reply) = connection.outbox.take_refusal().filter(|_| is_strict) {
            return Err(ServeError::Refused { dialect, line: line.number, reply });
        }
        session.idle(connection);
    }
    Ok(())
}
