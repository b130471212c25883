//! The views of every empty cell, kept up to date move by move.

use super::line::Lines;
use super::star;
use super::view::{LEXICON, Lexicon, REACH, View};
use crate::game::{CELL_COUNT, Cell, Color, Position};

/// The most cells that one move shows a new view.
const MAX_SEEN_BY: usize = 8 * REACH;

/// A cell's four views, 16 bits a direction.
#[derive(Clone, Copy, Default)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn unpack(self) -> [View; 4] {
        let view = |shift: u32| View((self.0 >> shift) as u16);
        [view(0), view(16), view(32), view(48)]
    }
}

/// What it takes to undo a move.
#[derive(Clone)]
struct Record {
    cell: Cell,
    cells: [Cell; MAX_SEEN_BY],
    before: [Packed; MAX_SEEN_BY],
    len: usize,
}

/// What a move did to an empty cell on one of its lines.
pub struct ViewChange {
    pub before: View,
    pub after: View,
    /// Those on the cell's other lines.
    pub others: [View; 3],
}

/// Unlike a [`Board`](super::Board), this follows only the moves that it is shown.
pub struct Views {
    lexicon: &'static Lexicon,
    lines: Lines,
    turn: Color,
    cells: Box<[Packed; CELL_COUNT]>,
    /// The first `ply` are the moves made; the rest are kept to be used again.
    records: Vec<Record>,
    ply: usize,
}

impl Views {
    pub fn new(position: &Position) -> Self {
        let (lexicon, lines) = (&*LEXICON, Lines::new(position));
        let mut cells = Box::new([Packed::default(); CELL_COUNT]);
        for cell in position.empty_cells() {
            for direction in 0..4 {
                let view = lexicon.look_up(lines.through(cell, direction).window(REACH));
                cells[cell.index()].0 |= u64::from(view.0) << (16 * direction);
            }
        }
        Self { lexicon, lines, turn: position.turn(), cells, records: Vec::new(), ply: 0 }
    }

    /// The number of moves made.
    pub fn ply(&self) -> usize {
        self.ply
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    /// Those of an empty cell.
    #[inline(always)]
    pub fn of(&self, cell: Cell) -> [View; 4] {
        self.cells[cell.index()].unpack()
    }

    /// Plays on an empty cell for the side to move, and tells `changed` what the others see of it.
    #[inline(always)]
    pub fn make(&mut self, origin: Cell, mut changed: impl FnMut(ViewChange)) {
        self.lines.toggle(origin, self.turn);
        self.turn = !self.turn;
        if self.ply == self.records.len() {
            self.add_record();
        }
        let (record, cells, lexicon) =
            (&mut self.records[self.ply], &mut *self.cells, self.lexicon);
        let mut len = 0;
        star::walk::<REACH>(
            &self.lines,
            origin,
            #[inline(always)]
            |cell, ray, window| {
                let (state, turn) = (&mut cells[cell.index()], 16 * u32::from(ray.direction));
                record.cells[len % MAX_SEEN_BY] = cell;
                record.before[len % MAX_SEEN_BY] = *state;
                len += 1;
                let [before, others @ ..] = Packed(state.0.rotate_right(turn)).unpack();
                let after = lexicon.look_up(window);
                state.0 ^= u64::from(before.0 ^ after.0) << turn;
                changed(ViewChange { before, after, others });
            },
        );
        (record.cell, record.len) = (origin, len);
        self.ply += 1;
    }

    /// Takes back the last move.
    pub fn undo(&mut self) {
        self.ply -= 1;
        let record = &self.records[self.ply];
        for (cell, &before) in record.cells[..record.len].iter().zip(&record.before) {
            self.cells[cell.index()] = before;
        }
        self.turn = !self.turn;
        self.lines.toggle(record.cell, self.turn);
    }

    #[cold]
    fn add_record(&mut self) {
        let cell = Cell::from_index(0);
        self.records.push(Record { cell, cells: [cell; _], before: Default::default(), len: 0 });
    }
}
