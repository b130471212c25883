//! Positions as the network's input features and targets.

use std::collections::HashMap;
use std::f32::consts::LN_2;
use std::ops::Range;

use rand::Rng;
use rand::seq::SliceRandom;

use crate::eval::network::head_for;
use crate::eval::tables::Tables;
use crate::eval::{Evaluator, POLICY_DOUBLING, VALUE_SCALE, Weights};
use crate::game::{Cell, CellSet, Color, Outcome, Position, Rule, Rules};
use crate::threat::{Board, LinePattern, PatternBoard, ShapeTables};
use crate::tools::selfplay::PlayedGame;
use crate::tools::train::targets::{self, Target};

/// One position. The pattern tables' value and policies are logits.
pub struct Sample<'a> {
    pub mover: Color,
    pub head: usize,
    /// The empty cells whose patterns hold a stone. The candidate moves come first, led by the best.
    pub cells: &'a [(Cell, [LinePattern; 4])],
    pub rules: Rules,
    /// One for each candidate move; none if the position has no policy target.
    pub table_policies: &'a [f32],
    pub table_value: f32,
    /// The value target, given that the game is decided.
    pub win_probability: Option<f32>,
    pub is_drawn: bool,
}

struct Entry {
    rules: Rules,
    mover: Color,
    head: usize,
    cells: Range<usize>,
    table_policies: Range<usize>,
    table_value: f32,
    win_probability: Option<f32>,
    is_drawn: bool,
}

#[derive(Default)]
pub struct Samples {
    entries: Vec<Entry>,
    /// The cells of all entries, end to end.
    cells: Vec<(Cell, [LinePattern; 4])>,
    table_policies: Vec<f32>,
    tables: HashMap<Rule, (ShapeTables, Weights)>,
}

impl Samples {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, index: usize) -> Sample<'_> {
        let Entry {
            rules,
            mover,
            head,
            ref cells,
            ref table_policies,
            table_value,
            win_probability,
            is_drawn,
        } = self.entries[index];
        let (cells, table_policies) =
            (&self.cells[cells.clone()], &self.table_policies[table_policies.clone()]);
        Sample { rules, mover, head, cells, table_policies, table_value, win_probability, is_drawn }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.cells.clear();
        self.table_policies.clear();
    }

    pub fn shuffle(&mut self, rng: &mut impl Rng) {
        self.entries.shuffle(rng);
    }

    pub fn add(&mut self, game: &PlayedGame) {
        let (rules, is_drawn) = (game.origin.rules, game.outcome == Outcome::Draw);
        let (shape_tables, weights) = self.tables.entry(rules.rule()).or_insert_with(|| {
            (ShapeTables::new(rules), Weights { tables: Tables::for_rules(rules), network: None })
        });
        let mut board = Board::new(shape_tables, &Position::new(rules));
        let (mut evaluator, mut patterns) =
            (Evaluator::new(weights, &board), PatternBoard::new(board.position()));
        targets::replay(game, &mut board, |board, Target { win_probability, best }| {
            (patterns.ply()..board.ply()).for_each(|ply| patterns.make(board.move_at(ply), |_| ()));
            let moves =
                best.and_then(|best| targets::choices(board, board.nearby_cells::<2, 3>(), best));
            let moves = moves.unwrap_or_default();
            let others =
                board.nearby_cells::<0, 4>().difference(&CellSet::from_iter(moves.iter().copied()));
            let starts = (self.cells.len(), self.table_policies.len());
            self.cells.extend(
                moves.iter().copied().chain(others.iter()).map(|cell| (cell, patterns.of(cell))),
            );
            let policy = weights.tables.policy(board, board.recent_moves());
            let logit = |&cell| policy(cell) as f32 * (LN_2 / POLICY_DOUBLING as f32);
            self.table_policies.extend(moves.iter().map(logit));
            self.entries.push(Entry {
                rules,
                mover: board.turn(),
                head: head_for(rules.rule(), board.turn()),
                cells: starts.0..self.cells.len(),
                table_policies: starts.1..self.table_policies.len(),
                table_value: evaluator.table_value(board) as f32 / VALUE_SCALE as f32,
                // A draw's long run of level scores would teach the value to dismiss threats.
                win_probability: win_probability.filter(|_| !is_drawn),
                is_drawn,
            });
        });
    }
}
