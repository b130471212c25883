//! What the search keeps from move to move.

use super::deepening::{Helpers, SharedSearch};
use super::history::History;
use super::limits::Request;
use super::observer::{Info, Observer};
use super::pv::NodeLimit;
use super::score::Score;
use super::transposition::TranspositionTable;
use super::worker::Worker;
use crate::platform::Instant;
use crate::platform::memory::OutOfMemory;
use crate::threat::Board;

/// Completing a principal variation may take as many nodes as its search did, or this many.
const MIN_PV_NODES: u64 = 500_000;

pub struct Searcher {
    /// Allocated by the first search, so that the default size is never allocated if the user sets
    /// another.
    tt: Option<TranspositionTable>,
    tt_bytes: usize,
    history: History,
    helpers: Option<Helpers>,
}

impl Searcher {
    pub fn new(tt_bytes: usize) -> Self {
        Self { tt: None, tt_bytes, history: History::new(), helpers: None }
    }

    /// Replaces the transposition table with an empty one.
    pub fn resize_tt(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.tt = Some(TranspositionTable::new(bytes)?);
        self.tt_bytes = bytes;
        Ok(())
    }

    /// Frees the transposition table until the next search.
    pub fn release_tt(&mut self) {
        self.tt = None;
    }

    /// Uses fewer threads if the system refuses that many.
    pub fn set_threads(&mut self, count: usize) {
        let wanted = count.saturating_sub(1);
        if wanted != self.helpers.as_ref().map_or(0, Helpers::count) {
            self.helpers = None;
            let unallocated = if self.tt.is_none() { self.tt_bytes } else { 0 };
            self.helpers = Helpers::new(wanted, unallocated);
        }
    }

    /// For use after a `fork`, when the helper threads no longer exist. The pool is leaked, because
    /// dropping it would take locks that those threads may have held.
    pub fn forget_threads(&mut self) {
        std::mem::forget(self.helpers.take());
    }

    /// Clears the transposition table and the histories.
    pub fn clear(&mut self) {
        self.tt.iter_mut().for_each(TranspositionTable::clear);
        self.history = History::new();
        self.helpers.iter_mut().for_each(Helpers::clear);
    }

    /// Searches, and returns the best line.
    pub fn run(
        &mut self,
        request: Request,
        observer: &mut dyn Observer,
    ) -> Result<Info, OutOfMemory> {
        let started = Instant::now();
        let tt = match &mut self.tt {
            Some(tt) => tt,
            None => self.tt.insert(TranspositionTable::new(self.tt_bytes)?),
        };
        tt.begin_search();
        let board = Board::new(&request.model.shape_tables, request.game.position());
        let search = SharedSearch::new(request, board, tt);
        Ok(search.search(&mut self.history, self.helpers.as_ref(), observer, started))
    }

    /// Whether the moves of the position with `key` were searched. `None` if the transposition
    /// table does not hold the position at all.
    #[cfg(feature = "cli")]
    pub fn was_expanded(&self, key: u64) -> Option<bool> {
        Some(self.tt.as_ref()?.probe(key, 0)?.entry.is_some())
    }

    /// Extends the principal variation of a win that the last search has found to the winning stone.
    pub fn complete_pv(&mut self, request: Request, info: &mut Info) {
        if let (Score::Win(plies), Some(tt)) = (info.score, &self.tt) {
            let Request { game, model, .. } = request;
            let board = Board::new(&model.shape_tables, game.position());
            let mut limit = NodeLimit(info.nodes.max(MIN_PV_NODES));
            let mut worker = Worker::new(
                board,
                game.recent_moves(),
                &model.weights,
                tt,
                &mut self.history,
                &mut limit,
            );
            worker.allows_pass = request.allows_pass;
            // If the nodes run out, the line is incomplete but still correct.
            let _ = worker.complete_pv(&mut info.pv, plies);
        }
    }
}
