//! Running one search for a time slice, counted in nodes, on every thread.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::error::SolveError;
use super::hypergraph;
use super::oracle::Oracle;
use super::solution::Unsolved;
use super::supervisor::{Abort, Progress, SolverLimits, Supervisor};
use super::thread_data::ThreadData;
use super::transposition::TranspositionTable;
use super::worker::{Interrupted, Shared, Worker};
use crate::game::Position;
use crate::platform::threads::spawn_with_deep_stack;

/// A shorter time slice would be over before other threads could help.
const SHARED_TURN_NODES: u64 = 20_000;
/// The oracles get one over this share of the memory.
const ORACLE_MEMORY_DIVISOR: usize = 8;

pub struct Threads<'a> {
    pub shared: Shared,
    pub supervisor: Supervisor<'a>,
    /// One for each thread.
    thread_data: Vec<ThreadData>,
    table_bytes: usize,
}

impl<'a> Threads<'a> {
    pub fn new(
        root: &Position,
        limits: SolverLimits,
        progress: &'a mut Progress<'a>,
    ) -> Result<Self, SolveError> {
        let oracle_bytes =
            if limits.uses_oracle { limits.table_bytes / ORACLE_MEMORY_DIVISOR } else { 0 };
        let tt = TranspositionTable::new(limits.table_bytes - oracle_bytes)
            .map_err(|_| SolveError::OutOfMemory)?;
        let data = |hypergraph| ThreadData {
            hypergraph,
            oracle: Oracle::new(oracle_bytes / limits.threads),
        };
        Ok(Self {
            shared: Shared::new(tt, limits.threads),
            supervisor: Supervisor::new(limits, progress),
            thread_data: hypergraph::solvers(root, limits.threads).into_iter().map(data).collect(),
            table_bytes: limits.table_bytes,
        })
    }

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

    /// The result of the first thread to finish `search`; `None` if each used up its `nodes`.
    pub fn race<T: Send>(
        &mut self,
        nodes: u64,
        search: impl Fn(&mut ThreadData, &mut Worker) -> Result<T, Interrupted> + Sync,
    ) -> Result<Option<T>, Abort> {
        let nodes = self.prepare(nodes, nodes / 2 * self.thread_data.len() as u64);
        self.run(nodes, search)
    }

    /// The result of the first thread to finish `job`, which they share until a limit is reached.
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
        let helpers = if nodes < SHARED_TURN_NODES { &mut [] } else { others };
        thread::scope(|scope| {
            let help = |data: &mut ThreadData| {
                let found = search(data, &mut Worker::new(shared, nodes, &mut || true));
                found.inspect(|_| shared.interrupted.store(true, Relaxed)).ok()
            };

            // If the system has no thread to give, the search goes on with fewer.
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

    /// Makes room for `new_entries`, and returns how many of `nodes` the limit allows.
    fn prepare(&mut self, nodes: u64, new_entries: u64) -> u64 {
        let left = self.supervisor.max_nodes.saturating_sub(self.nodes());
        self.shared.tt.reserve(2 * self.shared.added.load(Relaxed) + new_entries.min(left));
        self.shared.interrupted.store(false, Relaxed);
        nodes.min(left)
    }
}

/// Runs `job` on the main thread, which polls the supervisor, and then stops the helpers.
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
