//! Extending the principal variation of a proven win to the winning stone. The search leaves it
//! short wherever the transposition table or the threats on the board end a line.

use super::params::{Depth, PLY};
use super::score::{self, INFINITY, Value};
use super::vcf::VcfLimits;
use super::window::{Stopped, Window};
use super::worker::{MAX_PLY, StopCheck, Worker};
use crate::game::Cell;
use crate::threat::Threat;

const VCF_NODES: u64 = 2000;

/// Stops a worker after so many nodes.
pub struct NodeLimit(pub u64);

impl StopCheck for NodeLimit {
    fn check(&mut self, nodes: u64) -> Result<u64, Stopped> {
        if nodes < self.0 { Ok(self.0) } else { Err(Stopped) }
    }
}

impl Worker<'_> {
    /// Extends `pv`, the start of a win within `plies` from the root, as far as the node limit allows.
    pub(super) fn complete_pv(&mut self, pv: &mut Vec<Cell>, plies: u32) -> Result<(), Stopped> {
        loop {
            let ply = self.board.ply();
            if ply == pv.len() && ply.is_multiple_of(2) {
                pv.extend(self.winning_line(score::win_at(plies as usize))?);
            } else if ply == pv.len() {
                pv.push(self.longest_defence()?);
            }
            if self.board.threat(pv[ply], self.board.turn()) == Threat::Five {
                pv.truncate(ply + 1);
                return Ok(());
            } else if ply >= MAX_PLY {
                return Err(Stopped);
            }
            self.make(pv[ply])?;
        }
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

    /// Every move loses in time, so any legal one will do if the search names none.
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
