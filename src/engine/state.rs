//! [`Engine`]: all of its state, and every method that changes it.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::analysis::{Analyst, Deadline, LastLines, candidates};
use super::defence::{self, Defence};
use super::error::Error;
use super::evaluation::{self, Evaluation};
use super::findings::Findings;
use super::full_strength::{self, Effort, Variety};
use super::level::{self, Level};
use super::opening::{self, Budget, Planner};
use super::resources::{DEFAULT_HASH, MEGABYTE, Resources};
use super::rng::{Rng, Seed};
use super::threats::{self, Threat};
use super::{balance, graded};
use crate::book::{Book, BookError, Knowledge};
use crate::eval::container::WeightsError;
use crate::eval::{ModelCache, WeightSource};
use crate::game::{Action, Cell, Game, Move, Position, Rule, Rules};
use crate::platform::threads;
use crate::search::{Info, Limits, Observer, Purpose, Request, Searcher};
use crate::solve::{Solution, SolveError, SolveTask, Solver, SolverLimits};
use crate::strategy::Strategy;

/// Holds a game and finds moves in it. A call that fails changes nothing.
///
/// With one thread and no time limit, the same calls give the same results on every machine.
///
/// ```
/// use inarow::{Engine, Info, Limits, Score};
///
/// let mut engine = Engine::new();
/// engine.new_game("gomoku".parse()?);
/// for name in ["h8", "a1", "h9", "a3", "h10", "a5"] {
///     engine.play(&[name.parse()?])?;
/// }
/// let best = engine.analyze(&Limits::default(), &mut |info: &Info| println!("{}", info.score))?;
/// assert_eq!(best.score, Score::Win(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    game: Option<Game>,
    searcher: Searcher,
    models: ModelCache,
    rng: Rng,
    level: Level,
    seed: Seed,
    variety: u32,
    threads: usize,
    hash: usize,
    /// Whether `hash` was set explicitly.
    is_hash_chosen: bool,
    /// Whether black passes when every empty cell is forbidden. Otherwise it must play one and
    /// lose.
    allows_pass: bool,
    book: Option<Book>,
    strategy: Option<Strategy>,
    remembers: bool,
    remembers_play: bool,
}

impl Engine {
    pub(crate) const THREADS: RangeInclusive<usize> = 1..=256;
    pub(crate) const HASH: RangeInclusive<usize> = 1..=65_536;

    /// An engine with the default options and no game. Its first search allocates the hash table.
    pub fn new() -> Self {
        Self {
            game: None,
            searcher: Searcher::new(DEFAULT_HASH * MEGABYTE),
            models: ModelCache::default(),
            rng: Rng::new(Seed::default()),
            level: Level::default(),
            seed: Seed::default(),
            variety: 0,
            threads: 1,
            hash: DEFAULT_HASH,
            is_hash_chosen: false,
            allows_pass: true,
            book: None,
            strategy: None,
            remembers: true,
            remembers_play: false,
        }
    }

    // The game.

    /// Starts a game on an empty board. The engine then behaves like a new one with the same
    /// options.
    pub fn new_game(&mut self, rules: Rules) {
        self.start_game(Game::new(rules));
    }

    /// Like [`new_game`](Self::new_game), but starts from any game, such as one with an opening
    /// rule.
    pub fn start_game(&mut self, game: Game) {
        self.game = Some(game);
        self.searcher.clear();
        self.rng = Rng::new(self.seed);
    }

    /// Replaces the game. The hash table and the histories are kept, unless the rules differ.
    pub fn set_game(&mut self, game: Game) {
        if self.game.as_ref().is_some_and(|old| old.rules() != game.rules()) {
            self.searcher.clear();
        }
        self.game = Some(game);
    }

    /// The game in progress.
    pub fn game(&self) -> Result<&Game, Error> {
        self.game.as_ref().ok_or(Error::NoGame)
    }

    /// Plays `cells` in order. If one is illegal, none is played.
    pub fn play(&mut self, cells: &[Cell]) -> Result<(), Error> {
        self.act(&Vec::from_iter(cells.iter().copied().map(Action::from)))
    }

    /// Like [`play`](Self::play), but also takes passes and opening decisions.
    pub fn act(&mut self, actions: &[Action]) -> Result<(), Error> {
        let mut game = self.game()?.clone();
        for (index, action) in actions.iter().enumerate() {
            game.act(action).map_err(|cause| Error::Move { index, cause })?;
        }
        self.game = Some(game);
        Ok(())
    }

    /// Takes back the last `count` actions.
    pub fn undo(&mut self, count: usize) -> Result<(), Error> {
        let game = self.game.as_mut().ok_or(Error::NoGame)?;
        let played = game.actions().count();
        if count > played {
            return Err(Error::NothingToUndo { played });
        }
        for _ in 0..count {
            game.take_back();
        }
        Ok(())
    }

    // Choosing moves.

    /// Chooses a move at the current level, and plays it. For opening rules and renju's forced
    /// pass, use [`decide`](Self::decide).
    pub fn go(&mut self, limits: &Limits, observer: &mut dyn Observer) -> Result<Cell, Error> {
        let cell = self.choose(limits, observer)?;
        self.play(&[cell])?;
        Ok(cell)
    }

    /// Chooses a move at the current level, without playing it.
    pub fn choose(&mut self, limits: &Limits, observer: &mut dyn Observer) -> Result<Cell, Error> {
        let observer = &mut limits.watch(observer);
        let game = self.game.as_ref().ok_or(Error::NoGame)?;
        let moves = candidates(game, limits)?;
        let (model, allows_pass) = (self.models.get(game.rules()), self.allows_pass);
        let request =
            Request { game, moves: &moves, limits, purpose: Purpose::Play, model, allows_pass };
        Ok(match self.level {
            Level::Max => self.best_move(moves, limits, observer)?,
            Level::Random => self.rng.pick(&moves),
            Level::Neighbour => self.rng.pick(&level::neighbours(game, &moves)),
            Level::Graded(grade) => graded::choose(grade, request, &self.rng, observer)?,
        })
    }

    /// Chooses among `moves` at [`Level::Max`].
    fn best_move(
        &mut self,
        mut moves: Vec<Cell>,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Cell, Error> {
        let game = self.game.as_ref().ok_or(Error::NoGame)?;
        let advice =
            self.strategy.as_ref().and_then(|strategy| strategy.advise(game, self.allows_pass));
        if let Some(advice) = advice.filter(|advice| moves.contains(&advice.cell)) {
            observer.report(&full_strength::line_of(advice));
            return Ok(advice.cell);
        }
        let (root, centre) = (game.position(), game.rules().centre());
        if opens_renju(game) && moves.contains(&centre) {
            moves = vec![centre];
        }
        let covers_all = moves.len() == root.playable_cells().count();
        // An immediate win comes first, because the book may know only a longer one.
        if self.book.is_some() && !moves.iter().any(|&cell| root.wins_at(cell, root.turn())) {
            let (known, effort) = (self.knowledge()?, Effort::of(limits, root, self.threads));
            let stored =
                full_strength::stored_move(&known, &moves, &effort, self.variety, &mut self.rng);
            if let Some(line) = stored {
                observer.report(&line);
                return Ok(line.pv[0]);
            }
            full_strength::avoid_losses(&known, &mut moves);
        }
        let (model, allows_pass) = (self.models.get(game.rules()), self.allows_pass);
        let request =
            Request { game, moves: &moves, limits, purpose: Purpose::Play, model, allows_pass };
        let variety = Variety { margin: self.variety, rng: &mut self.rng };
        let mut last = LastLines::new(observer, |_| true);
        let cell = full_strength::search_and_solve(
            request,
            &mut self.searcher,
            self.threads,
            variety,
            &mut last,
        )?;
        if self.remembers_play {
            let covers_all = covers_all && self.variety == 0;
            self.remember(game, |root| Findings::of_search(root, &last.lines, covers_all, false))?;
        }
        Ok(cell)
    }

    /// Like [`choose`](Self::choose), but returns a pass if black must pass.
    pub(crate) fn choose_move(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Move, Error> {
        match self.choose(limits, observer) {
            Err(Error::MustPass) => Ok(Move::Pass),
            chosen => chosen.map(Move::Stone),
        }
    }

    /// Chooses the next action at the current level, without taking it. During an opening,
    /// `observer` is only asked whether to stop. After it, the action is the move of
    /// [`choose`](Self::choose), or a pass if black must pass.
    ///
    /// ```
    /// use inarow::{Engine, Limits};
    ///
    /// let (mut engine, mut limits) = (Engine::new(), Limits::default());
    /// limits.nodes = Some(5_000);
    /// engine.start_game("renju opening rif".parse()?);
    /// while engine.game()?.stage().is_some() {
    ///     let action = engine.decide(&limits, &mut ())?;
    ///     engine.act(&[action])?;
    /// }
    /// assert_eq!(engine.game()?.moves().len(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decide(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Action, Error> {
        let game = self.game.as_ref().ok_or(Error::NoGame)?;
        let Some(stage) = game.stage() else {
            return self.choose_move(limits, observer).map(Action::Move);
        };
        let moves = candidates(game, limits)?;
        let (searcher, rng) = match self.level {
            Level::Random | Level::Neighbour => {
                return opening::random_action(game, stage, moves, &mut self.rng);
            }
            Level::Graded(grade) => {
                (&mut graded::fresh_searcher(grade), &mut self.rng.for_position(game.position()))
            }
            Level::Max => (&mut self.searcher, &mut self.rng),
        };
        let budget = Budget::new(limits, self.level, game.position());
        let observer = &mut limits.watch(observer);
        let observer = &mut Deadline::new(budget.time, observer);
        let analyst = Analyst {
            searcher,
            model: self.models.get(game.rules()),
            allows_pass: self.allows_pass,
        };
        let (level, book, threads) = (self.level, self.book.as_ref(), self.threads);
        Planner { analyst, rng, level, book, threads, observer }.decide(game, stage, moves, budget)
    }

    /// Plays `count` moves that bring the score of the side now to move close to `target`.
    pub(crate) fn balance(
        &mut self,
        count: u32,
        target: i32,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Cell>, Error> {
        let (mut analyst, game) = self.analyst()?;
        let cells = balance::moves(&mut analyst, game, count, target, limits, observer)?;
        self.play(&cells).map(|()| cells)
    }

    /// Searches on the opponent's time until `observer` stops it, to fill the hash table.
    pub(crate) fn ponder(&mut self, observer: &mut dyn Observer) {
        if self.level == Level::Max {
            // The search fails if there is no game or it is over, and then there is nothing to do.
            let _ = self.search(&Limits { infinite: true, ..Limits::default() }, observer);
        }
    }

    // Analysis, which never changes the game.

    /// Searches at full strength, whatever the level, and returns the best line without playing it.
    /// For a proven win, the last line reported ends with the winning stone.
    pub fn analyze(&mut self, limits: &Limits, observer: &mut dyn Observer) -> Result<Info, Error> {
        let (mut analyst, game) = self.analyst()?;
        let (best, lines) = analyst.analyze(game, limits, observer)?;
        self.remember_lines(&lines, limits, observer).map(|()| best)
    }

    /// Runs [`Analyst::search`] on the current game, and stores nothing in the book.
    pub(crate) fn search(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Info, Error> {
        let (mut analyst, game) = self.analyst()?;
        analyst.search(game, limits, observer)
    }

    /// Like [`search`](Self::search), but stores the result in the book.
    pub(crate) fn search_and_remember(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Info, Error> {
        let mut last = LastLines::new(observer, |_| true);
        let best = self.search(limits, &mut last)?;
        let lines = last.lines;
        self.remember_lines(&lines, limits, observer).map(|()| best)
    }

    /// Finds the moves that are not proven to lose. `limits` applies to all moves together, and
    /// `observer` is only asked whether to stop.
    ///
    /// ```
    /// use inarow::{Engine, Limits, Rules};
    ///
    /// let mut engine = Engine::new();
    /// engine.new_game(Rules::TIC_TAC_TOE);
    /// engine.play(&["a1".parse()?])?;
    /// let defence = engine.defend(&Limits::default(), &mut ())?;
    /// assert_eq!((defence.holds[0].0.to_string(), defence.loses.len()), ("b2".to_owned(), 7));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn defend(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Defence, Error> {
        let known = self.knowledge()?;
        let (mut analyst, game) = self.analyst()?;
        defence::defend(&mut analyst, game, &known, limits, observer)
    }

    /// The static evaluation and the policy, without a search.
    pub fn evaluate(&mut self) -> Result<Evaluation, Error> {
        let (analyst, game) = self.analyst()?;
        evaluation::evaluate(game, analyst.model)
    }

    /// Black's threats and then white's, the strongest first. A finished game has none.
    pub fn threats(&mut self) -> Result<Vec<Threat>, Error> {
        let (analyst, game) = self.analyst()?;
        threats::threats(game, analyst.model)
    }

    /// Proves the result of the game under perfect play. Without limits, it runs until it has a
    /// proof. With a `depth`, it looks only for wins within that many plies.
    ///
    /// ```
    /// use std::io::Cursor;
    ///
    /// use inarow::{Engine, Limits, Outcome, SolveTask};
    ///
    /// let mut engine = Engine::new();
    /// engine.new_game("5 5 4".parse()?);
    /// let mut certificate = Vec::new();
    /// let task = SolveTask::default().certificate(&mut certificate);
    /// assert_eq!(engine.solve(task, &Limits::default())?.value, Ok(Outcome::Draw));
    /// assert_eq!(inarow::verify(Cursor::new(certificate))?.value, Outcome::Draw);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&mut self, task: SolveTask, limits: &Limits) -> Result<Solution, SolveError> {
        let game = self.game.as_ref().ok_or(SolveError::NoGame)?;
        if let Some(outcome) = game.outcome() {
            return Err(SolveError::GameOver(outcome));
        }
        // Free the search's table, so that the solver's does not double the memory in use.
        self.searcher.release_tt();
        let root = game.position();
        let solver_limits = SolverLimits {
            table_bytes: self.hash * MEGABYTE,
            threads: self.threads,
            nodes: limits.nodes,
            time: limits.time_budget(root.empty_cells().count()),
            depth: limits.depth.map(|plies| plies as usize),
            uses_oracle: true,
        };
        let model = self.models.get(root.rules());
        let scope = task.scope;
        let solve = move || {
            let mut progress = task.progress;
            let mut progress = |nodes| {
                progress.as_mut().is_none_or(|progress| progress(nodes)) && !limits.is_stopped()
            };
            let mut solver = Solver::new(root, model, solver_limits, &mut progress)?;
            solver.merge(task.merge)?;
            if let Some(store) = task.checkpoint {
                solver.resume(store)?;
            }
            match task.shard {
                Some(shard) => solver.solve_shard(shard),
                None => {
                    let certificate = task.certificate.map(|out| out as _);
                    solver.solve(task.scope, task.every_move, task.shortest, certificate)
                }
            }
        };
        let solution = threads::with_deep_stack(solve).map_err(SolveError::Thread)??;
        let stored = self.remember(game, |root| Findings::of_solution(root, &solution, scope));
        stored.map_err(|cause| SolveError::Book {
            value: solution.value.ok(),
            cause: cause.to_string(),
        })?;
        Ok(solution)
    }

    /// The current game, and an analyst for any game with its rules.
    pub(crate) fn analyst(&mut self) -> Result<(Analyst<'_>, &Game), Error> {
        let game = self.game.as_ref().ok_or(Error::NoGame)?;
        let (searcher, model) = (&mut self.searcher, self.models.get(game.rules()));
        Ok((Analyst { searcher, model, allows_pass: self.allows_pass }, game))
    }

    // Reading and writing the book.

    /// What the book knows about the current position; empty if there is no book.
    fn knowledge(&self) -> Result<Knowledge, Error> {
        let position = self.game()?.position();
        Ok(self.book.as_ref().map_or(Ok(Knowledge::default()), |book| book.lookup(position))?)
    }

    /// The book, if results should be stored in it.
    pub(crate) fn book_to_write(&self) -> Option<&Book> {
        self.book.as_ref().filter(|_| self.remembers)
    }

    /// Stores results for the position of `game`. `found` runs only if there is a book to write to.
    pub(crate) fn remember(
        &self,
        game: &Game,
        found: impl FnOnce(&Position) -> Findings,
    ) -> Result<(), BookError> {
        let Some(book) = self.book_to_write() else { return Ok(()) };
        let found = found(game.position());
        let is_empty = found.position.is_none() && found.moves.is_empty();
        // The book assumes that black may pass in renju.
        if is_empty || !self.allows_pass && !found.is_far_from_pass(game.position()) {
            return Ok(());
        }
        book.remember(game, found.position, &found.moves)
    }

    /// Stores the last `lines` of the search that has just ended.
    fn remember_lines(
        &self,
        lines: &[Info],
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let game = self.game()?;
        Ok(self.remember(game, |root| {
            let moves = candidates(game, limits).map_or(0, |moves| moves.len());
            let nodes = limits.node_budget(root.rules()).unwrap_or(u64::MAX);
            let time = limits.time_budget(root.empty_cells().count()).unwrap_or(Duration::MAX);
            let is_complete = lines.iter().all(|line| line.nodes < nodes && line.time < time)
                && !limits.watch(observer).should_stop();
            Findings::of_search(root, lines, moves == root.playable_cells().count(), is_complete)
        })?)
    }

    // Options.

    /// How [`go`](Self::go) and [`choose`](Self::choose) find their moves.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Sets the [`level`](Self::level).
    pub fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    /// The seed from which each game's random choices start.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Sets the [`seed`](Self::seed), and restarts the random choices from it.
    pub fn set_seed(&mut self, seed: Seed) {
        self.seed = seed;
        self.rng = Rng::new(seed);
    }

    /// Uses `seed` for the rest of this game only.
    pub(crate) fn reseed(&mut self, seed: Seed) {
        self.rng = Rng::new(seed);
    }

    /// How many centipawns below the best a move may score and still be picked at random at
    /// [`Level::Max`]; 0 by default. A proven result is never given up.
    pub fn variety(&self) -> u32 {
        self.variety
    }

    /// Sets the [`variety`](Self::variety), from 0 to 1,000.
    pub fn set_variety(&mut self, centipawns: u32) -> Result<(), Error> {
        check_range("variety", centipawns as usize, 0..=1000)?;
        self.variety = centipawns;
        Ok(())
    }

    /// The book that [`Level::Max`] plays from, and that analysis is stored in; none by default.
    pub fn book(&self) -> Option<&Book> {
        self.book.as_ref()
    }

    /// Sets the [`book`](Self::book).
    pub fn set_book(&mut self, book: Option<Book>) {
        self.book = book;
    }

    /// The strategy that [`Level::Max`] follows wherever it applies; none by default.
    pub fn strategy(&self) -> Option<&Strategy> {
        self.strategy.as_ref()
    }

    /// Sets the [`strategy`](Self::strategy).
    pub fn set_strategy(&mut self, strategy: Option<Strategy>) {
        self.strategy = strategy;
    }

    /// Whether [`analyze`](Self::analyze), [`solve`](Self::solve) and [`review`](Self::review) store what they
    /// find in the book, as they do by default.
    pub fn remembers(&self) -> bool {
        self.remembers
    }

    /// Sets the option [`remembers`](Self::remembers).
    pub fn set_remember(&mut self, remembers: bool) {
        self.remembers = remembers;
    }

    /// Sets whether the searches that choose a move are also stored in the book. Yixin-Board needs
    /// this, because it analyses by asking for a move.
    pub(crate) fn set_remember_play(&mut self, remembers: bool) {
        self.remembers_play = remembers;
    }

    /// Makes black lose when every empty cell is forbidden, for front ends that have no pass.
    pub(crate) fn forbid_pass(&mut self) {
        self.allows_pass = false;
        self.searcher.clear();
    }

    /// How many threads search; 1 by default.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Sets the number of [`threads`](Self::threads), from 1 to 256.
    pub fn set_threads(&mut self, count: usize) -> Result<(), Error> {
        check_range("threads", count, Self::THREADS)?;
        self.searcher.set_threads(count);
        self.threads = count;
        Ok(())
    }

    /// Restarts the search threads. A forked process must call this before searching, because it
    /// does not inherit its parent's threads.
    pub fn restart_threads(&mut self) {
        self.searcher.forget_threads();
        self.searcher.set_threads(self.threads);
    }

    /// The size of the hash (transposition) table in megabytes; 32 by default.
    pub fn hash(&self) -> usize {
        self.hash
    }

    /// Replaces the [`hash`](Self::hash) table with an empty one of 1 to 65,536 megabytes.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), Error> {
        check_range("hash", megabytes, Self::HASH)?;
        let resized =
            megabytes.checked_mul(MEGABYTE).and_then(|bytes| self.searcher.resize_tt(bytes).ok());
        resized.ok_or(Error::OutOfMemory { megabytes })?;
        (self.hash, self.is_hash_chosen) = (megabytes, true);
        Ok(())
    }

    /// The threads and the hash size that have been set, with no memory limit.
    pub(crate) fn resources(&self) -> Resources {
        let hash = self.is_hash_chosen.then_some(self.hash);
        Resources { threads: self.threads, hash, memory: None, move_time: Duration::ZERO }
    }

    /// Sets the threads and the hash size as close to `wanted` as possible.
    pub(crate) fn set_resources(&mut self, wanted: Resources) {
        let threads = wanted.threads.min(*Self::THREADS.end());
        let (threads, hash) = Resources { threads, ..wanted }.fit();
        let hash = hash.min(*Self::HASH.end());
        self.set_threads(threads).expect("the count is in range");
        // Halve the size until the allocation succeeds. A table of the right size keeps its entries.
        let mut sizes = std::iter::successors(Some(hash), |&size| (size > 1).then_some(size / 2));
        sizes.any(|size| size == self.hash || self.set_hash(size).is_ok());
    }

    /// Switches to other weights.
    pub(crate) fn set_weights(&mut self, source: WeightSource) {
        self.models = ModelCache::new(source);
        self.searcher.clear();
    }

    /// Switches to the network or the pattern tables in `file`, as written by `inarow-training` or
    /// `inarow train`.
    ///
    /// ```
    /// use inarow::{Engine, WeightsError};
    ///
    /// assert_eq!(Engine::new().load_weights(b"(;B[hh])"), Err(WeightsError::Foreign));
    /// ```
    pub fn load_weights(&mut self, file: &[u8]) -> Result<(), WeightsError> {
        WeightSource::decode(file).map(|source| self.set_weights(source))
    }

    /// Clears the transposition table and the histories.
    pub(crate) fn clear_hash(&mut self) {
        self.searcher.clear();
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("game", &self.game)
            .field("level", &self.level)
            .field("seed", &self.seed)
            .field("variety", &self.variety)
            .field("threads", &self.threads)
            .field("hash", &self.hash)
            .field("book", &self.book)
            .field("strategy", &self.strategy)
            .finish_non_exhaustive()
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether the next move is renju's first, which RIF's rules put on the centre.
fn opens_renju(game: &Game) -> bool {
    game.rules().rule() == Rule::Renju && *game.position() == Position::new(game.rules())
}

fn check_range(
    option: &'static str,
    value: usize,
    range: RangeInclusive<usize>,
) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::OutOfRange { option, range }) }
}
