//! The flags that set up an engine.

use std::path::Path;

use anyhow::{Context, Result};
use clap::{Arg, Args};

use super::format::FormatFlag;
use super::weights::WeightsFlag;
use crate::engine::Engine;
use crate::protocol::{Setting, Style};

/// The options of `set`, and the first game.
#[derive(Args)]
pub struct Options {
    /// The game to start with, as after `newgame`: "3 3 3", "15 15 5 renju", "gomoku opening swap2"
    #[arg(long)]
    game: Option<String>,
    /// The playing strength: max, 1 (beginner) to 10, random or neighbour [default: max]
    #[arg(long)]
    level: Option<String>,
    /// The seed for random choices: a number, or random [default: 0]
    #[arg(long)]
    seed: Option<String>,
    /// How cells are written: zero, one, names or chess [default: zero]
    #[arg(long)]
    coords: Option<String>,
    /// How stones are drawn: classic or xo [default: classic]
    #[arg(long)]
    stones: Option<String>,
    /// How many threads search: 1 to 256 [default: 1]
    #[arg(long, value_name = "N")]
    pub threads: Option<String>,
    /// The size of the hash table: 1 to 65536 [default: 32]
    #[arg(long, value_name = "MEGABYTES")]
    hash: Option<String>,
    /// Whether `go` prints info lines: on or off [default: off]
    #[arg(long, num_args = 0..=1, default_missing_value = "on")]
    info: Option<String>,
    /// Whether info lines have a win rate: on or off [default: off]
    #[arg(long, num_args = 0..=1, default_missing_value = "on")]
    winrate: Option<String>,
    /// At level max, choose randomly among moves within this margin of the best: 0 to 1000
    /// [default: 0]
    #[arg(long, value_name = "CP")]
    variety: Option<String>,
    /// Whether to think on the opponent's time: on or off [default: off]
    #[arg(long, num_args = 0..=1, default_missing_value = "on")]
    ponder: Option<String>,
    /// Whether to keep an undone line as a variation when another move is played: on or off
    /// [default: off]
    #[arg(long, num_args = 0..=1, default_missing_value = "on")]
    branches: Option<String>,
    /// The book to play from and store analysis in, created if missing [default: off]
    #[arg(long, value_name = "FILE")]
    book: Option<String>,
    /// Whether analysis is stored in the book: on or off [default: on]
    #[arg(long, num_args = 0..=1, default_missing_value = "on")]
    remember: Option<String>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    weights: WeightsFlag,
}

impl Options {
    /// The files that these flags read.
    pub fn inputs(&self) -> Vec<&Path> {
        self.weights.path().into_iter().chain(self.book.as_deref().map(Path::new)).collect()
    }

    /// An engine configured by the flags.
    pub fn engine(&self) -> Result<(Engine, Style)> {
        let (mut engine, mut style) = (Engine::new(), self.format.style()?);
        engine.set_weights(self.weights.load()?);
        let flags = [
            ("level", &self.level),
            ("seed", &self.seed),
            ("coords", &self.coords),
            ("stones", &self.stones),
            ("threads", &self.threads),
            ("hash", &self.hash),
            ("info", &self.info),
            ("winrate", &self.winrate),
            ("variety", &self.variety),
            ("ponder", &self.ponder),
            ("branches", &self.branches),
            ("remember", &self.remember),
            ("book", &self.book),
        ];
        for (name, value) in flags {
            if let Some(value) = value {
                let applied = Setting::parse(name, value)
                    .and_then(|setting| setting.apply(&mut engine, &mut style));
                applied.with_context(|| format!("--{name}"))?;
            }
        }
        if let Some(game) = &self.game {
            engine.start_game(game.parse().context("--game")?);
            style = style.on(engine.game()?.rules());
        }
        Ok((engine, style))
    }
}

/// Hides the flags that matter only to a protocol session, and the `others`.
pub fn hiding(others: &'static [&str]) -> impl FnMut(Arg) -> Arg {
    move |flag| {
        let mut hidden = ["info", "winrate", "ponder", "branches"].iter().chain(others);
        if hidden.any(|name| flag.get_id() == name) { flag.hide(true) } else { flag }
    }
}
