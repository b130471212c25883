//! The interface through which the rest of the solver uses the hypergraph search.

use std::any::Any;
use std::sync::Arc;

use super::graph::{Hypergraph, POTENTIAL_UNIT};
use super::line_index::LineIndex;
use super::proof::ProofWalk;
use super::search::Search;
use crate::certificate::Step;
use crate::game::{Cell, Color, Position, Rule};
use crate::solve::proof_writer::{ProofWriter, WriteError};
use crate::solve::task::Answer;
use crate::solve::worker::{Interrupted, Worker};

/// How likely a draw is to be proven, judged by the attacker's potential.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawProspect {
    /// The potential is no higher than on the empty 8x8 board with k = 5, which is a proven draw.
    Likely,
    Unclear,
    /// The potential is too high for a draw to be proven in practice.
    Unlikely,
}

/// Whether the defender can win too (Maker-Maker), or only blocks (Maker-Breaker).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    MakerBreaker,
    MakerMaker,
}

impl Convention {
    /// The convention that is sound under `rule` and gives the defender the most options.
    pub fn best(rule: Rule) -> Self {
        if rule == Rule::Freestyle { Self::MakerMaker } else { Self::MakerBreaker }
    }
}

/// A position to search as a hypergraph.
#[derive(Clone, Copy)]
pub struct Subproblem<'a> {
    pub position: &'a Position,
    pub attacker: Color,
    pub convention: Convention,
}

/// The search with its bit-set width erased, so that callers need no generics.
pub trait HypergraphSolver: Send {
    /// Whether the attacker wins the real game; `None` if this convention cannot tell.
    fn wins(
        &mut self,
        subproblem: Subproblem,
        worker: &mut Worker,
    ) -> Result<Option<bool>, Interrupted>;

    fn draw_prospect(&mut self, position: &Position, attacker: Color) -> DrawProspect;

    /// Like [`wins`](Self::wins), but also finds a move.
    fn answer(
        &mut self,
        subproblem: Subproblem,
        worker: &mut Worker,
    ) -> Result<Option<Answer>, Interrupted>;

    /// The move that the search would try first for the defender, who must be to move.
    fn likely_block(
        &mut self,
        subproblem: Subproblem,
        worker: &mut Worker,
    ) -> Result<Option<Cell>, Interrupted>;

    /// Writes the proof of what [`wins`](Self::wins) has found.
    fn write(
        &mut self,
        subproblem: Subproblem,
        worker: &mut Worker,
        writer: &mut ProofWriter,
    ) -> Result<(), WriteError>;

    /// Writes the proof of a hypergraph that [`write`](Self::write) has deferred to another part.
    fn write_part(
        &mut self,
        graph: Box<dyn Any + Send>,
        worker: &mut Worker,
        writer: &mut ProofWriter,
    ) -> Result<(), WriteError>;
}

/// `count` solvers for `root` and the positions that follow from it.
pub fn solvers(root: &Position, count: usize) -> Vec<Box<dyn HypergraphSolver>> {
    fn of_width<const W: usize>(root: &Position, count: usize) -> Vec<Box<dyn HypergraphSolver>> {
        let line_index = Arc::new(LineIndex::<W>::new(root));
        (0..count).map(|_| Box::new(Search::new(line_index.clone())) as _).collect()
    }
    match root.empty_cells().count() {
        ..=64 => of_width::<1>(root, count),
        65..=128 => of_width::<2>(root, count),
        129..=256 => of_width::<4>(root, count),
        _ => of_width::<16>(root, count),
    }
}

impl<const W: usize> Search<W> {
    fn with_graph<T>(
        &mut self,
        subproblem: Subproblem,
        work: impl FnOnce(&mut Self, &mut Hypergraph<W>) -> T,
    ) -> T {
        self.with_buffers(|search, buffers| {
            let is_maker_maker = subproblem.convention == Convention::MakerMaker;
            search.line_index.build(
                subproblem.position,
                subproblem.attacker,
                is_maker_maker,
                &mut buffers.graph,
            );
            work(search, &mut buffers.graph)
        })
    }
}

impl<const W: usize> HypergraphSolver for Search<W> {
    fn wins(
        &mut self,
        subproblem: Subproblem,
        worker: &mut Worker,
    ) -> Result<Option<bool>, Interrupted> {
        self.with_graph(subproblem, |search, graph| {
            // Black in renju cannot rely on blocking, since the block may be a foul.
            if subproblem.position.rules().rule().restricts(!subproblem.attacker) {
                return Ok(graph.attack.is_empty().then_some(false));
            }
            let wins = search.wins(graph, worker)?;
            Ok((!wins || subproblem.convention == Convention::MakerMaker).then_some(wins))
        })
    }

    fn draw_prospect(&mut self, position: &Position, attacker: Color) -> DrawProspect {
        let subproblem = Subproblem { position, attacker, convention: Convention::MakerBreaker };
        match self.with_graph(subproblem, |_, graph| graph.potential().div_ceil(POTENTIAL_UNIT)) {
            ..=3 => DrawProspect::Likely,
            4..=7 => DrawProspect::Unclear,
            _ => DrawProspect::Unlikely,
        }
    }

    fn answer(
        &mut self,
        subproblem: Subproblem,
        worker: &mut Worker,
    ) -> Result<Option<Answer>, Interrupted> {
        let Some(wins) = HypergraphSolver::wins(self, subproblem, worker)? else { return Ok(None) };
        if wins != (subproblem.position.turn() == subproblem.attacker) {
            return Ok(Some(Answer { wins, best: None }));
        }
        let vertex =
            self.with_graph(subproblem, |search, graph| search.good_move(graph, worker))?;
        let best = vertex.map(|vertex| self.line_index.cell(vertex));
        // With nothing left to block, any move will do.
        Ok(Some(Answer {
            wins,
            best: best.or_else(|| subproblem.position.playable_cells().next()),
        }))
    }

    fn likely_block(
        &mut self,
        subproblem: Subproblem,
        worker: &mut Worker,
    ) -> Result<Option<Cell>, Interrupted> {
        let vertex =
            self.with_graph(subproblem, |search, graph| search.first_block(graph, worker))?;
        Ok(vertex.map(|vertex| self.line_index.cell(vertex)))
    }

    fn write(
        &mut self,
        subproblem: Subproblem,
        worker: &mut Worker,
        writer: &mut ProofWriter,
    ) -> Result<(), WriteError> {
        match subproblem.convention {
            Convention::MakerBreaker => writer.step(Step::Block)?,
            Convention::MakerMaker if writer.goal.wins => writer.step(Step::Lines)?,
            Convention::MakerMaker => {}
        }
        self.with_graph(subproblem, |search, graph| {
            ProofWalk { search, worker, writer }.write(graph)
        })
    }

    fn write_part(
        &mut self,
        graph: Box<dyn Any + Send>,
        worker: &mut Worker,
        writer: &mut ProofWriter,
    ) -> Result<(), WriteError> {
        let mut graph = graph.downcast().expect("all solvers of a root have the same width");
        ProofWalk { search: self, worker, writer }.write(&mut graph)
    }
}
