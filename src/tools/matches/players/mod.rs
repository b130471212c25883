//! The other end of the protocols: asking an engine for moves.

mod gomocup;
mod native;
mod player;
mod ugi;

use std::time::{Duration, Instant};

pub use self::player::{Fault, Player};
use super::settings::{EngineConfig, Protocol, TimeControl};
use crate::game::notation::Point;
use crate::game::{Game, Rules};

/// Some Gomocup engines drop what arrives in the instant after they have printed a move.
const GOMOCUP_PAUSE: Duration = Duration::from_millis(20);

impl<'a> Player<'a> {
    pub fn start(config: &'a EngineConfig, control: TimeControl) -> Result<Self, Fault> {
        let mut player = Self::spawn(config, control)?;
        match config.protocol {
            Protocol::Native => native::greet(&mut player)?,
            Protocol::Gomocup => {}
            Protocol::Ugi => ugi::greet(&mut player)?,
        }
        Ok(player)
    }

    pub fn begin(&mut self, rules: Rules) -> Result<(), Fault> {
        self.known_moves = 0;
        self.allow(None);
        match self.config.protocol {
            Protocol::Native => native::begin(self, rules),
            Protocol::Gomocup => gomocup::begin(self, rules),
            Protocol::Ugi => ugi::begin(self, rules),
        }
    }

    /// The engine's move, which may be illegal, and the time it took. `clocks` are black's and white's.
    pub fn choose(
        &mut self,
        game: &Game,
        clocks: Option<[Duration; 2]>,
    ) -> Result<(Point, Duration), Fault> {
        let limits = [
            clocks.map(|clocks| clocks[game.position().turn()]),
            self.control.movetime.map(Duration::from_millis),
        ];
        self.allow(limits.into_iter().flatten().min());
        let started = Instant::now();
        let clocks = clocks.map(|clocks| clocks.map(|clock| clock.as_millis()));
        let point = match self.config.protocol {
            Protocol::Native => native::choose(self, game, clocks),
            Protocol::Gomocup => gomocup::choose(self, game, clocks),
            Protocol::Ugi => ugi::choose(self, game, clocks),
        };
        self.known_moves = game.moves().len() + 1;
        if self.config.protocol == Protocol::Gomocup {
            self.listens_from = Instant::now() + GOMOCUP_PAUSE;
        }
        Ok((point?, started.elapsed()))
    }
}
