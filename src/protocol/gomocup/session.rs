//! Carrying out commands, one after another.

use std::collections::BTreeSet;

use anyhow::Result;

use super::body;
use super::command::{self, Command};
use super::observer::{SearchObserver, close_if_ended};
use super::request::{self, Request};
use super::settings::Settings;
use crate::engine::{self, Engine};
use crate::game::{CELL_COUNT, Cell, Game};
use crate::platform::Instant;
use crate::protocol::axes::Axes;
use crate::protocol::connection::{Connection, Session};
use crate::protocol::flavour::Flavour;
use crate::protocol::inbox::Inbox;
use crate::protocol::yixin::{self, InfoFormatter};
use crate::search::{FirstMoves, Limits};
use crate::text::lines::Line;
use crate::text::words::split_name;
use crate::text::{escaped, quoted};

const ABOUT: &str = concat!("name=\"inarow\", version=\"", env!("CARGO_PKG_VERSION"), "\"");

/// One conversation in the Gomocup or the Yixin dialect.
pub struct GomocupSession<'e> {
    engine: &'e mut Engine,
    flavour: Flavour,
    axes: Axes,
    settings: Settings,
    /// Whether every search is reported on.
    info: bool,
    /// The cells that the engine must keep off. They outlive `START`.
    blocked: BTreeSet<Cell>,
    /// Whether the engine has moved, and the opponent's clock is running.
    awaits_turn: bool,
}

impl Session for GomocupSession<'_> {
    fn respond(&mut self, line: &Line, connection: &mut Connection) {
        let Some(text) = line.command() else { return };
        let command = text.map_or_else(|error| Some(Err(error.into())), command::parse);
        match command.map(|command| self.execute(command?, connection)) {
            Some(Ok(())) => {}
            Some(Err(error)) => {
                connection.outbox.refuse(format!("ERROR {}", escaped(&describe(&error))))
            }
            // Yixin-Board sends much that only some engines know, and shows each reply to the user.
            None if self.flavour == Flavour::Yixin => {}
            None => {
                let name = quoted(&split_name(text.unwrap_or_default()).0);
                connection.outbox.refuse(format!("UNKNOWN command {}", escaped(&name)));
            }
        }
        close_if_ended(connection);
    }

    fn idle(&mut self, connection: &mut Connection) {
        if self.settings.pondering && self.awaits_turn {
            connection.ponder(self.engine);
        }
    }
}

impl<'e> GomocupSession<'e> {
    pub fn new(engine: &'e mut Engine, flavour: Flavour, info: bool, inbox: &mut Inbox) -> Self {
        inbox.watch_for(command::is_stop);
        inbox.watch_for_urgent(command::is_end);
        let settings = Settings::new(engine, flavour);
        let axes = flavour.axes();
        Self { engine, flavour, axes, settings, info, blocked: BTreeSet::new(), awaits_turn: false }
    }

    fn execute(&mut self, command: Command, connection: &mut Connection) -> Result<()> {
        self.awaits_turn &= matches!(command, Command::Info { .. } | Command::Yixin(_));
        match command {
            Command::Start { width, height } => self.start(height, width, connection)?,
            Command::Restart => {
                let rules = self.engine.game()?.rules();
                self.start(rules.rows(), rules.cols(), connection)?;
            }
            Command::Info { key, value } => self.settings.set(&key, &value, self.engine),
            Command::Begin => self.think(Request::Begin, connection)?,
            Command::Turn(cell) => self.think(Request::Turn(cell), connection)?,
            Command::Board => {
                self.think(Request::Board(body::stones(&mut connection.inbox)?), connection)?
            }
            Command::Swap2Board => {
                self.think(Request::Swap2(body::cells(&mut connection.inbox)?), connection)?
            }
            Command::Play(cell) => {
                let cell = request::play(self.engine, cell, self.axes)?;
                connection.outbox.send(self.axes.write(&[cell]));
            }
            Command::TakeBack(cell) => {
                self.engine.take_back(self.axes.read(cell, self.engine.game()?.rules())?)?;
                connection.outbox.send("OK");
            }
            Command::About => connection.outbox.send(ABOUT),
            Command::Stop => {}
            Command::End => connection.outbox.close(),
            Command::Yixin(command) => self.execute_yixin(command, connection)?,
        }
        Ok(())
    }

    fn execute_yixin(
        &mut self,
        command: yixin::Command,
        connection: &mut Connection,
    ) -> Result<()> {
        use yixin::Command::*;
        match command {
            Board => {
                self.awaits_turn = false;
                request::set_stones(self.engine, &body::stones(&mut connection.inbox)?, self.axes)?;
            }
            Best(count) => self.think(Request::Best(count), connection)?,
            SearchDefend => self.think(Request::Best(CELL_COUNT), connection)?,
            Balance { moves, target } => {
                self.think(Request::Balance { moves, target }, connection)?
            }
            ShowForbidden => {
                let cells = self.engine.game().map(Game::forbidden_moves).unwrap_or_default();
                connection.outbox.send(yixin::forbidden(&cells, self.axes));
            }
            ShowInfo => yixin::ranges().iter().for_each(|line| connection.outbox.send(line)),
            ClearHash => self.engine.clear_hash(),
            Block => self.blocked.extend(self.read_cells(connection)?),
            Unblock => self.blocked = &self.blocked - &self.read_cells(connection)?,
            UnblockAll => self.blocked.clear(),
            Ignored => {}
            IgnoredWithBody => body::skip(&mut connection.inbox),
            IgnoredWithPath => _ = connection.inbox.take(),
        }
        Ok(())
    }

    fn start(&mut self, rows: usize, cols: usize, connection: &mut Connection) -> Result<()> {
        self.settings.start(rows, cols, self.engine)?;
        connection.outbox.send("OK");
        Ok(())
    }

    fn read_cells(&self, connection: &mut Connection) -> Result<BTreeSet<Cell>> {
        let cells = body::cells(&mut connection.inbox)?;
        let rules = self.engine.game()?.rules();
        cells.into_iter().map(|cell| self.axes.read(cell, rules)).collect()
    }

    /// Answers a request for a move. If it is refused the game stays as it was, unless the
    /// request has ended it.
    fn think(&mut self, request: Request, connection: &mut Connection) -> Result<()> {
        let started = Instant::now();
        self.settings.check(self.engine)?;
        let before = self.engine.game()?.clone();
        let prepared = request.prepare(self.engine, self.axes);
        let answer = prepared.and_then(|()| Ok(self.search(&request, connection)?));
        let has_ended = |error: &anyhow::Error| {
            matches!(error.downcast_ref(), Some(engine::Error::GameOver(_)))
        };
        if answer.as_ref().is_err_and(|error| !has_ended(error)) {
            self.engine.set_game(before);
        }
        match &answer?[..] {
            [] => connection.outbox.send("SWAP"),
            cells => connection.outbox.send(self.axes.write(cells)),
        }
        self.settings.time_control.charge(started.elapsed());
        self.awaits_turn = true;
        Ok(())
    }

    fn search(
        &mut self,
        request: &Request,
        connection: &mut Connection,
    ) -> Result<Vec<Cell>, engine::Error> {
        let game = self.engine.game()?;
        let first_moves = FirstMoves::Except(self.blocked.iter().copied().collect());
        let multipv = if let Request::Best(count) = *request { Some(count) } else { None };
        let line_count = multipv.map_or(1, |count| {
            game.legal_moves()
                .into_iter()
                .filter(|&cell| first_moves.allows(cell))
                .take(count)
                .count()
        });
        let limits = Limits { first_moves, multipv, ..self.settings.time_control.limits() };
        let formatter = InfoFormatter {
            flavour: self.flavour,
            rules: game.rules(),
            in_words: self.info || multipv.is_some() || self.settings.detail > 0,
            detail: self.settings.detail,
            line_count,
            is_timed: limits.is_timed(),
        };
        request.answer(
            self.engine,
            &limits,
            &mut SearchObserver::new(connection, formatter, &limits),
        )
    }
}

fn describe(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(engine::Error::NoGame) => format!("{error}; send START first"),
        _ => error.to_string(),
    }
}
