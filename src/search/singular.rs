//! The singular search: whether the TT move is much better than all others.

use super::node::Node;
use super::params::{self, Depth, PLY};
use super::score::{self, UNPROVEN_LOSS, Value};
use super::transposition::Bound;
use super::window::{Stopped, Window};
use super::worker::Worker;
use crate::game::Cell;

/// What follows for the TT move.
pub enum Singularity {
    /// It is searched this much deeper, which may be negative.
    Extension(Depth),
    /// It need not be searched, as another move fails high too; worth about 10 Elo.
    MultiCut(Value),
}

impl Worker<'_> {
    /// If `cell` is the TT move, searches the others against a margin below its value.
    pub(super) fn singularity<const PV: bool>(
        &mut self,
        window: Window,
        node: &Node,
        cell: Cell,
    ) -> Result<Singularity, Stopped> {
        let is_due = !node.exact
            && window.depth >= params::singular_depth()
            && self.board.ply() < 2 * self.root_depth;
        let trusted = node.entry.filter(|entry| {
            entry.best == Some(cell)
                && entry.bound != Bound::Upper
                && entry.depth >= window.depth - 3 * PLY
                && !score::is_decisive(entry.value)
        });
        let Some(entry) = trusted.filter(|_| is_due) else { return Ok(Singularity::Extension(0)) };
        let beta =
            (entry.value - params::singular_margin() * window.depth / PLY).max(UNPROVEN_LOSS + 1);
        let others = Window { alpha: beta - 1, beta, depth: window.depth / 2, ..window };
        let (value, _) = self.try_moves::<false>(others, node, Some(cell))?;
        Ok(if !PV && value < beta - params::double_extension_margin() {
            Singularity::Extension(params::singular_extension() + params::double_extension())
        } else if value < beta {
            Singularity::Extension(params::singular_extension())
        } else if !PV && value >= window.beta && !score::is_decisive(value) {
            Singularity::MultiCut(value)
        } else if entry.value >= window.beta {
            Singularity::Extension(-params::negative_extension())
        } else {
            Singularity::Extension(0)
        })
    }
}
