//! The line neighbours of a move: the empty cells near it on its four lines.

use super::cell_state::CellState;
use super::line::{LOW_BITS, Lines, STRIDES};
use crate::game::Cell;

/// Where a line neighbour lies from the move.
#[derive(Clone, Copy)]
pub struct Neighbour {
    /// The difference of the cell indices, modulo the number of cells.
    offset: u16,
    pub direction: u8,
    shift: u8,
    /// The direction's [`CellState::mask`].
    pub mask: u32,
}

/// Calls `visit` for each empty cell within `REACH` of `origin`, with the line that they share,
/// shifted to start `REACH` cells before that cell.
///
/// Loop exits are often mispredicted, so the empty cells of all four lines go into one bit mask
/// with one loop. In a bit's index, bits 0 and 5 give the direction, and bits 1 to 4 the place.
#[inline(always)]
pub fn for_each<const REACH: usize>(
    lines: &Lines,
    origin: Cell,
    mut visit: impl FnMut(Cell, Neighbour, u64),
) {
    let neighbours: &[Neighbour; 64] = &const { Neighbour::all(REACH) };
    let mut windows = [0; 4];
    let mut empty = 0;
    for (direction, shift) in [0, 1, 32, 33].into_iter().enumerate() {
        windows[direction] = lines.through(origin, direction).window(2 * REACH);
        let cells = windows[direction] >> (2 * REACH);
        empty |= (cells & cells >> 1 & LOW_BITS & ((1 << (4 * REACH + 2)) - 1)) << shift;
    }
    while empty != 0 {
        let neighbour = neighbours[empty.trailing_zeros() as usize];
        empty &= empty - 1;
        let cell = Cell::from_index(origin.index() + usize::from(neighbour.offset));
        visit(cell, neighbour, windows[usize::from(neighbour.direction) % 4] >> neighbour.shift);
    }
}

impl Neighbour {
    /// The neighbour that each bit of the mask stands for.
    const fn all(reach: usize) -> [Self; 64] {
        let mut all = [Self { offset: 0, direction: 0, shift: 0, mask: 0 }; 64];
        let mut bit = 0;
        while bit < 64 {
            let (direction, place) = (bit % 2 + bit / 32 * 2, bit % 32 / 2);
            let offset = ((place as isize - reach as isize) * STRIDES[direction]) as u16;
            all[bit] = Self {
                offset,
                direction: direction as u8,
                shift: 2 * place as u8,
                mask: CellState::mask(direction),
            };
            bit += 1;
        }
        all
    }
}
