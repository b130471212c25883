//! Which moves have lately refuted others.

use super::params::{Depth, PLY};
use crate::game::{CELL_COUNT, Cell, Color};

const LIMIT: i32 = 8192;

/// One thread's memory of good moves, kept from search to search within a game.
#[derive(Clone)]
pub struct History {
    merit: [[i16; CELL_COUNT]; 2],
    /// The last refutation of each move.
    counters: [[Option<Cell>; CELL_COUNT]; 2],
}

impl History {
    pub const EMPTY: Self = Self { merit: [[0; CELL_COUNT]; 2], counters: [[None; CELL_COUNT]; 2] };

    pub fn merit(&self, color: Color, cell: Cell) -> i32 {
        self.merit[color][cell.index()].into()
    }

    pub fn counter(&self, color: Color, previous: Cell) -> Option<Cell> {
        self.counters[color][previous.index()]
    }

    /// Notes that `best` refuted `previous` after the moves `tried` had failed to.
    pub fn reward(
        &mut self,
        color: Color,
        previous: Option<Cell>,
        best: Cell,
        tried: &[Cell],
        depth: Depth,
    ) {
        let bonus = (depth * 120 / PLY).min(1500);
        self.adjust(color, best, bonus);
        for &cell in tried {
            self.adjust(color, cell, -bonus);
        }
        if let Some(previous) = previous {
            self.counters[color][previous.index()] = Some(best);
        }
    }

    /// The nearer a merit is to the limit, the less it moves towards it.
    fn adjust(&mut self, color: Color, cell: Cell, bonus: i32) {
        let merit = &mut self.merit[color][cell.index()];
        *merit += (bonus - i32::from(*merit) * bonus.abs() / LIMIT) as i16;
    }
}
