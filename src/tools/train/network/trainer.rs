//! A training run, and the state file from which a killed one resumes to the same bytes.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;
use nom::Parser;
use nom::number::complete::le_u32;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::dataset::{Dataset, GameRef};
use super::losses::Losses;
use super::optimiser::Optimiser;
use super::workers::{BUFFER_GAMES, Workers};
use crate::eval::container;
use crate::eval::network::{NetworkFile, NetworkShape, Parameters, Progress};
use crate::platform::{AtomicFile, files};

const MAGIC: &[u8; 3] = b"inT";
const VERSION: u8 = 1;
const SAVE_INTERVAL: Duration = Duration::from_secs(30);
/// About how many positions make a step.
const BATCH: usize = 2048;

/// The learning rate falls linearly from its peak to 0 over all the epochs.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: u32,
    /// Relative to the default.
    pub peak_learning_rate: f32,
}

/// The weights that a new trainer starts from.
pub enum Start {
    Random(NetworkShape),
    From(Parameters),
}

pub struct Trainer {
    optimiser: Optimiser,
    workers: Workers,
    pub progress: Progress,
    /// The shuffle buffers done in the current epoch.
    buffers: u32,
    state_path: PathBuf,
}

impl Trainer {
    pub fn new(start: &Start, state_path: &Path, threads: usize) -> Self {
        Self::with(
            match start {
                Start::Random(shape) => Optimiser::random(*shape),
                Start::From(parameters) => Optimiser::new(parameters),
            },
            state_path,
            threads,
        )
    }

    /// The trainer that was saved at `state_path`, if there is such a file.
    pub fn restore(state_path: &Path, threads: usize) -> Result<Option<Self>> {
        let restore = |file: Vec<u8>| {
            let (_, body) = container::open(MAGIC, VERSION, &file)?;
            let damaged = || anyhow!("the training state is damaged");
            let head = (NetworkShape::parse, le_u32, le_u32, le_u32).parse(body);
            let (rest, (shape, run, epochs, buffers)) = head.map_err(|_| damaged())?;
            let optimiser = Optimiser::restore(shape, rest).ok_or_else(damaged)?;
            let progress = Progress { run, epochs };
            anyhow::Ok(Self { progress, buffers, ..Self::with(optimiser, state_path, threads) })
        };
        match files::read(state_path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            file => file
                .map_err(Into::into)
                .and_then(restore)
                .map(Some)
                .with_context(|| state_path.display().to_string()),
        }
    }

    pub fn shape(&self) -> NetworkShape {
        self.optimiser.weights().shape
    }

    /// Starts the run that has this checksum, unless it is under way. The weights and the
    /// optimiser's state carry over.
    pub fn begin(&mut self, run: u32) {
        if self.progress.run != run {
            (self.progress, self.buffers) = (Progress { run, epochs: 0 }, 0);
        }
    }

    /// A generator that depends only on the run and the epoch.
    pub fn epoch_rng(&self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(
            u64::from(self.progress.run) << 32 | u64::from(self.progress.epochs),
        )
    }

    /// Trains on what is left of the current epoch, which is `games` in that order.
    pub fn epoch(
        &mut self,
        dataset: &Dataset,
        games: &[GameRef],
        schedule: Schedule,
        bar: &ProgressBar,
    ) -> Result<Losses> {
        let (mut losses, mut saved) = (Losses::default(), Instant::now());
        let (epoch, mut rng) = (self.progress.epochs as f32, self.epoch_rng());
        // A few games still get some tens of steps.
        let batch = BATCH.min(games.len());
        for (index, buffer) in games.chunks(BUFFER_GAMES).enumerate() {
            rng.jump();
            if index >= self.buffers as usize {
                let steps = self.workers.load(dataset, buffer)?.div_ceil(batch);
                let lr_scale = |part: f32| {
                    let done = ((index * BUFFER_GAMES) as f32 + part * buffer.len() as f32)
                        / games.len() as f32;
                    schedule.peak_learning_rate * (1.0 - (epoch + done) / schedule.epochs as f32)
                };
                losses +=
                    self.workers.train(&mut self.optimiser, steps, &mut rng.clone(), lr_scale);
                self.buffers += 1;
            }
            if saved.elapsed() >= SAVE_INTERVAL {
                self.save()?;
                saved = Instant::now();
            }
            bar.inc(buffer.len() as u64);
        }
        (self.progress.epochs, self.buffers) = (self.progress.epochs + 1, 0);
        self.save().map(|()| losses)
    }

    /// The losses on `games` of the network as it would be written.
    pub fn validate(&mut self, dataset: &Dataset, games: &[GameRef]) -> Result<Losses> {
        self.workers.validate(Optimiser::new(&self.optimiser.quantised()).weights(), dataset, games)
    }

    /// The number of positions in `games` that have a target.
    pub fn count_positions(&mut self, dataset: &Dataset, games: &[GameRef]) -> Result<usize> {
        games.chunks(BUFFER_GAMES).map(|games| self.workers.load(dataset, games)).sum()
    }

    pub fn network(&self) -> NetworkFile {
        NetworkFile { progress: self.progress, parameters: self.optimiser.quantised() }
    }

    fn with(optimiser: Optimiser, state_path: &Path, threads: usize) -> Self {
        let workers = Workers::new(optimiser.weights().shape, threads);
        Self {
            optimiser,
            workers,
            progress: Progress::default(),
            buffers: 0,
            state_path: state_path.to_owned(),
        }
    }

    fn save(&mut self) -> Result<()> {
        let position =
            [self.progress.run, self.progress.epochs, self.buffers].map(u32::to_le_bytes);
        let head = self.shape().to_bytes().into_iter().chain(position.into_iter().flatten());
        let file = container::wrap(MAGIC, VERSION, head.chain(self.optimiser.save()));
        AtomicFile::replace(&self.state_path, &file)
            .with_context(|| self.state_path.display().to_string())
    }
}
