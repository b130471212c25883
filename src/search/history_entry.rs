//! The entry of a history table.

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use crate::game::Cell;

/// The bound on an entry's magnitude.
pub const LIMIT: i32 = 8192;
/// Cells 16 rows or columns apart share their entries, which keeps the tables in cache.
pub const SLOTS: usize = 256;

pub fn slot(cell: Cell) -> usize {
    cell.row() % 16 * 16 + cell.col() % 16
}

pub fn read(entry: &AtomicI16) -> i32 {
    entry.load(Relaxed).into()
}

/// History gravity: the nearer an entry is to the limit, the less it moves towards it.
pub fn apply_gravity(entry: &AtomicI16, bonus: i32) {
    let old = read(entry);
    entry.store((old + bonus - old * bonus.abs() / LIMIT) as i16, Relaxed);
}
