//! The state of the console game.

use super::bot::Bot;
use super::console::Console;
use super::players::{Scoreboard, Seats};
use crate::engine::{Engine, Rng};
use crate::game::{OpeningRule, Rules};
use crate::protocol::Style;
use crate::record::{Record, TextEncoding};
use crate::storage::Origin;

/// The state of the console game.
pub struct App<'a> {
    pub console: Console,
    pub engine: Engine,
    /// Plays for the computer, in place of the engine.
    pub bot: Option<Bot<'a>>,
    pub style: Style,
    /// The rules of the next game.
    pub rules: Rules,
    pub opening: Option<OpeningRule>,
    pub seats: Seats,
    /// The names and tree of the current game. `None` before the first game.
    pub record: Option<Record>,
    /// The file that the current game was loaded from.
    pub origin: Option<Origin>,
    /// The encoding of loaded text that declares none.
    pub encoding: Option<TextEncoding>,
    /// Created for the first puzzle and then kept, so that later puzzles differ.
    pub puzzle_rng: Option<Rng>,
    pub scoreboard: Scoreboard,
}
