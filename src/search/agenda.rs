//! The moves that a node tries, in the order in which this thread tries them.

use arrayvec::ArrayVec;

use super::node::{Node, Query};
use super::params::{self, Depth};
use super::picker::{Pick, Picker};
use super::score::HOPELESS;
use super::worker::Worker;
use crate::game::Cell;

/// The picker's moves until the rest are pruned, and then those that another thread was busy with.
pub struct Agenda<'a> {
    node: &'a Node,
    picker: Picker<'a>,
    excluded: Option<Cell>,
    move_limit: usize,
    count: usize,
    is_closed: bool,
    put_off: ArrayVec<(Pick, usize), 8>,
    /// Whether moves were left out although all others lose, so that the loss is no proof.
    pub gave_up: bool,
}

impl<'a> Agenda<'a> {
    pub fn new(worker: &Worker, node: &'a Node, depth: Depth, excluded: Option<Cell>) -> Self {
        Self {
            node,
            picker: Picker::new(worker, node, depth),
            excluded,
            move_limit: node.move_limit(depth),
            count: 0,
            is_closed: false,
            put_off: ArrayVec::new(),
            gave_up: false,
        }
    }

    /// A move and its place in the picker's order, from 1. `losing` says that no move so far avoids
    /// a loss.
    #[inline]
    pub fn next(
        &mut self,
        worker: &mut Worker,
        query: Query,
        losing: bool,
    ) -> Option<(Pick, usize)> {
        while !self.is_closed
            && let Some(pick) = self.pick(worker, query, losing)
        {
            self.count += 1;
            // The first move is the likeliest to make the others needless, so all threads help with it.
            let is_taken = self.count > 1 && worker.is_taken(pick.cell, query.depth);
            if !is_taken || self.put_off.try_push((pick, self.count)).is_err() {
                return Some((pick, self.count));
            }
        }
        self.is_closed = true;
        self.put_off.pop_at(0)
    }

    #[inline]
    fn pick(&mut self, worker: &mut Worker, query: Query, losing: bool) -> Option<Pick> {
        if !losing && self.count >= self.move_limit {
            return None;
        }
        let pick = std::iter::from_fn(|| self.picker.next(worker, losing))
            .find(|pick| Some(pick.cell) != self.excluded)
            .filter(|&pick| losing || !self.node.is_too_unlikely(pick, query.depth))?;
        // A proof would take every remaining move, and is left until the window asks for one.
        self.gave_up = query.alpha >= HOPELESS
            && self.count >= self.move_limit + params::moves_if_losing() as usize;
        (!self.gave_up).then_some(pick)
    }
}
