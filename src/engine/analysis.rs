//! Searching for the score, and not just for a move.

use super::error::Error;
use super::last_lines::LastLines;
use super::state::{Engine, candidates};
use crate::platform::memory::OutOfMemory;
use crate::search::{Info, Limits, Observer, Purpose, Request, Score, Searcher};

impl Engine {
    /// Searches at full strength, whatever the level, and returns the best line. Plays nothing.
    /// The last report of a proven win has a principal variation that ends with the winning stone.
    pub fn analyze(&mut self, limits: &Limits, observer: &mut dyn Observer) -> Result<Info, Error> {
        // A single line's win ends the search, so its report can wait for the whole line.
        let holds_wins = limits.multipv.is_none_or(|count| count <= 1);
        let mut last = LastLines::new(
            observer,
            if holds_wins { |info| !matches!(info.score, Score::Win(_)) } else { |_| true },
        );
        let (best, lines) = self.with_request(limits, |searcher, request| {
            let best = searcher.run(request, &mut last)?;
            let mut lines = last.lines.clone();
            lines.iter_mut().for_each(|line| searcher.complete_pv(request, line));
            Ok((best, lines))
        })?;
        if lines != last.lines || holds_wins && matches!(best.score, Score::Win(_)) {
            lines.iter().for_each(|line| observer.report(line));
        }
        Ok(Info { pv: lines[0].pv.clone(), ..best })
    }

    /// As [`analyze`](Self::analyze), for callers that need no more of the line than the search gives.
    pub(crate) fn search(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Info, Error> {
        self.with_request(limits, |searcher, request| searcher.run(request, observer))
    }

    fn with_request<T>(
        &mut self,
        limits: &Limits,
        work: impl FnOnce(&mut Searcher, Request) -> Result<T, OutOfMemory>,
    ) -> Result<T, Error> {
        let (game, moves) = candidates(self.game.as_ref(), limits)?;
        let model = self.models.get(game.rules());
        Ok(work(
            &mut self.searcher,
            Request { game, moves: &moves, limits, purpose: Purpose::Analysis, model },
        )?)
    }
}
