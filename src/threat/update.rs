//! The hot loop: new shapes for the empty cells on the four lines of a move.

use super::cell_state::{CellState, Change, MAX_CHANGES};
use super::line::{LineWord, Lines};
use super::line_neighbours;
use super::shape_code::CodeTable;
use super::shape_tables::{ShapeLookup, ShapeTables};
use crate::game::{CELL_COUNT, Cell};

type States = [CellState; CELL_COUNT];
type Changes = [Change; MAX_CHANGES];

/// Updates `states` for the stone just placed on `origin`, which `lines` already hold. Writes the
/// changes to the start of `changes` and returns their number. Calls `on_threat_change` for at
/// least those that change a threat.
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

/// Returns the number of changes, and a mask of those that change a threat, with the last change in
/// bit 0. Such changes are rare, so a branch for each would often be mispredicted.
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
    line_neighbours::for_each::<REACH>(lines, origin, |cell, neighbour, window| {
        let before = states[cell.index()];
        let after = before.with(neighbour.mask, table.look_up(window, REACH), codes);
        states[cell.index()] = after;
        changes[count % MAX_CHANGES] = Change::new(cell, before, after);
        count += 1;
        threat_changes = 2 * threat_changes + u64::from(!before.has_same_threats(after));
    });
    (count, threat_changes)
}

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
            // A dead line stays dead. Renju's overlines are the exception, but renju always has a
            // table.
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
