//! The games to train on.

use std::path::Path;

use anyhow::Result;

use crate::tools::selfplay::{self, PlayedGame};

/// The games in `paths`. The order of a file depends on threads and shards; this one does not.
pub fn read_games(paths: &[impl AsRef<Path>]) -> Result<Vec<PlayedGame>> {
    let mut games = Vec::new();
    selfplay::read(paths, |game| games.push(game))?;
    games.sort_by_cached_key(|game| {
        (game.origin.number, game.origin.seed, game.origin.nodes, game.origin.rules.to_string())
    });
    Ok(games)
}
