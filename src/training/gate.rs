//! The gating match between two networks. It is played at fixed nodes, so its result does not
//! depend on the machine or on pauses.

use std::ops::Range;

use anyhow::Result;

use crate::engine::{Engine, Rng};
use crate::eval::WeightSource;
use crate::eval::network::Parameters;
use crate::game::{Color, Game, Move, Outcome, Rules};
use crate::search::Limits;
use crate::tools::openings::{self, Balance};
use crate::tools::selfplay::{Adjudicator, engine_for, in_rotation};
use crate::tools::statistics::Pairs;

/// Plays `pairs`, each one opening with both colours, and returns the first network's half points
/// from each.
pub fn gate(
    networks: [&Parameters; 2],
    rotation: &[Rules],
    pairs: Range<u64>,
    nodes: u32,
    seed: u64,
) -> Result<Vec<usize>> {
    let [first, second] = networks.map(|it| engine_for(nodes, &WeightSource::network(it)));
    let (mut engines, limits) = ([first?, second?], Limits::default().nodes(nodes.into()));
    let play_pair = |pair| {
        let opening = opening(&mut engines[1], rotation, nodes, seed, pair)?;
        let game =
            |first| Ok(half_points(play(&mut engines, &limits, opening.clone(), first)?, first));
        Color::BOTH.map(game).into_iter().sum()
    };
    pairs.map(play_pair).collect()
}

/// The Elo lead and its 95% error margin. `pairs` counts the pairs that gave 0 to 4 half points.
pub fn elo(pairs: [u32; 5]) -> (f64, f64) {
    // Adding half a pair to each count keeps the Elo finite after a one-sided match.
    Pairs(pairs.map(|count| f64::from(count) + 0.5)).elo().unwrap_or_default()
}

/// The opening of a match's `pair`, which a search of `nodes` finds level.
pub fn opening(
    engine: &mut Engine,
    rotation: &[Rules],
    nodes: u32,
    seed: u64,
    pair: u64,
) -> Result<Game> {
    let (rules, balance) =
        (in_rotation(rotation, pair), Balance { nodes: nodes.into(), margin: 100 });
    openings::generate(engine, rules, balance, &mut Rng::for_job(seed, pair))
}

pub fn half_points(outcome: Outcome, color: Color) -> usize {
    match outcome {
        Outcome::Win(winner) => 2 * usize::from(winner == color),
        Outcome::Draw => 1,
    }
}

/// The first of the `engines` has the colour `first`.
fn play(
    engines: &mut [Engine; 2],
    limits: &Limits,
    mut game: Game,
    first: Color,
) -> Result<Outcome> {
    let mut adjudicator = Adjudicator::default();
    engines.iter_mut().for_each(Engine::clear_hash);
    loop {
        if game.must_pass() {
            game.make(Move::Pass)?;
        }
        if let Some(outcome) = game.outcome() {
            return Ok(outcome);
        }
        let engine = &mut engines[usize::from(game.position().turn() != first)];
        engine.set_game(game.clone());
        let best = engine.search(limits, &mut ())?;
        game.play(best.pv[0])?;
        if let Some(outcome) = adjudicator.after(&game, best.score) {
            return Ok(outcome);
        }
    }
}
