//! Standard output, with errors that name it, and messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use crate::protocol::native::ErrorCode;
use crate::protocol::native::reply::Reply;
use crate::protocol::{Format, Style};
use crate::text::escaped;

/// Writes one line to stderr. It may hold users' text, so control characters are escaped.
pub fn warn(message: impl Display) {
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "inarow: {}", escaped(&message.to_string()));
}

pub fn stdout() -> impl Write + Send {
    Named(io::stdout())
}

/// Leaves colours out where they are not wanted.
pub fn styled_stdout() -> impl Write {
    Named(anstream::stdout())
}

struct Named<W>(W);

impl<W: Write> Write for Named<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(name)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).map_err(name)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(name)
    }
}

/// Keeps the kind, by which a closed pipe is known.
fn name(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("standard output: {error}"))
}

/// Writes `reply` as a subcommand does: in text it has no `ok`.
pub fn write_reply(reply: Reply, style: Style, out: &mut impl Write) -> io::Result<()> {
    reply.render(style).iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// Tells of a file that is of no use: on stderr, and in JSON as a reply too.
pub fn report_bad_file(message: impl Display, style: Style) -> io::Result<()> {
    warn(&message);
    match style.format {
        Format::Text => Ok(()),
        Format::Json => {
            writeln!(stdout(), "{}", ErrorCode::File.because(message).render(Format::Json))
        }
    }
}
