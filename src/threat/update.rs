//! The hot loop: new shapes for the empty cells on the four lines of a move.

use super::Patterns;
use super::code::CodeTable;
use super::line::{LOW_BITS, LineWord, Lines, STRIDES};
use super::patterns::ShapeTable;
use super::trail::{CellState, Change, MAX_CHANGES};
use crate::game::{CELL_COUNT, Cell};

type States = [CellState; CELL_COUNT];
type Changes = [Change; MAX_CHANGES];

/// Updates `states` for the stone that `lines` have just got on `origin`. Lists what changed at the
/// start of `changes` and returns how many those are; `alert` hears each that changed a threat.
#[inline]
pub fn after_move(
    patterns: &Patterns,
    lines: &Lines,
    origin: Cell,
    states: &mut States,
    changes: &mut Changes,
    mut alert: impl FnMut(&Change),
) -> usize {
    let codes = patterns.code_tables();
    changes[0] =
        Change::new(origin, std::mem::take(&mut states[origin.index()]), CellState::default());
    let own_alert = u64::from(!changes[0].before.has_same_threats(CellState::default()));
    let (count, mut alerts) = match (patterns.shape_table(), patterns.reach()) {
        (Some(table), 4) => by_table::<4>(table, codes, lines, origin, states, changes),
        (Some(table), 5) => by_table::<5>(table, codes, lines, origin, states, changes),
        (Some(table), 6) => by_table::<6>(table, codes, lines, origin, states, changes),
        _ => {
            let count = at_any_reach(patterns, lines, origin, states, changes);
            changes[..count].iter().for_each(alert);
            return count;
        }
    };
    alerts |= own_alert << (count - 1);
    while alerts != 0 {
        alert(&changes[(count - 1 - alerts.trailing_zeros() as usize) % MAX_CHANGES]);
        alerts &= alerts - 1;
    }
    count
}

/// Returns the number of changes, and a bit for each after the first, the last lowest, that says
/// whether it changed a threat: those are few, and a test of each would often be mispredicted.
///
/// For the same reason there is one loop over all four lines, whose empty cells go into one word.
/// Bits 0 and 5 of a bit's number give the direction, and the rest twice the place.
#[inline(never)]
fn by_table<const REACH: usize>(
    table: &ShapeTable,
    codes: [&CodeTable; 2],
    lines: &Lines,
    origin: Cell,
    states: &mut States,
    changes: &mut Changes,
) -> (usize, u64) {
    let neighbours: &[Neighbour; 64] = &const { Neighbour::all(REACH) };
    let windows = [0, 1, 2, 3].map(|direction| lines.through(origin, direction).window(2 * REACH));
    let [a, b, c, d] = windows.map(|window| {
        let cells = window >> (2 * REACH);
        cells & cells >> 1 & LOW_BITS & ((1 << (4 * REACH + 2)) - 1)
    });
    let mut empty = a | b << 1 | c << 32 | d << 33;
    let (mut count, mut alerts) = (1, 0);
    while empty != 0 {
        let Neighbour { offset, direction, shift, mask } =
            neighbours[empty.trailing_zeros() as usize];
        empty &= empty - 1;
        let cell = Cell::from_index(origin.index() + usize::from(offset));
        let pair = table.look_up(windows[usize::from(direction) % 4] >> shift, REACH);
        let before = states[cell.index()];
        let after = before.with(mask, pair, codes);
        states[cell.index()] = after;
        changes[count % MAX_CHANGES] = Change::new(cell, before, after);
        count += 1;
        alerts = 2 * alerts + u64::from(!before.has_same_threats(after));
    }
    (count, alerts)
}

/// What a bit of the word of empty cells stands for.
#[derive(Clone, Copy)]
struct Neighbour {
    /// From the move's cell, modulo the number of cells.
    offset: u16,
    direction: u8,
    shift: u8,
    mask: u32,
}

impl Neighbour {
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

fn at_any_reach(
    patterns: &Patterns,
    lines: &Lines,
    origin: Cell,
    states: &mut States,
    changes: &mut Changes,
) -> usize {
    let mut count = 1;
    for direction in 0..4 {
        let (line, mask) = (lines.through(origin, direction), CellState::mask(direction));
        for place in line.empty_places(patterns.reach()) {
            let cell = line.cell_at(place, origin, direction);
            let before = states[cell.index()];
            // A line that is dead for both sides stays so: renju, with its overlines, has a table.
            if !before.is_dead(mask) {
                let after = before.with(
                    mask,
                    patterns.shapes(LineWord { place, ..line }),
                    patterns.code_tables(),
                );
                states[cell.index()] = after;
                changes[count] = Change::new(cell, before, after);
                count += 1;
            }
        }
    }
    count
}
