//! History heuristics: main history, continuation history and correction history.

use std::sync::atomic::AtomicI16;

use super::correction::CorrectionHistory;
use super::history_entry::{LIMIT, SLOTS, apply_gravity, read, slot};
use super::params::{self, Depth, PLY};

use crate::game::{Cell, Color};

type Row = [AtomicI16; SLOTS];

/// Kept from search to search within a game. The tables are indexed by the side to move first.
///
/// All threads share them, so that they order moves alike and can reuse each other's work. An
/// update lost in a race does no harm.
pub struct History {
    /// Main history: how often a move has caused a beta cut-off.
    main: [Row; 2],
    /// Continuation history: the same, by the opponent's last move.
    continuation: [Vec<Row>; 2],
    pub correction: CorrectionHistory,
}

impl History {
    pub fn new() -> Self {
        let row = || [const { AtomicI16::new(0) }; SLOTS];
        Self {
            main: [row(), row()],
            continuation: [(); 2].map(|()| (0..SLOTS).map(|_| row()).collect()),
            correction: CorrectionHistory::new(),
        }
    }

    /// The history bonus to add to the policy of each of `color`'s replies to `previous`.
    #[inline]
    pub fn bonus(&self, color: Color, previous: Cell) -> impl Fn(Cell) -> i32 {
        let (main, continuation) = (&self.main[color], &self.continuation[color][slot(previous)]);
        let weights = (params::history_weight(), params::continuation_weight());
        move |cell| {
            (weights.0 * read(&main[slot(cell)]) + weights.1 * read(&continuation[slot(cell)]))
                >> LIMIT.ilog2()
        }
    }

    /// Gives a bonus to `best`, which caused a cut-off, and a malus to the moves `tried` before it.
    pub fn update(&self, color: Color, previous: Cell, best: Cell, tried: &[Cell], depth: Depth) {
        let bonus = (200 + depth * 200 / PLY).min(2000);
        for row in [&self.main[color], &self.continuation[color][slot(previous)]] {
            apply_gravity(&row[slot(best)], bonus);
            tried.iter().for_each(|&cell| apply_gravity(&row[slot(cell)], -bonus));
        }
    }
}
