//! The playing search, as a source of moves worth trying.

use super::worker::{Paused, Worker};
use crate::game::{Cell, Game, Position};
use crate::search::{Limits, Observer, Purpose, Request, Score, Searcher};

pub struct Adviser {
    table_bytes: usize,
    /// Made when first needed, since most questions are answered before that.
    searcher: Option<Searcher>,
}

impl Adviser {
    /// With no table it is not to be asked.
    pub fn new(table_bytes: usize) -> Self {
        Self { table_bytes, searcher: None }
    }

    pub fn is_wanted(&self) -> bool {
        self.table_bytes > 0
    }

    /// Searches an open position until it has a move that it believes to win, or can go no further.
    pub fn winning_move(
        &mut self,
        position: &Position,
        worker: &mut Worker,
    ) -> Result<Option<Cell>, Paused> {
        if self.searcher.is_none() {
            self.searcher = Searcher::new(self.table_bytes).ok();
        }
        let (Some(searcher), Ok(game)) =
            (&mut self.searcher, Game::from_position(position.clone()))
        else {
            return Ok(None);
        };
        let limits = Limits { nodes: Some(worker.nodes_left().max(1)), ..Limits::default() };
        let request = Request {
            game: &game,
            moves: &game.legal_moves(),
            limits: &limits,
            purpose: Purpose::Analysis,
        };
        let mut meter = Meter { worker, counted: 0 };
        let info = searcher.run(request, &mut meter);
        // One more, which fails if the search ended for want of nodes.
        meter.count(info.nodes.saturating_sub(meter.counted) + 1)?;
        Ok(matches!(info.score, Score::Win(_)).then(|| info.pv[0]))
    }
}

/// Counts the search's nodes as the solver's.
struct Meter<'a, 'w> {
    worker: &'a mut Worker<'w>,
    counted: u64,
}

impl Meter<'_, '_> {
    fn count(&mut self, nodes: u64) -> Result<(), Paused> {
        self.counted += nodes;
        self.worker.charge(nodes)
    }
}

impl Observer for Meter<'_, '_> {
    fn should_stop(&mut self) -> bool {
        self.count(Searcher::CHECK_INTERVAL).is_err()
    }
}
