//! What the Yixin dialect adds to Gomocup's, whose session carries it out.

mod command;
mod comment;
mod dialogue;
mod replies;

pub use command::{Command, is_greeting, parse};
pub use comment::Comment;
pub use dialogue::Step;
pub use replies::{InfoFormatter, forbidden, ranges};
