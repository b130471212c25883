//! What the Yixin dialect adds to Gomocup. The Gomocup session executes it.

mod command;
mod database;
mod dialogue;
mod replies;

pub use command::{Command, Comment, is_greeting, parse, start_of_list};
pub use database::Database;
pub use dialogue::Step;
pub use replies::{InfoFormatter, forbidden, ranges};
