//! The game in progress and the options it is played with: typed commands in, typed events out.

mod analysis;
mod balance;
mod book_moves;
mod deadline;
mod defence;
mod error;
mod evaluation;
mod findings;
mod graded;
mod last_lines;
mod level;
mod opening;
mod opponent_model;
mod perfect_play;
mod rng;
mod simple;
mod solving;
mod state;
mod stones;

mod threats;
mod tournament;
mod variant;
mod variety;
mod weights;

pub use self::defence::Defence;
pub use self::error::Error;
pub use self::evaluation::Evaluation;
pub(crate) use self::findings::Findings;
pub use self::level::{Grade, Level, UnknownLevel};
pub(crate) use self::rng::Rng;
pub use self::rng::Seed;
pub use self::state::Engine;
pub(crate) use self::stones::Owner;
pub use self::threats::{Threat, ThreatKind};
pub(crate) use self::tournament::Resources;
pub(crate) use self::variant::Variant;
