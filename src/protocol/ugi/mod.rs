//! UGI, which is chess's UCI for any game.

mod command;
mod fen;
mod observer;
mod session;
mod variants;

pub use command::is_command;
pub use session::UgiSession;
