//! What a thread has lately learned about moves and estimates, wherever in the tree.

use super::params::{self, Depth, PLY};
use super::score::Value;
use crate::game::{Cell, Color};

/// No entry gets further from 0.
const LIMIT: i32 = 8192;
/// Cells 16 rows or columns apart share their entries, which keeps the tables in cache.
const SLOTS: usize = 256;

type Row = [i16; SLOTS];

/// Kept from search to search within a game. The tables are indexed by the side to move first.
#[derive(Clone)]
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
        Self {
            merit: [[0; SLOTS]; 2],
            continuation: [(); 2].map(|()| vec![[0; SLOTS]; SLOTS]),
            correction: [[0; SLOTS]; 2],
        }
    }

    /// What to add to the policy of each of `color`'s answers to `previous`.
    #[inline]
    pub fn bonus(&self, color: Color, previous: Cell) -> impl Fn(Cell) -> i32 {
        let (merit, continuation) = (&self.merit[color], &self.continuation[color][slot(previous)]);
        let weights = (params::history_weight(), params::continuation_weight());
        move |cell| {
            (weights.0 * i32::from(merit[slot(cell)])
                + weights.1 * i32::from(continuation[slot(cell)]))
                >> LIMIT.ilog2()
        }
    }

    /// Notes that `best` refuted `previous` after the moves `tried` had failed to.
    pub fn reward(
        &mut self,
        color: Color,
        previous: Cell,
        best: Cell,
        tried: &[Cell],
        depth: Depth,
    ) {
        let bonus = (200 + depth * 200 / PLY).min(2000);
        for row in [&mut self.merit[color], &mut self.continuation[color][slot(previous)]] {
            adjust(&mut row[slot(best)], bonus);
            tried.iter().for_each(|&cell| adjust(&mut row[slot(cell)], -bonus));
        }
    }

    pub fn correction(&self, color: Color, previous: Cell) -> Value {
        i32::from(self.correction[color][slot(previous)]) * params::correction_weight() / (16 * 256)
    }

    /// Notes that a search to `depth` came out `error` above the estimate.
    pub fn correct(&mut self, color: Color, previous: Cell, error: Value, depth: Depth) {
        adjust(
            &mut self.correction[color][slot(previous)],
            (error * depth / PLY).clamp(-LIMIT / 8, LIMIT / 8),
        );
    }
}

fn slot(cell: Cell) -> usize {
    cell.row() % 16 * 16 + cell.col() % 16
}

/// The nearer an entry is to the limit, the less it moves towards it.
fn adjust(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / LIMIT) as i16;
}
