//! Links to PlayOK's games. Nothing is fetched: two kinds carry the game themselves.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode;

const MARK: &[u8] = b"?g=gm";

pub enum Link {
    /// A move string, and perhaps `#` and the move to show.
    Moves(String),
    /// A whole game's text.
    Text(Vec<u8>),
    /// Only the game's number on the site.
    Id,
    Damaged,
}

impl Link {
    /// The link that is all of `bytes`, if there is one.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let link = bytes.trim_ascii();
        let start = link.windows(MARK.len()).take(100).position(|window| window == MARK)?;
        if !link[..start].iter().all(|byte| byte.is_ascii_alphanumeric() || b":/.-".contains(byte))
        {
            return None;
        }
        let value = Vec::from_iter(percent_decode(&link[start + MARK.len()..]));
        Some(match &value[..] {
            [b'+' | b' ', moves @ ..] => Self::Moves(String::from_utf8_lossy(moves).into_owned()),
            [b'.', encoded @ ..] => {
                let digits = encoded.iter().take_while(|digit| !b"=#".contains(digit));
                // Links use either of Base64's two alphabets.
                let digits = Vec::from_iter(digits.map(|&digit| match digit {
                    b'-' => b'+',
                    b'_' => b'/',
                    _ => digit,
                }));
                STANDARD_NO_PAD.decode(digits).map_or(Self::Damaged, Self::Text)
            }
            _ => Self::Id,
        })
    }
}
