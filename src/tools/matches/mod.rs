//! `inarow match`: two engines play pairs of games, with our own rules as the referee.

mod book;
mod players;
mod results;
mod settings;
mod standings;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

pub use self::book::Book;
pub use self::players::{Fault, Player};
use self::results::{GameResult, Results, Winner};
pub use self::settings::{EngineConfig, Settings, TimeControl};
use self::standings::Standings;
use super::jobs;
use super::output::write_reply;
use super::statistics::Sprt;
use crate::engine::Seed;
use crate::game::{Color, Game, Seat, notation};
use crate::platform::Shard;
use crate::protocol::Style;
use crate::protocol::native::reply::{Value, bare};
use crate::text;

/// A match. Games are numbered from 0, and each pair shares an opening. The first engine has the
/// first seat in even-numbered games.
pub struct Match {
    pub settings: Settings,
    pub book: Book,
    pub games: u64,
    pub sprt: Option<Sprt>,
    pub results: Option<PathBuf>,
}

impl Match {
    /// Plays the games of `shard` that are not yet in the results file, and then reports on the
    /// whole file.
    pub fn run(
        &self,
        shard: Shard,
        concurrency: usize,
        style: Style,
        out: &mut impl Write,
    ) -> Result<()> {
        let mut results = Results::open(self.results.as_deref(), &self.settings)?;
        let mut standings = Standings::new(&self.settings, self.sprt);
        results.games().for_each(|game| standings.add(game));
        let is_due = |&number: &u64| {
            shard.owns(number / 2) && !results.has(number) && !standings.is_settled()
        };
        let due: Vec<u64> = (0..self.games).filter(is_due).collect();

        let bar = jobs::progress_bar(due.len());
        let new_referee = || {
            let mut referee = Referee::new(&self.settings, &self.book);
            move |number| referee.play(number)
        };
        jobs::run(&due, concurrency, new_referee, |game| {
            results.append(&game)?;
            standings.add(&game);
            if let Some(forfeit) = game.describe_forfeit(&self.settings) {
                bar.suspend(|| {
                    writeln!(out, "{}", bare("forfeit", Value::Text(forfeit)).progress(style))
                })?;
            }
            bar.set_message(standings.headline());
            bar.inc(1);
            Ok(if standings.is_settled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        bar.finish_and_clear();
        Ok(write_reply(standings.reply(), style, out)?)
    }
}

/// Reports on the results files of one match, counting each game once.
pub fn totals(
    paths: &[impl AsRef<Path>],
    sprt: Option<Sprt>,
    style: Style,
    out: &mut impl Write,
) -> Result<()> {
    let (settings, results) = Results::merge(paths)?;
    let mut standings = Standings::new(&settings, sprt);
    results.games().for_each(|game| standings.add(game));
    Ok(write_reply(standings.reply(), style, out)?)
}

/// Plays games, and keeps the two engines running between them.
struct Referee<'a> {
    settings: &'a Settings,
    book: &'a Book,
    /// `None` until needed, and after a forfeit.
    players: [Option<Player<'a>>; 2],
}

impl<'a> Referee<'a> {
    fn new(settings: &'a Settings, book: &'a Book) -> Self {
        Self { settings, book, players: [None, None] }
    }

    fn play(&mut self, number: u64) -> Result<GameResult> {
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
            opening: notation::move_string_with_passes(opening, |cell| cell.to_string()),
            actions: game.opening_actions().collect(),
            swapped: game.seat_of(Color::Black) == Seat::Second,
            moves: notation::move_string_with_passes(moves, |cell| cell.to_string()),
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
