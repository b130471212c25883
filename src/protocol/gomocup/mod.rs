//! The Gomocup dialect. Its session also speaks the Yixin dialect, which extends it.

mod body;
mod command;
mod request;
mod session;
mod settings;

pub use body::Framing;
pub use command::is_command;
pub use session::GomocupSession;
