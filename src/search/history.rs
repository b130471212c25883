//! What the search has lately learned about moves and estimates, wherever in the tree.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use super::params::{self, Depth, PLY};
use super::score::Value;
use crate::game::{Cell, Color};

/// No entry gets further from 0.
const LIMIT: i32 = 8192;
/// Cells 16 rows or columns apart share their entries, which keeps the tables in cache.
const SLOTS: usize = 256;

type Row = [AtomicI16; SLOTS];

/// Kept from search to search within a game. The tables are indexed by the side to move first.
///
/// All threads share one, so that they order moves alike and can use each other's work. An update
/// lost in a race does no harm.
pub struct History {
    /// How often a move has refuted whatever came before.
    merit: [Row; 2],
    /// The same, by the move that came before.
    continuation: [Vec<Row>; 2],
    /// By the last move: how far searches have come out above the estimate, in sixteenths.
    correction: [Row; 2],
}

impl History {
    pub fn new() -> Self {
        let row = || [const { AtomicI16::new(0) }; SLOTS];
        Self {
            merit: [row(), row()],
            continuation: [(); 2].map(|()| (0..SLOTS).map(|_| row()).collect()),
            correction: [row(), row()],
        }
    }

    /// What to add to the policy of each of `color`'s answers to `previous`.
    #[inline]
    pub fn bonus(&self, color: Color, previous: Cell) -> impl Fn(Cell) -> i32 {
        let (merit, continuation) = (&self.merit[color], &self.continuation[color][slot(previous)]);
        let weights = (params::history_weight(), params::continuation_weight());
        move |cell| {
            (weights.0 * read(&merit[slot(cell)]) + weights.1 * read(&continuation[slot(cell)]))
                >> LIMIT.ilog2()
        }
    }

    /// Notes that `best` refuted `previous` after the moves `tried` had failed to.
    pub fn reward(&self, color: Color, previous: Cell, best: Cell, tried: &[Cell], depth: Depth) {
        let bonus = (200 + depth * 200 / PLY).min(2000);
        for row in [&self.merit[color], &self.continuation[color][slot(previous)]] {
            adjust(&row[slot(best)], bonus);
            tried.iter().for_each(|&cell| adjust(&row[slot(cell)], -bonus));
        }
    }

    pub fn correction(&self, color: Color, previous: Cell) -> Value {
        read(&self.correction[color][slot(previous)]) * params::correction_weight() / (16 * 256)
    }

    /// Notes that a search to `depth` came out `error` above the estimate.
    pub fn correct(&self, color: Color, previous: Cell, error: Value, depth: Depth) {
        adjust(
            &self.correction[color][slot(previous)],
            (error * depth / PLY).clamp(-LIMIT / 8, LIMIT / 8),
        );
    }
}

fn slot(cell: Cell) -> usize {
    cell.row() % 16 * 16 + cell.col() % 16
}

fn read(entry: &AtomicI16) -> i32 {
    entry.load(Relaxed).into()
}

/// The nearer an entry is to the limit, the less it moves towards it.
fn adjust(entry: &AtomicI16, bonus: i32) {
    let old = read(entry);
    entry.store((old + bonus - old * bonus.abs() / LIMIT) as i16, Relaxed);
}
