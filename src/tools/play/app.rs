//! The state of the console game.

use super::console::Console;
use super::players::{Scoreboard, Seats};
use crate::engine::Engine;
use crate::game::Rules;
use crate::protocol::Style;
use crate::record::Names;

pub struct App {
    pub console: Console,
    pub engine: Engine,
    pub style: Style,
    /// The next game.
    pub rules: Rules,
    pub seats: Seats,
    /// Who played the engine's game; nobody before the first.
    pub names: Names,
    pub scoreboard: Scoreboard,
}
