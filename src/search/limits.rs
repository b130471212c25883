//! What a caller asks of a search.

use std::time::Duration;

use super::observer::{Info, Observer};
use super::params::EXACT_CELLS;
use crate::eval::Model;
use crate::game::{Cell, Game, Position, Rules};
use crate::platform::StopToken;
use crate::threat::ShapeTables;

/// When a search must end, and what it should look at. It ends at the first limit that it meets, or
/// earlier once the position is decided. With no limit it has a fixed budget of nodes.
///
/// ```
/// use std::time::Duration;
///
/// let limits = inarow::Limits::default().nodes(10_000).movetime(Duration::from_secs(1));
/// assert_eq!(limits.nodes, Some(10_000));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Limits {
    /// The most moves to make on the board.
    pub nodes: Option<u64>,
    /// The last depth to search.
    pub depth: Option<u32>,
    /// The most time to spend.
    pub movetime: Option<Duration>,
    /// The clock of the side to move, of which the search takes a share.
    pub clock: Option<Clock>,
    /// Removes the default node budget, so that only the other limits or the [`Observer`] end the
    /// search.
    pub infinite: bool,
    /// How many of the best moves to report; one if not given.
    pub multipv: Option<usize>,
    /// The moves to choose among.
    pub first_moves: FirstMoves,
    /// A token with which another thread can stop the search.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub stop: Option<StopToken>,
}

/// Builder methods, each of which sets the field of the same name.
#[expect(missing_docs, reason = "the fields explain them")]
impl Limits {
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    pub fn depth(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    pub fn movetime(self, time: Duration) -> Self {
        Self { movetime: Some(time), ..self }
    }

    pub fn clock(self, remaining: Duration, increment: Duration) -> Self {
        Self { clock: Some(Clock { remaining, increment }), ..self }
    }

    pub fn infinite(self) -> Self {
        Self { infinite: true, ..self }
    }

    pub fn multipv(self, count: usize) -> Self {
        Self { multipv: Some(count), ..self }
    }

    pub fn first_moves(self, first_moves: FirstMoves) -> Self {
        Self { first_moves, ..self }
    }

    pub fn stop_by(self, token: &StopToken) -> Self {
        Self { stop: Some(token.clone()), ..self }
    }
}

impl Limits {
    /// The greatest depth that a search reaches.
    pub(crate) const MAX_DEPTH: u32 = 200;

    /// The budget of a search without limits: under a second's work.
    pub(crate) fn default_nodes(rules: Rules) -> u64 {
        if ShapeTables::are_tabulated(rules) { 600_000 } else { 50_000 }
    }

    /// The node limit, which is the default budget if no limit is set.
    pub(crate) fn node_budget(&self, rules: Rules) -> Option<u64> {
        if self.is_unset() { Some(Self::default_nodes(rules)) } else { self.nodes }
    }

    /// Splits these limits equally among `parts` searches.
    pub(crate) fn divided(&self, parts: u32, rules: Rules) -> Self {
        let divided = |clock: Clock| Clock {
            remaining: clock.remaining / parts,
            increment: clock.increment / parts,
        };
        Self {
            nodes: self.node_budget(rules).map(|nodes| (nodes / u64::from(parts)).max(1)),
            movetime: self.movetime.map(|time| time / parts),
            clock: self.clock.map(divided),
            ..self.clone()
        }
    }

    /// Whether the result depends on the speed of the machine.
    pub(crate) fn is_timed(&self) -> bool {
        self.movetime.is_some() || self.clock.is_some() || self.infinite
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(StopToken::is_stopped)
    }

    /// Wraps `observer` so that the stop token also ends the search.
    pub(crate) fn watch<'a>(&'a self, observer: &'a mut dyn Observer) -> impl Observer + 'a {
        Watched { limits: self, observer }
    }

    pub(crate) fn is_unset(&self) -> bool {
        !self.is_timed() && self.nodes.is_none() && self.depth.is_none()
    }
}

struct Watched<'a> {
    limits: &'a Limits,
    observer: &'a mut dyn Observer,
}

impl Observer for Watched<'_> {
    fn report(&mut self, info: &Info) {
        self.observer.report(info);
    }

    fn should_stop(&mut self) -> bool {
        self.observer.should_stop() || self.limits.is_stopped()
    }
}

/// One player's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Clock {
    /// The time left for the rest of the game.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

/// A restriction on the move to be chosen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum FirstMoves {
    /// Any legal move.
    #[default]
    All,
    /// Only these; illegal ones are ignored.
    Only(Vec<Cell>),
    /// Any legal move but these.
    Except(Vec<Cell>),
}

impl FirstMoves {
    pub(crate) fn allows(&self, cell: Cell) -> bool {
        match self {
            Self::All => true,
            Self::Only(cells) => cells.contains(&cell),
            Self::Except(cells) => !cells.contains(&cell),
        }
    }
}

/// Why a search is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To choose a move. A forced move is played at once.
    Play,
    /// To get the score too. A VCT search looks for wins that the main search misses.
    Analysis,
    /// To guide the solver. As for analysis, but no root move is reduced. Reductions hide the quick
    /// wins that make a proof small.
    Oracle,
    /// To find a VCT, and nothing else. If none is found, the move and the score are meaningless.
    Vct,
}

/// The inputs of one search.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: &'a Game,
    /// The legal moves to choose among; at least one.
    pub moves: &'a [Cell],
    pub limits: &'a Limits,
    pub purpose: Purpose,
    pub model: &'a Model,
    /// Whether black passes when it has only fouls left. If not, it must play one, and loses.
    pub allows_pass: bool,
}

/// The search reached a limit or was told to stop. The board still holds the line being searched.
#[derive(Debug)]
pub struct Stopped;

/// The depth at which a search of `position` is exact, if there is one.
pub fn exact_depth(position: &Position) -> Option<u32> {
    let cells = position.empty_cells().count();
    (cells <= EXACT_CELLS).then_some(cells as u32)
}
