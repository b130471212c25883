//! The native protocol, as `protocol.md` describes it.

mod book;
mod command;
mod error;
mod help;
mod limits;
mod observer;
mod parser;
mod records;
pub mod replies;
pub mod reply;
mod searches;
mod session;
mod setup;
mod solving;

pub use error::ErrorCode;
pub use parser::is_command;

pub use session::NativeSession;
