//! Twins are two vertices that lie on the same edges. Breaker answers one with the other, so those
//! edges can be removed, which often makes more twins.

use super::bit_set::BitSet;
use super::graph::{self, Edge, Vertex};

/// Removes all the attacker's `edges` that twins block, and calls `paired` with each pair.
pub fn drop_twins<const W: usize>(edges: &mut Vec<Edge<W>>, mut paired: impl FnMut([Vertex; 2])) {
    loop {
        let (crossings, mut twins) = (crossings(edges), BitSet::NONE);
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

/// The vertices in more than one run of overlapping edges, which can have no twin.
fn crossings<const W: usize>(edges: &[Edge<W>]) -> BitSet<W> {
    let [mut crossings, mut earlier, mut run, mut last] = [BitSet::NONE; 4];
    for edge in edges {
        let goes_on = (edge.vertices & last).has_several();
        earlier |= if goes_on { BitSet::NONE } else { run };
        run = edge.vertices | if goes_on { run } else { BitSet::NONE };
        crossings |= earlier & edge.vertices;
        last = edge.vertices;
    }
    crossings
}

/// Two consecutive `vertices` that lie on the same `edges`.
fn twins_among<const W: usize>(mut vertices: BitSet<W>, edges: &[Edge<W>]) -> Option<[Vertex; 2]> {
    let mut first = vertices.next()?;
    vertices.find_map(|second| {
        let pair = [std::mem::replace(&mut first, second), second];
        edges.iter().all(|it| it.vertices.has(pair[0]) == it.vertices.has(pair[1])).then_some(pair)
    })
}
