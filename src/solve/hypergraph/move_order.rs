//! Move ordering: by the weight of a vertex and, for Breaker, by the estimated size of the proof.
//! Dominated vertices are pruned.

use std::cmp::Reverse;

use super::bit_set::BitSet;
use super::graph::{self, Hypergraph, POTENTIAL_UNIT, Vertex};
use super::pairing::{Pairing, fewest_pairs};
use crate::solve::worker::{Interrupted, Worker};

/// An edge of length n adds its side's weight, divided by 2^n, to each of its vertices.
const ATTACK_WEIGHT: u32 = 8 << LONGEST;
const DEFENCE_WEIGHT: u32 = 5 << LONGEST;
/// Longer edges are weighted as if they had this length, so that no weight rounds to zero.
const LONGEST: u32 = 18;

#[derive(Clone, Copy)]
struct VertexInfo<const W: usize> {
    /// The vertices that lie on every edge through this one. They *dominate* it: each is at least
    /// as good a move for either side.
    dominators: BitSet<W>,
    weight: u32,
}

pub struct MoveOrder<const W: usize> {
    vertices: Vec<VertexInfo<W>>,
    live: BitSet<W>,
}

impl<const W: usize> MoveOrder<W> {
    const BLANK: VertexInfo<W> = VertexInfo { dominators: BitSet::ALL, weight: 0 };

    pub fn new() -> Self {
        Self { vertices: vec![Self::BLANK; BitSet::<W>::CAPACITY], live: BitSet::NONE }
    }

    /// Fills `moves` with the undominated vertices of `allowed`, heaviest first.
    pub fn moves(&mut self, graph: &Hypergraph<W>, allowed: BitSet<W>, moves: &mut Vec<Vertex>) {
        self.measure(graph);
        let is_dominated = |vertex: Vertex| {
            let mut others = (self.vertices[vertex].dominators & allowed) - BitSet::of(vertex);
            // Twins dominate each other, so keep the first of them.
            others.any(|other| other < vertex || !self.vertices[other].dominators.has(vertex))
        };
        moves.clear();
        moves.extend((allowed & self.live).filter(|&vertex| !is_dominated(vertex)));
        moves.sort_unstable_by_key(|&vertex| (Reverse(self.vertices[vertex].weight), vertex));
    }

    fn measure(&mut self, graph: &Hypergraph<W>) {
        for vertex in self.live {
            self.vertices[vertex] = Self::BLANK;
        }
        self.live = BitSet::NONE;
        for (edges, weight) in [(&graph.attack, ATTACK_WEIGHT), (&graph.defence, DEFENCE_WEIGHT)] {
            for edge in edges {
                self.live |= edge.vertices;
                for vertex in edge.vertices {
                    let info = &mut self.vertices[vertex];
                    info.dominators &= edge.vertices;
                    info.weight += weight >> edge.len.min(LONGEST);
                }
            }
        }
    }
}

/// The weights of [`proof_size_terms`]: a least-squares fit to the differences between sibling
/// positions. They are the output of `tests/benchmarks/proof_size.py`.
const PROOF_SIZE_WEIGHTS: [f32; 6] = [2.109, 3.621, -2.074, -0.342, 0.169, -0.126];

/// Estimates the logarithm of the size of Breaker's proof, up to a constant, with Maker to move.
pub fn log_proof_size<const W: usize>(
    graph: &Hypergraph<W>,
    pairing: &mut Pairing<W>,
    worker: &mut Worker,
) -> Result<f32, Interrupted> {
    let terms = proof_size_terms(graph, pairing, worker)?;
    Ok(terms.iter().zip(PROOF_SIZE_WEIGHTS).map(|(term, weight)| weight * term).sum())
}

pub fn proof_size_terms<const W: usize>(
    graph: &Hypergraph<W>,
    pairing: &mut Pairing<W>,
    worker: &mut Worker,
) -> Result<[f32; 6], Interrupted> {
    let edges = &graph.attack;
    let deficiency = pairing.deficiency(edges, worker)? as f32;
    let in_units = |potential: u64| potential as f32 / POTENTIAL_UNIT as f32;
    Ok([
        libm::logf(deficiency + 2.0),
        in_units(graph.potential()),
        in_units(greatest_vertex_potential(graph)),
        edges.iter().filter(|edge| edge.len == 2).count() as f32,
        fewest_pairs(edges) as f32,
        graph::vertices(edges).len() as f32,
    ])
}

/// The largest potential of the edges through any one vertex.
fn greatest_vertex_potential<const W: usize>(graph: &Hypergraph<W>) -> u64 {
    let mut potentials = vec![0; BitSet::<W>::CAPACITY];
    for edge in &graph.attack {
        edge.vertices.for_each(|vertex| potentials[vertex] += POTENTIAL_UNIT >> edge.len);
    }
    potentials.into_iter().fold(0, u64::max)
}
