//! Searching for the score, and not just for a move.

use super::error::Error;
use super::last_lines::LastLines;
use super::state::{Engine, candidates};
use crate::search::{Info, Limits, Observer, Purpose, Request, Score};

impl Engine {
    /// Searches at full strength, whatever the level, and returns the best line. Plays nothing.
    /// The last report of a proven win has a principal variation that ends with the winning stone.
    pub fn analyze(&mut self, limits: &Limits, observer: &mut dyn Observer) -> Result<Info, Error> {
        let (game, moves) = candidates(self.game.as_ref(), limits)?;
        let model = self.models.get(game.rules());
        let request = Request { game, moves: &moves, limits, purpose: Purpose::Analysis, model };
        // A single line's win ends the search, so its report can wait for the whole line.
        let holds_wins = limits.multipv.is_none_or(|count| count <= 1);
        let mut last = LastLines::new(
            observer,
            if holds_wins { |info| !matches!(info.score, Score::Win(_)) } else { |_| true },
        );
        let best = self.searcher.run(request, &mut last)?;

        let mut lines = last.lines.clone();
        lines.iter_mut().for_each(|line| self.searcher.complete_pv(request, line));
        if lines != last.lines || holds_wins && matches!(best.score, Score::Win(_)) {
            lines.iter().for_each(|line| observer.report(line));
        }
        Ok(Info { pv: lines.swap_remove(0).pv, ..best })
    }

    /// As [`analyze`](Self::analyze), for callers that need no more of the line than the search gives.
    pub(crate) fn search(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Info, Error> {
        let (game, moves) = candidates(self.game.as_ref(), limits)?;
        let model = self.models.get(game.rules());
        let request = Request { game, moves: &moves, limits, purpose: Purpose::Analysis, model };
        Ok(self.searcher.run(request, observer)?)
    }
}
