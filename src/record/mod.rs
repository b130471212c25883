//! Games in files: `.psq`, SGF and move strings.

mod draft;
mod encoding;
mod move_string;
mod psq;
mod sgf;

use std::fmt;
use std::path::{Path, PathBuf};

use nom::Offset;

use crate::files;
use crate::game::{Game, Rule, Rules};

/// Black's name, then white's, as far as they are known.
pub type Names = [Option<String>; 2];

/// A game that was read from a file.
pub struct Record {
    pub game: Game,
    pub names: Names,
    /// Whether the file holds more games after this one.
    pub has_next: bool,
}

/// What to take from a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Overrides whatever the file says.
    pub rule: Option<Rule>,
    /// Which of its games, from 1.
    pub game: Option<usize>,
    /// How many of the moves; all if not given.
    pub moves: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub struct Error {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl Error {
    fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), line: None, cause: cause.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        write!(f, "{}: {line}{}", self.path.display(), self.cause)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Sgf,
    Psq,
    MoveString,
}

impl Format {
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "sgf" => Some(Self::Sgf),
            "psq" => Some(Self::Psq),
            "txt" => Some(Self::MoveString),
            _ => None,
        }
    }
}

/// Reads a file of any format. `current` supplies what the file does not say.
pub fn load(path: &Path, selection: Selection, current: Option<Rules>) -> Result<Record, Error> {
    let bytes = files::read(path).map_err(|cause| Error::new(path, cause))?;
    if bytes.is_empty() {
        return Err(Error::new(path, "the file is empty"));
    }
    let text = encoding::decode(&bytes);
    read(&text, selection, current).map_err(|fault| {
        let lines_up_to = |place| files::lines(&text.as_bytes()[..text.offset(place)]);
        let is_ended = |line: &&[u8]| matches!(line.last(), Some(b'\n' | b'\r'));
        let line = fault.place.map(|place| lines_up_to(place).filter(is_ended).count() + 1);
        Error { line, ..Error::new(path, fault.cause) }
    })
}

fn read(text: &str, selection: Selection, current: Option<Rules>) -> draft::Result<'_, Record> {
    let draft = if psq::is_psq(text) {
        psq::read(text, selection.game.unwrap_or(1))
    } else if sgf::is_sgf(text) {
        sgf::read(text, selection.game.unwrap_or(1))
    } else {
        move_string::read(text, selection.game)
    };
    draft?.replay(selection, current)
}

/// Writes the game in the format that the extension names.
pub fn save(path: &Path, game: &Game, names: &Names) -> Result<(), Error> {
    let is_set_up = game.start() != Game::new(game.rules()).start();
    let refusal = |cause| Err(Error::new(path, cause));
    let text = match Format::of_path(path) {
        None => return refusal("the name must end in .sgf, .psq or .txt"),
        Some(Format::Sgf) => sgf::write(game, names),
        Some(_) if is_set_up => return refusal("this format cannot hold a set-up; use .sgf"),
        Some(Format::Psq) if game.rules().k() != psq::K => {
            return refusal("this format can only hold five in a row; use .sgf");
        }
        Some(Format::Psq) => psq::write(game, names),
        Some(Format::MoveString) => move_string::write(game),
    };
    files::write(path, text.as_bytes()).map_err(|cause| Error::new(path, cause))
}
