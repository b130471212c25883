//! `inarow play`.

use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::Args;

use super::flags::{self, Options};
use crate::record::TextEncoding;
use crate::tools::matches::EngineConfig;
use crate::tools::play::{self, Bot, Player, Seats};

#[derive(Args)]
#[command(
    mut_arg("level", |arg| arg.default_value("2").help("The opponent: 1 to 10, max, random or neighbour")),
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
        let (engine, style) = self.options.engine()?;
        let opponent = self.white.as_ref().map_or_else(Player::you, Player::usual_opponent);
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
