//! The search itself: always extend the line that promises to settle the question soonest.

use arrayvec::ArrayVec;

use super::effort::{Child, Effort, Plan};
use super::keys::{Images, Keys};
use super::moves::{self, Scope, Sight};
use crate::eval::{Evaluator, Weights};
use crate::game::{CELL_COUNT, Cell, CellSet, Color, Position};
use crate::solve::Verdict;
use crate::solve::key::{Key, Series};
use crate::solve::lines::{Defence, Siege};
use crate::solve::table::Entry;
use crate::solve::team::Kit;
use crate::solve::worker::{Paused, Worker};

use crate::threat::{Board, Patterns};

/// With more empty cells than this, a brief search of the lines seldom settles anything.
const CROWDED_CELLS: usize = 64;
/// The most nodes for each of the brief searches at a leaf.
const FOURS_NODES: u64 = 12;
const LINES_NODES: u64 = 8;
/// So many moves are always looked up in the table; of more, only the contenders.
const FEW_MOVES: usize = 48;

/// Why a position has its value.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// The side to move reaches its goal by this move.
    Move(Cell),
    /// None of its moves does.
    NoMove,
    /// A win by fours.
    Fours,
    /// The search of the lines has settled it.
    Lines,
}

/// What all searches from one root use.
pub struct Tools<'a> {
    pub root: &'a Position,
    pub patterns: &'a Patterns,
    pub weights: &'a Weights,
    pub keys: Keys,
    /// The most plies from the root that a win may take.
    pub horizon: Option<usize>,
}

/// Whether `attacker` wins, at the root or after a `first` move from it.
#[derive(Clone, Copy, Debug)]
pub struct Quest {
    pub first: Option<Cell>,
    pub attacker: Color,
    pub scope: Scope,
}

pub struct Search<'a, 'w> {
    tools: &'a Tools<'a>,
    pub(super) board: Board<'a>,
    evaluator: Evaluator<'a>,
    images: Images,
    pub(super) attacker: Color,
    scope: Scope,
    /// What each scope adds to the keys.
    salts: [Key; 3],
    /// Those of every position on the way from the root.
    children: Vec<Child>,
    pub(super) kit: &'a mut Kit,
    pub(super) worker: &'a mut Worker<'w>,
}

impl<'a, 'w> Search<'a, 'w> {
    pub fn new(
        tools: &'a Tools<'a>,
        quest: Quest,
        kit: &'a mut Kit,
        worker: &'a mut Worker<'w>,
    ) -> Self {
        let Quest { first, attacker, scope } = quest;
        let board = Board::new(tools.patterns, tools.root);
        let horizon = tools.horizon.map_or(1, |plies| 2 * plies as Key + 3);
        let salt =
            |scope| Series::Questions.key(2 * scope + attacker as usize).wrapping_mul(horizon);
        let mut search = Self {
            tools,
            evaluator: Evaluator::new(tools.weights, &board),
            board,
            images: tools.keys.of_root(),
            attacker,
            scope,
            salts: std::array::from_fn(salt),
            children: Vec::new(),
            kit,
            worker,
        };
        first.into_iter().for_each(|cell| search.make(cell));
        search
    }

    pub fn verdict(&mut self) -> Result<Verdict, Paused> {
        let (succeeds, reason) = self.settle()?;
        let best = match reason {
            Reason::Move(cell) => Some(cell),
            Reason::NoMove => None,
            Reason::Fours => self.in_scope(Scope::Fours, Self::verdict)?.best,
            Reason::Lines => {
                let siege = siege(&self.board, self.attacker);
                self.kit.lines.verdict(siege, self.worker)?.and_then(|verdict| verdict.best)
            }
        };
        Ok(Verdict { wins: succeeds == self.attacks(), best })
    }

    /// Whether the side to move reaches its goal, and why.
    pub(super) fn settle(&mut self) -> Result<(bool, Reason), Paused> {
        let started = self.worker.nodes();
        let (effort, reason) = match self.look() {
            Sight::Moves(cells) => match self.leaf() {
                Some(found) => found,
                None => self.branch(&cells, Effort::UNLIMITED, true)?,
            },
            sight => self.at_sight(sight),
        };
        self.store(effort, started);
        Ok((effort.succeeds() == Some(true), reason))
    }

    pub(super) fn in_scope<T>(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    pub(super) fn after<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        self.make(cell);
        let result = work(self);
        self.board.undo();
        self.tools.keys.toggle(&mut self.images, cell, self.board.turn());
        result
    }

    pub(super) fn look(&self) -> Sight {
        let plies = self.tools.horizon.map_or(usize::MAX, |it| it.saturating_sub(self.board.ply()));
        moves::look(&self.board, self.attacker, self.scope, plies)
    }

    pub(super) fn key(&self) -> Key {
        Keys::key(&self.images) ^ self.salts[self.scope as usize]
    }

    fn key_after(&self, cell: Cell) -> Key {
        self.tools.keys.key_after(&self.images, cell, self.board.turn())
            ^ self.salts[self.scope as usize]
    }

    pub(super) fn attacks(&self) -> bool {
        self.board.turn() == self.attacker
    }

    pub(super) fn known(&self) -> Option<Effort> {
        self.worker.get(self.key()).map(Effort::unpack)
    }

    pub(super) fn policy(&self) -> impl Fn(Cell) -> i32 {
        self.evaluator.policy(&self.board, [0, 1].map(|back| self.board.recent_move(back)))
    }

    /// Whether a brief search finds a win by fours for the attacker, who is to move.
    pub(super) fn wins_by_fours(&mut self) -> bool {
        if self.board.threats(self.attacker).cells().is_empty() {
            return false;
        }
        let outer = self.worker.restrict(FOURS_NODES);
        let found = self.in_scope(Scope::Fours, |search| search.visit(Effort::UNLIMITED));
        self.worker.release(outer);
        found.is_ok_and(|effort| effort.succeeds() == Some(true))
    }

    /// Keeps `effort`, which took the nodes since `started`.
    pub(super) fn store(&mut self, effort: Effort, started: u64) {
        let key = self.key();
        let old = self.worker.get(key);
        // Another thread may have settled it meanwhile.
        if old.is_none_or(|entry| Effort::unpack(entry).succeeds().is_none()) {
            let nodes = self.worker.nodes() - started + old.map_or(0, Entry::nodes);
            self.worker.put(key, effort.pack(), nodes);
        }
    }

    fn make(&mut self, cell: Cell) {
        self.tools.keys.toggle(&mut self.images, cell, self.board.turn());
        self.board.make(cell);
    }

    /// Searches until the effort reaches `limit`.
    fn visit(&mut self, limit: Effort) -> Result<Effort, Paused> {
        let started = self.worker.nodes();
        self.worker.tick()?;
        let known = self.known();
        if let Some(known) = known.filter(|known| known.reaches(limit)) {
            return Ok(known);
        }
        let (effort, _) = match self.look() {
            Sight::Moves(cells) => match known.is_none().then(|| self.leaf()).flatten() {
                Some(found) => found,
                None => self.branch(&cells, limit, false)?,
            },
            sight => self.at_sight(sight),
        };
        self.store(effort, started);
        Ok(effort)
    }

    fn at_sight(&self, sight: Sight) -> (Effort, Reason) {
        match sight {
            Sight::Wins(cell) => (Effort::settled(true), Reason::Move(cell)),
            _ => (Effort::settled(!self.attacks()), Reason::NoMove),
        }
    }

    /// What a brief search of another kind finds, if the attacker is to move.
    fn leaf(&mut self) -> Option<(Effort, Reason)> {
        if !self.attacks() || self.scope == Scope::Fours {
            return None;
        } else if self.wins_by_fours() {
            return Some((Effort::settled(true), Reason::Fours));
        }
        let is_free = self.scope == Scope::All && self.tools.horizon.is_none();
        if !is_free || self.board.empty_count() > CROWDED_CELLS {
            return None;
        }
        let outer = self.worker.restrict(LINES_NODES);
        let wins = self.kit.lines.wins(siege(&self.board, self.attacker), self.worker);
        self.worker.release(outer);
        Some((Effort::settled(wins.ok()??), Reason::Lines))
    }

    /// Searches the moves on `cells`. If `is_thorough`, all are looked up before any is searched.
    fn branch(
        &mut self,
        cells: &CellSet,
        limit: Effort,
        is_thorough: bool,
    ) -> Result<(Effort, Reason), Paused> {
        let (first, started) = (self.children.len(), self.worker.nodes());
        self.list(cells, is_thorough);
        let result = loop {
            let mut children = std::mem::take(&mut self.children);
            let plan = Plan::new(&mut children[first..], |child| self.look_up(child));
            self.children = children;
            match plan.effort.succeeds() {
                Some(true) => {
                    break Ok((plan.effort, Reason::Move(self.children[first + plan.best].cell)));
                }
                _ if plan.effort.reaches(limit) => break Ok((plan.effort, Reason::NoMove)),
                _ => {}
            }

            let child = self.children[first + plan.best];
            let (key, limit) = (self.key_after(child.cell), plan.limit_for(&child, limit));
            self.worker.set_busy(key, true);
            let found = self.after(child.cell, |search| search.visit(limit.reversed()));
            self.worker.set_busy(key, false);
            let Ok(found) = found else {
                self.store(plan.effort, started);
                break Err(Paused);
            };
            self.children[first + plan.best].effort = found.reversed();
        };
        self.children.truncate(first);
        result
    }

    fn list(&mut self, cells: &CellSet, is_thorough: bool) {
        let promises: ArrayVec<i32, CELL_COUNT> = cells.iter().map(self.policy()).collect();
        let best = promises.iter().copied().max().unwrap_or(0);
        let first = self.children.len();
        for (cell, &promise) in cells.iter().zip(&promises) {
            let surprise = (best - promise) as u32;
            let mut child = match self.attacks() {
                true => Child::attack(cell, moves::best_shape(&self.board, cell), surprise),
                false => Child::defence(cell, surprise),
            };
            if is_thorough || promises.len() <= FEW_MOVES {
                self.look_up(&mut child);
            }
            self.children.push(child);
        }
        // With the likeliest move in front, few others are contenders.
        if let Some(index) = promises.iter().position(|&promise| promise == best) {
            self.children.swap(first, first + index);
        }
    }

    fn look_up(&self, child: &mut Child) {
        let key = self.key_after(child.cell);
        child.is_looked_up = true;
        if let Some(entry) = self.worker.get(key) {
            child.effort = Effort::unpack(entry).reversed();
        }
        if self.worker.is_busy(key) {
            child.discourage();
        }
    }
}

pub(super) fn siege<'a>(board: &'a Board, attacker: Color) -> Siege<'a> {
    let position = board.position();
    Siege { position, attacker, defence: Defence::best(position.rules().rule()) }
}
