//! The engine's options and searches. Each search runs without the GIL.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, process, thread};

use inarow::files::{self, SolveRequest};
use inarow::{
    Clock, Color, Engine, FirstMoves, GameValue, Info, Limits, MoveError, Outcome, Score, Seed,
    SideSummary, SolveScope, StopToken, ThreatKind,
};
use pyo3::prelude::*;

use crate::book::Book;
use crate::errors::{Result, lock, refusal};
use crate::tree::{PlainEnding, Tree};
use crate::values::{
    self, Pair, PlainAction, PlainMove, PlainScore, line, pair, pairs, plain_score,
};

/// How often a search looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
/// The stack of the search thread, as large as a main thread's.
const STACK_BYTES: usize = 8 << 20;
/// The nodes between two reports of the solver.
const SOLVE_REPORT_STEP: u64 = 5_000_000;

/// The depth, the score, the win rate, the nodes, the rank and the line.
type PlainInfo = (u32, PlainScore, f64, u64, usize, Vec<PlainMove>);
type PlainSolution =
    (String, Option<String>, PlainMove, Vec<PlainMove>, Vec<(Pair, String)>, Option<String>);
type PlainReview =
    (usize, Pair, PlainScore, f64, Pair, Option<String>, Option<(String, f64, Vec<Pair>)>);
type PlainDefence = (Vec<(Pair, PlainScore)>, Vec<Pair>);
type PlainEvaluation = (i32, f64, Vec<(Pair, f64)>);
type PlainSummary = (usize, [usize; 3], usize, f64);

/// The arguments of a search, already validated by the Python code.
#[derive(FromPyObject)]
pub struct Asked {
    nodes: Option<u64>,
    depth: Option<u32>,
    movetime: Option<u64>,
    /// Black's, then white's: the milliseconds left, and those added after a move.
    clocks: [Option<(u64, u64)>; 2],
    infinite: bool,
    multipv: Option<usize>,
    only: Option<Vec<Pair>>,
    excluded: Option<Vec<Pair>>,
}

impl Asked {
    fn limits(&self, game: &inarow::Game, mover: Color, stop: &StopToken) -> Result<Limits> {
        let on_board = |pairs: &Vec<Pair>| match values::cells(pairs.clone())? {
            cells if cells.iter().all(|&cell| game.rules().contains(cell)) => Result::Ok(cells),
            _ => Err(MoveError::OffBoard.into()),
        };
        let mut limits = Limits::default().stop_by(stop);
        (limits.nodes, limits.depth, limits.multipv) = (self.nodes, self.depth, self.multipv);
        (limits.movetime, limits.infinite) =
            (self.movetime.map(Duration::from_millis), self.infinite);
        limits.clock = self.clocks[mover].map(|(remaining, increment)| Clock {
            remaining: Duration::from_millis(remaining),
            increment: Duration::from_millis(increment),
        });
        limits.first_moves = match (&self.only, &self.excluded) {
            (Some(cells), _) => FirstMoves::Only(on_board(cells)?),
            (None, Some(cells)) => FirstMoves::Except(on_board(cells)?),
            (None, None) => FirstMoves::All,
        };
        Ok(limits)
    }
}

struct State {
    engine: Engine,
    /// The process that started the engine's threads.
    owner: u32,
    /// The engine holds the book only during a search, so that it can be closed in between.
    book: Option<Py<Book>>,
}

/// The native half of `Engine`.
#[pyclass(frozen, module = "inarow._native")]
pub struct Searcher {
    state: Mutex<State>,
    /// The token of the latest search.
    stop: Mutex<StopToken>,
}

#[pymethods]
impl Searcher {
    #[new]
    fn new() -> Self {
        Self {
            state: Mutex::new(State { engine: Engine::new(), owner: process::id(), book: None }),
            stop: Mutex::default(),
        }
    }

    /// The level, the seed unless it is random, the threads, the hash and the variety.
    fn options(&self) -> Result<(String, Option<u64>, usize, usize, u32)> {
        let engine = &self.lock()?.engine;
        let seed = if let Seed::Fixed(seed) = engine.seed() { Some(seed) } else { None };
        Ok((engine.level().to_string(), seed, engine.threads(), engine.hash(), engine.variety()))
    }

    fn set_level(&self, name: &str) -> Result<()> {
        let level = name.parse().map_err(|cause| refusal("bad-option", cause))?;
        self.lock().map(|mut state| state.engine.set_level(level))
    }

    fn set_seed(&self, seed: Option<u64>) -> Result<()> {
        self.lock().map(|mut state| state.engine.set_seed(seed.map_or(Seed::Random, Seed::Fixed)))
    }

    fn set_threads(&self, count: usize) -> Result<()> {
        Ok(self.lock()?.engine.set_threads(count)?)
    }

    fn set_hash(&self, megabytes: usize) -> Result<()> {
        Ok(self.lock()?.engine.set_hash(megabytes)?)
    }

    fn set_variety(&self, centipawns: u32) -> Result<()> {
        Ok(self.lock()?.engine.set_variety(centipawns)?)
    }

    fn set_book(&self, book: Option<Py<Book>>) -> Result<()> {
        self.lock().map(|mut state| state.book = book)
    }

    fn remembers(&self) -> Result<bool> {
        Ok(self.lock()?.engine.remembers())
    }

    fn set_remember(&self, remembers: bool) -> Result<()> {
        self.lock().map(|mut state| state.engine.set_remember(remembers))
    }

    fn strategy(&self) -> Result<Option<PathBuf>> {
        Ok(self.lock()?.engine.strategy().and_then(|it| it.path()).map(PathBuf::from))
    }

    /// The first check of a certificate may take minutes, so it runs like a search.
    fn set_strategy(&self, py: Python, path: Option<PathBuf>) -> Result<()> {
        let engine = &mut self.lock()?.engine;
        let strategy = self.watch(engine, py.None().bind(py), |_, stop, _: Sender<()>| {
            let open = |path| files::open_strategy(path, &|_| !stop.is_stopped());
            Ok(path.as_deref().map(open).transpose()?)
        })?;
        engine.set_strategy(strategy);
        Ok(())
    }

    /// Reads `path`, unless its `contents` are given.
    fn load_weights(&self, path: PathBuf, contents: Option<Vec<u8>>) -> Result<()> {
        let bytes = contents.map_or_else(|| files::read(&path), Ok)?;
        let loaded = self.lock()?.engine.load_weights(&bytes);
        loaded.map_err(|cause| refusal("file", format_args!("{}: {cause}", path.display())))
    }

    /// Starts the game of `tree`. The engine then behaves like a new one with the same options.
    fn restart(&self, tree: PyRef<Tree>) -> Result<()> {
        let game = lock(&tree.0)?.game()?.clone();
        self.lock().map(|mut state| state.engine.start_game(game))
    }

    fn stop(&self) {
        self.stop.lock().unwrap_or_else(PoisonError::into_inner).stop();
    }

    fn eval(&self, tree: PyRef<Tree>) -> Result<PlainEvaluation> {
        let evaluation = self.at(lock(&tree.0)?.game()?)?.engine.evaluate()?;
        let policy =
            evaluation.policy.into_iter().map(|(cell, share)| (pair(cell), share)).collect();
        Ok((evaluation.centipawns, Score::Cp(evaluation.centipawns).winrate(), policy))
    }

    fn threats(&self, tree: PyRef<Tree>) -> Result<Vec<(String, String, Vec<PlainMove>)>> {
        let tree = lock(&tree.0)?;
        let mut root = tree.game()?.position().clone();
        let threats = self.at(tree.game()?)?.engine.threats()?.into_iter().map(|threat| {
            root.set_turn(threat.color);
            let cells = match threat.kind {
                ThreatKind::Fours => line(&root, &threat.cells),
                _ => pairs(&threat.cells).into_iter().map(Some).collect(),
            };
            (threat.color.to_string(), threat.kind.to_string(), cells)
        });
        Ok(threats.collect())
    }

    /// Chooses an action, and takes it unless an exception interrupted the search. The flag says
    /// whether it was part of an opening.
    fn go(
        &self,
        tree: PyRef<Tree>,
        asked: Asked,
        progress: Bound<PyAny>,
    ) -> Result<(PlainAction, bool, PlainEnding)> {
        let mut tree = lock(&tree.0)?;
        let game = tree.game()?;
        let action = self.run(game, &progress, |engine, stop, reports| {
            let limits = asked.limits(game, game.actor(), stop)?;
            Ok(engine
                .decide(&limits, &mut |info: &Info| _ = reports.send(plain_info(game, info)))?)
        })?;
        let is_opening = game.stage().is_some();
        Ok((values::plain_action(&action), is_opening, tree.act(&[action])?))
    }

    fn analyze(
        &self,
        tree: PyRef<Tree>,
        asked: Asked,
        progress: Bound<PyAny>,
    ) -> Result<PlainInfo> {
        let tree = lock(&tree.0)?;
        let game = tree.game()?;
        self.run(game, &progress, |engine, stop, reports| {
            let limits = asked.limits(game, game.actor(), stop)?;
            let best = engine
                .analyze(&limits, &mut |info: &Info| _ = reports.send(plain_info(game, info)))?;
            Ok(plain_info(game, &best))
        })
    }

    fn defend(&self, py: Python, tree: PyRef<Tree>, asked: Asked) -> Result<PlainDefence> {
        let tree = lock(&tree.0)?;
        let game = tree.game()?;
        let defence = self.run(game, py.None().bind(py), |engine, stop, _: Sender<()>| {
            Ok(engine.defend(&asked.limits(game, game.actor(), stop)?, &mut ())?)
        })?;
        let holds = defence.holds.iter().map(|&(cell, score)| (pair(cell), plain_score(score)));
        Ok((holds.collect(), pairs(&defence.loses)))
    }

    /// `task` is the scope, whether to solve every move, whether the line must be the shortest, and the
    /// paths of the proof and the checkpoint.
    fn solve(
        &self,
        tree: PyRef<Tree>,
        asked: Asked,
        task: (Option<String>, bool, bool, Option<PathBuf>, Option<PathBuf>),
        progress: Bound<PyAny>,
    ) -> Result<PlainSolution> {
        let (scope, every_move, shortest, proof, checkpoint) = task;
        let scope = match scope.as_deref() {
            Some("fours") => SolveScope::Fours,
            _ if shortest => return Err(refusal("syntax", "shortest requires fours")),
            Some("threats") => SolveScope::Threats,
            Some(other) => {
                return Err(refusal(
                    "syntax",
                    format_args!("the scope is fours or threats, not '{other}'"),
                ));
            }
            None => SolveScope::All,
        };
        let request = SolveRequest {
            scope,
            every_move,
            shortest,
            proof,
            checkpoint,
            ..SolveRequest::default()
        };
        let tree = lock(&tree.0)?;
        let game = tree.game()?;
        let solution = self.run(game, &progress, |engine, stop, reports| {
            let (limits, mut reported) = (asked.limits(game, game.position().turn(), stop)?, 0);
            Ok(request.run(engine, &limits, &mut |nodes| {
                if nodes >= reported + SOLVE_REPORT_STEP {
                    reported += SOLVE_REPORT_STEP;
                    _ = reports.send(reported);
                }
                true
            })?)
        })?;
        let name =
            |value: GameValue| value.as_ref().map_or("unknown".to_owned(), Outcome::to_string);
        Ok((
            name(solution.value),
            solution.value.err().map(|reason| reason.to_string()),
            solution.best.map(pair),
            line(game.position(), &solution.pv),
            solution.moves.iter().map(|&(cell, value)| (pair(cell), name(value))).collect(),
            solution.unwritten.map(|reason| reason.to_string()),
        ))
    }

    fn review(
        &self,
        py: Python,
        tree: PyRef<Tree>,
        asked: Asked,
        first: usize,
    ) -> Result<(Vec<PlainReview>, [PlainSummary; 2])> {
        let tree = lock(&tree.0)?;
        let game = tree.game()?;
        let reviews = self.run(game, py.None().bind(py), |engine, stop, _: Sender<()>| {
            let limits = [
                &asked.limits(game, Color::Black, stop)?,
                &asked.limits(game, Color::White, stop)?,
            ];
            Ok(engine.review_by_color(limits, first, &mut ())?)
        })?;
        let moves = reviews.iter().map(|review| {
            let (played, mark) = (review.played, review.mark().map(|mark| mark.to_string()));
            let fault = review
                .severity()
                .map(|grade| (grade.to_string(), review.drop(), pairs(&review.refutation)));
            (
                review.number,
                pair(played.cell),
                plain_score(played.score),
                played.score.winrate(),
                pair(review.best.cell),
                mark,
                fault,
            )
        });
        let summaries = [Color::Black, Color::White].map(|color| SideSummary::of(&reviews, color));
        Ok((
            moves.collect(),
            summaries.map(|side| (side.moves, side.errors, side.marks, side.mean_drop)),
        ))
    }

    fn perft(&self, py: Python, tree: PyRef<Tree>, depth: usize) -> Result<Option<u64>> {
        let tree = lock(&tree.0)?;
        let game = tree.game()?;
        self.run(game, py.None().bind(py), |_, stop, _: Sender<()>| Ok(game.perft(depth, stop)))
    }
}

impl Searcher {
    /// A forked process has none of its parent's threads, so it starts its own.
    fn lock(&self) -> Result<MutexGuard<'_, State>> {
        let mut state = lock(&self.state)?;
        if std::mem::replace(&mut state.owner, process::id()) != process::id() {
            state.engine.restart_threads();
        }
        Ok(state)
    }

    fn at(&self, game: &inarow::Game) -> Result<MutexGuard<'_, State>> {
        let mut state = self.lock()?;
        state.engine.set_game(game.clone());
        Ok(state)
    }

    /// Like [`watch`](Self::watch), in the position of `game` and with the book.
    fn run<T: Send, R: Send + for<'py> IntoPyObject<'py>>(
        &self,
        game: &inarow::Game,
        progress: &Bound<PyAny>,
        search: impl FnOnce(&mut Engine, &StopToken, Sender<R>) -> Result<T> + Send,
    ) -> Result<T> {
        let State { engine, book, .. } = &mut *self.at(game)?;
        engine.set_book(book.as_ref().map(|book| book.get().opened()).transpose()?);
        let found = self.watch(engine, progress, search);
        engine.set_book(None);
        found
    }

    /// Runs `search` on another thread, so that this one can run Python's signal handlers and call
    /// `progress` with each report. An exception from either stops the search and is then raised.
    fn watch<T: Send, R: Send + for<'py> IntoPyObject<'py>>(
        &self,
        engine: &mut Engine,
        progress: &Bound<PyAny>,
        search: impl FnOnce(&mut Engine, &StopToken, Sender<R>) -> Result<T> + Send,
    ) -> Result<T> {
        let stop = StopToken::new();
        self.stop.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&stop);
        let (py, progress) = (progress.py(), progress.as_unbound());
        py.detach(|| {
            let (sender, reports) = mpsc::channel();
            thread::scope(|scope| {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let thread = builder
                    .spawn_scoped(scope, || search(engine, &stop, sender))
                    .map_err(PyErr::from)?;
                let watched = loop {
                    let report = match reports.recv_timeout(SIGNAL_INTERVAL) {
                        Err(RecvTimeoutError::Disconnected) => break Ok(()),
                        report => report.ok(),
                    };
                    let tell = |py: Python| {
                        py.check_signals()?;
                        report.map_or(Ok(()), |report| progress.call1(py, (report,)).map(drop))
                    };
                    if let Err(error) = Python::attach(tell) {
                        stop.stop();
                        break Err(error);
                    }
                };
                let found = thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
                watched?;
                found
            })
        })
    }
}

fn plain_info(game: &inarow::Game, info: &Info) -> PlainInfo {
    let pv = info.moves(game.position()).into_iter().map(values::plain_move).collect();
    (info.depth, plain_score(info.score), info.score.winrate(), info.nodes, info.rank, pv)
}
