//! `inarow play`: the console game.

mod action;
mod app;
mod console;
mod game;
mod menu;
mod players;
mod view;

use std::io::Write;

use anyhow::Result;

use self::app::App;
use self::console::{Console, Left};
use self::players::Scoreboard;
pub use self::players::{Player, Seats};
use crate::engine::Engine;
use crate::game::{Game, Rules};
use crate::protocol::Style;
use crate::record::Names;

pub fn run(engine: Engine, style: Style, seats: Seats) -> Result<()> {
    let mut app = App {
        console: Console::new()?,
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
    let Err(error) = app.menu();
    if error.is::<Left>() { app.console.say("Goodbye.") } else { Err(error) }
}
