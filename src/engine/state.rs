//! The engine's state, and the calls that play and search.

use std::fmt;
use std::ops::RangeInclusive;

use super::book_moves::{self, Effort};
use super::error::Error;
use super::findings::Findings;
use super::last_lines::LastLines;
use super::level::Level;
use super::rng::{Rng, Seed};
use super::variety::Variety;
use super::{graded, perfect_play, simple};
use crate::book::{Book, BookError, Knowledge};
use crate::eval::{ModelCache, WeightSource};
use crate::game::{Action, Cell, Game, Move, Position, Rule, Rules};
use crate::search::{Limits, Observer, Purpose, Request, Searcher};

pub(super) const MEGABYTE: usize = 1 << 20;

/// Keeps a game and finds moves in it. A call that fails changes nothing.
///
/// With one thread and no limit in time, the same calls give the same results on every machine.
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
    pub(super) game: Option<Game>,
    pub(super) searcher: Searcher,
    pub(super) models: ModelCache,
    pub(super) rng: Rng,
    pub(super) level: Level,
    seed: Seed,
    pub(super) variety: u32,
    pub(super) threads: usize,
    pub(super) hash: usize,
    /// Whether `hash` was asked for, and is not just the default.
    pub(super) is_hash_chosen: bool,
    /// Whether black passes when it has only fouls left, or must play one and lose.
    pub(super) allows_pass: bool,
    book: Option<Book>,
    remembers: bool,
    /// Whether the search for a move is remembered too, for front ends that analyse by asking for one.
    pub(crate) remembers_play: bool,
}

impl Engine {
    pub(crate) const THREADS: RangeInclusive<usize> = 1..=256;
    pub(crate) const HASH: RangeInclusive<usize> = 1..=65_536;
    pub(super) const DEFAULT_HASH: usize = 32;

    /// An engine with the default options and no game. Its first search allocates the hash table.
    pub fn new() -> Self {
        Self {
            game: None,
            searcher: Searcher::new(Self::DEFAULT_HASH * MEGABYTE),
            models: ModelCache::default(),
            rng: Rng::new(Seed::default()),
            level: Level::default(),
            seed: Seed::default(),
            variety: 0,
            threads: 1,
            hash: Self::DEFAULT_HASH,
            is_hash_chosen: false,
            allows_pass: true,
            book: None,
            remembers: true,
            remembers_play: false,
        }
    }

    /// Starts on an empty board, and from here on behaves as a new engine with the same options would.
    pub fn new_game(&mut self, rules: Rules) {
        self.start_game(Game::new(rules));
    }

    /// As [`new_game`](Self::new_game), but with any game, such as one under an opening rule.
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

    /// Evaluates with other weights from here on.
    pub(crate) fn set_weights(&mut self, source: WeightSource) {
        self.models = ModelCache::new(source);
        self.searcher.clear();
    }

    /// Clears the transposition table and the histories.
    pub(crate) fn clear_hash(&mut self) {
        self.searcher.clear();
    }

    /// The game in progress.
    pub fn game(&self) -> Result<&Game, Error> {
        self.game.as_ref().ok_or(Error::NoGame)
    }

    /// Plays all of `cells` in turn, or none.
    pub fn play(&mut self, cells: &[Cell]) -> Result<(), Error> {
        self.act(&Vec::from_iter(cells.iter().copied().map(Action::from)))
    }

    /// As [`play`](Self::play), with passes and the decisions of an opening.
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

    /// Chooses a move at the current level, and plays it. An opening, and the pass that renju
    /// may force, need [`decide`](Self::decide).
    pub fn go(&mut self, limits: &Limits, observer: &mut dyn Observer) -> Result<Cell, Error> {
        let cell = self.choose(limits, observer)?;
        self.play(&[cell])?;
        Ok(cell)
    }

    /// Chooses a move at the current level, without playing it.
    pub fn choose(&mut self, limits: &Limits, observer: &mut dyn Observer) -> Result<Cell, Error> {
        let observer = &mut limits.watch(observer);
        let (game, moves) = candidates(self.game.as_ref(), limits)?;
        let (model, allows_pass) = (self.models.get(game.rules()), self.allows_pass);
        let request =
            Request { game, moves: &moves, limits, purpose: Purpose::Play, model, allows_pass };
        Ok(match self.level {
            Level::Max => self.best_move(moves, limits, observer)?,
            Level::Random => self.rng.pick(&moves),
            Level::Neighbour => self.rng.pick(&simple::neighbours(game, &moves)),
            Level::Graded(grade) => graded::choose(grade, request, &self.rng, observer)?,
        })
    }

    /// The one of `moves` that the book gives, or else a search at full strength.
    fn best_move(
        &mut self,
        mut moves: Vec<Cell>,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Cell, Error> {
        let game = self.game.as_ref().ok_or(Error::NoGame)?;
        let (root, centre) = (game.position(), game.rules().centre());
        if opens_renju(game) && moves.contains(&centre) {
            moves = vec![centre];
        }
        let covers_all = moves.len() == root.playable_cells().count();
        // The book may know only a longer win than one that is on the board.
        if self.book.is_some() && !moves.iter().any(|&cell| root.wins_at(cell, root.turn())) {
            let (known, effort) = (self.knowledge()?, Effort::of(limits, root, self.threads));
            let stored =
                book_moves::stored_move(&known, &moves, &effort, self.variety, &mut self.rng);
            if let Some(line) = stored {
                observer.report(&line);
                return Ok(line.pv[0]);
            }
            book_moves::avoid_losses(&known, &mut moves);
        }
        let (model, allows_pass) = (self.models.get(game.rules()), self.allows_pass);
        let request =
            Request { game, moves: &moves, limits, purpose: Purpose::Play, model, allows_pass };
        let variety = Variety { margin: self.variety, rng: &mut self.rng };
        let mut last = LastLines::new(observer, |_| true);
        let cell =
            perfect_play::best_move(request, &mut self.searcher, self.threads, variety, &mut last)?;
        if self.remembers_play {
            let covers_all = covers_all && self.variety == 0;
            self.remember(|root| Findings::of_search(root, &last.lines, covers_all, false))?;
        }
        Ok(cell)
    }

    /// As [`choose`](Self::choose), or the pass if black has only fouls left.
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

    /// How [`go`](Self::go) and [`choose`](Self::choose) find their moves.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Sets the [`level`](Self::level).
    pub fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    /// Where the random choices of each game start from.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Sets the [`seed`](Self::seed), and starts again from it at once.
    pub fn set_seed(&mut self, seed: Seed) {
        self.seed = seed;
        self.rng = Rng::new(seed);
    }

    /// Draws from `seed` until the next game.
    pub(crate) fn reseed(&mut self, seed: Seed) {
        self.rng = Rng::new(seed);
    }

    /// At [`Level::Max`], how many centipawns below the best a move may score and still be chosen,
    /// by the seed; 0 by default. A proven result is never given up.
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

    /// Whether [`analyze`](Self::analyze), [`solve`](Self::solve) and [`review`](Self::review) store what they
    /// find in the book, as they do by default.
    pub fn remembers(&self) -> bool {
        self.remembers
    }

    /// Sets whether it [`remembers`](Self::remembers).
    pub fn set_remember(&mut self, remembers: bool) {
        self.remembers = remembers;
    }

    /// What the book knows of the current position; nothing, if there is no book.
    pub(crate) fn knowledge(&self) -> Result<Knowledge, Error> {
        let position = self.game()?.position();
        Ok(self.book.as_ref().map_or(Ok(Knowledge::default()), |book| book.lookup(position))?)
    }

    /// The book, if it is to be added to.
    pub(crate) fn book_to_write(&self) -> Option<&Book> {
        self.book.as_ref().filter(|_| self.remembers)
    }

    /// Stores what has been found in the current position.
    pub(crate) fn remember(
        &self,
        found: impl FnOnce(&Position) -> Findings,
    ) -> Result<(), BookError> {
        let Some((book, game)) = self.book_to_write().zip(self.game.as_ref()) else {
            return Ok(());
        };
        let found = found(game.position());
        let is_empty = found.position.is_none() && found.moves.is_empty();
        // The book's results are those of a renju in which black may pass.
        if is_empty || !self.allows_pass && !found.is_far_from_pass(game.position()) {
            return Ok(());
        }
        book.remember(game, found.position, &found.moves)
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

    /// Starts the searching threads anew. A process that was forked must call this before it searches,
    /// since it has none of its parent's threads.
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
            .finish_non_exhaustive()
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

/// The game, if a move can be chosen in it, and the moves to choose among, in row-major order.
pub(super) fn candidates<'a>(
    game: Option<&'a Game>,
    limits: &Limits,
) -> Result<(&'a Game, Vec<Cell>), Error> {
    let game = game.ok_or(Error::NoGame)?;
    if let Some(outcome) = game.outcome() {
        return Err(Error::GameOver(outcome));
    } else if game.must_pass() {
        return Err(Error::MustPass);
    }
    let mut moves = game.candidate_moves();
    moves.retain(|&cell| limits.first_moves.allows(cell));
    if moves.is_empty() {
        return Err(Error::NoMoveAllowed);
    }
    Ok((game, moves))
}

/// By RIF's rules the first stone lies on the centre.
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
