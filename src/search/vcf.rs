//! VCF (victory by continuous fours): the search for a win in which every reply is forced. It is
//! this engine's quiescence search.

use std::collections::HashSet;

use arrayvec::ArrayVec;

use super::limits::Stopped;
use super::score::{self, Value};
use super::worker::{MAX_PLY, Worker};
use crate::game::Cell;
use crate::threat::ThreatLevel;

/// No more fours than this are tried in one position.
const MAX_BRANCHES: usize = 64;

/// The limits of one VCF search.
pub struct VcfLimits {
    last_ply: usize,
    node_limit: u64,
    /// The positions that have failed, in a complete search. `None` in a connected search, which
    /// meets few transpositions: it tries only fours that are in line with the previous four and
    /// are also strong along a second line.
    seen: Option<HashSet<u64>>,
}

impl VcfLimits {
    pub fn connected(worker: &Worker, fours: usize, nodes: u64) -> Self {
        let last_ply = MAX_PLY.min(worker.board.ply() + 2 * fours);
        Self { last_ply, node_limit: worker.nodes + nodes, seen: None }
    }

    pub fn complete(worker: &Worker, nodes: u64) -> Self {
        Self { seen: Some(HashSet::new()), ..Self::connected(worker, MAX_PLY, nodes) }
    }
}

/// The value of a win for the attacker, if one was found.
type VcfResult = Result<Option<Value>, Stopped>;

impl Worker<'_> {
    /// Looks for a VCF for the side to move, and stores its principal variation if `PV`. `previous`
    /// is that side's last four.
    pub(super) fn vcf_attack<const PV: bool>(
        &mut self,
        limits: &mut VcfLimits,
        previous: Option<Cell>,
    ) -> VcfResult {
        if let Some(value) = self.quick_win::<PV>() {
            return Ok(Some(value));
        }
        let key = self.board.key();
        let is_spent = self.board.ply() >= limits.last_ply || self.nodes >= limits.node_limit;
        if is_spent || limits.seen.as_mut().is_some_and(|seen| !seen.insert(key)) {
            return Ok(None);
        }
        for cell in self.fours(limits, previous) {
            if let Some(value) = self.vcf_try_four::<PV>(limits, cell)? {
                // Only failures may be skipped as transpositions.
                if let Some(seen) = &mut limits.seen {
                    seen.remove(&key);
                }
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Plays the four on `cell` and follows every block.
    pub(super) fn vcf_try_four<const PV: bool>(
        &mut self,
        limits: &mut VcfLimits,
        cell: Cell,
    ) -> VcfResult {
        self.make(cell)?;
        let found = self.vcf_defend::<PV>(limits, cell)?;
        self.undo();
        if PV && found.is_some() {
            self.extend_pv(cell);
        }
        Ok(found)
    }

    fn vcf_defend<const PV: bool>(&mut self, limits: &mut VcfLimits, four: Cell) -> VcfResult {
        if self.board.threats(self.board.turn()).has(ThreatLevel::Five) {
            return Ok(None);
        }
        if PV {
            self.stack_entry().pv.clear();
        }
        let mut slowest = score::win_at(self.board.ply() + 2);
        for block in self.board.blocks() {
            self.make(block)?;
            let found = self.vcf_attack::<PV>(limits, Some(four))?;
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
    fn fours(&self, limits: &VcfLimits, previous: Option<Cell>) -> ArrayVec<Cell, MAX_BRANCHES> {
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
                && (limits.seen.is_some()
                    || (bare_may_win || board.threat(cell, me) != ThreatLevel::Four)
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
