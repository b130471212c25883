//! `inarow bench --kernels`: the network's kernels on each instruction set.

use std::hint::black_box;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::eval::WeightSource;
use crate::eval::network::{Tracker, levels};
use crate::game::Cell;
use crate::threat::{Board, Patterns};

/// Each kernel's quickest round counts, since other work can only slow it.
const ROUNDS: usize = 100;

pub fn run(out: &mut impl Write) -> Result<()> {
    let mut cases = Vec::new();
    for (game, _) in super::positions()? {
        let patterns = Patterns::new(game.rules());
        let near = Board::new(&patterns, game.position()).nearby_cells::<2, 3>();
        let network = WeightSource::BuiltIn.weights(game.rules()).network;
        cases.extend(network.map(|network| (network, game, near.iter().collect::<Vec<Cell>>())));
    }
    let moves: usize = cases.iter().map(|(_, _, cells)| cells.len()).sum();

    let mut scalar_results = None;
    for (name, level) in levels() {
        let (mut times, mut results) = ([Duration::ZERO; 3], Vec::new());
        for (network, game, cells) in &cases {
            let mut tracker = Tracker::new(network, game.position(), level);
            let mut policies = vec![0; cells.len()];
            times[0] += quickest(|| {
                for &cell in cells {
                    tracker.make(cell);
                    tracker.undo();
                }
            });
            times[1] +=
                quickest(|| cells.iter().for_each(|_| _ = black_box(black_box(&tracker).value(0))));
            times[2] += quickest(|| tracker.refine(0, cells, &mut policies));
            tracker.make(cells[0]);
            results.push((tracker.value(0), policies));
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
