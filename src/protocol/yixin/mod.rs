//! What the Yixin dialect adds to Gomocup's, whose session carries it out.

mod command;
mod replies;

pub use command::{Command, is_greeting, parse};
pub use replies::{InfoFormatter, forbidden, ranges};
