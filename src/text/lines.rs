//! Bytes into lines, however they were saved, in bounded memory.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::words;

/// The longest line, in bytes of UTF-8 and without its ending.
pub const MAX_LINE: usize = 64 * 1024;

/// A line was longer than [`MAX_LINE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a line may have at most {MAX_LINE} bytes")]
pub struct TooLong;

/// One line of input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// Without its ending or a byte-order mark, and with U+FFFD for bytes that are not text.
    pub text: Result<String, TooLong>,
}

impl Line {
    /// The text without its comment; `None` if that leaves nothing.
    pub fn command(&self) -> Option<Result<&str, TooLong>> {
        let text = self.text.as_deref().map(words::without_comment).map_err(|&error| error);
        (!text.is_ok_and(words::is_blank)).then_some(text)
    }
}

/// Passes the lines of `source` to `deliver` as they arrive, until it returns `false`. Lines may
/// end in LF, CRLF or CR, and the text may be UTF-8, or UTF-16 with a byte-order mark.
pub fn read(source: impl Read, deliver: impl FnMut(Vec<Line>) -> bool) -> io::Result<()> {
    let mut source = BufReader::new(source);
    // The decoder waits for three bytes, which a short first line would not give it.
    if matches!(source.fill_buf()?.first(), Some(0xfe | 0xff)) {
        split(DecodeReaderBytes::new(source), deliver)
    } else {
        split(source, deliver)
    }
}

/// The lines of `text`, whose last needs no ending.
pub fn split_text(text: &str) -> Vec<Line> {
    let mut splitter = Splitter::default();
    [splitter.feed(text.as_bytes()), splitter.finish()].concat()
}

fn split(mut source: impl Read, mut deliver: impl FnMut(Vec<Line>) -> bool) -> io::Result<()> {
    let mut splitter = Splitter::default();
    let mut chunk = [0; 8192];
    loop {
        let length = match source.read(&mut chunk) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result?,
        };
        let lines = if length == 0 { splitter.finish() } else { splitter.feed(&chunk[..length]) };
        if !lines.is_empty() && !deliver(lines) || length == 0 {
            return Ok(());
        }
    }
}

#[derive(Default)]
struct Splitter {
    line: Vec<u8>,
    lines_ended: u64,
    after_carriage_return: bool,
    /// The current line has been reported as too long.
    skipping: bool,
}

impl Splitter {
    fn feed(&mut self, bytes: &[u8]) -> Vec<Line> {
        let is_ending = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let mut lines = Vec::new();
        for piece in bytes.split_inclusive(is_ending) {
            let completes_crlf = self.after_carriage_return && piece == b"\n";
            self.after_carriage_return = piece.ends_with(b"\r");
            if completes_crlf {
                continue;
            }
            let ends_line = piece.last().is_some_and(is_ending);
            lines.extend(self.append(&piece[..piece.len() - usize::from(ends_line)]));
            if ends_line {
                lines.extend(self.end_line());
            }
        }
        lines
    }

    fn finish(&mut self) -> Vec<Line> {
        if self.line.is_empty() { Vec::new() } else { self.end_line().into_iter().collect() }
    }

    fn append(&mut self, bytes: &[u8]) -> Option<Line> {
        if self.skipping {
            return None;
        }
        self.line.extend(bytes);
        self.skipping = self.line.len() > MAX_LINE;
        self.skipping.then(|| Line { number: self.lines_ended + 1, text: Err(TooLong) })
    }

    fn end_line(&mut self) -> Option<Line> {
        self.lines_ended += 1;
        let line = (!self.skipping).then(|| {
            let text =
                String::from_utf8_lossy(&self.line).trim_start_matches('\u{feff}').to_owned();
            Line { number: self.lines_ended, text: Ok(text) }
        });
        self.line.clear();
        self.skipping = false;
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte at a time, so that every boundary falls between two reads.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            (&mut self.0).take(1).read(buffer)
        }
    }

    fn lines_of(bytes: &[u8]) -> Vec<(u64, Result<String, TooLong>)> {
        let collect = |source: &mut dyn Read| {
            let mut lines = Vec::new();
            read(source, |batch| {
                lines.extend(batch.into_iter().map(|line| (line.number, line.text)));
                true
            })
            .unwrap();
            lines
        };
        let lines = collect(&mut &*bytes);
        assert_eq!(lines, collect(&mut Trickle(bytes)));
        lines
    }

    #[test]
    fn every_ending_and_encoding_gives_the_same_lines() {
        let expected =
            [(1, "é"), (2, ""), (3, "b")].map(|(number, text)| (number, Ok(text.to_owned())));
        for text in ["é\n\nb\n", "é\r\n\r\nb\r\n", "é\r\rb", "é\r\n\nb\r"] {
            let marked = format!("\u{feff}{text}");
            let utf16 =
                |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect();
            for bytes in [
                text.into(),
                marked.clone().into_bytes(),
                utf16(u16::to_le_bytes),
                utf16(u16::to_be_bytes),
            ] {
                assert_eq!(lines_of(&bytes), expected, "{bytes:?}");
            }
        }
    }

    #[test]
    fn a_long_line_is_reported_once_and_skipped() {
        let longest = "x".repeat(MAX_LINE);
        let input = format!("{longest}\r\n{longest}y\nz\n{longest}{longest}");
        let expected =
            [(1, Ok(longest)), (2, Err(TooLong)), (3, Ok("z".into())), (4, Err(TooLong))];
        assert_eq!(lines_of(input.as_bytes()), expected);
    }
}
