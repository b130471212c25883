//! `inarow bench --kernels`: the network's kernels on each instruction set.

use std::hint::black_box;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::bench::positions;
use crate::eval::WeightSource;
use crate::eval::network::{Accumulator, levels};
use crate::game::Cell;
use crate::threat::{Board, ShapeTables};

/// Only the fastest round counts, since other load can only slow a kernel down.
const ROUNDS: usize = 100;

pub fn run(source: &WeightSource, out: &mut impl Write) -> Result<()> {
    let mut cases = Vec::new();
    for (game, _) in positions()? {
        let shape_tables = ShapeTables::new(game.rules());
        let near = Board::new(&shape_tables, game.position()).nearby_cells::<2, 3>();
        let network = source.weights(game.rules()).network;
        cases.extend(
            network.map(|(network, _)| (network, game, near.iter().collect::<Vec<Cell>>())),
        );
    }
    ensure!(!cases.is_empty(), "these are tables, which have no kernels");
    let moves: usize = cases.iter().map(|(_, _, cells)| cells.len()).sum();

    let mut scalar_results = None;
    for (name, level) in levels() {
        let (mut times, mut results) = ([Duration::ZERO; 3], Vec::new());
        for (network, game, cells) in &cases {
            let mut accumulator = Accumulator::new(network, game.position(), level);
            let mut policies = vec![0; cells.len()];
            times[0] += quickest(|| {
                for &cell in cells {
                    accumulator.make(cell);
                    accumulator.undo();
                }
            });
            // Vary the table value, since the last output is cached.
            times[1] += quickest(|| {
                (0..cells.len() as i32)
                    .for_each(|table_value| _ = black_box(accumulator.value(table_value)))
            });
            times[2] += quickest(|| accumulator.add_network_policy(0, cells, &mut policies));
            accumulator.make(cells[0]);
            results.push((accumulator.value(0), policies));
        }
        ensure!(
            *scalar_results.get_or_insert_with(|| results.clone()) == results,
            "{name} differs from scalar"
        );
        let [update, value, policy] = times.map(|time| time.as_nanos() as f64 / moves as f64);
        writeln!(
            out,
            "{name}: update {update:.0} ns, value {value:.0} ns, policy {policy:.1} ns a move"
        )?;
    }
    Ok(())
}

fn quickest(mut work: impl FnMut()) -> Duration {
    let time = |_| {
        let started = Instant::now();
        work();
        started.elapsed()
    };
    (0..ROUNDS).map(time).fold(Duration::MAX, Duration::min)
}
