//! Where a command of several lines ends, for those who must know without carrying it out.

use super::body;
use super::command::{self, Command};
use crate::protocol::yixin::{self, Comment};
use crate::text::words::without_comment;

/// What the next line belongs to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Framing {
    /// It starts a command.
    #[default]
    Command,
    Body,
    SkippedBody(Comment),
    Path,
}

impl Framing {
    /// Goes past one line, and says whether that completes a command.
    pub fn advance(&mut self, line: &str) -> bool {
        use yixin::Command::{Database, DatabaseFile, IgnoredWithBody, IgnoredWithPath};

        let text = without_comment(line);
        let body = if body::is_done(text) { Self::Command } else { Self::Body };
        *self = match *self {
            Self::Path => Self::Command,
            Self::SkippedBody(comment) => Self::skipping(comment, line),
            Self::Body if !body::interrupts(text) => body,
            Self::Body | Self::Command => match command::parse(text) {
                Some(Ok(Command::Board | Command::Swap2Board)) => body,
                Some(Ok(Command::Yixin(IgnoredWithBody | Database(_)))) => {
                    Self::skipping(Comment::default(), yixin::start_of_list(line))
                }
                Some(Ok(Command::Yixin(IgnoredWithPath | DatabaseFile(_)))) => Self::Path,
                Some(Ok(Command::Yixin(command))) if command.has_cells() => body,
                _ => Self::Command,
            },
        };
        *self == Self::Command
    }

    fn skipping(mut comment: Comment, line: &str) -> Self {
        if comment.rest_of(line).is_some_and(body::is_done) {
            Self::Command
        } else {
            Self::SkippedBody(comment)
        }
    }
}
