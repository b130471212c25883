//! Solving the engine's position.

use super::findings::Findings;
use super::state::{Engine, MEGABYTE};
use crate::platform::threads;
use crate::search::Limits;
use crate::solve::{Solution, SolveError, SolveTask, Solver, SolverLimits};

impl Engine {
    /// Proves how the game ends with perfect play, and plays nothing. Without limits it runs until
    /// it knows. A `depth` seeks only wins within that many plies.
    ///
    /// ```
    /// use std::io::Cursor;
    ///
    /// use inarow::{Engine, Limits, Outcome, SolveTask};
    ///
    /// let mut engine = Engine::new();
    /// engine.new_game("5 5 4".parse()?);
    /// let mut certificate = Vec::new();
    /// let task = SolveTask::default().certificate(&mut certificate);
    /// assert_eq!(engine.solve(task, &Limits::default())?.value, Ok(Outcome::Draw));
    /// assert_eq!(inarow::verify(Cursor::new(certificate))?.value, Outcome::Draw);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&mut self, task: SolveTask, limits: &Limits) -> Result<Solution, SolveError> {
        let game = self.game.as_ref().ok_or(SolveError::NoGame)?;
        if let Some(outcome) = game.outcome() {
            return Err(SolveError::GameOver(outcome));
        }
        // So that the two transposition tables together stay within `hash`.
        self.searcher.release_tt();
        let root = game.position();
        let solver_limits = SolverLimits {
            table_bytes: self.hash * MEGABYTE,
            threads: self.threads,
            nodes: limits.nodes,
            time: limits.time_budget(root.empty_cells().count()),
            depth: limits.depth.map(|plies| plies as usize),
            uses_oracle: true,
        };
        let model = self.models.get(root.rules());
        let scope = task.scope;
        let solve = move || {
            let mut progress = task.progress;
            let mut progress = |nodes| {
                progress.as_mut().is_none_or(|progress| progress(nodes)) && !limits.is_stopped()
            };
            let mut solver = Solver::new(root, model, solver_limits, &mut progress)?;
            solver.merge(task.merge)?;
            if let Some(store) = task.checkpoint {
                solver.resume(store)?;
            }
            match task.shard {
                Some(shard) => solver.solve_shard(shard),
                None => {
                    let certificate = task.certificate.map(|out| out as _);
                    solver.solve(task.scope, task.every_move, task.shortest, certificate)
                }
            }
        };
        let solution = threads::with_deep_stack(solve).map_err(SolveError::Thread)??;
        let stored = self.remember(|root| Findings::of_solution(root, &solution, scope));
        stored.map_err(|cause| SolveError::Book {
            value: solution.value.ok(),
            cause: cause.to_string(),
        })?;
        Ok(solution)
    }
}
