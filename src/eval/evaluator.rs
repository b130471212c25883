//! The value of a board and the promise of its moves.

use fearless_simd::Level;

use super::Weights;
use super::network::Tracker;
use super::tables::{Tables, VALUE_GRAIN, features, half_for};
use crate::game::Cell;
use crate::threat::Board;

/// Follows one [`Board`] through a search. It catches up with the board's changes only when asked
/// for a value, which most forcing lines never do.
pub struct Evaluator<'a> {
    tables: &'a Tables,
    /// The tables' sum over the empty cells at each ply caught up with.
    sums: Vec<i64>,
    network: Option<Tracker<'a>>,
}

impl<'a> Evaluator<'a> {
    /// Starts to follow a board on which no move has been made.
    pub fn new(weights: &'a Weights, board: &Board) -> Self {
        debug_assert_eq!(board.ply(), 0);
        let Weights { tables, network } = weights;
        let sum = board.empty_cells().iter().map(|cell| tables.cell(board.codes(cell))).sum();
        let network =
            network.as_ref().map(|network| Tracker::new(network, board.position(), Level::new()));
        Self { tables, sums: vec![sum], network }
    }

    pub fn tables(&self) -> &'a Tables {
        self.tables
    }

    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    /// Must be called after each [`Board::undo`].
    #[inline]
    pub fn undone(&mut self, board: &Board) {
        self.sums.truncate(board.ply() + 1);
        if let Some(network) = &mut self.network
            && network.ply() > board.ply()
        {
            network.undo();
        }
    }

    /// How good the position is for the side to move.
    pub fn value(&mut self, board: &Board) -> i32 {
        let table_value = self.table_value(board);
        self.network_at(board).map_or(table_value, |network| network.value(table_value))
    }

    /// How promising each of `cells` looks, given the last two moves, the later first.
    pub fn policies(
        &mut self,
        board: &Board,
        recent: [Option<Cell>; 2],
        cells: &[Cell],
    ) -> Vec<i32> {
        let mut policies: Vec<i32> =
            cells.iter().copied().map(self.tables.policy(board, recent)).collect();
        self.refine(board, cells, &mut policies);
        policies
    }

    /// Lets the network correct the tables' `policies` of `cells`.
    pub fn refine(&mut self, board: &Board, cells: &[Cell], policies: &mut [i32]) {
        if !self.has_network() {
            return;
        }
        let table_value = self.table_value(board);
        if let Some(network) = self.network_at(board) {
            network.refine(table_value, cells, policies);
        }
    }

    fn network_at(&mut self, board: &Board) -> Option<&Tracker<'a>> {
        let network = self.network.as_mut()?;
        (network.ply()..board.ply()).for_each(|ply| network.make(board.move_at(ply)));
        Some(network)
    }

    fn table_value(&mut self, board: &Board) -> i32 {
        for ply in self.sums.len() - 1..board.ply() {
            let changes = board.changes(ply).iter().map(|change| change.codes());
            let gain: i64 = changes
                .map(|(before, after)| self.tables.cell(after) - self.tables.cell(before))
                .sum();
            self.sums.push(self.sums[ply] + gain);
        }
        let threats = self.tables.table(board.turn())[features::threats_on(board)];
        (half_for(board.turn(), self.sums[board.ply()]) + i32::from(threats)) / VALUE_GRAIN
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::WeightSource;
    use crate::game::{Game, Rule, Rules, notation};
    use crate::threat::Patterns;

    const MOVES: &str = "h8i9h9h10i8g8j7k6j8g11a1i7";

    /// The value of a game's position, and the policy of `cell` there.
    fn judge(game: &Game, cell: Cell) -> (i32, i32) {
        let (patterns, weights) =
            (Patterns::new(game.rules()), WeightSource::BuiltIn.weights(game.rules()));
        let board = Board::new(&patterns, game.position());
        let mut evaluator = Evaluator::new(&weights, &board);
        (evaluator.value(&board), evaluator.policies(&board, game.recent_moves(), &[cell])[0])
    }

    #[test]
    fn the_running_value_equals_one_summed_afresh() {
        for rules in Rule::ALL.iter().map(|&rule| Rules::gomoku(rule)) {
            let mut game = notation::parse_game(rules, MOVES).unwrap();
            let (patterns, weights) = (Patterns::new(rules), WeightSource::BuiltIn.weights(rules));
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
