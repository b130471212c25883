//! Unpacks a file, detects its format and encoding, and splits it into games.

use std::borrow::Cow;
use std::io::Read;
use std::iter;
use std::ops::Range;

use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;
use nom::Offset;

use super::contents::{Record, Selection};
use super::diagnostics::{Note, RecordError, RecordErrorKind};
use super::encoding::{Decoded, Fallback, TextEncoding};
use super::format::RecordFormat;
use super::formats::codec::{Input, MAX_GAMES, Split, Tables};
use super::formats::link::{self, Link};
use super::formats::{self, match_results, move_string, renlib, rif, sgf, yixin};
use super::parsed::{self, ParseError, ParsedGame};
use crate::platform::files::MAX_MEGABYTES;
use crate::text::{self, LineIndex};

const GZIP: &[u8] = &[0x1f, 0x8b, 0x08];

#[derive(Clone, Debug)]
pub enum Kind {
    Format(RecordFormat),
    // These can be read, but not written.
    MatchResults(match_results::Settings),
    PlayOkLink,
    GomocalcLink,
}

/// The location of one game in its file.
#[derive(Clone, Debug)]
pub struct Part {
    pub span: Range<usize>,
    /// The encoding that the game declares for itself.
    pub label: Option<TextEncoding>,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub kind: Kind,
    /// The raw bytes for SGF and the binary formats. Other text is converted to UTF-8.
    pub bytes: Vec<u8>,
    pub parts: Vec<Part>,
    /// The original encoding of converted text, and whether every byte was valid in it.
    pub encoding: TextEncoding,
    pub is_whole: bool,
    pub has_bom: bool,
    /// Set for SGF, whose games are decoded one by one, since each may declare its own encoding.
    fallback: Option<Fallback>,
    tables: Tables,
    /// Notes that apply to every game.
    notes: Vec<Note>,
    /// `None` for binary formats and links.
    lines: Option<LineIndex>,
}

impl Source {
    pub fn new(bytes: &[u8], selection: Selection) -> Result<Self, RecordError> {
        let is_pos = yixin::is_pos(bytes)
            && (selection.format == Some(RecordFormat::Pos) || !is_move_string(bytes));
        if is_pos {
            return Ok(Self::of_one_game(Kind::Format(RecordFormat::Pos), bytes.into()));
        }
        let bytes = unzipped(bytes)?;
        if renlib::is_renlib(&bytes) {
            return Ok(Self::of_one_game(Kind::Format(RecordFormat::RenLib), bytes.into()));
        }
        let has_bom = Encoding::for_bom(&bytes).is_some();
        let bytes = text::without_bom(&bytes);
        match Link::parse(&bytes)? {
            Some(Link::PlayOkMoves(moves)) => Ok(Self::of_one_game(Kind::PlayOkLink, moves.into())),
            Some(Link::GomocalcMoves(moves)) => {
                Ok(Self::of_one_game(Kind::GomocalcLink, moves.into()))
            }
            Some(Link::PlayOkText(text)) => Self::of_text(&text, false, selection),
            None => Self::of_text(&bytes, has_bom, selection),
        }
    }

    fn of_one_game(kind: Kind, bytes: Vec<u8>) -> Self {
        Self {
            kind,
            parts: vec![Part { span: 0..bytes.len(), label: None }],
            bytes,
            encoding: TextEncoding::UTF_8,
            is_whole: true,
            has_bom: false,
            fallback: None,
            tables: Tables::new(),
            notes: Vec::new(),
            lines: None,
        }
    }

    fn of_text(bytes: &[u8], has_bom: bool, selection: Selection) -> Result<Self, RecordError> {
        let fallback = Fallback::new(selection.encoding, sgf::for_detector(bytes));
        let label = if has_bom { Some(TextEncoding::UTF_8) } else { rif::declared_encoding(bytes) };
        let Decoded { text, encoding, is_whole, notes } = fallback.decode(bytes, label);
        let locate = |error| located(error, &text, 1);
        let kind = if match_results::is_results(&text) {
            Kind::MatchResults(match_results::settings(&text).map_err(locate)?)
        } else {
            Kind::Format(formats::detect(&text, bytes, selection).map_err(locate)?)
        };
        let mut source =
            Self { encoding, is_whole, has_bom, ..Self::of_one_game(kind, Vec::new()) };
        if let Kind::Format(RecordFormat::Sgf) = source.kind {
            // The splitter looks for ASCII punctuation, so UTF-16 must be decoded first.
            let is_decoded = has_bom || !encoding.0.is_ascii_compatible();
            source.bytes = if is_decoded && !has_bom { text.as_bytes() } else { bytes }.into();
            source.split_sgf(fallback, is_decoded)?;
        } else {
            source.notes = notes;
            source.split_text(&text, selection).map_err(locate)?;
            source.bytes = text.as_bytes().into();
        }
        source.lines = Some(LineIndex::new(&source.bytes));
        Ok(source)
    }

    /// `is_decoded` means that the file is already in UTF-8, so the games' own labels are ignored.
    fn split_sgf(
        &mut self,
        mut fallback: Fallback,
        is_decoded: bool,
    ) -> Result<(), RecordErrorKind> {
        let split = |encoding| {
            let games = sgf::split(
                &self.bytes,
                if is_decoded { TextEncoding::UTF_8 } else { encoding },
                !is_decoded,
            );
            limited(games.map(|(span, label)| Part {
                span,
                label: if is_decoded { Some(TextEncoding::UTF_8) } else { label },
            }))
        };
        let mut parts = split(fallback.encoding())?;
        // Guess again without the labelled games, which say nothing about the others' encoding.
        if matches!(fallback, Fallback::Guessed(_)) && parts.iter().any(|part| part.label.is_some())
        {
            let unlabelled = parts.iter().filter(|part| part.label.is_none());
            let guess = Fallback::new(
                None,
                unlabelled.flat_map(|part| sgf::for_detector(&self.bytes[part.span.clone()])),
            );
            if std::mem::replace(&mut fallback, guess) != guess {
                parts = split(guess.encoding())?;
            }
        }
        let ends = iter::once(0).chain(parts.iter().map(|part| part.span.end));
        let starts = parts.iter().map(|part| part.span.start).chain([self.bytes.len()]);
        let is_text = |(end, start)| {
            String::from_utf8_lossy(&self.bytes[end..start]).contains(|it| !parsed::is_padding(it))
        };
        let has_other_text = ends.zip(starts).any(is_text);
        self.notes
            .extend(has_other_text.then(|| Note::skip("the text outside the games is skipped")));
        (self.fallback, self.parts) = (Some(fallback), parts);
        Ok(())
    }

    fn split_text<'a>(&mut self, text: &'a str, selection: Selection) -> parsed::Result<'a, ()> {
        let Split { games, note, tables } = match self.kind {
            Kind::Format(format) => (format.codec().split)(text, selection)?,
            _ => match_results::split(text),
        };
        self.parts = limited(games.into_iter().map(|span| Part { span, label: None }))?;
        self.notes.extend(note);
        self.tables = tables;
        Ok(())
    }

    /// The text of the game at `part`, if the format is text.
    pub fn text(&self, part: &Part) -> Decoded<'_> {
        let bytes = &self.bytes[part.span.clone()];
        let text = match (&self.kind, self.fallback) {
            (_, Some(fallback)) => return fallback.decode(bytes, part.label),
            (Kind::Format(format), _) if format.codec().is_binary => Cow::default(),
            _ => String::from_utf8_lossy(bytes),
        };
        Decoded { text, encoding: self.encoding, is_whole: self.is_whole, notes: Vec::new() }
    }

    pub fn record(&self, part: &Part, selection: Selection) -> Result<Record, RecordError> {
        let Decoded { text, encoding, notes, .. } = self.text(part);
        let locate = |error: ParseError| match &self.lines {
            Some(lines) => located(error, &text, lines.line_at(&self.bytes, part.span.start)),
            None => located(ParseError { place: None, ..error }, "", 0),
        };
        let mut parsed = self.parse(part, &text, selection).map_err(locate)?;
        let (has_joined_lines, encoding) =
            (parsed.has_joined_lines, parsed.encoding.unwrap_or(encoding));
        parsed.notes.splice(..0, self.notes.iter().cloned().chain(notes));
        match parsed.into_record(selection, locate) {
            Ok(record) => Ok(Record { encoding, ..record }),
            Err(error) => Err(RecordError { has_joined_lines, ..locate(error) }),
        }
    }

    fn parse<'a>(
        &'a self,
        part: &Part,
        text: &'a str,
        selection: Selection,
    ) -> parsed::Result<'a, ParsedGame<'a>> {
        match &self.kind {
            Kind::Format(format) => {
                let bytes = &self.bytes[part.span.clone()];
                (format.codec().read)(Input { bytes, text, tables: &self.tables, selection })
            }
            Kind::MatchResults(settings) => match_results::read(text, settings),
            Kind::PlayOkLink => link::read_playok(text),
            Kind::GomocalcLink => move_string::read(text, true),
        }
    }
}

/// Whether a file that starts with these bytes is a record, even a damaged one.
pub fn is_record(start: &[u8]) -> bool {
    let selection = Selection::default();
    let has_moves = |source: Source| {
        let Some(first) = source.parts.first() else { return false };
        let text = source.text(first).text;
        source.parse(first, &text, selection).is_ok_and(|game| !game.moves.is_empty())
    };
    formats::has_signature(start) || Source::new(start, selection).is_ok_and(has_moves)
}

fn is_move_string(bytes: &[u8]) -> bool {
    let has_moves = |text| move_string::read(text, false).is_ok_and(|game| !game.moves.is_empty());
    str::from_utf8(bytes).is_ok_and(has_moves)
}

fn unzipped(bytes: &[u8]) -> Result<Cow<'_, [u8]>, RecordErrorKind> {
    if !bytes.starts_with(GZIP) {
        return Ok(bytes.into());
    }
    let (mut contents, limit) = (Vec::new(), MAX_MEGABYTES << 20);
    let read = MultiGzDecoder::new(bytes).take(limit + 1).read_to_end(&mut contents);
    match read {
        Ok(len) if len as u64 > limit => {
            Err(RecordErrorKind::TooLarge { megabytes: MAX_MEGABYTES as usize })
        }
        Ok(_) => Ok(contents.into()),
        Err(cause) => {
            Err(RecordErrorKind::Damaged { format: "gzip file", cause: cause.to_string() })
        }
    }
}

fn limited(parts: impl Iterator<Item = Part>) -> Result<Vec<Part>, RecordErrorKind> {
    let parts = Vec::from_iter(parts.take(MAX_GAMES + 1));
    if parts.len() > MAX_GAMES {
        Err(RecordErrorKind::TooManyGames { limit: MAX_GAMES })
    } else {
        Ok(parts)
    }
}

/// Adds the line number to an error in `text`, which starts on `first_line` of the file.
fn located(
    ParseError { place, kind, playable_moves }: ParseError,
    text: &str,
    first_line: usize,
) -> RecordError {
    let line =
        place.map(|place| first_line + text::line_breaks(text.as_bytes(), 0..text.offset(place)));
    RecordError { line, playable_moves, ..kind.into() }
}
