//! Splits a problem into subproblems, which independent runs (*shards*) solve. The split guesses
//! the value and the moves of the *prover*, the side whose strategy the proof gives. A wrong guess
//! only leaves more work for the run that merges the shards' checkpoints.

use super::dfpn::{Context, Objective, Search};
use super::hypergraph::{Convention, DrawProspect, Subproblem};
use super::problem::Question;
use super::task::SolveScope;
use super::threads::ThreadData;
use super::worker::{Interrupted, Worker};
use crate::certificate::Goal;
use crate::game::{Cell, Color, Game, Outcome};

/// A subproblem is a position after this many moves by the prover's opponent.
const LEVELS: usize = 2;
/// The node limit of the search that guesses which side is ahead.
const LEAD_NODES: u64 = 100_000;

/// Deterministic, so that every shard gets the same list without communicating.
pub fn list_subproblems(
    context: &Context,
    data: &mut ThreadData,
    worker: &mut Worker,
) -> Result<Vec<Objective>, Interrupted> {
    let mut splitter = Splitter { context, data, worker, found: Vec::new() };
    let game = Game::from_position(context.root.clone()).expect("the game is not over at the root");
    for goal in Goal::of(splitter.likely_value()?) {
        if !Question::can_steal(context.root, goal.attacker) {
            splitter.split(&game, goal, LEVELS)?;
        }
    }
    Ok(splitter.found)
}

struct Splitter<'a, 'w> {
    context: &'a Context<'a>,
    data: &'a mut ThreadData,
    worker: &'a mut Worker<'w>,
    found: Vec<Objective>,
}

impl Splitter<'_, '_> {
    fn likely_value(&mut self) -> Result<Outcome, Interrupted> {
        let position = self.context.root;
        let may_win = |attacker| {
            self.data.hypergraph.draw_prospect(position, attacker) == DrawProspect::Unlikely
        };
        if !Color::BOTH.into_iter().any(may_win) {
            return Ok(Outcome::Draw);
        }
        let turn = position.turn();
        let is_behind = self.data.oracle.is_behind(turn, position, LEAD_NODES, self.worker)?;
        Ok(Outcome::Win(if is_behind { !turn } else { turn }))
    }

    fn split(&mut self, game: &Game, goal: Goal, levels: usize) -> Result<(), Interrupted> {
        if game.outcome().is_some() {
            return Ok(());
        }
        let line = game.history().to_vec();
        let objective = Objective { line, attacker: goal.attacker, scope: SolveScope::All };
        let (moves, levels) = match levels {
            0 => (Vec::new(), 0),
            _ if game.position().turn() == goal.prover() => {
                (Vec::from_iter(self.likely_move(game, goal, &objective)?), levels)
            }
            _ => (game.position().distinct(&game.legal_moves()), levels - 1),
        };
        if moves.is_empty() {
            self.found.push(objective);
        }
        moves.into_iter().try_for_each(|cell| {
            let mut next = game.clone();
            next.play(cell).map_or(Ok(()), |_| self.split(&next, goal, levels))
        })
    }

    /// The prover's move that the merging run will try first.
    fn likely_move(
        &mut self,
        game: &Game,
        goal: Goal,
        objective: &Objective,
    ) -> Result<Option<Cell>, Interrupted> {
        if goal.wins {
            return Search::new(self.context, objective, self.data, self.worker).likely_move();
        }
        let (position, attacker) = (game.position(), goal.attacker);
        let subproblem = Subproblem { position, attacker, convention: Convention::MakerBreaker };
        self.data.hypergraph.likely_block(subproblem, self.worker)
    }
}
