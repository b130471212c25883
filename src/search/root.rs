//! The moves at the root, and the search of them to one depth.

use std::cmp::Reverse;

use super::claims::Job;
use super::fours::Scope;
use super::node::{Query, Searched};
use super::params::{self, Depth, EXACT_CELLS, PLY};
use super::score::{self, INFINITY, MAX_ESTIMATE, Value};
use super::selection::late_move_reduction;
use super::worker::{Stopped, Worker};
use crate::game::Cell;
use crate::threat::Threat;

/// From this depth on, a search starts with a narrow window.
const ASPIRATION_DEPTH: u32 = 4;

#[derive(Clone, Debug)]
pub struct RootMove {
    /// The move, and the play expected to follow.
    pub pv: Vec<Cell>,
    /// If decided it is a proof, and the move is not searched again.
    pub value: Value,
    pub depth: u32,
    /// Far from every stone, and so searched only if too few other moves are left.
    is_remote: bool,
    /// How far its policy is below the best; 0 once it has been the best move.
    surprise: i32,
}

impl RootMove {
    pub fn cell(&self) -> Cell {
        self.pv[0]
    }

    /// Its value as the `count`th move.
    fn search(&self, worker: &mut Worker, query: Query, count: usize) -> Searched {
        let is_exact = worker.board.empty_count() <= EXACT_CELLS + 1;
        let depth = query.depth - PLY;
        worker.make(self.cell())?;
        let value = if count == 1 {
            -worker.search::<true>(query.reversed(depth, false))?
        } else {
            let reduction =
                late_move_reduction(query.depth, count, self.surprise) - params::relief_at_root();
            worker.search_later_move::<true>(query, depth, if is_exact { 0 } else { reduction })?
        };
        worker.undo();
        Ok(value)
    }
}

/// The moves to choose among: wins first, then the open ones, best first, then losses.
#[derive(Clone)]
pub struct Root {
    moves: Vec<RootMove>,
    /// How many of them get exact values.
    line_count: usize,
}

impl Root {
    /// Orders `cells`, and scores those that the threats on the board decide.
    pub fn new(worker: &mut Worker, cells: &[Cell], line_count: usize) -> Self {
        let (estimate, recent) = (worker.estimate(), worker.recent_moves());
        let board = &worker.board;
        let forced = board.forced_replies();
        let quick_win = board.quick_win();
        let value = |cell| match (quick_win, &forced) {
            _ if board.threat(cell, board.turn()) == Threat::Five => score::win_at(1),
            (Some(win), _) if win.cell == cell => score::win_at(win.plies),
            (_, Some((plies, replies))) if !replies.contains(cell) => score::loss_at(*plies),
            _ => estimate,
        };
        let near = board.nearby_cells::<3, 4>();
        let centre = board.position().rules().centre();
        let is_near =
            |cell: Cell| near.contains(cell) || near.is_empty() && cell.distance(centre) <= 1;
        let policies = worker.evaluator.policies(board, recent, cells);
        let mut ordered: Vec<(Cell, i32)> = cells.iter().copied().zip(policies).collect();
        ordered.sort_by_cached_key(|&(cell, policy)| (Reverse(policy), cell.distance(centre)));
        let best_policy = ordered[0].1;
        let moves = ordered.into_iter().map(|(cell, policy)| {
            let value = value(cell);
            RootMove {
                pv: vec![cell],
                value,
                depth: score::is_decided(value).into(),
                is_remote: !is_near(cell),
                surprise: best_policy - policy,
            }
        });
        let mut root = Self { moves: moves.collect(), line_count: line_count.min(cells.len()) };
        root.regroup();
        root
    }

    /// The best moves, best first.
    pub fn lines(&self) -> &[RootMove] {
        &self.moves[..self.line_count]
    }

    /// Whether a deeper search can change none of the lines.
    pub fn is_decided(&self) -> bool {
        self.lines().iter().all(|line| score::is_decided(line.value))
    }

    /// Whether all moves but one are lost.
    pub fn is_forced(&self) -> bool {
        self.moves.get(1).is_none_or(|second| score::is_loss(second.value))
    }

    /// Proves what wins by fours it can within `nodes`.
    pub fn search_fours(&mut self, worker: &mut Worker, nodes: u64) -> Result<(), Stopped> {
        let fours =
            self.moves.iter().filter(|it| worker.board.makes_four(it.cell(), worker.board.turn()));
        let fours: Vec<Cell> =
            fours.filter(|it| !score::is_decided(it.value)).map(RootMove::cell).collect();
        // Short connected chains first: they are found at once, and end the game soonest.
        let connected = [2, 5, 12].map(|fours| Scope::connected(worker, fours, nodes / 4));
        for mut scope in connected.into_iter().chain([Scope::complete(worker, nodes)]) {
            for &cell in &fours {
                let index = self.index_of(cell);
                if self.is_decided() || score::is_decided(self.moves[index].value) {
                    continue;
                }
                if let Some(value) = worker.try_four::<true>(&mut scope, cell)? {
                    let pv = worker.frame().pv.clone();
                    self.moves[index] =
                        RootMove { pv, value, depth: 1, is_remote: false, surprise: 0 };
                    self.regroup();
                }
            }
        }
        Ok(())
    }

    /// Searches every line to `depth`. If stopped, the moves are still in the best order known.
    pub fn deepen(&mut self, worker: &mut Worker, depth: u32) -> Result<(), Stopped> {
        worker.root_depth = depth as usize;
        let mut done = Vec::new();
        let is_due = |line: &RootMove, done: &[Cell]| {
            !score::is_decided(line.value) && !done.contains(&line.cell())
        };
        while let Some(rank) = self.lines().iter().position(|line| is_due(line, &done)) {
            let searched = self.search_line(worker, rank, depth);
            done.push(self.moves[rank].cell());
            self.regroup();
            searched?;
        }
        self.moves[..self.line_count].sort_by_key(|line| Reverse(line.value));
        Ok(())
    }

    /// Finds the best of the moves from `rank` on, starting with a window round its last value.
    fn search_line(&mut self, worker: &mut Worker, rank: usize, depth: u32) -> Result<(), Stopped> {
        let mut width =
            if depth >= ASPIRATION_DEPTH { params::aspiration_window() } else { INFINITY };
        let (mut alpha, mut beta) =
            (self.moves[rank].value - width, self.moves[rank].value + width);
        loop {
            // Any loss fails low, and any win is searched with an open window.
            alpha = alpha.max(-MAX_ESTIMATE - 1);
            beta = if beta > MAX_ESTIMATE { INFINITY } else { beta };
            let query = Query { alpha, beta, depth: depth as Depth * PLY, expects_cut: false };
            let value = self.try_moves(worker, rank, query)?;
            width += width / 2;
            if score::is_decided(value) || alpha < value && value < beta {
                return Ok(());
            } else if value <= alpha {
                alpha = value - width;
                self.regroup();
            } else {
                beta = value + width;
            }
        }
    }

    /// Moves the best of the open moves from `rank` on to that place, and returns its value.
    fn try_moves(
        &mut self,
        worker: &mut Worker,
        rank: usize,
        mut query: Query,
    ) -> Result<Value, Stopped> {
        let ends_it = move |value| value >= query.beta || score::is_win(value);
        let (mut best, mut put_off) = (-INFINITY, Vec::new());
        for index in rank..self.moves.len() {
            let RootMove { value, is_remote, .. } = self.moves[index];
            if ends_it(best) || score::is_loss(value) || is_remote && !score::is_loss(best) {
                break;
            }
            let cell = self.moves[index].cell();
            if index > rank && worker.is_taken(cell, query.depth) {
                put_off.push(cell);
            } else {
                best = best.max(self.try_move(worker, rank, index, &mut query)?);
            }
        }
        for cell in put_off {
            if !ends_it(best) {
                best = best.max(self.try_move(worker, rank, self.index_of(cell), &mut query)?);
            }
        }
        Ok(best)
    }

    /// The value of the move at `index`. If it beats `alpha` it raises that, and goes to `rank`.
    fn try_move(
        &mut self,
        worker: &mut Worker,
        rank: usize,
        index: usize,
        query: &mut Query,
    ) -> Searched {
        let line = &mut self.moves[index];
        let (cell, depth) = (line.cell(), (query.depth / PLY) as u32);
        let job = worker.job(cell, query.depth);
        let value = Job::share(job, *query, || line.search(worker, *query, index - rank + 1))?;
        if value > query.alpha {
            worker.extend_pv(cell);
            let pv = worker.frame().pv.clone();
            *line = RootMove { pv, value, depth, is_remote: false, surprise: 0 };
            self.moves[rank..=index].rotate_right(1);
            query.alpha = value;
        } else if score::is_loss(value) {
            *line = RootMove { pv: vec![cell], value, depth, ..*line };
        }
        Ok(value)
    }

    fn index_of(&self, cell: Cell) -> usize {
        self.moves.iter().position(|it| it.cell() == cell).expect("it is one of the root's moves")
    }

    /// Restores the order of wins, open moves and losses; the open ones keep theirs.
    fn regroup(&mut self) {
        self.moves.sort_by_key(|it| match score::is_decided(it.value) {
            true => (Reverse(it.value), false),
            false => (Reverse(0), it.is_remote),
        });
    }
}
