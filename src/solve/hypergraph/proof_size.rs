//! A heuristic for the size of Breaker's proof, by which its moves are ordered.

use super::bit_set::BitSet;
use super::graph::{self, Hypergraph, POTENTIAL_UNIT};
use super::pairing::{Pairing, fewest_pairs};
use crate::solve::worker::{Interrupted, Worker};

/// The logarithm of the size, up to a constant, with Maker to move. The coefficients are a
/// least-squares fit of the differences between sibling positions, on boards from 8x7 to 13x5 with
/// k = 5 and on 9x9 with k = 6.
pub fn log_proof_size<const W: usize>(
    graph: &Hypergraph<W>,
    pairing: &mut Pairing<W>,
    worker: &mut Worker,
) -> Result<f32, Interrupted> {
    let edges = &graph.attack;
    let deficiency = pairing.deficiency(edges, worker)? as f32;
    let in_units = |potential: u64| potential as f32 / POTENTIAL_UNIT as f32;
    let terms = [
        1.76 * libm::logf(deficiency + 2.0),
        4.37 * in_units(graph.potential()),
        -4.1 * in_units(greatest_vertex_potential(graph)),
        0.64 * edges.iter().filter(|edge| edge.len == 2).count() as f32,
        0.243 * fewest_pairs(edges) as f32,
        -0.226 * graph::vertices(edges).len() as f32,
    ];
    Ok(terms.iter().sum())
}

/// The most potential that the edges through one vertex have.
fn greatest_vertex_potential<const W: usize>(graph: &Hypergraph<W>) -> u64 {
    let mut potentials = vec![0; BitSet::<W>::CAPACITY];
    for edge in &graph.attack {
        edge.vertices.for_each(|vertex| potentials[vertex] += POTENTIAL_UNIT >> edge.len);
    }
    potentials.into_iter().fold(0, u64::max)
}
