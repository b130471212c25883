//! A conversation driven by its caller, for hosts that have no threads.

use std::sync::Arc;
use std::{fmt, mem};

use super::connection::{Connection, Inbox, Outbox, Session};
use super::gomocup::Framing;
use super::host::{Host, Hosted, Storage};
use super::log::Log;
use super::native::NativeSession;
use super::options::Style;
use super::serve::{Dialect, SessionOptions, open_session};
use crate::engine::Engine;
use crate::game::Game;
use crate::text::lines;

/// Speaks the protocols like [`serve`](crate::serve), but takes its input through
/// [`send`](Self::send) and needs no thread. It does not ponder.
///
/// ```
/// use std::sync::{Arc, Mutex};
///
/// use inarow::{Conversation, Engine, Host, Storage};
///
/// struct Output(Mutex<String>);
///
/// impl Host for Output {
///     fn write(&self, text: &str) {
///         self.0.lock().unwrap().push_str(text);
///     }
/// }
///
/// let output = Arc::new(Output(Mutex::default()));
/// let mut conversation = Conversation::new(Engine::new(), None, Storage::Host, output.clone());
/// conversation.send("newgame tictactoe\nmove 0 0\ngo");
/// assert_eq!(*output.0.lock().unwrap(), "ok\nok\nbestmove 1 1\nok\n");
/// ```
pub struct Conversation {
    session: Box<dyn Session>,
    connection: Connection<'static>,
    /// `None` until a command has revealed the dialect; meanwhile the session is native.
    dialect: Option<Dialect>,
    first_game: Option<Game>,
    storage: Storage,
}

impl fmt::Debug for Conversation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation").field("dialect", &self.dialect).finish_non_exhaustive()
    }
}

impl Conversation {
    /// Starts a conversation. Without a `dialect`, the first command decides it.
    pub fn new(
        engine: Engine,
        dialect: Option<Dialect>,
        storage: Storage,
        host: Arc<dyn Host>,
    ) -> Self {
        let mut inbox = Inbox::new(Hosted(host.clone()), Log::default());
        let outbox = Outbox::new(Hosted(host.clone()), Log::default());
        let (first_game, files) =
            (engine.game().ok().cloned(), (storage == Storage::Host).then_some(host));
        let session = Box::new(NativeSession::new(engine, Style::default(), files, &mut inbox));
        let mut conversation = Self {
            session,
            connection: Connection { inbox, outbox },
            dialect: None,
            first_game,
            storage,
        };
        conversation.pick(dialect);
        conversation
    }

    /// Executes the commands in `text`, and any that the host delivers meanwhile. A multi-line
    /// command runs once its last line has arrived.
    pub fn send(&mut self, text: &str) {
        self.connection.inbox.admit(lines::split_text(text));
        while !self.has_ended()
            && let Some(first) = self.connection.inbox.peek()
        {
            let picked = if self.dialect.is_none() { Dialect::picked_by(first) } else { None };
            self.pick(picked);
            if !self.has_whole_command() {
                break;
            }
            if let Some(line) = self.connection.inbox.take() {
                self.session.respond(&line, &mut self.connection);
            }
        }
    }

    /// Whether a command has ended the conversation.
    pub fn has_ended(&self) -> bool {
        self.connection.outbox.is_closed()
    }

    /// The engine, for inspection between commands.
    pub fn engine(&mut self) -> &mut Engine {
        self.session.engine()
    }

    fn pick(&mut self, dialect: Option<Dialect>) {
        self.dialect = self.dialect.or(dialect);
        if let Some(dialect) = dialect.filter(|&dialect| dialect != Dialect::Native) {
            let mut engine = mem::take(self.session.engine());
            self.first_game.take().into_iter().for_each(|game| engine.start_game(game));
            self.session = open_session(
                dialect,
                engine,
                &SessionOptions::default(),
                self.storage,
                &mut self.connection.inbox,
            );
        }
    }

    fn has_whole_command(&mut self) -> bool {
        let (inbox, mut framing) = (&mut self.connection.inbox, Framing::default());
        !matches!(self.dialect, Some(Dialect::Gomocup | Dialect::Yixin))
            || inbox.has_ended()
            || inbox.arrived().any(|line| framing.advance(line.text.as_deref().unwrap_or_default()))
    }
}
