//! Levels 1 to 10. They make human mistakes: they consider only a few natural moves, search only a
//! little, and at the lowest levels sometimes overlook a threat.
//!
//! A move depends only on the seed and the position. It shares no random numbers, table or threads
//! with other searches, and ignores the order of earlier moves.

use super::level::Grade;
use super::rng::Rng;
use crate::eval::POLICY_DOUBLING;
use crate::game::{Cell, Game, Position, Rule};
use crate::platform::memory::OutOfMemory;
use crate::search::{Limits, Observer, Request, Searcher};
use crate::threat::Board;

/// A level has its own transposition table, on top of `hash`, with about one slot per node.
const TABLE_BYTES_PER_NODE: u64 = 16;
const MIN_TABLE_BYTES: u64 = 64 << 10;
const MAX_TABLE_BYTES: u64 = 4 << 20;

struct Skill {
    /// The percentage of the opponent's threes that are overlooked. Its own are overlooked half as
    /// often.
    misses_threes: u64,
    /// The percentage of the opponent's fours that are overlooked.
    misses_fours: u64,
    /// The softmax temperature of the policy, in percent.
    temperature: i32,
    /// How many moves are considered.
    breadth: usize,
    /// The node budget for choosing among the moves considered.
    nodes: u64,
}

impl Skill {
    fn of(grade: Grade) -> Self {
        let (misses_threes, misses_fours, temperature, breadth, nodes) = match grade.number() {
            1 => (70, 15, 130, 1, 0),
            2 => (35, 4, 115, 1, 0),
            3 => (8, 0, 88, 1, 0),
            4 => (0, 0, 75, 2, 18),
            5 => (0, 0, 75, 3, 66),
            6 => (0, 0, 75, 5, 700),
            7 => (0, 0, 75, 8, 5_000),
            8 => (0, 0, 75, 12, 20_000),
            9 => (0, 0, 75, 18, 85_000),
            _ => (0, 0, 75, 30, 500_000),
        };
        Self { misses_threes, misses_fours, temperature, breadth, nodes }
    }

    /// The candidate moves, narrowed to the wins or the forced replies if this level notices the
    /// threat.
    fn narrow(&self, board: &Board, policies: &[(Cell, i32)], rng: &mut Rng) -> Vec<(Cell, i32)> {
        let keep = |wanted: &dyn Fn(Cell) -> bool| {
            let kept: Vec<_> = policies.iter().copied().filter(|&(cell, _)| wanted(cell)).collect();
            (!kept.is_empty()).then_some(kept)
        };
        if board.empty_count() == board.position().rules().cell_count() {
            return most_central(board.position(), policies);
        }
        let nearby = board.nearby_cells::<2, 3>();
        let is_near = |cell| nearby.contains(cell);
        let mut sees = |misses| rng.below(100) >= misses;
        // A double threat is left to be found like any other move.
        let win = board
            .quick_win()
            .filter(|win| win.plies == 1 || win.plies == 3 && sees(self.misses_threes / 2));
        let narrowed = win.and_then(|win| keep(&|cell| cell == win.cell)).or_else(|| {
            let (plies, replies) = board.forced_replies()?;
            let is_seen = sees(if plies == 2 { self.misses_fours } else { self.misses_threes });
            if !is_seen {
                return keep(&|cell| is_near(cell) && !replies.contains(cell));
            }
            // If no reply saves the game, still block part of the threat.
            keep(&|cell| replies.contains(cell))
                .or_else(|| keep(&|cell| Some(cell) == board.last_resort()))
        });
        narrowed.or_else(|| keep(&is_near)).unwrap_or_else(|| policies.to_vec())
    }

    /// Samples up to `breadth` moves from the policy, without replacement.
    fn consider(&self, mut moves: Vec<(Cell, i32)>, rng: &mut Rng) -> Vec<Cell> {
        let mut drawn = Vec::new();
        while drawn.len() < self.breadth
            && let Some(best) = moves.iter().map(|&(_, policy)| policy).max()
        {
            let odds: Vec<u64> = moves
                .iter()
                .map(|(_, policy)| odds((best - policy) * 100 / self.temperature))
                .collect();
            drawn.push(moves.remove(rng.weighted(&odds)).0);
        }
        drawn
    }
}

/// The candidates for the first move: the middle two or three rows and columns, or the centre in
/// renju. If none of those is allowed, the nearest cells that are.
fn most_central(position: &Position, policies: &[(Cell, i32)]) -> Vec<(Cell, i32)> {
    let rules = position.rules();
    // Measured in half cells, because the middle of an even side lies between two cells.
    let off_centre = |&(cell, _): &(Cell, i32)| {
        (2 * cell.row() + 1).abs_diff(rules.rows()).max((2 * cell.col() + 1).abs_diff(rules.cols()))
    };
    let least_reach = if rules.rule() == Rule::Renju { 0 } else { 2 };
    let reach = policies.iter().map(off_centre).min().unwrap_or(0).max(least_reach);
    policies.iter().copied().filter(|it| off_centre(it) <= reach).collect()
}

/// An empty single-threaded searcher for one move at `grade`.
pub fn fresh_searcher(grade: Grade) -> Searcher {
    let bytes = TABLE_BYTES_PER_NODE * node_budget(grade);
    Searcher::new(bytes.clamp(MIN_TABLE_BYTES, MAX_TABLE_BYTES) as usize)
}

/// The position of `game` without its history, because the policy would use the last two moves.
pub fn without_history(game: &Game) -> Game {
    Game::from_position(game.position().clone()).expect("a game has at most one winner")
}

/// The nodes that `grade` spends on a move.
pub fn node_budget(grade: Grade) -> u64 {
    Skill::of(grade).nodes
}

/// The sampling weight, out of 2^32, of a move whose policy is `gap_to_best` below the best. It
/// approximates an exponential by linear pieces.
fn odds(gap_to_best: i32) -> u64 {
    let (halvings, rest) = (gap_to_best / POLICY_DOUBLING, gap_to_best % POLICY_DOUBLING);
    let whole = 1 << 32 >> halvings.min(32);
    whole - whole * rest as u64 / (2 * POLICY_DOUBLING as u64)
}

pub fn choose(
    grade: Grade,
    request: Request,
    rng: &Rng,
    observer: &mut dyn Observer,
) -> Result<Cell, OutOfMemory> {
    let (skill, game) = (Skill::of(grade), &without_history(request.game));
    let rng = &mut rng.for_position(game.position());
    let board = Board::new(&request.model.shape_tables, game.position());
    let policy = request.model.weights.tables.policy(&board, game.recent_moves());
    let policies: Vec<_> = request.moves.iter().map(|&cell| (cell, policy(cell))).collect();
    let moves = skill.consider(skill.narrow(&board, &policies, rng), rng);
    if moves.len() == 1 {
        return Ok(moves[0]);
    }
    let budget = skill.nodes.min(Limits::default_nodes(game.rules()));
    // A random budget varies the games even when every good move is considered.
    let budget = budget - rng.below(budget / 4);
    let limits = Limits {
        nodes: Some(request.limits.nodes.map_or(budget, |nodes| nodes.min(budget))),
        ..request.limits.clone()
    };
    let request = Request { game, moves: &moves, limits: &limits, ..request };
    Ok(fresh_searcher(grade).run(request, observer)?.pv[0])
}
