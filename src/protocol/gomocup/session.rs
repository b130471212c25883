//! Carrying out commands, one after another.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;

use super::body;
use super::command::{self, Command};
use super::settings::Settings;
use super::thinking::{self, Request};
use super::watcher::{UntilInput, Watcher, heed_end};
use crate::engine::{self, Engine};
use crate::game::{CELL_COUNT, Cell, Game};
use crate::protocol::axes::Axes;
use crate::protocol::lines::split_name;
use crate::protocol::link::{Link, Responder};
use crate::protocol::words::{escaped, quoted};
use crate::protocol::yixin::{self, Commentary};
use crate::protocol::{Inbox, Line};
use crate::search::{FirstMoves, Limits};

const ABOUT: &str = concat!("name=\"inarow\", version=\"", env!("CARGO_PKG_VERSION"), "\"");

/// One conversation in the Gomocup or the Yixin dialect.
pub struct Session {
    engine: Engine,
    axes: Axes,
    settings: Settings,
    /// Whether every search is reported on.
    info: bool,
    /// The cells that the engine must keep off. They outlive `START`.
    blocked: BTreeSet<Cell>,
    /// Whether the engine has moved, and the opponent's clock is running.
    awaits_turn: bool,
}

impl Responder for Session {
    fn respond(&mut self, line: &Line, link: &mut Link) {
        let Some(text) = line.command() else { return };
        let command = text.map_or_else(|error| Some(Err(error.into())), command::parse);
        match command.map(|command| self.execute(command?, link)) {
            Some(Ok(())) => {}
            Some(Err(error)) => link.outbox.refuse(format!("ERROR {}", escaped(&describe(&error)))),
            // Yixin-Board sends much that only some engines know, and shows each reply to the user.
            None if self.axes == Axes::RowFirst => {}
            None => {
                let name = quoted(&split_name(text.unwrap_or_default()).0);
                link.outbox.refuse(format!("UNKNOWN command {}", escaped(&name)));
            }
        }
        heed_end(link);
    }

    fn idle(&mut self, link: &mut Link) {
        let is_idle = !link.outbox.is_closed() && link.inbox.peek().is_none();
        if self.settings.pondering && self.awaits_turn && is_idle {
            self.engine.ponder(&mut UntilInput(&mut link.inbox));
        }
    }
}

impl Session {
    pub fn new(engine: Engine, axes: Axes, info: bool, inbox: &mut Inbox) -> Self {
        inbox.watch_for(command::is_stop);
        inbox.watch_for_urgent(command::is_end);
        let settings = Settings::new(&engine, axes);
        Self { engine, axes, settings, info, blocked: BTreeSet::new(), awaits_turn: false }
    }

    fn execute(&mut self, command: Command, link: &mut Link) -> Result<()> {
        self.awaits_turn &= matches!(command, Command::Info { .. } | Command::Yixin(_));
        match command {
            Command::Start { width, height } => self.start(height, width, link)?,
            Command::Restart => {
                let rules = self.engine.game()?.rules();
                self.start(rules.rows(), rules.cols(), link)?;
            }
            Command::Info { key, value } => self.settings.set(&key, &value, &mut self.engine),
            Command::Begin => self.think(Request::Begin, link)?,
            Command::Turn(cell) => self.think(Request::Turn(cell), link)?,
            Command::Board => self.think(Request::Board(body::stones(&mut link.inbox)?), link)?,
            Command::Swap2Board => {
                self.think(Request::Swap2(body::cells(&mut link.inbox)?), link)?
            }
            Command::Play(cell) => {
                let cell = thinking::play(&mut self.engine, cell, self.axes)?;
                link.outbox.send(self.axes.write(&[cell]));
            }
            Command::TakeBack(cell) => {
                self.engine.take_back(self.axes.read(cell, self.engine.game()?.rules())?)?;
                link.outbox.send("OK");
            }
            Command::About => link.outbox.send(ABOUT),
            Command::Stop => {}
            Command::End => link.outbox.close(),
            Command::Yixin(command) => self.execute_yixin(command, link)?,
        }
        Ok(())
    }

    fn execute_yixin(&mut self, command: yixin::Command, link: &mut Link) -> Result<()> {
        use yixin::Command::*;
        match command {
            Board => {
                self.awaits_turn = false;
                thinking::set_stones(&mut self.engine, &body::stones(&mut link.inbox)?, self.axes)?;
            }
            Best(count) => self.think(Request::Best(count), link)?,
            SearchDefend => self.think(Request::Best(CELL_COUNT), link)?,
            Balance { moves, target } => self.think(Request::Balance { moves, target }, link)?,
            ShowForbidden => {
                let cells = self.engine.game().map(Game::forbidden_moves).unwrap_or_default();
                link.outbox.send(yixin::forbidden(&cells, self.axes));
            }
            ShowInfo => yixin::ranges().iter().for_each(|line| link.outbox.send(line)),
            ClearHash => self.engine.forget(),
            Block => self.blocked.extend(self.read_cells(link)?),
            Unblock => self.blocked = &self.blocked - &self.read_cells(link)?,
            UnblockAll => self.blocked.clear(),
            Ignored => {}
            IgnoredWithBody => body::skip(&mut link.inbox),
            IgnoredWithPath => _ = link.inbox.take(),
        }
        Ok(())
    }

    fn start(&mut self, rows: usize, cols: usize, link: &mut Link) -> Result<()> {
        self.settings.start(rows, cols, &mut self.engine)?;
        link.outbox.send("OK");
        Ok(())
    }

    fn read_cells(&self, link: &mut Link) -> Result<BTreeSet<Cell>> {
        let cells = body::cells(&mut link.inbox)?;
        let rules = self.engine.game()?.rules();
        cells.into_iter().map(|cell| self.axes.read(cell, rules)).collect()
    }

    /// Answers a request for a move. If it is refused the game stays as it was, unless the
    /// request has ended it.
    fn think(&mut self, request: Request, link: &mut Link) -> Result<()> {
        let started = Instant::now();
        self.settings.check(&mut self.engine)?;
        let before = self.engine.game()?.clone();
        let prepared = request.prepare(&mut self.engine, self.axes);
        let answer = prepared.and_then(|()| Ok(self.search(&request, link)?));
        let has_ended = |error: &anyhow::Error| {
            matches!(error.downcast_ref(), Some(engine::Error::GameOver(_)))
        };
        if answer.as_ref().is_err_and(|error| !has_ended(error)) {
            self.engine.set_game(before);
        }
        match &answer?[..] {
            [] => link.outbox.send("SWAP"),
            cells => link.outbox.send(self.axes.write(cells)),
        }
        self.settings.budget.charge(started.elapsed());
        self.awaits_turn = true;
        Ok(())
    }

    fn search(&mut self, request: &Request, link: &mut Link) -> Result<Vec<Cell>, engine::Error> {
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
        let limits = Limits { first_moves, multipv, ..self.settings.budget.limits() };
        let commentary = Commentary {
            axes: self.axes,
            rules: game.rules(),
            in_words: self.info || multipv.is_some() || self.settings.detail > 0,
            detail: self.settings.detail,
            line_count,
            is_timed: limits.is_timed(),
        };
        request.answer(&mut self.engine, &limits, &mut Watcher::new(link, commentary, &limits))
    }
}

fn describe(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(engine::Error::NoGame) => format!("{error}; send START first"),
        _ => error.to_string(),
    }
}
