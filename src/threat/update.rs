//! The engine's hottest loop: updating the empty cells on the four lines of a move.

use super::line::{LOW_BITS, LineWord, Lines, STRIDES};
use super::shape::{CodeTable, Shape, ShapeCode};
use super::shape_tables::{ShapeLookup, ShapePair, ShapeTables};
use crate::game::{CELL_COUNT, Cell, Color, MAX_SIDE};

/// The most cells that one move changes: its own, and the rest of its four lines.
pub const MAX_CHANGES: usize = 4 * MAX_SIDE;

/// The shapes and codes of an empty cell; zero if it is occupied. Its four 16-bit fields are, from
/// the lowest: black's shapes, white's shapes (four bits for each direction), black's code and
/// white's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellState(u64);

impl CellState {
    /// The bits of both sides' shapes in one direction.
    pub const fn mask(direction: usize) -> u32 {
        0x000f_000f << (4 * direction)
    }

    /// The state with the shapes of `pair` in the direction of `mask`.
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

    /// Whether neither side can win on the line in the direction of `mask`.
    fn is_dead(self, mask: u32) -> bool {
        self.0 as u32 & mask == 0
    }

    fn has_same_threats(self, other: Self) -> bool {
        let threats = u64::from(ShapeCode::THREAT_BITS);
        (self.0 ^ other.0) & (threats << 32 | threats << 48) == 0
    }
}

/// How a move changed one cell.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub(super) before: CellState,
    /// The new state, with the cell's index in place of the shapes.
    after: u64,
}

impl Change {
    #[inline(always)]
    fn new(cell: Cell, before: CellState, after: CellState) -> Self {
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

type States = [CellState; CELL_COUNT];
type Changes = [Change; MAX_CHANGES];

/// Updates `states` for the stone just placed on `origin`, which must already be in `lines`. Writes
/// the changes to the start of `changes` and returns their number. Calls `on_threat_change` for
/// every change that affects a threat, and possibly for others.
#[inline]
pub fn after_move(
    shape_tables: &ShapeTables,
    lines: &Lines,
    origin: Cell,
    states: &mut States,
    changes: &mut Changes,
    mut on_threat_change: impl FnMut(&Change),
) -> usize {
    let codes = shape_tables.code_tables();
    changes[0] =
        Change::new(origin, std::mem::take(&mut states[origin.index()]), CellState::default());
    let origin_had_threat = u64::from(!changes[0].before.has_same_threats(CellState::default()));
    let (count, mut threat_changes) = match (shape_tables.shape_lookup(), shape_tables.reach()) {
        (Some(table), 4) => by_table::<4>(table, codes, lines, origin, states, changes),
        (Some(table), 5) => by_table::<5>(table, codes, lines, origin, states, changes),
        (Some(table), 6) => by_table::<6>(table, codes, lines, origin, states, changes),
        _ => {
            let count = at_any_reach(shape_tables, lines, origin, states, changes);
            changes[..count].iter().for_each(on_threat_change);
            return count;
        }
    };
    threat_changes |= origin_had_threat << (count - 1);
    while threat_changes != 0 {
        on_threat_change(
            &changes[(count - 1 - threat_changes.trailing_zeros() as usize) % MAX_CHANGES],
        );
        threat_changes &= threat_changes - 1;
    }
    count
}

/// Returns the number of changes, and a bit mask of those that affect a threat, with the last
/// change in bit 0. These are rare and irregular, so a branch in the loop would often be
/// mispredicted.
#[inline(never)]
fn by_table<const REACH: usize>(
    table: &ShapeLookup,
    codes: [&CodeTable; 2],
    lines: &Lines,
    origin: Cell,
    states: &mut States,
    changes: &mut Changes,
) -> (usize, u64) {
    let (mut count, mut threat_changes) = (1, 0);
    for_each_neighbour::<REACH>(lines, origin, |cell, neighbour, window| {
        let before = states[cell.index()];
        let after = before.with(neighbour.mask, table.look_up(window, REACH), codes);
        states[cell.index()] = after;
        changes[count % MAX_CHANGES] = Change::new(cell, before, after);
        count += 1;
        threat_changes = 2 * threat_changes + u64::from(!before.has_same_threats(after));
    });
    (count, threat_changes)
}

/// The slow path, for rules without a shape table.
fn at_any_reach(
    shape_tables: &ShapeTables,
    lines: &Lines,
    origin: Cell,
    states: &mut States,
    changes: &mut Changes,
) -> usize {
    let mut count = 1;
    for direction in 0..4 {
        let (line, mask) = (lines.through(origin, direction), CellState::mask(direction));
        for place in line.empty_places(shape_tables.reach()) {
            let cell = line.cell_at(place, origin, direction);
            let before = states[cell.index()];
            // A dead line stays dead. Renju's overlines are an exception, but renju always has a
            // table and never gets here.
            if !before.is_dead(mask) {
                let after = before.with(
                    mask,
                    shape_tables.shapes(LineWord { place, ..line }),
                    shape_tables.code_tables(),
                );
                states[cell.index()] = after;
                changes[count] = Change::new(cell, before, after);
                count += 1;
            }
        }
    }
    count
}

/// The position of a *neighbour*, an empty cell near a move on one of its lines, relative to the
/// move.
#[derive(Clone, Copy)]
pub struct Neighbour {
    /// The difference of the cell indices, modulo the number of cells.
    offset: u16,
    pub direction: u8,
    shift: u8,
    /// The direction's [`CellState::mask`].
    pub mask: u32,
}

/// Calls `visit` for each empty cell within `REACH` of `origin` along a line. It also gets that
/// line, shifted so that the cell is at place `REACH`.
///
/// Loop exits are often mispredicted, so the empty cells of all four lines go into one bit mask and
/// one loop. In the index of a mask bit, bits 0 and 5 give the direction, and bits 1 to 4 the
/// place.
#[inline(always)]
pub fn for_each_neighbour<const REACH: usize>(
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
