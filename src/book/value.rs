//! Scores that say whether they are proofs, and what stands behind those that are not.

use crate::search::Score;

/// The value of a position or a move for the side to move: a proof, or an estimate with the effort
/// behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum BookValue {
    /// A proven win within this many plies.
    Win(u32),
    /// A proven loss within this many plies.
    Loss(u32),
    /// A proven draw.
    Draw,
    /// A search result that is not a proof.
    Estimate {
        /// The heuristic evaluation.
        centipawns: i32,
        /// The nodes searched.
        nodes: u64,
        /// The depth reached.
        depth: u32,
    },
}

impl BookValue {
    pub(crate) fn of_search(score: Score, nodes: u64, depth: u32) -> Self {
        match score {
            Score::Win(plies) => Self::Win(plies),
            Score::Loss(plies) => Self::Loss(plies),
            Score::Cp(centipawns) => Self::Estimate { centipawns, nodes, depth },
        }
    }

    /// The value as a search score. A draw becomes 0 centipawns.
    pub fn score(self) -> Score {
        match self {
            Self::Win(plies) => Score::Win(plies),
            Self::Loss(plies) => Score::Loss(plies),
            Self::Draw => Score::Cp(0),
            Self::Estimate { centipawns, .. } => Score::Cp(centipawns),
        }
    }

    /// The nodes behind an estimate; `None` for a proof.
    pub fn nodes(self) -> Option<u64> {
        self.effort().map(|(nodes, _)| nodes)
    }

    /// The nodes and the depth behind an estimate.
    pub(crate) fn effort(self) -> Option<(u64, u32)> {
        if let Self::Estimate { nodes, depth, .. } = self { Some((nodes, depth)) } else { None }
    }

    pub(crate) fn is_proof(self) -> bool {
        self.effort().is_none()
    }

    pub(crate) fn is_loss(self) -> bool {
        matches!(self, Self::Loss(_))
    }

    /// The value of the move that leads to a position of this value.
    pub(crate) fn of_move_here(self) -> Self {
        self.for_opponent(1)
    }

    /// The value of the position that a move of this value leads to.
    pub(crate) fn after_move(self) -> Self {
        self.for_opponent(-1)
    }

    fn for_opponent(self, more_plies: i32) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies.saturating_add_signed(more_plies)),
            Self::Loss(plies) => Self::Win(plies.saturating_add_signed(more_plies)),
            Self::Draw => Self::Draw,
            Self::Estimate { centipawns, nodes, depth } => Self::Estimate {
                centipawns: centipawns.saturating_neg(),
                nodes,
                depth: depth.saturating_add_signed(more_plies),
            },
        }
    }

    /// A sort key: greater is better for the side to move.
    pub(crate) fn rank(self) -> (i8, i64) {
        match self.score() {
            Score::Win(plies) => (1, -i64::from(plies)),
            Score::Cp(centipawns) => (0, centipawns.into()),
            Score::Loss(plies) => (-1, plies.into()),
        }
    }

    /// Whether this is more informative than `other`. A proof beats an estimate, a shorter proof
    /// beats a longer one, and an estimate with more nodes beats one with fewer.
    pub(crate) fn outweighs(self, other: Self) -> bool {
        match (self, other) {
            (Self::Win(new), Self::Win(old)) | (Self::Loss(new), Self::Loss(old)) => new < old,
            _ => other.nodes().is_some_and(|old| self.nodes().is_none_or(|new| new > old)),
        }
    }

    /// The same score, with at least the effort of `other` behind it if both are estimates.
    pub(crate) fn backed_by(self, other: Self) -> Self {
        match (self, other.effort()) {
            (Self::Estimate { centipawns, nodes, depth }, Some(more)) => {
                Self::Estimate { centipawns, nodes: nodes.max(more.0), depth: depth.max(more.1) }
            }
            _ => self,
        }
    }

    /// The value of the best of `moves`. A draw is not proven while an unproven move might still
    /// win.
    pub(crate) fn best_of(moves: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let best = moves.clone().max_by_key(|value| (value.rank(), value.nodes()))?;
        Some(match (best, moves.filter_map(Self::effort).max()) {
            (Self::Draw, Some((nodes, depth))) => Self::Estimate { centipawns: 0, nodes, depth },
            _ => best,
        })
    }
}
