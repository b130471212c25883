//! Relevance zones. The *relevance zone* of a proven win is the set of cells on which extra
//! defending stones might break the proof. So if the attacker wins after a null move, every reply
//! outside that proof's zone loses too, and needs no search.
//!
//! The checker derives its own zones, as `docs/solver.md` describes. Ours must be supersets of
//! them.

use std::array;

use crate::game::{Cell, CellSet, Color, DIRECTIONS, Direction, MAX_SIDE, Position, Rules};

/// The number of nested zones. Each nested null move uses up one, and this is enough for a four, a
/// three and two quiet moves.
const ORDERS: usize = 4;

/// A bitboard with one word for each row.
type Rows = [u32; MAX_SIDE];
const FULL: Rows = [u32::MAX; MAX_SIDE];
const EMPTY: Rows = [0; MAX_SIDE];

/// Nested zones, after Wu and Lin. The nth, counting from 1, holds the cells on which n extra
/// stones may break the proof. All zones beyond the last are the whole board.
#[derive(Clone, Copy)]
pub struct RelevanceZone([Rows; ORDERS]);

impl RelevanceZone {
    pub const WHOLE_BOARD: Self = Self([FULL; ORDERS]);
    pub const EMPTY: Self = Self([EMPTY; ORDERS]);

    /// Whether our zones equal the checker's, and are not merely supersets.
    pub fn are_exact(rules: Rules) -> bool {
        rules.k() <= ORDERS + 1
    }

    /// The zone of `attacker` completing a line on `cell`. It covers the windows (k cells in a row
    /// without an attacker's stone) that extra defending stones could have filled first.
    pub fn of_win(position: &Position, attacker: Color, cell: Cell) -> Self {
        let rules = position.rules();
        let (columns, k) = (u32::MAX >> (MAX_SIDE - rules.cols()), rules.k());
        let mut usable: Rows = position.stones(attacker).rows().map(|row| columns & !row);
        usable[rules.rows()..].fill(0);
        usable[cell.row()] &= !(1 << cell.col());
        let empty = combine(&usable, position.stones(!attacker).rows(), |it, stones| it & !stones);

        let mut zone = Self(array::from_fn(|index| if index + 1 >= k { FULL } else { EMPTY }));
        for direction in DIRECTIONS {
            // `at_most[n]` marks the first cell of each window with at most n empty cells.
            let mut at_most = [FULL; ORDERS + 1];
            for count in 0..k as i32 {
                let [usable, empty] = [&usable, &empty].map(|it| shifted(it, direction, count));
                for n in (0..=ORDERS).rev() {
                    let fewer = if n == 0 { EMPTY } else { at_most[n - 1] };
                    at_most[n] = array::from_fn(|row| {
                        usable[row] & (fewer[row] | at_most[n][row] & !empty[row])
                    });
                }
            }
            for (cells, starts) in zone.0.iter_mut().zip(&at_most[1..]) {
                for count in (0..k as i32).filter(|_| *starts != EMPTY) {
                    *cells = union(cells, &shifted(starts, direction, -count));
                }
            }
        }
        zone.with(cell)
    }

    /// The subset of `cells` on which a single extra stone may break the proof.
    pub fn relevant(&self, cells: &CellSet) -> CellSet {
        CellSet::from_rows(combine(&self.0[0], cells.rows(), |zone, cells| zone & cells))
    }

    pub fn with(mut self, cell: Cell) -> Self {
        self.0.iter_mut().for_each(|rows| rows[cell.row()] |= 1 << cell.col());
        self
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(array::from_fn(|index| union(&self.0[index], &other.0[index])))
    }

    /// The zone that remains when this proof also stands for the replies outside its zone. Such a
    /// reply is one extra stone, so every zone moves down one order ("lowered" in the docs).
    pub fn as_cover(&self) -> Self {
        Self(array::from_fn(|index| self.0.get(index + 1).copied().unwrap_or(FULL)))
    }
}

fn combine(a: &Rows, b: &Rows, operation: impl Fn(u32, u32) -> u32) -> Rows {
    array::from_fn(|row| operation(a[row], b[row]))
}

fn union(a: &Rows, b: &Rows) -> Rows {
    combine(a, b, |a, b| a | b)
}

/// Gives each cell the bit of the cell that lies `count` steps further in the direction.
fn shifted(rows: &Rows, (down, right): Direction, count: i32) -> Rows {
    let (down, right) = (down * count, right * count);
    let mut padded = [0; 3 * MAX_SIDE];
    padded[MAX_SIDE..2 * MAX_SIDE].copy_from_slice(rows);
    let moved = &padded[(MAX_SIDE as i32 + down) as usize..][..MAX_SIDE];
    array::from_fn(|row| moved[row] >> right.max(0) << (-right).max(0))
}
