//! `inarow match`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};

use super::flags::{self, FormatFlag, Parallelism};
use crate::game::Game;
use crate::tools::matches::{self, Book, EngineConfig, Match, Settings, TimeControl};
use crate::tools::output::{stdout, warn};
use crate::tools::statistics::Sprt;

const DEFAULT_CLOCK: (u64, u64) = (5000, 50);

#[derive(Args)]
pub struct Matches {
    /// The first engine's command. A prefix native:, gomocup: or ugi: selects the protocol; the
    /// default is Gomocup for programs named pbrain-*, and native for all others
    #[arg(required_unless_present = "totals", value_parser = EngineConfig::parse)]
    first: Option<EngineConfig>,
    /// The second engine's command
    #[arg(required_unless_present = "totals", value_parser = EngineConfig::parse)]
    second: Option<EngineConfig>,
    /// What to call the two engines [default: their programs' names]
    #[arg(long, num_args = 2, value_names = ["FIRST", "SECOND"])]
    names: Vec<String>,
    /// An option to send to the first engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    set_first: Vec<(String, String)>,
    /// An option to send to the second engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    set_second: Vec<(String, String)>,
    /// The game, as after `newgame`: "9 9 5", "renju opening rif"
    #[arg(long, default_value = "gomoku")]
    game: Game,
    /// How many games; even, since each opening is played with both colours
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u64).range(2..=10_000_000))]
    games: u64,
    /// A file of move strings or of Gomocup's offsets, one opening a line [default: balanced ones are generated]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The seed for generated openings
    #[arg(long, default_value_t = 0, conflicts_with = "openings")]
    seed: u64,
    #[command(flatten)]
    limits: LimitFlags,
    /// Stop as soon as an SPRT decides whether the first engine leads by LOW or by HIGH Elo
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Append each game to this file; games already in it are not played again
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    parallelism: Parallelism,
    /// Report on the games in these results files, without playing
    #[arg(long, num_args = 1.., value_name = "FILE", conflicts_with_all = ["first", "second", "results"])]
    totals: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Args)]
struct LimitFlags {
    /// The time for the game, plus an increment per move; a bare number is seconds [default:
    /// 5s+50ms, if there is no other limit]
    #[arg(long, value_name = "TIME[+TIME]", value_parser = clock)]
    clock: Option<(u64, u64)>,
    /// The time limit per move, such as 500ms; a bare number is seconds
    #[arg(long, value_name = "TIME", value_parser = in_milliseconds)]
    movetime: Option<u64>,
    /// The node limit per move
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The depth limit per move
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Call a game drawn once it has this many stones; --draw-after 200 gives Gomocup's rule for renju
    #[arg(long, value_name = "STONES")]
    draw_after: Option<usize>,
    /// How far a move may overrun its time without forfeiting
    #[arg(long, value_name = "TIME", default_value = "100ms", value_parser = in_milliseconds)]
    grace: u64,
    /// How long to wait for an engine when no other time limit applies
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = in_milliseconds)]
    timeout: u64,
}

impl Matches {
    pub fn run(self) -> Result<()> {
        let style = self.format.style()?;
        let (Some(first), Some(second)) = (self.first, self.second) else {
            return matches::totals(&self.totals, self.sprt, style, &mut stdout());
        };
        ensure!(
            self.games.is_multiple_of(2),
            "--games must be even, since each opening is played with both colours"
        );
        let mut engines = [
            EngineConfig { options: self.set_first, ..first },
            EngineConfig { options: self.set_second, ..second },
        ];
        engines.iter_mut().zip(self.names).for_each(|(engine, name)| engine.name = name);
        if engines[0].name == engines[1].name {
            engines
                .iter_mut()
                .zip(1..)
                .for_each(|(engine, number)| engine.name += &format!("-{number}"));
        }
        let book = match &self.openings {
            Some(_) if self.game.opening_rule().is_some() => {
                bail!(
                    "--openings cannot be used with an opening rule, where the engines play the opening"
                )
            }
            Some(path) => Book::read(path, self.game.rules())?,
            None if self.game.opening_rule().is_some() => {
                Book::Played { start: self.game.clone().into(), seed: self.seed }
            }
            None => Book::Generated { rules: self.game.rules(), seed: self.seed },
        };
        if let Book::Listed { openings, .. } = &book
            && (openings.len() as u64) < self.games / 2
        {
            warn(format_args!(
                "only {} openings for {} pairs; repeated games make the error margin too small",
                openings.len(),
                self.games / 2
            ));
        }
        let settings = Settings {
            engines,
            game: self.game.arguments(),
            control: self.limits.control(),
            openings: book.fingerprint(),
        };
        let plan =
            Match { settings, book, games: self.games, sprt: self.sprt, results: self.results };
        plan.run(self.parallelism.shard, self.parallelism.concurrency.into(), style, &mut stdout())
    }
}

impl LimitFlags {
    fn control(&self) -> TimeControl {
        let Self { clock, movetime, nodes, depth, draw_after, grace, timeout } = *self;
        let has_other_limit = movetime.is_some() || nodes.is_some() || depth.is_some();
        let (clock, increment) = clock.or((!has_other_limit).then_some(DEFAULT_CLOCK)).unzip();
        TimeControl {
            clock,
            increment: increment.unwrap_or(0),
            movetime,
            nodes,
            depth,
            draw_after,
            grace,
            timeout,
        }
    }
}

fn option(text: &str) -> Result<(String, String)> {
    let (name, value) = text
        .split_once('=')
        .filter(|_| !text.contains(['\n', '\r']))
        .context("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn clock(text: &str) -> Result<(u64, u64)> {
    let (start, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok((in_milliseconds(start)?, in_milliseconds(increment)?))
}

/// A bare number is seconds.
fn in_milliseconds(text: &str) -> Result<u64> {
    Ok(flags::seconds(text).map_err(anyhow::Error::msg)?.as_millis() as u64)
}
