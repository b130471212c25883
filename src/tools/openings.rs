//! Random openings that favour neither side.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, bail};

use super::jobs;
use crate::engine::{Engine, Rng};
use crate::game::{Cell, Game, Rules, notation};
use crate::search::{Limits, Score};

/// Some games have no balanced opening, so after this many tries we take the best so far.
const MAX_TRIES: usize = 200;

/// How balance is judged.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    pub nodes: u64,
    /// The greatest score, either way, that counts as balanced.
    pub margin: u32,
}

impl Balance {
    pub const FOR_MATCHES: Self = Self { nodes: 100_000, margin: 100 };

    /// For training games of `nodes` a move, which need less care.
    pub fn for_self_play(nodes: u32) -> Self {
        Self { nodes: u64::from(nodes).div_ceil(2), margin: 200 }
    }
}

/// An unfinished game of a few stones close together, anywhere on the board. Starts a new game in
/// `engine`.
pub fn generate(
    engine: &mut Engine,
    rules: Rules,
    balance: Balance,
    rng: &mut Rng,
) -> Result<Game> {
    let mut best = (u32::MAX, Game::new(rules));
    engine.new_game(rules);
    for _ in 0..MAX_TRIES {
        let game = random_opening(rules, rng);
        engine.set_game(game.clone());
        // Most tries are lopsided, which a much shorter search can tell.
        let mut imbalance = imbalance(engine, balance.nodes.div_ceil(16))?;
        if imbalance <= balance.margin.saturating_mul(2) {
            // Clear the hash, so that anyone who repeats the search gets the same score.
            engine.clear_hash();
            imbalance = self::imbalance(engine, balance.nodes)?;
        }
        if imbalance < best.0 {
            best = (imbalance, game);
        }
        if imbalance <= balance.margin {
            break;
        }
    }
    Ok(best.1)
}

/// Writes `count` different openings, one move string a line.
pub fn write(
    out: &mut impl Write,
    rules: Rules,
    count: usize,
    balance: Balance,
    seed: u64,
) -> Result<()> {
    const MAX_REPEATS: usize = 100;
    let (mut engine, mut rng) = (Engine::new(), Rng::for_job(seed, 0));
    let (mut seen, mut repeats) = (HashSet::new(), 0);
    let bar = jobs::progress_bar(count);
    while seen.len() < count {
        let game = generate(&mut engine, rules, balance, &mut rng)?;
        if !game.moves().is_empty() && seen.insert(game.position().clone()) {
            bar.suspend(|| writeln!(out, "{}", notation::move_string(game.moves())))?;
            bar.inc(1);
            repeats = 0;
        } else if repeats == MAX_REPEATS {
            bail!("only {} different openings were found for {rules}", seen.len());
        } else {
            repeats += 1;
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn random_opening(rules: Rules, rng: &mut Rng) -> Game {
    let cells: Vec<Cell> = rules.cells().collect();
    let max_stones = (cells.len() as u64 / 4).clamp(1, 2 * rules.k().min(5) as u64);
    let stones = max_stones - rng.below(max_stones * 3 / 4 + 1);
    let (anchor, radius) = (rng.pick(&cells), 2 + rng.below(3) as usize);
    let area: Vec<Cell> =
        cells.into_iter().filter(|cell| cell.distance(anchor) <= radius).collect();
    let mut game = Game::new(rules);
    for _ in 0..stones {
        if game.play(rng.pick(&area)).is_ok() && game.outcome().is_some() {
            game.undo();
        }
    }
    game
}

/// The magnitude of the score. A long forced result counts as less than a short one.
fn imbalance(engine: &mut Engine, nodes: u64) -> Result<u32> {
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    Ok(match engine.search(&limits, &mut ())?.score {
        Score::Cp(centipawns) => centipawns.unsigned_abs(),
        Score::Win(plies) | Score::Loss(plies) => u32::MAX - plies,
    })
}
