//! The empty cells on the four lines of a move.

use super::line::{LOW_BITS, Lines, STRIDES};
use super::trail::CellState;
use crate::game::Cell;

/// Where an empty cell lies from the move.
#[derive(Clone, Copy)]
pub struct Ray {
    /// Modulo the number of cells.
    offset: u16,
    pub direction: u8,
    shift: u8,
    /// The direction's [`CellState::mask`].
    pub mask: u32,
}

/// Shows `visit` each empty cell within `REACH` of `origin`, with their common line from `REACH`
/// cells before it on.
///
/// A loop's end is often mispredicted, so there is one loop over all four lines, whose empty cells
/// go into one word. Bits 0 and 5 of a bit's number give the direction, and the rest twice the place.
#[inline(always)]
pub fn walk<const REACH: usize>(
    lines: &Lines,
    origin: Cell,
    mut visit: impl FnMut(Cell, Ray, u64),
) {
    let rays: &[Ray; 64] = &const { Ray::all(REACH) };
    let mut windows = [0; 4];
    let mut empty = 0;
    for (direction, shift) in [0, 1, 32, 33].into_iter().enumerate() {
        windows[direction] = lines.through(origin, direction).window(2 * REACH);
        let cells = windows[direction] >> (2 * REACH);
        empty |= (cells & cells >> 1 & LOW_BITS & ((1 << (4 * REACH + 2)) - 1)) << shift;
    }
    while empty != 0 {
        let ray = rays[empty.trailing_zeros() as usize];
        empty &= empty - 1;
        let cell = Cell::from_index(origin.index() + usize::from(ray.offset));
        visit(cell, ray, windows[usize::from(ray.direction) % 4] >> ray.shift);
    }
}

impl Ray {
    /// What each bit of the word of empty cells stands for.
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
