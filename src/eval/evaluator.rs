//! The value of a board and the promise of its moves.

use super::features::{self, MoveFeatures};
use super::weights::{VALUE_GRAIN, Weights, half_for};
use crate::game::Cell;
use crate::threat::Board;

/// A value of this much multiplies the odds of winning by e.
pub const VALUE_SCALE: i32 = 200;
/// A move whose policy is higher by this much is twice as likely to be the best.
pub const POLICY_DOUBLING: i32 = 32;

/// Follows one [`Board`] through a search. It catches up with the board's changes only when asked
/// for a value, which most forcing lines never do.
pub struct Evaluator<'a> {
    weights: &'a Weights,
    /// The sum over the empty cells at each ply caught up with.
    sums: Vec<i64>,
}

impl<'a> Evaluator<'a> {
    /// Starts to follow a board on which no move has been made.
    pub fn new(weights: &'a Weights, board: &Board) -> Self {
        debug_assert_eq!(board.ply(), 0);
        let sum = board.empty_cells().iter().map(|cell| weights.cell(board.codes(cell))).sum();
        Self { weights, sums: vec![sum] }
    }

    /// Must be called after each [`Board::undo`].
    pub fn undone(&mut self, board: &Board) {
        self.sums.truncate(board.ply() + 1);
    }

    /// How good the position is for the side to move.
    pub fn value(&mut self, board: &Board) -> i32 {
        for ply in self.sums.len() - 1..board.ply() {
            let changes = board.changes(ply).iter().map(|change| change.codes());
            let gain: i64 = changes
                .map(|(before, after)| self.weights.cell(after) - self.weights.cell(before))
                .sum();
            self.sums.push(self.sums[ply] + gain);
        }
        let threats = self.weights.table(board.turn())[features::threats_on(board)];
        (half_for(board.turn(), self.sums[board.ply()]) + i32::from(threats)) / VALUE_GRAIN
    }

    /// How promising each move looks, given the last two moves, the later first.
    #[inline]
    pub fn policy<'b>(
        &self,
        board: &'b Board,
        recent: [Option<Cell>; 2],
    ) -> impl Fn(Cell) -> i32 + use<'a, 'b> {
        let (table, features) =
            (self.weights.table(board.turn()), MoveFeatures::new(board, recent));
        move |cell| features.of(cell).into_iter().map(|feature| i32::from(table[feature])).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Rule, Rules, notation};
    use crate::threat::Patterns;

    const MOVES: &str = "h8i9h9h10i8g8j7k6j8g11a1i7";

    /// The value of a game's position, and the policy of `cell` there.
    fn judge(game: &Game, cell: Cell) -> (i32, i32) {
        let (patterns, weights) = (Patterns::new(game.rules()), Weights::for_rules(game.rules()));
        let board = Board::new(&patterns, game.position());
        let mut evaluator = Evaluator::new(&weights, &board);
        (evaluator.value(&board), evaluator.policy(&board, game.recent_moves())(cell))
    }

    #[test]
    fn the_running_value_equals_one_summed_afresh() {
        for rules in Rule::ALL.iter().map(|&rule| Rules::gomoku(rule)) {
            let mut game = notation::parse_game(rules, MOVES).unwrap();
            let (patterns, weights) = (Patterns::new(rules), Weights::for_rules(rules));
            let mut board = Board::new(&patterns, game.start());
            let mut evaluator = Evaluator::new(&weights, &board);
            game.moves().iter().for_each(|&cell| board.make(cell));
            while !game.moves().is_empty() {
                assert_eq!(evaluator.value(&board), judge(&game, rules.centre()).0);
                game.undo();
                board.undo();
                evaluator.undone(&board);
            }
        }
    }

    #[test]
    fn a_mirrored_game_is_judged_alike() {
        let rules = Rules::gomoku(Rule::Renju);
        let mirror = |cell: Cell| Cell::new(14 - cell.col(), cell.row()).unwrap();
        let game = notation::parse_game(rules, MOVES).unwrap();
        let mut mirrored = Game::new(rules);
        game.moves().iter().for_each(|&cell| mirrored.play(mirror(cell)).unwrap());
        for cell in game.legal_moves().into_iter().step_by(9) {
            assert_eq!(judge(&game, cell), judge(&mirrored, mirror(cell)));
        }
    }
}
