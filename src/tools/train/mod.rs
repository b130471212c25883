//! `inarow train`: fits the pattern tables to self-play games.

mod fit;
mod samples;
pub mod targets;
mod terms;

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use self::fit::{Fit, Sample};
use self::samples::Samples;
use self::terms::Terms;
use crate::eval::tables::features::FEATURE_COUNT;
use crate::eval::tables::{Table, Tables, VALUE_QUANTIZATION};
use crate::eval::{POLICY_DOUBLING, VALUE_SCALE};
use crate::game::Color;
use crate::tools::{jobs, selfplay};

/// One game in this many is held out for validation.
const VALIDATION_STEP: usize = 16;
const BATCH: usize = 2048;

/// Fits weights to the games in `paths`, reports the losses to `out`, and returns the weights file.
pub fn run(paths: &[impl AsRef<Path>], epochs: usize, out: &mut impl Write) -> Result<Vec<u8>> {
    let mut games = Vec::new();
    selfplay::read(paths, |game| games.push(game))?;
    // The order in a file depends on threads and shards, and the result must not.
    games.sort_by_cached_key(|game| {
        (game.origin.number, game.origin.seed, game.origin.nodes, game.origin.rules.to_string())
    });
    let by_colour = games.iter().any(|game| game.origin.rules.rule().restricts(Color::Black));

    let (mut training, mut validation) = (Samples::new(by_colour), Samples::new(by_colour));
    for (index, game) in games.iter().enumerate() {
        if index % VALIDATION_STEP == 0 { &mut validation } else { &mut training }.add(game);
    }
    let is_enough =
        |samples: &Samples| !samples.positions.is_empty() && !samples.choices.is_empty();
    ensure!(
        is_enough(&training) && is_enough(&validation),
        "{} games are too few to train on",
        games.len()
    );
    writeln!(
        out,
        "games {} positions {} choices {}",
        games.len(),
        training.positions.len(),
        training.choices.len()
    )?;

    let value_terms = Terms::for_value(by_colour);
    let value =
        train("value", &value_terms, &mut training.positions, &validation.positions, epochs, out)?;
    let policy_terms = Terms::for_policy(by_colour);
    let policy =
        train("policy", &policy_terms, &mut training.choices, &validation.choices, epochs, out)?;

    let (value_unit, policy_unit) =
        ((VALUE_SCALE * VALUE_QUANTIZATION) as f32, POLICY_DOUBLING as f32 / 2f32.ln());
    let whole = value
        .iter()
        .zip(&policy)
        .map(|(value, policy)| (value * value_unit + policy * policy_unit).round() as i16);
    let weights: Vec<i16> = whole.collect();
    let tables: Vec<Box<Table>> =
        weights.as_chunks::<FEATURE_COUNT>().0.iter().map(|table| Box::new(*table)).collect();
    Ok(Tables::encode(&tables))
}

/// The weight of each feature, in logits.
fn train<S: Sample>(
    name: &str,
    terms: &Terms,
    training: &mut [S],
    validation: &[S],
    epochs: usize,
    out: &mut impl Write,
) -> Result<Vec<f32>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut fit = Fit::new(terms, training.len());
    let steps = epochs * training.len().div_ceil(BATCH);
    let bar = jobs::progress_bar(steps);
    for epoch in 1..=epochs {
        training.shuffle(&mut random);
        let mut loss = 0.0;
        for batch in training.chunks(BATCH) {
            loss += fit.step(batch, 1.0 - bar.position() as f32 / steps as f32);
            bar.inc(1);
        }
        let (loss, held_out) =
            (loss / training.len() as f64, fit.loss(validation) / validation.len() as f64);
        bar.suspend(|| {
            writeln!(out, "{name} epoch {epoch} loss {loss:.5} validation {held_out:.5}")
        })?;
    }
    bar.finish_and_clear();
    Ok(fit.weights())
}
