//! Random openings that favour neither side.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, bail};

use super::jobs;
use crate::engine::{Dice, Engine};
use crate::game::{Cell, Game, Rules, notation};
use crate::search::{Limits, Score};

/// After this many tries the best so far will do: some games have no balanced opening.
const MOST_TRIES: usize = 200;

/// How balance is judged.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    pub nodes: u64,
    /// The greatest score, either way, that counts as balanced.
    pub margin: u32,
}

impl Balance {
    pub const FOR_MATCHES: Self = Self { nodes: 100_000, margin: 100 };
}

/// An open game of a few stones close together, anywhere on the board. Starts a new game in `engine`.
pub fn generate(
    engine: &mut Engine,
    rules: Rules,
    balance: Balance,
    dice: &mut Dice,
) -> Result<Game> {
    let mut best = (u32::MAX, Game::new(rules));
    engine.new_game(rules);
    for _ in 0..MOST_TRIES {
        let game = scatter(rules, dice);
        engine.set_game(game.clone());
        // Most tries are lopsided, which a much shorter search can tell.
        let mut tilt = tilt(engine, balance.nodes.div_ceil(16))?;
        if tilt <= balance.margin.saturating_mul(2) {
            // From nothing, so that whoever repeats the search gets the same score.
            engine.forget();
            tilt = self::tilt(engine, balance.nodes)?;
        }
        if tilt < best.0 {
            best = (tilt, game);
        }
        if tilt <= balance.margin {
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
    const MOST_REPEATS: usize = 100;
    let (mut engine, mut dice) = (Engine::new(), Dice::for_job(seed, 0));
    let (mut seen, mut repeats) = (HashSet::new(), 0);
    let bar = jobs::progress_bar(count);
    while seen.len() < count {
        let game = generate(&mut engine, rules, balance, &mut dice)?;
        if !game.moves().is_empty() && seen.insert(game.position().clone()) {
            bar.suspend(|| writeln!(out, "{}", notation::move_string(game.moves())))?;
            bar.inc(1);
            repeats = 0;
        } else if repeats == MOST_REPEATS {
            bail!("only {} different openings were found for {rules}", seen.len());
        } else {
            repeats += 1;
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn scatter(rules: Rules, dice: &mut Dice) -> Game {
    let cells: Vec<Cell> = rules.cells().collect();
    let most_stones = (cells.len() as u64 / 4).clamp(1, 2 * rules.k().min(5) as u64);
    let stones = most_stones - dice.below(most_stones * 3 / 4 + 1);
    let (anchor, radius) = (dice.pick(&cells), 2 + dice.below(3) as usize);
    let area: Vec<Cell> =
        cells.into_iter().filter(|cell| cell.distance(anchor) <= radius).collect();
    let mut game = Game::new(rules);
    for _ in 0..stones {
        if game.play(dice.pick(&area)).is_ok() && game.outcome().is_some() {
            game.undo();
        }
    }
    game
}

/// How far from level the position is; a long forced result counts as less than a short one.
fn tilt(engine: &mut Engine, nodes: u64) -> Result<u32> {
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    Ok(match engine.analyze(&limits, &mut ())?.score {
        Score::Cp(estimate) => estimate.unsigned_abs(),
        Score::Win(plies) | Score::Loss(plies) => u32::MAX - plies,
    })
}
