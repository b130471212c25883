//! Splitting text into lines, whatever its line endings and byte-order mark: from a stream in
//! bounded memory ([`read`]), or from a file that is already in memory ([`split_lines`]).

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytes;

use super::words;

/// The maximum length of a line in bytes of UTF-8, excluding its ending.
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
    /// The text without its line ending or byte-order mark. Invalid bytes become U+FFFD.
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
    // Use the decoder only for UTF-16: it waits for three bytes, so it would block on a shorter
    // first line.
    if matches!(source.fill_buf()?.first(), Some(0xfe | 0xff)) {
        split(DecodeReaderBytes::new(source), deliver)
    } else {
        split(source, deliver)
    }
}

/// The lines of `text`. The last line needs no line ending.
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

/// Strips a byte-order mark and, if the mark is that of UTF-16, converts the rest to UTF-8.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => bytes.into(),
        Some((encoding, mark)) if encoding == UTF_8 => bytes[mark..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
    }
}

/// The lines of `text`, each with its ending: LF, CRLF or CR.
pub fn split_lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let length = match text.iter().position(|byte| b"\r\n".contains(byte)) {
            Some(end) if text[end..].starts_with(b"\r\n") => end + 2,
            Some(end) => end + 1,
            None => text.len(),
        };
        text.split_off(..length).filter(|line| !line.is_empty())
    })
}

/// The number of line endings within `span`.
pub fn line_breaks(text: &[u8], span: Range<usize>) -> usize {
    let ends_line =
        |&at: &usize| text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
    span.filter(ends_line).count()
}

/// Maps a byte offset to its line number without scanning the text from its start.
#[derive(Clone, Debug)]
pub struct LineIndex {
    /// The line on which each block of the text starts.
    first_lines: Vec<usize>,
}

impl LineIndex {
    const BLOCK: usize = 512;

    pub fn new(text: &[u8]) -> Self {
        let mut first_lines = vec![1];
        for block in 0..text.len() / Self::BLOCK {
            first_lines.push(
                first_lines[block]
                    + line_breaks(text, block * Self::BLOCK..(block + 1) * Self::BLOCK),
            );
        }
        Self { first_lines }
    }

    /// The line number, from 1, of the byte at `offset`. `text` must be the indexed text.
    pub fn line_at(&self, text: &[u8], offset: usize) -> usize {
        let block = offset / Self::BLOCK;
        self.first_lines[block] + line_breaks(text, block * Self::BLOCK..offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns one byte per read, to test every possible boundary between reads.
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
