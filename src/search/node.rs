//! What a node knows before its move loop, and the pruning and reductions that follow from it.

use super::params::{self, Depth, PLY};
use super::score::Value;
use super::transposition::Entry;
use super::window::Window;
use crate::game::{Cell, CellSet};
use crate::threat::{Board, Shape, Threat};

/// What a move threatens.
#[derive(Clone, Copy)]
pub struct MoveKind {
    threat: Threat,
    /// Whether it makes an open three or better.
    is_forcing: bool,
}

impl MoveKind {
    pub fn of(board: &Board, cell: Cell) -> Self {
        Self {
            threat: board.threat(cell, board.turn()),
            is_forcing: board.best_shape(cell) >= Shape::OpenThree,
        }
    }
}

/// An interior node.
pub struct Node {
    pub entry: Option<Entry>,
    /// Whether the static evaluation is higher than two plies ago.
    pub improving: bool,
    /// How far the static evaluation is above beta; 0 at a PV node.
    pub surplus: Value,
    /// Whether so few cells are left that nothing is pruned or reduced.
    pub exact: bool,
    /// The only moves that may meet the opponent's threat, and the plies in which the others lose.
    pub defences: Option<(usize, CellSet)>,
}

impl Node {
    /// A node whose moves are all generated.
    pub fn unpruned(defences: Option<(usize, CellSet)>) -> Self {
        Self { entry: None, improving: false, surplus: 0, exact: true, defences }
    }

    /// Late-move pruning (LMP): how many moves are searched, once one of them does not lose.
    pub fn move_limit(&self, depth: Depth) -> usize {
        if self.exact {
            return usize::MAX / 2;
        }
        let sixteenths = params::lmp_base()
            + params::lmp_per_ply() * depth / PLY
            + params::lmp_improving() * i32::from(self.improving)
            + depth * depth / (8 * PLY);
        (sixteenths / 16).max(1) as usize
    }

    /// How far below the best a move's table policy may be for the network to rate it in the first
    /// stage.
    pub fn policy_margin(&self, depth: Depth) -> Option<i32> {
        (!self.exact).then(|| params::POLICY_MARGIN + params::POLICY_MARGIN_PER_PLY * depth / PLY)
    }

    /// Policy pruning: whether a move is too unlikely to try, once another does not lose.
    pub fn is_policy_pruned(&self, neg_log_policy: i32, depth: Depth) -> bool {
        !self.exact
            && neg_log_policy
                > params::policy_pruning_base() + params::policy_pruning_per_ply() * depth / PLY
    }

    /// The depth that a move uses up. Threats are extended by costing less than a ply.
    pub fn cost(&self, kind: MoveKind) -> Depth {
        if self.exact {
            PLY
        } else if kind.threat >= Threat::MaybeFoulFour {
            params::four_cost()
        } else if self.defences.is_some() {
            params::defence_cost()
        } else if kind.is_forcing {
            params::three_cost()
        } else {
            PLY
        }
    }

    /// The first move is reduced too, as far as the policy doubts it.
    pub fn first_move_reduction(&self, neg_log_policy: i32) -> Depth {
        if self.exact { 0 } else { neg_log_policy * params::first_move_policy() / 256 }
    }

    /// The late-move reduction (LMR) of the `count`th move.
    pub fn reduction<const PV: bool>(
        &self,
        window: Window,
        count: usize,
        neg_log_policy: i32,
        kind: MoveKind,
    ) -> Depth {
        if self.exact {
            return 0;
        }
        late_move_reduction(window.depth, count, neg_log_policy)
            + params::lmr_cut_node() * Depth::from(window.cut_node)
            + params::lmr_bare_four() * Depth::from(kind.threat == Threat::Four)
            + params::lmr_surplus() * self.surplus.clamp(-200, 200) / 100
            - params::lmr_pv_node() * Depth::from(PV)
            - params::lmr_forcing() * Depth::from(kind.is_forcing)
            - params::lmr_tt_move()
                * Depth::from(self.entry.is_some_and(|entry| entry.best.is_some()))
            - params::lmr_improving() * Depth::from(self.improving)
    }
}

/// The base LMR, which grows with the logarithms of the depth and the move count, and with the
/// negative log policy.
pub fn late_move_reduction(depth: Depth, count: usize, neg_log_policy: i32) -> Depth {
    let plies = log2_sixteenths((depth + PLY) as u64) - log2_sixteenths(PLY as u64);
    let lateness = log2_sixteenths(count as u64) * params::lmr_move_count()
        + neg_log_policy * params::lmr_policy() / 4;
    params::lmr_base() + plies * lateness / 4096
}

/// 16 times the binary logarithm: exact at powers of two, and linear between them.
pub fn log2_sixteenths(number: u64) -> i32 {
    let whole = number.ilog2();
    16 * whole as i32 + (number << (63 - whole) >> 59) as i32 - 16
}
