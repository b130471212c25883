//! The value of a board and the policy of its moves, updated incrementally.

use fearless_simd::Level;

use super::model::Weights;
use super::network::Accumulator;
use super::tables::{Tables, VALUE_QUANTIZATION, features, half_for};
use crate::game::{Cell, Color, Move};
use crate::threat::{Board, ThreatLevel};

/// Evaluates one [`Board`] through a search. Updates are lazy: moves are applied only when a value
/// or a policy is asked for, so most forcing lines cost nothing.
pub struct Evaluator<'a> {
    tables: &'a Tables,
    /// The pattern tables' sum over the empty cells, for each ply that is up to date.
    sums: Vec<i64>,
    network: Option<Accumulator<'a>>,
    /// The board's moves that the network has seen.
    applied: Vec<Move>,
}

impl<'a> Evaluator<'a> {
    /// `board` must be at ply 0.
    pub fn new(weights: &'a Weights, board: &Board) -> Self {
        debug_assert_eq!(board.ply(), 0);
        let network = weights.network.as_ref();
        let tables = network.map_or(&weights.tables, |(_, corrected)| corrected);
        let sum = board.empty_cells().iter().map(|cell| tables.cell(board.codes(cell))).sum();
        let network =
            network.map(|(network, _)| Accumulator::new(network, board.position(), Level::new()));
        Self { tables, sums: vec![sum], network, applied: Vec::new() }
    }

    pub fn tables(&self) -> &'a Tables {
        self.tables
    }

    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    /// Must be called after each [`Board::undo`].
    #[inline]
    pub fn on_undo(&mut self, board: &Board) {
        self.sums.truncate(board.ply() + 1);
        if let Some(network) = &mut self.network
            && self.applied.len() > board.ply()
        {
            match self.applied.pop() {
                Some(Move::Pass) => network.null_move(),
                _ => network.undo(),
            }
        }
    }

    /// The evaluation for the side to move.
    pub fn value(&mut self, board: &Board) -> i32 {
        let table_value = self.table_value(board);
        let learned =
            self.network_at(board).map_or(table_value, |network| network.value(table_value));
        learned + late_fouls(board)
    }

    /// The policy logit of each of `cells`, given the last two moves, the latest first.
    pub fn policies(
        &mut self,
        board: &Board,
        recent: [Option<Cell>; 2],
        cells: &[Cell],
    ) -> Vec<i32> {
        let mut policies: Vec<i32> =
            cells.iter().copied().map(self.tables.policy(board, recent)).collect();
        self.add_network_policy(board, cells, &mut policies);
        policies
    }

    /// Turns the pattern tables' `policies` of `cells` into the network's, if there is one.
    pub fn add_network_policy(&mut self, board: &Board, cells: &[Cell], policies: &mut [i32]) {
        if !self.has_network() {
            return;
        }
        let table_value = self.table_value(board);
        if let Some(network) = self.network_at(board) {
            network.add_network_policy(table_value, cells, policies);
        }
    }

    fn network_at(&mut self, board: &Board) -> Option<&mut Accumulator<'a>> {
        let network = self.network.as_mut()?;
        for played in (self.applied.len()..board.ply()).map(|ply| board.move_at(ply)) {
            match played {
                Move::Stone(cell) => network.make(cell),
                Move::Pass => network.null_move(),
            }
            self.applied.push(played);
        }
        Some(network)
    }

    /// The value according to the pattern tables alone.
    pub fn table_value(&mut self, board: &Board) -> i32 {
        for ply in self.sums.len() - 1..board.ply() {
            let changes = board.changes(ply).iter().map(|change| change.codes());
            let gain: i64 = changes
                .map(|(before, after)| self.tables.cell(after) - self.tables.cell(before))
                .sum();
            self.sums.push(self.sums[ply] + gain);
        }
        let threats = self.tables.table(board.turn())[features::threats_on(board)];
        (half_for(board.turn(), self.sums[board.ply()]) + i32::from(threats)) / VALUE_QUANTIZATION
    }
}

/// The only term that is not learned: a penalty for black's permanent fouls on a crowded renju
/// board. If only fouls are left, black must pass, or under Gomocup play one and lose.
fn late_fouls(board: &Board) -> i32 {
    const EACH: i32 = 100;
    let (fouls, rules) =
        (board.threats(Color::Black).count(ThreatLevel::Foul), board.position().rules());
    if fouls == 0 || 3 * board.empty_count() > 2 * rules.cell_count() {
        return 0;
    }
    fouls as i32 * [-EACH, EACH][board.turn()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::WeightSource;
    use crate::eval::network::{HEAD_COUNT, Parameters, head_for};
    use crate::game::{Game, Rule, Rules, notation};
    use crate::threat::{LinePattern, ShapeTables};

    const MOVES: &str = "h8i9h9h10i8g8j7k6j8g11a1i7";

    /// The value of a game's position, and the policy of `cell` there.
    fn evaluate(game: &Game, cell: Cell) -> (i32, i32) {
        let (shape_tables, weights) =
            (ShapeTables::new(game.rules()), WeightSource::BuiltIn.weights(game.rules()));
        let board = Board::new(&shape_tables, game.position());
        let mut evaluator = Evaluator::new(&weights, &board);
        (evaluator.value(&board), evaluator.policies(&board, game.recent_moves(), &[cell])[0])
    }

    #[test]
    fn the_running_value_equals_one_summed_afresh() {
        for rules in Rule::ALL.iter().map(|&rule| Rules::gomoku(rule)) {
            let mut game = notation::parse_game(rules, MOVES).unwrap();
            let (shape_tables, weights) =
                (ShapeTables::new(rules), WeightSource::BuiltIn.weights(rules));
            let mut board = Board::new(&shape_tables, game.start());
            let mut evaluator = Evaluator::new(&weights, &board);
            game.make(Move::Pass).and_then(|()| game.play(Cell::from_index(70))).unwrap();
            for played in game.history() {
                match played.cell() {
                    Some(cell) => board.make(cell),
                    None => board.pass(),
                }
            }
            while !game.moves().is_empty() {
                assert_eq!(evaluator.value(&board), evaluate(&game, rules.centre()).0);
                game.take_back();
                board.undo();
                evaluator.on_undo(&board);
            }
        }
    }

    #[test]
    fn a_network_corrects_its_own_tables_for_its_heads() {
        let plain =
            Parameters::decode(include_bytes!("../../tests/formats/network-1.bin")).unwrap();
        let mut corrected = plain.clone();
        let heads = &mut corrected.numbers[LinePattern::COUNT * plain.channels..];
        let end = (head_for(Rule::Renju, Color::White) + 1) * heads.len() / HEAD_COUNT;
        let corrections = &mut heads[end - features::FEATURE_COUNT..end];
        // Half a logit where there are no threats, and a doubling for each of a move's features.
        corrections[features::threats(0, 0)] = 400;
        corrections[features::VALUE_FEATURES..].fill(64);

        for (rule, moves, gains) in [
            (Rule::Renju, "h8", [100, 5 * 32]),
            (Rule::Renju, "h8i9", [0, 0]),
            (Rule::Freestyle, "h8", [0, 0]),
        ] {
            let game = notation::parse_game(Rules::gomoku(rule), moves).unwrap();
            let shape_tables = ShapeTables::new(game.rules());
            let board = Board::new(&shape_tables, game.position());
            let policy = |tables: &Tables| tables.policy(&board, [None; 2])(Cell::from_index(0));
            let [before, after] = [&plain, &corrected].map(|parameters| {
                let weights = WeightSource::network(parameters).weights(game.rules());
                let mut evaluator = Evaluator::new(&weights, &board);
                [evaluator.table_value(&board), policy(evaluator.tables()), policy(&weights.tables)]
            });
            // The value is rounded towards 0.
            assert!((after[0] - before[0] - gains[0]).abs() <= 1, "{rule} {moves}");
            assert_eq!([after[1] - before[1], after[2] - before[2]], [gains[1], 0]);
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
            assert_eq!(evaluate(&game, cell), evaluate(&mirrored, mirror(cell)));
        }
    }

    #[test]
    fn a_foul_counts_against_black_only_on_a_crowded_renju_board() {
        let worth = |row: &str, rule, turn| {
            let rules = Rules::new(1, row.len(), 5, rule).unwrap();
            let position = notation::parse_diagram(row).unwrap().1.position(rules, Some(turn));
            late_fouls(&Board::new(&ShapeTables::new(rules), &position.unwrap())).signum()
        };
        assert_eq!(worth("xxx.xxo..", Rule::Renju, Color::Black), -1);
        assert_eq!(worth("xxx.xxo..", Rule::Renju, Color::White), 1);
        assert_eq!(worth("xxx.xxo..", Rule::Standard, Color::Black), 0);
        assert_eq!(worth("xxx.xxo..............", Rule::Renju, Color::Black), 0);
    }
}
