//! The solver's entry points. They work in *rounds* of growing length, in which each open question
//! gets the same number of nodes.

use std::io::Write;
use std::sync::PoisonError;

use super::certify::certify;
use super::checkpoint::{Checkpoint, CheckpointStore};
use super::dfpn::{Context, Keys, Objective, Search};
use super::guided::Prover;
use super::lemma::Library;
use super::problem::Problem;
use super::shards::list_subproblems;
use super::task::{Solution, SolveError, SolveScope, Unsolved};
use super::threads::{Abort, Progress, SolverLimits, Threads};
use crate::eval::Model;
use crate::game::{Cell, Color, Move, Outcome, Position};
use crate::platform::Shard;

/// The nodes for each question in the first round.
const FIRST_ROUND: u64 = 256;

/// Solves one position, in which the game must not be over.
pub struct Solver<'a> {
    context: Context<'a>,
    threads: Threads<'a>,
}

impl<'a> Solver<'a> {
    pub fn new(
        root: &'a Position,
        Model { shape_tables, weights }: &'a Model,
        limits: SolverLimits,
        progress: &'a mut Progress<'a>,
    ) -> Result<Self, SolveError> {
        let max_plies = limits.depth.filter(|&plies| plies < root.empty_cells().count());
        let threads = Threads::new(root, limits, progress)?;
        let (tables, keys) = (&weights.tables, Keys::new(root));
        let library = Library::new(threads.library_bytes).into();
        Ok(Self {
            context: Context { root, shape_tables, tables, keys, library, max_plies },
            threads,
        })
    }

    pub fn nodes(&self) -> u64 {
        self.threads.nodes()
    }

    /// Resumes from the checkpoint in `store`, and saves to it from now on.
    pub fn resume(&mut self, store: &'a mut dyn CheckpointStore) -> Result<(), SolveError> {
        let checkpoint = Checkpoint::open(store, self.context.root, &mut self.threads.shared.tt)?;
        self.threads.supervisor.checkpoint = Some(checkpoint);
        Ok(())
    }

    /// Loads the checkpoints in `stores`, without modifying them.
    pub fn merge(&mut self, stores: Vec<&mut dyn CheckpointStore>) -> Result<(), SolveError> {
        stores.into_iter().enumerate().try_for_each(|(index, store)| {
            Checkpoint::merge(store, self.context.root, &mut self.threads.shared.tt)
                .map_err(|cause| SolveError::Merge { index, cause })
        })
    }

    /// Solves one shard's subproblems, and saves the results to the checkpoint.
    pub fn solve_shard(&mut self, shard: Shard) -> Result<Solution, SolveError> {
        let listed =
            self.threads.alone(|data, worker| list_subproblems(&self.context, data, worker));
        let settled = listed.and_then(|objectives| {
            let own = (0..).zip(objectives).filter(|&(number, _)| shard.owns(number));
            let problem = |(_, it): (_, Objective)| {
                Problem::new(&self.context, &it.line, it.scope, &[it.attacker])
            };
            self.settle(&mut Vec::from_iter(own.map(problem)))
        });
        self.save()?;
        Ok(Solution::of(Err(split_abort(settled)?.err().unwrap_or(Unsolved::Shard))))
    }

    pub fn solve(
        &mut self,
        scope: SolveScope,
        every_move: bool,
        shortest: bool,
        certificate: Option<&mut (dyn Write + Send)>,
    ) -> Result<Solution, SolveError> {
        let root = self.context.root;
        let library = self.context.library.get_mut().unwrap_or_else(PoisonError::into_inner);
        library.keeps_proofs = certificate.is_some();

        let cells: Vec<Cell> = root.playable_cells().filter(|_| every_move).collect();
        let attackers = if scope == SolveScope::All { &Color::BOTH[..] } else { &[root.turn()] };
        let firsts = [None].into_iter().chain(cells.iter().map(|&cell| Some(Move::Stone(cell))));
        let mut problems: Vec<Problem> = firsts
            .map(|first| Problem::new(&self.context, first.as_slice(), scope, attackers))
            .collect();
        let reason = split_abort(self.settle(&mut problems))?.err().unwrap_or(Unsolved::Limit);
        let value = |problem: &Problem| problem.value().unwrap_or(Err(reason));

        let mut solution = Solution {
            moves: cells.into_iter().zip(problems[1..].iter().map(value)).collect(),
            ..Solution::of(value(&problems[0]))
        };
        let mut certified = Ok(());
        if let Ok(value) = solution.value {
            if scope != SolveScope::All {
                solution.pv = split_abort(self.pv(scope, shortest))?.unwrap_or_default();
            }
            solution.best = solution.pv.first().copied().or(problems[0].best());
            certified = certificate.map_or(Ok(()), |out| {
                certify(&self.context, &mut self.threads, (&problems[0], value), out)
            });
        }
        // Save even if the certificate failed, so that the next run only has to write it.
        self.save()?;
        solution.unwritten = split_abort(certified)?.err();
        Ok(solution)
    }

    /// Returns `proposal`, unless another move is proven better within the limits. Also returns the
    /// value of the position, if that is proven.
    pub fn improve(&mut self, proposal: Cell) -> (Cell, Option<Outcome>) {
        let (me, rival) = (self.context.root.turn(), !self.context.root.turn());
        let problem = |first: Option<Cell>, attacker| {
            Problem::new(
                &self.context,
                first.map(Move::Stone).as_slice(),
                SolveScope::All,
                &[attacker],
            )
        };
        let (mut attack, mut defence) = (problem(None, me), problem(Some(proposal), rival));
        let (won, lost) = (Some(Ok(Outcome::Win(me))), Some(Ok(Outcome::Win(rival))));
        let mut is_refuted = false;
        for nodes in rounds() {
            if !is_refuted && defence.value() == lost {
                (is_refuted, defence) = (true, problem(None, rival));
            }
            let is_open = attack.value().is_none() || defence.value().is_none();
            let mut work = |problem: &mut Problem| {
                problem.work(&self.context, &mut self.threads, nodes).is_ok()
            };
            if attack.value() == won || !is_open || !work(&mut attack) || !work(&mut defence) {
                break;
            }
        }
        let safe = defence.best().filter(|_| is_refuted).unwrap_or(proposal);
        match (attack.value(), defence.value()) {
            (attacked, _) if attacked == won => {
                (attack.best().unwrap_or(safe), Some(Outcome::Win(me)))
            }
            (_, defended) if defended == lost => (safe, is_refuted.then_some(Outcome::Win(rival))),
            (Some(_), Some(_)) => (safe, Some(Outcome::Draw)),
            _ => (safe, None),
        }
    }

    /// Solves the problems round-robin, so that a hard one does not starve the others.
    fn settle(&mut self, problems: &mut [Problem]) -> Result<(), Abort> {
        for nodes in rounds() {
            if problems.iter().all(|problem| problem.value().is_some()) {
                break;
            }
            problems
                .iter_mut()
                .try_for_each(|problem| problem.work(&self.context, &mut self.threads, nodes))?;
        }
        Ok(())
    }

    /// The principal variation of the win just proven. For the `shortest`, it lowers the limit on
    /// plies until there is no win.
    fn pv(&mut self, scope: SolveScope, shortest: bool) -> Result<Vec<Cell>, Abort> {
        let objective = Objective { line: Vec::new(), attacker: self.context.root.turn(), scope };
        let pv = self.threads.alone(|data, worker| {
            Prover::new(Search::new(&self.context, &objective, data, worker)).pv()
        })?;
        if !shortest || pv.len() == 1 {
            return Ok(pv);
        }
        let outer = self.context.max_plies.replace(self.context.root.with_passes(&pv).len() - 2);
        let mut problem = [Problem::new(&self.context, &[], scope, &[objective.attacker])];
        let shorter = self.settle(&mut problem).and_then(|()| match problem[0].value() {
            Some(Ok(_)) => self.pv(scope, shortest),
            _ => Ok(pv),
        });
        self.context.max_plies = outer;
        shorter
    }

    /// Whether the move on `cell` is proven not to lose, within the limits.
    pub fn holds(&mut self, cell: Cell) -> bool {
        let opponent = !self.context.root.turn();
        let mut problem =
            [Problem::new(&self.context, &[Move::Stone(cell)], SolveScope::All, &[opponent])];
        self.settle(&mut problem).is_ok() && problem[0].value() != Some(Ok(Outcome::Win(opponent)))
    }

    fn save(&mut self) -> Result<(), SolveError> {
        let (checkpoint, tt) = (&mut self.threads.supervisor.checkpoint, &self.threads.shared.tt);
        Ok(checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.save(tt))?)
    }
}

/// The nodes for each question in each round.
fn rounds() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_ROUND), |nodes| Some(nodes + nodes / 2))
}

/// Separates giving up, which is a valid result, from failing.
fn split_abort<T>(result: Result<T, Abort>) -> Result<Result<T, Unsolved>, SolveError> {
    match result {
        Ok(found) => Ok(Ok(found)),
        Err(Abort::GivesUp(reason)) => Ok(Err(reason)),
        Err(Abort::Fails(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::ModelCache;
    use crate::game::{Rule, Rules};

    /// The answer for the empty 9x9 board, and the nodes that it took.
    fn attempt(table_bytes: usize, nodes: Option<u64>) -> (Solution, u64) {
        let rules = Rules::new(9, 9, 5, Rule::Freestyle).unwrap();
        let (root, mut progress) = (Position::new(rules), |_| true);
        let mut models = ModelCache::default();
        let limits = SolverLimits {
            table_bytes,
            threads: 1,
            nodes,
            time: None,
            depth: None,
            uses_oracle: true,
        };
        let mut solver = Solver::new(&root, models.get(rules), limits, &mut progress).unwrap();
        (solver.solve(SolveScope::All, false, false, None).unwrap(), solver.nodes())
    }

    #[test]
    fn a_table_far_too_small_ends_the_run() {
        assert_eq!(attempt(4096, None).0.value, Err(Unsolved::Memory));
    }

    #[test]
    fn a_limit_on_nodes_is_met_exactly() {
        for limit in [1, 127, 128, 5000, 70_001] {
            let (solution, nodes) = attempt(1 << 20, Some(limit));
            assert_eq!((solution.value, nodes), (Err(Unsolved::Limit), limit));
        }
    }
}
