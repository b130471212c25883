//! `inarow solve`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use clap::builder::RangedU64ValueParser as Within;
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::{self, Options, game_after};
use crate::game::Game;
use crate::platform::{Shard, StopToken};
use crate::protocol::native::replies;
use crate::search::Limits;
use crate::solve::{SolveScope, Unsolved};
use crate::storage::SolveRequest;
use crate::tools::output::{stdout, warn, write_reply};

#[derive(Args)]
#[command(
    override_usage = "inarow solve [OPTIONS] ROWS COLS K [RULE]",
    mut_arg("game", |arg| arg.hide(true).conflicts_with("rules")),
    mut_args(flags::hiding(&["level", "seed", "stones", "variety", "strategy"])),
)]
pub struct Solve {
    /// The game, as after `newgame`: 7 7 5, 5 5 4 caro, tictactoe
    #[arg(value_name = "GAME", required_unless_present = "game")]
    rules: Vec<String>,
    /// Solve the position after these moves, such as c3d4c4
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    /// Look only for a win by fours
    #[arg(long, conflicts_with = "threats")]
    fours: bool,
    /// With --fours, give the win with the fewest fours
    #[arg(long, requires = "fours")]
    shortest: bool,
    /// Look only for a win by threats
    #[arg(long)]
    threats: bool,
    /// Also give the value of every move
    #[arg(long)]
    all: bool,
    /// Write a certificate, for `inarow verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Save progress to this file, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Solve only part I of N of the subproblems, counting from 1, into the checkpoint
    #[arg(long, value_name = "I/N", requires = "checkpoint")]
    #[arg(conflicts_with_all = ["fours", "threats", "all", "proof", "depth"])]
    shard: Option<Shard>,
    /// Start from the work in these checkpoints, such as those of the shards
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Give up after N nodes
    #[arg(long, value_name = "N", value_parser = Within::<u64>::from(1..))]
    nodes: Option<u64>,
    /// Look only for a win within N plies
    #[arg(long, value_name = "N", value_parser = Within::<u32>::from(1..=Limits::MAX_DEPTH.into()))]
    depth: Option<u32>,
    /// Give up after this time, such as 10min; a bare number is milliseconds
    #[arg(long, value_name = "TIME", value_parser = flags::milliseconds)]
    movetime: Option<Duration>,
    #[command(flatten)]
    options: Options,
}

impl Solve {
    /// Fails if the value stays unknown, the certificate is not written, or the shard is
    /// unfinished.
    pub fn run(self) -> Result<ExitCode> {
        let (mut engine, style) = self.options.engine()?;
        let rules = match engine.game().map(Game::rules) {
            Ok(rules) => rules,
            Err(_) => self.rules.join(" ").parse()?,
        };
        let style = style.on(rules);
        engine.set_game(game_after(rules, &self.moves, style.coords)?);
        let scope = match (self.fours, self.threats) {
            (true, _) => SolveScope::Fours,
            (_, true) => SolveScope::Threats,
            _ => SolveScope::All,
        };
        let request = SolveRequest {
            scope,
            every_move: self.all,
            shortest: self.shortest,
            proof: self.proof,
            checkpoint: self.checkpoint,
            shard: self.shard,
            merge: self.merge,
        };
        // Ctrl-C ends the run like a limit, so that the checkpoint is up to date.
        let (nodes, depth, movetime, stop) =
            (self.nodes, self.depth, self.movetime, StopToken::new());
        let limits = Limits { nodes, depth, movetime, ..Limits::default() }.stop_by(&stop);
        ctrlc::set_handler(move || stop.stop())?;
        let look = ProgressStyle::with_template("{elapsed_precise} {human_pos} nodes")?;
        let progress = ProgressBar::no_length().with_style(look);
        let solution = request.run(&mut engine, &limits, &mut |nodes| {
            progress.set_position(nodes);
            true
        });
        progress.finish_and_clear();

        let solution = solution?;
        let reply = replies::solution(&solution, engine.game()?.position(), style.coords);
        write_reply(reply, style, &mut stdout())?;
        if let Some((path, _)) = request.proof.zip(solution.unwritten) {
            warn(format_args!(
                "{}: the value is known, but no certificate was written",
                path.display()
            ));
        }
        let is_done = matches!(solution.value, Ok(_) | Err(Unsolved::Shard));
        Ok(if is_done && solution.unwritten.is_none() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}
