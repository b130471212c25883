//! `inarow play`: the console game.

mod bot;
mod console;
mod game;
mod menu;
mod perfect;
mod players;
mod puzzle;
mod view;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

pub use self::bot::Bot;
use self::console::{Console, Left};
pub use self::perfect::is_proven_start;
use self::players::Scoreboard;
pub use self::players::{Player, Seats};
use crate::engine::{Engine, Rng};
use crate::game::{Game, OpeningRule, Position, Rules};
use crate::protocol::Style;
use crate::record::{Record, TextEncoding};
use crate::storage::Origin;

/// The state of the console game.
struct App<'a> {
    console: Console,
    engine: Engine,
    /// Plays for the computer, in place of the engine.
    bot: Option<Bot<'a>>,
    style: Style,
    /// The rules of the next game.
    rules: Rules,
    opening: Option<OpeningRule>,
    /// The position that the next game starts from, if it is not the empty board.
    start: Option<Position>,
    seats: Seats,
    /// The names and tree of the current game. `None` before the first game.
    record: Option<Record>,
    /// The file that the current game was loaded from.
    origin: Option<Origin>,
    /// The encoding of loaded text that declares none.
    encoding: Option<TextEncoding>,
    /// Created for the first puzzle and then kept, so that later puzzles differ.
    puzzle_rng: Option<Rng>,
    scoreboard: Scoreboard,
}

impl App<'_> {
    fn next_game(&self) -> Result<Game> {
        Ok(match (&self.start, self.opening) {
            (Some(position), _) => Game::from_position(position.clone())?,
            (None, Some(rule)) => Game::with_opening(self.rules, rule)?,
            (None, None) => Game::new(self.rules),
        })
    }

    /// Makes the next game start as `game` did.
    fn set_next_game(&mut self, game: &Game) {
        (self.rules, self.opening) = (game.rules(), game.opening_rule());
        self.start = Some(game.start().clone()).filter(|start| *start != Position::new(self.rules));
    }
}

pub fn run(
    engine: Engine,
    style: Style,
    seats: Seats,
    saved: Option<&Path>,
    encoding: Option<TextEncoding>,
    bot: Option<Bot>,
) -> Result<()> {
    let first = engine.game().cloned().unwrap_or_else(|_| Game::new(Rules::TIC_TAC_TOE));
    let mut app = App {
        console: Console::new()?,
        rules: first.rules(),
        opening: None,
        start: None,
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
    app.set_next_game(&first);
    // The line editor handles Ctrl-C at a prompt. This handler covers the time when the computer is
    // thinking.
    ctrlc::set_handler(|| {
        let _ = writeln!(std::io::stdout(), "\nGoodbye.");
        std::process::exit(0);
    })?;
    let Err(error) = app.menu(saved);
    if error.is::<Left>() { app.console.say("Goodbye.") } else { Err(error) }
}
