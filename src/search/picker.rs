//! The moves of a node, the most promising first.

use super::params::{COUNTER_BONUS, HISTORY_DIVISOR, KILLER_BONUS};
use super::worker::Worker;
use crate::game::{CELL_COUNT, Cell, CellSet};

const CELL_BITS: u32 = CELL_COUNT.ilog2();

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
}

impl<'a> Picker<'a> {
    pub fn new(worker: &Worker, table_move: Option<Cell>, forced: Option<&'a CellSet>) -> Self {
        let board = &worker.board;
        Self {
            next_stage: Stage::TableMove,
            table_move: table_move.filter(|&cell| board.position().is_empty(cell)),
            forced,
            start: worker.move_stack.len(),
            left: 0,
            last_key: 0,
        }
    }

    /// `losing` says that no move so far avoids a loss.
    pub fn next(&mut self, worker: &mut Worker, losing: bool) -> Option<Cell> {
        loop {
            let cell = if self.left > 0 {
                Some(self.take_best(&worker.move_stack[self.start..]))
                    .filter(|&cell| Some(cell) != self.table_move)
            } else {
                match self.next_stage {
                    Stage::TableMove => {
                        self.next_stage = Stage::Likely;
                        self.table_move
                    }
                    Stage::Likely => {
                        self.next_stage =
                            if self.forced.is_some() { Stage::Done } else { Stage::Remote };
                        match self.forced {
                            Some(cells) => self.list(worker, cells),
                            None => self.list(worker, &near(worker)),
                        }
                        None
                    }
                    Stage::Remote if losing => {
                        self.next_stage = Stage::Done;
                        self.list(worker, &worker.board.empty_cells().difference(&near(worker)));
                        None
                    }
                    Stage::Remote | Stage::Done => return None,
                }
            };
            if cell.is_some_and(|cell| worker.board.allows(cell)) {
                return cell;
            }
        }
    }

    fn list(&mut self, worker: &mut Worker, cells: &CellSet) {
        let (board, history) = (&worker.board, &*worker.history);
        let (me, recent) = (board.turn(), worker.recent_moves());
        let killer = worker.frames[board.ply()].killer;
        let counter = recent[0].and_then(|previous| history.counter(me, previous));
        worker.move_stack.truncate(self.start);
        worker.move_stack.extend(cells.iter().map(|cell| {
            let rank = worker.evaluator.policy(board, cell, recent)
                + history.merit(me, cell) / HISTORY_DIVISOR
                + KILLER_BONUS * i32::from(killer == Some(cell))
                + COUNTER_BONUS * i32::from(counter == Some(cell));
            rank << CELL_BITS | cell.index() as i32
        }));
        self.left = worker.move_stack.len() - self.start;
        self.last_key = 1 << 30;
    }

    /// Few moves of a list are ever tried, so a scan for each beats a sort. The keys already taken
    /// wrap round to huge gaps, which leaves a loop that compiles to vector instructions.
    fn take_best(&mut self, keys: &[i32]) -> Cell {
        let ceiling = self.last_key - 1;
        let gap = keys.iter().fold(u32::MAX, |gap, &key| gap.min((ceiling - key) as u32));
        self.last_key = ceiling - gap as i32;
        self.left -= 1;
        Cell::from_index(self.last_key as usize)
    }
}

fn near(worker: &Worker) -> CellSet {
    worker.board.nearby_cells::<2, 3>()
}
