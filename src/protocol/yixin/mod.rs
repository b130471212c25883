//! What the Yixin dialect adds to Gomocup's, whose session carries it out.

mod command;
mod comment;
mod database;
mod database_command;
mod database_replies;
mod dialogue;
mod original;
mod replies;

pub use command::{Command, is_greeting, parse};
pub use comment::{Comment, start_of_list};
pub use database::Database;
pub use dialogue::Step;
pub use replies::{InfoFormatter, forbidden, ranges};
