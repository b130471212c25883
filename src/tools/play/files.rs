//! Saving, loading and reviewing the console's games.

use std::path::Path;

use anyhow::Result;

use super::app::App;
use super::players::{Player, Seats};
use crate::game::Color;
use crate::game::notation::coords::Coords;
use crate::record::{Record, Selection};
use crate::review::{MoveReview, SideSummary};
use crate::search::Limits;
use crate::storage::{self, FileError};
use crate::text::escaped;

impl App {
    /// The game in progress, or else the last one.
    fn record(&self) -> Option<Record> {
        let (game, mut record) = (self.engine.game().ok()?.clone(), self.record.clone()?);
        if game.seat_of(Color::Black) != record.game.seat_of(Color::Black) {
            record.names.reverse();
        }
        Some(Record { game, ..record })
    }

    /// Saves that game, and says how that went.
    pub(super) fn save(&self, path: &str) -> String {
        self.record().map_or("There is no game to save yet.".to_owned(), |record| {
            save(path, &record, self.style.coords)
        })
    }

    /// Makes the file's game the next one. Its players take the seats, if it names a computer or
    /// two people are to play.
    pub(super) fn load(&mut self, path: &Path) -> Result<Record, FileError> {
        let load = |default_rules| {
            storage::load_record(
                path,
                Selection {
                    default_rules,
                    rows_from_bottom: self.style.coords.counts_from_bottom(),
                    ..Selection::default()
                },
            )
        };
        // A move string states no game: it is of the chosen one if it fits, and otherwise gomoku.
        let record = load(Some(self.rules)).or_else(|_| load(None))?;
        (self.rules, self.opening) = (record.game.rules(), record.game.opening_rule());
        if let [Some(black), Some(white)] =
            record.names.each_ref().map(|name| Player::parse(name.as_deref()?).ok())
            && (!black.is_person() || !white.is_person() || self.seats.people() == 2)
            && let Ok(seats) = Seats::new([black, white])
        {
            self.seats = seats.in_game(&record.game);
        }
        Ok(record)
    }

    /// Lists the graded and marked moves of the last game.
    pub(super) fn review(&mut self) -> Result<()> {
        let Some(record) = self.record() else {
            return self.console.say("There is no game to review yet.");
        };
        self.console.say("\nReviewing the game...")?;
        let reviews = self.engine.review(&Limits::default(), &mut ())?;
        let names = record.names.iter();
        let names = Vec::from_iter(
            names
                .zip(["Black", "White"])
                .map(|(name, color)| escaped(name.as_deref().unwrap_or(color))),
        );
        let faults = Vec::from_iter(
            reviews.iter().filter_map(|review| self.fault(review, &names[review.color as usize])),
        );
        faults.iter().try_for_each(|fault| self.console.say(fault))?;
        for (color, name) in Color::BOTH.into_iter().zip(names) {
            let [inaccuracies, mistakes, blunders] = SideSummary::of(&reviews, color).errors;
            self.console.say(format_args!(
                "{name}: inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}."
            ))?;
        }
        Ok(())
    }

    fn fault(&self, review: &MoveReview, name: &str) -> Option<String> {
        let grade = review
            .severity()
            .map(|severity| severity.to_string())
            .or(review.mark().map(|mark| mark.to_string()))?;
        let [played, best] = [review.played, review.best].map(|it| {
            format!("{} ({:.0}%)", self.style.coords.spaced(it.cell), 100.0 * it.score.winrate())
        });
        Some(format!("Move {}, {name}: {grade} {played}; better was {best}.", review.number))
    }
}

/// Says how it went.
pub fn save(path: &str, record: &Record, coords: Coords) -> String {
    match storage::save_record(Path::new(path), record, coords) {
        Ok(omissions) if omissions.is_empty() => format!("Saved to {path}."),
        Ok(omissions) => {
            let list = Vec::from_iter(omissions.iter().map(ToString::to_string)).join(", ");
            format!("Saved to {path}, which cannot hold: {list}.")
        }
        Err(error) => format!("Cannot save {error}."),
    }
}
