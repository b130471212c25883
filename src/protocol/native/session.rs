//! Carrying out commands, one after another.

use std::ops::ControlFlow;
use std::path::Path;

use super::command::Command;
use super::error::{Code, Error};
use super::limits::SearchOrder;
use super::watcher::Watcher;
use super::{Style, options, parser, replies, solving};
use crate::engine::{self, Engine};
use crate::game::notation::Diagram;
use crate::game::{self, Cell, Color, Game, Rules};
use crate::protocol::coords::{Coords, WrittenCell};
use crate::protocol::{Inbox, Outbox, drawing};
use crate::record::{self, Names, Record, Selection};
use crate::review;
use crate::search::{Limits, Observer, Purpose};
use crate::solve::Task;

/// The moves between two `info` lines of `perft`.
const PERFT_REPORT_STEP: u64 = 100_000_000;
const PERFT_CHECK_STEP: u64 = 4_000;
/// The nodes between two `info` lines of `solve`.
const SOLVE_REPORT_STEP: u64 = 5_000_000;

/// The lines of a reply that are still to be sent before its `ok`.
type Reply = Result<Vec<String>, Error>;

/// The error that ended a strict run.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {error}")]
pub struct StrictFailure {
    line: u64,
    error: Error,
}

/// One conversation in the native protocol.
pub struct Session {
    engine: Engine,
    style: Style,
    /// The players of a loaded game, for `save`.
    names: Names,
    inbox: Inbox,
    outbox: Outbox,
    early_replies: u64,
}

impl Session {
    pub fn new(engine: Engine, style: Style, mut inbox: Inbox, outbox: Outbox) -> Self {
        inbox.watch_for(parser::is_stop);
        Self { engine, style, names: Names::default(), inbox, outbox, early_replies: 0 }
    }

    /// Answers commands until `quit`, the end of input or of output, or, if `strict`, an error.
    pub fn run(mut self, strict: bool) -> Result<(), StrictFailure> {
        while !self.outbox.is_closed()
            && let Some(line) = self.inbox.take()
        {
            let Some(command) = parser::parse(&line) else { continue };
            let quits = command == Ok(Command::Quit);
            match command.and_then(|command| self.execute(command)) {
                Ok(lines) => {
                    lines.iter().for_each(|line| self.outbox.send(line));
                    for _ in 0..=std::mem::take(&mut self.early_replies) {
                        self.outbox.send("ok");
                    }
                }
                Err(error) => {
                    self.outbox.send(&error);
                    if strict {
                        return Err(StrictFailure { line: line.number, error });
                    }
                }
            }
            if quits {
                break;
            }
        }
        Ok(())
    }

    fn execute(&mut self, command: Command) -> Reply {
        let Style { coords, stones, .. } = self.style;
        match command {
            Command::NewGame(rules) => self.begin(rules, Names::default()),
            Command::Load(path, selection) => self.load(&path, selection)?,
            Command::Save(path) => record::save(&path, self.engine.game()?, &self.names)?,
            Command::Undo(count) => self.engine.undo(count)?,
            Command::Setup(diagram, turn) => self.set_up(&diagram, turn)?,
            Command::Set(setting) => setting.apply(&mut self.engine, &mut self.style)?,
            Command::Stop | Command::Quit => {}
            Command::Moves(cells) => return self.play(&cells),
            Command::Go(order) => return self.search(&order, Purpose::Play),
            Command::Analyze(order) => return self.search(&order, Purpose::Analysis),
            Command::Solve(task, order) => return self.solve(&task, &order),
            Command::Review(order) => return self.review(&order),
            Command::Perft(depth) => return self.perft(depth),
            Command::Show(layout) => {
                let game = self.engine.game()?;
                let mut lines = drawing::board(game.position(), layout, coords, stones);
                lines.push(drawing::caption(game, stones));
                return Ok(lines);
            }
            Command::Status => return Ok(replies::status(self.engine.game()?, coords)),
            Command::Legal => return self.list("legal", Game::legal_moves),
            Command::Forbidden => return self.list("forbidden", Game::forbidden_moves),
            Command::Options => return Ok(options::list(&self.engine, self.style)),
            Command::Id => return Ok(vec![replies::id()]),
            Command::Help(topic) => return Ok(replies::help(topic)),
            Command::IsReady => return Ok(vec!["readyok".to_owned()]),
        }
        Ok(Vec::new())
    }

    fn begin(&mut self, rules: Rules, names: Names) {
        self.engine.new_game(rules);
        self.names = names;
    }

    fn load(&mut self, path: &Path, selection: Selection) -> Result<(), Error> {
        let current = self.engine.game().ok().map(Game::rules);
        let Record { game, names, .. } = record::load(path, selection, current)?;
        self.begin(game.rules(), names);
        self.engine.set_game(game);
        Ok(())
    }

    fn play(&mut self, written: &[WrittenCell]) -> Reply {
        let (cells, coords) = (self.locate(written)?, self.style.coords);
        match self.engine.play(&cells) {
            Err(engine::Error::Move { index, cause }) => {
                let error = Error::of_move(&coords.word(cells[index]), cause);
                Err(error.in_list(index, cells.len()))
            }
            Err(error) => Err(error.into()),
            Ok(()) if cells.is_empty() => Ok(Vec::new()),
            Ok(()) => Ok(replies::ending(self.engine.game()?, coords)),
        }
    }

    fn search(&mut self, order: &SearchOrder, purpose: Purpose) -> Reply {
        let coords = self.style.coords;
        let turn = self.engine.game()?.position().turn();
        let limits = order.limits(turn, |written| self.locate(written))?;
        let info = (self.style.info || purpose == Purpose::Analysis).then_some(coords);
        let (engine, mut watcher) = self.watched(&limits, info);
        let cell = match purpose {
            Purpose::Play => engine.go(&limits, &mut watcher)?,
            Purpose::Analysis => engine.analyze(&limits, &mut watcher)?.pv[0],
        };
        watcher.await_end();
        let mut lines = vec![format!("bestmove {}", coords.spaced(cell))];
        lines.extend(replies::ending(self.engine.game()?, coords));
        Ok(lines)
    }

    fn solve(&mut self, task: &Task, order: &SearchOrder) -> Reply {
        let turn = self.engine.game()?.position().turn();
        let limits = order.limits(turn, |written| self.locate(written))?;
        let (engine, mut watcher) = self.watched(&limits, None);
        let mut reported = 0;
        let answer = engine.solve(task, &limits, |nodes| {
            if nodes >= reported + SOLVE_REPORT_STEP {
                reported += SOLVE_REPORT_STEP;
                watcher.outbox.send(format_args!("info nodes {reported}"));
            }
            !watcher.should_stop()
        })?;
        Ok(solving::answer(&answer, self.style.coords))
    }

    fn review(&mut self, order: &SearchOrder) -> Reply {
        let game = self.engine.game()?;
        let first = game.start().turn();
        for (index, mover) in (0..game.moves().len()).zip([first, !first].into_iter().cycle()) {
            let limits = order.limits(mover, |written| self.locate(written))?;
            let (engine, mut watcher) = self.watched(&limits, None);
            match review::judge(engine, index, &limits, &mut watcher)? {
                Some(verdict) => self.outbox.send(replies::verdict(&verdict, self.style.coords)),
                None => break,
            }
        }
        Ok(Vec::new())
    }

    /// The engine, and what keeps up the conversation while it searches within `limits`.
    fn watched<'a>(
        &'a mut self,
        limits: &'a Limits,
        info: Option<Coords>,
    ) -> (&'a mut Engine, Watcher<'a>) {
        let Self { engine, inbox, outbox, early_replies, .. } = self;
        (engine, Watcher { inbox, outbox, limits, info, early_replies })
    }

    fn set_up(&mut self, diagram: &Diagram, turn: Option<Color>) -> Result<(), Error> {
        let rules = self.engine.game()?.rules();
        let position =
            diagram.position(rules, turn).map_err(|error| Code::BadPosition.because(error))?;
        let game =
            Game::from_position(position).map_err(|error| Code::BadPosition.because(error))?;
        self.engine.set_game(game);
        self.names = Names::default();
        Ok(())
    }

    fn perft(&mut self, depth: usize) -> Reply {
        let count = game::perft(self.engine.game()?, depth, |moves| {
            if moves % PERFT_CHECK_STEP != 0 {
                return ControlFlow::Continue(());
            }
            if moves % PERFT_REPORT_STEP == 0 {
                self.outbox.send(format_args!("info nodes {moves}"));
            }
            match self.outbox.is_closed() || self.inbox.holds_stop() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        Ok(count.map(|count| format!("nodes {count}")).into_iter().collect())
    }

    fn list(&self, label: &str, cells: fn(&Game) -> Vec<Cell>) -> Reply {
        Ok(vec![replies::cell_list(label, &cells(self.engine.game()?), self.style.coords)])
    }

    /// The cells of the board that were written so.
    fn locate(&self, written: &[WrittenCell]) -> Result<Vec<Cell>, Error> {
        let (rules, coords) = (self.engine.game()?.rules(), self.style.coords);
        let locate = |(index, &cell)| {
            let point = coords.read(cell).ok_or_else(|| {
                Code::Syntax.because("under coords names a cell is a name, such as d3")
            });
            let off_board = || {
                Code::OutOfRange
                    .because(format!("the cell is off the board: {}", coords.range(rules, cell)))
            };
            point?.on(rules).ok_or_else(|| off_board().in_list(index, written.len()))
        };
        written.iter().enumerate().map(locate).collect()
    }
}
