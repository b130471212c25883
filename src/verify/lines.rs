//! Checks on a position given by its *lines*: for each way left to win, the cells still to fill.
//!
//! In freestyle the lines are the whole game: whoever fills one first wins, and a stone outside
//! them is a pass, which is never better than a move. Under the other rules they serve a defender
//! who only blocks, since every win still fills one.

use std::iter;

use super::flaw::Flaw;
use super::stones::SHORT_FOURS;
use crate::game::{Cell, CellSet, Color, DIRECTIONS, MAX_SIDE, Position};

/// A whole row, column or diagonal: which of the [`DIRECTIONS`], and which one of those.
type Straight = (u8, u8);

/// Some cells of one straight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Line {
    straight: Straight,
    places: u32,
}

impl Line {
    /// The line of `cell` alone.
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

    fn len(self) -> usize {
        self.places.count_ones() as usize
    }

    fn holds(self, cell: Cell) -> bool {
        Self::at(cell, self.straight.0).is_part_of(self)
    }

    fn is_part_of(self, other: Self) -> bool {
        self.straight == other.straight && self.places & !other.places == 0
    }
}

#[derive(Clone)]
pub struct Lines {
    /// Each side's, with those of one straight side by side.
    lines: [Vec<Line>; 2],
    empty: CellSet,
    turn: Color,
}

impl Lines {
    pub fn of(position: &Position) -> Self {
        let lines = Color::BOTH.map(|color| {
            let starts = position.rules().cells().flat_map(|cell| (0..4).map(move |it| (cell, it)));
            let open = starts.filter_map(|(cell, it)| open_line(position, color, cell, it));
            let mut lines: Vec<Line> = open.collect();
            lines.sort_by_key(|line| line.straight);
            without_redundant(&lines)
        });
        Self { lines, empty: position.empty_cells().collect(), turn: position.turn() }
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn all(&self) -> impl Iterator<Item = (Color, Line)> {
        let of = |color: Color| self.lines[color].iter().map(move |&line| (color, line));
        Color::BOTH.into_iter().flat_map(of)
    }

    pub fn has_any(&self, color: Color) -> bool {
        !self.lines[color].is_empty()
    }

    pub fn give_up(&mut self, color: Color) {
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
        for line in self.lines[mover].iter_mut().filter(|line| line.holds(cell)) {
            line.places ^= Line::at(cell, line.straight.0).places;
        }
        self.lines[mover] = without_redundant(&self.lines[mover]);
        Ok(self.lines[mover].iter().any(|line| line.places == 0))
    }

    /// A move outside `listed` that neither loses shortly nor is dominated by one of them.
    pub fn uncovered(&self, listed: &[Cell]) -> Option<Cell> {
        // Neither side gets the moves to fill a longer line before a short win is over.
        let mut short = self.clone();
        short.lines.iter_mut().for_each(|it| it.retain(|line| line.len() <= SHORT_FOURS + 1));
        let urgent = short.live_cells();
        let loses = |cell| short.after(cell).is_some_and(|next| next.wins_shortly(SHORT_FOURS));
        let pass_loses = Self { turn: !self.turn, ..short.clone() }.wins_shortly(SHORT_FOURS);

        let is_covered = |cell| {
            listed.contains(&cell)
                || if urgent.contains(cell) { loses(cell) } else { pass_loses }
                || self.dominators(cell).any(|better| listed.contains(&better))
        };
        self.live_cells().iter().find(|&cell| !is_covered(cell))
    }

    /// Whether a defender who always takes the cell of most weight blocks every line.
    pub fn has_low_potential(&self, attacker: Color) -> bool {
        const ONE: u64 = 1 << MAX_SIDE;
        let potential: u64 = self.lines[attacker].iter().map(|line| ONE >> line.len()).sum();
        potential < if self.turn == attacker { ONE / 2 } else { ONE }
    }

    /// Drops the attacker's lines that touch `pairs`, each of which must hold a whole pair.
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
        let mut group = CellSet::from_iter([cell]);
        let touches = |line: &Line, group: &CellSet| line.cells().any(|it| group.contains(it));
        let mut others = self.clone();
        let rest = &mut others.lines[attacker];
        while let Some(index) = rest.iter().position(|line| touches(line, &group)) {
            group.extend(rest.remove(index).cells());
        }
        self.lines[attacker].retain(|line| touches(line, &group));
        others
    }

    fn live_cells(&self) -> CellSet {
        self.all().flat_map(|(_, line)| line.cells()).collect()
    }

    /// The cells that lie on every line through `cell`, and so are at least as good for either side.
    fn dominators(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let through = self.all().map(|(_, line)| line).filter(|line| line.holds(cell));
        let common = through.reduce(|a, b| Line {
            places: if a.straight == b.straight { a.places & b.places } else { 0 },
            ..a
        });
        common.into_iter().flat_map(Line::cells)
    }

    /// The position after a move that does not win.
    fn after(&self, cell: Cell) -> Option<Self> {
        let mut next = self.clone();
        matches!(next.play(cell), Ok(false)).then_some(next)
    }

    fn cells_of_lines(&self, color: Color, len: usize) -> CellSet {
        let lines = self.lines[color].iter().filter(|line| line.len() == len);
        lines.flat_map(|line| line.cells()).collect()
    }

    /// Whether the side to move wins after at most so many fours.
    fn wins_shortly(&self, fours: usize) -> bool {
        let me = self.turn;
        let wins = |next: Self| {
            let fives = next.cells_of_lines(me, 1);
            let block_fails =
                |block| next.after(block).is_some_and(|it| it.wins_shortly(fours - 1));
            next.cells_of_lines(!me, 1).is_empty() && fives.iter().next().is_some_and(block_fails)
        };
        !self.cells_of_lines(me, 1).is_empty()
            || fours > 0
                && self.cells_of_lines(me, 2).iter().filter_map(|it| self.after(it)).any(wins)
    }
}

/// The empty ones among the k cells from `start`, if `color` may still win by filling them.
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

/// Leaves out each line that holds all of another, which would be filled no later.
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
