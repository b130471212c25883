//! `inarow selfplay`: seeded games of the engine against itself, to train on.

mod adjudication;
mod file;

use std::collections::HashSet;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;

pub use self::adjudication::Adjudicator;
pub use self::file::{MoveRecord, Origin, PlayedGame, RULES, packed, read};
use super::jobs;
use super::openings::{self, Balance};
use crate::engine::{self, Engine, Grade, Level, Rng};
use crate::eval::WeightSource;
use crate::game::{Color, Outcome, Rules};
use crate::platform::Shard;
use crate::search::{Limits, Score};

/// One move in N is played by a weak level. The games then also hold the kind of position that a
/// search meets off its principal variation.
const EXPLORATION_ODDS: u64 = 12;
const EXPLORATION_LEVEL: Level = Level::Graded(Grade::new(3).unwrap());

/// A run of games, numbered from 0. Each depends only on the run and its number.
pub struct Run {
    /// Played in rotation.
    pub rules: Vec<Rules>,
    pub games: u64,
    pub nodes: u32,
    pub seed: u64,
    pub weights: WeightSource,
}

impl Run {
    /// Appends to the file at `path` those games of `shard` that are not in it.
    pub fn extend(&self, path: &Path, shard: Shard, concurrency: usize) -> Result<()> {
        let mut present = HashSet::new();
        let mut writer = file::Writer::open(path, |game| present.extend([game.origin]))?;
        let is_due = |&number: &u64| shard.owns(number) && !present.contains(&self.origin(number));
        let due: Vec<u64> = (0..self.games).filter(is_due).collect();
        let bar = jobs::progress_bar(due.len()).with_message("self-play");
        let new_worker = || {
            let mut engine = engine_for(self.nodes, &self.weights);
            move |number| play(engine.as_mut().map_err(|error| error.clone())?, self.origin(number))
        };
        jobs::run(&due, concurrency, new_worker, |game| {
            writer.append(&game)?;
            bar.inc(1);
            Ok(ControlFlow::Continue(()))
        })?;
        bar.finish_and_clear();
        Ok(())
    }

    fn origin(&self, number: u64) -> Origin {
        Origin {
            rules: in_rotation(&self.rules, number),
            nodes: self.nodes,
            seed: self.seed,
            number,
        }
    }
}

/// The rules of game `number`, when those of `rotation` are played in turn.
pub fn in_rotation(rotation: &[Rules], number: u64) -> Rules {
    rotation[(number % rotation.len() as u64) as usize]
}

/// An engine for searches of `nodes`. Its transposition table is no larger than they can fill, so
/// that it stays in the CPU cache.
pub fn engine_for(nodes: u32, weights: &WeightSource) -> Result<Engine, engine::Error> {
    let mut engine = Engine::new();
    engine.set_hash((nodes as usize / 4000).clamp(1, engine.hash()))?;
    engine.set_weights(weights.clone());
    Ok(engine)
}

/// Plays the game that `origin` determines.
pub fn play(engine: &mut Engine, origin: Origin) -> Result<PlayedGame> {
    let Origin { rules, nodes, seed, number } = origin;
    let mut rng = Rng::for_job(seed, number);
    engine.set_seed(rng.seed());
    engine.set_level(EXPLORATION_LEVEL);
    let opening = openings::generate(engine, rules, Balance::for_self_play(nodes), &mut rng)?;
    engine.set_game(opening.clone());

    let limits = Limits::default().nodes(nodes.into());
    let mut records: Vec<MoveRecord> = Vec::new();
    let mut adjudicator = Adjudicator::default();
    let outcome = loop {
        let game = engine.game()?;
        if let Some(outcome) = game.outcome() {
            break outcome;
        } else if game.must_pass() {
            break play_out(engine, &limits)?;
        }
        let info = engine.search(&limits, &mut ())?;
        let (best, score) = (info.pv[0], info.score);
        let explores = matches!(score, Score::Cp(_)) && rng.below(EXPLORATION_ODDS) == 0;
        let played = if explores { engine.choose(&limits, &mut ())? } else { best };
        records.push(MoveRecord { best, played, score });
        engine.play(&[played])?;
        if let Some(outcome) = adjudicator.after(engine.game()?, score) {
            break outcome;
        }
    };
    Ok(PlayedGame { origin, opening: opening.moves().to_vec(), records, outcome })
}

/// Finishes a game in which black must pass, to get its result. The file format has no pass, so
/// these moves are not recorded.
fn play_out(engine: &mut Engine, limits: &Limits) -> Result<Outcome> {
    engine.set_level(Level::Max);
    loop {
        if let Some(outcome) = engine.game()?.outcome() {
            return Ok(outcome);
        }
        let action = engine.decide(limits, &mut ())?;
        engine.act(&[action])?;
    }
}

/// The results and the number of positions in some self-play files.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Totals {
    wins: [u64; 2],
    draws: u64,
    positions: usize,
}

impl Totals {
    pub fn of(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let mut totals = Self::default();
        read(paths, |game| {
            totals.positions += game.records.len();
            match game.outcome {
                Outcome::Win(color) => totals.wins[color] += 1,
                Outcome::Draw => totals.draws += 1,
            }
        })?;
        Ok(totals)
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([black, white], draws) = (Color::BOTH.map(|color| self.wins[color]), self.draws);
        write!(
            f,
            "games {} black {black} white {white} drawn {draws} positions {}",
            black + white + draws,
            self.positions
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn white_plays_on_after_a_pass() {
        let position = "5 6 5 renju xx.xxx/xxoxox/oxoxxo/ooooxx/xx.xxx black".parse().unwrap();
        let mut engine = Engine::new();
        engine.set_game(Game::from_position(position).unwrap());
        let outcome = play_out(&mut engine, &Limits::default()).unwrap();
        assert_eq!(outcome, Outcome::Win(Color::White));
    }
}
