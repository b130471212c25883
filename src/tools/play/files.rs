//! Saving, loading and reviewing the console's games.

use std::path::Path;

use anyhow::Result;

use super::app::App;
use super::players::{Player, Seats};
use crate::game::notation::coords::Coords;
use crate::game::{Color, Rule};
use crate::record::{Ending, GameResult, Note, NoteKind, Omission, Record, Selection};
use crate::review::{MoveReview, SideSummary};
use crate::search::Limits;
use crate::storage::{self, FileError, Origin};
use crate::text::escaped;

impl App<'_> {
    /// The record of the game in progress, or else of the last one.
    fn follow_game(&mut self) -> Option<&mut Record> {
        let (game, record) = (self.engine.game().ok()?, self.record.as_mut()?);
        record.follow(game, false);
        Some(record)
    }

    /// Records the result, unless the game is in a variation of a loaded record.
    pub(super) fn record_loss(&mut self, loser: Color, ending: Ending) {
        if let Some(record) = self.follow_game().filter(|record| record.tree.is_at_end()) {
            record.result = Some(GameResult::win(!loser, ending));
        }
    }

    /// Saves the current or last game, and returns a message for the user.
    pub(super) fn save(&mut self, path: &str) -> String {
        self.follow_game();
        self.record.as_ref().map_or("There is no game to save yet.".to_owned(), |record| {
            save(path, record, self.style.coords, self.origin.as_mut())
        })
    }

    /// Loads the file as the next game. The players are taken from the file if one of them is the
    /// computer, or if two people are playing.
    pub(super) fn load(&mut self, path: &Path) -> Result<Record, FileError> {
        let load = |default_rules| {
            let rows_from_bottom = self.style.coords.counts_from_bottom();
            let selection = Selection {
                default_rules,
                rows_from_bottom,
                encoding: self.encoding,
                assumes_rule: self.rules.rule() == Rule::default(),
                ..Selection::default()
            };
            storage::load_record(path, selection)
        };
        // A move string does not state its game. Try the selected game first, and then gomoku.
        let fits = |(record, _): &(Record, _)| {
            record.notes.iter().all(|note| note.kind() != NoteKind::Conflict)
        };
        let (record, origin) = match load(Some(self.rules)) {
            Ok(chosen) if fits(&chosen) => chosen,
            chosen => match load(None) {
                Ok(gomoku) if fits(&gomoku) => gomoku,
                gomoku => chosen.or(gomoku)?,
            },
        };
        self.origin = Some(origin);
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

    /// Prints the reader's notes about the game just loaded.
    pub(super) fn say_notes(&mut self, record: &Record) -> Result<()> {
        let count = self.origin.as_ref().map(Origin::game_count).filter(|&count| count > 1);
        let others = count.map(|count| format!("this is the first of {count} games in the file"));
        let mut notes = others.into_iter().chain(record.notes.iter().map(Note::to_string));
        notes.try_for_each(|note| self.console.say(escaped(&format!("Note: {note}."))))
    }

    /// Lists the graded and marked moves of the last game.
    pub(super) fn review(&mut self) -> Result<()> {
        let Some(names) = self.follow_game().map(|record| record.names.clone()) else {
            return self.console.say("There is no game to review yet.");
        };
        self.console.say("\nReviewing the game...")?;
        let reviews = self.engine.review(&Limits::default(), &mut ())?;
        let names = Vec::from_iter(
            names
                .iter()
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

/// Saves the record, and returns a message for the user.
pub fn save(path: &str, record: &Record, coords: Coords, origin: Option<&mut Origin>) -> String {
    match storage::save_record(Path::new(path), record, coords.counts_from_bottom(), origin) {
        Ok(omissions) if omissions.is_empty() => format!("Saved to {path}."),
        Ok(omissions) => {
            format!("Saved to {path}, which cannot hold: {}.", Omission::list(&omissions))
        }
        Err(error) => format!("Cannot save {error}."),
    }
}
