//! Twins are two vertices that lie on the same edges. Breaker answers one with the other, so those
//! edges can be removed, which often makes more twins.

use super::bit_set::BitSet;
use super::graph::{self, Edge, Vertex};

/// Removes all the attacker's `edges` that twins block, and calls `paired` with each pair.
pub fn drop_twins<const W: usize>(edges: &mut Vec<Edge<W>>, mut paired: impl FnMut([Vertex; 2])) {
    loop {
        // A vertex where lines cross can have no twin.
        let (crossings, mut twins) = (graph::crossings(edges), BitSet::NONE);
        for run in edges.chunk_by(|a, b| (a.vertices & b.vertices).has_several()) {
            for edge in run {
                if let Some(pair) = twins_among(edge.vertices - crossings - twins, run) {
                    twins |= pair.into_iter().collect();
                    paired(pair);
                }
            }
        }
        if twins.is_empty() {
            return;
        }
        graph::remove(edges, twins);
    }
}

/// Two consecutive `vertices` that lie on the same `edges`.
fn twins_among<const W: usize>(mut vertices: BitSet<W>, edges: &[Edge<W>]) -> Option<[Vertex; 2]> {
    let mut first = vertices.next()?;
    vertices.find_map(|second| {
        let pair = [std::mem::replace(&mut first, second), second];
        edges.iter().all(|it| it.vertices.has(pair[0]) == it.vertices.has(pair[1])).then_some(pair)
    })
}
