//! Puzzles: forced wins from the engine's own games, checked by the solver.

use anyhow::Result;

use crate::engine::{Engine, Rng};
use crate::game::{Cell, Game, Outcome, Rules};
use crate::search::Limits;
use crate::solve::{SolveScope, SolveTask, Unsolved};
use crate::tools::openings::{self, Balance};

/// The nodes per move in the games that are searched for a puzzle.
const GAME_NODES: u64 = 1_500;
const OPENINGS: Balance = Balance { nodes: 1_000, margin: 300 };
/// A position that needs more solver nodes than this is skipped.
const SOLVER_NODES: u64 = 20_000;
/// Limits a failed search for a puzzle to a few seconds, on any board.
const MAX_MOVES_PLAYED: usize = 5_000;

/// A win by fours (VCF) or threats (VCT) in `moves` moves of the winner, including the winning
/// stone.
#[derive(Clone, Copy)]
pub struct Goal {
    pub scope: SolveScope,
    pub moves: u32,
}

impl Goal {
    fn plies(self) -> u32 {
        2 * self.moves - 1
    }

    /// The moves that achieve the goal in the engine's position.
    pub fn solutions(self, engine: &mut Engine) -> Result<Vec<Cell>> {
        let task = SolveTask { scope: self.scope, every_move: true, ..SolveTask::default() };
        let moves =
            engine.solve(task, &Limits { depth: Some(self.plies()), ..Limits::default() })?.moves;
        let win = Ok(Outcome::Win(engine.game()?.position().turn()));
        Ok(moves.into_iter().filter(|&(_, value)| value == win).map(|(cell, _)| cell).collect())
    }

    /// A shortest winning line, with both sides' moves, up to the winning stone.
    pub fn line(self, engine: &mut Engine) -> Result<Vec<Cell>> {
        let task = SolveTask { scope: self.scope, shortest: true, ..SolveTask::default() };
        Ok(engine.solve(task, &Limits { depth: Some(self.plies()), ..Limits::default() })?.pv)
    }

    /// Whether the engine's position has a win of exactly this length. A puzzle about threats must
    /// also have no win by fours.
    fn fits(self, engine: &mut Engine) -> Result<bool> {
        let mut solve = |scope, depth: Option<u32>| {
            let task = SolveTask { scope, shortest: depth.is_some(), ..SolveTask::default() };
            engine.solve(task, &Limits { depth, nodes: Some(SOLVER_NODES), ..Limits::default() })
        };
        Ok((self.scope == SolveScope::Fours
            || solve(SolveScope::Fours, None)?.value == Err(Unsolved::Exhausted))
            && solve(self.scope, Some(self.plies()))?.pv.len() == self.plies() as usize)
    }

    /// Plays games until the winner of one has such a win, and leaves `engine` at that position.
    pub fn find(self, engine: &mut Engine, rules: Rules, rng: &mut Rng) -> Result<bool> {
        let mut played = 0;
        while played < MAX_MOVES_PLAYED {
            let game = play_out(engine, rules, rng)?;
            played += game.moves().len();
            let Some(Outcome::Win(winner)) = game.outcome() else { continue };
            for _ in 0..game.moves().len().min(6 * self.moves as usize) {
                engine.undo(1)?;
                if engine.game()?.position().turn() == winner && self.fits(engine)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn play_out(engine: &mut Engine, rules: Rules, rng: &mut Rng) -> Result<Game> {
    let opening = openings::generate(engine, rules, OPENINGS, rng)?;
    engine.set_game(opening);
    while engine.game()?.outcome().is_none() {
        let action = engine.decide(&Limits::default().nodes(GAME_NODES), &mut ())?;
        engine.act(&[action])?;
    }
    Ok(engine.game()?.clone())
}
