//! Opponent modelling on small boards: which moves give a fallible player the most chances to err.
//!
//! The model wins if it can, else blocks a four, else plays anywhere. An expectimax search gives the
//! probability of beating it, with moves that do not themselves allow a short win.

use std::cmp::Reverse;

use crate::game::{Cell, Color, DIRECTIONS, Position};
use crate::threat::{Board, ThreatLevel};

/// A probability of 1.
const CERTAIN: u32 = 1 << 20;

/// Sorts `moves` by their chance of beating the model, highest first, using at most `nodes`. Ties
/// are broken by [`line_weight`], and then by distance from the centre.
pub fn rank(board: Board, moves: &[Cell], nodes: u64) -> Vec<Cell> {
    let mut search = Expectimax { board, nodes_left: nodes };
    let mut chances = vec![0; moves.len()];
    for depth in 1..=search.board.empty_count().div_ceil(2) {
        match moves.iter().map(|&cell| search.own_move(cell, depth)).collect() {
            Some(deeper) => chances = deeper,
            None => break,
        }
    }
    let mut ranked = Vec::from_iter(moves.iter().copied().zip(chances));
    let position = search.board.position();
    ranked.sort_by_cached_key(|&(cell, chance)| {
        (Reverse((chance, line_weight(position, cell))), off_centre(position, cell))
    });
    ranked.into_iter().map(|(cell, _)| cell).collect()
}

struct Expectimax<'a> {
    board: Board<'a>,
    nodes_left: u64,
}

/// Each method returns the probability of reaching a quick win within `depth` more of our moves, or
/// `None` if the node budget has run out.
impl Expectimax<'_> {
    fn own_turn(&mut self, depth: usize) -> Option<u32> {
        if self.board.quick_win().is_some() {
            return Some(CERTAIN);
        }
        let moves = if depth == 0 { Vec::new() } else { self.legal_moves() };
        moves.into_iter().try_fold(0, |best, cell| Some(best.max(self.own_move(cell, depth)?)))
    }

    fn own_move(&mut self, cell: Cell, depth: usize) -> Option<u32> {
        self.after(cell, |search| {
            if search.board.quick_win().is_some() { Some(0) } else { search.model_turn(depth - 1) }
        })
    }

    fn model_turn(&mut self, depth: usize) -> Option<u32> {
        let mut replies = self.legal_moves();
        let blocks =
            |cell: &Cell| self.board.threat(*cell, !self.board.turn()) == ThreatLevel::Five;
        if replies.iter().any(blocks) {
            replies.retain(blocks);
        }
        let count = replies.len().max(1) as u32;
        let chances =
            replies.into_iter().map(|cell| self.after(cell, |search| search.own_turn(depth)));
        Some(chances.sum::<Option<u32>>()? / count)
    }

    fn after(&mut self, cell: Cell, value: impl FnOnce(&mut Self) -> Option<u32>) -> Option<u32> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        self.board.make(cell);
        let value = value(self);
        self.board.undo();
        value
    }

    fn legal_moves(&self) -> Vec<Cell> {
        self.board.empty_cells().iter().filter(|&cell| self.board.allows(cell)).collect()
    }
}

/// Four times the squared distance from the middle of the board.
fn off_centre(position: &Position, cell: Cell) -> usize {
    let rules = position.rules();
    (2 * cell.row() + 1).abs_diff(rules.rows()).pow(2)
        + (2 * cell.col() + 1).abs_diff(rules.cols()).pow(2)
}

/// The Erdős–Selfridge weight of `cell`: each window of k cells through it that a side can still
/// fill counts 2 to the power of that side's stones in it.
fn line_weight(position: &Position, cell: Cell) -> u64 {
    let (rules, k) = (position.rules(), position.rules().k() as i32);
    let window = |direction, first: i32| {
        (first..first + k)
            .map(|count| rules.step(cell, direction, count))
            .collect::<Option<Vec<Cell>>>()
    };
    let windows = DIRECTIONS
        .into_iter()
        .flat_map(|direction| (1 - k..=0).filter_map(move |first| window(direction, first)));
    let weight = |cells: Vec<Cell>| {
        let [black, white] = Color::BOTH
            .map(|color| cells.iter().filter(|&&it| position.stone(it) == Some(color)).count());
        (u64::from(white == 0) << black) + (u64::from(black == 0) << white)
    };
    windows.map(weight).sum()
}
