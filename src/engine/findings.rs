//! Converting the results of searches and of the solver into book values.

use crate::book::{BookValue, Finding};
use crate::game::{Cell, Outcome, Position, Rule};
use crate::search::{Info, Score, exact_depth};
use crate::solve::{Solution, SolveScope};

/// The results to store for one position.
#[derive(Default)]
pub struct Findings {
    /// The value of the position itself, which is known only if all moves were searched.
    pub position: Option<Finding>,
    pub moves: Vec<(Cell, BookValue)>,
}

impl Findings {
    /// `covers_all` means that no other legal move is better than the best of `moves`.
    pub fn of_moves(moves: Vec<(Cell, BookValue)>, covers_all: bool) -> Self {
        let value =
            BookValue::best_of(moves.iter().map(|&(_, value)| value)).filter(|_| covers_all);
        let best = moves.iter().rev().max_by_key(|(_, value)| value.rank()).map(|&(cell, _)| cell);
        Self { position: value.map(|value| Finding::new(value, best)), moves }
    }

    /// Takes the last `lines` of a search of `root`. `is_complete` means that no limit interrupted
    /// the last iteration.
    pub fn of_search(root: &Position, lines: &[Info], covers_all: bool, is_complete: bool) -> Self {
        let nodes = lines.iter().map(|line| line.nodes).max().unwrap_or(0);
        let exact_depth = exact_depth(root).filter(|_| is_complete);
        let value = |line: &Info| match line.score {
            Score::Cp(_) if line.depth == 0 => None,
            Score::Cp(0) if exact_depth.is_some_and(|depth| line.depth >= depth) => {
                Some(BookValue::Draw)
            }
            score => Some(BookValue::of_search(score, nodes, line.depth)),
        };
        let has_best = lines.first().and_then(value).is_some();
        let moves = lines.iter().filter_map(|line| Some((*line.pv.first()?, value(line)?)));
        Self::of_moves(moves.collect(), covers_all && has_best)
    }

    pub fn of_solution(root: &Position, solution: &Solution, scope: SolveScope) -> Self {
        // Except in caro, each four has only one defence, so the line gives the exact length of the
        // win.
        let is_forced = scope == SolveScope::Fours
            && !solution.pv.is_empty()
            && !matches!(root.rules().rule(), Rule::Caro | Rule::CaroExact);
        let value = |outcome, cell: Option<Cell>| match proven(root, outcome) {
            BookValue::Win(_) if cell.is_some_and(|it| root.wins_at(it, root.turn())) => {
                BookValue::Win(1)
            }
            BookValue::Win(_) if is_forced && cell == solution.best => {
                BookValue::Win(root.with_passes(&solution.pv).len() as u32)
            }
            value => value,
        };
        let best = solution.best.map(|cell| (cell, solution.value));
        let moves = best.iter().chain(&solution.moves);
        let position = solution.value.ok().map(|outcome| value(outcome, solution.best));
        Self {
            position: position.map(|value| Finding::new(value, solution.best)),
            moves: moves
                .filter_map(|&(cell, it)| Some((cell, value(it.ok()?, Some(cell)))))
                .collect(),
        }
    }

    /// Whether the results are valid with or without black's right to pass. A pass is forced only
    /// on a crowded board, where every empty cell can be forbidden.
    pub fn is_far_from_pass(&self, root: &Position) -> bool {
        let plies = self.moves.iter().map(|(_, value)| match value.score() {
            Score::Win(plies) | Score::Loss(plies) => plies as usize,
            Score::Cp(_) => 0,
        });
        let left = root.empty_cells().count().saturating_sub(plies.max().unwrap_or(0));
        root.rules().rule() != Rule::Renju || 2 * left > root.rules().cell_count()
    }
}

/// The book value of an outcome that the solver proved for `root`. The solver does not count plies,
/// so the length is the longest possible.
pub fn proven(root: &Position, outcome: Outcome) -> BookValue {
    // A win takes an odd number of plies, and a loss an even one. In renju black may pass.
    let plies =
        root.empty_cells().count() as u32 * if root.rules().rule() == Rule::Renju { 2 } else { 1 };
    match outcome {
        Outcome::Draw => BookValue::Draw,
        Outcome::Win(winner) if winner == root.turn() => BookValue::Win((plies - 1) | 1),
        Outcome::Win(_) => BookValue::Loss(plies & !1),
    }
}
