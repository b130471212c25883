//! Iterative deepening, by a leader that reports and keeps the time, and any number of helpers.

use std::cell::RefCell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::claims::{Claims, Member};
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
    history: &'a History,
    /// The root as the first thread to finish the latest depth left it.
    deepest: Mutex<Option<Root>>,
    helper_nodes: AtomicU64,
    finished: AtomicBool,
}

impl<'a> Team<'a> {
    pub fn new(
        request: Request<'a>,
        board: Board<'a>,
        weights: &'a Weights,
        table: &'a Table,
        history: &'a History,
    ) -> Self {
        Self {
            request,
            board,
            weights,
            table,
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
        let Some(helpers) = helpers else { return self.lead(observer, started, |_| None) };
        let claims = &Claims::new();
        helpers.in_place_scope(|scope| {
            self.lead(observer, started, |root| {
                let root = root.clone();
                scope.spawn_broadcast(move |_, thread| {
                    self.help(Member { claims, number: thread.index() as u16 + 1 }, root.clone());
                });
                Some(Member { claims, number: 0 })
            })
        })
    }

    /// `call_helpers` is given the root, if its wins by fours leave it open.
    fn lead<'c>(
        &self,
        observer: &mut dyn Observer,
        started: Instant,
        call_helpers: impl FnOnce(&Root) -> Option<Member<'c>>,
    ) -> Info {
        let Request { moves, limits, purpose, .. } = self.request;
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
        let mut worker = self.worker(&mut leader);
        let mut root = Root::new(&mut worker, moves, limits.multipv.unwrap_or(1).max(1));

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

        let deepen = || {
            root.search_fours(&mut worker, fours_nodes)?;
            if !root.is_decided() {
                worker.member = call_helpers(&root);
            }
            let (mut depth, mut stable_depths) = (0, 0);
            while depth < self.last_depth() {
                let previous = root.lines()[0].cell();
                depth = self.deepen(&mut worker, &mut root, depth + 1)?;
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

    fn help(&self, member: Member, mut root: Root) {
        let mut helper = Helper { team: self, counted: 0 };
        let mut worker = self.worker(&mut helper);
        worker.member = Some(member);
        let mut depth = 0;
        while depth < self.last_depth()
            && !root.is_decided()
            && let Ok(reached) = self.deepen(&mut worker, &mut root, depth + 1)
        {
            depth = reached;
        }
    }

    /// Searches `root` to `depth`, unless another thread gets as far first: then it takes that
    /// thread's root. Returns the depth reached.
    fn deepen(&self, worker: &mut Worker, root: &mut Root, depth: u32) -> Result<u32, Stopped> {
        let searched = root.deepen(worker, depth);
        let Some(Member { claims, .. }) = worker.member else {
            return searched.map(|()| depth);
        };
        let mut deepest = self.deepest.lock().expect("no thread panics with the lock");
        let depth_done = claims.depth_done.load(Relaxed);
        if root.is_decided() || searched.is_ok() && depth > depth_done {
            // No deeper search can improve on a proof.
            let depth = if root.is_decided() { self.last_depth() } else { depth };
            *deepest = Some(root.clone());
            claims.depth_done.store(depth, Relaxed);
            Ok(depth)
        } else if let Some(deepest) = deepest.as_ref().filter(|_| depth_done >= depth) {
            root.clone_from(deepest);
            worker.return_to_root();
            Ok(depth_done)
        } else {
            Err(Stopped)
        }
    }

    fn worker<'w>(&'w self, supervisor: &'w mut dyn Supervisor) -> Worker<'w> {
        let recent_moves = self.request.game.recent_moves();
        Worker::new(
            self.board.clone(),
            recent_moves,
            self.weights,
            self.table,
            self.history,
            supervisor,
        )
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
        if self.team.finished.load(Relaxed)
            || left == 0
            || may_interrupt && (is_late() || self.observer.borrow_mut().should_stop())
        {
            // So that the leader stops again if it goes on from a helper's result.
            self.team.finished.store(true, Relaxed);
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
