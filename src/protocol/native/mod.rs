//! The native protocol, as `protocol.md` describes it.

mod command;
mod error;
mod help;
mod limits;
mod options;
mod parser;
mod replies;
mod session;
mod solving;
mod watcher;

pub use error::Code;
pub use options::{Setting, Style};
pub use parser::parse_rules;
pub use replies::verdict;
pub use session::Session;
pub use solving::answer;
