//! The flags that say what to take from a record.

use anyhow::Context;
use clap::Args;
use clap::builder::RangedU64ValueParser as Within;

use crate::game::notation::coords::Coords;
use crate::game::notation::{self, MoveStringError};
use crate::game::{CELL_COUNT, Game, Rule, Rules};
use crate::record::{Selection, TextEncoding};
use crate::text::words;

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
pub fn game_after(rules: Rules, moves: &str, coords: Coords) -> anyhow::Result<Game> {
    let moves = words::run_together(moves).ok_or(MoveStringError::Syntax);
    let place = |point| coords.on(rules).place(point);
    moves.and_then(|moves| notation::parse_game_with(rules, &moves, place)).context("--moves")
}
