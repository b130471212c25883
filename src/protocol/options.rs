//! The options, for `set`, `options` and the command line.

use super::drawing::Stones;
use crate::engine::{self, Engine, Level, Seed};
use crate::game::notation::coords::Coords;
use crate::text::{quoted, words};

const SWITCH: [(&str, bool); 2] = [("off", false), ("on", true)];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    #[error("{} is not an option; options lists them", quoted(.0))]
    Unknown(String),
    #[error("{name} must be {expected}, not {}", quoted(value))]
    BadValue { name: String, expected: &'static str, value: String },
    #[error(transparent)]
    Engine(#[from] engine::Error),
}

/// The options that shape the text alone; the engine keeps the others.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub coords: Coords,
    pub stones: Stones,
    /// Whether `go` prints `info` lines.
    pub info: bool,
}

/// An option with a value for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Level(Level),
    Seed(Seed),
    Coords(Coords),
    Stones(Stones),
    Threads(usize),
    Hash(usize),
    Info(bool),
}

impl Setting {
    /// `name` is in lower case, and `value` as it was typed.
    pub fn parse(name: &str, value: &str) -> Result<Self, OptionError> {
        let word = words::whole(words::word, value).unwrap_or_default();
        let number = words::whole(words::integer, value);
        // A number that does not fit is outside the range too, and the engine says what that is.
        let count = number.map(|number| usize::try_from(number).unwrap_or(usize::MAX));
        let (setting, expected) = match name {
            "level" => (Level::from_name(&word).map(Self::Level), Level::NAMES),
            "seed" if word == "random" => return Ok(Self::Seed(Seed::Random)),
            "seed" => {
                let seed = number.and_then(|number| number.try_into().ok()).map(Seed::Fixed);
                (seed.map(Self::Seed), "0 to 18446744073709551615, or random")
            }
            "coords" => (named(&Coords::NAMED, &word).map(Self::Coords), "zero, one or names"),
            "stones" => (named(&Stones::NAMED, &word).map(Self::Stones), "classic or xo"),
            "threads" => (count.map(Self::Threads), "a whole number"),
            "hash" => (count.map(Self::Hash), "a whole number of megabytes"),
            "info" => (named(&SWITCH, &word).map(Self::Info), "on or off"),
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
            Self::Coords(coords) => style.coords = coords,
            Self::Stones(stones) => style.stones = stones,
            Self::Threads(count) => engine.set_threads(count)?,
            Self::Hash(megabytes) => engine.set_hash(megabytes)?,
            Self::Info(info) => style.info = info,
        }
        Ok(())
    }
}

/// Sets one of the engine's options, for dialects that pass them on by name.
pub fn set(engine: &mut Engine, name: &str, value: &str) -> Result<(), OptionError> {
    Setting::parse(name, value.trim())?.apply(engine, &mut Style::default())
}

/// The reply to `options`.
pub fn list(engine: &Engine, style: Style) -> Vec<String> {
    vec![
        format!("option level {}", engine.level()),
        format!("option seed {}", engine.seed()),
        format!("option coords {}", name_of(&Coords::NAMED, style.coords)),
        format!("option stones {}", name_of(&Stones::NAMED, style.stones)),
        format!("option threads {}", engine.threads()),
        format!("option hash {}", engine.hash()),
        format!("option info {}", name_of(&SWITCH, style.info)),
    ]
}

fn named<T: Copy>(values: &[(&str, T)], word: &str) -> Option<T> {
    values.iter().find(|(name, _)| *name == word).map(|&(_, value)| value)
}

fn name_of<T: PartialEq>(values: &[(&'static str, T)], wanted: T) -> &'static str {
    let found = values.iter().find(|(_, value)| *value == wanted);
    found.expect("every value has a name").0
}
