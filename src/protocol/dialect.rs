//! The dialects, and how to tell them apart.

use super::{gomocup, gtp, native, ugi, yixin};
use crate::text::lines::Line;
use crate::text::words::split_name;

/// Commands of more than one dialect, but for `quit`, after which nothing else counts.
const SHARED: [&str; 5] = ["go", "isready", "play", "stop", "undo"];

/// A protocol that the engine speaks; `protocol.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Our own.
    Native,
    /// That of Piskvork and the Gomocup tournament.
    Gomocup,
    /// Yixin-Board's extension of Gomocup.
    Yixin,
    /// The Universal Game Interface.
    Ugi,
    /// The Go Text Protocol.
    Gtp,
}

impl Dialect {
    pub(crate) const NAMED: [(&str, Self); 5] = [
        ("native", Self::Native),
        ("gomocup", Self::Gomocup),
        ("yixin", Self::Yixin),
        ("ugi", Self::Ugi),
        ("gtp", Self::Gtp),
    ];

    /// The dialect that the command on `line` belongs to, if that is one alone.
    pub(super) fn picked_by(line: &Line) -> Option<Self> {
        match line.command()?.ok()? {
            text if SHARED.contains(&split_name(text).0.as_str()) => None,
            text if native::is_command(text) => Some(Self::Native),
            text if yixin::is_greeting(text) => Some(Self::Yixin),
            text if gomocup::is_command(text) => Some(Self::Gomocup),
            text if ugi::is_command(text) => Some(Self::Ugi),
            text if gtp::is_command(text) => Some(Self::Gtp),
            _ => None,
        }
    }
}
