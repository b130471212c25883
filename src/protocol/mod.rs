//! The engine as text: parsers and formatters, and no game logic.

mod axes;
pub mod coords;
mod dialect;
pub mod drawing;
mod gomocup;
mod gtp;
mod inbox;
mod lines;
mod link;
mod listen;
mod log;
pub mod native;
mod options;
mod outbox;
mod timing;
mod ugi;
pub mod words;
mod yixin;

pub use dialect::{Dialect, Manner};
pub use inbox::Inbox;
pub use lines::{Line, read as read_lines};
pub use listen::listen;
pub use log::Log;
pub use outbox::Outbox;
