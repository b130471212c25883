//! `inarow selfplay`: seeded games of the engine against itself, to train on.

mod file;

use std::collections::HashSet;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;

pub use self::file::{Decision, Origin, PlayedGame, read};
use super::jobs::{self, Shard};
use super::openings::{self, Balance};
use crate::engine::{Dice, Engine, Grade, Level};
use crate::eval::WeightSource;
use crate::game::{Color, Outcome, Rules};
use crate::search::{Limits, Score};

/// One move in this many is a weaker player's, so that the games also hold the kind of position
/// that a search meets off its main line.
const DETOUR_ODDS: u64 = 12;
const DETOUR_LEVEL: Level = Level::Graded(Grade::new(3).unwrap());
/// A game ends once a win is this near.
const PLAIN_WIN: u32 = 5;
/// A game is called drawn after this many level scores in a row.
const QUIET_PLIES: usize = 30;
const QUIET_SCORE: i32 = 30;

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
    /// Appends to the file at `path` those games of `shard` that it lacks.
    pub fn extend(&self, path: &Path, shard: Shard, concurrency: usize) -> Result<()> {
        let mut present = HashSet::new();
        let mut writer = file::Writer::open(path, |game| present.extend([game.origin]))?;
        let is_due = |&number: &u64| shard.owns(number) && !present.contains(&self.origin(number));
        let due: Vec<u64> = (0..self.games).filter(is_due).collect();
        let bar = jobs::progress_bar(due.len());
        let new_worker = || {
            let mut engine = Engine::new();
            engine.set_weights(self.weights.clone());
            move |number| play(&mut engine, self.origin(number))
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
        let rules = self.rules[(number % self.rules.len() as u64) as usize];
        Origin { rules, nodes: self.nodes, seed: self.seed, number }
    }
}

fn play(engine: &mut Engine, origin: Origin) -> Result<PlayedGame> {
    let Origin { rules, nodes, seed, number } = origin;
    let mut dice = Dice::for_job(seed, number);
    engine.set_seed(dice.seed());
    engine.set_level(DETOUR_LEVEL);
    let balance = Balance { nodes: u64::from(nodes).div_ceil(2), margin: 200 };
    let opening = openings::generate(engine, rules, balance, &mut dice)?;
    engine.set_game(opening.clone());

    let limits = Limits { nodes: Some(nodes.into()), ..Limits::default() };
    let mut decisions: Vec<Decision> = Vec::new();
    let outcome = loop {
        let game = engine.game()?;
        let is_quiet = |decision: &&Decision| matches!(decision.score, Score::Cp(cp) if cp.abs() <= QUIET_SCORE);
        if let Some(outcome) = game.outcome() {
            break outcome;
        } else if decisions.iter().rev().take_while(is_quiet).count() >= QUIET_PLIES {
            break Outcome::Draw;
        }
        let turn = game.position().turn();
        let info = engine.analyze(&limits, &mut ())?;
        let (best, score) = (info.pv[0], info.score);
        let takes_detour = matches!(score, Score::Cp(_)) && dice.below(DETOUR_ODDS) == 0;
        let played = if takes_detour { engine.choose(&limits, &mut ())? } else { best };
        decisions.push(Decision { best, played, score });
        engine.play(&[played])?;
        if matches!(score, Score::Win(plies) if plies <= PLAIN_WIN) {
            break Outcome::Win(turn);
        }
    };
    Ok(PlayedGame { origin, opening: opening.moves().to_vec(), decisions, outcome })
}

/// What some files hold.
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
            totals.positions += game.decisions.len();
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
