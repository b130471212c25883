//! History heuristics. Main and continuation history adjust the policy, and correction history
//! adjusts the static evaluation, by what the search has found so far in this game.

use super::params::{self, Depth, PLY};
use super::score::Value;
use crate::eval::tables::features;
use crate::game::{CELL_COUNT, Cell, Color};
use crate::threat::Board;

/// The bound on an entry's magnitude.
const LIMIT: i32 = 8192;
/// Cells 16 rows or columns apart share their entries, which keeps the tables in cache.
const SLOTS: usize = 256;
const CORRECTION_BITS: u32 = 12;
const CORRECTION_ENTRIES: usize = 1 << CORRECTION_BITS;

type Row = [i16; SLOTS];

/// One thread's history tables.
pub struct History {
    /// Main history: how often a move has caused a beta cut-off.
    main: [Row; 4],
    /// Continuation history: the same, by the opponent's last move.
    continuation: [Vec<Row>; 4],
    pub correction: CorrectionHistory,
}

/// What selects the main and continuation history of a node's moves.
#[derive(Clone, Copy)]
pub struct HistoryKey {
    pub turn: Color,
    /// Whether the moves must answer a threat. A good defence says little about the same cell as a
    /// free move, so defences have their own tables.
    pub is_defending: bool,
    /// The opponent's last move.
    pub previous: Cell,
}

impl HistoryKey {
    fn table(self) -> usize {
        self.turn as usize + 2 * usize::from(self.is_defending)
    }
}

impl History {
    pub fn new() -> Self {
        Self {
            main: [[0; SLOTS]; _],
            continuation: [(); _].map(|()| vec![[0; SLOTS]; SLOTS]),
            correction: CorrectionHistory::new(),
        }
    }

    /// The history bonus to add to each move's policy.
    #[inline]
    pub fn bonus(&self, key: HistoryKey) -> impl Fn(Cell) -> i32 {
        let (main, continuation) =
            (&self.main[key.table()], &self.continuation[key.table()][slot(key.previous)]);
        let weights = (params::history_weight(), params::continuation_weight());
        move |cell| {
            (weights.0 * i32::from(main[slot(cell)])
                + weights.1 * i32::from(continuation[slot(cell)]))
                >> LIMIT.ilog2()
        }
    }

    /// Gives a bonus to `best`, which caused a cut-off, and a malus to the moves `tried` before it.
    pub fn update(&mut self, key: HistoryKey, best: Cell, tried: &[Cell], depth: Depth) {
        let bonus = (200 + depth * 200 / PLY).min(2000);
        for row in
            [&mut self.main[key.table()], &mut self.continuation[key.table()][slot(key.previous)]]
        {
            apply_gravity(&mut row[slot(best)], bonus);
            tried.iter().for_each(|&cell| apply_gravity(&mut row[slot(cell)], -bonus));
        }
    }
}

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
        let pair = pair.wrapping_mul(0x9e37_79b1) >> (u32::BITS - CORRECTION_BITS);
        let indices = [slot(last), pair as usize, features::threats_on(board) % CORRECTION_ENTRIES];
        Self { turn: board.turn(), indices }
    }
}

/// By how much search results have exceeded the static evaluation in similar positions, in
/// sixteenths of a centipawn.
pub struct CorrectionHistory(Box<[[[i16; CORRECTION_ENTRIES]; 3]; 2]>);

impl CorrectionHistory {
    fn new() -> Self {
        Self(Box::new([[[0; _]; _]; _]))
    }

    pub fn get(&self, key: &CorrectionKey) -> Value {
        let weights = [
            params::correction_last_move(),
            params::correction_last_two(),
            params::correction_threats(),
        ];
        let entries = self.0[key.turn].iter().zip(key.indices).map(|(table, index)| table[index]);
        let terms = entries.zip(weights).map(|(entry, weight)| i32::from(entry) * weight);
        terms.sum::<i32>() / (16 * 256)
    }

    /// Records that a search to `depth` returned `error` more than the static evaluation.
    pub fn update(&mut self, key: &CorrectionKey, error: Value, depth: Depth) {
        let bonus = (error * depth / PLY).clamp(-LIMIT / 8, LIMIT / 8);
        for (table, index) in self.0[key.turn].iter_mut().zip(key.indices) {
            apply_gravity(&mut table[index], bonus);
        }
    }
}

fn slot(cell: Cell) -> usize {
    cell.row() % 16 * 16 + cell.col() % 16
}

/// History gravity: the nearer an entry is to the limit, the less it moves towards it.
fn apply_gravity(entry: &mut i16, bonus: i32) {
    let old = i32::from(*entry);
    *entry = (old + bonus - old * bonus.abs() / LIMIT) as i16;
}
