//! The move loop of a node: late-move pruning, policy pruning and ABDADA's deferred moves.

use arrayvec::ArrayVec;

use super::move_picker::{MovePicker, PickedMove};
use super::node::Node;
use super::params::{self, Depth};
use super::score::UNPROVEN_LOSS;
use super::window::Window;
use super::worker::Worker;
use crate::game::Cell;

/// Yields the move picker's moves until the rest are pruned, and then those deferred because
/// another thread was searching them.
pub struct MoveLoop<'a> {
    node: &'a Node,
    picker: MovePicker<'a>,
    excluded: Option<Cell>,
    move_limit: usize,
    count: usize,
    is_closed: bool,
    deferred: ArrayVec<(PickedMove, usize), 8>,
    /// Whether moves were pruned although all those searched lose, so that the loss is unproven.
    pub has_unproven_loss: bool,
}

impl<'a> MoveLoop<'a> {
    pub fn new(worker: &Worker, node: &'a Node, depth: Depth, excluded: Option<Cell>) -> Self {
        Self {
            node,
            picker: MovePicker::new(worker, node, depth, node.entry.and_then(|entry| entry.best)),
            excluded,
            move_limit: node.move_limit(depth),
            count: 0,
            is_closed: false,
            deferred: ArrayVec::new(),
            has_unproven_loss: false,
        }
    }

    /// The next move and its move count, from 1. `losing` says that every move so far loses.
    #[inline]
    pub fn next(
        &mut self,
        worker: &mut Worker,
        window: Window,
        losing: bool,
    ) -> Option<(PickedMove, usize)> {
        while !self.is_closed
            && let Some(pick) = self.pick(worker, window, losing)
        {
            self.count += 1;
            // Young brothers wait: the first move is never deferred, as it is the likeliest to cut.
            let is_busy_elsewhere =
                self.count > 1 && worker.is_busy_elsewhere(pick.cell, window.depth);
            if !is_busy_elsewhere || self.deferred.try_push((pick, self.count)).is_err() {
                return Some((pick, self.count));
            }
        }
        self.is_closed = true;
        self.deferred.pop_at(0)
    }

    pub fn release(self, worker: &mut Worker) {
        self.picker.release(worker);
    }

    #[inline]
    fn pick(&mut self, worker: &mut Worker, window: Window, losing: bool) -> Option<PickedMove> {
        if !losing && self.count >= self.move_limit {
            return None;
        }
        let pick = std::iter::from_fn(|| self.picker.next(worker, losing))
            .find(|pick| Some(pick.cell) != self.excluded)
            .filter(|&pick| {
                losing || !self.node.is_policy_pruned(pick.neg_log_policy, window.depth)
            })?;
        // Proving the loss would take every remaining move, so it waits until the window asks for
        // it.
        self.has_unproven_loss = window.alpha >= UNPROVEN_LOSS
            && self.count >= self.move_limit + params::lmp_losing() as usize;
        (!self.has_unproven_loss).then_some(pick)
    }
}
