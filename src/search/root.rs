//! The root moves, and one iteration over them with aspiration windows and MultiPV.

use std::cmp::Reverse;

use super::limits::{Purpose, Request, Stopped};
use super::move_picker::PickedMove;
use super::node::late_move_reduction;
use super::params::{self, Depth, EXACT_CELLS, PLY};
use super::score::{self, INFINITY, MAX_EVAL, Value, Window};
use super::vcf::VcfLimits;
use super::vct::Vct;
use super::worker::Worker;
use crate::game::Cell;
use crate::threat::ThreatLevel;

/// Aspiration windows are used from this depth on.
const ASPIRATION_DEPTH: u32 = 4;

#[derive(Clone, Debug)]
pub struct RootMove {
    pub cell: Cell,
    /// The rest of the principal variation. Most moves have none, and so allocate nothing.
    continuation: Vec<Cell>,
    /// A decisive value is a proof, and the move is not searched again.
    pub value: Value,
    pub depth: u32,
    /// The nodes spent on it in all iterations.
    pub nodes: u64,
    /// Far from every stone, and so searched only if too few other moves are left.
    is_remote: bool,
    /// How far its policy is below the best; 0 once it has been the best move.
    neg_log_policy: i32,
}

impl RootMove {
    pub fn pv(&self) -> Vec<Cell> {
        [&[self.cell], &self.continuation[..]].concat()
    }

    /// Records a new best move or a win. `pv` starts with this move.
    fn set_line(&mut self, pv: &[Cell], value: Value, depth: u32) {
        // A move that fails high has no line yet, so keep its line from the last iteration.
        let continuation = match &pv[1..] {
            [] if !score::is_decisive(value) => std::mem::take(&mut self.continuation),
            rest => rest.to_vec(),
        };
        *self = Self { continuation, value, depth, is_remote: false, neg_log_policy: 0, ..*self };
    }

    /// Sorts wins before undecided moves, remote ones last among those, and then losses.
    fn sort_key(&self) -> (Reverse<Value>, bool) {
        match score::is_decisive(self.value) {
            true => (Reverse(self.value), false),
            false => (Reverse(0), self.is_remote),
        }
    }

    /// Searches the move as the `count`th at the root.
    fn search(
        &self,
        worker: &mut Worker,
        window: Window,
        count: usize,
        reduces: bool,
    ) -> Result<Value, Stopped> {
        let depth = window.depth - PLY;
        worker.make(self.cell)?;
        let value = if count == 1 {
            -worker.search::<true>(window.negated(depth, false))?
        } else {
            let reduction = late_move_reduction(
                window.depth,
                count,
                self.neg_log_policy * params::lmr_root_policy() / 16,
            ) - params::lmr_root();
            worker.search_later_move::<true>(window, depth, if reduces { reduction } else { 0 })?
        };
        worker.undo();
        Ok(value)
    }
}

/// The root moves: proven wins first, then the undecided ones, best first, then proven losses.
#[derive(Clone)]
pub struct Root {
    moves: Vec<RootMove>,
    /// The MultiPV count: how many moves get exact values.
    line_count: usize,
    /// Whether late moves are reduced.
    reduces: bool,
    /// Late-move pruning: how many moves are searched for each line, once one of them does not lose.
    move_limit: u64,
}

impl Root {
    /// Orders the request's moves, and scores those that the threats on the board decide.
    pub fn new(worker: &mut Worker, request: Request) -> Self {
        let Request { moves: cells, limits, purpose, .. } = request;
        let leaf = worker.leaf_data(None);
        let (static_eval, recent) = (worker.static_eval(leaf), worker.recent_moves());
        let board = &worker.board;
        let forced = board.forced_replies();
        let quick_win = board.quick_win();
        let value = |cell| match (quick_win, &forced) {
            _ if board.threat(cell, board.turn()) == ThreatLevel::Five => score::win_at(1),
            (Some(win), _) if win.cell == cell => score::win_at(win.plies),
            (_, Some((plies, replies))) if !replies.contains(cell) => score::loss_at(*plies),
            _ => static_eval,
        };
        let near = board.nearby_cells::<3, 4>();
        let centre = board.position().rules().centre();
        let is_near =
            |cell: Cell| near.contains(cell) || near.is_empty() && cell.distance(centre) <= 1;
        let policies = worker.evaluator.policies(board, recent, cells);
        let best_policy = *policies.iter().max().expect("the root has a move");
        let mut moves = Vec::from_iter(cells.iter().zip(policies).map(|(&cell, policy)| {
            let value = value(cell);
            RootMove {
                cell,
                continuation: Vec::new(),
                value,
                depth: score::is_decisive(value).into(),
                nodes: 0,
                is_remote: !is_near(cell),
                neg_log_policy: best_policy - policy,
            }
        }));
        moves.sort_by_cached_key(|it| (it.sort_key(), it.neg_log_policy, it.cell.distance(centre)));
        let reduces = purpose != Purpose::Oracle && board.empty_count() > EXACT_CELLS + 1;
        let nodes = limits.nodes.filter(|_| reduces).unwrap_or(u64::MAX);
        Self {
            moves,
            line_count: limits.multipv.unwrap_or(1).clamp(1, cells.len()),
            reduces,
            move_limit: params::MIN_ROOT_MOVES + nodes / params::NODES_PER_ROOT_MOVE,
        }
    }

    /// The best moves, best first.
    pub fn lines(&self) -> &[RootMove] {
        &self.moves[..self.line_count]
    }

    /// Whether every line is a proven win or loss.
    pub fn is_decisive(&self) -> bool {
        self.lines().iter().all(|line| score::is_decisive(line.value))
    }

    /// Whether all moves but one are lost.
    pub fn is_forced(&self) -> bool {
        self.moves.get(1).is_none_or(|second| score::is_loss(second.value))
    }

    /// Sorts the lines after an unfinished iteration. The deeper search preferred the lines that it
    /// reached, so each older line's value is capped at the value of the line above it.
    pub fn order_unfinished_lines(&mut self) {
        let is_open = |line: &RootMove| !score::is_decisive(line.value);
        let first = self.lines().iter().take_while(|line| score::is_win(line.value)).count();
        let count = self.lines().iter().filter(|line| is_open(line)).count();
        let open = &mut self.moves[first..first + count];
        open.sort_by_key(|line| Reverse((line.depth, line.value)));
        let mut cap = INFINITY;
        for line in open {
            cap = cap.min(line.value);
            line.value = cap;
        }
    }

    /// Adds a reply to each line that has only one move.
    pub fn add_replies(&mut self, worker: &mut Worker) {
        for line in self.moves[..self.line_count].iter_mut().filter(|it| it.continuation.is_empty())
        {
            line.continuation = worker.likely_reply(line.cell, score::is_loss(line.value));
        }
    }

    /// In a lost position: of the moves that last longest, puts first the one that leaves the
    /// opponent the fewest ways to win.
    pub fn prefer_stubborn_defence(&mut self, worker: &mut Worker) {
        let (longest, board) = (self.moves[0].value, &mut worker.board);
        if score::is_loss(longest) {
            let ties = self.moves.iter().take_while(|it| it.value == longest).count();
            self.moves[..ties].sort_by_cached_key(|it| {
                board.make(it.cell);
                let wins = [
                    ThreatLevel::Five,
                    ThreatLevel::OpenFour,
                    ThreatLevel::FourThree,
                    ThreatLevel::DoubleThree,
                ];
                let ways = wins.map(|threat| board.threats(board.turn()).count(threat));
                board.undo();
                ways
            });
        }
    }

    /// Runs VCF searches from the root's fours, within about `nodes`.
    pub fn search_vcf(&mut self, worker: &mut Worker, nodes: u64) -> Result<(), Stopped> {
        let fours =
            self.moves.iter().filter(|it| worker.board.makes_four(it.cell, worker.board.turn()));
        let fours: Vec<Cell> =
            fours.filter(|it| !score::is_decisive(it.value)).map(|it| it.cell).collect();
        // Short connected chains first: they are found at once, and end the game soonest.
        let connected = [2, 5, 12].map(|fours| VcfLimits::connected(worker, fours, nodes / 4));
        for mut limits in connected.into_iter().chain([VcfLimits::complete(worker, nodes)]) {
            for &cell in &fours {
                let index = self.index_of(cell);
                if self.is_decisive() || score::is_decisive(self.moves[index].value) {
                    continue;
                }
                if let Some(value) = worker.vcf_try_four::<true>(&mut limits, cell)? {
                    self.moves[index].set_line(&worker.stack_entry().pv, value, 1);
                    self.sort_moves();
                }
            }
        }
        Ok(())
    }

    /// Runs the VCT search on the undecided moves, for its share of the nodes.
    pub fn search_vct(&mut self, worker: &mut Worker, vct: &mut Vct) -> Result<(), Stopped> {
        vct.resume(worker, |worker, vct, budget| {
            for cell in Vec::from_iter(self.moves.iter().map(|it| it.cell)) {
                let index = self.index_of(cell);
                let RootMove { value, neg_log_policy, .. } = self.moves[index];
                if !self.is_decisive()
                    && !score::is_decisive(value)
                    && let Some(value) =
                        worker.vct_try_threat(vct, PickedMove { cell, neg_log_policy }, budget)?
                {
                    self.moves[index].set_line(&[cell], value, worker.root_depth as u32);
                    self.sort_moves();
                }
            }
            Ok(self.is_decisive())
        })
    }

    /// Searches every line to `depth`. If stopped, the moves are still in the best order known.
    pub fn deepen(&mut self, worker: &mut Worker, depth: u32) -> Result<(), Stopped> {
        worker.root_depth = depth as usize;
        let mut done = Vec::new();
        let is_due = |line: &RootMove, done: &[Cell]| {
            !score::is_decisive(line.value) && !done.contains(&line.cell)
        };
        while let Some(rank) = self.lines().iter().position(|line| is_due(line, &done)) {
            let searched = self.search_line(worker, rank, depth);
            done.push(self.moves[rank].cell);
            self.sort_moves();
            searched?;
        }
        self.moves[..self.line_count].sort_by_key(|line| Reverse(line.value));
        Ok(())
    }

    /// Finds the best of the moves from `rank` on, in an aspiration window around its last value.
    fn search_line(&mut self, worker: &mut Worker, rank: usize, depth: u32) -> Result<(), Stopped> {
        let mut width =
            if depth >= ASPIRATION_DEPTH { params::aspiration_window() } else { INFINITY };
        let (mut alpha, mut beta) =
            (self.moves[rank].value - width, self.moves[rank].value + width);
        loop {
            // Any loss fails low, and any win is searched with an open window.
            alpha = alpha.max(-MAX_EVAL - 1);
            beta = if beta > MAX_EVAL { INFINITY } else { beta };
            let window = Window { alpha, beta, depth: depth as Depth * PLY, cut_node: false };
            let value = self.try_moves(worker, rank, window)?;
            width += width / 2;
            if score::is_decisive(value) || alpha < value && value < beta {
                return Ok(());
            } else if value <= alpha {
                alpha = value - width;
                self.sort_moves();
            } else {
                beta = value + width;
            }
        }
    }

    /// Searches the undecided moves from `rank` on, puts the best at `rank`, and returns its value.
    fn try_moves(
        &mut self,
        worker: &mut Worker,
        rank: usize,
        mut window: Window,
    ) -> Result<Value, Stopped> {
        let ends_it = move |value| value >= window.beta || score::is_win(value);
        let mut best = -INFINITY;
        for index in rank..self.moves.len() {
            let RootMove { value, is_remote, .. } = self.moves[index];
            let is_pruned = is_remote || (index - rank) as u64 >= self.move_limit;
            if ends_it(best) || score::is_loss(value) || is_pruned && !score::is_loss(best) {
                break;
            }
            best = best.max(self.try_move(worker, rank, index, &mut window)?);
        }
        Ok(best)
    }

    /// Searches the move at `index`. If it beats `alpha`, it raises `alpha` and moves up to `rank`.
    fn try_move(
        &mut self,
        worker: &mut Worker,
        rank: usize,
        index: usize,
        window: &mut Window,
    ) -> Result<Value, Stopped> {
        let line = &mut self.moves[index];
        let (cell, depth) = (line.cell, (window.depth / PLY) as u32);
        let nodes_before = worker.nodes;
        let value = line.search(worker, *window, index - rank + 1, self.reduces)?;
        line.nodes += worker.nodes - nodes_before;
        if value > window.alpha {
            worker.extend_pv(cell);
            line.set_line(&worker.stack_entry().pv, value, depth);
            self.moves[rank..=index].rotate_right(1);
            window.alpha = value;
        } else if score::is_loss(value) {
            *line = RootMove { continuation: Vec::new(), value, depth, ..*line };
        }
        Ok(value)
    }

    fn index_of(&self, cell: Cell) -> usize {
        self.moves.iter().position(|it| it.cell == cell).expect("it is one of the root's moves")
    }

    /// Restores the order of wins, undecided moves and losses. The sort is stable.
    fn sort_moves(&mut self) {
        self.moves.sort_by_key(RootMove::sort_key);
    }
}
