//! Full strength: the search, and on small boards the solver after it.

use super::variety::Variety;
use super::{findings, opponent_model};
use crate::game::{Cell, Outcome, Rule};
use crate::platform::Instant;
use crate::platform::memory::OutOfMemory;
use crate::search::{Info, Limits, Observer, Request, Score, Searcher, exact_depth};
use crate::solve::{Solver, SolverLimits};
use crate::threat::Board;

/// On a board of more cells, or with more of them empty, the solver seldom ends within a move's budget.
const SMALL_BOARD: usize = 64;
const FEW_EMPTY_CELLS: usize = 36;
const MAX_MODEL_NODES: u64 = 60_000;
const MIN_NODES: u64 = 3000;
/// The search gets one over this share of the budget, and the solver the rest.
const SEARCH_DIVISOR: u32 = 4;
/// The solver's transposition table. It is not part of `hash`, and so is kept small.
const TABLE_BYTES_FOR_MOVES: usize = 6 << 20;

/// The move at full strength: the search's, unless the solver proves another to be better. Among
/// proven draws it is the one where the opponent most likely errs.
pub fn best_move(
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
