//! UGI, which is chess's UCI for any game.

mod command;
mod fen;
mod session;
mod watcher;

pub use command::is_command;
pub use session::Session;
