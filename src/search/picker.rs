//! The moves of a node, the most promising first.

use super::selection::log2_sixteenths;
use super::worker::Worker;
use crate::eval::POLICY_DOUBLING;
use crate::game::{CELL_COUNT, Cell, CellSet};

const CELL_BITS: u32 = CELL_COUNT.ilog2();
/// Odds are kept as powers of two, from that of a rank this many doublings below 0.
const LEAST_DOUBLINGS: i32 = 24;
const MOST_DOUBLINGS: i32 = 52;

#[derive(Clone, Copy)]
pub struct Pick {
    pub cell: Cell,
    /// How unlikely the move is to be the best: [`POLICY_DOUBLING`] for each halving of its chance.
    pub surprise: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    /// The forced replies if there are any, else the cells near stones.
    Likely,
    /// All other cells. They are reached only while every move so far loses.
    Remote,
    Done,
}

/// Yields each legal move once, and lists none before it must. Its lists lie on the worker's move
/// stack, which the node cuts back when it is done.
pub struct Picker<'a> {
    next_stage: Stage,
    table_move: Option<Cell>,
    forced: Option<&'a CellSet>,
    start: usize,
    left: usize,
    /// The key of the last move yielded; keys hold a move's rank above its cell, and so all differ.
    last_key: i32,
    /// The sum of the odds of the moves listed.
    total_odds: u64,
}

impl<'a> Picker<'a> {
    pub fn new(worker: &Worker, table_move: Option<Cell>, forced: Option<&'a CellSet>) -> Self {
        Self {
            next_stage: Stage::TableMove,
            table_move: table_move.filter(|&cell| worker.board.position().is_empty(cell)),
            forced,
            start: worker.move_stack.len(),
            left: 0,
            last_key: 0,
            total_odds: 0,
        }
    }

    /// `losing` says that no move so far avoids a loss.
    pub fn next(&mut self, worker: &mut Worker, losing: bool) -> Option<Pick> {
        loop {
            let pick = match self.next_stage {
                _ if self.left > 0 => Some(self.take_best(&worker.move_stack[self.start..]))
                    .filter(|pick| Some(pick.cell) != self.table_move),
                Stage::TableMove => {
                    self.next_stage = Stage::Likely;
                    self.table_move.map(|cell| Pick { cell, surprise: 0 })
                }
                Stage::Likely => {
                    self.next_stage =
                        if self.forced.is_some() { Stage::Done } else { Stage::Remote };
                    self.list(worker, &self.forced.map_or_else(|| near(worker), |cells| *cells));
                    None
                }
                Stage::Remote if losing => {
                    self.next_stage = Stage::Done;
                    self.list(worker, &worker.board.empty_cells().difference(&near(worker)));
                    None
                }
                Stage::Remote | Stage::Done => return None,
            };
            if pick.is_some_and(|pick| worker.board.allows(pick.cell)) {
                return pick;
            }
        }
    }

    fn list(&mut self, worker: &mut Worker, cells: &CellSet) {
        let (board, previous) = (&worker.board, worker.last_move());
        let policy = worker.evaluator.policy(board, worker.recent_moves());
        let history = worker.history.bonus(board.turn(), previous);
        let mut total_odds = self.total_odds;
        worker.move_stack.truncate(self.start);
        worker.move_stack.extend(cells.iter().map(|cell| {
            let rank = policy(cell) + history(cell);
            total_odds +=
                1 << ((rank >> POLICY_DOUBLING.ilog2()) + LEAST_DOUBLINGS).clamp(0, MOST_DOUBLINGS);
            rank << CELL_BITS | cell.index() as i32
        }));
        self.total_odds = total_odds;
        self.left = worker.move_stack.len() - self.start;
        self.last_key = 1 << 30;
    }

    /// Few moves of a list are ever tried, so a scan for each beats a sort. The keys already taken
    /// wrap round to huge gaps, which leaves a loop that compiles to vector instructions.
    fn take_best(&mut self, keys: &[i32]) -> Pick {
        let ceiling = self.last_key - 1;
        let gap = keys.iter().fold(u32::MAX, |gap, &key| gap.min((ceiling - key) as u32));
        self.last_key = ceiling - gap as i32;
        self.left -= 1;
        // The odds were rounded down, by half a doubling on average.
        let total =
            POLICY_DOUBLING * (log2_sixteenths(self.total_odds) + 8 - 16 * LEAST_DOUBLINGS) / 16;
        Pick {
            cell: Cell::from_index(self.last_key as usize),
            surprise: (total - (self.last_key >> CELL_BITS)).max(0),
        }
    }
}

fn near(worker: &Worker) -> CellSet {
    worker.board.nearby_cells::<2, 3>()
}
