//! Staged move generation and ordering.

use std::ops::Range;

use super::worker::Worker;
use crate::eval::POLICY_DOUBLING;
use crate::game::{CELL_COUNT, Cell, CellSet};

const CELL_BITS: u32 = CELL_COUNT.ilog2();
/// The softmax's terms are rounded to powers of two, whose exponents are offset by this much.
const MIN_DOUBLINGS: i32 = 24;
const MAX_DOUBLINGS: i32 = 52;
/// As `gaps_to_best`, keeps every move.
const ALL: Range<i32> = 0..i32::MAX;

#[derive(Clone, Copy)]
pub struct PickedMove {
    pub cell: Cell,
    /// The negative logarithm of the move's probability: [`POLICY_DOUBLING`] for each halving.
    pub neg_log_policy: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    /// The forced replies if there are any, else the candidate moves within the policy margin.
    Likely,
    /// The other candidate moves. This stage and the next are reached only while every move loses.
    Unlikely {
        policy_margin: i32,
    },
    Remote,
    Done,
}

/// Yields each legal move once, generating each stage only when it is reached. Its move list lives
/// on the worker's move stack until [`release`](Self::release).
pub struct MovePicker<'a> {
    next_stage: Stage,
    tt_move: Option<Cell>,
    forced: Option<&'a CellSet>,
    /// The `Likely` stage holds the moves whose table policy is within this margin of the best.
    policy_margin: Option<i32>,
    start: usize,
    left: usize,
    /// The sort key of the last move yielded. A key has the move's score in its high bits and the
    /// cell in its low bits, so keys are unique.
    last_key: i32,
    /// The softmax's denominator, over the moves generated so far.
    total_odds: u64,
}

impl<'a> MovePicker<'a> {
    /// `defences` are the board's forced replies. With a `policy_margin`, the moves outside it are
    /// generated only if all those within it lose.
    pub fn new(
        worker: &Worker,
        tt_move: Option<Cell>,
        defences: Option<&'a (usize, CellSet)>,
        policy_margin: Option<i32>,
    ) -> Self {
        Self {
            next_stage: Stage::TtMove,
            tt_move: tt_move.filter(|&cell| worker.board.position().is_empty(cell)),
            forced: defences.map(|(_, cells)| cells),
            // The extra stage only saves time when the network rates the moves.
            policy_margin: policy_margin.filter(|_| worker.evaluator.has_network()),
            start: worker.move_stack.len(),
            left: 0,
            last_key: 0,
            total_odds: 0,
        }
    }

    /// Pops its move list from the move stack.
    pub fn release(self, worker: &mut Worker) {
        worker.move_stack.truncate(self.start);
    }

    /// `losing` means that every move so far loses, which opens the later stages.
    pub fn next(&mut self, worker: &mut Worker, losing: bool) -> Option<PickedMove> {
        loop {
            let pick = match self.next_stage {
                _ if self.left > 0 => Some(self.take_best(&worker.move_stack[self.start..]))
                    .filter(|pick| Some(pick.cell) != self.tt_move),
                Stage::TtMove => {
                    self.next_stage = Stage::Likely;
                    self.tt_move.map(|cell| PickedMove { cell, neg_log_policy: 0 })
                }
                Stage::Likely => {
                    if let Some(cells) = self.forced {
                        self.list(worker, cells, ALL, Stage::Done);
                    } else if let Some(policy_margin) = self.policy_margin {
                        self.list(
                            worker,
                            &near(worker),
                            0..policy_margin,
                            Stage::Unlikely { policy_margin },
                        );
                    } else {
                        self.list(worker, &near(worker), ALL, Stage::Remote);
                    }
                    None
                }
                Stage::Unlikely { policy_margin } if losing => {
                    self.list(worker, &near(worker), policy_margin..ALL.end, Stage::Remote);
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

    /// Generates one stage: scores each of `cells` whose gap to the best table policy is in the
    /// range `gaps_to_best`.
    fn list(
        &mut self,
        worker: &mut Worker,
        cells: &CellSet,
        gaps_to_best: Range<i32>,
        then: Stage,
    ) {
        let (recent, key) = (worker.recent_moves(), worker.history_key(self.forced.is_some()));
        let Worker { board, evaluator, move_stack, listed, history, .. } = worker;
        listed.clear();
        listed.extend(cells.iter());
        move_stack.truncate(self.start);
        move_stack.extend(listed.iter().copied().map(evaluator.tables().policy(board, recent)));

        let policies = &mut move_stack[self.start..];
        let (best, mut kept) = (policies.iter().copied().max().unwrap_or(0), 0);
        // Filters in place without a branch, which would often be mispredicted.
        let cells = &mut listed[..policies.len()];
        for index in 0..cells.len() {
            let (cell, policy) = (cells[index], policies[index]);
            (cells[kept], policies[kept]) = (cell, policy);
            kept += usize::from(gaps_to_best.contains(&(best - policy)));
        }
        move_stack.truncate(self.start + kept);
        evaluator.add_network_policy(board, &listed[..kept], &mut move_stack[self.start..]);

        let history = history.bonus(key);
        let mut total_odds = self.total_odds;
        for (key, &cell) in move_stack[self.start..].iter_mut().zip(&*listed) {
            let rank = *key + history(cell);
            total_odds +=
                1 << ((rank >> POLICY_DOUBLING.ilog2()) + MIN_DOUBLINGS).clamp(0, MAX_DOUBLINGS);
            *key = rank << CELL_BITS | cell.index() as i32;
        }
        self.next_stage = then;
        self.total_odds = total_odds;
        self.left = kept;
        self.last_key = 1 << 30;
    }

    /// Selects the next best move, which is quicker than sorting since few moves are ever searched.
    /// For keys already taken the subtraction wraps to a huge gap, so the loop needs no branch and
    /// vectorises.
    fn take_best(&mut self, keys: &[i32]) -> PickedMove {
        let ceiling = self.last_key - 1;
        let gap = keys.iter().fold(u32::MAX, |gap, &key| gap.min((ceiling - key) as u32));
        self.last_key = ceiling - gap as i32;
        self.left -= 1;
        // The terms were rounded down, by half a doubling on average.
        let total =
            POLICY_DOUBLING * (log2_sixteenths(self.total_odds) + 8 - 16 * MIN_DOUBLINGS) / 16;
        PickedMove {
            cell: Cell::from_index(self.last_key as usize),
            neg_log_policy: (total - (self.last_key >> CELL_BITS)).max(0),
        }
    }
}

fn near(worker: &Worker) -> CellSet {
    worker.board.nearby_cells::<2, 3>()
}

/// 16 times the binary logarithm: exact at powers of two, and linear between them.
pub fn log2_sixteenths(number: u64) -> i32 {
    let whole = number.ilog2();
    16 * whole as i32 + (number << (63 - whole) >> 59) as i32 - 16
}
