//! Line patterns, the network's input features, and a board that updates them incrementally.

use std::sync::LazyLock;

use super::line::{HalfLines, LOW_BITS, Lines};
use super::update::for_each_neighbour;
use crate::game::{CELL_COUNT, Cell, Color, Position};

/// How many cells a pattern covers on each side.
const REACH: usize = 4;
const HALF_COUNT: usize = 1 << (2 * REACH);
const CLASSES: usize = 79;

/// The cells on both sides of an empty cell along one line, as an unordered pair of half-line
/// classes. It is more detailed than a shape, and does not depend on the rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinePattern(u16);

impl LinePattern {
    pub const COUNT: usize = CLASSES * (CLASSES + 1) / 2;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The pattern with the colours swapped.
    pub fn swapped(self) -> Self {
        let low = LOW_BITS as usize;
        let [one, other] = PATTERN_INDEX.half_lines_of[self.index()]
            .map(|half| PATTERN_INDEX.half_lines.class_of((half & low) << 1 | half >> 1 & low));
        Self::of_classes(one, other)
    }

    pub fn has_stones(self) -> bool {
        PATTERN_INDEX.half_lines_of[self.index()]
            .iter()
            .any(|half| (half ^ half >> 1) & LOW_BITS as usize != 0)
    }

    /// The shape that `color` would make here in freestyle with k = 5.
    #[cfg(feature = "cli")]
    pub fn shape(self, color: Color) -> super::shape::Shape {
        let [before, after] = PATTERN_INDEX.half_lines_of[self.index()];
        super::shape::Shape::classify(
            crate::game::Rule::Freestyle,
            REACH + 1,
            color,
            PATTERN_INDEX.half_lines.join(before, after),
        )
    }

    #[inline(always)]
    fn of_classes(one: usize, other: usize) -> Self {
        let (high, low) = (one.max(other), one.min(other));
        Self((high * (high + 1) / 2 + low) as u16)
    }
}

static PATTERN_INDEX: LazyLock<PatternIndex> = LazyLock::new(PatternIndex::new);

/// Maps lines to patterns, and patterns back to half-lines.
struct PatternIndex {
    half_lines: HalfLines,
    half_lines_of: Vec<[usize; 2]>,
    /// The class of each half-line: before the centre, and after it.
    classes: [[u8; HALF_COUNT]; 2],
}

impl PatternIndex {
    fn new() -> Self {
        let half_lines = HalfLines::new(REACH);
        let classes = half_lines.classes();
        assert_eq!(classes.len(), CLASSES);
        let pairs = |high: usize| (0..=high).map(move |low| [classes[high], classes[low]]);
        Self {
            half_lines_of: (0..CLASSES).flat_map(pairs).collect(),
            classes: [
                std::array::from_fn(|half| half_lines.class_of(half_lines.mirror(half)) as u8),
                std::array::from_fn(|half| half_lines.class_of(half) as u8),
            ],
            half_lines,
        }
    }

    /// The pattern of the cell at place [`REACH`] in `window`.
    #[inline(always)]
    fn look_up(&self, window: u64) -> LinePattern {
        let before = self.classes[0][window as usize % HALF_COUNT];
        let after = self.classes[1][(window >> (2 * REACH + 2)) as usize % HALF_COUNT];
        LinePattern::of_classes(before.into(), after.into())
    }
}

/// The most cells whose patterns one move changes.
const MAX_NEIGHBOURS: usize = 8 * REACH;

/// A cell's four line patterns, 16 bits for each direction.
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

/// How a move changed one line pattern of an empty cell.
pub struct PatternChange {
    pub cell: Cell,
    pub before: LinePattern,
    pub after: LinePattern,
    /// The patterns of the cell's other three lines.
    pub others: [LinePattern; 3],
}

/// The line patterns of every empty cell. It is separate from the [`Board`](super::Board), so that
/// it can be updated only when the network is evaluated.
pub struct PatternBoard {
    pattern_index: &'static PatternIndex,
    lines: Lines,
    turn: Color,
    cells: Box<[Packed; CELL_COUNT]>,
    /// Only the first `ply` records are in use. The rest are kept to avoid allocating.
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

    /// Plays on an empty cell for the side to move, and calls `changed` for each empty cell within
    /// [`REACH`] on its lines.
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
        for_each_neighbour::<REACH>(
            &self.lines,
            origin,
            #[inline(always)]
            |cell, neighbour, window| {
                let (state, shift) =
                    (&mut cells[cell.index()], 16 * u32::from(neighbour.direction));
                record.cells[len % MAX_NEIGHBOURS] = cell;
                record.before[len % MAX_NEIGHBOURS] = *state;
                len += 1;
                let [before, others @ ..] = Packed(state.0.rotate_right(shift)).unpack();
                let after = pattern_index.look_up(window);
                state.0 ^= u64::from(before.0 ^ after.0) << shift;
                changed(PatternChange { cell, before, after, others });
            },
        );
        (record.cell, record.len) = (origin, len);
        self.ply += 1;
    }

    /// Switches the side to move; call it again to switch back. It does not count as a ply.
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
