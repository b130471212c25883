//! Flags and value parsers that several subcommands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser as Within;
use clap::{Arg, Args, value_parser};

use crate::engine::Engine;
use crate::eval::WeightSource;
use crate::game::notation::coords::Coords;
use crate::game::notation::{self, MoveStringError};
use crate::game::{CELL_COUNT, Game, Rule, Rules};
use crate::platform::{Shard, files};
use crate::protocol::{Setting, Style};
use crate::record::{Selection, TextEncoding};
use crate::storage;
use crate::strategy::Strategy;
use crate::text::duration::{self, MILLISECOND, SECOND};
use crate::text::words;
use crate::tools::jobs::progress_bar;

/// The options of `set`, and the first game.
#[derive(Args)]
pub struct Options {
    /// The game to start with, as after `newgame`: "3 3 3", "15 15 5 renju", "gomoku opening swap2"
    #[arg(long)]
    game: Option<String>,
    /// The playing strength: max, 1 (beginner) to 10, random or neighbour [default: max]
    #[arg(long)]
    pub level: Option<String>,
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
    /// A certificate from `solve`, which level max follows to play perfectly [default: off]
    #[arg(long, value_name = "FILE")]
    pub strategy: Option<String>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    weights: WeightsFlag,
}

impl Options {
    /// The files that these flags read.
    pub fn inputs(&self) -> Vec<&Path> {
        let files = self.book.iter().chain(&self.strategy).map(Path::new);
        self.weights.path().into_iter().chain(files).collect()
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
        // This comes last, so that no mistake in another flag has to wait for a long check.
        engine.set_strategy(self.open_strategy().context("--strategy")?);
        Ok((engine, style))
    }

    fn open_strategy(&self) -> Result<Option<Strategy>> {
        let setting = self.strategy.as_deref().map(|value| Setting::parse("strategy", value));
        let Some(Setting::Strategy(Some(path))) = setting.transpose()? else { return Ok(None) };
        let len = path.metadata().map_or(0, |metadata| metadata.len());
        let bar = progress_bar(len as usize).with_message("checking the certificate");
        let strategy = storage::open_strategy(&path, &|bytes| {
            bar.inc(bytes);
            true
        });
        bar.finish_and_clear();
        Ok(Some(strategy?))
    }
}

/// Hides the flags that matter only to a protocol session, and the `others`.
pub fn hiding(others: &'static [&str]) -> impl FnMut(Arg) -> Arg {
    move |flag| {
        let mut hidden = ["info", "winrate", "ponder", "branches"].iter().chain(others);
        if hidden.any(|name| flag.get_id() == name) { flag.hide(true) } else { flag }
    }
}

#[derive(Args)]
pub struct FormatFlag {
    /// How replies are written: text or json [default: text]
    #[arg(long)]
    format: Option<String>,
}

impl FormatFlag {
    /// The default style, in this format.
    pub fn style(&self) -> Result<Style> {
        match self
            .format
            .as_deref()
            .map(|name| Setting::parse("format", name))
            .transpose()
            .context("--format")?
        {
            Some(Setting::Format(format)) => Ok(Style { format, ..Style::default() }),
            _ => Ok(Style::default()),
        }
    }
}

#[derive(Args)]
pub struct WeightsFlag {
    /// A network from `inarow-training`, or tables from `inarow train`, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl WeightsFlag {
    pub fn path(&self) -> Option<&Path> {
        self.weights.as_deref()
    }

    pub fn load(&self) -> Result<WeightSource> {
        let Some(path) = &self.weights else { return Ok(WeightSource::BuiltIn) };
        let load = || anyhow::Ok(WeightSource::decode(&files::read(path)?)?);
        load().with_context(|| format!("--weights: {}", path.display()))
    }
}

/// Which game to take from a record, and how to read it.
#[derive(Args)]
pub struct SelectionFlags {
    /// Override the rule that the files state
    #[arg(long)]
    rule: Option<Rule>,
    /// Take the Nth of the games in a file
    #[arg(long, value_name = "N", value_parser = Within::<usize>::from(1..=u32::MAX.into()))]
    number: Option<usize>,
    /// Take only the first N moves
    #[arg(long, value_name = "N", value_parser = Within::<usize>::from(0..=CELL_COUNT as u64))]
    moves: Option<usize>,
    /// The encoding of text that declares none, such as gbk or windows-1251 [default: guessed]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,
}

impl SelectionFlags {
    pub fn with(&self, default_rules: Option<Rules>, coords: Coords) -> Selection {
        Selection {
            rule: self.rule,
            game: self.number,
            moves: self.moves,
            default_rules,
            rows_from_bottom: coords.counts_from_bottom(),
            encoding: self.encoding,
            ..Selection::default()
        }
    }
}

/// Parses `--coords` for subcommands that need only the direction of the rows.
pub fn coords(name: &str) -> Result<Coords, &'static str> {
    Coords::from_name(&name.to_lowercase()).ok_or("expected zero, one, names or chess")
}

/// The game after `--moves`.
pub fn game_after(rules: Rules, moves: &str, coords: Coords) -> Result<Game> {
    let moves = words::run_together(moves).ok_or(MoveStringError::Syntax);
    let place = |point| coords.on(rules).place(point);
    moves.and_then(|moves| notation::parse_game_with(rules, &moves, place)).context("--moves")
}

/// How a batch of games is spread over threads and machines.
#[derive(Args)]
pub struct Parallelism {
    /// How many games are played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub concurrency: u16,
    /// Play only part I of N, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
}

/// About thirty years, as in the protocol.
const LONGEST: Duration = Duration::from_secs(1_000_000_000);

/// A bare number is seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    parse_time(text, SECOND, "seconds")
}

/// A bare number is milliseconds.
pub fn milliseconds(text: &str) -> Result<Duration, String> {
    parse_time(text, MILLISECOND, "milliseconds")
}

fn parse_time(text: &str, bare: Duration, name: &str) -> Result<Duration, String> {
    match duration::parse(text, Some(bare)) {
        Some(time) if time <= LONGEST => Ok(time),
        Some(_) => Err(format!("expected at most {} seconds", LONGEST.as_secs())),
        None => {
            Err(format!("expected a time such as 50ms, 1.5s, 2min or 1h, or a number of {name}"))
        }
    }
}
