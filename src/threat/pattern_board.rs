//! The line patterns of every empty cell, updated incrementally.

use super::line::Lines;
use super::line_neighbours;
use super::line_pattern::{LinePattern, PATTERN_INDEX, PatternIndex, REACH};
use crate::game::{CELL_COUNT, Cell, Color, Position};

/// The most cells whose patterns one move changes.
const MAX_NEIGHBOURS: usize = 8 * REACH;

/// A cell's four patterns, 16 bits a direction.
#[derive(Clone, Copy, Default)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn unpack(self) -> [LinePattern; 4] {
        let pattern = |shift: u32| LinePattern((self.0 >> shift) as u16);
        [pattern(0), pattern(16), pattern(32), pattern(48)]
    }
}

/// What it takes to undo a move.
#[derive(Clone)]
struct UndoRecord {
    cell: Cell,
    cells: [Cell; MAX_NEIGHBOURS],
    before: [Packed; MAX_NEIGHBOURS],
    len: usize,
}

/// What a move did to an empty cell on one of its lines.
pub struct PatternChange {
    pub cell: Cell,
    pub before: LinePattern,
    pub after: LinePattern,
    /// The patterns of the cell's other three lines.
    pub others: [LinePattern; 3],
}

/// Kept apart from the [`Board`](super::Board), so that it can be updated lazily.
pub struct PatternBoard {
    pattern_index: &'static PatternIndex,
    lines: Lines,
    turn: Color,
    cells: Box<[Packed; CELL_COUNT]>,
    /// The first `ply` entries are live; the rest are kept to avoid allocating.
    undo_stack: Vec<UndoRecord>,
    ply: usize,
}

impl PatternBoard {
    pub fn new(position: &Position) -> Self {
        let (pattern_index, lines) = (&*PATTERN_INDEX, Lines::new(position));
        let mut cells = Box::new([Packed::default(); CELL_COUNT]);
        for cell in position.empty_cells() {
            for direction in 0..4 {
                let pattern = pattern_index.look_up(lines.through(cell, direction).window(REACH));
                cells[cell.index()].0 |= u64::from(pattern.0) << (16 * direction);
            }
        }
        Self { pattern_index, lines, turn: position.turn(), cells, undo_stack: Vec::new(), ply: 0 }
    }

    /// The number of moves made.
    pub fn ply(&self) -> usize {
        self.ply
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The four patterns of an empty cell.
    #[inline(always)]
    pub fn of(&self, cell: Cell) -> [LinePattern; 4] {
        self.cells[cell.index()].unpack()
    }

    /// Plays on an empty cell for the side to move, and calls `changed` for each line neighbour.
    #[inline(always)]
    pub fn make(&mut self, origin: Cell, mut changed: impl FnMut(PatternChange)) {
        self.lines.toggle(origin, self.turn);
        self.turn = !self.turn;
        if self.ply == self.undo_stack.len() {
            self.add_record();
        }
        let (record, cells, pattern_index) =
            (&mut self.undo_stack[self.ply], &mut *self.cells, self.pattern_index);
        let mut len = 0;
        line_neighbours::for_each::<REACH>(
            &self.lines,
            origin,
            #[inline(always)]
            |cell, neighbour, window| {
                let (state, turn) = (&mut cells[cell.index()], 16 * u32::from(neighbour.direction));
                record.cells[len % MAX_NEIGHBOURS] = cell;
                record.before[len % MAX_NEIGHBOURS] = *state;
                len += 1;
                let [before, others @ ..] = Packed(state.0.rotate_right(turn)).unpack();
                let after = pattern_index.look_up(window);
                state.0 ^= u64::from(before.0 ^ after.0) << turn;
                changed(PatternChange { cell, before, after, others });
            },
        );
        (record.cell, record.len) = (origin, len);
        self.ply += 1;
    }

    /// Hands the turn over until a second null move. It is no ply.
    pub fn null_move(&mut self) {
        self.turn = !self.turn;
    }

    /// Takes back the last move.
    pub fn undo(&mut self) {
        self.ply -= 1;
        let record = &self.undo_stack[self.ply];
        for (cell, &before) in record.cells[..record.len].iter().zip(&record.before) {
            self.cells[cell.index()] = before;
        }
        self.turn = !self.turn;
        self.lines.toggle(record.cell, self.turn);
    }

    #[cold]
    fn add_record(&mut self) {
        let cell = Cell::from_index(0);
        self.undo_stack.push(UndoRecord {
            cell,
            cells: [cell; _],
            before: Default::default(),
            len: 0,
        });
    }
}
