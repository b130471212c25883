//! The search of one position below the root, up to the point where its moves are tried.

use super::fours::Scope;
use super::params::{self, Depth, EXACT_CELLS, PLY};
use super::score::{self, DRAW, Value};
use super::table::{Bound, Entry};
use super::worker::{MAX_PLY, Stopped, Worker};
use crate::game::CellSet;
use crate::threat::Threat;

/// The most nodes that a leaf spends on fours.
const LEAF_NODES: u64 = 200;

pub type Searched = Result<Value, Stopped>;

/// What is asked of a position.
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: Value,
    pub beta: Value,
    pub depth: Depth,
    /// Whether the first move is expected to reach `beta`.
    pub expects_cut: bool,
}

impl Query {
    /// The same window as the opponent sees it.
    pub fn reversed(self, depth: Depth, expects_cut: bool) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, depth, expects_cut }
    }

    /// Asks only whether the value is above `alpha`.
    pub fn narrowed(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}

/// What is known of a position before its moves are tried.
pub struct Node {
    pub entry: Option<Entry>,
    /// Whether the estimate has risen since our last turn.
    pub improving: bool,
    /// Whether so few cells are left that nothing is pruned or reduced.
    pub exact: bool,
    /// The only moves that may meet the opponent's threat, and the plies in which the others lose.
    pub defences: Option<(usize, CellSet)>,
}

impl Worker<'_> {
    /// The value of the position, or a bound on it if that lies outside the window. `PV` nodes are
    /// those with a wide window; they leave their best line in their frame.
    pub(super) fn search<const PV: bool>(&mut self, query: Query) -> Searched {
        let ply = self.board.ply();
        if PV {
            self.frame().pv.clear();
        }
        if let Some(value) = self.quick_win::<PV>() {
            Ok(value)
        } else if !self.board.has_legal_move() {
            Ok(DRAW)
        } else if ply >= MAX_PLY {
            Ok(self.estimate())
        } else if self.board.faces_four() {
            self.answer_four::<PV>(query)
        } else if query.depth <= 0 {
            self.leaf::<PV>(query)
        } else if query.alpha >= score::win_at(ply + 3) {
            // Nothing here can beat a result already found nearer the root.
            Ok(query.alpha)
        } else if query.beta <= score::loss_at(ply + 4) {
            Ok(query.beta)
        } else {
            self.branch::<PV>(query)
        }
    }

    pub(super) fn quick_win<const PV: bool>(&mut self) -> Option<Value> {
        let win = self.board.quick_win()?;
        if PV {
            self.frame().pv = vec![win.cell];
        }
        Some(score::win_at(self.board.ply() + win.plies))
    }

    /// The four extension: a forced block costs no depth.
    fn answer_four<const PV: bool>(&mut self, mut query: Query) -> Searched {
        let mut best = score::loss_at(self.board.ply() + 2);
        let frame = self.frame();
        (frame.value, frame.estimate) = (None, None);
        for block in self.board.blocks() {
            self.table.prefetch(self.board.key_after(block));
            self.make(block)?;
            let value =
                -self.search::<PV>(query.reversed(query.depth, !PV && !query.expects_cut))?;
            self.undo();
            best = best.max(value);
            if PV && value > query.alpha {
                self.extend_pv(block);
                query.alpha = value;
            }
            if value >= query.beta {
                break;
            }
        }
        Ok(best)
    }

    /// The estimate, unless the side to move wins by fours.
    fn leaf<const PV: bool>(&mut self, query: Query) -> Searched {
        if PV
            && let Some(entry) =
                self.table.probe(self.board.key(), self.board.ply()).filter(Entry::is_proof)
        {
            return Ok(entry.value);
        }
        let estimate = self.estimate();
        if estimate >= query.beta {
            Ok(estimate)
        } else {
            Ok(self.win_by_fours::<PV>()?.unwrap_or(estimate))
        }
    }

    fn win_by_fours<const PV: bool>(&mut self) -> Result<Option<Value>, Stopped> {
        if !self.board.threats(self.board.turn()).has_at_least(Threat::SuspectFour) {
            return Ok(None);
        }
        self.attack::<PV>(
            &mut Scope::connected(self, params::leaf_fours() as usize, LEAF_NODES),
            None,
        )
    }

    /// A position with depth left and a choice of moves.
    fn branch<const PV: bool>(&mut self, mut query: Query) -> Searched {
        let (key, ply) = (self.board.key(), self.board.ply());
        let exact = self.board.empty_count() <= EXACT_CELLS;
        if exact {
            query.depth = query.depth.min(self.board.empty_count() as Depth * PLY);
        }
        let entry = self.table.probe(key, ply);
        let answers = |entry: &Entry| {
            (entry.depth >= query.depth || entry.is_proof()) && entry.settles(query.beta)
        };
        if !PV && let Some(entry) = entry.filter(answers) {
            return Ok(entry.value);
        }

        let estimate = self.estimate();
        let earlier = ply.checked_sub(2).and_then(|ply| self.frames[ply].estimate);
        let improving = earlier.is_none_or(|earlier| estimate > earlier);
        if !PV && !exact {
            let refines =
                |entry: &Entry| !score::is_decided(entry.value) && entry.settles(estimate);
            let guess = entry.filter(refines).map_or(estimate, |entry| entry.value);
            if let Some(value) = self.prune(query, guess, improving)? {
                return Ok(value);
            }
        }
        // Without a move from the table a node is probably unimportant, and certainly ill-ordered.
        if !exact && query.depth >= 3 * PLY && entry.is_none_or(|entry| entry.best.is_none()) {
            query.depth -= params::cost_without_table_move();
        }

        let node = Node { entry, improving, exact, defences: self.board.forced_replies() };
        let (value, best) = self.try_moves::<PV>(query, &node, None)?;
        let bound = match best {
            None => Bound::Upper,
            Some(_) if value >= query.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let found = Entry { best, value, bound, depth: query.depth };
        self.table.store(key, ply, found);
        if !score::is_decided(value) && found.settles(estimate) {
            self.history.correct(
                self.board.turn(),
                self.last_move(),
                value - estimate,
                query.depth,
            );
        }
        Ok(value)
    }

    /// A value to return without trying any move, if `guess` is far outside the window.
    fn prune(
        &mut self,
        query: Query,
        guess: Value,
        improving: bool,
    ) -> Result<Option<Value>, Stopped> {
        if score::is_decided(query.beta) {
            return Ok(None);
        }
        let is_threatened = self.board.threats(!self.board.turn()).has_at_least(Threat::FourThree);
        let futility = params::futility_base() + params::futility_per_ply() * query.depth / PLY
            - params::futility_if_improving() * i32::from(improving)
            + params::futility_if_threatened() * i32::from(is_threatened);
        if guess - futility.max(0) >= query.beta {
            return Ok(Some(guess));
        }
        // Razoring: only a win by fours can save the position.
        let razor = params::razor_base()
            + params::razor_per_ply() * query.depth * (query.depth + 4 * PLY) / (5 * PLY * PLY);
        if guess + razor.max(0) <= query.alpha {
            return Ok(Some(self.win_by_fours::<false>()?.unwrap_or(guess)));
        }
        Ok(None)
    }
}
