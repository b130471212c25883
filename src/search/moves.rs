//! Trying the moves of a position.

use arrayvec::ArrayVec;

use super::agenda::Agenda;
use super::claims::Job;
use super::node::{Node, Query, Searched};
use super::params::{self, Depth, PLY};
use super::picker::Pick;
use super::score::{self, HOPELESS, INFINITY, Value};
use super::table::Bound;
use super::worker::{Stopped, Worker};
use crate::game::Cell;

impl Worker<'_> {
    /// The best value of the moves other than `excluded`, and its move if that beats `alpha`.
    pub(super) fn try_moves<const PV: bool>(
        &mut self,
        mut query: Query,
        node: &Node,
        excluded: Option<Cell>,
    ) -> Result<(Value, Option<Cell>), Stopped> {
        let stack_height = self.move_stack.len();
        let mut agenda = Agenda::new(self, node, query.depth, excluded);
        let loss_by_threat =
            node.defences.as_ref().map(|(plies, _)| score::loss_at(self.board.ply() + plies));
        let (mut best_value, mut best) = (loss_by_threat.unwrap_or(-INFINITY), None);
        let mut failed = ArrayVec::<Cell, 24>::new();

        while best_value < query.beta
            && let Some((pick, count)) = agenda.next(self, query, score::is_loss(best_value))
        {
            // What another thread found may rest on a slightly shallower search.
            let job = self.job(pick.cell, query.depth).filter(|_| !node.exact);
            let value = Job::share(job, query, || self.try_move::<PV>(query, node, pick, count))?;

            best_value = best_value.max(value);
            if value >= query.beta {
                self.reward(pick.cell, &failed, query.depth);
            }
            if value > query.alpha {
                (best, query.alpha) = (Some(pick.cell), value);
                if PV {
                    self.extend_pv(pick.cell);
                }
                if PV && !node.exact && query.depth > 3 * PLY && !score::is_decided(value) {
                    query.depth -= params::cost_of_raising_alpha();
                }
            }
            // A list that is full has enough moves to blame.
            let _ = failed.try_push(pick.cell);
        }
        self.move_stack.truncate(stack_height);
        Ok((if agenda.gave_up { best_value.max(HOPELESS) } else { best_value }, best))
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

    /// The value of the `count`th move.
    fn try_move<const PV: bool>(
        &mut self,
        query: Query,
        node: &Node,
        pick: Pick,
        count: usize,
    ) -> Searched {
        let threat = self.board.threat(pick.cell, self.board.turn());
        let mut depth = query.depth - node.cost(threat);
        if count == 1 && self.is_singular(query, node, pick.cell)? {
            depth += params::singular_extension();
        }
        if depth > 0 {
            self.table.prefetch(self.board.key_after(pick.cell));
        }
        self.make(pick.cell)?;
        let value = if count == 1 {
            -self.search::<PV>(query.reversed(depth, !PV && !query.expects_cut))?
        } else {
            self.search_later_move::<PV>(
                query,
                depth,
                node.reduction::<PV>(query, count, pick, threat),
            )?
        };
        self.undo();
        Ok(value)
    }

    /// Whether `cell` is the table's move and much better than all others, and so deserves more depth.
    fn is_singular(&mut self, query: Query, node: &Node, cell: Cell) -> Result<bool, Stopped> {
        let Some(entry) = node.entry.filter(|entry| entry.best == Some(cell)) else {
            return Ok(false);
        };
        let is_trusted = entry.bound != Bound::Upper
            && entry.depth >= query.depth - 3 * PLY
            && !score::is_decided(entry.value);
        if node.exact
            || query.depth < params::singular_depth()
            || !is_trusted
            || self.board.ply() >= 2 * self.root_depth
        {
            return Ok(false);
        }
        let beta = (entry.value - params::singular_margin() * query.depth / PLY).max(HOPELESS + 1);
        let others = Query { alpha: beta - 1, beta, depth: query.depth / 2, ..query };
        Ok(self.try_moves::<false>(others, node, Some(cell))?.0 < beta)
    }

    /// Remembers a refutation, unless it is a four: those work by force, wherever they are played.
    fn reward(&self, cell: Cell, failed: &[Cell], depth: Depth) {
        if !self.board.makes_four(cell, self.board.turn()) {
            self.history.reward(self.board.turn(), self.last_move(), cell, failed, depth);
        }
    }
}
