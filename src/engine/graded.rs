//! Levels 1 to 10. They err as people do: they consider only a few moves that look natural, read
//! only a little way ahead, and at the lowest levels sometimes overlook a threat.

use super::level::Grade;
use super::rng::Rng;
use crate::eval::POLICY_DOUBLING;
use crate::game::Cell;
use crate::platform::memory::OutOfMemory;
use crate::search::{Limits, Observer, Request, Searcher};
use crate::threat::Board;

struct Skill {
    /// In how many of 100 cases a three goes unseen, whether to be blocked or to be made a four.
    misses_threes: u64,
    /// The same for the opponent's four.
    misses_fours: u64,
    /// The softmax temperature of the policy, in percent.
    temperature: i32,
    /// How many moves are considered.
    breadth: usize,
    /// The node budget for searching them; none if there is no choice.
    nodes: u64,
}

impl Skill {
    fn of(grade: Grade) -> Self {
        let (misses_threes, misses_fours, temperature, breadth, nodes) = match grade.number() {
            1 => (70, 15, 130, 1, 0),
            2 => (35, 4, 110, 1, 0),
            3 => (8, 0, 80, 1, 0),
            4 => (0, 0, 100, 2, 18),
            5 => (0, 0, 100, 3, 66),
            6 => (0, 0, 100, 5, 700),
            7 => (0, 0, 100, 8, 3_000),
            8 => (0, 0, 100, 12, 12_000),
            9 => (0, 0, 100, 18, 60_000),
            _ => (0, 0, 100, 30, 400_000),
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
            // With no reply that saves the game, it still blocks a part of the threat.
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

/// The nodes that `grade` spends on a move.
pub fn node_budget(grade: Grade) -> u64 {
    Skill::of(grade).nodes
}

/// The odds, out of 2^32, of a move whose policy is `gap_to_best` below the best; linear between halvings.
fn odds(gap_to_best: i32) -> u64 {
    let (halvings, rest) = (gap_to_best / POLICY_DOUBLING, gap_to_best % POLICY_DOUBLING);
    let whole = 1 << 32 >> halvings.min(32);
    whole - whole * rest as u64 / (2 * POLICY_DOUBLING as u64)
}

pub fn choose(
    grade: Grade,
    request: Request,
    searcher: &mut Searcher,
    rng: &mut Rng,
    observer: &mut dyn Observer,
) -> Result<Cell, OutOfMemory> {
    let skill = Skill::of(grade);
    let board = Board::new(&request.model.shape_tables, request.game.position());
    let policy = request.model.weights.tables.policy(&board, request.game.recent_moves());
    let policies: Vec<_> = request.moves.iter().map(|&cell| (cell, policy(cell))).collect();
    let moves = skill.consider(skill.narrow(&board, &policies, rng), rng);
    if moves.len() == 1 {
        return Ok(moves[0]);
    }
    let budget = skill.nodes.min(Limits::default_nodes(request.game.rules()));
    // A budget that varies makes for different games even where every good move is considered.
    let budget = budget - rng.below(budget / 4);
    let limits = Limits {
        nodes: Some(request.limits.nodes.map_or(budget, |nodes| nodes.min(budget))),
        ..request.limits.clone()
    };
    Ok(searcher.run(Request { moves: &moves, limits: &limits, ..request }, observer)?.pv[0])
}
