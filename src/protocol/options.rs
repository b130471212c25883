//! The options, for `set`, `options` and the command line.

use std::path::PathBuf;

use super::drawing::Stones;
use crate::book::{Book, BookError};
use crate::engine::{self, Engine, Level, Seed};
use crate::game::Rules;
use crate::game::notation::coords::Coords;
use crate::storage::{FileError, open_strategy};
use crate::text::{quoted, words};

pub const SWITCH: [(&str, bool); 2] = [("off", false), ("on", true)];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    #[error("{} is not an option; options lists them", quoted(.0))]
    Unknown(String),
    #[error("{name} must be {expected}, not {}", quoted(value))]
    BadValue { name: String, expected: &'static str, value: String },
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error(transparent)]
    Book(#[from] BookError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// How replies are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    pub const NAMED: [(&str, Self); 2] = [("text", Self::Text), ("json", Self::Json)];
}

/// The options that belong to the session rather than to the engine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub coords: Coords,
    pub stones: Stones,
    /// Whether `go` prints `info` lines.
    pub info: bool,
    pub format: Format,
    /// Whether `info` lines have a win rate.
    pub winrate: bool,
    pub ponder: bool,
    /// Whether the game tree keeps the old line when a different move is played.
    pub branches: bool,
}

impl Style {
    /// Adapts the coordinates to the board of `rules`.
    pub fn on(self, rules: Rules) -> Self {
        Self { coords: self.coords.on(rules), ..self }
    }
}

/// An option and its new value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    Level(Level),
    Seed(Seed),
    Coords(Coords),
    Stones(Stones),
    Threads(usize),
    Hash(usize),
    Info(bool),
    Format(Format),
    Winrate(bool),
    Variety(u32),
    Ponder(bool),
    Branches(bool),
    Book(Option<PathBuf>),
    Remember(bool),
    Strategy(Option<PathBuf>),
}

impl Setting {
    /// `name` is in lower case, and `value` as it was typed.
    pub fn parse(name: &str, value: &str) -> Result<Self, OptionError> {
        let word = words::whole(words::word, value).unwrap_or_default();
        let number = words::whole(words::integer, value);
        // Saturate, so that the engine rejects the number and names the valid range.
        let count = number.map(|number| usize::try_from(number).unwrap_or(usize::MAX));
        let switch = |setting: fn(bool) -> Self| (named(&SWITCH, &word).map(setting), "on or off");
        let file = |setting: fn(Option<PathBuf>) -> Self| {
            // These are unlikely to be meant as file names.
            let is_valid = word != "on" && !value.is_empty();
            (is_valid.then(|| setting((word != "off").then(|| value.into()))), "a file, or off")
        };
        let (setting, expected) = match name {
            "level" => (Level::from_name(&word).map(Self::Level), Level::NAMES),
            "seed" if word == "random" => return Ok(Self::Seed(Seed::Random)),
            "seed" => {
                let seed = number.and_then(|number| number.try_into().ok()).map(Seed::Fixed);
                (seed.map(Self::Seed), "0 to 18446744073709551615, or random")
            }
            "coords" => (Coords::from_name(&word).map(Self::Coords), "zero, one, names or chess"),
            "stones" => (named(&Stones::NAMED, &word).map(Self::Stones), "classic or xo"),
            "threads" => (count.map(Self::Threads), "a whole number"),
            "hash" => (count.map(Self::Hash), "a whole number of megabytes"),
            "variety" => (
                count.map(|count| Self::Variety(count.try_into().unwrap_or(u32::MAX))),
                "a whole number of centipawns",
            ),
            "format" => (named(&Format::NAMED, &word).map(Self::Format), "text or json"),
            "info" => switch(Self::Info),
            "winrate" => switch(Self::Winrate),
            "ponder" => switch(Self::Ponder),
            "branches" => switch(Self::Branches),
            "book" => file(Self::Book),
            "remember" => switch(Self::Remember),
            "strategy" => file(Self::Strategy),
            _ => return Err(OptionError::Unknown(name.to_owned())),
        };
        setting.ok_or_else(|| OptionError::BadValue {
            name: name.to_owned(),
            expected,
            value: value.to_owned(),
        })
    }

    pub fn apply(self, engine: &mut Engine, style: &mut Style) -> Result<(), OptionError> {
        match self {
            Self::Level(level) => engine.set_level(level),
            Self::Seed(seed) => engine.set_seed(seed),
            Self::Coords(coords) => {
                style.coords = engine.game().map_or(coords, |game| coords.on(game.rules()))
            }
            Self::Stones(stones) => style.stones = stones,
            Self::Threads(count) => engine.set_threads(count)?,
            Self::Hash(megabytes) => engine.set_hash(megabytes)?,
            Self::Info(info) => style.info = info,
            Self::Format(format) => style.format = format,
            Self::Winrate(winrate) => style.winrate = winrate,
            Self::Variety(centipawns) => engine.set_variety(centipawns)?,
            Self::Ponder(ponder) => style.ponder = ponder,
            Self::Branches(branches) => style.branches = branches,
            Self::Book(path) => engine.set_book(path.map(Book::open).transpose()?),
            Self::Remember(remembers) => engine.set_remember(remembers),
            Self::Strategy(path) => {
                let open = |path| open_strategy(path, &|_| true);
                engine.set_strategy(path.as_deref().map(open).transpose()?);
            }
        }
        Ok(())
    }
}

/// Sets one of the engine's options, for dialects that pass them on by name.
pub fn set(engine: &mut Engine, name: &str, value: &str) -> Result<(), OptionError> {
    Setting::parse(name, value.trim())?.apply(engine, &mut Style::default())
}

fn named<T: Copy>(values: &[(&str, T)], word: &str) -> Option<T> {
    values.iter().find(|(name, _)| *name == word).map(|&(_, value)| value)
}

pub fn name_of<T: PartialEq>(values: &[(&'static str, T)], wanted: T) -> &'static str {
    let found = values.iter().find(|(_, value)| *value == wanted);
    found.expect("every value has a name").0
}
