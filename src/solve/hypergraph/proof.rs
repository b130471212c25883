//! Writes the certificate of a hypergraph's value by retracing the search.

use super::bit_set::BitSet;
use super::graph::{self, Hypergraph, Tactic, Vertex, drop_twins};
use super::search::Search;
use crate::certificate::Step;
use crate::solve::proof_writer::{ProofWriter, Start, WriteError};
use crate::solve::worker::Worker;

pub struct ProofWalk<'a, 'w, 'p, 'f, const W: usize> {
    pub search: &'a mut Search<W>,
    pub worker: &'a mut Worker<'w>,
    pub writer: &'a mut ProofWriter<'p, 'f>,
}

impl<const W: usize> ProofWalk<'_, '_, '_, '_, W> {
    pub fn write(&mut self, graph: &mut Hypergraph<W>) -> Result<(), WriteError> {
        self.worker.count_node()?;
        if graph.attack.is_empty() {
            return self.writer.step(Step::Potential);
        }
        match graph.tactic() {
            Tactic::Completes(vertex) => {
                self.writer.step(Step::Move(self.search.line_index.cell(vertex)))
            }
            Tactic::Forks(vertex) => self.play(graph, vertex),
            Tactic::Blocks(vertex) if self.prover_moves(graph) => self.play(graph, vertex),
            Tactic::Blocks(vertex) => self.write_replies(graph, BitSet::of(vertex)),
            Tactic::Chooses(allowed) if graph.attacker_moves && !allowed.is_empty() => {
                self.attack(graph, allowed)
            }
            Tactic::Chooses(allowed) => self.branch(graph, allowed),
        }
    }

    fn attack(&mut self, graph: &mut Hypergraph<W>, allowed: BitSet<W>) -> Result<(), WriteError> {
        if graph.has_low_potential() {
            return self.writer.step(Step::Potential);
        }
        if graph.defence.is_empty() {
            let mut twins = Vec::new();
            drop_twins(&mut graph.attack, |pair| twins.push(pair));
            self.pair(twins)?;
            if graph.has_low_potential() {
                return self.writer.step(Step::Potential);
            }
        }
        let (key, Self { search, worker, writer }) = (self.search.line_index.key(graph), self);
        writer.once(key, |writer| {
            if writer.defers(worker.get(key), || Start::Hypergraph(Box::new(graph.clone())))? {
                return Ok(());
            }
            ProofWalk { search, worker, writer }.write_new(graph, allowed)
        })
    }

    fn write_new(
        &mut self,
        graph: &mut Hypergraph<W>,
        allowed: BitSet<W>,
    ) -> Result<(), WriteError> {
        if !self.writer.goal.wins && self.search.pairing.find(&graph.attack, self.worker)? {
            self.pair(self.search.pairing.pairs().collect())?;
            self.writer.step(Step::Potential)
        } else if graph.defence.is_empty()
            && let Some(component) = graph.separate_component()
        {
            self.split(graph, component)
        } else {
            self.branch(graph, allowed)
        }
    }

    fn split(&mut self, graph: &mut Hypergraph<W>, component: BitSet<W>) -> Result<(), WriteError> {
        let mut rest = graph.clone();
        if self.writer.goal.wins {
            self.search.keep_winning_component(graph, self.worker)?;
        } else {
            graph::remove(&mut graph.attack, BitSet::ALL - component);
            graph::remove(&mut rest.attack, component);
        }
        let [vertex, _] = graph.attack[0].vertices.ends();
        self.writer.step(Step::Split(self.search.line_index.cell(vertex)))?;
        self.write(graph)?;
        if self.writer.goal.wins { Ok(()) } else { self.write(&mut rest) }
    }

    fn branch(&mut self, graph: &Hypergraph<W>, allowed: BitSet<W>) -> Result<(), WriteError> {
        if !self.prover_moves(graph) {
            return self.write_replies(graph, allowed);
        }
        let vertex = self.search.choose(graph, allowed, None, self.worker)?;
        self.play(graph, vertex.expect("the search has found a move here before"))
    }

    fn play(&mut self, graph: &Hypergraph<W>, vertex: Vertex) -> Result<(), WriteError> {
        self.writer.step(Step::Move(self.search.line_index.cell(vertex)))?;
        self.make(graph, vertex)
    }

    fn write_replies(
        &mut self,
        graph: &Hypergraph<W>,
        allowed: BitSet<W>,
    ) -> Result<(), WriteError> {
        let mut moves = Vec::new();
        self.search.move_order.moves(graph, allowed, &mut moves);
        self.writer.step(Step::Replies(
            moves.iter().map(|&it| self.search.line_index.cell(it)).collect(),
        ))?;
        moves.into_iter().try_for_each(|vertex| self.make(graph, vertex))
    }

    fn make(&mut self, graph: &Hypergraph<W>, vertex: Vertex) -> Result<(), WriteError> {
        let mut next = Hypergraph::default();
        next.make(graph, vertex);
        self.write(&mut next)
    }

    fn pair(&mut self, pairs: Vec<[Vertex; 2]>) -> Result<(), WriteError> {
        if pairs.is_empty() {
            return Ok(());
        }
        let cells =
            pairs.into_iter().map(|pair| pair.map(|vertex| self.search.line_index.cell(vertex)));
        self.writer.step(Step::Pairs(cells.collect()))
    }

    /// Whether the prover, the side whose strategy is being written, is to move.
    fn prover_moves(&self, graph: &Hypergraph<W>) -> bool {
        graph.attacker_moves == self.writer.goal.wins
    }
}
