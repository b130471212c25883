//! The text protocols: parsing commands and formatting replies. There is no game logic here.

mod axes;
mod connection;
mod conversation;
pub mod drawing;
mod gomocup;
mod gtp;
mod host;
mod log;
pub mod native;
mod options;
mod serve;
mod ugi;
mod yixin;

pub use conversation::Conversation;
pub use drawing::show;
pub use host::{Host, Input, Storage};
pub use serve::{Dialect, ServeError, SessionOptions, serve};
#[cfg(feature = "cli")]
pub use {
    connection::Inbox,
    gomocup::Framing,
    log::Log,
    options::{Format, Setting, Style},
    serve::listen,
};
