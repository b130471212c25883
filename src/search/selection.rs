//! Which moves are searched, and how deeply.

use super::node::{Node, Query};
use super::params::{self, Depth, PLY};
use super::picker::Pick;
use crate::threat::Threat;

impl Node {
    /// Move-count pruning: how many moves are tried, once one of them does not lose.
    pub fn move_limit(&self, depth: Depth) -> usize {
        if self.exact {
            return usize::MAX / 2;
        }
        let sixteenths = params::moves_base()
            + params::moves_per_ply() * depth / PLY
            + params::moves_if_improving() * i32::from(self.improving)
            + depth * depth / (8 * PLY);
        (sixteenths / 16).max(1) as usize
    }

    /// How far below the best a move may lie, by the tables' policy, for the network to rate it at once.
    pub fn shortlist(&self, depth: Depth) -> Option<i32> {
        (!self.exact).then(|| params::SHORTLIST + params::SHORTLIST_PER_PLY * depth / PLY)
    }

    /// Policy pruning: whether a move is too unlikely to try, once another does not lose.
    pub fn is_too_unlikely(&self, pick: Pick, depth: Depth) -> bool {
        !self.exact
            && pick.surprise > params::surprise_base() + params::surprise_per_ply() * depth / PLY
    }

    /// The depth that a move making `threat` uses up.
    pub fn cost(&self, threat: Threat) -> Depth {
        if self.exact {
            PLY
        } else if threat >= Threat::SuspectFour {
            params::four_cost()
        } else if self.defences.is_some() {
            params::defence_cost()
        } else {
            PLY
        }
    }

    /// How much less deeply the `count`th move is searched at first.
    pub fn reduction<const PV: bool>(
        &self,
        query: Query,
        count: usize,
        pick: Pick,
        threat: Threat,
    ) -> Depth {
        if self.exact {
            return 0;
        }
        late_move_reduction(query.depth, count, pick.surprise)
            + params::reduction_at_cut_node() * Depth::from(query.expects_cut)
            + params::reduction_of_bare_four() * Depth::from(threat == Threat::Four)
            - params::relief_at_pv_node() * Depth::from(PV)
            - params::relief_if_defending() * Depth::from(self.defences.is_some())
            - params::relief_if_improving() * Depth::from(self.improving)
    }
}

/// Grows with the logarithms of the depth, of the move's place in the order, and of its odds against.
pub fn late_move_reduction(depth: Depth, count: usize, surprise: i32) -> Depth {
    let plies = log2_sixteenths((depth + PLY) as u64) - log2_sixteenths(PLY as u64);
    let lateness = log2_sixteenths(count as u64) * params::reduction_by_count()
        + surprise * params::reduction_by_surprise() / 4;
    params::reduction_base() + plies * lateness / 4096
}

/// Exact at powers of two, and linear between them.
pub fn log2_sixteenths(number: u64) -> i32 {
    let whole = number.ilog2();
    16 * whole as i32 + (number << (63 - whole) >> 59) as i32 - 16
}
