//! The search itself: always extend the line that promises to settle the question soonest.

use arrayvec::ArrayVec;

use super::effort::{Child, Effort, Plan};
use super::moves::{self, Scope, Sight};
use super::state::{Search, siege};
use crate::game::{CELL_COUNT, Cell, CellSet};
use crate::solve::Verdict;
use crate::solve::worker::Paused;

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

/// How much is tried in a position before its moves are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Care {
    /// Nothing: it has been visited before.
    Known,
    /// The brief searches of a leaf.
    New,
    /// Those, and every move is looked up in the table.
    Thorough,
}

impl Search<'_, '_> {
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
        let (effort, reason) =
            self.explore(Effort::UNLIMITED, Care::Thorough, self.worker.nodes())?;
        Ok((effort.succeeds() == Some(true), reason))
    }

    /// Whether a brief search finds a win by fours for the attacker, who is to move.
    pub(super) fn wins_by_fours(&mut self) -> bool {
        if self.board.threats(self.attacker).cells().is_empty() {
            return false;
        }
        let found = self.within(FOURS_NODES, |search| {
            search.in_scope(Scope::Fours, |search| search.visit(Effort::UNLIMITED))
        });
        found.is_ok_and(|effort| effort.succeeds() == Some(true))
    }

    /// Searches until the effort reaches `limit`.
    fn visit(&mut self, limit: Effort) -> Result<Effort, Paused> {
        let started = self.worker.nodes();
        self.worker.tick()?;
        let known = self.known();
        if let Some(known) = known.filter(|known| known.reaches(limit)) {
            return Ok(known);
        }
        let care = if known.is_none() { Care::New } else { Care::Known };
        Ok(self.explore(limit, care, started)?.0)
    }

    /// Searches until the effort reaches `limit`, and stores it with the nodes since `started`.
    fn explore(
        &mut self,
        limit: Effort,
        care: Care,
        started: u64,
    ) -> Result<(Effort, Reason), Paused> {
        let (effort, reason) = match self.look() {
            Sight::Wins(cell) => (Effort::settled(true), Reason::Move(cell)),
            Sight::Stuck | Sight::Abandoned => (Effort::settled(!self.attacks()), Reason::NoMove),
            Sight::Moves(cells) => match (care != Care::Known).then(|| self.leaf()).flatten() {
                Some(found) => found,
                None => self.branch(&cells, limit, care == Care::Thorough)?,
            },
        };
        self.store(effort, started);
        Ok((effort, reason))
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
        let wins = self.within(LINES_NODES, |search| {
            search.kit.lines.wins(siege(&search.board, search.attacker), search.worker)
        });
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
