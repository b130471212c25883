//! Samples for fitting [`log_proof_size`](super::move_order::log_proof_size): Breaker's best moves
//! in random positions, each with the terms of the estimate and the nodes that its proof took.

use std::io::{self, Write};
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::bit_set::BitSet;
use super::graph::{Hypergraph, Tactic, Vertex, drop_twins};
use super::line_index::LineIndex;
use super::move_order::proof_size_terms;
use super::search::{PREVIEWED, Search};
use crate::game::{Color, Position, Rules};
use crate::solve::transposition::TranspositionTable;
use crate::solve::worker::{Shared, Worker};

/// The width of the bit sets, which is enough for 128 cells.
const W: usize = 2;
/// A move whose proof takes longer is left out.
const MAX_NODES: u64 = 100_000;
const TABLE_BYTES: usize = 1 << 20;

/// Writes a line for each move: the number of its position, its nodes, and its terms.
pub fn sample_proof_sizes(rules: Rules, positions: u64, out: &mut dyn Write) -> io::Result<()> {
    if rules.cell_count() > BitSet::<W>::CAPACITY {
        return Err(io::Error::other(format!(
            "the board has more than {} cells",
            BitSet::<W>::CAPACITY
        )));
    }
    let root = Position::new(rules);
    let (mut search, mut start) =
        (Search::<W>::new(Arc::new(LineIndex::new(&root))), Hypergraph::default());
    search.line_index.build(&root, Color::Black, false, &mut start);
    for number in 0..positions {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(number);
        let mut graph = start.clone();
        // Maker tries every move in a proof, but Breaker only good ones.
        for ply in 0..2 * random.random_range(2..7) + 1 {
            let moves = best_moves(&mut search, &graph, if ply % 2 == 0 { PREVIEWED } else { 2 });
            let Some(&vertex) = moves.get(random.random_range(0..moves.len().max(1))) else {
                break;
            };
            graph = after(&graph, vertex);
        }
        for vertex in best_moves(&mut search, &graph, PREVIEWED) {
            let mut tt = TranspositionTable::new(TABLE_BYTES).map_err(io::Error::other)?;
            tt.reserve(u64::MAX);
            let (shared, mut poll) = (Shared::new(tt, 1), || true);
            let (mut next, worker) =
                (after(&graph, vertex), &mut Worker::new(&shared, MAX_NODES, &mut poll));
            drop_twins(&mut next.attack, drop);
            if !graph.attacker_moves
                && let Ok(false) = search.wins(&mut next.clone(), worker)
                && let nodes = worker.nodes()
                && let Ok(terms) = proof_size_terms(&next, &mut search.pairing, worker)
            {
                writeln!(out, "{number} {nodes} {}", terms.map(|it| it.to_string()).join(" "))?;
            }
        }
    }
    Ok(())
}

/// At most `count` moves, the heaviest first. There are none once the game is decided.
fn best_moves(search: &mut Search<W>, graph: &Hypergraph<W>, count: usize) -> Vec<Vertex> {
    let mut moves = Vec::new();
    match graph.tactic() {
        Tactic::Blocks(vertex) => moves.push(vertex),
        Tactic::Chooses(allowed) => search.move_order.moves(graph, allowed, &mut moves),
        Tactic::Completes(_) | Tactic::Forks(_) => {}
    }
    moves.truncate(count);
    moves
}

fn after(graph: &Hypergraph<W>, vertex: Vertex) -> Hypergraph<W> {
    let mut next = Hypergraph::default();
    next.make(graph, vertex);
    next
}
