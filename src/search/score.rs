//! Scores: [`Score`] for callers, and [`Value`] and [`Window`] within the search.

use std::f64::consts::PI;
use std::fmt;

use super::params::Depth;

/// What a position is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Score {
    /// A heuristic evaluation; 0 is level, or drawn.
    Cp(i32),
    /// A forced win within this many plies, though there may be a shorter one.
    Win(u32),
    /// A forced loss within this many plies.
    Loss(u32),
}

/// In tournament games, the side to move scores 25% when it is `SCALE_BEHIND` centipawns down, and
/// 75% when it is `SCALE_AHEAD` up. The two differ because a search overrates the side to move.
const SCALE_BEHIND: f64 = 210.0;
const SCALE_AHEAD: f64 = 410.0;

impl Score {
    /// The points, from 0 to 1, that the side to move can expect: a draw counts half.
    pub fn winrate(self) -> f64 {
        match self {
            Self::Cp(centipawns) => {
                let scale = if centipawns < 0 { SCALE_BEHIND } else { SCALE_AHEAD };
                // Large leads are lost more often than a logistic curve allows.
                0.5 + libm::atan(f64::from(centipawns) / scale) / PI
            }
            Self::Win(_) => 1.0,
            Self::Loss(_) => 0.0,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cp(centipawns) => write!(f, "cp {centipawns}"),
            Self::Win(plies) => write!(f, "win {plies}"),
            Self::Loss(plies) => write!(f, "loss {plies}"),
        }
    }
}

/// A [`Score`] as one number, with the plies of a win or a loss counted from the root.
pub type Value = i32;

pub const DRAW: Value = 0;
/// The greatest value that is not a proof.
pub const MAX_EVAL: Value = 3_000;
/// The value of a position in which every likely move loses.
pub const UNPROVEN_LOSS: Value = -MAX_EVAL;
pub const INFINITY: Value = 30_001;
const WIN: Value = 30_000;

pub const fn win_at(ply: usize) -> Value {
    WIN - ply as Value
}

pub const fn loss_at(ply: usize) -> Value {
    -win_at(ply)
}

pub const fn is_win(value: Value) -> bool {
    value > MAX_EVAL
}

pub const fn is_loss(value: Value) -> bool {
    value < -MAX_EVAL
}

pub const fn is_decisive(value: Value) -> bool {
    is_win(value) || is_loss(value)
}

/// Adds `plies` to the distance of a win or a loss.
pub const fn shifted(value: Value, plies: i32) -> Value {
    if is_decisive(value) { value - value.signum() * plies } else { value }
}

pub const fn to_score(value: Value) -> Score {
    if is_win(value) {
        Score::Win((WIN - value) as u32)
    } else if is_loss(value) {
        Score::Loss((WIN + value) as u32)
    } else {
        Score::Cp(value)
    }
}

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
