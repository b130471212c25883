//! Iterative deepening on one thread, with helpers that share its hash table (lazy SMP).

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::clock::Allowance;
use super::history::History;
use super::limits::exact_depth;
use super::root::{Root, RootMove};
use super::table::Table;
use super::worker::{Stopped, Supervisor, Worker};
use super::{Info, Limits, Observer, Purpose, Request, Searcher, score};
use crate::eval::Weights;
use crate::threat::Board;

/// The most nodes spent at the root on wins by fours.
const ROOT_FOURS_NODES: u64 = 100_000;

/// What the threads of one search share.
pub struct Team<'a> {
    request: Request<'a>,
    board: Board<'a>,
    weights: &'a Weights,
    table: &'a Table,
    helper_nodes: AtomicU64,
    finished: AtomicBool,
}

impl<'a> Team<'a> {
    pub fn new(
        request: Request<'a>,
        board: Board<'a>,
        weights: &'a Weights,
        table: &'a Table,
    ) -> Self {
        Self {
            request,
            board,
            weights,
            table,
            helper_nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        }
    }

    /// Searches with one thread for each history, and returns the best line.
    pub fn search(
        &self,
        histories: &mut [History],
        observer: &mut dyn Observer,
        started: Instant,
    ) -> Info {
        let (own, others) = histories.split_first_mut().expect("there is always one thread");
        thread::scope(|scope| {
            for (history, number) in others.iter_mut().zip(1..) {
                // If the system has no thread to give, the search goes on with fewer.
                let _ =
                    thread::Builder::new().spawn_scoped(scope, move || self.help(history, number));
            }
            self.lead(own, observer, started)
        })
    }

    fn lead(&self, history: &mut History, observer: &mut dyn Observer, started: Instant) -> Info {
        let Request { limits, purpose, .. } = self.request;
        let _dismissal = Dismissal(&self.finished);
        let observer = RefCell::new(observer);
        let allowance = Allowance::new(limits, self.board.empty_count());
        let node_limit = limits.node_budget(self.board.position().rules()).unwrap_or(u64::MAX);
        let mut leader = Leader {
            team: self,
            observer: &observer,
            started,
            deadline: allowance.deadline,
            node_limit,
        };
        let (mut worker, mut root) = self.prepare(history, &mut leader);

        let info = |line: &RootMove, rank, own_nodes| Info {
            depth: line.depth,
            score: score::to_score(line.value),
            nodes: own_nodes + self.helper_nodes.load(Relaxed),
            time: started.elapsed(),
            rank,
            pv: line.pv.clone(),
        };
        let report = |root: &Root, own_nodes| {
            let lines = root.lines().iter().zip(1..);
            for (line, rank) in lines.take_while(|&(line, rank)| rank == 1 || line.depth > 0) {
                observer.borrow_mut().report(&info(line, rank, own_nodes));
            }
        };
        let hurries =
            limits.is_unset() || purpose == Purpose::Play && limits.is_timed() && !limits.infinite;
        let fours_nodes = allowance.deadline.map_or(u64::MAX, |time| time.as_micros() as u64);
        let fours_nodes = fours_nodes.min(node_limit / 4).min(ROOT_FOURS_NODES);

        let mut deepen = || {
            root.search_fours(&mut worker, fours_nodes)?;
            let mut stable_depths = 0;
            for depth in 1..=self.last_depth() {
                let previous = root.lines()[0].cell();
                root.deepen(&mut worker, depth)?;
                report(&root, worker.nodes);
                stable_depths =
                    if root.lines()[0].cell() == previous { stable_depths + 1 } else { 0 };
                if root.is_decided()
                    || hurries && root.is_forced()
                    || allowance.is_spent(started.elapsed(), stable_depths)
                {
                    break;
                }
            }
            Ok(())
        };
        if let Err(Stopped) = deepen() {
            report(&root, worker.nodes);
        }
        info(&root.lines()[0], 1, worker.nodes)
    }

    /// Fills the table for the leader. Every other helper keeps a depth ahead, to spread the work.
    fn help(&self, history: &mut History, number: u32) -> Result<(), Stopped> {
        let mut helper = Helper { team: self, counted: 0 };
        let (mut worker, mut root) = self.prepare(history, &mut helper);
        for depth in 1 + number % 2..=self.last_depth() {
            root.deepen(&mut worker, depth)?;
        }
        Ok(())
    }

    fn prepare<'w>(
        &'w self,
        history: &'w mut History,
        supervisor: &'w mut dyn Supervisor,
    ) -> (Worker<'w>, Root) {
        let Request { game, moves, limits, .. } = self.request;
        let mut worker = Worker::new(
            self.board.clone(),
            game.recent_moves(),
            self.weights,
            self.table,
            history,
            supervisor,
        );
        let root = Root::new(&mut worker, moves, limits.multipv.unwrap_or(1).max(1));
        (worker, root)
    }

    fn last_depth(&self) -> u32 {
        let useful = exact_depth(self.board.position()).unwrap_or(Limits::MAX_DEPTH);
        self.request.limits.depth.map_or(useful, |depth| depth.clamp(1, useful))
    }
}

/// Sends the helpers home when the leader is done, even if its observer panics.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

struct Leader<'a, 'o> {
    team: &'a Team<'a>,
    observer: &'a RefCell<&'o mut dyn Observer>,
    started: Instant,
    deadline: Option<Duration>,
    node_limit: u64,
}

impl Supervisor for Leader<'_, '_> {
    fn check(&mut self, nodes: u64) -> Result<u64, Stopped> {
        let left = self.node_limit.saturating_sub(nodes + self.team.helper_nodes.load(Relaxed));
        // The first few nodes are too quick to be worth saving, and avoid the worst blunders.
        let may_interrupt = nodes > 0;
        let is_late = || self.deadline.is_some_and(|deadline| self.started.elapsed() >= deadline);
        if left == 0 || may_interrupt && (is_late() || self.observer.borrow_mut().should_stop()) {
            return Err(Stopped);
        }
        Ok(nodes + left.min(Searcher::CHECK_INTERVAL))
    }
}

struct Helper<'a> {
    team: &'a Team<'a>,
    counted: u64,
}

impl Supervisor for Helper<'_> {
    fn check(&mut self, nodes: u64) -> Result<u64, Stopped> {
        self.team.helper_nodes.fetch_add(nodes - self.counted, Relaxed);
        self.counted = nodes;
        if self.team.finished.load(Relaxed) {
            return Err(Stopped);
        }
        Ok(nodes + Searcher::CHECK_INTERVAL)
    }
}
