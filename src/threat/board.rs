//! The board that searches run on, with its threat counts, candidate moves and Zobrist key. A move
//! updates only the empty cells on its four lines.

use super::line::{LineWord, Lines};
use super::shape::{Shape, ShapeCode, ThreatLevel};
use super::shape_tables::ShapeTables;
use super::update::{CellState, Change, MAX_CHANGES, after_move};
use crate::game::{CELL_COUNT, Cell, CellSet, Color, MAX_SIDE, Move, Position};

/// With at most this many empty cells, all of them count as nearby.
const FEW_CELLS: usize = 40;
/// The empty rows that pad the board above and below, so that looking nearby needs no bounds
/// checks.
const MARGIN: usize = 4;

/// What it takes to undo a move.
#[derive(Clone)]
struct UndoRecord {
    played: Move,
    threats_before: [Threats; 2],
    changes: [Change; MAX_CHANGES],
    len: usize,
}

/// A position, with the shapes, codes and threats of its empty cells.
#[derive(Clone)]
pub struct Board<'a> {
    shape_tables: &'a ShapeTables,
    position: Position,
    lines: Lines,
    states: [CellState; CELL_COUNT],
    threats: [Threats; 2],
    key: u64,
    empty_count: usize,
    /// Only the first `ply` records are in use. The rest are kept to avoid allocating.
    undo_stack: Vec<UndoRecord>,
    ply: usize,
}

impl<'a> Board<'a> {
    pub fn new(shape_tables: &'a ShapeTables, position: &Position) -> Self {
        debug_assert!(shape_tables.serves(position.rules()));
        let mut board = Self {
            shape_tables,
            position: position.clone(),
            lines: Lines::new(position),
            states: [CellState::default(); CELL_COUNT],
            threats: [Threats::new(), Threats::new()],
            key: position_key(position),
            empty_count: 0,
            undo_stack: Vec::new(),
            ply: 0,
        };
        for cell in position.empty_cells() {
            let state = (0..4).fold(CellState::default(), |state, direction| {
                let pair = shape_tables.shapes(board.lines.through(cell, direction));
                state.with(CellState::mask(direction), pair, shape_tables.code_tables())
            });
            board.states[cell.index()] = state;
            board.empty_count += 1;
            for color in Color::BOTH {
                board.threats[color].change(cell, ThreatLevel::None, state.codes()[color].threat());
            }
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

    /// The Zobrist key of the stones and the turn.
    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn key_after(&self, cell: Cell) -> u64 {
        self.key ^ move_key(cell, self.turn())
    }

    pub fn codes(&self, cell: Cell) -> [ShapeCode; 2] {
        self.states[cell.index()].codes()
    }

    pub fn threat(&self, cell: Cell, color: Color) -> ThreatLevel {
        self.codes(cell)[color].threat()
    }

    pub fn shapes(&self, cell: Cell, color: Color) -> [Shape; 4] {
        self.states[cell.index()].shapes(color)
    }

    /// The best shape that the side to move would make on `cell`.
    pub fn best_shape(&self, cell: Cell) -> Shape {
        self.shapes(cell, self.turn()).into_iter().fold(Shape::Dead, Shape::max)
    }

    pub fn threats(&self, color: Color) -> &Threats {
        &self.threats[color]
    }

    /// The last two moves made on this board, the latest first.
    pub fn recent_moves(&self) -> [Option<Cell>; 2] {
        [1, 2].map(|back| self.ply.checked_sub(back).and_then(|ply| self.move_at(ply).cell()))
    }

    pub fn move_at(&self, ply: usize) -> Move {
        self.undo_stack[ply].played
    }

    /// The cells that the move at `ply` changed.
    pub fn changes(&self, ply: usize) -> &[Change] {
        let record = &self.undo_stack[ply];
        &record.changes[..record.len]
    }

    pub(super) fn shape_tables(&self) -> &'a ShapeTables {
        self.shape_tables
    }

    pub(super) fn line(&self, cell: Cell, direction: usize) -> LineWord {
        self.lines.through(cell, direction)
    }

    /// Plays on an empty cell for the side to move, without checking for wins or fouls.
    pub fn make(&mut self, cell: Cell) {
        debug_assert!(self.position.is_empty(cell));
        self.key = self.key_after(cell);
        self.lines.toggle(cell, self.turn());
        self.position.make(cell);
        self.empty_count -= 1;

        if self.ply == self.undo_stack.len() {
            self.add_record();
        }
        let record = &mut self.undo_stack[self.ply];
        self.ply += 1;
        record.played = Move::Stone(cell);
        record.threats_before = self.threats;
        let threats = &mut self.threats;
        record.len = after_move(
            self.shape_tables,
            &self.lines,
            cell,
            &mut self.states,
            &mut record.changes,
            |change| {
                let (before, after) = change.codes();
                for color in Color::BOTH {
                    threats[color].change(
                        change.cell(),
                        before[color].threat(),
                        after[color].threat(),
                    );
                }
            },
        );
    }

    /// Passes. Unlike a null move, this counts as a ply and is taken back by [`undo`](Self::undo).
    pub fn pass(&mut self) {
        if self.ply == self.undo_stack.len() {
            self.add_record();
        }
        let record = &mut self.undo_stack[self.ply];
        (record.played, record.len) = (Move::Pass, 0);
        self.ply += 1;
        self.null_move();
    }

    /// Switches the side to move; call it again to switch back. It does not count as a ply, and
    /// evaluators do not see it.
    pub fn null_move(&mut self) {
        self.position.pass();
        self.key ^= WHITE_TO_MOVE_KEY;
    }

    /// Takes back the last move.
    pub fn undo(&mut self) {
        self.ply -= 1;
        let record = &self.undo_stack[self.ply];
        let Move::Stone(cell) = record.played else { return self.null_move() };
        for change in &record.changes[..record.len] {
            self.states[change.cell().index()] = change.before;
        }
        self.threats = record.threats_before;
        self.empty_count += 1;
        self.position.unmake(cell);
        self.lines.toggle(cell, self.turn());
        self.key = self.key_after(cell);
    }

    pub fn empty_cells(&self) -> CellSet {
        let (rules, taken) = (self.position().rules(), self.taken());
        let columns = u32::MAX >> (MAX_SIDE - rules.cols());
        let free = |row: usize| if row < rules.rows() { columns & !taken[row + MARGIN] } else { 0 };
        CellSet::from_rows(std::array::from_fn(free))
    }

    /// Candidate moves: the empty cells within Chebyshev distance `SQUARE` of a stone, or within
    /// `LINE` steps of one along a line.
    pub fn nearby_cells<const SQUARE: usize, const LINE: usize>(&self) -> CellSet {
        const { assert!(SQUARE <= LINE && LINE <= MARGIN) };
        if self.empty_count() <= FEW_CELLS {
            return self.empty_cells();
        }
        let (rules, taken) = (self.position().rules(), self.taken());
        let columns = u32::MAX >> (MAX_SIDE - rules.cols());
        let spread = |bits: u32, by: usize| bits << by | bits >> by;
        let mut rows = [0; MAX_SIDE];
        for (row, near) in rows.iter_mut().enumerate().take(rules.rows().next_multiple_of(4)) {
            let at =
                |distance: usize| taken[row + MARGIN - distance] | taken[row + MARGIN + distance];
            let band = (0..=SQUARE).fold(0, |band, distance| band | at(distance));
            let square = (0..=SQUARE).fold(0, |cells, by| cells | spread(band, by));
            let neighbours = (SQUARE + 1..=LINE)
                .fold(0, |cells, by| cells | at(by) | spread(at(by) | at(0), by));
            let on_board = if row < rules.rows() { columns } else { 0 };
            *near = (square | neighbours) & !at(0) & on_board;
        }
        CellSet::from_rows(rows)
    }

    /// The occupied cells of each row, padded with empty rows above and below.
    fn taken(&self) -> [u32; MAX_SIDE + 2 * MARGIN] {
        let [black, white] = Color::BOTH.map(|color| self.position().stones(color).rows());
        let mut taken = [0; MAX_SIDE + 2 * MARGIN];
        for row in 0..MAX_SIDE {
            taken[row + MARGIN] = black[row] | white[row];
        }
        taken
    }

    #[cold]
    fn add_record(&mut self) {
        let (played, changes) = (Move::Pass, [Change::default(); MAX_CHANGES]);
        self.undo_stack.push(UndoRecord { played, threats_before: self.threats, changes, len: 0 });
    }
}

const LEVELS: usize = ThreatLevel::ALL.len();

/// The empty cells on which one side would make a threat, and how many there are of each level.
#[derive(Clone, Copy, Debug)]
pub struct Threats {
    cells: CellSet,
    counts: [u16; LEVELS],
    /// One bit for each level whose count is not zero.
    present: u16,
    /// The cell that most recently got each level. It usually still has it, which saves a scan.
    latest: [Cell; LEVELS],
}

impl Threats {
    pub fn new() -> Self {
        let mut counts = [0; LEVELS];
        // The count of `None` is never read; it starts high so that it cannot underflow.
        counts[ThreatLevel::None as usize] = u16::MAX / 2;
        Self {
            cells: CellSet::default(),
            counts,
            present: 0,
            latest: [Cell::from_index(0); LEVELS],
        }
    }

    #[inline]
    fn change(&mut self, cell: Cell, from: ThreatLevel, to: ThreatLevel) {
        self.counts[from as usize] -= 1;
        self.counts[to as usize] += 1;
        let gone = u16::from(self.counts[from as usize] == 0) << from as u16;
        self.present = self.present & !gone | 1 << to as u16;
        self.latest[to as usize] = cell;
        self.cells.set(cell, to != ThreatLevel::None);
    }

    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    pub fn has(&self, threat: ThreatLevel) -> bool {
        self.present >> threat as u16 & 1 != 0
    }

    pub fn has_at_least(&self, threat: ThreatLevel) -> bool {
        self.present >> threat as u16 != 0
    }

    pub fn count(&self, threat: ThreatLevel) -> usize {
        self.counts[threat as usize].into()
    }

    /// An upper bound on the number of forbidden cells.
    pub fn possible_fouls(&self) -> usize {
        self.count(ThreatLevel::MaybeFoul)
            + self.count(ThreatLevel::Foul)
            + self.count(ThreatLevel::MaybeFoulFour)
    }

    pub(super) fn latest(&self, threat: ThreatLevel) -> Cell {
        self.latest[threat as usize]
    }
}

const WHITE_TO_MOVE_KEY: u64 = split_mix(2 * CELL_COUNT as u64);

static STONE_KEYS: [[u64; 2]; CELL_COUNT] = {
    let mut keys = [[0; 2]; CELL_COUNT];
    let mut index = 0;
    while index < 2 * CELL_COUNT {
        keys[index / 2][index % 2] = split_mix(index as u64);
        index += 1;
    }
    keys
};

fn position_key(position: &Position) -> u64 {
    let stones =
        |color| position.stones(color).iter().map(move |cell| STONE_KEYS[cell.index()][color]);
    let turn = [0, WHITE_TO_MOVE_KEY][position.turn()];
    Color::BOTH.into_iter().flat_map(stones).fold(turn, |key, stone| key ^ stone)
}

/// What a move XORs into the key.
fn move_key(cell: Cell, color: Color) -> u64 {
    STONE_KEYS[cell.index()][color] ^ WHITE_TO_MOVE_KEY
}

/// The `n`th output of SplitMix64. The generators of `rand` cannot run at compile time.
const fn split_mix(n: u64) -> u64 {
    let mut bits = (n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
