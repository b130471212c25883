//! Correction history: how far search results have exceeded the static evaluation in similar positions.

use std::sync::atomic::AtomicI16;

use super::history_entry::{LIMIT, apply_gravity, read, slot};
use super::params::{self, Depth, PLY};
use super::score::Value;
use crate::eval::tables::features;
use crate::game::{CELL_COUNT, Cell, Color};
use crate::threat::Board;

const INDEX_BITS: u32 = 12;
const ENTRIES: usize = 1 << INDEX_BITS;

/// A position's side to move, and its index in each table.
pub struct CorrectionKey {
    turn: Color,
    indices: [usize; 3],
}

impl CorrectionKey {
    /// Positions are similar if they share the last move, the last two, or the kinds of threat on the board.
    pub fn new(board: &Board, [last, earlier]: [Cell; 2]) -> Self {
        let pair = (last.index() * CELL_COUNT + earlier.index()) as u32;
        // Fibonacci hashing.
        let pair = pair.wrapping_mul(0x9e37_79b1) >> (u32::BITS - INDEX_BITS);
        let indices = [slot(last), pair as usize, features::threats_on(board) % ENTRIES];
        Self { turn: board.turn(), indices }
    }
}

/// The errors, in sixteenths.
pub struct CorrectionHistory(Box<[[[AtomicI16; ENTRIES]; 3]; 2]>);

impl CorrectionHistory {
    pub fn new() -> Self {
        Self(Box::new([const { [const { [const { AtomicI16::new(0) }; _] }; _] }; _]))
    }

    pub fn get(&self, key: &CorrectionKey) -> Value {
        let weights = [
            params::correction_last_move(),
            params::correction_last_two(),
            params::correction_threats(),
        ];
        let terms = self.entries(key).zip(weights).map(|(entry, weight)| read(entry) * weight);
        terms.sum::<i32>() / (16 * 256)
    }

    /// Records that a search to `depth` returned `error` more than the static evaluation.
    pub fn update(&self, key: &CorrectionKey, error: Value, depth: Depth) {
        let bonus = (error * depth / PLY).clamp(-LIMIT / 8, LIMIT / 8);
        self.entries(key).for_each(|entry| apply_gravity(entry, bonus));
    }

    fn entries(&self, key: &CorrectionKey) -> impl Iterator<Item = &AtomicI16> {
        self.0[key.turn].iter().zip(key.indices).map(|(table, index)| &table[index])
    }
}
