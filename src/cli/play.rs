//! The arguments of `inarow play`.

use anyhow::{Error, Result};
use clap::Args;

use super::options::Options;
use crate::tools::play::{self, Player, Seats};

#[derive(Args)]
#[command(
    mut_arg("level", |arg| arg.default_value("2").help("The opponent: 1 to 10, max, random or neighbour")),
    mut_arg("seed", |arg| arg.default_value("random").help("A number, to get the same games again")),
    mut_arg("info", |arg| arg.hide(true)),
)]
pub struct Play {
    /// Who starts: a name, or computer [default: you]
    #[arg(long, value_name = "PLAYER", value_parser = Player::parse)]
    black: Option<Player>,
    /// Who moves second: a name, or computer [default: computer]
    #[arg(long, value_name = "PLAYER", value_parser = Player::parse)]
    white: Option<Player>,
    #[command(flatten)]
    options: Options,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let (engine, style) = self.options.engine()?;
        let opponent = self.white.as_ref().map_or_else(Player::you, Player::usual_opponent);
        let black = self.black.unwrap_or(opponent);
        let white = self.white.unwrap_or_else(|| black.usual_opponent());
        play::run(engine, style, Seats::new([black, white]).map_err(Error::msg)?)
    }
}
