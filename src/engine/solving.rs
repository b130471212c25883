//! Asking the solver: for its own sake, and to play small boards perfectly.

use std::time::Instant;

use super::{Engine, Error, MEGABYTE, candidates};
use crate::game::{Cell, Outcome};
use crate::search::{Info, Limits, Observer, Request, Score, Searcher, exact_depth};
use crate::solve::{self, Answer, Means, Solver, Task};
use crate::stack;

/// On a board of more cells, or with more of them empty, the solver seldom ends within a move's budget.
const SMALL_BOARD: usize = 64;
const FEW_EMPTY_CELLS: usize = 36;
const LEAST_NODES: u64 = 3000;
/// The search has this part of the budget, and the solver the rest.
const SEARCH_DIVISOR: u32 = 4;
/// Beside the search's table, and within the allowance for the rest of the process.
const TABLE_BYTES_FOR_MOVES: usize = 6 * MEGABYTE;

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error(transparent)]
    Engine(#[from] Error),
    #[error(transparent)]
    Solver(#[from] solve::Error),
}

impl Engine {
    /// Proves the value of the position, with no budget but `limits`. `watch` hears the count of
    /// nodes, and says whether to go on.
    pub(crate) fn solve(
        &mut self,
        task: &Task,
        limits: &Limits,
        mut watch: impl FnMut(u64) -> bool + Send,
    ) -> Result<Answer, SolveError> {
        candidates(self.game.as_ref(), limits)?;
        // The search gives back its table, so that the two together stay within `hash`.
        self.set_hash(self.hash)?;
        let root = self.game()?.position().clone();
        let means = Means {
            table_bytes: self.hash * MEGABYTE,
            threads: self.threads,
            nodes: limits.nodes,
            time: limits.usual_time(root.empty_cells().count()),
            depth: limits.depth.map(|plies| plies as usize),
            takes_advice: true,
        };
        let knowledge = self.searcher.knowledge(root.rules());
        let solve = || Solver::new(&root, knowledge, means, &mut watch)?.solve(task);
        Ok(stack::with_room(solve).map_err(|_| solve::Error::OutOfMemory)??)
    }
}

/// The move at full strength: the search's, unless the solver proves another to be better.
pub fn best_move(
    request: Request,
    searcher: &mut Searcher,
    threads: usize,
    observer: &mut dyn Observer,
) -> Cell {
    let (started, root) = (Instant::now(), request.game.position());
    let nodes = request.limits.node_budget(root.rules());
    if nodes.is_some_and(|it| it < LEAST_NODES) || !solving_pays(request, searcher) {
        return searcher.run(request, observer).pv[0];
    }

    let empty_cells = root.empty_cells().count();
    let time = request.limits.usual_time(empty_cells);
    let limits = Limits {
        nodes: nodes.map(|nodes| nodes / u64::from(SEARCH_DIVISOR)),
        movetime: time.map(|time| time / SEARCH_DIVISOR),
        ..Limits::default()
    };
    let info = searcher.run(Request { limits: &limits, ..request }, observer);
    let is_exact = exact_depth(root).is_some_and(|depth| info.depth >= depth);
    if is_exact && limits.nodes.is_some_and(|it| info.nodes < it)
        || !matches!(info.score, Score::Cp(_))
    {
        return info.pv[0];
    }

    let means = Means {
        table_bytes: TABLE_BYTES_FOR_MOVES,
        threads,
        nodes: nodes.map(|nodes| nodes.saturating_sub(info.nodes)),
        time: time.map(|time| time.saturating_sub(started.elapsed())),
        depth: None,
        takes_advice: false,
    };
    let mut watch = |_| !observer.should_stop();
    let solver = Solver::new(root, searcher.knowledge(root.rules()), means, &mut watch);
    let Ok(mut solver) = solver else { return info.pv[0] };
    let (cell, value) = solver.improve(info.pv[0]);
    let nodes = info.nodes + solver.nodes();
    drop(solver);

    // A win takes an odd number of plies, and a loss an even one.
    let plies = empty_cells as u32;
    let score = match value {
        None if cell == info.pv[0] => return cell,
        None | Some(Outcome::Draw) => Score::Cp(0),
        Some(Outcome::Win(winner)) if winner == root.turn() => Score::Win((plies - 1) | 1),
        Some(Outcome::Win(_)) => Score::Loss(plies & !1),
    };
    observer.report(&Info { score, nodes, time: started.elapsed(), pv: vec![cell], ..info });
    cell
}

fn solving_pays(request: Request, searcher: &mut Searcher) -> bool {
    let Request { game, moves, limits, .. } = request;
    let is_small = game.rules().rows() * game.rules().cols() <= SMALL_BOARD
        && game.position().empty_cells().count() <= FEW_EMPTY_CELLS;
    let is_plain = limits.depth.is_none() && limits.multipv.is_none() && !limits.infinite;
    is_small
        && is_plain
        && moves.len() > 1
        && moves.len() == game.legal_moves().len()
        && searcher.glance(game, &[]).forced_replies.is_none_or(|(_, cells)| cells.len() > 1)
}
