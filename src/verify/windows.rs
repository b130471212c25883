//! A position, with each side's stones counted in every *window* of k cells in a row.

use super::flaw::Flaw;
use super::stones;
use crate::game::{CELL_COUNT, Cell, CellSet, Color, DIRECTIONS, Position};

pub struct Window {
    pub cells: Vec<Cell>,
    /// The cells just beyond its two ends, where those are on the board.
    pub ends: Vec<Cell>,
}

pub struct Windows {
    pub position: Position,
    pub attacker: Color,
    pub all: Vec<Window>,
    /// For each cell, the windows that contain it.
    through: Vec<Vec<usize>>,
    /// For each side, its number of stones in each window.
    stones: [Vec<u8>; 2],
    /// For each window, its *load*: 0 if it holds an attacker's stone, and otherwise one more than
    /// its number of defender's stones.
    pub loads: Vec<u8>,
    /// Every cell of the board.
    pub cells: CellSet,
}

impl Windows {
    pub fn new(position: &Position, attacker: Color) -> Self {
        let (rules, k) = (position.rules(), position.rules().k() as i32);
        let window = |(start, step)| {
            let cells =
                (0..k).map(|count| rules.step(start, step, count)).collect::<Option<_>>()?;
            let ends = [-1, k].into_iter().filter_map(|count| rules.step(start, step, count));
            Some(Window { cells, ends: ends.collect() })
        };
        let starts = rules.cells().flat_map(|start| DIRECTIONS.map(|step| (start, step)));
        let all: Vec<Window> = starts.filter_map(window).collect();
        let mut through = vec![Vec::new(); CELL_COUNT];
        for (index, window) in all.iter().enumerate() {
            window.cells.iter().for_each(|cell| through[cell.index()].push(index));
        }
        let mut windows = Self {
            position: Position::new(rules),
            attacker,
            through,
            stones: [vec![0; all.len()], vec![0; all.len()]],
            loads: vec![1; all.len()],
            all,
            cells: rules.cells().collect(),
        };
        windows.set_up(position);
        windows
    }

    /// Adds a window that spans the whole board, and whose load is always 1. In versions 2 and 3,
    /// k - 1 nested covers bring even the cells of blocked windows into a zone; this has that
    /// effect.
    pub fn add_whole_board(&mut self) {
        self.all.push(Window { cells: self.cells.iter().collect(), ends: Vec::new() });
        self.loads.push(1);
    }

    pub fn through(&self, cell: Cell) -> &[usize] {
        &self.through[cell.index()]
    }

    pub fn empty_cells(&self) -> CellSet {
        let [black, white] = Color::BOTH.map(|color| self.position.stones(color));
        self.cells.difference(&black.union(white))
    }

    /// Replaces the position.
    pub fn set_up(&mut self, position: &Position) {
        let old = std::mem::replace(&mut self.position, position.clone());
        for color in Color::BOTH {
            let (old, new) = (old.stones(color), position.stones(color));
            old.difference(new).iter().for_each(|cell| self.count(cell, color, -1));
            new.difference(old).iter().for_each(|cell| self.count(cell, color, 1));
        }
    }

    /// Plays a move, and says whether it wins.
    pub fn play(&mut self, cell: Cell) -> Result<bool, Flaw> {
        let mover = self.position.turn();
        let wins = stones::play(&mut self.position, cell)?;
        self.count(cell, mover, 1);
        Ok(wins)
    }

    pub fn take_back(&mut self, cell: Cell) {
        self.position.unmake(cell);
        self.count(cell, self.position.turn(), -1);
    }

    /// The first empty cell, in row-major order, on which the attacker would win.
    pub fn first_win(&self) -> Option<Cell> {
        let (own, k) = (&self.stones[self.attacker], self.position.rules().k() as u8);
        let lacking_one =
            indices(own, &self.stones[!self.attacker], |own, other| (own == k - 1) & (other == 0));
        let cells = lacking_one.flat_map(|index| &self.all[index].cells).copied();
        let wins =
            |&it: &Cell| self.position.is_empty(it) && self.position.wins_at(it, self.attacker);
        cells.filter(wins).min()
    }

    fn count(&mut self, cell: Cell, color: Color, change: i8) {
        for &index in &self.through[cell.index()] {
            self.stones[color][index] = self.stones[color][index].wrapping_add_signed(change);
            let is_blocked = self.stones[self.attacker][index] > 0;
            self.loads[index] = if is_blocked { 0 } else { 1 + self.stones[!self.attacker][index] };
        }
    }
}

/// The indices at which `holds` is true of `a` and `b`. It seldom is, so they are first tested in
/// chunks, which the compiler vectorises.
pub fn indices(
    a: &[u8],
    b: &[u8],
    holds: impl Fn(u8, u8) -> bool + Copy,
) -> impl Iterator<Item = usize> {
    const CHUNK: usize = 32;
    let chunks = a.chunks(CHUNK).zip(b.chunks(CHUNK)).enumerate();
    chunks
        .filter(move |(_, (a, b))| a.iter().zip(*b).fold(false, |any, (&a, &b)| any | holds(a, b)))
        .flat_map(move |(chunk, (a, b))| {
            (0..a.len()).filter(move |&it| holds(a[it], b[it])).map(move |it| chunk * CHUNK + it)
        })
}
