//! The *oracle*: the playing search, used to suggest the attacker's moves. It proves nothing.

use super::worker::{Interrupted, Worker};
use crate::eval::ModelCache;
use crate::game::{Cell, Color, Game, Position, Symmetry};
use crate::search::{CHECK_INTERVAL, Info, Limits, Observer, Purpose, Request, Score, Searcher};

/// How much evaluation a symmetric move may give up for each halving of its distinct replies.
const SYMMETRY_MARGIN: i32 = 150;
/// From this many nodes on, the oracle reduces no root move. A shorter search would spend all of its
/// nodes on the first iterations.
const UNREDUCED_NODES: u64 = 1 << 14;
/// From this many nodes on, the oracle searches several lines (MultiPV), because the quickest win
/// often looks worse than another move until it is searched in full.
const MULTIPV_NODES: u64 = 1 << 16;
const MULTIPV_LINES: usize = 4;
/// Once the proof of a suggestion has taken this many times the oracle's nodes, the oracle is asked
/// again: it may find a move with a smaller proof.
const PROOF_FACTOR: u64 = 12;

/// The oracle's node budget as a level: level 1 is 256 nodes, and each further level has four times
/// as many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Budget(u8);

impl Budget {
    /// The oracle is not asked.
    pub const NONE: Self = Self(0);
    /// The limit for refuting a null move. A harder proof would have too small a relevance zone to
    /// cover any reply.
    pub const NULL_MOVE: Self = Self(3);
    /// From this budget on, a suggestion is followed until it fails. It is also the most that a
    /// shard spends on guessing a move.
    pub const TRUSTED: Self = Self(9);
    /// More nodes than any run reaches.
    pub const UNLIMITED: Self = Self(24);

    pub fn at(level: u64) -> Self {
        Self(level.min(Self::UNLIMITED.level()) as u8)
    }

    pub fn level(self) -> u64 {
        self.0.into()
    }

    pub fn next(self) -> Option<Self> {
        (self < Self::UNLIMITED).then_some(Self(self.0 + 1))
    }

    /// The largest budget for the positions after a move suggested at this budget. It is only two
    /// levels higher, so that a wrong move fails quickly.
    pub fn for_later_moves(self) -> Self {
        Self::at(self.level() + 2)
    }

    pub fn nodes(self) -> u64 {
        if self == Self::NONE { 0 } else { 64 << (2 * self.0) }
    }

    /// The nodes after which the proof of a suggestion is suspended: see [`PROOF_FACTOR`].
    pub fn proof_nodes(self) -> u64 {
        if self < Self::TRUSTED { PROOF_FACTOR * self.nodes() } else { u64::MAX }
    }

    /// The lowest evaluation at which a suggestion is followed. A lower evaluation means a longer
    /// proof, so it is accepted only from a larger search.
    fn min_eval(self) -> i32 {
        (2400 - 220 * i32::from(self.0)).max(300)
    }
}

pub enum Suggestion {
    /// This move seems to win.
    Try(Cell),
    /// A longer search may find a win.
    Unsure,
    /// The search ended early without a win, so a larger budget would not help.
    NoWin,
}

pub struct Oracle {
    table_bytes: usize,
    /// Created on first use, since most questions are answered without the oracle.
    searcher: Option<Searcher>,
    models: ModelCache,
}

impl Oracle {
    /// A `table_bytes` of 0 disables the oracle.
    pub fn new(table_bytes: usize) -> Self {
        Self { table_bytes, searcher: None, models: ModelCache::default() }
    }

    pub fn is_enabled(&self) -> bool {
        self.table_bytes > 0
    }

    /// Whether a search of `nodes` rates `color` as worse off.
    pub fn is_behind(
        &mut self,
        color: Color,
        position: &Position,
        nodes: u64,
        worker: &mut Worker,
    ) -> Result<bool, Interrupted> {
        let info = self.search(position, |_| true, Purpose::Analysis, nodes, worker)?;
        let lead = info.map_or(0, |info| match info.score {
            Score::Win(_) => 1,
            Score::Loss(_) => -1,
            Score::Cp(eval) => eval,
        });
        Ok(if color == position.turn() { lead < 0 } else { lead > 0 })
    }

    /// A suggestion for the side to move.
    pub fn suggest(
        &mut self,
        position: &Position,
        purpose: Purpose,
        budget: Budget,
        worker: &mut Worker,
    ) -> Result<Suggestion, Interrupted> {
        let Some(info) = self.search(position, |_| true, purpose, budget.nodes(), worker)? else {
            return Ok(Suggestion::NoWin);
        };
        Ok(match info.score {
            Score::Win(_) => Suggestion::Try(info.pv[0]),
            _ if info.nodes < budget.nodes() => Suggestion::NoWin,
            Score::Cp(eval) if purpose == Purpose::Oracle && eval >= budget.min_eval() => {
                Suggestion::Try(self.prefer_symmetry(
                    position,
                    (info.pv[0], eval),
                    budget,
                    worker,
                )?)
            }
            _ => Suggestion::Unsure,
        })
    }

    /// The best of the moves that preserve the most symmetry, if it is nearly as good as `best`;
    /// otherwise `best`. A symmetric position has fewer distinct replies to refute.
    fn prefer_symmetry(
        &mut self,
        position: &Position,
        (best, eval): (Cell, i32),
        budget: Budget,
        worker: &mut Worker,
    ) -> Result<Cell, Interrupted> {
        let symmetries: Vec<Symmetry> = Symmetry::of(position).collect();
        let halvings = |cell| symmetries.iter().filter(|it| it.image(cell) == cell).count().ilog2();
        let most = position.playable_cells().map(halvings).max().unwrap_or(0);
        if halvings(best) == most {
            return Ok(best);
        }
        let is_symmetric = |cell| halvings(cell) == most;
        let found = self.search(position, is_symmetric, Purpose::Oracle, budget.nodes(), worker)?;
        let least = eval - SYMMETRY_MARGIN * (most - halvings(best)) as i32;
        let is_close = |info: &Info| match info.score {
            Score::Cp(eval) => eval >= least,
            score => matches!(score, Score::Win(_)),
        };
        Ok(found.filter(is_close).map_or(best, |info| info.pv[0]))
    }

    /// Searches the moves that pass `is_wanted`. Returns `None` if no stone can be played or the
    /// search cannot allocate its table.
    fn search(
        &mut self,
        position: &Position,
        is_wanted: impl Fn(Cell) -> bool,
        purpose: Purpose,
        nodes: u64,
        worker: &mut Worker,
    ) -> Result<Option<Info>, Interrupted> {
        let game = Game::from_position(position.clone()).ok().filter(|game| !game.must_pass());
        let Some(game) = game else { return Ok(None) };
        let searcher = self.searcher.get_or_insert_with(|| Searcher::new(self.table_bytes));
        let is_short = purpose == Purpose::Oracle && nodes < UNREDUCED_NODES;
        let multipv =
            (purpose == Purpose::Oracle && nodes >= MULTIPV_NODES).then_some(MULTIPV_LINES);
        let nodes = Some(nodes.min(worker.nodes_left()).max(1));
        let request = Request {
            game: &game,
            moves: &Vec::from_iter(game.legal_moves().into_iter().filter(|&cell| is_wanted(cell))),
            limits: &Limits { nodes, multipv, ..Limits::default() },
            purpose: if is_short { Purpose::Analysis } else { purpose },
            model: self.models.get(game.rules()),
            allows_pass: true,
        };
        let mut counter = NodeCounter { worker, counted: 0, has_win: false };
        let Ok(info) = searcher.run(request, &mut counter) else { return Ok(None) };
        // The extra node interrupts the worker if the search has used up the time slice.
        counter.count(info.nodes.saturating_sub(counter.counted) + 1)?;
        Ok(Some(info))
    }
}

/// Adds the oracle's nodes to the solver's count, and stops the oracle at its first win.
struct NodeCounter<'a, 'w> {
    worker: &'a mut Worker<'w>,
    counted: u64,
    has_win: bool,
}

impl NodeCounter<'_, '_> {
    fn count(&mut self, nodes: u64) -> Result<(), Interrupted> {
        self.counted += nodes;
        self.worker.count_nodes(nodes)
    }
}

impl Observer for NodeCounter<'_, '_> {
    fn report(&mut self, info: &Info) {
        self.has_win |= matches!(info.score, Score::Win(_));
    }

    fn should_stop(&mut self) -> bool {
        self.count(CHECK_INTERVAL).is_err() || self.has_win
    }
}
