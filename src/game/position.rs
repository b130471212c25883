//! Stones on a board, and whose turn it is.

use super::cell::{Cell, Color, DIRECTIONS, Direction};
use super::cell_set::CellSet;
use super::rules::Rules;

/// Stones on a board and the side to move, without the moves that led there.
///
/// ```
/// use inarow::{Color, Position};
///
/// let position: Position = "tictactoe x../.o./..x".parse()?;
/// assert_eq!(position.stone("b2".parse()?), Some(Color::White));
/// assert_eq!(position.to_string(), "3 3 3 freestyle x../.o./..x white");
/// # Ok::<(), inarow::NotationError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    rules: Rules,
    stones: [CellSet; 2],
    turn: Color,
}

/// An unbroken line of one colour, as the offsets of its two ends from a cell within it.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub first: i32,
    pub last: i32,
}

impl Run {
    pub fn length(self) -> usize {
        (self.last - self.first + 1) as usize
    }
}

impl Position {
    /// The empty board, with black to move.
    pub fn new(rules: Rules) -> Self {
        Self { rules, stones: Default::default(), turn: Color::Black }
    }

    /// The position with these black and white `stones`.
    pub(crate) fn with_stones(rules: Rules, stones: &[impl AsRef<[Cell]>; 2], turn: Color) -> Self {
        let mut position = Self { turn, ..Self::new(rules) };
        for color in Color::BOTH {
            stones[color].as_ref().iter().for_each(|&cell| position.set_stone(cell, Some(color)));
        }
        position
    }

    /// The board size, k and rule.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// Sets the side to move.
    pub fn set_turn(&mut self, color: Color) {
        self.turn = color;
    }

    /// The stone on `cell`, if any.
    pub fn stone(&self, cell: Cell) -> Option<Color> {
        let mut colors = Color::BOTH.into_iter();
        colors.find(|&color| self.stones[color].contains(cell))
    }

    /// Puts a stone on `cell`, or empties it, without checking legality or changing the turn.
    ///
    /// # Panics
    /// If `cell` is off the board.
    pub fn set_stone(&mut self, cell: Cell, stone: Option<Color>) {
        assert!(self.rules.contains(cell), "{cell:?} is off the board");
        for color in Color::BOTH {
            self.stones[color].set(cell, stone == Some(color));
        }
    }

    pub(crate) fn stones(&self, color: Color) -> &CellSet {
        &self.stones[color]
    }

    /// The side to move, as inferred from the stone counts.
    pub(crate) fn turn_by_count(&self) -> Color {
        Color::by_stone_count(self.stones.each_ref().map(CellSet::len))
    }

    pub(crate) fn is_empty(&self, cell: Cell) -> bool {
        self.rules.contains(cell) && self.stone(cell).is_none()
    }

    pub(crate) fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.rules.cells().filter(|&cell| self.stone(cell).is_none())
    }

    pub(crate) fn is_full(&self) -> bool {
        self.empty_cells().next().is_none()
    }

    /// Switches the side to move. Calling it again undoes the pass.
    pub(crate) fn pass(&mut self) {
        self.turn = !self.turn;
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn make(&mut self, cell: Cell) {
        self.stones[self.turn].insert(cell);
        self.turn = !self.turn;
    }

    /// Takes back the last [`make`](Self::make), which was on `cell`.
    pub(crate) fn unmake(&mut self, cell: Cell) {
        self.turn = !self.turn;
        self.stones[self.turn].set(cell, false);
    }

    /// Whether a stone of `color` on `cell`, real or hypothetical, is part of a winning line.
    pub(crate) fn wins_at(&self, cell: Cell, color: Color) -> bool {
        let mut steps = DIRECTIONS.into_iter();
        steps.any(|step| self.winning_run(cell, color, step).is_some())
    }

    /// Whether `color` has a winning line.
    pub(crate) fn has_won(&self, color: Color) -> bool {
        self.stones[color].iter().any(|cell| self.wins_at(cell, color))
    }

    /// The cells of every winning line of `color` through `cell`, possibly with duplicates.
    pub(super) fn winning_cells(&self, cell: Cell, color: Color) -> impl Iterator<Item = Cell> {
        DIRECTIONS.into_iter().flat_map(move |step| {
            let run = self.winning_run(cell, color, step);
            let counts = run.into_iter().flat_map(|run| run.first..=run.last);
            counts.filter_map(move |count| self.rules.step(cell, step, count))
        })
    }

    /// The run of `color` through `cell`, counting `cell` as one of its stones.
    pub(super) fn run(&self, cell: Cell, color: Color, step: Direction) -> Run {
        let reach = |sign: i32| {
            let held = |&count: &i32| self.holds(color, cell, step, sign * count);
            sign * (1..).take_while(held).count() as i32
        };
        Run { first: reach(-1), last: reach(1) }
    }

    /// The run of `color` through `cell`, if it wins.
    pub(crate) fn winning_run(&self, cell: Cell, color: Color, step: Direction) -> Option<Run> {
        let run = self.run(cell, color, step);
        let ends = [run.first - 1, run.last + 1];
        let blocked = ends.iter().all(|&end| self.holds(!color, cell, step, end));
        let (rule, k) = (self.rules.rule(), self.rules.k());
        rule.wins(k, color, run.length(), blocked).then_some(run)
    }

    /// Whether `color` has a stone `count` steps from `from`.
    fn holds(&self, color: Color, from: Cell, step: Direction, count: i32) -> bool {
        let cell = self.rules.step(from, step, count);
        cell.is_some_and(|cell| self.stones[color].contains(cell))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_caro_a_line_of_exactly_k_wins_unless_both_ends_are_blocked() {
        // The stone goes on c1.
        for (row, caro, caro_exact) in [
            ("ox.xo.", false, false),
            ("ox.x.o", true, true),
            (".x.xo.", true, true),
            ("xx.o..", true, true),
            ("ox.xxo", true, false),
        ] {
            for (rule, wins) in [("caro", caro), ("caro-exact", caro_exact)] {
                let position: Position = format!("1 6 3 {rule} {row}").parse().unwrap();
                assert_eq!(
                    position.wins_at("c1".parse().unwrap(), Color::Black),
                    wins,
                    "{position}"
                );
            }
        }
    }

    #[test]
    fn a_direction_counts_rows_downwards_and_columns_to_the_right() {
        let step = |count| Rules::TIC_TAC_TOE.step("c1".parse().unwrap(), (1, -1), count);
        assert_eq!([step(2), step(3), step(-1)], ["a3".parse().ok(), None, None]);
    }
}
