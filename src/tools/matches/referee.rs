//! One game between the two engines.

use std::time::Duration;

use anyhow::{Result, bail};

use super::book::Book;
use super::players::{Fault, Player};
use super::results::{GameResult, Winner};
use super::settings::Settings;
use crate::engine::Seed;
use crate::game::{Color, Game, Seat, notation};
use crate::text;

/// Plays games, and keeps the two engines running between them.
pub struct Referee<'a> {
    settings: &'a Settings,
    book: &'a Book,
    /// `None` until needed, and after a forfeit.
    players: [Option<Player<'a>>; 2],
}

impl<'a> Referee<'a> {
    pub fn new(settings: &'a Settings, book: &'a Book) -> Self {
        Self { settings, book, players: [None, None] }
    }

    pub fn play(&mut self, number: u64) -> Result<GameResult> {
        let mut game = self.book.opening(number / 2)?;
        let (book_len, seats) = (game.moves().len(), GameResult::seats(number));
        let (winner, forfeit) = match self.play_out(&mut game, seats, self.book.seed(number / 2)) {
            Ok(winner) => (winner, None),
            Err((seat, Fault::Unusable(cause))) => {
                bail!("{}: {}", self.settings.engines[seats[seat]].name, text::escaped(&cause))
            }
            Err((seat, Fault::Forfeit(cause))) => {
                self.players[seats[seat]] = None;
                (Winner::of(game.color_of(!seat)), Some(cause))
            }
        };
        let (opening, moves) = game.history().split_at(book_len.max(game.opening_len()));
        Ok(GameResult {
            number,
            opening: notation::move_string_with_passes(opening, notation::name),
            actions: game.opening_actions().collect(),
            swapped: game.seat_of(Color::Black) == Seat::Second,
            moves: notation::move_string_with_passes(moves, notation::name),
            winner,
            forfeit,
        })
    }

    fn play_out(
        &mut self,
        game: &mut Game,
        seats: [usize; 2],
        seed: Option<Seed>,
    ) -> Result<Winner, (Seat, Fault)> {
        let control = self.settings.control;
        for seat in [Seat::First, Seat::Second] {
            self.player(seats[seat])
                .and_then(|player| player.begin(game, seed))
                .map_err(|fault| (seat, fault))?;
        }
        let mut clocks = control.clock.map(|clock| [Duration::from_millis(clock); 2]);
        loop {
            if let Some(outcome) = game.outcome() {
                return Ok(outcome.into());
            }
            if control.draw_after.is_some_and(|stones| game.moves().len() >= stones) {
                return Ok(Winner::Nobody);
            }
            let seat = game.seat_of(game.actor());
            let by_color =
                clocks.map(|clocks| Color::BOTH.map(|color| clocks[game.seat_of(color)]));
            let spent = self
                .player(seats[seat])
                .and_then(|player| player.play(game, by_color))
                .map_err(|fault| (seat, fault))?;
            if let Some(clocks) = &mut clocks {
                clocks[seat] =
                    clocks[seat].saturating_sub(spent) + Duration::from_millis(control.increment);
            }
        }
    }

    fn player(&mut self, seat: usize) -> Result<&mut Player<'a>, Fault> {
        match &mut self.players[seat] {
            Some(player) => Ok(player),
            vacant => {
                Ok(vacant
                    .insert(Player::start(&self.settings.engines[seat], self.settings.control)?))
            }
        }
    }
}
