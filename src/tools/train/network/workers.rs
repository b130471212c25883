//! Data-parallel passes over a shuffle buffer of games.

use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;

use super::backprop::{Activations, Tensors};
use super::dataset::{Dataset, GameRef};
use super::losses::Losses;
use super::optimiser::Optimiser;
use super::samples::Samples;
use crate::eval::network::NetworkShape;
use crate::platform::threads::{self, ThreadPool};

/// The size of the shuffle buffer: the positions of this many games are in memory at a time.
pub const BUFFER_GAMES: usize = 4096;

/// One thread's share of the buffer, and of each batch.
struct Worker {
    samples: Samples,
    activations: Activations,
    gradient: Tensors,
    /// The sums of the heads' inputs over this batch.
    input_sums: Vec<f32>,
    losses: Losses,
}

pub struct Workers {
    workers: Vec<Worker>,
    /// `None` if the calling thread does all the work.
    pool: Option<ThreadPool>,
}

impl Workers {
    pub fn new(shape: NetworkShape, count: usize) -> Self {
        let worker = |_| Worker {
            samples: Samples::default(),
            activations: Activations::new(shape),
            gradient: Tensors::zeros(shape),
            input_sums: vec![0.0; shape.inputs()],
            losses: Losses::default(),
        };
        Self {
            workers: (0..count).map(worker).collect(),
            pool: (count > 1).then(|| threads::pool(count, 0)).flatten(),
        }
    }

    /// Fills the buffer, and returns the number of positions in it.
    pub fn load(&mut self, dataset: &Dataset, games: &[GameRef]) -> Result<usize> {
        let share = games.len().div_ceil(self.workers.len()).max(1);
        let loaded = self.each(|number, worker| {
            worker.samples.clear();
            let games = dataset.read(games.chunks(share).nth(number).unwrap_or_default())?;
            games.iter().for_each(|game| worker.samples.add(game));
            Ok(worker.samples.len())
        });
        loaded.into_iter().sum()
    }

    /// Trains on the buffer in `steps` batches. `lr_scale` is given the share of it that is done.
    pub fn train(
        &mut self,
        optimiser: &mut Optimiser,
        steps: usize,
        rng: &mut impl Rng,
        lr_scale: impl Fn(f32) -> f32,
    ) -> Losses {
        self.workers.iter_mut().for_each(|worker| worker.samples.shuffle(rng));
        for step in 0..steps {
            let weights = optimiser.weights();
            let counts =
                self.each(|_, Worker { samples, activations, gradient, input_sums, losses }| {
                    let [first, end] = [step, step + 1].map(|step| step * samples.len() / steps);
                    input_sums.fill(0.0);
                    for sample in (first..end).map(|index| samples.get(index)) {
                        activations.forward(weights, &sample);
                        input_sums
                            .iter_mut()
                            .zip(&activations.inputs)
                            .for_each(|(sum, input)| *sum += input);
                        activations.loss(weights.shape, &sample, losses);
                        activations.backward(weights, &sample, gradient);
                    }
                    end - first
                });
            let count = counts.iter().sum::<usize>().max(1) as f32;
            let mean = |input: usize| {
                self.workers.iter().map(|worker| worker.input_sums[input]).sum::<f32>() / count
            };
            let input_means = Vec::from_iter((0..weights.shape.inputs()).map(mean));
            self.workers.iter_mut().for_each(|worker| optimiser.accumulate(&mut worker.gradient));
            optimiser.step(&input_means, lr_scale(step as f32 / steps as f32));
        }
        self.take_losses()
    }

    /// The losses of `weights` on `games`.
    pub fn validate(
        &mut self,
        weights: &Tensors,
        dataset: &Dataset,
        games: &[GameRef],
    ) -> Result<Losses> {
        for games in games.chunks(BUFFER_GAMES) {
            self.load(dataset, games)?;
            self.each(|_, Worker { samples, activations, losses, .. }| {
                for sample in (0..samples.len()).map(|index| samples.get(index)) {
                    activations.forward(weights, &sample);
                    activations.loss(weights.shape, &sample, losses);
                }
            });
        }
        Ok(self.take_losses())
    }

    fn take_losses(&mut self) -> Losses {
        let mut total = Losses::default();
        self.workers.iter_mut().for_each(|worker| total += std::mem::take(&mut worker.losses));
        total
    }

    /// Calls `work` with each worker and its number, in parallel.
    fn each<T: Send>(&mut self, work: impl Fn(usize, &mut Worker) -> T + Sync) -> Vec<T> {
        let work = |(number, worker)| work(number, worker);
        match &self.pool {
            Some(pool) => {
                pool.install(|| self.workers.par_iter_mut().enumerate().map(work).collect())
            }
            None => self.workers.iter_mut().enumerate().map(work).collect(),
        }
    }
}
