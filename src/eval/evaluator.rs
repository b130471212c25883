//! The value of a board and the promise of its moves.

use super::Weights;
use crate::game::{Cell, Color};
use crate::threat::{Board, Code, Threat};

/// A move whose policy is higher by this much is twice as likely to be the best.
pub const POLICY_DOUBLING: i32 = 32;

/// Follows one [`Board`] through a search. It catches up with the board's changes only when asked
/// for a value, which most forcing lines never do.
#[derive(Clone)]
pub struct Evaluator<'a> {
    weights: &'a Weights,
    /// For each ply caught up with, the sum over the empty cells if black is to move, and if white is.
    sums: Vec<[i32; 2]>,
}

impl<'a> Evaluator<'a> {
    /// Starts to follow a board on which no move has been made.
    pub fn new(weights: &'a Weights, board: &Board) -> Self {
        debug_assert_eq!(board.ply(), 0);
        let mut sums = [0; 2];
        for cell in board.position().empty_cells() {
            add(&mut sums, cell_value(weights, board.codes(cell)), 1);
        }
        Self { weights, sums: vec![sums] }
    }

    /// Must be called after each [`Board::undo`].
    pub fn undone(&mut self, board: &Board) {
        self.sums.truncate(board.ply() + 1);
    }

    /// How good the position is for the side to move.
    pub fn value(&mut self, board: &Board) -> i32 {
        for ply in self.sums.len() - 1..board.ply() {
            let mut sums = self.sums[ply];
            for change in board.changes(ply) {
                let (before, after) = change.codes();
                add(&mut sums, cell_value(self.weights, before), -1);
                add(&mut sums, cell_value(self.weights, after), 1);
            }
            self.sums.push(sums);
        }
        let me = board.turn();
        let (mine, theirs) = (board.threats(me), board.threats(!me));
        let threats =
            Threat::ALL.into_iter().zip(self.weights.threat).map(|(threat, [moving, waiting])| {
                i32::from(mine.has(threat)) * i32::from(moving)
                    - i32::from(theirs.has(threat)) * i32::from(waiting)
            });
        self.sums[board.ply()][me] + threats.sum::<i32>()
    }

    /// How promising a move looks, given the last two moves.
    #[inline]
    pub fn policy(&self, board: &Board, cell: Cell, recent: [Option<Cell>; 2]) -> i32 {
        let (codes, me) = (board.codes(cell), board.turn());
        let urgency = self.weights.urgency[codes[me].index()][0]
            + self.weights.urgency[codes[!me].index()][1];
        let closeness = recent.into_iter().flatten().map(|recent| Weights::closeness(cell, recent));
        i32::from(urgency) + closeness.sum::<i32>()
    }
}

/// What a cell adds for the side to move, if that is black and if it is white.
fn cell_value(weights: &Weights, codes: [Code; 2]) -> [i32; 2] {
    let values = codes.map(|code| weights.value[code.index()].map(i32::from));
    Color::BOTH.map(|mover| values[mover][0] - values[!mover][1])
}

fn add(sums: &mut [i32; 2], values: [i32; 2], sign: i32) {
    sums[0] += sign * values[0];
    sums[1] += sign * values[1];
}
