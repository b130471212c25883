//! A whole conversation, in whichever dialect the input picks.

use std::io::{self, Read, Write};
use std::mem;

use super::connection::{Connection, Session};
use super::dialect::Dialect;
use super::flavour::Flavour;
use super::gomocup::GomocupSession;
use super::gtp::GtpSession;
use super::host::Storage;
use super::inbox::Inbox;
use super::listen::listen;
use super::log::Log;
use super::native::NativeSession;
use super::options::Style;
use super::outbox::Outbox;
use super::ugi::UgiSession;
use crate::engine::Engine;

/// How [`serve`] holds its conversation.
#[derive(Clone, Debug, Default)]
pub struct SessionOptions {
    /// The dialect to speak; if not given, the one that the first command belongs to.
    pub dialect: Option<Dialect>,
    /// Whether the first error ends the conversation.
    pub strict: bool,
    /// Whether GoGui is told of the square that encloses a rectangular board.
    pub gogui_square: bool,
    pub(crate) style: Style,
    pub(crate) log: Log,
}

/// Why [`serve`] ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// A strict conversation met an error.
    #[error("line {line}: {reply}")]
    Refused {
        /// The dialect being spoken.
        dialect: Dialect,
        /// The line of input, from 1.
        line: u64,
        /// The reply that reported the error.
        reply: String,
    },
    /// The output cannot be written, or the thread that reads the input cannot be started.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Answers the commands of `input` until one says to quit, the input ends or `output` is a closed
/// pipe. Another thread reads `input`, so that a search can be stopped; it ends with the input.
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
    // A `go` or an `undo` may have been taken as native before the dialect showed.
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
