//! The leaves of the search.

use super::params;
use super::score::Value;
use super::transposition::{Bound, Entry, LeafData};
use super::vcf::VcfLimits;
use super::window::{SearchResult, Stopped, Window};
use super::worker::Worker;
use crate::threat::Threat;

/// The node limit of the VCF search at a leaf.
const LEAF_VCF_NODES: u64 = 200;

impl Worker<'_> {
    /// Stands pat on the static evaluation, unless the side to move has a VCF. Using the
    /// transposition table's bounds here is worth about 5 Elo.
    pub(super) fn quiescence<const PV: bool>(&mut self, window: Window) -> SearchResult {
        let hit = self.tt.probe(self.board.key(), self.board.ply());
        let answers = |entry: &Entry| entry.is_proof() || !PV && entry.cuts_at(window.beta);
        if let Some(entry) = hit.and_then(|hit| hit.entry).filter(answers) {
            return Ok(entry.value);
        }
        let leaf = self.leaf_data(hit);
        let static_eval = self.static_eval(leaf);
        if static_eval >= window.beta {
            Ok(static_eval)
        } else {
            Ok(self.leaf_vcf::<PV>(leaf)?.unwrap_or(static_eval))
        }
    }

    /// A short VCF search, whose result is stored so that it is not repeated.
    pub(super) fn leaf_vcf<const PV: bool>(
        &mut self,
        leaf: LeafData,
    ) -> Result<Option<Value>, Stopped> {
        if leaf.lacks_vcf
            || !self.board.threats(self.board.turn()).has_at_least(Threat::MaybeFoulFour)
        {
            return Ok(None);
        }
        let mut limits =
            VcfLimits::connected(self, params::leaf_vcf_fours() as usize, LEAF_VCF_NODES);
        let win = self.vcf_attack::<PV>(&mut limits, None)?;
        let (key, ply) = (self.board.key(), self.board.ply());
        match win {
            Some(value) => self.tt.store(
                key,
                ply,
                leaf,
                Entry { best: None, value, bound: Bound::Lower, depth: 0 },
            ),
            None => self.tt.store_leaf(key, LeafData { lacks_vcf: true, ..leaf }),
        }
        Ok(win)
    }
}
