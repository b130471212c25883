//! Executing Gomocup and Yixin commands.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;

use super::body;
use super::command::{self, Command};
use super::request::{self, Request};
use super::settings::Settings;
use crate::engine::{self, Engine, Seed, setup};
use crate::game::{Action, CELL_COUNT, Cell, Game};
use crate::platform::Instant;
use crate::protocol::axes::{Axes, Flavour, Pair};
use crate::protocol::connection::{Connection, Inbox, Session};
use crate::protocol::host::Storage;
use crate::protocol::yixin::{self, InfoFormatter};
use crate::search::{FirstMoves, Info, Limits, Observer};
use crate::text::lines::Line;
use crate::text::words::split_name;
use crate::text::{escaped, quoted};

const ABOUT: &str = concat!("name=\"inarow\", version=\"", env!("CARGO_PKG_VERSION"), "\"");

/// One conversation in the Gomocup or the Yixin dialect.
pub struct GomocupSession {
    engine: Engine,
    flavour: Flavour,
    axes: Axes,
    settings: Settings,
    /// Whether to print the progress of every search.
    info: bool,
    /// The cells on which the engine must not play. `START` does not clear them.
    blocked: BTreeSet<Cell>,
    /// The cells of the last `YXBOARD`, in its order.
    listed: Vec<Pair>,
    /// Whether the engine has moved, and the opponent's clock is running.
    awaits_turn: bool,
}

impl Session for GomocupSession {
    fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    fn respond(&mut self, line: &Line, connection: &mut Connection) {
        let Some(text) = line.command() else { return };
        let command = text.map_or_else(|error| Some(Err(error.into())), command::parse);
        match command.map(|command| self.execute(command?, line, connection)) {
            Some(Ok(())) => {}
            Some(Err(error)) => {
                connection.outbox.refuse(format!("ERROR {}", escaped(&describe(&error))))
            }
            // Yixin-Board sends many commands that only some engines know, and would show each
            // error to the user.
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
            connection.ponder(&mut self.engine);
        }
    }
}

impl GomocupSession {
    pub fn new(
        mut engine: Engine,
        flavour: Flavour,
        info: bool,
        storage: Storage,
        inbox: &mut Inbox,
    ) -> Self {
        inbox.watch_for(command::is_stop);
        inbox.watch_for_urgent(command::is_end);
        if let Ok(game) = engine.game() {
            engine.set_game(game.without_opening());
        }
        engine.forbid_pass();
        engine.set_remember_play(flavour == Flavour::Yixin);
        let settings = Settings::new(&engine, flavour, storage);
        let axes = flavour.axes();
        Self {
            engine,
            flavour,
            axes,
            settings,
            info,
            blocked: BTreeSet::new(),
            listed: Vec::new(),
            awaits_turn: false,
        }
    }

    fn execute(
        &mut self,
        command: Command,
        line: &Line,
        connection: &mut Connection,
    ) -> Result<()> {
        self.awaits_turn &= matches!(command, Command::Info { .. } | Command::Yixin(_));
        match command {
            Command::Start { width, height } => self.start(height, width, connection)?,
            Command::Restart => {
                let rules = self.engine.game()?.rules();
                self.start(rules.rows(), rules.cols(), connection)?;
            }
            Command::Info { key, value } => self.settings.set(&key, &value, &mut self.engine),
            Command::Begin => self.think(Request::Begin, connection)?,
            Command::Turn(cell) => self.think(Request::Turn(cell), connection)?,
            Command::Board => {
                let stones = self.body(line, body::stones, connection)?;
                self.think(Request::Board(stones), connection)?
            }
            Command::Swap2Board => {
                let cells = self.body(line, body::cells, connection)?;
                self.think(Request::Swap2(cells), connection)?
            }
            Command::Play(cell) => {
                let cell = request::play(&mut self.engine, cell, self.axes)?;
                connection.outbox.send(self.axes.write(&[cell]));
            }
            Command::TakeBack(cell) => {
                let game = self.engine.game()?;
                let game = setup::without_stone(game, self.axes.read(cell, game.rules())?)?;
                self.engine.set_game(game);
                connection.outbox.send("OK");
            }
            Command::About => connection.outbox.send(ABOUT),
            Command::Stop => {}
            Command::End => connection.outbox.close(),
            Command::Yixin(command) => self.execute_yixin(command, line, connection)?,
        }
        Ok(())
    }

    fn execute_yixin(
        &mut self,
        command: yixin::Command,
        line: &Line,
        connection: &mut Connection,
    ) -> Result<()> {
        use yixin::Command::*;
        match command {
            Board => {
                self.awaits_turn = false;
                let stones = self.body(line, body::stones, connection)?;
                request::set_stones(&mut self.engine, &stones, self.axes)?;
                self.listed = stones.into_iter().map(|(cell, _)| cell).collect();
            }
            Dialogue(step) => {
                let cells = if step.has_cells() {
                    self.body(line, body::cells, connection)?
                } else {
                    self.listed.clone()
                };
                self.think(Request::Dialogue(step, cells), connection)?;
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
            Block => {
                let cells = self.read_cells(line, connection)?;
                self.blocked.extend(cells)
            }
            Unblock => {
                let cells = self.read_cells(line, connection)?;
                self.blocked = &self.blocked - &cells
            }
            UnblockAll => self.blocked.clear(),
            Ignored => {}
            Database(command) => {
                let text = body::text(line, &mut connection.inbox);
                let lines = self.settings.database.run(command, text, &self.engine, self.axes)?;
                lines.iter().for_each(|line| connection.outbox.send(line));
            }
            DatabaseFile(command) => {
                let Some(path) = connection.inbox.take() else { return Ok(()) };
                let (database, outbox) = (&mut self.settings.database, &mut connection.outbox);
                database.run_on_file(command, &path.text?, &mut self.engine, outbox)?;
            }
            SaveDatabase => self.settings.database.save(&mut connection.outbox)?,
            CheckDatabase => self.settings.database.check(&mut connection.outbox)?,
            IgnoredWithBody => _ = body::text(line, &mut connection.inbox),
            IgnoredWithPath => _ = connection.inbox.take(),
        }
        Ok(())
    }

    fn start(&mut self, rows: usize, cols: usize, connection: &mut Connection) -> Result<()> {
        self.settings.start(rows, cols, &mut self.engine)?;
        connection.outbox.send("OK");
        Ok(())
    }

    fn body<T>(
        &mut self,
        line: &Line,
        parse: fn(&str) -> Result<Vec<T>>,
        connection: &mut Connection,
    ) -> Result<Vec<T>> {
        body::read(line, &mut connection.inbox, parse, &mut |key, value| {
            self.settings.set(key, value, &mut self.engine)
        })
    }

    fn read_cells(&mut self, line: &Line, connection: &mut Connection) -> Result<BTreeSet<Cell>> {
        let cells = self.body(line, body::cells, connection)?;
        let rules = self.engine.game()?.rules();
        cells.into_iter().map(|cell| self.axes.read(cell, rules)).collect()
    }

    /// Answers a request for a move. If the request fails, the game is restored, unless the
    /// request's own move ended it.
    fn think(&mut self, request: Request, connection: &mut Connection) -> Result<()> {
        let started = Instant::now();
        self.settings.check(&mut self.engine)?;
        self.settings.fit_table_to_time(&mut self.engine);
        let before = self.engine.game()?.clone();
        let prepared = request.prepare(&mut self.engine, self.axes);
        let answer = prepared.and_then(|()| Ok(self.search(&request, connection)?));
        let has_ended = |error: &anyhow::Error| {
            matches!(error.downcast_ref(), Some(engine::Error::GameOver(_)))
        };
        // The front end enforces the opening rule, so the engine drops it between requests.
        let is_refused = answer.as_ref().is_err_and(|error| !has_ended(error));
        let game = if is_refused { before } else { self.engine.game()?.without_opening() };
        self.engine.set_game(game);
        request.reply(&answer?, self.axes).iter().for_each(|line| connection.outbox.send(line));
        self.settings.time_control.charge(started.elapsed());
        self.awaits_turn = true;
        Ok(())
    }

    fn search(
        &mut self,
        request: &Request,
        connection: &mut Connection,
    ) -> Result<Vec<Action>, engine::Error> {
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
        // Yixin-Board cannot pass a seed, and nobody wants the same opening in every game.
        if matches!(request, Request::Dialogue(..))
            && limits.is_timed()
            && self.engine.seed() == Seed::default()
        {
            self.engine.reseed(Seed::Random);
        }
        request.answer(
            &mut self.engine,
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

/// How long an open-ended search may run once the input has ended and nothing can stop it.
const AFTER_END_OF_INPUT: Duration = Duration::from_millis(300);

/// Prints a search's progress, and looks ahead in the input for a reason to stop.
struct SearchObserver<'a, 'w> {
    connection: &'a mut Connection<'w>,
    formatter: InfoFormatter,
    /// The time after which the end of input stops the search, if it is open-ended.
    abandoned_at: Option<Instant>,
    /// "Move now" stops only timed searches, so that the others stay repeatable in a script.
    is_timed: bool,
}

impl<'a, 'w> SearchObserver<'a, 'w> {
    fn new(connection: &'a mut Connection<'w>, formatter: InfoFormatter, limits: &Limits) -> Self {
        let abandoned_at = limits.is_open_ended().then(|| Instant::now() + AFTER_END_OF_INPUT);
        Self { connection, formatter, abandoned_at, is_timed: limits.is_timed() }
    }
}

impl Observer for SearchObserver<'_, '_> {
    fn report(&mut self, info: &Info) {
        self.formatter.lines(info).iter().for_each(|line| self.connection.outbox.send(line));
    }

    fn should_stop(&mut self) -> bool {
        close_if_ended(self.connection);
        let Connection { inbox, outbox } = self.connection;
        outbox.is_closed()
            || inbox.holds_stop()
            || self.is_timed && command::starts_with_move_now(inbox.arrived())
            || inbox.has_ended() && self.abandoned_at.is_some_and(|time| time <= Instant::now())
    }
}

/// Closes the output if a manager has sent `END` and is about to kill the process.
fn close_if_ended(connection: &mut Connection) {
    if connection.inbox.take_overdue().is_some() {
        connection.outbox.close();
    }
}
