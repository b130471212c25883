//! An external engine that plays for the computer.

use anyhow::{Result, bail, ensure};

use crate::game::{Action, Game};
use crate::text::escaped;
use crate::tools::matches::{EngineConfig, Fault, Player, TimeControl};

/// The bot has no clock, and counts as hung after a minute.
const CONTROL: TimeControl = TimeControl {
    clock: None,
    increment: 0,
    movetime: None,
    nodes: None,
    depth: None,
    draw_after: None,
    grace: 0,
    timeout: 60_000,
};

pub struct Bot<'a> {
    config: &'a EngineConfig,
    /// The running program and the game that it knows; `None` after a forfeit.
    running: Option<(Player<'a>, Option<Game>)>,
}

impl<'a> Bot<'a> {
    /// Starts the program immediately, so that a wrong command is reported before the first move.
    pub fn start(config: &'a EngineConfig) -> Result<Self> {
        match Player::start(config, CONTROL) {
            Ok(player) => Ok(Self { config, running: Some((player, None)) }),
            Err(Fault::Unusable(cause) | Fault::Forfeit(cause)) => {
                bail!("--engine: {}", escaped(&cause))
            }
        }
    }

    /// The bot's next actions in `game`, or the reason why it forfeits.
    pub fn decide(&mut self, game: &Game) -> Result<Result<Vec<Action>, String>> {
        ensure!(
            game.start() == Game::new(game.rules()).start(),
            "--engine cannot play from a set-up position"
        );
        match self.ask(game) {
            Ok(actions) => Ok(Ok(actions)),
            Err(Fault::Forfeit(cause)) => Ok(Err(escaped(&cause))),
            Err(Fault::Unusable(cause)) => bail!("--engine: {}", escaped(&cause)),
        }
    }

    fn ask(&mut self, game: &Game) -> Result<Vec<Action>, Fault> {
        let (mut player, known) = match self.running.take() {
            Some(running) => running,
            None => (Player::start(self.config, CONTROL)?, None),
        };
        // After an undo, send the game again from the start.
        if !known.is_some_and(|known| leads_to(&known, game)) {
            player.begin(game, None)?;
        }
        let mut after = game.clone();
        player.play(&mut after, None)?;
        let actions = after.actions().skip(game.actions().count()).collect();
        self.running = Some((player, Some(after)));
        Ok(actions)
    }
}

fn leads_to(earlier: &Game, game: &Game) -> bool {
    earlier.arguments() == game.arguments()
        && game.actions().take(earlier.actions().count()).eq(earlier.actions())
}
