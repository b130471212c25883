//! `inarow bench`: the speed of the search, and a node count that is its signature.

mod positions;

use std::io::Write;
use std::time::Duration;

use anyhow::Result;

pub use self::positions::positions;
use crate::engine::Engine;
use crate::eval::WeightSource;
use crate::game::notation;
use crate::platform::Instant;
use crate::search::Limits;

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
        let best = notation::name(info.pv[0]);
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
