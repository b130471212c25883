//! Iterative deepening. The main thread reports and manages the time. Helper threads run the same
//! search beside it (Lazy SMP): they share only the transposition table, and vote on the move.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::history::History;
use super::limits::{Limits, Purpose, Request, Stopped, exact_depth};
use super::observer::{Info, Observer};
use super::root::{Root, RootMove};
use super::score::{self, Value};
use super::time::TimeManager;
use super::transposition::TranspositionTable;
use super::vct::Vct;
use super::worker::{CHECK_INTERVAL, StopCheck, Worker};
use crate::platform::Instant;
use crate::platform::threads::{self, ThreadPool};
use crate::threat::Board;

/// The node limit of the VCF search at the root.
const ROOT_VCF_NODES: u64 = 100_000;
/// A thread's vote weighs its depth, times its lead in centipawns over the lowest score plus this.
const VOTE_BASE: Value = 60;

/// The threads besides the caller's. They are kept between searches, because a new thread can wait
/// milliseconds for a core.
pub struct Helpers {
    pool: ThreadPool,
    /// Each has its own, so that the threads order their moves differently.
    histories: Vec<Mutex<History>>,
}

impl Helpers {
    /// Starts up to `count` threads, leaving `reserved` bytes free.
    pub fn new(count: usize, reserved: usize) -> Option<Self> {
        let pool = threads::pool(count, reserved)?;
        let histories = (0..pool.current_num_threads()).map(|_| History::new().into()).collect();
        Some(Self { pool, histories })
    }

    pub fn count(&self) -> usize {
        self.histories.len()
    }

    pub fn clear(&mut self) {
        self.histories.fill_with(|| History::new().into());
    }
}

/// What the threads of one search share.
pub struct SharedSearch<'a> {
    request: Request<'a>,
    board: Board<'a>,
    tt: &'a TranspositionTable,
    /// By helper: the root moves of its last finished iteration.
    results: Mutex<BTreeMap<usize, Root>>,
    helper_nodes: AtomicU64,
    finished: AtomicBool,
}

impl<'a> SharedSearch<'a> {
    pub fn new(request: Request<'a>, board: Board<'a>, tt: &'a TranspositionTable) -> Self {
        let (results, helper_nodes, finished) = Default::default();
        Self { request, board, tt, results, helper_nodes, finished }
    }

    /// Searches on this thread and on each of `helpers`, and returns the best line.
    pub fn search(
        &self,
        history: &mut History,
        helpers: Option<&Helpers>,
        observer: &mut dyn Observer,
        started: Instant,
    ) -> Info {
        let Some(Helpers { pool, histories }) = helpers else {
            return self.run_main(history, observer, started, |_| {});
        };
        pool.in_place_scope(|scope| {
            self.run_main(history, observer, started, |root| {
                let root = root.clone();
                scope.spawn_broadcast(move |_, thread| {
                    let index = thread.index();
                    self.run_helper(index, &mut lock(&histories[index]), root.clone());
                });
            })
        })
    }

    /// `start_helpers` starts the helper threads, unless the VCF search has decided the root.
    fn run_main(
        &self,
        history: &mut History,
        observer: &mut dyn Observer,
        started: Instant,
        start_helpers: impl FnOnce(&Root),
    ) -> Info {
        let Request { limits, purpose, .. } = self.request;
        let _stop_helpers = StopOnDrop(&self.finished);
        let observer = RefCell::new(observer);
        let mut time_manager = TimeManager::new(limits, self.board.empty_count());
        let node_limit = limits.node_budget(self.board.position().rules()).unwrap_or(u64::MAX);
        let mut main_thread = MainThread {
            shared: self,
            observer: &observer,
            started,
            hard_limit: time_manager.hard_limit,
            node_limit,
        };
        let mut worker = self.worker(history, &mut main_thread);
        let mut root = Root::new(&mut worker, self.request);

        let info = |line: &RootMove, rank, own_nodes| Info {
            depth: line.depth,
            score: score::to_score(line.value),
            nodes: own_nodes + self.helper_nodes.load(Relaxed),
            time: started.elapsed(),
            rank,
            pv: line.pv(),
        };
        let report = |root: &Root, own_nodes| {
            let lines = root.lines().iter().zip(1..);
            for (line, rank) in lines.take_while(|&(line, rank)| rank == 1 || line.depth > 0) {
                observer.borrow_mut().report(&info(line, rank, own_nodes));
            }
        };
        let stops_if_forced = purpose == Purpose::Play
            && (limits.is_unset() || limits.is_timed() && !limits.infinite);
        let vcf_nodes = time_manager.hard_limit.map_or(u64::MAX, |time| time.as_micros() as u64);
        let vcf_nodes = vcf_nodes.min(node_limit / 4).min(ROOT_VCF_NODES);

        let deepen = || {
            root.search_vcf(&mut worker, vcf_nodes)?;
            if purpose == Purpose::Vct {
                return root.search_vct(&mut worker, &mut Vct::alone(self.board.turn()));
            } else if !root.is_decisive() {
                start_helpers(&root);
            }
            // In games, the VCT search costs about 24 Elo more than it gains.
            let mut vct = (purpose != Purpose::Play).then(|| Vct::new(self.board.turn()));
            for depth in 1..=self.last_depth() {
                root.deepen(&mut worker, depth)?;
                if let Some(vct) = &mut vct {
                    root.search_vct(&mut worker, vct)?;
                }
                root.prefer_stubborn_defence(&mut worker);
                root.add_replies(&mut worker);
                report(&root, worker.nodes);
                let best = &root.lines()[0];
                time_manager.record(best.cell, best.value, best.nodes * 100 / worker.nodes.max(1));
                if root.is_decisive()
                    || stops_if_forced && root.is_forced()
                    || time_manager.is_spent(started.elapsed())
                {
                    break;
                }
            }
            Ok(())
        };
        let is_unfinished = deepen().is_err();
        if is_unfinished {
            root.order_unfinished_lines();
            worker.return_to_root();
        }
        let elected = self.elected(&root);
        if is_unfinished || elected.is_some() {
            root = elected.unwrap_or(root);
            root.add_replies(&mut worker);
            report(&root, worker.nodes);
        }
        info(&root.lines()[0], 1, worker.nodes)
    }

    fn run_helper(&self, index: usize, history: &mut History, mut root: Root) {
        let mut helper = HelperThread { shared: self, counted: 0 };
        let mut worker = self.worker(history, &mut helper);
        for depth in 1..=self.last_depth() {
            if root.deepen(&mut worker, depth).is_err() {
                return;
            }
            root.prefer_stubborn_defence(&mut worker);
            lock(&self.results).insert(index, root.clone());
            if root.is_decisive() {
                return self.finished.store(true, Relaxed);
            }
        }
    }

    /// A helper's result that should replace the main thread's `own`: a proof, or else a search at
    /// least as deep whose move has won the vote.
    fn elected(&self, own: &Root) -> Option<Root> {
        let results = lock(&self.results);
        let [best, others @ ..] = own.lines() else { unreachable!("the root has a move") };
        if own.is_decisive() {
            return None;
        } else if let Some(proof) = results.values().find(|root| root.is_decisive()) {
            return Some(proof.clone());
        }
        let ballots = || results.values().map(|root| &root.lines()[0]).chain([best]);
        let lowest = ballots().map(|line| line.value).min()?;
        let weight =
            |line: &RootMove| i64::from(line.value - lowest + VOTE_BASE) * i64::from(line.depth);
        let votes = |cell| ballots().filter(|line| line.cell == cell).map(weight).sum::<i64>();
        let deep = results
            .values()
            .filter(|root| others.is_empty() && root.lines()[0].depth >= best.depth);
        let winner = deep.max_by_key(|root| votes(root.lines()[0].cell))?;
        (votes(winner.lines()[0].cell) > votes(best.cell)).then(|| winner.clone())
    }

    fn worker<'w>(
        &'w self,
        history: &'w mut History,
        stop_check: &'w mut dyn StopCheck,
    ) -> Worker<'w> {
        let recent_moves = self.request.game.recent_moves();
        let mut worker = Worker::new(
            self.board.clone(),
            recent_moves,
            &self.request.model.weights,
            self.tt,
            history,
            stop_check,
        );
        worker.allows_pass = self.request.allows_pass;
        worker
    }

    fn last_depth(&self) -> u32 {
        let useful = exact_depth(self.board.position()).unwrap_or(Limits::MAX_DEPTH);
        self.request.limits.depth.map_or(useful, |depth| depth.clamp(1, useful))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics with the lock")
}

/// Stops the helpers when the main thread is done, even if its observer panics.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

struct MainThread<'a, 'o> {
    shared: &'a SharedSearch<'a>,
    observer: &'a RefCell<&'o mut dyn Observer>,
    started: Instant,
    hard_limit: Option<Duration>,
    node_limit: u64,
}

impl StopCheck for MainThread<'_, '_> {
    fn check(&mut self, nodes: u64) -> Result<u64, Stopped> {
        let left = self.node_limit.saturating_sub(nodes + self.shared.helper_nodes.load(Relaxed));
        // Always search the first few nodes: they take no time, and avoid the worst blunders.
        let may_interrupt = nodes > 0;
        let is_late =
            || self.hard_limit.is_some_and(|hard_limit| self.started.elapsed() >= hard_limit);
        if self.shared.finished.load(Relaxed)
            || left == 0
            || may_interrupt && (is_late() || self.observer.borrow_mut().should_stop())
        {
            return Err(Stopped);
        }
        Ok(nodes + left.min(CHECK_INTERVAL))
    }
}

struct HelperThread<'a> {
    shared: &'a SharedSearch<'a>,
    counted: u64,
}

impl StopCheck for HelperThread<'_> {
    fn check(&mut self, nodes: u64) -> Result<u64, Stopped> {
        self.shared.helper_nodes.fetch_add(nodes - self.counted, Relaxed);
        self.counted = nodes;
        if self.shared.finished.load(Relaxed) {
            return Err(Stopped);
        }
        Ok(nodes + CHECK_INTERVAL)
    }
}
