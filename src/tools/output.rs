//! Writing to stdout and stderr.

use std::fmt::Display;
use std::io::{self, Write};

use crate::protocol::native::ErrorCode;
use crate::protocol::native::reply::Reply;
use crate::protocol::{Format, Style};
use crate::text::escaped;

/// Writes one line to stderr. Control characters are escaped, since it may quote user input.
pub fn warn(message: impl Display) {
    // There is nowhere to report a failure to write to stderr.
    let _ = writeln!(io::stderr(), "inarow: {}", escaped(&message.to_string()));
}

pub fn stdout() -> impl Write + Send {
    Named(io::stdout())
}

/// Like `stdout`, but strips colours where they are not supported or wanted.
pub fn styled_stdout() -> impl Write {
    Named(anstream::stdout())
}

/// Prefixes I/O errors with "standard output".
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

/// Keeps the error's kind, so that callers can still detect a broken pipe.
fn name(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("standard output: {error}"))
}

/// Writes `reply` for a subcommand. Unlike in the protocol, the text form has no closing `ok`.
pub fn write_reply(reply: Reply, style: Style, out: &mut impl Write) -> io::Result<()> {
    reply.render(style).iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// Reports an unusable file on stderr, and in JSON mode also as a reply.
pub fn report_bad_file(message: impl Display, style: Style) -> io::Result<()> {
    warn(&message);
    match style.format {
        Format::Text => Ok(()),
        Format::Json => {
            writeln!(stdout(), "{}", ErrorCode::File.because(message).render(Format::Json))
        }
    }
}
