//! Relevance zones: which extra stones of the defender's a proof of a win can bear.
//! `docs/proofs.md` shows them sound.

use super::flaw::Flaw;
use super::stones;
use crate::game::{CELL_COUNT, Cell, Color, DIRECTIONS, MAX_SIDE, Position};

/// An *order* of at least 1 for each cell. The attacker still wins after extra defending stones if,
/// for every n, fewer than n of them lie on cells of order n or less.
#[derive(Clone)]
pub struct RelevanceZone(Vec<u8>);

impl RelevanceZone {
    fn uniform(position: &Position, order: u8) -> Self {
        Self(vec![order; position.rules().rows() * MAX_SIDE])
    }

    /// The zone that allows no extra stone.
    pub fn whole_board(position: &Position) -> Self {
        Self::uniform(position, 1)
    }

    /// The zone from which a union starts.
    pub fn empty(position: &Position) -> Self {
        Self::uniform(position, u8::MAX)
    }

    /// Whether one extra stone on `cell` may break the proof.
    pub fn holds(&self, cell: Cell) -> bool {
        self.0[cell.index()] == 1
    }

    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.index()] = 1;
    }

    pub fn unite(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = other.min(*own));
    }

    /// Unites it with the zone of a proof that has already borne one extra stone.
    pub fn unite_cover(&mut self, cover: &Self) {
        let lower = |(own, &other): (&mut u8, &u8)| *own = (other - 1).max(1).min(*own);
        self.0.iter_mut().zip(&cover.0).for_each(lower);
    }
}

/// A position, with the stones counted in each *window*: k cells in a row.
pub struct Windows {
    pub position: Position,
    cells: Vec<Vec<Cell>>,
    /// By cell: the windows that hold it.
    through: Vec<Vec<usize>>,
    stones: Vec<[u8; 2]>,
}

impl Windows {
    pub fn new(position: Position) -> Self {
        let rules = position.rules();
        let window = |start, step| (0..rules.k() as i32).map(move |it| rules.step(start, step, it));
        let starts = rules.cells().flat_map(|start| DIRECTIONS.map(|step| (start, step)));
        let cells: Vec<Vec<Cell>> =
            starts.filter_map(|(start, step)| window(start, step).collect()).collect();
        let mut through = vec![Vec::new(); CELL_COUNT];
        let mut stones = vec![[0; 2]; cells.len()];
        for (window, cells) in cells.iter().enumerate() {
            for &cell in cells {
                through[cell.index()].push(window);
                position.stone(cell).into_iter().for_each(|color| stones[window][color] += 1);
            }
        }
        Self { position, cells, through, stones }
    }

    /// Plays a move, and says whether it wins.
    pub fn play(&mut self, cell: Cell) -> Result<bool, Flaw> {
        let mover = self.position.turn();
        let wins = stones::play(&mut self.position, cell)?;
        self.through[cell.index()].iter().for_each(|&window| self.stones[window][mover] += 1);
        Ok(wins)
    }

    pub fn take_back(&mut self, cell: Cell) {
        self.position.unmake(cell);
        let mover = self.position.turn();
        self.through[cell.index()].iter().for_each(|&window| self.stones[window][mover] -= 1);
    }

    pub fn pass(&mut self) {
        self.position.set_turn(!self.position.turn());
    }

    /// The first empty cell, in row-major order, on which `color` would win.
    pub fn first_win(&self, color: Color) -> Option<Cell> {
        let k = self.position.rules().k() as u8;
        let lacks_one = |stones: &[u8; 2]| stones[color] == k - 1 && stones[!color] == 0;
        let windows = self.cells.iter().zip(&self.stones).filter(|(_, stones)| lacks_one(stones));
        let cells = windows.flat_map(|(cells, _)| cells).copied();
        cells.filter(|&it| self.position.is_empty(it) && self.position.wins_at(it, color)).min()
    }

    /// The zone of a game that `attacker` has just won: extra stones must not have filled a window.
    pub fn zone_of_win(&self, attacker: Color) -> RelevanceZone {
        let k = self.position.rules().k() as u8;
        let mut zone = RelevanceZone::uniform(&self.position, k);
        for (cells, stones) in self.cells.iter().zip(&self.stones) {
            if stones[attacker] == 0 && stones[!attacker] > 0 {
                let order = (k - stones[!attacker]).max(1);
                cells.iter().for_each(|it| zone.0[it.index()] = order.min(zone.0[it.index()]));
            }
        }
        zone
    }
}
