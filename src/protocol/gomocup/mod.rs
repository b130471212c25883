//! The Gomocup dialect, and with the other axes the Yixin dialect, which extends it.

mod body;
mod command;
mod framing;
mod observer;
mod request;
mod session;
mod settings;
mod time_control;

pub use command::is_command;
pub use framing::Framing;
pub use session::GomocupSession;
