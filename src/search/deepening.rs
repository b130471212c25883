//! Iterative deepening. The main thread reports and manages the time, and any helper threads search
//! beside it.

use std::cell::RefCell;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use super::abdada::{BusyHandle, BusyTable};
use super::history::History;
use super::limits::{Limits, Purpose, Request, Stopped, exact_depth};
use super::observer::{Info, Observer};
use super::root::{Root, RootMove};
use super::score;
use super::time::TimeManager;
use super::transposition::TranspositionTable;
use super::vct::Vct;
use super::worker::{CHECK_INTERVAL, StopCheck, Worker};
use crate::platform::Instant;
use crate::platform::threads::ThreadPool;
use crate::threat::Board;

/// The node limit of the VCF search at the root.
const ROOT_VCF_NODES: u64 = 100_000;

/// What the threads of one search share.
pub struct SharedSearch<'a> {
    request: Request<'a>,
    board: Board<'a>,
    tt: &'a TranspositionTable,
    history: &'a History,
    /// The root moves of the deepest iteration that any thread has finished.
    deepest: Mutex<Option<Root>>,
    helper_nodes: AtomicU64,
    finished: AtomicBool,
}

impl<'a> SharedSearch<'a> {
    pub fn new(
        request: Request<'a>,
        board: Board<'a>,
        tt: &'a TranspositionTable,
        history: &'a History,
    ) -> Self {
        Self {
            request,
            board,
            tt,
            history,
            deepest: Mutex::new(None),
            helper_nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        }
    }

    /// Searches on this thread and on each of `helpers`, and returns the best line.
    pub fn search(
        &self,
        helpers: Option<&ThreadPool>,
        observer: &mut dyn Observer,
        started: Instant,
    ) -> Info {
        let Some(helpers) = helpers else { return self.run_main(observer, started, |_| None) };
        let busy = &BusyTable::new();
        helpers.in_place_scope(|scope| {
            self.run_main(observer, started, |root| {
                let root = root.clone();
                scope.spawn_broadcast(move |_, thread| {
                    self.run_helper(
                        BusyHandle { busy, number: thread.index() as u16 + 1 },
                        root.clone(),
                    );
                });
                Some(BusyHandle { busy, number: 0 })
            })
        })
    }

    /// `start_helpers` starts the helper threads, unless the VCF search has decided the root.
    fn run_main<'c>(
        &self,
        observer: &mut dyn Observer,
        started: Instant,
        start_helpers: impl FnOnce(&Root) -> Option<BusyHandle<'c>>,
    ) -> Info {
        let Request { limits, purpose, .. } = self.request;
        let _stop_helpers = StopOnDrop(&self.finished);
        let observer = RefCell::new(observer);
        let time_manager = TimeManager::new(limits, self.board.empty_count());
        let node_limit = limits.node_budget(self.board.position().rules()).unwrap_or(u64::MAX);
        let mut main_thread = MainThread {
            shared: self,
            observer: &observer,
            started,
            hard_limit: time_manager.hard_limit,
            node_limit,
        };
        let mut worker = self.worker(&mut main_thread);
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
                worker.handle = start_helpers(&root);
            }
            // In games, the VCT search costs about 24 Elo more than it gains.
            let mut vct = (purpose != Purpose::Play).then(|| Vct::new(self.board.turn()));
            let (mut depth, mut stable_depths) = (0, 0);
            while depth < self.last_depth() {
                let previous = root.lines()[0].cell;
                depth = self.deepen(&mut worker, &mut root, depth + 1)?;
                if let Some(vct) = &mut vct {
                    root.search_vct(&mut worker, vct)?;
                }
                root.prefer_stubborn_defence(&mut worker);
                root.add_replies(&mut worker);
                report(&root, worker.nodes);
                stable_depths =
                    if root.lines()[0].cell == previous { stable_depths + 1 } else { 0 };
                let node_share = (root.lines()[0].nodes * 100 / worker.nodes.max(1)) as u32;
                if root.is_decisive()
                    || stops_if_forced && root.is_forced()
                    || time_manager.is_spent(started.elapsed(), stable_depths, node_share)
                {
                    break;
                }
            }
            Ok(())
        };
        if let Err(Stopped) = deepen() {
            root.order_unfinished_lines();
            worker.return_to_root();
            root.add_replies(&mut worker);
            report(&root, worker.nodes);
        }
        info(&root.lines()[0], 1, worker.nodes)
    }

    fn run_helper(&self, handle: BusyHandle, mut root: Root) {
        let mut helper = HelperThread { shared: self, counted: 0 };
        let mut worker = self.worker(&mut helper);
        worker.handle = Some(handle);
        let mut depth = 0;
        while depth < self.last_depth()
            && !root.is_decisive()
            && let Ok(reached) = self.deepen(&mut worker, &mut root, depth + 1)
        {
            depth = reached;
        }
    }

    /// Searches `root` to `depth`, or adopts the result of a thread that gets there first. Returns
    /// the depth reached.
    fn deepen(&self, worker: &mut Worker, root: &mut Root, depth: u32) -> Result<u32, Stopped> {
        let searched = root.deepen(worker, depth);
        let Some(BusyHandle { busy, .. }) = worker.handle else {
            return searched.map(|()| depth);
        };
        let mut deepest = self.deepest.lock().expect("no thread panics with the lock");
        let depth_done = busy.depth_done.load(Relaxed);
        if root.is_decisive() || searched.is_ok() && depth > depth_done {
            // No deeper search can improve on a proof.
            let depth = if root.is_decisive() { self.last_depth() } else { depth };
            *deepest = Some(root.clone());
            busy.depth_done.store(depth, Relaxed);
            Ok(depth)
        } else if let Some(deepest) = deepest.as_ref().filter(|_| depth_done >= depth) {
            root.clone_from(deepest);
            worker.return_to_root();
            Ok(depth_done)
        } else {
            Err(Stopped)
        }
    }

    fn worker<'w>(&'w self, stop_check: &'w mut dyn StopCheck) -> Worker<'w> {
        let recent_moves = self.request.game.recent_moves();
        let mut worker = Worker::new(
            self.board.clone(),
            recent_moves,
            &self.request.model.weights,
            self.tt,
            self.history,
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
            // The main thread may adopt a helper's result and continue, and must then stop again.
            self.shared.finished.store(true, Relaxed);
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
