//! The native protocol, as `protocol.md` describes it.

mod command;
mod error;
mod help;
mod limits;
mod observer;
mod parser;
mod replies;
mod session;
mod solving;

pub use parser::is_command;
pub use replies::move_review;
pub use session::NativeSession;
pub use solving::solution;
