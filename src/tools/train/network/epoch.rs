//! One pass over the games, on several threads.

use std::thread;

use indicatif::ProgressBar;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::fit::Fit;
use super::model::{Losses, Model};
use super::samples::Samples;
use crate::eval::network::Parameters;
use crate::tools::selfplay::PlayedGame;

/// The positions of this many games are held in memory, and shuffled, at a time.
const POOL: usize = 4096;
/// About how many positions make a step.
const BATCH: usize = 2048;

pub struct Epoch {
    /// From 0.
    pub number: u32,
    pub of: u32,
    pub threads: usize,
}

/// What one thread works with.
struct Learner {
    samples: Samples,
    gradient: Model,
    losses: Losses,
}

impl Epoch {
    /// The parameters that `start` becomes, and the losses on the way.
    pub fn learn(
        &self,
        start: &Parameters<i16>,
        games: &[&PlayedGame],
        bar: &ProgressBar,
    ) -> (Box<Parameters<i16>>, Losses) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.number.into());
        let mut games = games.to_vec();
        games.shuffle(&mut random);
        let (mut fit, mut learners) = (Fit::new(start), learners(self.threads));
        // An epoch of very few steps would be lost when the parameters are rounded.
        let batch = BATCH.min(games.len());
        for (pool, done) in games.chunks(POOL).zip((0..).step_by(POOL)) {
            distribute(&mut learners, pool);
            learners.iter_mut().for_each(|learner| learner.samples.shuffle(&mut random));
            let count: usize = learners.iter().map(|learner| learner.samples.len()).sum();
            let steps = count.div_ceil(batch);
            for step in 0..steps {
                let model = fit.model();
                together(&mut learners, |_, Learner { samples, gradient, losses }| {
                    let [first, end] = [step, step + 1].map(|step| step * samples.len() / steps);
                    *losses += model.learn(samples, first..end, Some(gradient));
                });
                let part = (done + pool.len() * step / steps) as f32 / games.len() as f32;
                let lr_scale = 1.0 - (self.number as f32 + part) / self.of as f32;
                fit.step(learners.iter_mut().map(|learner| &mut learner.gradient), lr_scale);
            }
            bar.inc(pool.len() as u64);
        }
        (fit.rounded(), total(&learners))
    }
}

/// The losses of `parameters` on `games`.
pub fn evaluate(parameters: &Parameters<i16>, games: &[&PlayedGame], threads: usize) -> Losses {
    let (fit, mut learners) = (Fit::new(parameters), learners(threads));
    let model = fit.model();
    for pool in games.chunks(POOL) {
        distribute(&mut learners, pool);
        together(&mut learners, |_, Learner { samples, losses, .. }| {
            *losses += model.learn(samples, 0..samples.len(), None);
        });
    }
    total(&learners)
}

fn learners(count: usize) -> Vec<Learner> {
    let learner = |_| Learner {
        samples: Samples::default(),
        gradient: Model::zero(),
        losses: Losses::default(),
    };
    (0..count).map(learner).collect()
}

fn distribute(learners: &mut [Learner], games: &[&PlayedGame]) {
    let count = learners.len();
    together(learners, |number, learner| {
        learner.samples.clear();
        games.iter().skip(number).step_by(count).for_each(|game| learner.samples.add(game));
    });
}

/// Does `work` for each learner and its number, each on a thread.
fn together(learners: &mut [Learner], work: impl Fn(usize, &mut Learner) + Sync) {
    let (first, others) = learners.split_first_mut().expect("there is always one thread");
    thread::scope(|scope| {
        for (learner, number) in others.iter_mut().zip(1..) {
            let work = &work;
            scope.spawn(move || work(number, learner));
        }
        work(0, first);
    });
}

fn total(learners: &[Learner]) -> Losses {
    let mut total = Losses::default();
    learners.iter().for_each(|learner| total += learner.losses);
    total
}
