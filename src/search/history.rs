//! History heuristics: main history, continuation history and correction history.

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use super::params::{self, Depth, PLY};
use super::score::Value;
use crate::game::{Cell, Color};

/// The bound on an entry's magnitude.
const LIMIT: i32 = 8192;
/// Cells 16 rows or columns apart share their entries, which keeps the tables in cache.
const SLOTS: usize = 256;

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
    /// Correction history, by the last move: how far search results exceed the static evaluation,
    /// in sixteenths.
    correction: [Row; 2],
}

impl History {
    pub fn new() -> Self {
        let row = || [const { AtomicI16::new(0) }; SLOTS];
        Self {
            main: [row(), row()],
            continuation: [(); 2].map(|()| (0..SLOTS).map(|_| row()).collect()),
            correction: [row(), row()],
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

    pub fn correction(&self, color: Color, previous: Cell) -> Value {
        read(&self.correction[color][slot(previous)]) * params::correction_weight() / (16 * 256)
    }

    /// Records that a search to `depth` returned `error` more than the static evaluation.
    pub fn update_correction(&self, color: Color, previous: Cell, error: Value, depth: Depth) {
        apply_gravity(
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

/// History gravity: the nearer an entry is to the limit, the less it moves towards it.
fn apply_gravity(entry: &AtomicI16, bonus: i32) {
    let old = read(entry);
    entry.store((old + bonus - old * bonus.abs() / LIMIT) as i16, Relaxed);
}
