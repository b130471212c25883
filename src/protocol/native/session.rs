//! Carrying out commands, one after another.

use std::sync::Arc;

use super::command::Command;
use super::error::{Error, ErrorCode};
use super::reply::{Reply, Value, field};
use super::setup::Stones;
use super::{parser, replies};
use crate::engine::{self, Engine};
use crate::game::notation::coords::WrittenCell;
use crate::game::{Action, Cell, Color, Game, Move};
use crate::protocol::connection::{Connection, Session};
use crate::protocol::host::Host;
use crate::protocol::inbox::Inbox;
use crate::protocol::options::{Format, Setting, Style};
use crate::record::Record;
use crate::storage::{FileError, Origin};
use crate::text::lines::Line;

/// One conversation in the native protocol.
pub struct NativeSession {
    pub(super) engine: Engine,
    pub(super) style: Style,
    /// The `isready` commands answered during a search, whose `ok` is still owed.
    pub(super) early_replies: u64,
    /// All that is known of the engine's game, if it has one.
    pub(super) record: Option<Record>,
    /// The file that it was loaded from.
    pub(super) origin: Option<Origin>,
    /// Who keeps the files, if they are not on disk.
    pub(super) files: Option<Arc<dyn Host>>,
    /// Whether the engine made the last move, so that it may ponder.
    awaits_reply: bool,
}

impl Session for NativeSession {
    fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    fn respond(&mut self, line: &Line, connection: &mut Connection) {
        let Some(command) = parser::parse(line) else { return };
        let (quits, plays) = (command == Ok(Command::Quit), matches!(command, Ok(Command::Go(_))));
        match command.and_then(|command| self.execute(command, connection)) {
            Ok(reply) => self.send(reply, connection),
            Err(error) => connection.outbox.refuse(error.render(self.style.format)),
        }
        for _ in 0..std::mem::take(&mut self.early_replies) {
            self.send(Reply::default(), connection);
        }
        if let (Ok(game), Some(record)) = (self.engine.game(), &mut self.record)
            && !record.tree.is_at(game)
        {
            record.follow(game, self.style.branches);
            self.awaits_reply = plays;
        }
        if quits {
            connection.outbox.close();
        }
    }

    fn idle(&mut self, connection: &mut Connection) {
        if self.style.ponder && self.awaits_reply {
            connection.ponder(&mut self.engine);
        }
    }
}

impl NativeSession {
    pub fn new(
        engine: Engine,
        style: Style,
        files: Option<Arc<dyn Host>>,
        inbox: &mut Inbox,
    ) -> Self {
        inbox.watch_for(parser::is_stop);
        let record = engine.game().ok().cloned().map(Record::new);
        Self { engine, style, early_replies: 0, record, origin: None, files, awaits_reply: false }
    }

    fn send(&self, reply: Reply, connection: &mut Connection) {
        reply.render(self.style).iter().for_each(|line| connection.outbox.send(line));
        if self.style.format == Format::Text {
            connection.outbox.send("ok");
        }
    }

    fn execute(&mut self, command: Command, connection: &mut Connection) -> Result<Reply, Error> {
        let reply = Reply::default();
        match command {
            Command::NewGame(game) => {
                self.engine.start_game(Game::clone(&game));
                self.begin(Record::new(*game), None);
                Ok(reply)
            }
            Command::Load(path, selection) => self.load(&path, selection),
            Command::Save(path) => self.save(&path),
            Command::Setup(stones, turn) => self.set_up(&stones, turn),
            Command::Moves(written) => self.play(&written),
            Command::Decision(written) => {
                self.act(&[written.locate(|cell| Ok::<_, Error>(self.locate(&[cell])?[0]))?])
            }
            Command::Undo(count) => Ok(self.engine.undo(count).map(|()| reply)?),
            Command::Redo(count) => self.redo(count),
            Command::Variations => {
                let actions = self.record()?.variations();
                Ok(reply.with_each(
                    field,
                    "variation",
                    actions.iter().map(|action| replies::variation(action, self.style.coords)),
                ))
            }
            Command::Record => self.describe_record(),
            Command::Comment(text) => self.comment(text.as_deref()),
            Command::Label(cell, text) => self.label(cell, &text),
            Command::Tree => self.describe_tree(),
            Command::Promote => {
                self.record_mut()?.promote();
                Ok(reply)
            }
            Command::Delete => {
                self.engine.undo(1)?;
                self.record_mut()?.delete();
                Ok(reply)
            }
            Command::Games(path, selection, text) => self.list_games(&path, selection, &text),
            Command::Go(args) => self.go(&args, connection),
            Command::Analyze(args) => self.analyze(&args, connection),
            Command::Defend(args) => self.defend(&args, connection),
            Command::Book(command) => self.book(command),
            Command::Solve(request, args) => self.solve(&request, &args, connection),
            Command::Review(args) => self.review(&args, connection),
            Command::Perft(depth) => self.perft(depth, connection),
            Command::Eval => Ok(replies::evaluation(self.engine.evaluate()?)),
            Command::Threats => {
                Ok(replies::threats(self.engine.threats()?, self.engine.game()?.position()))
            }
            Command::Show(layout) => Ok(replies::show(self.engine.game()?, layout, self.style)),
            Command::Status => Ok(replies::status(self.engine.game()?)),
            Command::Legal => {
                Ok(reply.with("legal", Value::list(self.engine.game()?.legal_moves())))
            }
            Command::Forbidden => {
                Ok(reply.with("forbidden", Value::list(self.engine.game()?.forbidden_moves())))
            }
            Command::Set(Setting::Book(Some(path))) if self.files.is_some() => {
                Err(FileError::new(&path, "no book can be opened from here").into())
            }
            Command::Set(setting) => {
                Ok(setting.apply(&mut self.engine, &mut self.style).map(|()| reply)?)
            }
            Command::Options => Ok(replies::options(&self.engine, self.style)),
            Command::Id => Ok(replies::id()),
            Command::Help(topic) => Ok(replies::help(topic)),
            Command::IsReady => Ok(reply.with("readyok", Value::Flag)),
            Command::Stop | Command::Quit => Ok(reply),
        }
    }

    /// Starts the record of a game that the engine has just been given.
    pub(super) fn begin(&mut self, record: Record, origin: Option<Origin>) {
        self.style = self.style.on(record.game.rules());
        (self.record, self.origin, self.awaits_reply) = (Some(record), origin, false);
    }

    pub(super) fn record(&self) -> Result<&Record, engine::Error> {
        self.record.as_ref().ok_or(engine::Error::NoGame)
    }

    pub(super) fn record_mut(&mut self) -> Result<&mut Record, engine::Error> {
        self.record.as_mut().ok_or(engine::Error::NoGame)
    }

    fn set_up(&mut self, stones: &Stones, turn: Option<Color>) -> Result<Reply, Error> {
        let rules = self.engine.game()?.rules();
        let position =
            stones.position(rules, turn, self.style.coords, |written| self.locate(written))?;
        let game =
            Game::from_position(position).map_err(|error| ErrorCode::BadPosition.because(error))?;
        self.engine.set_game(game.clone());
        self.begin(Record::new(game), None);
        Ok(Reply::default())
    }

    fn play(&mut self, written: &[Option<WrittenCell>]) -> Result<Reply, Error> {
        let mut cells =
            self.locate(&Vec::from_iter(written.iter().flatten().copied()))?.into_iter();
        let located = |cell: &Option<_>| {
            cell.and_then(|_| cells.next()).map_or(Action::Move(Move::Pass), Action::from)
        };
        self.act(&Vec::from_iter(written.iter().map(located)))
    }

    fn redo(&mut self, count: usize) -> Result<Reply, Error> {
        let moves = self.record()?.continuation(count);
        match moves.len() {
            known if known == count => self.act(&moves),
            0 => Err(ErrorCode::NothingToRedo.because("no move is known from here")),
            known => {
                Err(ErrorCode::NothingToRedo.because(format!("the line ends after {known} more")))
            }
        }
    }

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

    /// The cells of the board that were written so.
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
}
