//! The game in progress and the options it is played with: typed commands in, typed events out.

mod balance;
mod error;
mod graded;
mod level;
mod perfect_play;
mod rng;
mod simple;
mod solving;
mod state;
mod stones;
mod swap2;
mod tournament;
mod variant;

pub use self::error::Error;
pub use self::level::{Grade, Level};
pub(crate) use self::rng::Rng;
pub use self::rng::Seed;
pub use self::state::Engine;
pub(crate) use self::stones::Owner;
pub(crate) use self::tournament::Resources;
pub(crate) use self::variant::Variant;
