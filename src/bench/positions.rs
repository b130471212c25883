//! The positions that both benchmarks use.

use anyhow::{Context, Result};

use crate::game::{Game, notation};

/// One position a line: the game, the depth and the moves, with `|` between them.
const POSITIONS: &str = include_str!("positions.txt");

/// Each with the depth to search it to.
pub fn positions() -> Result<Vec<(Game, u32)>> {
    let position = |line: &str| {
        let fields: Vec<&str> = line.split('|').map(str::trim).collect();
        let [rules, depth, moves] =
            fields.try_into().ok().context("a bench position needs three fields")?;
        Ok((notation::parse_game(rules.parse()?, moves)?, depth.parse()?))
    };
    POSITIONS.lines().filter(|line| !line.starts_with('#')).map(position).collect()
}
