//! `inarow bench`: the speed of the search, and a node count that changes whenever its tree does.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::engine::Engine;
use crate::eval::WeightSource;
use crate::game::{Game, notation};
use crate::platform::Instant;
use crate::search::Limits;

/// One position a line: the game, the depth and the moves, with `|` between them.
const POSITIONS: &str = include_str!("positions.txt");

/// The benchmark positions, each with its search depth.
pub fn positions() -> Result<Vec<(Game, u32)>> {
    let position = |line: &str| {
        let fields: Vec<&str> = line.split('|').map(str::trim).collect();
        let [rules, depth, moves] =
            fields.try_into().ok().context("a bench position needs three fields")?;
        Ok((notation::parse_game(rules.parse()?, moves)?, depth.parse()?))
    };
    POSITIONS.lines().filter(|line| !line.starts_with('#')).map(position).collect()
}

/// Searches the fixed positions with the built-in weights, and reports to `out`.
pub fn run_built_in(out: &mut impl Write) -> Result<()> {
    run(&WeightSource::BuiltIn, out)
}

pub fn run(source: &WeightSource, out: &mut impl Write) -> Result<()> {
    let mut engine = Engine::new();
    engine.set_weights(source.clone());
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for (game, depth) in positions()? {
        engine.new_game(game.rules());
        engine.play(game.moves())?;

        let limits = Limits { depth: Some(depth), ..Limits::default() };
        let started = Instant::now();
        let info = engine.search(&limits, &mut ())?;
        time += started.elapsed();
        nodes += info.nodes;
        let best = info.pv[0];
        writeln!(
            out,
            "{}: depth {} score {} nodes {} best {best}",
            game.rules(),
            info.depth,
            info.score,
            info.nodes
        )?;
    }
    writeln!(out, "nodes {nodes} nps {:.0}", nodes as f64 / time.as_secs_f64())?;
    Ok(())
}
