//! Rotated bitboards: each row, column and diagonal in one word.
//!
//! A cell takes two bits: the low one is set if black can use the cell, and the high one if white
//! can. So an empty cell is `11`, and a shift brings in `00`, a *wall*, from beyond the edge. A
//! cell's *place* is its index on its line.

use crate::game::{Cell, Color, MAX_SIDE, Position};

/// The low bit of every cell.
pub const LOW_BITS: u64 = 0x5555_5555_5555_5555;
/// How much [`Cell::index`] changes with one step in each direction.
pub const STRIDES: [isize; 4] = {
    let row = MAX_SIDE as isize;
    [1, row, row + 1, row - 1]
};

/// Every line of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines([[u64; 2 * MAX_SIDE]; 4]);

impl Lines {
    pub fn new(position: &Position) -> Self {
        let mut lines = Self([[0; 2 * MAX_SIDE]; 4]);
        for cell in position.rules().cells() {
            lines.flip(cell, position.stone(cell).map_or(0b11, bits));
        }
        lines
    }

    /// Places or removes a stone.
    pub fn toggle(&mut self, cell: Cell, color: Color) {
        self.flip(cell, bits(!color));
    }

    /// The line through `cell` in a direction.
    pub fn through(&self, cell: Cell, direction: usize) -> LineWord {
        let (line, place) = locate(cell)[direction];
        LineWord { cells: self.0[direction][line], place }
    }

    fn flip(&mut self, cell: Cell, bits: u64) {
        for (lines, (line, place)) in self.0.iter_mut().zip(locate(cell)) {
            lines[line] ^= bits << (2 * place);
        }
    }
}

/// A line, and the place of the cell of interest, which is called its *centre*.
#[derive(Clone, Copy)]
pub struct LineWord {
    pub cells: u64,
    pub place: usize,
}

impl LineWord {
    /// The line, shifted so that the centre is at place `before`. Cells off the board are walls.
    pub fn window(self, before: usize) -> u64 {
        (u128::from(self.cells) << (2 * before) >> (2 * self.place)) as u64
    }

    /// The places of the other empty cells within `reach`.
    pub fn empty_places(self, reach: usize) -> impl Iterator<Item = usize> {
        let places = self.place.saturating_sub(reach)..(self.place + reach + 1).min(MAX_SIDE);
        places.filter(move |&place| place != self.place && self.cells >> (2 * place) & 0b11 == 0b11)
    }

    /// The same line with a stone added on `place`, which must be empty.
    pub fn with_stone(mut self, place: usize, color: Color) -> Self {
        self.cells ^= bits(!color) << (2 * place);
        self
    }

    /// The cell at `place`, given that this is the line through `cell` in `direction`.
    pub fn cell_at(self, place: usize, cell: Cell, direction: usize) -> Cell {
        let steps = place as isize - self.place as isize;
        Cell::from_index(cell.index().wrapping_add_signed(steps * STRIDES[direction]))
    }

    /// One bit for each cell that `color` can use.
    pub fn usable_by(self, color: Color) -> u64 {
        let mut bits = self.cells >> color as u32 & LOW_BITS;
        bits = (bits | bits >> 1) & 0x3333_3333_3333_3333;
        bits = (bits | bits >> 2) & 0x0f0f_0f0f_0f0f_0f0f;
        bits = (bits | bits >> 4) & 0x00ff_00ff_00ff_00ff;
        bits = (bits | bits >> 8) & 0x0000_ffff_0000_ffff;
        (bits | bits >> 16) & 0xffff_ffff
    }
}

const fn bits(color: Color) -> u64 {
    1 << color as u32
}

/// For each direction, the index of the line through `cell` and the cell's place on it.
fn locate(cell: Cell) -> [(usize, usize); 4] {
    let (row, col) = (cell.row(), cell.col());
    let diagonal = row + MAX_SIDE - 1 - col;
    [(row, col), (col, row), (diagonal, row), (row + col, row)]
}

/// The equivalence classes of *half-lines*: the `reach` cells on one side of the centre, with the
/// nearest in the lowest bits. Cells past the point where both colours are blocked do not matter,
/// so there are few classes.
pub struct HalfLines {
    reach: usize,
    /// A representative of each class, in ascending order.
    classes: Vec<usize>,
}

impl HalfLines {
    pub fn new(reach: usize) -> Self {
        let all = 0..1 << (2 * reach);
        Self { reach, classes: all.filter(|&half| visible(half, reach) == half).collect() }
    }

    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// The index of `half`'s class in [`classes`](Self::classes).
    pub fn class_of(&self, half: usize) -> usize {
        self.classes.partition_point(|&class| class < visible(half, self.reach))
    }

    /// Reverses the order of the cells, which is how the half before the centre lies in a line.
    pub fn mirror(&self, half: usize) -> usize {
        (0..self.reach).fold(0, |mirrored, place| mirrored << 2 | half >> (2 * place) & 0b11)
    }

    /// The line with these half-lines on either side of its centre.
    pub fn join(&self, before: usize, after: usize) -> LineWord {
        let cells = (self.mirror(before) | after << (2 * self.reach + 2)) as u64;
        LineWord { cells, place: self.reach }
    }
}

/// The representative of `half`'s class: cells past the point where both colours are blocked become
/// walls.
fn visible(half: usize, reach: usize) -> usize {
    let mut unblocked = 0b11;
    let seen = (0..reach).take_while(|place| {
        let was_open = unblocked != 0;
        unblocked &= half >> (2 * place);
        was_open
    });
    half % (1 << (2 * seen.count()))
}
