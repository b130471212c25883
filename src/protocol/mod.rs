//! The engine as text: parsers and formatters, and no game logic.

pub mod coords;
pub mod drawing;
mod inbox;
mod lines;
pub mod native;
mod outbox;
pub mod words;

pub use inbox::Inbox;
pub use lines::Line;
pub use outbox::Outbox;
