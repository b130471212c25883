//! Running one search for a while on every thread.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::adviser::Adviser;
use super::lines::{self, LineProver};
use super::supervisor::{Halt, Supervisor, Watch};
use super::table::Table;
use super::worker::{Paused, Shared, Worker};
use super::{Error, Means, Unknown};
use crate::game::Position;
use crate::stack::roomy_thread;

/// A shorter turn is over before other threads could help.
const SHARED_TURN_NODES: u64 = 20_000;
/// The advisers have this part of the memory.
const ADVICE_DIVISOR: usize = 8;

/// What one thread keeps from turn to turn.
pub struct Kit {
    pub lines: Box<dyn LineProver>,
    pub adviser: Adviser,
}

pub struct Team<'a> {
    pub shared: Shared,
    pub supervisor: Supervisor<'a>,
    /// One for each thread.
    kits: Vec<Kit>,
}

impl<'a> Team<'a> {
    pub fn new(root: &Position, means: Means, watch: &'a mut Watch<'a>) -> Result<Self, Error> {
        let advice_bytes = if means.takes_advice { means.table_bytes / ADVICE_DIVISOR } else { 0 };
        let table = Table::new(means.table_bytes - advice_bytes).map_err(|_| Error::OutOfMemory)?;
        let kit = |lines| Kit { lines, adviser: Adviser::new(advice_bytes / means.threads) };
        Ok(Self {
            shared: Shared::new(table, means.threads),
            supervisor: Supervisor::new(means, watch),
            kits: lines::provers(root, means.threads).into_iter().map(kit).collect(),
        })
    }

    pub fn kit(&mut self) -> &mut Kit {
        &mut self.kits[0]
    }

    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    /// What the first thread to finish `search` found, unless each used up its `nodes`.
    pub fn race<T: Send>(
        &mut self,
        nodes: u64,
        search: impl Fn(&mut Kit, &mut Worker) -> Result<T, Paused> + Sync,
    ) -> Result<Option<T>, Halt> {
        let nodes = self.prepare(nodes, nodes / 2 * self.kits.len() as u64);
        let (own, others) = self.kits.split_first_mut().expect("there is always one thread");
        let (shared, search) = (&self.shared, &search);
        let helpers = if nodes < SHARED_TURN_NODES { &mut [] } else { others };
        thread::scope(|scope| {
            let help = |kit: &mut Kit| {
                let found = search(kit, &mut Worker::new(shared, nodes, &mut || true));
                found.inspect(|_| shared.paused.store(true, Relaxed)).ok()
            };

            // If the system has no thread to give, the search goes on with fewer.
            let helpers: Vec<_> = helpers
                .iter_mut()
                .filter_map(|it| roomy_thread().spawn_scoped(scope, move || help(it)).ok())
                .collect();
            let (found, halt) =
                lead(shared, &mut self.supervisor, nodes, |worker| search(own, worker));
            let joined = helpers.into_iter().map(|it| it.join().expect("a helper has panicked"));
            match joined.fold(found.ok(), Option::or) {
                Some(found) => Ok(Some(found)),
                None => halt.and_then(|()| self.supervisor.check(shared)).map(|()| None),
            }
        })
    }

    /// Runs `job` on this thread alone, until it is done or a limit is reached.
    pub fn alone<T>(
        &mut self,
        job: impl FnOnce(&mut Kit, &mut Worker) -> Result<T, Paused>,
    ) -> Result<T, Halt> {
        let nodes = self.prepare(u64::MAX, self.shared.added.load(Relaxed) + 1000);
        let kit = &mut self.kits[0];
        let (found, halt) =
            lead(&self.shared, &mut self.supervisor, nodes, |worker| job(kit, worker));
        found.or_else(|Paused| halt.and(Err(Halt::GivesUp(Unknown::Limit))))
    }

    /// Makes room for `new_entries`, and returns how many of `nodes` the limit allows.
    fn prepare(&mut self, nodes: u64, new_entries: u64) -> u64 {
        let left = self.supervisor.most_nodes.saturating_sub(self.nodes());
        self.shared.table.make_room(2 * self.shared.added.load(Relaxed) + new_entries.min(left));
        self.shared.paused.store(false, Relaxed);
        nodes.min(left)
    }
}

/// Runs `job` under the supervisor's eye, and then sends the helpers home.
fn lead<T>(
    shared: &Shared,
    supervisor: &mut Supervisor,
    nodes: u64,
    job: impl FnOnce(&mut Worker) -> T,
) -> (T, Result<(), Halt>) {
    let mut halt = Ok(());
    let mut poll = || {
        if halt.is_ok() {
            halt = supervisor.check(shared);
        }
        halt.is_ok()
    };
    let found = job(&mut Worker::new(shared, nodes, &mut poll));
    shared.paused.store(true, Relaxed);
    (found, halt)
}
