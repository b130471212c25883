//! The opponent that cannot be beaten: level `max` with a strategy, in the game that it is for.

use anyhow::Result;

use super::App;
use super::players::{Player, Seats};
use crate::certificate::Claim;
use crate::engine::Level;
use crate::game::{Color, Game, Outcome};

/// Whether `game` is about to begin from the position of `claim`.
pub fn is_proven_start(game: &Game, claim: &Claim) -> bool {
    game.opening_rule().is_none() && game.history().is_empty() && *game.start() == claim.position
}

impl App<'_> {
    /// Whether a person who plays `game` against the computer is sure not to win.
    pub(super) fn is_unbeatable(&self, game: &Game) -> bool {
        self.engine.level() == Level::Max
            && self.claim().is_some_and(|it| is_proven_start(game, it) && self.seats.suit(it.value))
    }

    /// Sets the game, the seats and the level so that the computer cannot be beaten.
    pub(super) fn choose_perfect(&mut self) -> Result<()> {
        let Some(Claim { position, value }) = self.claim().cloned() else { return Ok(()) };
        self.set_next_game(&Game::from_position(position)?);
        self.engine.set_level(Level::Max);
        if self.seats.people() != 1 {
            let person = self.seats.0.iter().find(|player| player.has_name());
            self.seats = Seats([person.cloned().unwrap_or_else(Player::you), Player::Computer]);
        }
        if !self.seats.suit(value) {
            self.seats.0.reverse();
        }
        Ok(())
    }

    fn claim(&self) -> Option<&Claim> {
        self.engine.strategy().map(|strategy| strategy.claim())
    }
}

impl Seats {
    /// Whether one person plays the computer, on a side that does not win a game of this `value`.
    fn suit(&self, value: Outcome) -> bool {
        let is_winning_person = |color| value == Outcome::Win(color) && self.0[color].is_person();
        self.people() == 1 && !Color::BOTH.into_iter().any(is_winning_person)
    }
}
