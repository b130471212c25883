//! How long the oracle searches, and how much its answer is trusted.

use crate::game::{Color, Position};

/// The lowest evaluation at which any move is followed.
pub const MIN_EVAL: i32 = 400;
/// The lowest at which a move is followed once there are stones. A line of doubtful moves takes
/// very long to fail, and walks sort them out sooner.
const MIN_LATER_EVAL: i32 = 640;
/// Once the proof of a suggestion has taken this many times the oracle's nodes, the oracle is asked
/// again: it may find a move with a smaller proof.
const PROOF_FACTOR: u64 = 12;

/// The oracle's node budget as a level: level 1 is 256 nodes, and each further level has four times
/// as many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Budget(u8);

impl Budget {
    /// The oracle is not asked.
    pub const NONE: Self = Self(0);
    /// The limit for refuting a null move. A harder proof would have too small a relevance zone to
    /// cover any reply.
    pub const NULL_MOVE: Self = Self(3);
    /// From this budget on, a suggestion is followed until it fails. It is also the most that a
    /// shard spends on guessing a move, and the largest that goes into a single search.
    pub const TRUSTED: Self = Self(9);
    /// More nodes than any run reaches.
    pub const UNLIMITED: Self = Self(24);

    pub fn at(level: u64) -> Self {
        Self(level.min(Self::UNLIMITED.level()) as u8)
    }

    pub fn level(self) -> u64 {
        self.0.into()
    }

    pub fn next(self) -> Option<Self> {
        (self < Self::UNLIMITED).then_some(Self(self.0 + 1))
    }

    /// The largest budget for the positions after a move suggested at this budget. It is only two
    /// levels higher, so that a wrong move fails quickly.
    pub fn for_later_moves(self) -> Self {
        Self::at(self.level() + 2)
    }

    pub fn nodes(self) -> u64 {
        if self == Self::NONE { 0 } else { 64 << (2 * self.0) }
    }

    /// The nodes after which the proof of a suggestion is suspended: see [`PROOF_FACTOR`].
    pub fn proof_nodes(self) -> u64 {
        if self < Self::TRUSTED { PROOF_FACTOR * self.nodes() } else { u64::MAX }
    }

    /// The lowest evaluation at which a suggestion is followed. A lower evaluation means a longer
    /// proof, so it is accepted only from a larger search.
    pub fn min_eval(self, position: &Position) -> i32 {
        let is_first = Color::BOTH.iter().all(|&color| position.stones(color).is_empty());
        (2400 - 220 * i32::from(self.0)).max(if is_first { MIN_EVAL } else { MIN_LATER_EVAL })
    }

    /// The nodes for each search of a walk. Each level doubles them, and so the number of searches.
    pub fn step_nodes(self) -> u64 {
        1024 << self.0
    }
}
