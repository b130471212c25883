//! The state of a native conversation, and the operations that several commands share.

use std::path::Path;
use std::sync::Arc;

use super::arguments::SearchArgs;
use super::error::{Error, ErrorCode};
use super::replies;
use super::reply::{Field, Reply, Value, field};
use crate::engine::{self, Engine};
use crate::game::notation::coords::WrittenCell;
use crate::game::{Action, Cell, Color, Move, Position};
use crate::protocol::connection::{Connection, Inbox};
use crate::protocol::host::Host;
use crate::protocol::options::Style;
use crate::record::{Record, Selection};
use crate::review::ReviewObserver;
use crate::search::{Info, Limits, Observer};
use crate::storage::{FileError, Origin};
use crate::text::words::{self, keyword, whole};

/// One conversation in the native protocol.
pub struct NativeSession {
    pub(super) engine: Engine,
    pub(super) style: Style,
    /// The number of `isready` commands that were answered during a search and still need their
    /// `ok`.
    pub(super) early_replies: u64,
    /// The engine's game with its variations, names and comments.
    pub(super) record: Option<Record>,
    /// The file that the record was loaded from.
    pub(super) origin: Option<Origin>,
    /// The host that holds the files; `None` if they are on disk.
    pub(super) files: Option<Arc<dyn Host>>,
    /// Whether the engine made the last move, so that it may ponder.
    pub(super) awaits_reply: bool,
}

impl NativeSession {
    pub fn new(
        engine: Engine,
        style: Style,
        files: Option<Arc<dyn Host>>,
        inbox: &mut Inbox,
    ) -> Self {
        inbox.watch_for(|line| is_bare_command(line, "stop"));
        let record = engine.game().ok().cloned().map(Record::new);
        Self { engine, style, early_replies: 0, record, origin: None, files, awaits_reply: false }
    }

    /// Starts a new game from `record`, which was loaded from `origin`.
    pub(super) fn start(&mut self, record: Record, origin: Option<Origin>) {
        self.engine.start_game(record.game.clone());
        self.set_record(record, origin);
    }

    /// Replaces the record, after the engine has been given its game.
    pub(super) fn set_record(&mut self, record: Record, origin: Option<Origin>) {
        self.style = self.style.on(record.game.rules());
        (self.record, self.origin, self.awaits_reply) = (Some(record), origin, false);
    }

    pub(super) fn record(&self) -> Result<&Record, engine::Error> {
        self.record.as_ref().ok_or(engine::Error::NoGame)
    }

    pub(super) fn record_mut(&mut self) -> Result<&mut Record, engine::Error> {
        self.record.as_mut().ok_or(engine::Error::NoGame)
    }

    /// Takes all of `actions` or none, and replies with the result if the game has ended.
    pub(super) fn act(&mut self, actions: &[Action]) -> Result<Reply, Error> {
        match self.engine.act(actions) {
            Err(engine::Error::Move { index, cause }) => {
                let name = match &actions[index] {
                    Action::Move(Move::Stone(cell)) => self.style.coords.word(*cell),
                    Action::Move(Move::Pass) => Move::Pass.to_string(),
                    Action::Offer(_) => "a cell offered".to_owned(),
                    action => action.kind().to_string(),
                };
                Err(Error::of_move(&name, cause).in_list(index, actions.len()))
            }
            Err(error) => Err(error.into()),
            Ok(()) if actions.is_empty() => Ok(Reply::default()),
            Ok(()) => Ok(replies::ending(self.engine.game()?)),
        }
    }

    /// Converts written cells to cells on the board.
    pub(super) fn locate(&self, written: &[WrittenCell]) -> Result<Vec<Cell>, Error> {
        let (rules, coords) = (self.engine.game()?.rules(), self.style.coords);
        let locate = |(index, &cell)| {
            let point = coords.read(cell).ok_or_else(|| {
                ErrorCode::Syntax
                    .because(format!("under coords {} a cell is a name, such as d3", coords.name()))
            });
            let off_board = || {
                ErrorCode::OutOfRange
                    .because(format!("the cell is off the board: {}", coords.range(rules, cell)))
            };
            point?.on(rules).ok_or_else(|| off_board().in_list(index, written.len()))
        };
        written.iter().enumerate().map(locate).collect()
    }

    pub(super) fn limits(&self, args: &SearchArgs, mover: Color) -> Result<Limits, Error> {
        args.limits(mover, |written| self.locate(written))
    }

    /// The engine, and the observer for its search within `limits`.
    pub(super) fn observed<'a, 'w>(
        &'a mut self,
        connection: &'a mut Connection<'w>,
        limits: &'a Limits,
        prints_info: bool,
    ) -> Result<(&'a mut Engine, SearchObserver<'a, 'w>), Error> {
        let root = self.engine.game()?.position().clone();
        let (style, early_replies) = (self.style, &mut self.early_replies);
        let observer =
            SearchObserver { connection, root, limits, style, prints_info, early_replies };
        Ok((&mut self.engine, observer))
    }

    /// Reads a file of games, from the disk or from the host.
    pub(super) fn open(&self, path: &Path, selection: Selection) -> Result<Origin, FileError> {
        let selection =
            Selection { rows_from_bottom: self.style.coords.counts_from_bottom(), ..selection };
        let selection = self.record.as_ref().map_or(selection, |current| selection.after(current));
        let Some(host) = &self.files else { return Origin::open(path, selection) };
        let bytes = host.read_file(&path.to_string_lossy());
        let bytes =
            bytes.ok_or_else(|| FileError::new(path, "no file of this name was provided"))?;
        Origin::decode(path, &bytes, selection)
    }
}

/// Prints a search's progress, and looks ahead in the input for a reason to stop.
pub struct SearchObserver<'a, 'w> {
    pub connection: &'a mut Connection<'w>,
    pub root: Position,
    pub limits: &'a Limits,
    pub style: Style,
    pub prints_info: bool,
    /// See [`NativeSession::early_replies`].
    pub early_replies: &'a mut u64,
}

impl SearchObserver<'_, '_> {
    pub fn send_progress(&mut self, line: Field) {
        self.connection.outbox.send(line.progress(self.style));
    }

    /// Waits for the next command after an infinite search has ended by itself.
    pub fn await_end(&mut self) {
        let Limits { infinite, nodes, depth, movetime, clock, .. } = *self.limits;
        let has_other_limit =
            nodes.is_some() || depth.is_some() || movetime.is_some() || clock.is_some();
        while infinite && !has_other_limit && !Observer::should_stop(self) {
            self.connection.inbox.wait();
        }
    }

    /// Whether the input has ended or holds a command other than `isready`, which is answered here.
    fn is_interrupted(&mut self) -> bool {
        while let Some(line) = self.connection.inbox.peek() {
            let Ok(text) = &line.text else { return true };
            if is_bare_command(text, "isready") {
                self.send_progress(field("readyok", Value::Flag));
                *self.early_replies += 1;
            } else if !words::is_blank(words::without_comment(text)) {
                return true;
            }
            self.connection.inbox.take();
            if self.connection.outbox.is_closed() {
                return true;
            }
        }
        self.connection.inbox.is_exhausted()
    }
}

impl Observer for SearchObserver<'_, '_> {
    fn report(&mut self, info: &Info) {
        if self.prints_info {
            self.send_progress(replies::info(info, &self.root, self.limits, self.style));
        }
    }

    fn should_stop(&mut self) -> bool {
        self.connection.outbox.is_closed()
            || self.limits.infinite && self.is_interrupted()
            || self.connection.inbox.holds_stop()
    }
}

impl ReviewObserver for SearchObserver<'_, '_> {
    fn should_stop(&mut self) -> bool {
        Observer::should_stop(self)
    }
}

/// Whether `line` is the command `name` without arguments.
fn is_bare_command(line: &str, name: &'static str) -> bool {
    whole(keyword(name), words::without_comment(line)).is_some()
}
