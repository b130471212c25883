//! Trains the network. Each epoch starts from the file that the last one wrote and from nothing
//! else, so a run that is killed and started again ends as one that was not.

mod epoch;
mod fit;
mod model;
mod samples;
mod vector;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::epoch::Epoch;
use self::model::Losses;
use super::games::read_games;
use crate::eval::NETWORK_K;
use crate::eval::network::{NetworkFile, Parameters, Progress};
use crate::eval::tables::Tables;
use crate::game::Outcome;
use crate::platform::{AtomicFile, files};
use crate::tools::jobs;
use crate::tools::selfplay::PlayedGame;

/// One game in this many is kept out of the fit, to judge it by.
const VALIDATION_ODDS: u32 = 32;

pub struct Run {
    pub games: Vec<PathBuf>,
    pub out: PathBuf,
    /// A network to start from.
    pub from: Option<PathBuf>,
    pub epochs: u32,
    pub threads: usize,
}

impl Run {
    /// Writes the network after each epoch, and its losses to `report`.
    pub fn train(&self, report: &mut impl Write) -> Result<()> {
        let mut games = read_games(&self.games)?;
        let other_k = games.iter().find(|game| game.origin.rules.k() != NETWORK_K);
        if let Some(game) = other_k {
            bail!("a network is for k = {NETWORK_K}, but there are games of {}", game.origin.rules);
        }
        // A draw's long run of level scores teaches the network to dismiss threats.
        games.retain(|game| game.outcome != Outcome::Draw);
        let start = match &self.from {
            Some(path) => read(path)
                .map(|file| file.parameters)
                .with_context(|| format!("--from: {}", path.display()))?,
            None => fit::random_start(),
        };
        let run = self.checksum(&games, &start);
        let unfinished = read(&self.out).ok().filter(|file| file.progress.run == run);
        let mut file = unfinished
            .unwrap_or(NetworkFile { progress: Progress { run, epochs: 0 }, parameters: start });

        let (validation, training): (Vec<_>, Vec<_>) =
            games.iter().partition(|game| is_held_out(game));
        let evaluate =
            |parameters: &Parameters<i16>| epoch::evaluate(parameters, &validation, self.threads);
        let before = evaluate(&file.parameters);
        ensure!(
            before.is_whole() && !training.is_empty(),
            "too few games to train on: {}, not counting draws",
            games.len()
        );
        writeln!(
            report,
            "games {} epoch {} validation {before}",
            games.len(),
            file.progress.epochs
        )?;

        let bar = jobs::progress_bar(self.epochs as usize * training.len());
        bar.set_position(u64::from(file.progress.epochs) * training.len() as u64);
        for number in file.progress.epochs..self.epochs {
            let epoch = Epoch { number, of: self.epochs, threads: self.threads };
            let losses: Losses;
            (file.parameters, losses) = epoch.learn(&file.parameters, &training, &bar);
            file.progress.epochs += 1;
            AtomicFile::replace(&self.out, &file.encode())
                .with_context(|| self.out.display().to_string())?;
            let (positions, held_out) = (losses.positions, evaluate(&file.parameters));
            bar.suspend(|| {
                writeln!(
                    report,
                    "epoch {} positions {positions} {losses} validation {held_out}",
                    number + 1
                )
            })?;
        }
        bar.finish_and_clear();
        Ok(())
    }

    /// Tells this run's files from those of any other.
    fn checksum(&self, games: &[PlayedGame], start: &Parameters<i16>) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.epochs.to_le_bytes());
        start.numbers().iter().for_each(|number| hasher.update(&number.to_le_bytes()));
        games.iter().for_each(|game| hasher.update(&game.encode()));
        hasher.finalize()
    }
}

/// It depends on the game alone, so that no later run is judged by games that an earlier one learned.
fn is_held_out(game: &PlayedGame) -> bool {
    crc32fast::hash(&game.encode()).is_multiple_of(VALIDATION_ODDS)
}

fn read(path: &Path) -> Result<NetworkFile> {
    let file = files::read(path)?;
    ensure!(Tables::decode(&file).is_err(), "these are tables, not a network");
    Ok(NetworkFile::decode(&file)?)
}
