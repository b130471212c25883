//! The board that searches run on: a move updates only the empty cells on its four lines.

use super::code::CodeTable;
use super::line::{LOW_BITS, LineWord, Lines, STRIDES};
use super::patterns::{ShapePair, ShapeTable};
use super::threats::Threats;
use super::{Code, Patterns, Shape, Threat, zobrist};
use crate::game::{CELL_COUNT, Cell, Color, MAX_SIDE, Position};

/// The most cells that one move changes: its own, and the rest of its four lines.
const MAX_CHANGES: usize = 4 * MAX_SIDE;

/// What a stone of either colour would make on a cell; the default if the cell is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
struct CellState {
    /// A [`ShapePair`] for each direction, shifted by four bits a direction.
    shapes: u32,
    codes: [Code; 2],
}

impl CellState {
    #[inline(always)]
    fn with(self, direction: usize, pair: ShapePair, tables: [&CodeTable; 2]) -> Self {
        let shift = 4 * direction;
        let shapes = self.shapes & !(0x000f_000f << shift) | pair << shift;
        let codes = [tables[0][shapes as usize & 0xffff], tables[1][shapes as usize >> 16]];
        Self { shapes, codes }
    }
}

/// What a move did to one cell.
#[derive(Clone, Copy)]
pub struct Change {
    before: CellState,
    after: [Code; 2],
    cell: Cell,
}

impl Change {
    const BLANK: Self = Self {
        before: CellState { shapes: 0, codes: [Code::OCCUPIED; 2] },
        after: [Code::OCCUPIED; 2],
        cell: Cell::from_index(0),
    };

    /// The cell's codes before the move, and after it.
    pub fn codes(&self) -> ([Code; 2], [Code; 2]) {
        (self.before.codes, self.after)
    }
}

/// A move, and all that it changed.
#[derive(Clone)]
struct Record {
    cell: Cell,
    changes: [Change; MAX_CHANGES],
    len: usize,
    /// The places in `changes` where a threat changed. They are few, and listing them without a
    /// branch is much faster than testing each change.
    alerts: [u8; MAX_CHANGES],
    alert_count: usize,
}

impl Record {
    const BLANK: Self = Self {
        cell: Cell::from_index(0),
        changes: [Change::BLANK; MAX_CHANGES],
        len: 0,
        alerts: [0; MAX_CHANGES],
        alert_count: 0,
    };

    fn alerts(&self) -> impl Iterator<Item = &Change> {
        let places = &self.alerts[..self.alert_count];
        places.iter().map(|&place| &self.changes[usize::from(place) % MAX_CHANGES])
    }

    #[inline(always)]
    fn write(&mut self, states: &mut [CellState; CELL_COUNT], cell: Cell, state: CellState) {
        let before = std::mem::replace(&mut states[cell.index()], state);
        let after = state.codes;
        let alert = before.codes[0].threat_difference(after[0])
            | before.codes[1].threat_difference(after[1]);
        self.changes[self.len % MAX_CHANGES] = Change { before, after, cell };
        self.alerts[self.alert_count % MAX_CHANGES] = self.len as u8;
        self.len += 1;
        self.alert_count += usize::from(alert != 0);
    }
}

/// A position, with the shapes, codes and threats of its empty cells.
#[derive(Clone)]
pub struct Board<'a> {
    patterns: &'a Patterns,
    position: Position,
    lines: Lines,
    states: [CellState; CELL_COUNT],
    threats: [Threats; 2],
    key: u64,
    empty_count: usize,
    /// The first `ply` are the moves made; the rest are kept to be used again.
    records: Vec<Record>,
    ply: usize,
}

impl<'a> Board<'a> {
    pub fn new(patterns: &'a Patterns, position: &Position) -> Self {
        debug_assert!(patterns.serves(position.rules()));
        let mut board = Self {
            patterns,
            position: position.clone(),
            lines: Lines::new(position),
            states: [CellState::default(); CELL_COUNT],
            threats: [Threats::new(), Threats::new()],
            key: zobrist::of_position(position),
            empty_count: 0,
            records: Vec::new(),
            ply: 0,
        };
        for cell in position.empty_cells() {
            let state = (0..4).fold(CellState::default(), |state, direction| {
                let pair = patterns.shapes(board.lines.through(cell, direction));
                state.with(direction, pair, patterns.code_tables())
            });
            board.states[cell.index()] = state;
            board.empty_count += 1;
            move_threats(&mut board.threats, cell, [Code::OCCUPIED; 2], state.codes);
        }
        board
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn turn(&self) -> Color {
        self.position.turn()
    }

    /// The number of moves made since the board was set up.
    pub fn ply(&self) -> usize {
        self.ply
    }

    pub fn empty_count(&self) -> usize {
        self.empty_count
    }

    /// A hash of the stones and the turn.
    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn key_after(&self, cell: Cell) -> u64 {
        self.key ^ zobrist::of_move(cell, self.turn())
    }

    pub fn codes(&self, cell: Cell) -> [Code; 2] {
        self.states[cell.index()].codes
    }

    pub fn threat(&self, cell: Cell, color: Color) -> Threat {
        self.codes(cell)[color].threat()
    }

    pub fn shapes(&self, cell: Cell, color: Color) -> [Shape; 4] {
        let shapes = self.states[cell.index()].shapes >> (16 * color as u32);
        [0, 4, 8, 12].map(|shift| Shape::from_bits(shapes >> shift))
    }

    pub fn threats(&self, color: Color) -> &Threats {
        &self.threats[color]
    }

    /// The move made `back` moves before the last one, if it was made on this board.
    pub fn recent_move(&self, back: usize) -> Option<Cell> {
        self.ply.checked_sub(back + 1).map(|ply| self.records[ply].cell)
    }

    /// What the move made at `ply` changed.
    pub fn changes(&self, ply: usize) -> &[Change] {
        let record = &self.records[ply];
        &record.changes[..record.len]
    }

    pub(super) fn patterns(&self) -> &'a Patterns {
        self.patterns
    }

    pub(super) fn line(&self, cell: Cell, direction: usize) -> LineWord {
        self.lines.through(cell, direction)
    }

    /// Plays on an empty cell for the side to move. Wins and fouls are the caller's business.
    pub fn make(&mut self, cell: Cell) {
        debug_assert!(self.position.is_empty(cell));
        self.key = self.key_after(cell);
        self.lines.toggle(cell, self.turn());
        self.position.make(cell);
        self.empty_count -= 1;

        if self.ply == self.records.len() {
            self.records.push(Record::BLANK);
        }
        let record = &mut self.records[self.ply];
        self.ply += 1;
        (record.cell, record.len, record.alert_count) = (cell, 0, 0);
        record.write(&mut self.states, cell, CellState::default());

        let (patterns, lines, states) = (self.patterns, &self.lines, &mut self.states);
        let codes = patterns.code_tables();
        match (patterns.shape_table(), patterns.reach()) {
            (Some(table), 4) => update_by_table::<4>(table, codes, lines, states, record),
            (Some(table), 5) => update_by_table::<5>(table, codes, lines, states, record),
            (Some(table), 6) => update_by_table::<6>(table, codes, lines, states, record),
            _ => update_any_reach(patterns, lines, states, record),
        }
        for change in record.alerts() {
            move_threats(&mut self.threats, change.cell, change.before.codes, change.after);
        }
    }

    /// Takes back the last move.
    pub fn undo(&mut self) {
        self.ply -= 1;
        let record = &self.records[self.ply];
        for change in &record.changes[..record.len] {
            self.states[change.cell.index()] = change.before;
        }
        for change in record.alerts() {
            move_threats(&mut self.threats, change.cell, change.after, change.before.codes);
        }
        let cell = record.cell;
        self.empty_count += 1;
        self.position.unmake(cell);
        self.lines.toggle(cell, self.turn());
        self.key = self.key_after(cell);
    }
}

#[inline(always)]
fn move_threats(threats: &mut [Threats; 2], cell: Cell, from: [Code; 2], to: [Code; 2]) {
    for color in Color::BOTH {
        threats[color].change(cell, from[color].threat(), to[color].threat());
    }
}

/// The hot loop. The empty neighbours on all four lines go into one word, so that there is one
/// loop, and one mispredicted exit: bit 0 and bit 5 of a bit's number give the direction, and the
/// rest twice the place.
#[inline(never)]
fn update_by_table<const REACH: usize>(
    table: &ShapeTable,
    codes: [&CodeTable; 2],
    lines: &Lines,
    states: &mut [CellState; CELL_COUNT],
    record: &mut Record,
) {
    let offsets: &[i16; 64] = &const {
        let mut offsets = [0; 64];
        let mut bit = 0;
        while bit < 64 {
            let steps = (bit % 32 / 2) as isize - REACH as isize;
            offsets[bit] = (steps * STRIDES[bit % 2 + bit / 32 * 2]) as i16;
            bit += 1;
        }
        offsets
    };
    let origin = record.cell;
    let windows = [0, 1, 2, 3].map(|direction| lines.through(origin, direction).window(2 * REACH));
    let [a, b, c, d] = windows.map(|window| {
        let neighbours = window >> (2 * REACH);
        neighbours & neighbours >> 1 & LOW_BITS & ((1 << (4 * REACH + 2)) - 1)
    });
    let mut empty = a | b << 1 | c << 32 | d << 33;
    while empty != 0 {
        let bit = empty.trailing_zeros() as usize;
        empty &= empty - 1;
        let direction = bit % 2 + bit / 32 * 2;
        let cell = Cell::from_index(origin.index().wrapping_add_signed(offsets[bit].into()));
        let pair = table.look_up(windows[direction] >> (bit & 30), REACH);
        let state = states[cell.index()].with(direction, pair, codes);
        record.write(states, cell, state);
    }
}

fn update_any_reach(
    patterns: &Patterns,
    lines: &Lines,
    states: &mut [CellState; CELL_COUNT],
    record: &mut Record,
) {
    for direction in 0..4 {
        let line = lines.through(record.cell, direction);
        for place in line.empty_places(patterns.reach()) {
            let cell = line.cell_at(place, record.cell, direction);
            let old = states[cell.index()];
            // A line that is dead for both sides stays so: renju, with its overlines, has a table.
            if old.shapes & 0x000f_000f << (4 * direction) != 0 {
                let pair = patterns.shapes(LineWord { place, ..line });
                record.write(states, cell, old.with(direction, pair, patterns.code_tables()));
            }
        }
    }
}
