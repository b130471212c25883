//! `inarow play`: the console game.

mod action;
mod console;
mod game;
mod menu;
mod players;
mod view;

use std::io::Write;

use anyhow::Result;

use self::console::{Console, Left};
use self::players::Scoreboard;
pub use self::players::{Player, Seats};
use crate::engine::Engine;
use crate::game::{Game, Rules};
use crate::protocol::native::Style;
use crate::record::Names;

/// All that lasts for one run.
struct Parlour {
    console: Console,
    engine: Engine,
    style: Style,
    /// The next game.
    rules: Rules,
    seats: Seats,
    /// Who played the engine's game; nobody before the first.
    names: Names,
    scoreboard: Scoreboard,
}

pub fn run(engine: Engine, style: Style, seats: Seats) -> Result<()> {
    let mut parlour = Parlour {
        console: Console::new(),
        rules: engine.game().map_or(Rules::TIC_TAC_TOE, Game::rules),
        engine,
        style,
        seats,
        names: Names::default(),
        scoreboard: Scoreboard::default(),
    };
    // The line editor sees to Ctrl-C at a prompt, and this while the computer thinks.
    ctrlc::set_handler(|| {
        let _ = writeln!(std::io::stdout(), "\nGoodbye.");
        std::process::exit(0);
    })?;
    let Err(error) = parlour.menu();
    if error.is::<Left>() { parlour.console.say("Goodbye.") } else { Err(error) }
}
