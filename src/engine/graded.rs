//! Levels 1 to 10. They err as people do: they consider only a few moves that look natural, read
//! only a little way ahead, and at the lowest levels sometimes overlook a threat.

use super::Grade;
use super::dice::Dice;
use crate::eval::POLICY_DOUBLING;
use crate::game::Cell;
use crate::search::{Glance, Limits, Observer, Request, Searcher};

struct Skill {
    /// In how many of 100 cases a three goes unseen, whether to be blocked or to be made a four.
    misses_threes: u64,
    /// The same for the opponent's four.
    misses_fours: u64,
    /// In percent. The higher, the more often an unnatural move is considered.
    temperature: i32,
    /// How many moves are considered.
    breadth: usize,
    /// The budget for reading them; none if there is no choice.
    nodes: u64,
}

impl Skill {
    fn of(grade: Grade) -> Self {
        let (misses_threes, misses_fours, temperature, breadth, nodes) = match grade.number() {
            1 => (70, 15, 130, 1, 0),
            2 => (35, 4, 110, 1, 0),
            3 => (8, 0, 80, 1, 0),
            4 => (0, 0, 100, 2, 30),
            5 => (0, 0, 100, 3, 150),
            6 => (0, 0, 100, 5, 700),
            7 => (0, 0, 100, 8, 3_000),
            8 => (0, 0, 100, 12, 12_000),
            9 => (0, 0, 100, 18, 60_000),
            _ => (0, 0, 100, 30, 400_000),
        };
        Self { misses_threes, misses_fours, temperature, breadth, nodes }
    }

    /// The moves near the stones, or those left once the threats on the board have been seen, or overlooked.
    fn narrow(&self, glance: &Glance, dice: &mut Dice) -> Vec<(Cell, i32)> {
        let keep = |wanted: &dyn Fn(Cell) -> bool| {
            let kept: Vec<_> =
                glance.policy.iter().copied().filter(|&(cell, _)| wanted(cell)).collect();
            (!kept.is_empty()).then_some(kept)
        };
        let is_near = |cell| glance.nearby.contains(cell);
        let mut sees = |misses| dice.below(100) >= misses;
        // A double threat is left to be found like any other move.
        let win = glance
            .quick_win
            .filter(|win| win.plies == 1 || win.plies == 3 && sees(self.misses_threes / 2));
        let narrowed = win.and_then(|win| keep(&|cell| cell == win.cell)).or_else(|| {
            let (plies, replies) = glance.forced_replies.as_ref()?;
            let is_seen = sees(if *plies == 2 { self.misses_fours } else { self.misses_threes });
            keep(&|cell| {
                if is_seen {
                    replies.contains(cell)
                } else {
                    is_near(cell) && !replies.contains(cell)
                }
            })
        });
        narrowed.or_else(|| keep(&is_near)).unwrap_or_else(|| glance.policy.clone())
    }

    /// Up to `breadth` different moves, each drawn with the odds that its policy gives it.
    fn consider(&self, mut moves: Vec<(Cell, i32)>, dice: &mut Dice) -> Vec<Cell> {
        let mut drawn = Vec::new();
        while drawn.len() < self.breadth
            && let Some(best) = moves.iter().map(|&(_, policy)| policy).max()
        {
            let odds: Vec<u64> = moves
                .iter()
                .map(|(_, policy)| odds((best - policy) * 100 / self.temperature))
                .collect();
            drawn.push(moves.remove(dice.weighted(&odds)).0);
        }
        drawn
    }
}

/// The odds, out of 2^32, of a move whose policy is `shortfall` below the best; linear between halvings.
fn odds(shortfall: i32) -> u64 {
    let (halvings, rest) = (shortfall / POLICY_DOUBLING, shortfall % POLICY_DOUBLING);
    let whole = 1 << 32 >> halvings.min(32);
    whole - whole * rest as u64 / (2 * POLICY_DOUBLING as u64)
}

pub fn choose(
    grade: Grade,
    request: Request,
    searcher: &mut Searcher,
    dice: &mut Dice,
    observer: &mut dyn Observer,
) -> Cell {
    let skill = Skill::of(grade);
    let glance = searcher.glance(request.game, request.moves);
    let moves = skill.consider(skill.narrow(&glance, dice), dice);
    if moves.len() == 1 {
        return moves[0];
    }
    let budget = skill.nodes.min(Limits::default_nodes(request.game.rules()));
    // A budget that varies makes for different games even where every good move is considered.
    let budget = budget - dice.below(budget / 4);
    let limits = Limits {
        nodes: Some(request.limits.nodes.map_or(budget, |nodes| nodes.min(budget))),
        ..request.limits.clone()
    };
    searcher.run(Request { moves: &moves, limits: &limits, ..request }, observer).pv[0]
}
