//! How [`Level::Max`](super::Level::Max) chooses a move: from a strategy, from the book if it knows
//! enough, and otherwise by a search, which the solver follows on small boards.

use std::time::Duration;

use super::analysis::LastLines;
use super::rng::Rng;
use super::{findings, opponent_model};
use crate::book::{BookValue, Knowledge};
use crate::game::{Cell, Outcome, Position, Rule};
use crate::platform::Instant;
use crate::platform::memory::OutOfMemory;
use crate::search::{Info, Limits, Observer, Request, Score, Searcher, exact_depth};
use crate::solve::{Solver, SolverLimits};
use crate::strategy::Advice;
use crate::threat::Board;

/// When the book's best move is not allowed, another book move may replace it if it scores at most
/// this many centipawns less. A worse one may be in the book only because somebody tried it, so the
/// engine searches instead.
const SUBSTITUTE_MARGIN: i32 = 100;

/// The size of a search. A book value replaces the search only if it came from a larger one.
pub struct Effort {
    nodes: Option<u64>,
    depth: Option<u32>,
}

impl Effort {
    /// Estimates the size of a search of `position` within `limits`.
    pub fn of(limits: &Limits, position: &Position, threads: usize) -> Self {
        let rules = position.rules();
        // The default budget takes a fast machine half a second.
        let per_second = 2.0 * Limits::default_nodes(rules) as f64 * threads as f64;
        let time = limits.time_budget(position.empty_cells().count());
        let in_time = time.map(|time| (time.as_secs_f64() * per_second) as u64);
        Self {
            nodes: limits.node_budget(rules).into_iter().chain(in_time).min(),
            depth: limits.depth,
        }
    }

    pub fn is_exceeded_by(&self, value: BookValue) -> bool {
        value.effort().is_none_or(|(nodes, depth)| {
            self.nodes.is_some_and(|own| nodes > own) || self.depth.is_some_and(|own| depth > own)
        })
    }
}

/// Removes the proven losses from `moves`, unless all of them lose.
pub fn avoid_losses(known: &Knowledge, moves: &mut Vec<Cell>) {
    let lost = known.moves.iter().filter(|it| it.value.is_some_and(BookValue::is_loss));
    let lost = Vec::from_iter(lost.map(|it| it.cell));
    if !moves.iter().all(|cell| lost.contains(cell)) {
        moves.retain(|cell| !lost.contains(cell));
    }
}

/// A book move among `moves` that makes a search unnecessary: a proven win, or the choice of a
/// search larger than `effort`. `variety` is in centipawns.
pub fn stored_move(
    known: &Knowledge,
    moves: &[Cell],
    effort: &Effort,
    variety: u32,
    rng: &mut Rng,
) -> Option<Info> {
    let allowed = || known.moves.iter().filter(|it| moves.contains(&it.cell));
    let mut trusted = Vec::from_iter(allowed().filter_map(|it| {
        Some((it.cell, it.value.filter(|&value| !value.is_loss() && effort.is_exceeded_by(value))?))
    }));
    let &(_, best) = trusted.first()?;
    match best.score() {
        Score::Cp(top) => {
            // Only a search of all the moves shows that no unknown one is better.
            let search = known.value.filter(|value| value.is_proof());
            let search = search.or(known.entry.as_ref()?.search.as_ref().map(|it| it.value))?;
            let Score::Cp(expected) = search.score() else { return None };
            let has_choice =
                allowed().any(|it| it.was_chosen && !it.value.is_some_and(BookValue::is_loss));
            if !effort.is_exceeded_by(search) || !has_choice && top < expected - SUBSTITUTE_MARGIN {
                return None;
            }
            // A proven draw is not given up for an estimate.
            if search.is_proof() {
                trusted.retain(|(_, value)| value.is_proof());
            }
            let top = trusted.first()?.1.rank().1;
            trusted.retain(|(_, value)| top - value.rank().1 <= variety.into());
        }
        _ => trusted.retain(|&(_, value)| value == best),
    }
    trusted.truncate(VARIETY_LINES);
    let (cell, value) = if variety == 0 { trusted[0] } else { rng.pick(&trusted) };
    Some(unsearched(cell, value.score()))
}

/// The line that reports a strategy's move. A draw scores 0.
pub fn line_of(advice: Advice) -> Info {
    unsearched(advice.cell, advice.wins_in.map_or(Score::Cp(0), Score::Win))
}

fn unsearched(cell: Cell, score: Score) -> Info {
    Info { depth: 0, score, nodes: 0, time: Duration::ZERO, rank: 1, pv: vec![cell] }
}

/// The number of best moves that [`Variety`] chooses from. More would make the search shallower.
const VARIETY_LINES: usize = 8;

/// Picks at random among the moves that score almost as well as the best.
pub struct Variety<'a> {
    /// How many centipawns below the best a move may score. With 0, the best move is always played.
    pub margin: u32,
    pub rng: &'a mut Rng,
}

impl Variety<'_> {
    /// Searches, and returns the chosen line. `observer` receives the best line of each iteration,
    /// and finally the chosen line.
    fn search(
        &mut self,
        request: Request,
        searcher: &mut Searcher,
        observer: &mut dyn Observer,
    ) -> Result<Info, OutOfMemory> {
        if self.margin == 0 {
            return searcher.run(request, observer);
        }
        let limits = Limits { multipv: Some(VARIETY_LINES), ..request.limits.clone() };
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

/// Beyond these numbers of cells and of empty cells, the solver seldom finishes within a move's
/// budget.
const SMALL_BOARD: usize = 64;
const FEW_EMPTY_CELLS: usize = 36;
const MAX_MODEL_NODES: u64 = 60_000;
const MIN_NODES: u64 = 3000;
/// The search gets 1/N of the budget, and the solver the rest.
const SEARCH_DIVISOR: u32 = 4;
/// The size of the solver's transposition table. It is small because it comes on top of `hash`.
const TABLE_BYTES_FOR_MOVES: usize = 6 << 20;

/// Returns the search's move, unless the solver proves that another is better. Among proven draws,
/// it prefers the move after which the opponent is most likely to err.
pub fn search_and_solve(
    request: Request,
    searcher: &mut Searcher,
    threads: usize,
    mut variety: Variety,
    observer: &mut dyn Observer,
) -> Result<Cell, OutOfMemory> {
    let (started, root) = (Instant::now(), request.game.position());
    let nodes = request.limits.node_budget(root.rules());
    if nodes.is_some_and(|it| it < MIN_NODES) || !solving_pays(request) {
        return Ok(variety.search(request, searcher, observer)?.pv[0]);
    }

    let empty_cells = root.empty_cells().count();
    let time = request.limits.time_budget(empty_cells);
    let limits = Limits {
        nodes: nodes.map(|nodes| nodes / u64::from(SEARCH_DIVISOR)),
        movetime: time.map(|time| time / SEARCH_DIVISOR),
        ..Limits::default()
    };
    let info = variety.search(Request { limits: &limits, ..request }, searcher, observer)?;
    let is_drawn = exact_depth(root).is_some_and(|depth| info.depth >= depth)
        && limits.nodes.is_some_and(|it| info.nodes < it);
    if !matches!(info.score, Score::Cp(_)) || is_drawn && variety.margin > 0 {
        return Ok(info.pv[0]);
    }

    let solver_limits = SolverLimits {
        table_bytes: TABLE_BYTES_FOR_MOVES,
        threads,
        nodes: nodes.map(|nodes| nodes.saturating_sub(info.nodes)),
        time: time.map(|time| time.saturating_sub(started.elapsed())),
        depth: None,
        uses_oracle: false,
    };
    let mut progress = |_| !observer.should_stop();
    let solver = Solver::new(root, request.model, solver_limits, &mut progress);
    let Ok(mut solver) = solver else { return Ok(info.pv[0]) };
    let (mut cell, value) =
        if is_drawn { (info.pv[0], Some(Outcome::Draw)) } else { solver.improve(info.pv[0]) };
    if value == Some(Outcome::Draw) && variety.margin == 0 {
        // A node takes well under a microsecond.
        let budget = [limits.nodes, limits.movetime.map(|time| time.as_micros() as u64)];
        let budget = budget.into_iter().flatten().fold(MAX_MODEL_NODES, u64::min);
        let ranked = opponent_model::rank(
            Board::new(&request.model.shape_tables, root),
            request.moves,
            budget,
        );
        cell =
            ranked.into_iter().find(|&other| other == cell || solver.holds(other)).unwrap_or(cell);
    }
    let nodes = info.nodes + solver.nodes();
    drop(solver);

    let score = match value {
        _ if cell == info.pv[0] && (value.is_none() || is_drawn) => return Ok(cell),
        None => Score::Cp(0),
        Some(outcome) => findings::proven(root, outcome).score(),
    };
    let pv = if cell == info.pv[0] { info.pv.clone() } else { vec![cell] };
    observer.report(&Info { score, nodes, time: started.elapsed(), pv, ..info });
    Ok(cell)
}

/// Whether the solver is likely to finish, and would answer the same question as the search.
fn solving_pays(request: Request) -> bool {
    let Request { game, moves, limits, model, allows_pass, .. } = request;
    let is_small = game.rules().cell_count() <= SMALL_BOARD
        && game.position().empty_cells().count() <= FEW_EMPTY_CELLS;
    let is_plain = limits.depth.is_none() && limits.multipv.is_none() && !limits.infinite;
    // The solver lets black pass.
    let has_same_rules = allows_pass || game.rules().rule() != Rule::Renju;
    is_small
        && is_plain
        && has_same_rules
        && moves.len() > 1
        && moves.len() == game.position().playable_cells().count()
        && Board::new(&model.shape_tables, game.position())
            .forced_replies()
            .is_none_or(|(_, cells)| cells.len() > 1)
}
