//! Telling the formats apart by their contents.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use nom::Offset;

use super::error::{RecordError, RecordErrorKind};
use super::parsed::{self, Games, ParseError, Result};
use super::playok::Link;
use super::{encoding, foreign, match_results, move_string, playok, psq, renlib, rif, sgf, yixin};
use crate::platform::files::MAX_MEGABYTES;
use crate::text;

const GZIP: &[u8] = &[0x1f, 0x8b, 0x08];

/// A file, unpacked and decoded.
pub enum Source<'a> {
    RenLib(&'a [u8]),
    Pos(&'a [u8]),
    /// The moves of a PlayOK link.
    Link(String),
    Text {
        bytes: &'a [u8],
        text: Cow<'a, str>,
    },
}

/// The contents of a gzip file, of a file with a byte-order mark, or of a link that holds a game's text.
pub fn unpack(bytes: &[u8]) -> Result<'static, Cow<'_, [u8]>> {
    if bytes.starts_with(GZIP) {
        let (mut contents, limit) = (Vec::new(), MAX_MEGABYTES << 20);
        let damaged = |cause: std::io::Error| RecordErrorKind::Damaged {
            format: "gzip file",
            cause: cause.to_string(),
        };
        if MultiGzDecoder::new(bytes).take(limit + 1).read_to_end(&mut contents).map_err(damaged)?
            as u64
            > limit
        {
            return Err(RecordErrorKind::TooLarge { megabytes: MAX_MEGABYTES as usize }.into());
        }
        return Ok(text::without_bom(&contents).into_owned().into());
    }
    let bytes = text::without_bom(bytes);
    match Link::parse(&bytes) {
        Some(Link::Text(text)) => Ok(text.into()),
        Some(Link::Id) => {
            Err(RecordErrorKind::OtherFormat { name: "a PlayOK link with only the game's id" }
                .into())
        }
        Some(Link::Damaged) => Err(RecordErrorKind::Damaged {
            format: "PlayOK link",
            cause: "it is not Base64".to_owned(),
        }
        .into()),
        Some(Link::Moves(_)) | None => Ok(bytes),
    }
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        match Link::parse(bytes) {
            _ if yixin::is_pos(bytes) => Self::Pos(bytes),
            _ if renlib::is_renlib(bytes) => Self::RenLib(bytes),
            Some(Link::Moves(moves)) => Self::Link(moves),
            _ => Self::Text { bytes, text: encoding::decode(bytes) },
        }
    }

    /// Whether its format says what it is at its start, so that it is a record even if it is damaged.
    pub fn is_marked(&self) -> bool {
        let Self::Text { text, .. } = self else { return true };
        psq::is_psq(text)
            || text.trim_start().starts_with('(') && sgf::is_sgf(text)
            || rif::is_rif(text) && text.contains("<database")
    }

    /// The last two arguments say how to read move strings.
    pub fn games(&self, by_line: bool, rows_from_bottom: bool) -> Result<'_, Games<'_>> {
        let (bytes, text) = match self {
            Self::RenLib(bytes) => return Ok(parsed::games([*bytes], renlib::read)),
            Self::Pos(bytes) => return Ok(parsed::games([*bytes], yixin::read_pos)),
            Self::Link(moves) => return Ok(parsed::games([moves.as_str()], playok::read_link)),
            Self::Text { bytes, text } => (bytes, &**text),
        };
        match text {
            "" => Err(RecordErrorKind::Empty.into()),
            _ if match_results::is_results(text) => match_results::games(text),
            _ if psq::is_psq(text) => Ok(parsed::games([text], psq::read)),
            _ if rif::is_rif(text) => rif::games(text),
            // Any text may stand before an SGF game, so this comes before the formats without a mark.
            _ if sgf::is_sgf(text)
                && !foreign::is_binary(bytes)
                && !playok::has_parentheses_only_in_tags(text) =>
            {
                Ok(sgf::games(text))
            }
            _ if playok::is_playok(text) => Ok(playok::games(text)),
            _ if yixin::is_sav(text) => Ok(parsed::games([text], yixin::read_sav)),
            _ => match foreign::name(bytes, text) {
                Some(name) => Err(RecordErrorKind::OtherFormat { name }.into()),
                None => move_string::games(text, by_line, rows_from_bottom),
            },
        }
    }

    /// The error, with the line of its place.
    pub fn locate(
        &self,
        ParseError { place, kind, playable_moves }: ParseError,
        has_joined_lines: bool,
    ) -> RecordError {
        let line = match self {
            Self::Text { text, .. } => place.map(|place| line_number(text, place)),
            _ => None,
        };
        RecordError { kind, line, playable_moves, has_joined_lines }
    }
}

/// The line of `text`, from 1, on which its slice `place` starts.
fn line_number(text: &str, place: &str) -> usize {
    let lines = text::split_lines(&text.as_bytes()[..text.offset(place)]);
    lines.filter(|line| matches!(line.last(), Some(b'\n' | b'\r'))).count() + 1
}
