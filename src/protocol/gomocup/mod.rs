//! The Gomocup dialect, and with the other axes the Yixin dialect, which extends it.

mod body;
mod budget;
mod command;
mod session;
mod settings;
mod thinking;
mod watcher;

pub use command::is_command;
pub use session::Session;
