//! The packed state of a cell, and how a move changes it.

use super::shape::Shape;
use super::shape_code::{CodeTable, ShapeCode};
use super::shape_tables::ShapePair;
use crate::game::{Cell, Color, MAX_SIDE};

/// The most cells that one move changes: its own, and the rest of its four lines.
pub const MAX_CHANGES: usize = 4 * MAX_SIDE;

/// The shapes and codes of an empty cell; zero if it is occupied. From the low bits, 16 each:
/// black's shapes, white's shapes (four bits a direction), black's code, white's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellState(u64);

impl CellState {
    /// The bits of both sides' shapes in one direction.
    pub const fn mask(direction: usize) -> u32 {
        0x000f_000f << (4 * direction)
    }

    /// The state with new shapes in the direction that has `mask`.
    #[inline(always)]
    pub fn with(self, mask: u32, pair: ShapePair, tables: [&CodeTable; 2]) -> Self {
        let shapes = self.0 as u32 & !mask | pair & mask;
        let codes = [tables[0][shapes as usize & 0xffff], tables[1][shapes as usize >> 16]];
        Self(
            u64::from(shapes) | u64::from(codes[0].bits()) << 32 | u64::from(codes[1].bits()) << 48,
        )
    }

    pub fn codes(self) -> [ShapeCode; 2] {
        [32, 48].map(|shift| ShapeCode::from_bits((self.0 >> shift) as u16))
    }

    pub fn shapes(self, color: Color) -> [Shape; 4] {
        let shapes = self.0 as u32 >> (16 * color as u32);
        [0, 4, 8, 12].map(|shift| Shape::from_bits(shapes >> shift))
    }

    /// Whether neither side can win on the line in the direction that has `mask`.
    pub fn is_dead(self, mask: u32) -> bool {
        self.0 as u32 & mask == 0
    }

    pub fn has_same_threats(self, other: Self) -> bool {
        let threats = u64::from(ShapeCode::THREAT_BITS);
        (self.0 ^ other.0) & (threats << 32 | threats << 48) == 0
    }
}

/// What a move did to one cell.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub(super) before: CellState,
    /// The new codes, with the cell's index in the bits of the shapes.
    after: u64,
}

impl Change {
    #[inline(always)]
    pub(super) fn new(cell: Cell, before: CellState, after: CellState) -> Self {
        Self { before, after: after.0 >> 32 << 32 | cell.index() as u64 }
    }

    pub(super) fn cell(&self) -> Cell {
        Cell::from_index(self.after as usize)
    }

    /// The cell's codes before the move, and after it.
    pub fn codes(&self) -> ([ShapeCode; 2], [ShapeCode; 2]) {
        (self.before.codes(), CellState(self.after).codes())
    }
}
