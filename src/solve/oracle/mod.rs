//! The *oracle*: the playing search, used to suggest the attacker's moves. It proves nothing.

mod budget;

use std::ops::Range;

pub use self::budget::Budget;
use self::budget::MIN_EVAL;
use super::worker::{Interrupted, Worker};
use crate::eval::ModelCache;
use crate::game::{Cell, Color, Game, Position, Symmetry};
use crate::search::{CHECK_INTERVAL, Info, Limits, Observer, Purpose, Request, Score, Searcher};

/// How much evaluation a symmetric move may give up for each halving of its distinct replies.
const SYMMETRY_MARGIN: i32 = 150;
/// A walk goes on while the attacker's lead is in this range. Below it the position looks drawn, and
/// above it won.
const UNDECIDED: Range<i32> = 120..1200;
/// From this many nodes on, the oracle reduces no root move. A shorter search would spend all of its
/// nodes on the first iterations.
const UNREDUCED_NODES: u64 = 1 << 14;
/// From this many nodes on, the oracle searches several lines (MultiPV), because the quickest win
/// often looks worse than another move until it is searched in full.
const MULTIPV_NODES: u64 = 1 << 16;
const MULTIPV_LINES: usize = 4;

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
        Ok(info.is_some_and(|info| lead(color, position, &info) < 0))
    }

    /// A suggestion for the side to move.
    pub fn suggest(
        &mut self,
        position: &Position,
        purpose: Purpose,
        budget: Budget,
        worker: &mut Worker,
    ) -> Result<Suggestion, Interrupted> {
        if purpose == Purpose::Oracle && budget > Budget::TRUSTED {
            return self.suggest_by_walks(position, budget, worker);
        }
        let Some(info) = self.search(position, |_| true, purpose, budget.nodes(), worker)? else {
            return Ok(Suggestion::NoWin);
        };
        Ok(match info.score {
            Score::Win(_) => Suggestion::Try(info.pv[0]),
            _ if info.nodes < budget.nodes() => Suggestion::NoWin,
            Score::Cp(eval) if purpose == Purpose::Oracle && eval >= budget.min_eval(position) => {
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

    /// Walks until the position looks won or drawn. That finds deep wins which a single search of
    /// as many nodes misses.
    fn suggest_by_walks(
        &mut self,
        position: &Position,
        budget: Budget,
        worker: &mut Worker,
    ) -> Result<Suggestion, Interrupted> {
        let (attacker, end) = (position.turn(), worker.nodes() + budget.nodes());
        while worker.nodes() < end
            && let Some(info) = self.walk(position, attacker, budget.step_nodes(), worker)?
        {
            match lead(attacker, position, &info) {
                lead if lead >= UNDECIDED.end => return Ok(Suggestion::Try(info.pv[0])),
                lead if lead < UNDECIDED.start => break,
                _ => {}
            }
        }
        Ok(Suggestion::Unsure)
    }

    /// Plays the best moves until the game looks decided, and then searches each position again on
    /// the way back. The transposition table carries the deep results up to the first position.
    fn walk(
        &mut self,
        position: &Position,
        attacker: Color,
        nodes: u64,
        worker: &mut Worker,
    ) -> Result<Option<Info>, Interrupted> {
        match self.search(position, |_| true, Purpose::Analysis, nodes, worker)? {
            Some(info) if UNDECIDED.contains(&lead(attacker, position, &info)) => {
                let mut next = position.clone();
                next.make(info.pv[0]);
                self.walk(&next, attacker, nodes, worker)?;
                self.search(position, |_| true, Purpose::Analysis, nodes, worker)
            }
            decided => Ok(decided),
        }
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
        let margin = SYMMETRY_MARGIN * (most - halvings(best)) as i32;
        let least = (eval - margin).max(MIN_EVAL);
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
        let can_move = |game: &Game| game.outcome().is_none() && !game.must_pass();
        let Some(game) = Game::from_position(position.clone()).ok().filter(can_move) else {
            return Ok(None);
        };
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

/// The score of a search of `position` in centipawns, from the side of `color`.
fn lead(color: Color, position: &Position, info: &Info) -> i32 {
    let eval = match info.score {
        Score::Win(_) => i32::MAX,
        Score::Loss(_) => -i32::MAX,
        Score::Cp(eval) => eval,
    };
    if color == position.turn() { eval } else { -eval }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::transposition::TranspositionTable;
    use crate::solve::worker::Shared;

    fn with_oracle(game: &str, moves: &str, test: impl Fn(&mut Oracle, &Position, &mut Worker)) {
        let mut position = Position::new(game.parse().unwrap());
        moves.split_whitespace().for_each(|cell| position.make(cell.parse().unwrap()));
        let shared = Shared::new(TranspositionTable::new(1 << 12).unwrap(), 1);
        test(
            &mut Oracle::new(8 << 20),
            &position,
            &mut Worker::new(&shared, u64::MAX, &mut || true),
        );
    }

    #[test]
    fn a_move_that_only_draws_is_not_preferred_for_its_symmetry() {
        with_oracle("7 7 5", "", |oracle, position, worker| {
            let best = Cell::new(1, 2).unwrap();
            let chosen = oracle.prefer_symmetry(position, (best, MIN_EVAL), Budget::at(4), worker);
            assert_eq!(chosen.unwrap(), best);
        });
    }

    #[test]
    fn walks_give_up_at_once_in_a_drawn_position() {
        with_oracle("7 7 5", "", |oracle, position, worker| {
            let budget = Budget::at(6);
            let suggestion = oracle.suggest_by_walks(position, budget, worker).unwrap();
            assert!(matches!(suggestion, Suggestion::Unsure));
            assert!(worker.nodes() < 2 * budget.step_nodes());
        });
    }

    #[test]
    fn walks_find_a_win_that_is_too_deep_for_one_of_their_searches() {
        const NODES: u64 = 2000;
        with_oracle("gomoku", "h8 h11", |oracle, position, worker| {
            let mut walk = |worker: &mut Worker| {
                let info = oracle.walk(position, Color::Black, NODES, worker).unwrap().unwrap();
                lead(Color::Black, position, &info)
            };
            walk(worker);
            assert!(worker.nodes() > 2 * NODES, "the first search was enough");
            assert!((0..100).any(|_| walk(worker) >= UNDECIDED.end));
        });
    }
}
