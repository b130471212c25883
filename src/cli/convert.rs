//! The arguments of `inarow convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::format::FormatFlag;
use super::selection::{SelectionFlags, coords};
use crate::game::Rules;
use crate::game::notation::coords::Coords;
use crate::storage;
use crate::tools::convert::Conversion;
use crate::tools::output::{stdout, write_reply};

#[derive(Args)]
pub struct Convert {
    /// A record of any format that `load` reads
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, in the format of its extension
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The game if IN does not state one, as after `newgame` [default: gomoku]
    #[arg(long)]
    game: Option<Rules>,
    /// Use chess if move strings have row 1 at the bottom
    #[arg(long, default_value = "names", value_parser = coords)]
    coords: Coords,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Convert {
    /// Fails if any game had to be left out.
    pub fn run(self) -> Result<ExitCode> {
        let (style, format) = (
            self.format.style()?,
            storage::record_format(&self.output, self.coords.counts_from_bottom())?,
        );
        let done = Conversion::run(
            &self.input,
            &self.output,
            format,
            self.selection.with(self.game, self.coords),
        )?;
        write_reply(done.reply(), style, &mut stdout())?;
        Ok(if done.skipped == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
