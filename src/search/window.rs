//! The arguments and the result of a node's search.

use super::params::Depth;
use super::score::Value;

/// The search was aborted. The board is left as it was at that moment.
#[derive(Debug)]
pub struct Stopped;

pub type SearchResult = Result<Value, Stopped>;

/// An alpha-beta window, with the depth and the expected node type.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: Value,
    pub beta: Value,
    pub depth: Depth,
    /// Whether this is an expected cut node.
    pub cut_node: bool,
}

impl Window {
    /// The window for a child node.
    pub fn negated(self, depth: Depth, cut_node: bool) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, depth, cut_node }
    }

    /// The null window at `alpha`.
    pub fn null_window(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}
