//! The playing search, as a source of moves worth trying.

use super::worker::{Paused, Worker};
use crate::game::{Cell, Color, Game, Position};
use crate::search::{Info, Limits, Observer, Purpose, Request, Score, Searcher};

/// The part of a turn that is spent on seeing who is ahead.
const GLANCE_DIVISOR: u64 = 32;

/// How long the adviser may search. Each level has four times the nodes of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Patience(u8);

impl Patience {
    /// It is not asked.
    pub const NONE: Self = Self(0);
    /// More nodes than any run has.
    pub const ENDLESS: Self = Self(24);

    pub fn at(level: u64) -> Self {
        Self(level.min(Self::ENDLESS.level()) as u8)
    }

    pub fn level(self) -> u64 {
        self.0.into()
    }

    pub fn next(self) -> Option<Self> {
        (self < Self::ENDLESS).then_some(Self(self.0 + 1))
    }

    /// The most for the positions after a move that was named with this.
    pub fn for_later_moves(self) -> Self {
        Self::at(self.level() + 2)
    }

    pub fn nodes(self) -> u64 {
        if self == Self::NONE { 0 } else { 64 << (2 * self.0) }
    }

    /// The least estimate at which a move is worth a proof. The lower the estimate, the longer the
    /// proof, and the more it pays to choose the move well.
    fn bar(self) -> i32 {
        (2500 - 220 * i32::from(self.0)).max(300)
    }
}

pub enum Advice {
    /// This move seems to win.
    Try(Cell),
    /// A longer search may tell.
    Unsure,
    /// The search has come to an end without a win.
    NoWin,
}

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

    /// Whether a search with a small part of the worker's nodes has `color` worse off.
    pub fn is_behind(
        &mut self,
        color: Color,
        position: &Position,
        worker: &mut Worker,
    ) -> Result<bool, Paused> {
        let info = self.search(position, worker.nodes_left() / GLANCE_DIVISOR, worker)?;
        let lead = info.map_or(0, |info| match info.score {
            Score::Win(_) => 1,
            Score::Loss(_) => -1,
            Score::Cp(estimate) => estimate,
        });
        Ok(if color == position.turn() { lead < 0 } else { lead > 0 })
    }

    /// Advice for the side to move.
    pub fn advise(
        &mut self,
        position: &Position,
        patience: Patience,
        worker: &mut Worker,
    ) -> Result<Advice, Paused> {
        let Some(info) = self.search(position, patience.nodes(), worker)? else {
            return Ok(Advice::NoWin);
        };
        Ok(match info.score {
            Score::Win(_) => Advice::Try(info.pv[0]),
            _ if info.nodes < patience.nodes() => Advice::NoWin,
            Score::Cp(estimate) if estimate >= patience.bar() => Advice::Try(info.pv[0]),
            _ => Advice::Unsure,
        })
    }

    /// `None` if the game is over, or there is no memory to search with.
    fn search(
        &mut self,
        position: &Position,
        nodes: u64,
        worker: &mut Worker,
    ) -> Result<Option<Info>, Paused> {
        if self.searcher.is_none() {
            self.searcher = Searcher::new(self.table_bytes).ok();
        }
        let (Some(searcher), Ok(game)) =
            (&mut self.searcher, Game::from_position(position.clone()))
        else {
            return Ok(None);
        };
        let nodes = Some(nodes.min(worker.nodes_left()).max(1));
        let request = Request {
            game: &game,
            moves: &game.legal_moves(),
            limits: &Limits { nodes, ..Limits::default() },
            purpose: Purpose::Analysis,
        };
        let mut meter = Meter { worker, counted: 0 };
        let info = searcher.run(request, &mut meter);
        // One more, which fails if the search ended for want of the worker's nodes.
        meter.count(info.nodes.saturating_sub(meter.counted) + 1)?;
        Ok(Some(info))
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
