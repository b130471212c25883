//! The other end of the protocols: asking an engine for moves.

mod gomocup;
mod native;
mod player;
mod ugi;

use std::time::{Duration, Instant};

use self::player::stone;
pub use self::player::{Fault, Player};
use super::settings::{EngineConfig, Protocol, TimeControl};
use crate::engine::Seed;
use crate::game::notation::WrittenAction;
use crate::game::notation::coords::Coords;
use crate::game::{Game, MoveError, OpeningRule, notation};

/// Some Gomocup engines drop input that arrives just after they print a move.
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

    /// With a `seed`, the engine is asked to use it to vary its opening.
    pub fn begin(&mut self, game: &Game, seed: Option<Seed>) -> Result<(), Fault> {
        self.known_actions = 0;
        self.allow(None);
        let seed = seed.filter(|_| {
            !self.config.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("seed"))
        });
        match (self.config.protocol, game.opening_rule()) {
            (Protocol::Native, _) => native::begin(self, game, seed),
            (Protocol::Gomocup, None | Some(OpeningRule::Swap2)) => {
                gomocup::begin(self, game.rules(), seed)
            }
            (Protocol::Ugi, None) => ugi::begin(self, game.rules()),
            (_, Some(rule)) => {
                Err(Fault::Unusable(format!("its protocol does not support {rule}")))
            }
        }
    }

    /// Asks the engine to move, plays its actions in `game`, and returns the time it took.
    pub fn play(
        &mut self,
        game: &mut Game,
        clocks: Option<[Duration; 2]>,
    ) -> Result<Duration, Fault> {
        let (answer, spent) = self.choose(game, clocks)?;
        for written in answer {
            let action = written.locate(|cell| {
                let point = Coords::Zero.read(cell).expect("numbers and names are both read");
                let cause = MoveError::OffBoard;
                point
                    .on(game.rules())
                    .ok_or(format!("row {}, column {}: {cause}", point.row, point.col))
            });
            let taken = action.and_then(|action| {
                let name = action.stone().map_or_else(|| action.to_string(), notation::name);
                game.act(&action).map_err(|cause| format!("{name}: {cause}"))
            });
            taken.map_err(|cause| Fault::Forfeit(format!("illegal move, {cause}")))?;
        }
        Ok(spent)
    }

    /// The engine's actions, which may be illegal, and the time it took. `clocks` is indexed by
    /// colour. Cells are numbered from 0.
    fn choose(
        &mut self,
        game: &Game,
        clocks: Option<[Duration; 2]>,
    ) -> Result<(Vec<WrittenAction>, Duration), Fault> {
        let limits = [
            clocks.map(|clocks| clocks[game.actor()]),
            self.control.movetime.map(Duration::from_millis),
        ];
        self.allow(limits.into_iter().flatten().min());
        let started = Instant::now();
        let clocks = clocks.map(|clocks| clocks.map(|clock| clock.as_millis()));
        let answer = match self.config.protocol {
            Protocol::Native => native::choose(self, game, clocks).map(|action| vec![action]),
            Protocol::Gomocup if game.stage().is_some() => gomocup::open(self, game, clocks),
            Protocol::Gomocup => gomocup::choose(self, game, clocks).map(|cell| vec![stone(cell)]),
            Protocol::Ugi => ugi::choose(self, game, clocks).map(|action| vec![action]),
        };
        // After a Gomocup opening, resend the whole board: engines differ in what they remember.
        let forgets = self.config.protocol == Protocol::Gomocup && game.stage().is_some();
        self.known_actions = if forgets { 0 } else { game.actions().count() + 1 };
        if self.config.protocol == Protocol::Gomocup {
            self.listens_from = Instant::now() + GOMOCUP_PAUSE;
        }
        Ok((answer?, started.elapsed()))
    }
}
