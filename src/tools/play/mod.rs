//! `inarow play`: the console game.

mod app;
mod bot;
mod console;
mod files;
mod game;
mod input;
mod menu;
mod players;
mod puzzle;
mod puzzle_round;
mod view;
mod wording;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use self::app::App;
pub use self::bot::Bot;
use self::console::{Console, Left};
use self::players::Scoreboard;
pub use self::players::{Player, Seats};
use crate::engine::Engine;
use crate::game::{Game, Rules};
use crate::protocol::Style;
use crate::record::TextEncoding;

pub fn run(
    engine: Engine,
    style: Style,
    seats: Seats,
    saved: Option<&Path>,
    encoding: Option<TextEncoding>,
    bot: Option<Bot>,
) -> Result<()> {
    let mut app = App {
        console: Console::new()?,
        rules: engine.game().map_or(Rules::TIC_TAC_TOE, Game::rules),
        opening: engine.game().ok().and_then(Game::opening_rule),
        engine,
        style,
        seats,
        record: None,
        origin: None,
        encoding,
        bot,
        puzzle_rng: None,
        scoreboard: Scoreboard::default(),
    };
    // The line editor handles Ctrl-C at a prompt. This handler covers the time when the computer is
    // thinking.
    ctrlc::set_handler(|| {
        let _ = writeln!(std::io::stdout(), "\nGoodbye.");
        std::process::exit(0);
    })?;
    let Err(error) = app.menu(saved);
    if error.is::<Left>() { app.console.say("Goodbye.") } else { Err(error) }
}
