//! `inarow play`.

use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::Args;

use super::flags::{self, Options};
use crate::engine::Level;
use crate::game::{Color, Game, Outcome};
use crate::record::TextEncoding;
use crate::tools::matches::EngineConfig;
use crate::tools::play::{self, Bot, Player, Seats};

#[derive(Args)]
#[command(
    mut_arg("level", |arg| arg.help("The opponent: 1 to 10, max, random or neighbour [default: 2, or max with --strategy]")),
    mut_arg("strategy", |arg| arg.conflicts_with("engine").help("A certificate from `solve`, for an opponent that cannot be beaten")),
    mut_arg("seed", |arg| arg.default_value("random").help("A number, to get the same games again")),
    mut_args(flags::hiding(&["format"])),
)]
pub struct Play {
    /// Who starts: a name, or computer [default: you]
    #[arg(long, value_name = "PLAYER", value_parser = Player::parse)]
    black: Option<Player>,
    /// Who moves second: a name, or computer [default: computer]
    #[arg(long, value_name = "PLAYER", value_parser = Player::parse)]
    white: Option<Player>,
    /// A program that plays for the computer, as in `inarow match`
    #[arg(long, value_name = "CMD", value_parser = EngineConfig::parse)]
    engine: Option<EngineConfig>,
    /// Continue the game in this file
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// The encoding of loaded text that declares none, such as gbk or windows-1251 [default: guessed]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,
    #[command(flatten)]
    options: Options,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let (mut engine, style) = self.options.engine()?;
        let (mut level, mut first) = ("2".parse()?, Player::you());
        // A strategy changes the defaults to those with which the computer cannot be beaten.
        if let Some(claim) = engine.strategy().map(|strategy| strategy.claim().clone())
            && engine.game().ok().is_none_or(|game| play::is_proven_start(game, &claim))
        {
            engine.start_game(Game::from_position(claim.position)?);
            level = Level::Max;
            if claim.value == Outcome::Win(Color::Black) {
                first = Player::Computer;
            }
        }
        if self.options.level.is_none() {
            engine.set_level(level);
        }
        let opponent = self.white.as_ref().map_or(first, Player::usual_opponent);
        let black = self.black.unwrap_or(opponent);
        let white = self.white.unwrap_or_else(|| black.usual_opponent());
        play::run(
            engine,
            style,
            Seats::new([black, white]).map_err(Error::msg)?,
            self.load.as_deref(),
            self.encoding,
            self.engine.as_ref().map(Bot::start).transpose()?,
        )
    }
}
