//! The opponents on offer.

use std::fmt;

/// How the engine chooses the moves that it plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// The full search.
    #[default]
    Max,
    /// Any legal move, each as likely as the others.
    Random,
    /// A move touching the opponent's last stone, else any of its stones, else any move.
    Neighbour,
}

impl Level {
    /// The names that [`from_name`](Self::from_name) knows, for messages.
    pub(crate) const NAMES: &str = "max, random or neighbour";

    /// The level that is displayed as `name`, which is in lower case.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name {
            "max" => Some(Self::Max),
            "random" => Some(Self::Random),
            "neighbour" | "neighbor" => Some(Self::Neighbour),
            _ => None,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Max => "max",
            Self::Random => "random",
            Self::Neighbour => "neighbour",
        })
    }
}
