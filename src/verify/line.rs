//! A winning set, as the cells of it that are still empty.

use std::iter;

use crate::game::{Cell, Color, DIRECTIONS, MAX_SIDE, Position};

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

    pub fn len(self) -> usize {
        self.places.count_ones() as usize
    }

    pub fn holds(self, cell: Cell) -> bool {
        Self::at(cell, self.straight.0).is_part_of(self)
    }

    pub fn is_filled(self) -> bool {
        self.places == 0
    }

    /// The intersection, or nothing for lines on different straights: those share at most one cell.
    pub fn shared(self, other: Self) -> Self {
        let places = if self.straight == other.straight { self.places & other.places } else { 0 };
        Self { places, ..self }
    }

    fn is_part_of(self, other: Self) -> bool {
        self.straight == other.straight && self.places & !other.places == 0
    }
}

/// The minimal winning sets of `color`, in the order of their straights.
pub fn open_lines(position: &Position, color: Color) -> Vec<Line> {
    let starts = position.rules().cells().flat_map(|cell| (0..4).map(move |it| (cell, it)));
    let mut lines: Vec<Line> = starts
        .filter_map(|(cell, direction)| open_line(position, color, cell, direction))
        .collect();
    lines.sort_by_key(|line| line.straight);
    without_redundant(&lines)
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

/// Takes `cell` out of `lines`, which are in the order of their straights.
pub fn fill(lines: &mut Vec<Line>, cell: Cell) {
    for stone in (0..4).map(|direction| Line::at(cell, direction)) {
        let start = lines.partition_point(|line| line.straight < stone.straight);
        let end = lines.partition_point(|line| line.straight <= stone.straight);
        lines[start..end].iter_mut().for_each(|line| line.places &= !stone.places);
        lines.splice(start..end, without_redundant(&lines[start..end]));
    }
}

/// Removes each superset of another line, which would be filled no later.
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
