//! What the search keeps from move to move, and the ways to call on it.

use std::time::Instant;
use std::{io, iter};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::history::History;
use super::table::Table;
use super::threads::Team;
use super::{Info, Limits, Observer};
use crate::eval::{WeightSource, Weights};
use crate::game::{Cell, CellSet, Game, Rules};
use crate::threat::{Board, Patterns, QuickWin};

/// Why a search is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// For the move: time is not spent on a forced one.
    Play,
    /// For the score too.
    Analysis,
}

/// One search.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: &'a Game,
    /// The legal moves to choose among; at least one.
    pub moves: &'a [Cell],
    pub limits: &'a Limits,
    pub purpose: Purpose,
}

/// A position at first sight.
pub struct Glance {
    /// How promising each move looks to the tables.
    pub policy: Vec<(Cell, i32)>,
    /// The empty cells close to a stone.
    pub nearby: CellSet,
    pub quick_win: Option<QuickWin>,
    /// See [`Board::forced_replies`].
    pub forced_replies: Option<(usize, CellSet)>,
}

/// What lasts from one search to the next.
pub struct Searcher {
    table: Table,
    knowledge: Knowledge,
    history: History,
    /// The threads besides the caller's. They are kept, as a new one can wait milliseconds for a core.
    helpers: Option<ThreadPool>,
}

impl Searcher {
    /// The nodes between two looks at the clock and the observer.
    pub const CHECK_INTERVAL: u64 = 128;

    pub fn new(table_bytes: usize) -> io::Result<Self> {
        Ok(Self {
            table: Table::new(table_bytes)?,
            knowledge: Knowledge::default(),
            history: History::new(),
            helpers: None,
        })
    }

    pub fn resize_table(&mut self, bytes: usize) -> io::Result<()> {
        self.table = Table::new(bytes)?;
        Ok(())
    }

    /// If the system has not so many to give, it takes half as many helpers, and so on.
    pub fn set_threads(&mut self, count: usize) {
        let wanted = count.saturating_sub(1);
        if wanted != self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads) {
            self.helpers = None;
            self.helpers = iter::successors(Some(wanted), |count| Some(count / 2))
                .take_while(|&count| count > 0)
                .find_map(|count| ThreadPoolBuilder::new().num_threads(count).build().ok());
        }
    }

    pub fn set_weights(&mut self, source: WeightSource) {
        self.knowledge = Knowledge { source, kept: Vec::new() };
        self.clear();
    }

    /// Forgets all that earlier searches learned.
    pub fn clear(&mut self) {
        self.table.clear();
        self.history = History::new();
    }

    /// The best line found.
    pub fn run(&mut self, request: Request, observer: &mut dyn Observer) -> Info {
        let started = Instant::now();
        self.table.begin_search();
        let (patterns, weights) = self.knowledge.of(request.game.rules());
        let board = Board::new(patterns, request.game.position());
        Team::new(request, board, weights, &self.table, &self.history).search(
            self.helpers.as_ref(),
            observer,
            started,
        )
    }

    /// The shapes and weights for `rules`.
    pub fn knowledge(&mut self, rules: Rules) -> &(Patterns, Weights) {
        self.knowledge.of(rules)
    }

    /// What can be seen of `moves` without a search.
    pub fn glance(&mut self, game: &Game, moves: &[Cell]) -> Glance {
        let (patterns, weights) = self.knowledge.of(game.rules());
        let board = Board::new(patterns, game.position());
        let policy = weights.tables.policy(&board, game.recent_moves());
        Glance {
            policy: moves.iter().map(|&cell| (cell, policy(cell))).collect(),
            nearby: board.nearby_cells::<2, 3>(),
            quick_win: board.quick_win(),
            forced_replies: board.forced_replies(),
        }
    }
}

#[derive(Default)]
struct Knowledge {
    source: WeightSource,
    /// Those of the last few games, the latest last.
    kept: Vec<(Patterns, Weights)>,
}

impl Knowledge {
    fn of(&mut self, rules: Rules) -> &(Patterns, Weights) {
        const MOST: usize = 6;
        let kept = &mut self.kept;
        let known = kept.iter().position(|(patterns, _)| patterns.serves(rules));
        let knowledge = known.map_or_else(
            || (Patterns::new(rules), self.source.weights(rules)),
            |index| kept.remove(index),
        );
        if kept.len() == MOST {
            kept.remove(0);
        }
        kept.push(knowledge);
        &kept[kept.len() - 1]
    }
}
