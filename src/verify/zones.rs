//! Checking a proof of a win by relevance zones. A zone says which extra defending stones the proof
//! tolerates, so that replies outside it need no proof of their own. The file stores no zones: the
//! checker derives them. `docs/solver.md` proves the method sound.

use std::collections::HashMap;

use super::checker::{Checker, MAX_DEPTH, State, require};
use super::flaw::Flaw;
use super::lines::Lines;
use super::stones;
use crate::certificate::{MAX_ZONES, Step};
use crate::game::{
    CELL_COUNT, Cell, CellSet, Color, DIRECTIONS, MAX_SIDE, Position, Rule, Symmetry,
};

/// Reads one proof, and checks that the attacker wins from `position`.
pub fn check(checker: &mut Checker, position: Position) -> Result<(), Flaw> {
    let attacker = checker.goal.attacker;
    let board = Windows::new(position);
    ZoneChecker { checker, attacker, board, proven: HashMap::new() }.proof(0).map(drop)
}

struct ZoneChecker<'c, 'a, 'r> {
    checker: &'c mut Checker<'a, 'r>,
    attacker: Color,
    board: Windows,
    proven: HashMap<Position, RelevanceZone>,
}

impl ZoneChecker<'_, '_, '_> {
    /// Checks one proof from the current position, and returns its zone.
    fn proof(&mut self, depth: usize) -> Result<RelevanceZone, Flaw> {
        require(depth < MAX_DEPTH, Flaw::TooDeep(MAX_DEPTH))?;
        let (turn, depth) = (self.position().turn(), depth + 1);
        match self.checker.reader.step()? {
            Step::Move(cell) => {
                require(turn == self.attacker, Flaw::WrongTurn(turn))?;
                self.attack(cell, depth)
            }
            Step::Win => {
                require(turn == self.attacker, Flaw::WrongTurn(turn))?;
                let cell = self.board.first_win(turn).ok_or(Flaw::Unsound("a win at once"))?;
                self.attack(cell, depth)
            }
            Step::Four => {
                require(turn != self.attacker, Flaw::WrongTurn(turn))?;
                let cell = self.board.first_win(!turn).ok_or(Flaw::Unsound("a four"))?;
                self.four(cell, depth)
            }
            step @ (Step::Pass | Step::Reply(_) | Step::Next) => {
                require(turn != self.attacker, Flaw::WrongTurn(turn))?;
                self.defences(step, depth)
            }
            Step::Remember => {
                let zone = self.proof(depth)?;
                self.proven.insert(self.position().clone(), zone.clone());
                require(self.proven.len() <= MAX_ZONES, Flaw::TooLarge(MAX_ZONES)).map(|()| zone)
            }
            Step::Seen => self.proven.get(self.position()).cloned().ok_or(Flaw::Unseen),
            Step::Forget => {
                self.proven.clear();
                self.proof(depth)
            }
            Step::Part(number) => {
                self.checker.defer(number, State::Stones(self.position().clone()))?;
                Ok(RelevanceZone::whole_board(self.position()))
            }
            Step::Lines => {
                require(self.is_freestyle(), Flaw::Unsound("lines"))?;
                self.checker.proof(State::Lines(Lines::of(self.position())), depth)?;
                Ok(RelevanceZone::whole_board(self.position()))
            }
            _ => Err(Flaw::Misplaced),
        }
    }

    fn attack(&mut self, cell: Cell, depth: usize) -> Result<RelevanceZone, Flaw> {
        let mut zone = match self.board.play(cell)? {
            true => self.board.zone_of_win(self.attacker),
            false => self.proof_after(cell, depth)?,
        };
        self.board.take_back(cell);
        zone.insert(cell);
        Ok(zone)
    }

    fn reply(&mut self, cell: Cell, depth: usize) -> Result<RelevanceZone, Flaw> {
        require(!self.board.play(cell)?, Flaw::WinningReply(cell))?;
        let zone = self.proof_after(cell, depth)?;
        self.board.take_back(cell);
        Ok(zone)
    }

    fn proof_after(&mut self, cell: Cell, depth: usize) -> Result<RelevanceZone, Flaw> {
        self.checker.moves.push(cell);
        let zone = self.proof(depth)?;
        self.checker.moves.pop();
        Ok(zone)
    }

    /// Checks a `Four` step. It abbreviates a pass that loses to the winning `cell`, followed by
    /// the block on `cell`, which must be the only reply in the zone of that win.
    fn four(&mut self, cell: Cell, depth: usize) -> Result<RelevanceZone, Flaw> {
        self.board.position.pass();
        self.board.play(cell)?;
        let threat = self.board.zone_of_win(self.attacker);
        if let Some(other) = self.position().empty_cells().find(|&it| threat.holds(it)) {
            return Err(Flaw::Uncovered(other));
        }
        self.board.take_back(cell);
        self.board.position.pass();

        let mut zone = self.reply(cell, depth)?;
        zone.unite_cover(&threat);
        zone.insert(cell);
        Ok(zone)
    }

    /// Checks the steps from `step` up to the matching `End`. Together they must cover every move
    /// of the defender.
    fn defences(&mut self, mut step: Step, depth: usize) -> Result<RelevanceZone, Flaw> {
        let mut open: Vec<Cell> = self.position().empty_cells().collect();
        let mut zone = RelevanceZone::empty(self.position());
        let mut last_reply = None;
        loop {
            if step == Step::Next {
                step = Step::Reply(*open.first().ok_or(Flaw::Misplaced)?);
            }
            let cover = match (step, last_reply.take()) {
                (Step::Pass, _) => {
                    self.board.position.pass();
                    let cover = self.proof(depth)?;
                    self.board.position.pass();
                    Some(cover)
                }
                (Step::Reply(cell), _) => {
                    open.retain(|&it| it != cell);
                    zone.unite(last_reply.insert(self.reply(cell, depth)?));
                    None
                }
                (Step::Cover, Some(cover)) => {
                    // A cover removes the reply's stone. Under `standard` that could turn the
                    // defender's overline into a five.
                    require(self.is_freestyle(), Flaw::Unsound("covering"))?;
                    Some(cover)
                }
                (Step::End, _) if open.is_empty() => return Ok(zone),
                (Step::End, _) => return self.by_symmetry(&open.into_iter().collect()),
                _ => return Err(Flaw::Misplaced),
            };
            if let Some(cover) = cover {
                open.retain(|&cell| cover.holds(cell));
                zone.unite_cover(&cover);
            }
            step = self.checker.reader.step()?;
        }
    }

    /// Checks that each `open` reply is the mirror image of a covered one. Any extra stone could
    /// break the symmetry, so the zone is the whole board.
    fn by_symmetry(&self, open: &CellSet) -> Result<RelevanceZone, Flaw> {
        let symmetries: Vec<Symmetry> = Symmetry::of(self.position()).collect();
        let is_uncovered = |&cell: &Cell| symmetries.iter().all(|it| open.contains(it.image(cell)));
        match open.iter().find(is_uncovered) {
            Some(cell) => Err(Flaw::Uncovered(cell)),
            None => Ok(RelevanceZone::whole_board(self.position())),
        }
    }

    fn position(&self) -> &Position {
        &self.board.position
    }

    fn is_freestyle(&self) -> bool {
        self.position().rules().rule() == Rule::Freestyle
    }
}

/// Gives each cell an *order* of at least 1. The attacker still wins after extra defending stones
/// are added if, for every n, fewer than n of them lie on cells of order n or less.
#[derive(Clone)]
struct RelevanceZone(Vec<u8>);

impl RelevanceZone {
    fn uniform(position: &Position, order: u8) -> Self {
        Self(vec![order; position.rules().rows() * MAX_SIDE])
    }

    /// The zone that allows no extra stone.
    fn whole_board(position: &Position) -> Self {
        Self::uniform(position, 1)
    }

    /// The zone that allows every extra stone: the starting value of a union.
    fn empty(position: &Position) -> Self {
        Self::uniform(position, u8::MAX)
    }

    /// Whether one extra stone on `cell` may break the proof.
    fn holds(&self, cell: Cell) -> bool {
        self.0[cell.index()] == 1
    }

    fn insert(&mut self, cell: Cell) {
        self.0[cell.index()] = 1;
    }

    fn unite(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = other.min(*own));
    }

    /// Like [`unite`](Self::unite), for a zone that has already absorbed one extra stone, so each
    /// of its orders is one lower.
    fn unite_cover(&mut self, cover: &Self) {
        let lower = |(own, &other): (&mut u8, &u8)| *own = (other - 1).max(1).min(*own);
        self.0.iter_mut().zip(&cover.0).for_each(lower);
    }
}

/// A position, with each side's stones counted in every *window* of k cells in a row.
struct Windows {
    position: Position,
    /// For each window, its cells.
    cells: Vec<Vec<Cell>>,
    /// For each cell, the windows that contain it.
    through: Vec<Vec<usize>>,
    /// For each window, each side's number of stones.
    stones: Vec<[u8; 2]>,
}

impl Windows {
    fn new(position: Position) -> Self {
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
    fn play(&mut self, cell: Cell) -> Result<bool, Flaw> {
        let mover = self.position.turn();
        let wins = stones::play(&mut self.position, cell)?;
        self.through[cell.index()].iter().for_each(|&window| self.stones[window][mover] += 1);
        Ok(wins)
    }

    fn take_back(&mut self, cell: Cell) {
        self.position.unmake(cell);
        let mover = self.position.turn();
        self.through[cell.index()].iter().for_each(|&window| self.stones[window][mover] -= 1);
    }

    /// The first empty cell, in row-major order, on which `color` would win.
    fn first_win(&self, color: Color) -> Option<Cell> {
        let k = self.position.rules().k() as u8;
        let lacks_one = |stones: &[u8; 2]| stones[color] == k - 1 && stones[!color] == 0;
        let windows = self.cells.iter().zip(&self.stones).filter(|(_, stones)| lacks_one(stones));
        let cells = windows.flat_map(|(cells, _)| cells).copied();
        cells.filter(|&it| self.position.is_empty(it) && self.position.wins_at(it, color)).min()
    }

    /// The zone of a game that `attacker` has just won: extra stones must not complete a window for
    /// the defender first.
    fn zone_of_win(&self, attacker: Color) -> RelevanceZone {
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
