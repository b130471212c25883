//! Searching for the score, and not just for a move.

use std::time::Duration;

use super::error::Error;
use super::findings::Findings;
use super::last_lines::LastLines;
use super::state::{Engine, candidates};
use crate::game::{Action, Move};
use crate::platform::memory::OutOfMemory;
use crate::search::{FirstMoves, Info, Limits, Observer, Purpose, Request, Score, Searcher};

impl Engine {
    /// Searches at full strength, whatever the level, and returns the best line. Plays nothing.
    /// The last report of a proven win has a principal variation that ends with the winning stone.
    pub fn analyze(&mut self, limits: &Limits, observer: &mut dyn Observer) -> Result<Info, Error> {
        let (best, lines) = self.analyze_lines(limits, observer)?;
        self.remember_lines(&lines, limits, observer).map(|()| best)
    }

    /// As [`search`](Self::search), and stores what it finds.
    pub(crate) fn search_and_remember(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Info, Error> {
        let mut last = LastLines::new(observer, |_| true);
        let best = self.search(limits, &mut last)?;
        let lines = last.lines;
        self.remember_lines(&lines, limits, observer).map(|()| best)
    }

    /// Stores the last `lines` of the search that has just ended.
    fn remember_lines(
        &self,
        lines: &[Info],
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        Ok(self.remember(|root| {
            let moves = candidates(self.game.as_ref(), limits).map_or(0, |(_, moves)| moves.len());
            let nodes = limits.node_budget(root.rules()).unwrap_or(u64::MAX);
            let time = limits.time_budget(root.empty_cells().count()).unwrap_or(Duration::MAX);
            let is_complete = lines.iter().all(|line| line.nodes < nodes && line.time < time)
                && !limits.watch(observer).should_stop();
            Findings::of_search(root, lines, moves == root.playable_cells().count(), is_complete)
        })?)
    }

    /// As [`analyze`](Self::analyze), but stores nothing, and also returns the last line of each move reported.
    pub(crate) fn analyze_lines(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<(Info, Vec<Info>), Error> {
        if self.game()?.must_pass() {
            return Ok((self.analyze_pass(limits, observer)?, Vec::new()));
        }
        let observer = &mut limits.watch(observer);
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
        Ok((Info { pv: lines[0].pv.clone(), ..best }, lines))
    }

    /// The one line of a side that must pass: the opponent's best, a ply later.
    fn analyze_pass(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Info, Error> {
        let limits = Limits { multipv: None, first_moves: FirstMoves::All, ..limits.clone() };
        self.act(&[Action::Move(Move::Pass)])?;
        let mut observer = BeforePass(observer);
        let reply = match self.analyze_lines(&limits, &mut observer) {
            // The opponent has just passed too.
            Err(Error::GameOver(_)) => {
                let (score, time, pv) = (Score::Cp(0), Duration::ZERO, Vec::new());
                let draw = Info { depth: 1, score, nodes: 0, time, rank: 1, pv };
                observer.report(&draw);
                Ok(draw)
            }
            reply => reply.map(|(best, _)| best),
        };
        self.undo(1)?;
        Ok(before_pass(&reply?))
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
        let (model, allows_pass) = (self.models.get(game.rules()), self.allows_pass);
        Ok(work(
            &mut self.searcher,
            Request { game, moves: &moves, limits, purpose: Purpose::Analysis, model, allows_pass },
        )?)
    }
}

/// Hands on the reports of a search after a pass, as the side that passed sees them.
struct BeforePass<'a>(&'a mut dyn Observer);

impl Observer for BeforePass<'_> {
    fn report(&mut self, info: &Info) {
        self.0.report(&before_pass(info));
    }

    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }
}

fn before_pass(reply: &Info) -> Info {
    let score = match reply.score {
        Score::Cp(centipawns) => Score::Cp(-centipawns),
        Score::Win(plies) => Score::Loss(plies + 1),
        Score::Loss(plies) => Score::Win(plies + 1),
    };
    Info { score, ..reply.clone() }
}
