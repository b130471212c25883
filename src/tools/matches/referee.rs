//! One game between the two engines.

use std::time::Duration;

use anyhow::{Result, bail};

use super::book::Book;
use super::players::{Fault, Player};
use super::results::{GameResult, Winner};
use super::settings::Settings;
use crate::game::{Color, Game, MoveError, notation};
use crate::text;

/// Keeps two engines running from game to game.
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
        let opening = notation::move_string(game.moves());
        let opening_length = game.moves().len();
        let seats = GameResult::seats(number);
        let (winner, forfeit) = match self.play_out(&mut game, seats) {
            Ok(winner) => (winner, None),
            Err((color, Fault::Unusable(cause))) => {
                bail!("{}: {}", self.settings.engines[seats[color]].name, text::escaped(&cause))
            }
            Err((color, Fault::Forfeit(cause))) => {
                self.players[seats[color]] = None;
                (Winner::of(!color), Some(cause))
            }
        };
        let moves = notation::move_string(&game.moves()[opening_length..]);
        Ok(GameResult { number, opening, moves, winner, forfeit })
    }

    fn play_out(&mut self, game: &mut Game, seats: [usize; 2]) -> Result<Winner, (Color, Fault)> {
        let control = self.settings.control;
        for color in Color::BOTH {
            self.player(seats[color])
                .and_then(|player| player.begin(game.rules()))
                .map_err(|fault| (color, fault))?;
        }
        let mut clocks = control.clock.map(|clock| [Duration::from_millis(clock); 2]);
        loop {
            if let Some(outcome) = game.outcome() {
                return Ok(outcome.into());
            }
            if control.draw_after.is_some_and(|stones| game.moves().len() >= stones) {
                return Ok(Winner::Nobody);
            }
            let color = game.position().turn();
            let spent =
                self.take_turn(game, seats[color], clocks).map_err(|fault| (color, fault))?;
            if let Some(clocks) = &mut clocks {
                clocks[color] =
                    clocks[color].saturating_sub(spent) + Duration::from_millis(control.increment);
            }
        }
    }

    /// Plays the next move, and returns the time that it took.
    fn take_turn(
        &mut self,
        game: &mut Game,
        seat: usize,
        clocks: Option<[Duration; 2]>,
    ) -> Result<Duration, Fault> {
        let (point, spent) = self.player(seat)?.choose(game, clocks)?;
        let cell = point.on(game.rules()).ok_or(MoveError::OffBoard);
        cell.and_then(|cell| game.play(cell)).map(|()| spent).map_err(|cause| {
            let name = cell.map_or_else(
                |_| format!("row {}, column {}", point.row, point.col),
                notation::name,
            );
            Fault::Forfeit(format!("illegal move, {name}: {cause}"))
        })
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
