//! Runs a search on all threads for one time slice, and enforces the solver's limits.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::hypergraph;
use super::hypergraph::{DrawProspect, HypergraphSolver};
use super::oracle::Oracle;
use super::task::{SolveError, Unsolved};
use super::transposition::TranspositionTable;
use super::worker::{Interrupted, Shared, Worker};
use crate::game::{Color, Position};
use crate::platform::Instant;
use crate::platform::threads::spawn_with_deep_stack;

/// What one thread keeps between time slices.
pub struct ThreadData {
    pub hypergraph: Box<dyn HypergraphSolver>,
    pub oracle: Oracle,
}

/// A shorter time slice runs on one thread, because it would end before others could help.
const MIN_PARALLEL_NODES: u64 = 20_000;
/// The oracles of all threads together get 1/N of the memory.
const ORACLE_MEMORY_DIVISOR: usize = 8;
/// The library of lemmas gets 1/N: much, unless a draw is likely.
const LIBRARY_MEMORY_DIVISORS: [usize; 2] = [2, 32];

pub struct Threads<'a> {
    pub shared: Shared,
    pub supervisor: Supervisor<'a>,
    /// One for each thread.
    thread_data: Vec<ThreadData>,
    table_bytes: usize,
    /// The share of the memory that is left for the library of lemmas.
    pub library_bytes: usize,
}

impl<'a> Threads<'a> {
    pub fn new(
        root: &Position,
        limits: SolverLimits,
        progress: &'a mut Progress<'a>,
    ) -> Result<Self, SolveError> {
        let oracle_bytes =
            if limits.uses_oracle { limits.table_bytes / ORACLE_MEMORY_DIVISOR } else { 0 };
        let mut solvers = hypergraph::solvers(root, limits.threads);
        let is_drawish =
            |attacker| solvers[0].draw_prospect(root, attacker) == DrawProspect::Likely;
        let divisor = LIBRARY_MEMORY_DIVISORS[usize::from(Color::BOTH.into_iter().all(is_drawish))];
        let library_bytes = limits.table_bytes / divisor;
        let tt = TranspositionTable::new(limits.table_bytes - oracle_bytes - library_bytes)
            .map_err(|_| SolveError::OutOfMemory)?;
        let data = |hypergraph| ThreadData {
            hypergraph,
            oracle: Oracle::new(oracle_bytes / limits.threads),
        };
        Ok(Self {
            shared: Shared::new(tt, limits.threads),
            supervisor: Supervisor::new(limits, progress),
            thread_data: solvers.into_iter().map(data).collect(),
            library_bytes,
            table_bytes: limits.table_bytes,
        })
    }

    /// The main thread's data.
    pub fn data(&mut self) -> &mut ThreadData {
        &mut self.thread_data[0]
    }

    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    /// Each thread's share of `hash`.
    pub fn bytes_each(&self) -> usize {
        self.table_bytes / self.thread_data.len()
    }

    /// Runs `search` on every thread, with `nodes` for each. Returns the first result, or `None` if
    /// the time slice ended without one.
    pub fn race<T: Send>(
        &mut self,
        nodes: u64,
        search: impl Fn(&mut ThreadData, &mut Worker) -> Result<T, Interrupted> + Sync,
    ) -> Result<Option<T>, Abort> {
        let nodes = self.prepare(nodes, nodes / 2 * self.thread_data.len() as u64);
        self.run(nodes, search)
    }

    /// Like [`race`](Self::race), but runs until `job` is done or a solver limit is reached.
    pub fn together<T: Send>(
        &mut self,
        job: impl Fn(&mut ThreadData, &mut Worker) -> Result<T, Interrupted> + Sync,
    ) -> Result<T, Abort> {
        let nodes = self.prepare_unlimited();
        self.run(nodes, job)?.ok_or(Abort::GivesUp(Unsolved::Limit))
    }

    fn run<T: Send>(
        &mut self,
        nodes: u64,
        search: impl Fn(&mut ThreadData, &mut Worker) -> Result<T, Interrupted> + Sync,
    ) -> Result<Option<T>, Abort> {
        let (own, others) = self.thread_data.split_first_mut().expect("there is always one thread");
        let (shared, search) = (&self.shared, &search);
        let helpers = if nodes < MIN_PARALLEL_NODES { &mut [] } else { others };
        thread::scope(|scope| {
            let help = |data: &mut ThreadData| {
                let found = search(data, &mut Worker::new(shared, nodes, &mut || true));
                found.inspect(|_| shared.interrupted.store(true, Relaxed)).ok()
            };

            // If a thread cannot be started, search with fewer.
            let helpers: Vec<_> = helpers
                .iter_mut()
                .filter_map(|it| spawn_with_deep_stack(scope, move || help(it)).ok())
                .collect();
            let (found, abort) =
                lead(shared, &mut self.supervisor, nodes, |worker| search(own, worker));
            let joined = helpers.into_iter().map(|it| it.join().expect("a helper has panicked"));
            match joined.fold(found.ok(), Option::or) {
                Some(found) => Ok(Some(found)),
                None => abort.and_then(|()| self.supervisor.check(shared)).map(|()| None),
            }
        })
    }

    /// Runs `job` on this thread alone, until it is done or a limit is reached.
    pub fn alone<T>(
        &mut self,
        job: impl FnOnce(&mut ThreadData, &mut Worker) -> Result<T, Interrupted>,
    ) -> Result<T, Abort> {
        let nodes = self.prepare_unlimited();
        let data = &mut self.thread_data[0];
        let (found, abort) =
            lead(&self.shared, &mut self.supervisor, nodes, |worker| job(data, worker));
        found.or_else(|Interrupted| abort.and(Err(Abort::GivesUp(Unsolved::Limit))))
    }

    fn prepare_unlimited(&mut self) -> u64 {
        self.prepare(u64::MAX, self.shared.added.load(Relaxed) + 1000)
    }

    /// Grows the table for `new_entries`, which is possible only while no search runs. Returns
    /// `nodes`, capped by the node limit.
    fn prepare(&mut self, nodes: u64, new_entries: u64) -> u64 {
        let left = self.supervisor.max_nodes.saturating_sub(self.nodes());
        self.shared.tt.reserve(2 * self.shared.added.load(Relaxed) + new_entries.min(left));
        self.shared.interrupted.store(false, Relaxed);
        nodes.min(left)
    }
}

/// Runs `job` on the main thread, polling the supervisor, and then stops the helper threads.
fn lead<T>(
    shared: &Shared,
    supervisor: &mut Supervisor,
    nodes: u64,
    job: impl FnOnce(&mut Worker) -> T,
) -> (T, Result<(), Abort>) {
    let mut abort = Ok(());
    let mut poll = || {
        if abort.is_ok() {
            abort = supervisor.check(shared);
        }
        abort.is_ok()
    };
    let found = job(&mut Worker::new(shared, nodes, &mut poll));
    shared.interrupted.store(true, Relaxed);
    (found, abort)
}

/// The solver gives up once the table's slots have been overwritten this many times on average: it
/// is thrashing, and loses results as fast as it finds them.
const MAX_TURNOVER: u64 = 256;

/// The resources that the solver may use.
#[derive(Clone, Copy, Debug)]
pub struct SolverLimits {
    pub table_bytes: usize,
    pub threads: usize,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// The most plies that a win may take.
    pub depth: Option<usize>,
    /// Whether the playing search may suggest moves.
    pub uses_oracle: bool,
}

/// Called with the node count many times a second. Returns `false` to stop the solver.
pub type Progress<'a> = dyn FnMut(u64) -> bool + 'a;

/// Why the solver stops without an answer.
pub enum Abort {
    GivesUp(Unsolved),
    Fails(SolveError),
}

/// Decides when the solver must give up, and saves the checkpoint when it is due.
pub struct Supervisor<'a> {
    max_nodes: u64,
    pub checkpoint: Option<Checkpoint<'a>>,
    deadline: Option<Instant>,
    progress: &'a mut Progress<'a>,
}

impl<'a> Supervisor<'a> {
    fn new(limits: SolverLimits, progress: &'a mut Progress<'a>) -> Self {
        Self {
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            checkpoint: None,
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            progress,
        }
    }

    fn check(&mut self, shared: &Shared) -> Result<(), Abort> {
        let nodes = shared.nodes.load(Relaxed);
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if !(self.progress)(nodes) || nodes >= self.max_nodes || is_late {
            return Err(Abort::GivesUp(Unsolved::Limit));
        }
        if shared.evicted.load(Relaxed) / MAX_TURNOVER > shared.tt.capacity() {
            return Err(Abort::GivesUp(Unsolved::Memory));
        }
        match &mut self.checkpoint {
            Some(checkpoint) if checkpoint.is_due() => {
                checkpoint.save(&shared.tt).map_err(|error| Abort::Fails(error.into()))
            }
            _ => Ok(()),
        }
    }
}
