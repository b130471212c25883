//! The game in progress, the options, and the ways to choose or analyse a move.
//!
//! `state` holds [`Engine`]. The other files are algorithms that it calls, and do not know about it.

mod analysis;
mod balance;
mod defence;
mod error;
mod evaluation;
mod findings;
mod full_strength;
mod graded;
mod level;
mod opening;
mod opponent_model;
mod resources;
mod rng;
pub(crate) mod setup;
mod state;
mod threats;

pub(crate) use self::analysis::Analyst;
pub use self::defence::Defence;
pub use self::error::Error;
pub use self::evaluation::Evaluation;
pub(crate) use self::findings::Findings;
pub use self::level::{Grade, Level, UnknownLevel};
pub(crate) use self::resources::Resources;
#[cfg(feature = "cli")]
pub(crate) use self::rng::Rng;
pub use self::rng::Seed;
pub(crate) use self::setup::{Owner, Variant};
pub use self::state::Engine;
pub use self::threats::{Threat, ThreatKind};
