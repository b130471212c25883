//! The search for a win by fours alone, in which every reply is forced.

use std::collections::HashSet;

use arrayvec::ArrayVec;

use super::score::{self, Value};
use super::worker::{MAX_PLY, Stopped, Worker};
use crate::game::Cell;
use crate::threat::Threat;

/// No more fours than this are tried in one position.
const MAX_BRANCHES: usize = 64;

/// How far a search by fours goes.
pub struct Scope {
    last_ply: usize,
    node_limit: u64,
    /// The positions already met, if every four is tried; else only fours that build on the one
    /// before and on another line are, which are too few to be worth remembering.
    seen: Option<HashSet<u64>>,
}

impl Scope {
    pub fn connected(worker: &Worker, fours: usize, nodes: u64) -> Self {
        let last_ply = MAX_PLY.min(worker.board.ply() + 2 * fours);
        Self { last_ply, node_limit: worker.nodes + nodes, seen: None }
    }

    pub fn complete(worker: &Worker, nodes: u64) -> Self {
        Self { seen: Some(HashSet::new()), ..Self::connected(worker, MAX_PLY, nodes) }
    }
}

/// The value of a win for the attacker, if one was found.
type Found = Result<Option<Value>, Stopped>;

impl Worker<'_> {
    /// Looks for a win for the side to move, and leaves its line in this ply's frame if `PV`.
    /// `previous` is that side's last four.
    pub(super) fn attack<const PV: bool>(
        &mut self,
        scope: &mut Scope,
        previous: Option<Cell>,
    ) -> Found {
        if let Some(value) = self.quick_win::<PV>() {
            return Ok(Some(value));
        }
        let key = self.board.key();
        let is_spent = self.board.ply() >= scope.last_ply || self.nodes >= scope.node_limit;
        if is_spent || scope.seen.as_mut().is_some_and(|seen| !seen.insert(key)) {
            return Ok(None);
        }
        for cell in self.fours(scope, previous) {
            if let Some(value) = self.try_four::<PV>(scope, cell)? {
                // Only failures may be skipped when they are met again.
                if let Some(seen) = &mut scope.seen {
                    seen.remove(&key);
                }
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Plays the four on `cell` and follows every block.
    pub(super) fn try_four<const PV: bool>(&mut self, scope: &mut Scope, cell: Cell) -> Found {
        self.make(cell)?;
        let found = self.defend::<PV>(scope, cell)?;
        self.undo();
        if PV && found.is_some() {
            self.extend_pv(cell);
        }
        Ok(found)
    }

    fn defend<const PV: bool>(&mut self, scope: &mut Scope, four: Cell) -> Found {
        if self.board.threats(self.board.turn()).has(Threat::Five) || !self.board.has_legal_move() {
            return Ok(None);
        }
        if PV {
            self.frame().pv.clear();
        }
        let mut slowest = score::win_at(self.board.ply() + 2);
        for block in self.board.blocks() {
            self.make(block)?;
            let found = self.attack::<PV>(scope, Some(four))?;
            self.undo();
            let Some(value) = found else {
                return Ok(None);
            };
            if PV && value <= slowest {
                self.extend_pv(block);
            }
            slowest = slowest.min(value);
        }
        Ok(Some(slowest))
    }

    /// The fours to try, the most promising first.
    fn fours(&self, scope: &Scope, previous: Option<Cell>) -> ArrayVec<Cell, MAX_BRANCHES> {
        let (board, me) = (&self.board, self.board.turn());
        if board.faces_four() {
            return board.blocks().into_iter().filter(|&cell| board.makes_four(cell, me)).collect();
        }
        let k = board.position().rules().k();
        let is_connected = |cell: Cell| {
            previous.is_none_or(|four| four.is_in_line(cell) && four.distance(cell) < k)
        };
        // In renju even a bare four may win, by forcing black onto a foul.
        let bare_may_win = board.threats(!me).possible_fouls() > 0;
        let is_wanted = |&cell: &Cell| {
            board.makes_four(cell, me)
                && (scope.seen.is_some()
                    || (bare_may_win || board.threat(cell, me) != Threat::Four)
                        && is_connected(cell))
                && board.allows(cell)
        };
        let cells = board.threats(me).cells().iter().filter(is_wanted);
        let mut fours: ArrayVec<Cell, MAX_BRANCHES> = cells.take(MAX_BRANCHES).collect();
        if fours.len() > 1 {
            let policy = self.evaluator.tables().policy(board, self.recent_moves());
            // The cell breaks ties, so that the order does not depend on the sorting algorithm.
            fours.sort_unstable_by_key(|&cell| (!is_connected(cell), -policy(cell), cell));
        }
        fours
    }
}
