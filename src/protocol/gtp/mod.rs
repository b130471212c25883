//! The Go Text Protocol, version 2, with the commands by which GoGui learns another game's rules.

mod analysis;
mod board;
mod clock;
mod command;
mod session;

pub use command::is_command;
pub use session::GtpSession;
