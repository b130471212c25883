//! What a search tells its caller while it runs.

use std::time::Duration;

use super::score::Score;
use crate::game::{Cell, Move, Position};

/// A report on one of the best moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Info {
    /// The depth that the move was searched to; 0 if the search ended before that could be done.
    pub depth: u32,
    /// The move's score for the side to move.
    pub score: Score,
    /// The moves made on the board so far, by all threads.
    pub nodes: u64,
    /// The time taken so far.
    pub time: Duration,
    /// 1 for the first choice, 2 for the next best, and so on.
    pub rank: usize,
    /// The principal variation, which starts with the move. It holds only stones;
    /// [`moves`](Self::moves) adds the passes that renju forces. It is empty only if such a pass
    /// ends the game.
    pub pv: Vec<Cell>,
}

impl Info {
    /// The principal variation of a search of `root`, with any passes. Never empty.
    pub fn moves(&self, root: &Position) -> Vec<Move> {
        if self.pv.is_empty() { vec![Move::Pass] } else { root.with_passes(&self.pv) }
    }

    pub(crate) fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1)) as u64
    }
}

/// Watches a search, on the thread that asked for it. `()` ignores everything, and a closure that
/// takes an [`Info`] receives the reports.
pub trait Observer {
    /// Receives each principal variation after each iteration, and again if the search is stopped
    /// within one.
    fn report(&mut self, _info: &Info) {}

    /// Called many times a second. Return `true` to end the search with the best move so far.
    fn should_stop(&mut self) -> bool {
        false
    }
}

impl Observer for () {}

impl<F: FnMut(&Info)> Observer for F {
    fn report(&mut self, info: &Info) {
        self(info);
    }
}
