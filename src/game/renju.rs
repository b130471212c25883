//! The moves that renju forbids to black.

use std::fmt;

use super::Color::Black;
use super::cell::{Cell, DIRECTIONS, Direction, Move};
use super::position::{Position, Run};

/// A foul needs at least this many black stones within reach. Most cells have fewer, which makes
/// this a cheap first test.
const MIN_FOUL_STONES: u32 = 4;
/// The distance to the far end of a five, and to the cell beyond it that could make it an overline.
pub const FOUL_REACH: i32 = 5;

/// Why renju forbids a move to black. A move that makes exactly five is never a foul.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Foul {
    /// Six or more in a row.
    Overline,
    /// Two fours, which may share a line.
    DoubleFour,
    /// Two threes that can each become a straight four.
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overline => "overline",
            Self::DoubleFour => "double four",
            Self::DoubleThree => "double three",
        })
    }
}

impl Position {
    /// The foul that the side to move would commit by playing on the empty `cell`, if any.
    pub fn foul(&self, cell: Cell) -> Option<Foul> {
        let applies = self.rules().rule().restricts(self.turn()) && self.is_empty(cell);
        applies.then(|| foul(self, cell, &mut drop)).flatten()
    }

    /// The cells besides `cell` on which the test for a foul there tries a black stone. There are
    /// none unless the move makes two apparent threes. The test reads only the four lines through
    /// `cell` and through these cells, as far as [`FOUL_REACH`].
    pub(crate) fn foul_probes(&self, cell: Cell) -> Vec<Cell> {
        let mut probes = Vec::new();
        foul(self, cell, &mut |probe| probes.push(probe));
        probes
    }

    /// The empty cells that are not fouls for the side to move. Ignores whether the game is over.
    pub(crate) fn playable_cells(&self) -> impl Iterator<Item = Cell> {
        self.empty_cells().filter(|&cell| self.foul(cell).is_none())
    }

    /// Whether there are empty cells, but all are forbidden to the side to move.
    pub(crate) fn must_pass(&self) -> bool {
        self.playable_cells().next().is_none() && !self.is_full()
    }

    /// Turns a line of `stones` into moves, inserting a pass wherever black has only fouls left.
    pub fn with_passes(&self, stones: &[Cell]) -> Vec<Move> {
        let (mut position, mut moves) = (self.clone(), Vec::new());
        for &cell in stones {
            if position.must_pass() {
                position.pass();
                moves.push(Move::Pass);
            }
            position.make(cell);
            moves.push(Move::Stone(cell));
        }
        moves
    }
}

/// The foul that a black stone on the empty `cell` would commit, whoever is to move.
fn foul(position: &Position, cell: Cell, on_probe: &mut dyn FnMut(Cell)) -> Option<Foul> {
    if stones_in_reach(position, cell) < MIN_FOUL_STONES {
        return None;
    }
    let lengths = DIRECTIONS.map(|step| position.run(cell, Black, step).length());
    if lengths.contains(&5) {
        return None;
    }
    if lengths.iter().any(|&length| length > 5) {
        return Some(Foul::Overline);
    }

    let mut after = position.clone();
    after.set_stone(cell, Some(Black));
    let lines = DIRECTIONS.map(|step| LineThrough { position: &after, cell, step });
    if lines.iter().map(LineThrough::fours).sum::<usize>() >= 2 {
        return Some(Foul::DoubleFour);
    }

    let mut allowed = |next: Cell| {
        on_probe(next);
        !after.wins_at(next, Black) && foul(&after, next, on_probe).is_none()
    };
    let looks_like_three = |line: &&LineThrough| line.straight_four_moves().next().is_some();
    let is_three = |line: &&LineThrough| line.straight_four_moves().any(&mut allowed);
    // A three counts only if the move that makes it a straight four is itself legal. That test is
    // recursive and costly, so it runs only if two lines look like threes.
    let double_three = lines.iter().filter(looks_like_three).count() >= 2
        && lines.iter().filter(is_three).nth(1).is_some();
    double_three.then_some(Foul::DoubleThree)
}

/// Counts the black stones that could share a five with the empty `cell`.
fn stones_in_reach(position: &Position, cell: Cell) -> u32 {
    let (rows, column) = (position.stones(Black).rows(), 1u32 << cell.col());
    let count =
        |row: usize, columns: u32| rows.get(row).map_or(0, |bits| (bits & columns).count_ones());
    let at_distance = |distance: usize| {
        let sides = column << distance | column >> distance;
        count(cell.row().wrapping_sub(distance), sides | column)
            + count(cell.row(), sides)
            + count(cell.row() + distance, sides | column)
    };
    (1..5).map(at_distance).sum()
}

/// One of the four lines through a black stone.
struct LineThrough<'a> {
    position: &'a Position,
    cell: Cell,
    step: Direction,
}

impl LineThrough<'_> {
    fn fours(&self) -> usize {
        let run = self.position.run(self.cell, Black, self.step);
        let fives = self.extensions(run).filter(|(_, run)| run.length() == 5);
        // A straight four makes five at both ends, but counts as one four.
        fives.take(if run.length() == 4 { 1 } else { 2 }).count()
    }

    /// The moves that make a straight four (one that makes five at both ends) with the stone.
    fn straight_four_moves(&self) -> impl Iterator<Item = Cell> {
        let run = self.position.run(self.cell, Black, self.step);
        let is_straight_four = |run: Run| {
            let fives = self.extensions(run).filter(|(_, run)| run.length() == 5);
            run.length() == 4 && fives.count() == 2
        };
        self.extensions(run).filter_map(move |(next, run)| is_straight_four(run).then_some(next))
    }

    /// Each empty cell at an end of `run`, with the run that a black stone there would make.
    fn extensions(&self, run: Run) -> impl Iterator<Item = (Cell, Run)> {
        [run.first - 1, run.last + 1].into_iter().filter_map(move |end| {
            let next = self.position.rules().step(self.cell, self.step, end)?;
            self.position.is_empty(next).then(|| {
                let beyond = self.position.run(next, Black, self.step);
                let first = run.first.min(end + beyond.first);
                let last = run.last.max(end + beyond.last);
                (next, Run { first, last })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Foul::*;
    use super::*;
    use crate::game::{Color, Rule, Rules};

    /// Black's foul on the centre, given lines through it in which `*` marks the centre.
    fn foul_of(lines: &[(Direction, &str)], more_black: &[&str]) -> Option<Foul> {
        let rules = Rules::gomoku(Rule::Renju);
        let mut position = Position::new(rules);
        for &(step, line) in lines {
            for (symbol, count) in line.chars().zip(-(line.find('*').unwrap() as i32)..) {
                let stone = "xo".find(symbol).map(|it| Color::BOTH[it]);
                position.set_stone(rules.step(rules.centre(), step, count).unwrap(), stone);
            }
        }
        more_black.iter().for_each(|it| position.set_stone(it.parse().unwrap(), Some(Black)));
        position.foul(rules.centre())
    }

    #[test]
    fn two_lines_make_a_foul_if_both_are_threes_or_both_are_fours() {
        let threes = ["*xx", "xx*", "x*x", "*x.x", "x.x*", "*.xx", "xx.*", "x.*x", "o..x*x.o"];
        let fours = ["*xxx", "ox*xx", "xxx.*", "*x.xx"];
        // Blocked, too cramped for a straight four, or able to make only an overline.
        let neither = ["*x", "o*xx", "o.x*x.o", "x..x*x..x", "oxx*xo", "x.xx*x.x"];
        let kinds =
            [(&threes[..], Some(DoubleThree)), (&fours, Some(DoubleFour)), (&neither, None)];
        let shapes = kinds.map(|(lines, foul)| lines.iter().map(move |&line| (line, foul)));
        let shapes = Vec::from_iter(shapes.into_iter().flatten());
        for (first, second) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            for &(one, foul) in &shapes {
                for &(other, other_foul) in &shapes {
                    let lines = [(DIRECTIONS[first], one), (DIRECTIONS[second], other)];
                    let expected = foul.filter(|_| foul == other_foul);
                    assert_eq!(foul_of(&lines, &[]), expected, "{lines:?}");
                }
            }
        }
    }

    #[test]
    fn one_line_can_make_a_foul_but_a_five_never_does() {
        for step in DIRECTIONS {
            for line in ["x.x*x.x", "xx.*x.xx", "xxx.*.xxx"] {
                assert_eq!(foul_of(&[(step, line)], &[]), Some(DoubleFour), "{line}");
            }
            assert_eq!(foul_of(&[(step, "xx*xxx")], &[]), Some(Overline));
        }
        assert_eq!(foul_of(&[((0, 1), "xx*xxx"), ((1, 0), "xx*xx")], &[]), None);
        assert_eq!(DoubleFour.to_string(), "double four");
    }

    #[test]
    fn a_three_counts_only_if_black_may_make_it_a_straight_four() {
        // The row needs j8, which the extra stones turn into an overline or a five.
        let lines = [((0, 1), "*x.x"), ((1, 0), "x*x")];
        assert_eq!(foul_of(&lines, &[]), Some(DoubleThree));
        assert_eq!(foul_of(&lines, &["j5", "j6", "j7", "j9", "j10"]), None);
        assert_eq!(foul_of(&lines, &["j5", "j6", "j7", "j9"]), None);
    }

    #[test]
    fn a_pass_is_inserted_where_black_has_only_fouls_left() {
        let position: Position = "1 7 5 renju xxx.xx. white".parse().unwrap();
        let stones = ["g1", "d1"].map(|name| name.parse().unwrap());
        let expected = [Move::Stone(stones[0]), Move::Pass, Move::Stone(stones[1])];
        assert_eq!(position.with_passes(&stones), expected);
    }
}
