//! Extending principal variations. The search leaves one short wherever the transposition table,
//! the threats on the board or a cut-off end a line.

use super::limits::Stopped;
use super::move_picker::MovePicker;
use super::params::{self, Depth, PLY};
use super::score::{self, INFINITY, Value, Window};
use super::vcf::VcfLimits;
use super::worker::{MAX_PLY, StopCheck, Worker};
use crate::game::Cell;
use crate::threat::ThreatLevel;

const VCF_NODES: u64 = 2000;

/// Stops a worker at this node count.
pub struct NodeLimit(pub u64);

impl StopCheck for NodeLimit {
    fn check(&mut self, nodes: u64) -> Result<u64, Stopped> {
        if nodes < self.0 { Ok(self.0) } else { Err(Stopped) }
    }
}

impl Worker<'_> {
    /// Extends `pv`, the start of a win within `plies` from the root, as far as the node limit allows.
    pub(super) fn complete_pv(&mut self, pv: &mut Vec<Cell>, plies: u32) -> Result<(), Stopped> {
        for index in 0..MAX_PLY {
            if self.board.must_pass() && self.allows_pass {
                self.board.pass();
            }
            if !self.board.has_legal_move() || self.board.ply() >= MAX_PLY {
                break;
            } else if index == pv.len() && self.board.ply().is_multiple_of(2) {
                pv.extend(self.winning_line(score::win_at(plies as usize))?);
            } else if index == pv.len() {
                pv.push(self.longest_defence()?);
            }
            if self.board.threat(pv[index], self.board.turn()) == ThreatLevel::Five {
                pv.truncate(index + 1);
                return Ok(());
            }
            self.make(pv[index])?;
        }
        Err(Stopped)
    }

    /// A likely continuation after the root move on `cell`; empty if that move ends the game. If
    /// the move `loses`, we first look for the opponent's VCF, since the transposition table stores
    /// no move for a VCF.
    pub(super) fn likely_reply(&mut self, cell: Cell, loses: bool) -> Vec<Cell> {
        if self.board.threat(cell, self.board.turn()) == ThreatLevel::Five {
            return Vec::new();
        }
        self.board.make(cell);
        if self.board.must_pass() && self.allows_pass {
            self.board.pass();
        }
        let fours = if loses { params::leaf_vcf_fours() as usize } else { 0 };
        let mut limits = VcfLimits::connected(self, fours, VCF_NODES);
        let reply = match self.uncounted(|worker| worker.vcf_attack::<true>(&mut limits, None)) {
            Ok(Some(_)) => self.stack_entry().pv.clone(),
            _ => Vec::from_iter(self.likeliest_move()),
        };
        self.return_to_root();
        reply
    }

    /// The move that a search would try first.
    fn likeliest_move(&mut self) -> Option<Cell> {
        let defences = self.board.forced_replies();
        let entry = self.tt.probe(self.board.key(), self.board.ply()).and_then(|hit| hit.entry);
        let mut picker =
            MovePicker::new(self, entry.and_then(|entry| entry.best), defences.as_ref(), None);
        let pick = picker.next(self, true);
        picker.release(self);
        pick.map(|pick| pick.cell).or_else(|| self.board.last_resort())
    }

    /// The start of a line that reaches `target`. The transposition table usually still holds the proof.
    fn winning_line(&mut self, target: Value) -> Result<Vec<Cell>, Stopped> {
        let fours = (score::win_at(self.board.ply()) - target) as usize / 2;
        let mut limits = VcfLimits::connected(self, fours, VCF_NODES);
        let mut value = self.vcf_attack::<true>(&mut limits, None)?.unwrap_or(-INFINITY);
        for depth in 1..MAX_PLY as Depth {
            if value >= target {
                return Ok(self.stack_entry().pv.clone());
            }
            self.root_depth = depth as usize;
            let window =
                Window { alpha: target - 1, beta: INFINITY, depth: depth * PLY, cut_node: false };
            value = self.search::<true>(window)?;
        }
        Err(Stopped)
    }

    /// The loser's best move. All moves lose, so any legal one will do if the search returns none.
    fn longest_defence(&mut self) -> Result<Cell, Stopped> {
        self.search::<true>(Window {
            alpha: -INFINITY,
            beta: INFINITY,
            depth: 2 * PLY,
            cut_node: false,
        })?;
        let searched = self.stack_entry().pv.first().copied();
        searched.or_else(|| self.board.last_resort()).ok_or(Stopped)
    }
}
