//! Checks on a position represented by its *lines*: the hypergraph of its winning sets.
//!
//! In freestyle the lines describe the whole game (Maker-Maker): whoever first fills one wins, and
//! a stone outside all lines is a pass, which is never better than a move. Under the other rules
//! they support only Maker-Breaker proofs, which rely on every win filling some line.

use std::cmp::Reverse;
use std::iter;

use super::flaw::Flaw;
use super::stones::SHORT_FOURS;
use crate::game::{CELL_COUNT, Cell, CellSet, Color, DIRECTIONS, MAX_SIDE, Position};

/// The potential 1, in fixed point.
const ONE: u64 = 1 << MAX_SIDE;

#[derive(Clone)]
pub struct Lines {
    /// Each side's lines, sorted by straight.
    lines: [Vec<Line>; 2],
    empty: CellSet,
    turn: Color,
}

impl Lines {
    pub fn of(position: &Position) -> Self {
        let lines = Color::BOTH.map(|color| open_lines(position, color));
        Self { lines, empty: position.empty_cells().collect(), turn: position.turn() }
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn all(&self) -> impl Iterator<Item = (Color, Line)> {
        let of = |color: Color| self.lines[color].iter().map(move |&line| (color, line));
        Color::BOTH.into_iter().flat_map(of)
    }

    pub fn is_board_full(&self) -> bool {
        self.empty.is_empty()
    }

    pub fn has_any(&self, color: Color) -> bool {
        !self.lines[color].is_empty()
    }

    pub fn pass(&mut self) {
        self.turn = !self.turn;
    }

    pub fn drop_lines_of(&mut self, color: Color) {
        self.lines[color].clear();
    }

    /// Plays a move, and says whether it wins.
    pub fn play(&mut self, cell: Cell) -> Result<bool, Flaw> {
        if !self.empty.contains(cell) {
            return Err(Flaw::Illegal(cell));
        }
        self.empty.set(cell, false);
        let mover = self.turn;
        self.turn = !mover;
        self.lines[!mover].retain(|line| !line.holds(cell));
        fill(&mut self.lines[mover], cell);
        Ok(self.lines[mover].iter().any(|line| line.is_filled()))
    }

    /// Finds a move that is not listed, does not lose to a short VCF, and is not dominated by a
    /// listed move.
    pub fn uncovered(&self, listed: &[Cell]) -> Option<Cell> {
        // Neither side has time to fill a longer line before a short VCF ends.
        let mut short = self.clone();
        short.lines.iter_mut().for_each(|it| it.retain(|line| line.len() <= SHORT_FOURS + 1));
        let urgent = short.live_cells();
        let loses = |cell| short.after(cell).is_some_and(|next| next.has_short_vcf(SHORT_FOURS));
        let pass_loses = Self { turn: !self.turn, ..short.clone() }.has_short_vcf(SHORT_FOURS);

        let is_covered = |cell| {
            listed.contains(&cell)
                || if urgent.contains(cell) { loses(cell) } else { pass_loses }
                || self.dominators(cell).any(|better| listed.contains(&better))
        };
        self.live_cells().iter().find(|&cell| !is_covered(cell))
    }

    /// The Erdős–Selfridge criterion: whether a greedy defender blocks every line.
    pub fn has_low_potential(&self, attacker: Color) -> bool {
        let potential: u64 = self.lines[attacker].iter().map(|line| ONE >> line.len()).sum();
        potential < if self.turn == attacker { ONE / 2 } else { ONE }
    }

    /// That greedy defender's move: the cell whose lines have the most potential.
    pub fn best_block(&self, attacker: Color) -> Option<Cell> {
        let mut potentials = vec![0; CELL_COUNT];
        for line in &self.lines[attacker] {
            line.cells().for_each(|cell| potentials[cell.index()] += ONE >> line.len());
        }
        self.live_cells().iter().min_by_key(|cell| Reverse(potentials[cell.index()]))
    }

    /// Drops the attacker's lines that touch `pairs`. Each such line must contain a whole pair.
    pub fn pair_off(&mut self, attacker: Color, pairs: &[[Cell; 2]]) -> Result<(), Flaw> {
        let mut paired = CellSet::default();
        for &cell in pairs.as_flattened() {
            if paired.contains(cell) {
                return Err(Flaw::PairedTwice(cell));
            }
            paired.insert(cell);
        }
        let touch = |line: &Line| line.cells().find(|&cell| paired.contains(cell));
        let holds_pair = |line: &Line| pairs.iter().any(|&[a, b]| line.holds(a) && line.holds(b));
        let lines = &mut self.lines[attacker];
        if let Some(cell) = lines.iter().filter(|line| !holds_pair(line)).find_map(touch) {
            return Err(Flaw::Unpaired(cell));
        }
        lines.retain(|line| touch(line).is_none());
        Ok(())
    }

    /// Keeps the attacker's lines that are connected to `cell`, and returns a copy with the others.
    pub fn split_off(&mut self, attacker: Color, cell: Cell) -> Self {
        let mut component = CellSet::from_iter([cell]);
        let touches =
            |line: &Line, component: &CellSet| line.cells().any(|it| component.contains(it));
        let mut others = self.clone();
        let rest = &mut others.lines[attacker];
        while let Some(index) = rest.iter().position(|line| touches(line, &component)) {
            component.extend(rest.remove(index).cells());
        }
        self.lines[attacker].retain(|line| touches(line, &component));
        others
    }

    /// The cells that lie on some line of either side.
    pub fn live_cells(&self) -> CellSet {
        self.all().flat_map(|(_, line)| line.cells()).collect()
    }

    /// The cells that lie on every line through `cell`, and so are at least as good for either side.
    pub fn dominators(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let through = self.all().map(|(_, line)| line).filter(|line| line.holds(cell));
        through.reduce(Line::shared).into_iter().flat_map(Line::cells)
    }

    /// The position after a move, or `None` if the move wins.
    fn after(&self, cell: Cell) -> Option<Self> {
        let mut next = self.clone();
        matches!(next.play(cell), Ok(false)).then_some(next)
    }

    /// The cells of `color`'s lines that lack exactly `len` stones.
    fn cells_of_lines(&self, color: Color, len: usize) -> CellSet {
        let lines = self.lines[color].iter().filter(|line| line.len() == len);
        lines.flat_map(|line| line.cells()).collect()
    }

    /// Whether the side to move has a VCF of at most `fours` fours.
    fn has_short_vcf(&self, fours: usize) -> bool {
        let me = self.turn;
        let wins = |next: Self| {
            let fives = next.cells_of_lines(me, 1);
            let block_fails =
                |block| next.after(block).is_some_and(|it| it.has_short_vcf(fours - 1));
            next.cells_of_lines(!me, 1).is_empty() && fives.iter().next().is_some_and(block_fails)
        };
        !self.cells_of_lines(me, 1).is_empty()
            || fours > 0
                && self.cells_of_lines(me, 2).iter().filter_map(|it| self.after(it)).any(wins)
    }
}

/// A whole row, column or diagonal: an index into [`DIRECTIONS`], and a number among the straights
/// in that direction.
type Straight = (u8, u8);

/// A winning set, reduced to its empty cells. All lie on one straight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Line {
    straight: Straight,
    /// One bit per cell along the straight.
    places: u32,
}

impl Line {
    /// The line that contains only `cell`.
    fn at(cell: Cell, direction: u8) -> Self {
        let (row, col) = (cell.row(), cell.col());
        let (number, place) = match direction {
            0 => (row, col),
            1 => (col, row),
            2 => (MAX_SIDE + row - col, col),
            _ => (row + col, col),
        };
        Self { straight: (direction, number as u8), places: 1 << place }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let (direction, number) = (self.straight.0, usize::from(self.straight.1));
        let rests = iter::successors(Some(self.places), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| {
            let place = rest.trailing_zeros() as usize;
            let (row, col) = match direction {
                0 => (number, place),
                1 => (place, number),
                2 => (number + place - MAX_SIDE, place),
                _ => (number - place, place),
            };
            Cell::from_index(row * MAX_SIDE + col)
        })
    }

    pub fn len(self) -> usize {
        self.places.count_ones() as usize
    }

    fn holds(self, cell: Cell) -> bool {
        Self::at(cell, self.straight.0).is_part_of(self)
    }

    fn is_filled(self) -> bool {
        self.places == 0
    }

    /// The intersection of two lines on one straight. It is empty for different straights, which
    /// share at most one cell.
    fn shared(self, other: Self) -> Self {
        let places = if self.straight == other.straight { self.places & other.places } else { 0 };
        Self { places, ..self }
    }

    fn is_part_of(self, other: Self) -> bool {
        self.straight == other.straight && self.places & !other.places == 0
    }
}

/// The minimal winning sets of `color`, sorted by straight.
fn open_lines(position: &Position, color: Color) -> Vec<Line> {
    let starts = position.rules().cells().flat_map(|cell| (0..4).map(move |it| (cell, it)));
    let mut lines: Vec<Line> = starts
        .filter_map(|(cell, direction)| open_line(position, color, cell, direction))
        .collect();
    lines.sort_by_key(|line| line.straight);
    without_redundant(&lines)
}

/// The empty cells among the k from `start`, if `color` could still win by filling them.
fn open_line(position: &Position, color: Color, start: Cell, direction: u8) -> Option<Line> {
    let (rules, step) = (position.rules(), DIRECTIONS[usize::from(direction)]);
    let k = rules.k();
    let mut line = Line { places: 0, ..Line::at(start, direction) };
    for count in 0..k as i32 {
        let cell = rules.step(start, step, count)?;
        match position.stone(cell) {
            None => line.places |= Line::at(cell, direction).places,
            Some(owner) if owner == color => {}
            Some(_) => return None,
        }
    }
    let ends = [-1, k as i32].map(|count| position.stone(rules.step(start, step, count)?));
    let length = k + usize::from(ends.contains(&Some(color)));
    rules.rule().wins(k, color, length, ends == [Some(!color); 2]).then_some(line)
}

/// Removes `cell` from `lines`, which are sorted by straight.
fn fill(lines: &mut Vec<Line>, cell: Cell) {
    for stone in (0..4).map(|direction| Line::at(cell, direction)) {
        let start = lines.partition_point(|line| line.straight < stone.straight);
        let end = lines.partition_point(|line| line.straight <= stone.straight);
        lines[start..end].iter_mut().for_each(|line| line.places &= !stone.places);
        lines.splice(start..end, without_redundant(&lines[start..end]));
    }
}

/// Removes duplicates, and supersets of another line: the smaller line is always filled first.
fn without_redundant(lines: &[Line]) -> Vec<Line> {
    let mut kept = Vec::with_capacity(lines.len());
    for straight in lines.chunk_by(|a, b| a.straight == b.straight) {
        for (index, &line) in straight.iter().enumerate() {
            let holds_smaller = straight.iter().any(|&it| it != line && it.is_part_of(line));
            if !holds_smaller && !straight[..index].contains(&line) {
                kept.push(line);
            }
        }
    }
    kept
}
