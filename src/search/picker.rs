//! The moves of a node, the most promising first.

use std::ops::Range;

use super::node::Node;
use super::params::Depth;
use super::selection::log2_sixteenths;
use super::worker::Worker;
use crate::eval::POLICY_DOUBLING;
use crate::game::{CELL_COUNT, Cell, CellSet};

const CELL_BITS: u32 = CELL_COUNT.ilog2();
/// Odds are kept as powers of two, from that of a rank this many doublings below 0.
const LEAST_DOUBLINGS: i32 = 24;
const MOST_DOUBLINGS: i32 = 52;
/// Every shortfall that a move can have.
const ALL: Range<i32> = 0..i32::MAX;

#[derive(Clone, Copy)]
pub struct Pick {
    pub cell: Cell,
    /// How unlikely the move is to be the best: [`POLICY_DOUBLING`] for each halving of its chance.
    pub surprise: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    /// The forced replies if there are any, else the cells near stones that make the shortlist.
    Likely,
    /// The other cells near stones. From here on, only while every move so far loses.
    Unlikely {
        shortlist: i32,
    },
    Remote,
    Done,
}

/// Yields each legal move once, and lists none before it must. Its lists lie on the worker's move
/// stack, which the node cuts back when it is done.
pub struct Picker<'a> {
    next_stage: Stage,
    table_move: Option<Cell>,
    forced: Option<&'a CellSet>,
    /// How far a move may lie below the best, by the tables' policy, and still make the shortlist.
    shortlist: Option<i32>,
    start: usize,
    left: usize,
    /// The key of the last move yielded; keys hold a move's rank above its cell, and so all differ.
    last_key: i32,
    /// The sum of the odds of the moves listed.
    total_odds: u64,
}

impl<'a> Picker<'a> {
    pub fn new(worker: &Worker, node: &'a Node, depth: Depth) -> Self {
        let table_move = node.entry.and_then(|entry| entry.best);
        Self {
            next_stage: Stage::TableMove,
            table_move: table_move.filter(|&cell| worker.board.position().is_empty(cell)),
            forced: node.defences.as_ref().map(|(_, cells)| cells),
            // Only the network costs enough a move to be worth sparing.
            shortlist: node.shortlist(depth).filter(|_| worker.evaluator.has_network()),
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
                    if let Some(cells) = self.forced {
                        self.list(worker, cells, ALL, Stage::Done);
                    } else if let Some(shortlist) = self.shortlist {
                        self.list(
                            worker,
                            &near(worker),
                            0..shortlist,
                            Stage::Unlikely { shortlist },
                        );
                    } else {
                        self.list(worker, &near(worker), ALL, Stage::Remote);
                    }
                    None
                }
                Stage::Unlikely { shortlist } if losing => {
                    self.list(worker, &near(worker), shortlist..ALL.end, Stage::Remote);
                    None
                }
                Stage::Remote if losing => {
                    let cells = worker.board.empty_cells().difference(&near(worker));
                    self.list(worker, &cells, ALL, Stage::Done);
                    None
                }
                Stage::Unlikely { .. } | Stage::Remote | Stage::Done => return None,
            };
            if pick.is_some_and(|pick| worker.board.allows(pick.cell)) {
                return pick;
            }
        }
    }

    /// Lists those of `cells` whose policy, by the tables, falls short of their best by so much.
    fn list(&mut self, worker: &mut Worker, cells: &CellSet, shortfalls: Range<i32>, then: Stage) {
        let (recent, previous) = (worker.recent_moves(), worker.last_move());
        let Worker { board, evaluator, move_stack, listed, history, .. } = worker;
        listed.clear();
        listed.extend(cells.iter());
        move_stack.truncate(self.start);
        move_stack.extend(listed.iter().copied().map(evaluator.tables().policy(board, recent)));

        let policies = &mut move_stack[self.start..];
        let (best, mut kept) = (policies.iter().copied().max().unwrap_or(0), 0);
        // Without a branch, which would be unpredictable, or a load that must wait for a store.
        let cells = &mut listed[..policies.len()];
        for index in 0..cells.len() {
            let (cell, policy) = (cells[index], policies[index]);
            (cells[kept], policies[kept]) = (cell, policy);
            kept += usize::from(shortfalls.contains(&(best - policy)));
        }
        move_stack.truncate(self.start + kept);
        evaluator.refine(board, &listed[..kept], &mut move_stack[self.start..]);

        let history = history.bonus(board.turn(), previous);
        let mut total_odds = self.total_odds;
        for (key, &cell) in move_stack[self.start..].iter_mut().zip(&*listed) {
            let rank = *key + history(cell);
            total_odds +=
                1 << ((rank >> POLICY_DOUBLING.ilog2()) + LEAST_DOUBLINGS).clamp(0, MOST_DOUBLINGS);
            *key = rank << CELL_BITS | cell.index() as i32;
        }
        self.next_stage = then;
        self.total_odds = total_odds;
        self.left = kept;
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
