//! `inarow match`: two engines play pairs of games, with our own rules as the referee.

mod book;
mod players;
mod referee;
mod results;
mod settings;
mod standings;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::book::Book;
pub use self::players::{Fault, Player};
use self::referee::Referee;
use self::results::Results;
pub use self::settings::{EngineConfig, Settings, TimeControl};
use self::standings::Standings;
use super::jobs;
use super::output::write_reply;
use super::statistics::Sprt;
use crate::platform::Shard;
use crate::protocol::Style;
use crate::protocol::native::reply::{Value, bare};

/// A match. Games are numbered from 0, and each pair shares an opening. The first engine has the
/// first seat in even-numbered games.
pub struct Match {
    pub settings: Settings,
    pub book: Book,
    pub games: u64,
    pub sprt: Option<Sprt>,
    pub results: Option<PathBuf>,
}

impl Match {
    /// Plays the games of `shard` that are not yet in the results file, and then reports on the
    /// whole file.
    pub fn run(
        &self,
        shard: Shard,
        concurrency: usize,
        style: Style,
        out: &mut impl Write,
    ) -> Result<()> {
        let mut results = Results::open(self.results.as_deref(), &self.settings)?;
        let mut standings = Standings::new(&self.settings, self.sprt);
        results.games().for_each(|game| standings.add(game));
        let is_due = |&number: &u64| {
            shard.owns(number / 2) && !results.has(number) && !standings.is_settled()
        };
        let due: Vec<u64> = (0..self.games).filter(is_due).collect();

        let bar = jobs::progress_bar(due.len());
        let new_referee = || {
            let mut referee = Referee::new(&self.settings, &self.book);
            move |number| referee.play(number)
        };
        jobs::run(&due, concurrency, new_referee, |game| {
            results.append(&game)?;
            standings.add(&game);
            if let Some(forfeit) = game.describe_forfeit(&self.settings) {
                bar.suspend(|| {
                    writeln!(out, "{}", bare("forfeit", Value::Text(forfeit)).progress(style))
                })?;
            }
            bar.set_message(standings.headline());
            bar.inc(1);
            Ok(if standings.is_settled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        bar.finish_and_clear();
        Ok(write_reply(standings.reply(), style, out)?)
    }
}

/// Reports on the results files of one match, counting each game once.
pub fn totals(
    paths: &[impl AsRef<Path>],
    sprt: Option<Sprt>,
    style: Style,
    out: &mut impl Write,
) -> Result<()> {
    let (settings, results) = Results::merge(paths)?;
    let mut standings = Standings::new(&settings, sprt);
    results.games().for_each(|game| standings.add(game));
    Ok(write_reply(standings.reply(), style, out)?)
}
