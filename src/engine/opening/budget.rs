//! Dividing the limits of one decision among its searches.

use std::time::Duration;

use crate::engine::balance::MAX_BUDGETS;
use crate::engine::graded;
use crate::engine::level::Level;
use crate::game::Position;
use crate::search::Limits;

/// Even the lowest level needs this many nodes to tell a lopsided opening from a level one.
const MIN_GRADED_NODES: u64 = 2_000;

/// What some searches may spend together.
#[derive(Clone, Copy)]
pub struct Budget {
    nodes: u64,
    pub time: Option<Duration>,
    depth: Option<u32>,
}

impl Budget {
    /// There is always a node limit, as the first search would otherwise leave nothing for the rest.
    pub fn new(limits: &Limits, level: Level, position: &Position) -> Self {
        let rules = position.rules();
        let mut nodes =
            limits.node_budget(rules).unwrap_or(MAX_BUDGETS * Limits::default_nodes(rules));
        if let Level::Graded(grade) = level {
            nodes = nodes.min(graded::node_budget(grade).max(MIN_GRADED_NODES));
        }
        Self {
            nodes,
            time: limits.time_budget(position.empty_cells().count()),
            depth: limits.depth,
        }
    }

    /// One of `parts` equal shares.
    pub fn share(self, parts: usize) -> Self {
        Self {
            nodes: (self.nodes / parts as u64).max(1),
            time: self.time.map(|time| time / parts as u32),
            ..self
        }
    }

    pub fn limits(self) -> Limits {
        Limits {
            nodes: Some(self.nodes),
            movetime: self.time,
            depth: self.depth,
            ..Limits::default()
        }
    }
}
