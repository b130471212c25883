//! The hot loop: new shapes for the empty cells on the four lines of a move.

use super::code::CodeTable;
use super::line::{LineWord, Lines};
use super::patterns::ShapeTable;
use super::trail::{CellState, Change, MAX_CHANGES};
use super::{Patterns, star};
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
#[inline(never)]
fn by_table<const REACH: usize>(
    table: &ShapeTable,
    codes: [&CodeTable; 2],
    lines: &Lines,
    origin: Cell,
    states: &mut States,
    changes: &mut Changes,
) -> (usize, u64) {
    let (mut count, mut alerts) = (1, 0);
    star::walk::<REACH>(lines, origin, |cell, ray, window| {
        let before = states[cell.index()];
        let after = before.with(ray.mask, table.look_up(window, REACH), codes);
        states[cell.index()] = after;
        changes[count % MAX_CHANGES] = Change::new(cell, before, after);
        count += 1;
        alerts = 2 * alerts + u64::from(!before.has_same_threats(after));
    });
    (count, alerts)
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
