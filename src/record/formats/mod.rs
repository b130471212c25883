//! The record formats, one to a file.
//!
//! To add one, write a module with a [`Codec`] and add a variant to [`RecordFormat`]. Then give it a
//! row in `CODECS`, and a line in [`detect`], or in `Source::new` if it is binary.

pub mod codec;
pub mod foreign;
pub mod link;
pub mod match_results;
pub mod move_string;
mod pgn;
mod psq;
pub mod renlib;
pub mod rif;
pub mod sgf;
pub mod yixin;

use self::codec::Codec;
use super::contents::Selection;
use super::diagnostics::{FormatLimit, RecordErrorKind};
use super::format::RecordFormat;
use super::parsed::{ParseError, Result};
use crate::game::{DEFAULT_K, Game, Move};

/// An extension selects the first row that has it.
const CODECS: &[(RecordFormat, &Codec)] = &[
    (RecordFormat::Sgf, &sgf::CODEC),
    (RecordFormat::RenLib, &renlib::CODEC),
    (RecordFormat::Psq, &psq::CODEC),
    (RecordFormat::MoveString, &move_string::CODEC),
    (RecordFormat::ChessMoveString, &move_string::CHESS),
    (RecordFormat::PlayOk, &pgn::CODEC),
    (RecordFormat::Rif, &rif::CODEC),
    (RecordFormat::Sav, &yixin::SAV),
    (RecordFormat::Pos, &yixin::POS),
];

/// The format of a text file. `text` is decoded from `bytes`. The order of the tests matters, since
/// several formats have no signature.
pub fn detect<'a>(text: &'a str, bytes: &[u8], selection: Selection) -> Result<'a, RecordFormat> {
    // An image or archive is likely to contain bytes that look like the start of some format.
    let is_binary = text.find('\0').is_some_and(|nul| nul < 32 && !sgf::is_sgf(&text[..nul]));
    Ok(match text {
        "" => return Err(RecordErrorKind::Empty.into()),
        _ if psq::is_psq(text) => RecordFormat::Psq,
        _ if rif::is_rif(text) => RecordFormat::Rif,
        _ if is_binary && !foreign::is_binary(bytes) => {
            return Err(ParseError::at(text, RecordErrorKind::NotText));
        }
        // Any text may precede an SGF game, so SGF is tried before the formats without a signature.
        _ if sgf::is_sgf(text)
            && !foreign::is_binary(bytes)
            && !pgn::has_parentheses_only_in_tags(text) =>
        {
            RecordFormat::Sgf
        }
        _ if pgn::is_pgn(text) => RecordFormat::PlayOk,
        _ if yixin::is_sav(text) => RecordFormat::Sav,
        _ => match (foreign::name(bytes, text), text.find('\0')) {
            (Some(name), _) => return Err(RecordErrorKind::OtherFormat { name }.into()),
            (None, Some(nul)) => {
                return Err(ParseError::at(&text[nul..], RecordErrorKind::NotText));
            }
            (None, None) if selection.rows_from_bottom => RecordFormat::ChessMoveString,
            (None, None) => RecordFormat::MoveString,
        },
    })
}

/// Whether a file starts with the signature of a record format, even if it is damaged after that.
pub fn has_signature(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start);
    psq::is_psq(&text)
        || text.trim_start().starts_with('(') && sgf::is_sgf(&text)
        || rif::is_rif(&text) && text.contains("<database")
        || renlib::is_renlib(start)
        || text.trim_start().starts_with("[Event \"")
}

impl RecordFormat {
    /// The format of files with this extension, in any letter case and without its dot.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let row = CODECS.iter().find(|(_, codec)| codec.extension.eq_ignore_ascii_case(extension));
        row.map(|&(format, _)| format)
    }

    /// All extensions as a list for messages: `.sgf, .lib, ... or .pos`.
    pub(crate) fn extensions() -> String {
        let mut names = Vec::from_iter(CODECS.iter().map(|(_, codec)| codec.extension));
        names.dedup();
        let last = names.pop().unwrap_or_default();
        format!(".{} or .{last}", names.join(", ."))
    }

    pub(crate) fn is_move_string(self) -> bool {
        matches!(self, Self::MoveString | Self::ChessMoveString)
    }

    /// Whether one file can hold several games.
    pub(crate) fn holds_many(self) -> bool {
        self.codec().holds_many
    }

    pub(super) fn codec(self) -> &'static Codec {
        CODECS.iter().find(|&&(format, _)| format == self).expect("every format has a codec").1
    }

    /// Refuses a game that would load as a different one.
    pub(super) fn check(self, game: &Game) -> std::result::Result<(), FormatLimit> {
        let rules = game.rules();
        let applies = |limit: &FormatLimit| match limit {
            FormatLimit::Setup => game.start() != Game::new(rules).start(),
            FormatLimit::K => rules.k() != DEFAULT_K,
            FormatLimit::Size => (rules.rows(), rules.cols()) != (15, 15),
            FormatLimit::Rectangle => rules.rows() != rules.cols(),
            FormatLimit::Pass => game.history().contains(&Move::Pass),
            // Checked on the written bytes.
            FormatLimit::TooLarge => false,
        };
        self.codec().refuses.iter().copied().find(applies).map_or(Ok(()), Err)
    }
}
