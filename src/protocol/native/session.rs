//! Carrying out commands, one after another.

use std::ops::ControlFlow;
use std::path::Path;

use super::command::Command;
use super::error::{Error, ErrorCode};
use super::limits::SearchArgs;
use super::observer::{ReviewPrinter, SearchObserver};
use super::{parser, replies, solving};
use crate::engine::{self, Engine};
use crate::game::notation::Diagram;
use crate::game::notation::coords::{Coords, WrittenCell};
use crate::game::{self, Cell, Color, Game, Rules};
use crate::protocol::connection::{Connection, Session};
use crate::protocol::drawing;
use crate::protocol::inbox::Inbox;
use crate::protocol::options::{self, Style};
use crate::record::{Names, Record, Selection};
use crate::search::{Limits, Observer, Purpose};
use crate::storage::{self, SolveRequest};
use crate::text::lines::Line;

/// The moves between two `info` lines of `perft`.
const PERFT_REPORT_STEP: u64 = 100_000_000;
const PERFT_CHECK_STEP: u64 = 4_000;
/// The nodes between two `info` lines of `solve`.
const SOLVE_REPORT_STEP: u64 = 5_000_000;

/// The lines of a reply that are still to be sent before its `ok`.
type Reply = Result<Vec<String>, Error>;

/// One conversation in the native protocol.
pub struct NativeSession<'e> {
    engine: &'e mut Engine,
    style: Style,
    /// The players of a loaded game, for `save`.
    names: Names,
    /// The `isready` commands answered during a search, whose `ok` is still owed.
    early_replies: u64,
}

impl Session for NativeSession<'_> {
    fn respond(&mut self, line: &Line, connection: &mut Connection) {
        let Some(command) = parser::parse(line) else { return };
        let quits = command == Ok(Command::Quit);
        match command.and_then(|command| self.execute(command, connection)) {
            Ok(lines) => {
                lines.iter().for_each(|line| connection.outbox.send(line));
                connection.outbox.send("ok");
            }
            Err(error) => connection.outbox.refuse(error),
        }
        (0..std::mem::take(&mut self.early_replies)).for_each(|_| connection.outbox.send("ok"));
        if quits {
            connection.outbox.close();
        }
    }
}

impl<'e> NativeSession<'e> {
    pub fn new(engine: &'e mut Engine, style: Style, inbox: &mut Inbox) -> Self {
        inbox.watch_for(parser::is_stop);
        Self { engine, style, names: Names::default(), early_replies: 0 }
    }

    fn execute(&mut self, command: Command, connection: &mut Connection) -> Reply {
        let Style { coords, stones, .. } = self.style;
        match command {
            Command::NewGame(rules) => self.begin(rules, Names::default()),
            Command::Load(path, selection) => self.load(&path, selection)?,
            Command::Save(path) => self.save(&path)?,
            Command::Undo(count) => self.engine.undo(count)?,
            Command::Setup(diagram, turn) => self.set_up(&diagram, turn)?,
            Command::Set(setting) => setting.apply(self.engine, &mut self.style)?,
            Command::Stop | Command::Quit => {}
            Command::Moves(cells) => return self.play(&cells),
            Command::Go(args) => return self.search(&args, Purpose::Play, connection),
            Command::Analyze(args) => return self.search(&args, Purpose::Analysis, connection),
            Command::Solve(request, args) => return self.solve(&request, &args, connection),
            Command::Review(args) => return self.review(&args, connection),
            Command::Perft(depth) => return self.perft(depth, connection),
            Command::Show(layout) => {
                let game = self.engine.game()?;
                let mut lines = drawing::board(game.position(), layout, coords, stones);
                lines.push(drawing::caption(game, stones));
                return Ok(lines);
            }
            Command::Status => return Ok(replies::status(self.engine.game()?, coords)),
            Command::Legal => return self.list("legal", Game::legal_moves),
            Command::Forbidden => return self.list("forbidden", Game::forbidden_moves),
            Command::Options => return Ok(options::list(self.engine, self.style)),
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
        let default_rules = self.engine.game().ok().map(Game::rules);
        let Record { game, names, .. } =
            storage::load_record(path, Selection { default_rules, ..selection })?;
        self.begin(game.rules(), names);
        self.engine.set_game(game);
        Ok(())
    }

    fn save(&self, path: &Path) -> Result<(), Error> {
        let record =
            Record { names: self.names.clone(), ..Record::new(self.engine.game()?.clone()) };
        Ok(storage::save_record(path, &record)?)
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

    fn search(
        &mut self,
        args: &SearchArgs,
        purpose: Purpose,
        connection: &mut Connection,
    ) -> Reply {
        let coords = self.style.coords;
        let turn = self.engine.game()?.position().turn();
        let limits = args.limits(turn, |written| self.locate(written))?;
        let info = (self.style.info || purpose == Purpose::Analysis).then_some(coords);
        let (engine, mut observer) = self.observed(connection, &limits, info);
        let cell = match purpose {
            Purpose::Play => engine.go(&limits, &mut observer)?,
            Purpose::Analysis => engine.analyze(&limits, &mut observer)?.pv[0],
        };
        observer.await_end();
        let mut lines = vec![format!("bestmove {}", coords.spaced(cell))];
        lines.extend(replies::ending(self.engine.game()?, coords));
        Ok(lines)
    }

    fn solve(
        &mut self,
        request: &SolveRequest,
        args: &SearchArgs,
        connection: &mut Connection,
    ) -> Reply {
        let turn = self.engine.game()?.position().turn();
        let limits = args.limits(turn, |written| self.locate(written))?;
        let (engine, mut observer) = self.observed(connection, &limits, None);
        let mut reported = 0;
        let solution = request.run(engine, &limits, &mut |nodes| {
            if nodes >= reported + SOLVE_REPORT_STEP {
                reported += SOLVE_REPORT_STEP;
                observer.connection.outbox.send(format_args!("info nodes {reported}"));
            }
            !observer.should_stop()
        })?;
        Ok(solving::solution(&solution, self.style.coords))
    }

    fn review(&mut self, args: &SearchArgs, connection: &mut Connection) -> Reply {
        let [black, white] =
            Color::BOTH.map(|mover| args.limits(mover, |written| self.locate(written)));
        let (black, white, coords) = (black?, white?, self.style.coords);
        let (engine, observer) = self.observed(connection, &black, None);
        engine.review_by_color([&black, &white], &mut ReviewPrinter { observer, coords })?;
        Ok(Vec::new())
    }

    /// The engine, and the observer that keeps up the conversation while it searches within `limits`.
    fn observed<'a, 'w>(
        &'a mut self,
        connection: &'a mut Connection<'w>,
        limits: &'a Limits,
        info: Option<Coords>,
    ) -> (&'a mut Engine, SearchObserver<'a, 'w>) {
        let early_replies = &mut self.early_replies;
        (self.engine, SearchObserver { connection, limits, info, early_replies })
    }

    fn set_up(&mut self, diagram: &Diagram, turn: Option<Color>) -> Result<(), Error> {
        let rules = self.engine.game()?.rules();
        let position =
            diagram.position(rules, turn).map_err(|error| ErrorCode::BadPosition.because(error))?;
        let game =
            Game::from_position(position).map_err(|error| ErrorCode::BadPosition.because(error))?;
        self.engine.set_game(game);
        self.names = Names::default();
        Ok(())
    }

    fn perft(&mut self, depth: usize, Connection { inbox, outbox }: &mut Connection) -> Reply {
        let count = game::perft(self.engine.game()?, depth, |moves| {
            if moves % PERFT_CHECK_STEP != 0 {
                return ControlFlow::Continue(());
            }
            if moves % PERFT_REPORT_STEP == 0 {
                outbox.send(format_args!("info nodes {moves}"));
            }
            match outbox.is_closed() || inbox.holds_stop() {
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
                ErrorCode::Syntax.because("under coords names a cell is a name, such as d3")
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
