//! The search of one position below the root.

use arrayvec::ArrayVec;

use super::fours::Scope;
use super::params::*;
use super::picker::Picker;
use super::score::{self, DRAW, INFINITY, Value};
use super::table::{Bound, Entry};
use super::worker::{MAX_PLY, Stopped, Worker};
use crate::game::{Cell, CellSet};
use crate::threat::Threat;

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
struct Node {
    entry: Option<Entry>,
    /// Whether the estimate has risen since our last turn.
    improving: bool,
    /// Whether so few cells are left that nothing is pruned or reduced.
    exact: bool,
    /// The only moves that may meet the opponent's threat, and the plies in which the others lose.
    defences: Option<(usize, CellSet)>,
}

impl Worker<'_> {
    /// The value of the position, or a bound on it if that lies outside the window. `PV` nodes are
    /// those with a wide window; they leave their best line in their frame.
    pub(super) fn search<const PV: bool>(&mut self, mut query: Query) -> Searched {
        let ply = self.board.ply();
        if PV {
            self.frame().pv.clear();
        }
        if let Some(value) = self.quick_win::<PV>() {
            return Ok(value);
        }
        if !self.board.has_legal_move() {
            return Ok(DRAW);
        }
        if ply >= MAX_PLY {
            return Ok(self.estimate());
        }
        if self.board.faces_four() {
            return self.answer_four::<PV>(query);
        }
        if query.depth <= 0 {
            return self.leaf::<PV>(query);
        }
        // Nothing here can beat a result already found nearer the root.
        if query.alpha >= score::win_at(ply + 3) {
            return Ok(query.alpha);
        }
        if query.beta <= score::loss_at(ply + 4) {
            return Ok(query.beta);
        }

        let exact = self.board.empty_count() <= EXACT_CELLS;
        if exact {
            query.depth = query.depth.min(self.board.empty_count() as Depth * PLY);
        }
        let entry = self.table.probe(self.board.key(), ply);
        if let Some(entry) = entry
            && !PV
            && (entry.depth >= query.depth || entry.is_proof())
            && entry.settles(query.beta)
        {
            return Ok(entry.value);
        }

        let estimate = self.estimate();
        self.frame().estimate = Some(estimate);
        let earlier = ply.checked_sub(2).and_then(|ply| self.frames[ply].estimate);
        let improving = earlier.is_none_or(|earlier| estimate > earlier);
        if !PV
            && !exact
            && let Some(value) = self.prune_node(query, estimate, entry, improving)?
        {
            return Ok(value);
        }
        // Without a move from the table a node is probably unimportant, and certainly ill-ordered.
        if !exact
            && query.depth >= NO_TABLE_MOVE_DEPTH
            && entry.is_none_or(|entry| entry.best.is_none())
        {
            query.depth -= PLY;
        }

        self.frames[ply + 2].killer = None;
        let node = Node { entry, improving, exact, defences: self.board.forced_replies() };
        let (value, best) = self.try_moves::<PV>(query, &node, None)?;
        let bound = match best {
            None => Bound::Upper,
            Some(_) if value >= query.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        self.table.store(self.board.key(), ply, Entry { best, value, bound, depth: query.depth });
        Ok(value)
    }

    /// Searches the position after a move just made: with a narrow window and `reduction` first,
    /// and in full only if the move then looks better than `alpha`.
    pub(super) fn search_later_move<const PV: bool>(
        &mut self,
        query: Query,
        depth: Depth,
        reduction: Depth,
    ) -> Searched {
        let reduced = (depth - reduction).clamp(depth.min(1), depth);
        let narrow = query.narrowed();
        let mut value = -self
            .search::<false>(narrow.reversed(reduced, reduced < depth || !query.expects_cut))?;
        if value > query.alpha && reduced < depth && !score::is_win(value) {
            value = -self.search::<false>(narrow.reversed(depth, !query.expects_cut))?;
        }
        if PV && value > query.alpha {
            value = -self.search::<true>(query.reversed(depth, false))?;
        }
        Ok(value)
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
        self.frame().estimate = None;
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
        if estimate >= query.beta
            || !self.board.threats(self.board.turn()).has_at_least(Threat::SuspectFour)
        {
            return Ok(estimate);
        }
        let win = self.attack::<PV>(&mut Scope::connected(self, LEAF_FOURS, LEAF_NODES), None)?;
        Ok(win.unwrap_or(estimate))
    }

    /// A value to return without trying any move, if the estimate is far outside the window.
    fn prune_node(
        &mut self,
        query: Query,
        estimate: Value,
        entry: Option<Entry>,
        improving: bool,
    ) -> Result<Option<Value>, Stopped> {
        if score::is_decided(query.beta) {
            return Ok(None);
        }
        let refines = |entry: &Entry| !score::is_decided(entry.value) && entry.settles(estimate);
        let estimate = entry.filter(refines).map_or(estimate, |entry| entry.value);
        // Reverse futility. An open three must be answered first, and may be the start of a loss.
        let margin =
            FUTILITY_MARGIN * (query.depth + PLY / 2 - PLY / 2 * Depth::from(improving)) / PLY;
        if estimate - margin >= query.beta
            && !self.board.threats(!self.board.turn()).has_at_least(Threat::FourThree)
        {
            return Ok(Some(estimate));
        }
        // Razoring: only a win by fours can save the position.
        if query.depth <= RAZOR_DEPTH
            && estimate + RAZOR_MARGIN * (query.depth + PLY / 2) / PLY <= query.alpha
        {
            return self
                .leaf::<false>(query)
                .map(|value| Some(if score::is_win(value) { value } else { estimate }));
        }
        Ok(None)
    }

    /// The best value of the moves other than `excluded`, and its move if that beats `alpha`.
    fn try_moves<const PV: bool>(
        &mut self,
        mut query: Query,
        node: &Node,
        excluded: Option<Cell>,
    ) -> Result<(Value, Option<Cell>), Stopped> {
        let (me, ply) = (self.board.turn(), self.board.ply());
        let table_move = node.entry.and_then(|entry| entry.best);
        let stack_height = self.move_stack.len();
        let mut picker =
            Picker::new(self, table_move, node.defences.as_ref().map(|(_, cells)| cells));
        let mut best_value =
            node.defences.as_ref().map_or(-INFINITY, |(plies, _)| score::loss_at(ply + plies));
        let mut best = None;
        let mut tried = ArrayVec::<Cell, 24>::new();
        let move_limit =
            if node.exact { usize::MAX } else { move_limit(query.depth, node.improving) };
        let mut count = 0;

        while best_value < query.beta && (count < move_limit || score::is_loss(best_value)) {
            let Some(cell) = picker.next(self, score::is_loss(best_value)) else { break };
            if Some(cell) == excluded {
                continue;
            }
            count += 1;
            let is_four = self.board.makes_four(cell, me);
            let mut depth = query.depth - if is_four { FOUR_COST } else { PLY };
            if Some(cell) == table_move && self.is_singular(query, node, cell)? {
                depth += PLY;
            }

            self.table.prefetch(self.board.key_after(cell));
            self.make(cell)?;
            let value = if count == 1 {
                -self.search::<PV>(query.reversed(depth, !PV && !query.expects_cut))?
            } else {
                self.search_later_move::<PV>(query, depth, reduction::<PV>(query, node, count))?
            };
            self.undo();

            best_value = best_value.max(value);
            if value > query.alpha {
                best = Some(cell);
                query.alpha = value;
                if PV {
                    self.extend_pv(cell);
                }
            }
            if value >= query.beta && !is_four {
                self.frame().killer = Some(cell);
                self.history.reward(me, self.recent_moves()[0], cell, &tried, query.depth);
            }
            // A list that is full has enough moves to blame.
            let _ = tried.try_push(cell);
        }
        self.move_stack.truncate(stack_height);
        Ok((best_value, best))
    }

    /// Whether the table's move is much better than all others, and so deserves more depth.
    fn is_singular(&mut self, query: Query, node: &Node, cell: Cell) -> Result<bool, Stopped> {
        let Some(entry) = node.entry else { return Ok(false) };
        let is_trusted = entry.bound != Bound::Upper
            && entry.depth >= query.depth - 3 * PLY
            && !score::is_decided(entry.value);
        if node.exact
            || query.depth < SINGULAR_DEPTH
            || !is_trusted
            || self.board.ply() >= 2 * self.root_depth
        {
            return Ok(false);
        }
        let beta = (entry.value - SINGULAR_MARGIN * query.depth / PLY).max(1 - score::MAX_ESTIMATE);
        let others = Query { alpha: beta - 1, beta, depth: query.depth / 2, ..query };
        Ok(self.try_moves::<false>(others, node, Some(cell))?.0 < beta)
    }
}

/// Move-count pruning: how many moves are tried once one of them does not lose.
fn move_limit(depth: Depth, improving: bool) -> usize {
    let limit =
        MOVE_COUNT_BASE + MOVE_COUNT_SLOPE * depth / (PLY * PLY) + depth * depth / (8 * PLY * PLY);
    (limit + limit / 2 * i32::from(improving)) as usize
}

fn reduction<const PV: bool>(query: Query, node: &Node, count: usize) -> Depth {
    if node.exact {
        return 0;
    }
    late_move_reduction(query.depth, count) + CUT_NODE_REDUCTION * Depth::from(query.expects_cut)
        - PV_RELIEF * Depth::from(PV)
        - DEFENCE_RELIEF * Depth::from(node.defences.is_some())
}

/// Grows with the logarithms of the depth and of the move's place in the order.
pub fn late_move_reduction(depth: Depth, count: usize) -> Depth {
    let plies = log2_sixteenths(depth.max(PLY) as u32) - log2_sixteenths(PLY as u32);
    plies * log2_sixteenths(count as u32) * REDUCTION_SCALE / 4096
}

/// Exact at powers of two, and linear between them.
fn log2_sixteenths(number: u32) -> i32 {
    let whole = number.ilog2();
    (16 * whole + (number << 4 >> whole) - 16) as i32
}
