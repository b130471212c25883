//! Links that carry a game, from PlayOK and Gomocalc. Nothing is fetched.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode;

use super::move_string;
use crate::game::Rule;
use crate::record::diagnostics::RecordErrorKind;
use crate::record::parsed::{ParsedGame, Result};

/// A PlayOK or Gomocalc link that contains a game. Nothing is downloaded.
pub enum Link {
    /// A move string, optionally followed by `#` and the number of the move to show.
    PlayOkMoves(String),
    /// The PGN text of a game.
    PlayOkText(Vec<u8>),
    GomocalcMoves(String),
}

impl Link {
    /// `None` unless all of `bytes` is such a link.
    pub fn parse(bytes: &[u8]) -> std::result::Result<Option<Self>, RecordErrorKind> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        if let Some(moves) =
            after(bytes, b"gomocalc.com/#").or_else(|| after(bytes, b"gomocalc.com#"))
        {
            return Ok(Some(Self::GomocalcMoves(text(&moves).trim_matches('/').to_owned())));
        }
        let Some(value) = after(bytes, b"?g=gm") else { return Ok(None) };
        match &value[..] {
            [b'+' | b' ', moves @ ..] => Ok(Some(Self::PlayOkMoves(text(moves)))),
            [b'.', encoded @ ..] => {
                let digits = encoded.iter().take_while(|digit| !b"=#".contains(digit));
                // Links use either of Base64's two alphabets.
                let digits = Vec::from_iter(digits.map(|&digit| match digit {
                    b'-' => b'+',
                    b'_' => b'/',
                    _ => digit,
                }));
                let damaged = |_| RecordErrorKind::Damaged {
                    format: "PlayOK link",
                    cause: "it is not Base64".to_owned(),
                };
                Ok(Some(Self::PlayOkText(STANDARD_NO_PAD.decode(digits).map_err(damaged)?)))
            }
            _ => {
                Err(RecordErrorKind::OtherFormat { name: "a PlayOK link with only the game's id" })
            }
        }
    }
}

/// The percent-decoded text after `mark`, if `bytes` is a URL that contains it.
fn after(bytes: &[u8], mark: &[u8]) -> Option<Vec<u8>> {
    let link = bytes.trim_ascii();
    let start =
        link.windows(mark.len()).take(100).position(|window| window.eq_ignore_ascii_case(mark))?;
    let is_address =
        link[..start].iter().all(|byte| byte.is_ascii_alphanumeric() || b":/.-".contains(byte));
    is_address.then(|| percent_decode(&link[start + mark.len()..]).collect())
}

pub fn read_playok(text: &str) -> Result<'_, ParsedGame<'_>> {
    let (moves, shown) = text.split_once('#').unwrap_or((text, ""));
    Ok(ParsedGame {
        size: Some((15, 15)),
        rule: Some(Rule::Standard),
        current: shown.parse().ok().filter(|&count| count > 0),
        ..move_string::read(moves, true)?
    })
}
