//! Choosing at random among the moves that score nearly as well as the best.

use super::last_lines::LastLines;
use super::rng::Rng;
use crate::platform::memory::OutOfMemory;
use crate::search::{Info, Limits, Observer, Request, Score, Searcher};

/// How many of the best moves are scored. Each more makes the search shallower.
pub const LINES: usize = 8;

pub struct Variety<'a> {
    /// In centipawns; at 0 the search's best move is taken.
    pub margin: u32,
    pub rng: &'a mut Rng,
}

impl Variety<'_> {
    /// Searches, and returns the line chosen. The observer is told only of the best line, and then
    /// of that one.
    pub fn search(
        &mut self,
        request: Request,
        searcher: &mut Searcher,
        observer: &mut dyn Observer,
    ) -> Result<Info, OutOfMemory> {
        if self.margin == 0 {
            return searcher.run(request, observer);
        }
        let limits = Limits { multipv: Some(LINES), ..request.limits.clone() };
        let mut collector = LastLines::new(observer, |info| info.rank == 1);
        collector.stops_at_win = true;
        let best = searcher.run(Request { limits: &limits, ..request }, &mut collector)?;
        let is_near = |line: &&Info| match (best.score, line.score) {
            (Score::Cp(best), Score::Cp(other)) => best.abs_diff(other) <= self.margin,
            _ => line.rank == 1,
        };
        let chosen = self.rng.pick(&Vec::from_iter(collector.lines.iter().filter(is_near)));
        let chosen = Info { score: chosen.score, pv: chosen.pv.clone(), ..best.clone() };
        if chosen.pv != best.pv {
            observer.report(&chosen);
        }
        Ok(chosen)
    }
}
