//! A depth-first search of hypergraphs. Only positions with the attacker to move are stored in the
//! transposition table.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::bit_set::BitSet;
use super::graph::{self, Edge, Hypergraph, Tactic, Vertex, drop_twins};
use super::line_index::LineIndex;
use super::move_order::{MoveOrder, log_proof_size};
use super::pairing::Pairing;
use crate::solve::transposition::Key;
use crate::solve::worker::{Interrupted, MoveQueue, Worker};

// The values of a table entry.
const DEFENDER_HOLDS: u64 = 0;
const ATTACKER_WINS: u64 = 1;
/// Unsolved, and the search for a pairing has failed, so it need not be repeated.
const UNPAIRED: u64 = 2;

/// How many of Breaker's moves [`Search::preview`] looks at. A Maker-Maker defender gets half as
/// many.
pub const PREVIEWED: usize = 10;

/// The search gives up its time slice if the edges on its stack exceed this size. Every ply copies
/// the hypergraph, so a huge open board would otherwise exhaust memory.
const MAX_STACKED_BYTES: usize = 1 << 20;

enum Probe {
    Settled { wins: bool },
    Open(Key),
}

/// The buffers of one ply.
#[derive(Default)]
pub struct PlyBuffers<const W: usize> {
    pub graph: Hypergraph<W>,
    moves: Vec<Vertex>,
}

pub struct Search<const W: usize> {
    pub line_index: Arc<LineIndex<W>>,
    pub move_order: MoveOrder<W>,
    pub pairing: Pairing<W>,
    spare: Vec<PlyBuffers<W>>,
    /// The number of edges in the hypergraphs on the search stack.
    stacked_edges: usize,
}

impl<const W: usize> Search<W> {
    pub fn new(line_index: Arc<LineIndex<W>>) -> Self {
        Self {
            line_index,
            move_order: MoveOrder::new(),
            pairing: Pairing::new(),
            spare: Vec::new(),
            stacked_edges: 0,
        }
    }

    pub fn with_buffers<T>(&mut self, work: impl FnOnce(&mut Self, &mut PlyBuffers<W>) -> T) -> T {
        let mut buffers = self.spare.pop().unwrap_or_default();
        let result = work(self, &mut buffers);
        self.spare.push(buffers);
        result
    }

    /// Whether the attacker wins. May simplify `graph` to one with the same value.
    pub fn wins(
        &mut self,
        graph: &mut Hypergraph<W>,
        worker: &mut Worker,
    ) -> Result<bool, Interrupted> {
        worker.count_node()?;
        if graph.attack.is_empty() {
            return Ok(false);
        }
        match graph.tactic() {
            Tactic::Completes(_) | Tactic::Forks(_) => Ok(graph.attacker_moves),
            Tactic::Blocks(vertex) => self.with_buffers(|search, next| {
                next.graph.make(graph, vertex);
                search.wins(&mut next.graph, worker)
            }),
            Tactic::Chooses(allowed) if allowed.is_empty() => Ok(!graph.attacker_moves),
            Tactic::Chooses(allowed) if graph.attacker_moves => self.attack(graph, allowed, worker),
            Tactic::Chooses(allowed) => Ok(self.choose(graph, allowed, None, worker)?.is_none()),
        }
    }

    /// A move that achieves the goal of the side to move, which must have one. `None` if no edge is
    /// left.
    pub fn good_move(
        &mut self,
        graph: &mut Hypergraph<W>,
        worker: &mut Worker,
    ) -> Result<Option<Vertex>, Interrupted> {
        match graph.tactic() {
            Tactic::Completes(vertex) | Tactic::Forks(vertex) | Tactic::Blocks(vertex) => {
                Ok(Some(vertex))
            }
            Tactic::Chooses(allowed) => {
                if graph.attacker_moves && graph.defence.is_empty() {
                    drop_twins(&mut graph.attack, drop);
                    self.keep_winning_component(graph, worker)?;
                }
                self.choose(graph, allowed, None, worker)
            }
        }
    }

    /// The move that [`choose`](Self::choose) would search first for the defender.
    pub fn first_block(
        &mut self,
        graph: &Hypergraph<W>,
        worker: &mut Worker,
    ) -> Result<Option<Vertex>, Interrupted> {
        match graph.tactic() {
            Tactic::Completes(vertex) | Tactic::Forks(vertex) | Tactic::Blocks(vertex) => {
                Ok(Some(vertex))
            }
            Tactic::Chooses(allowed) => self.with_buffers(|search, buffers| {
                search.move_order.moves(graph, allowed, &mut buffers.moves);
                Ok(search.preview(graph, buffers, worker)?.or(buffers.moves.first().copied()))
            }),
        }
    }

    /// Reduces `graph`, which Maker wins, to a single component in which Maker still wins.
    pub fn keep_winning_component(
        &mut self,
        graph: &mut Hypergraph<W>,
        worker: &mut Worker,
    ) -> Result<(), Interrupted> {
        while let Some(component) = graph.separate_component() {
            let wins = self.component_wins(graph, component, worker)?;
            graph::remove(
                &mut graph.attack,
                if wins { BitSet::ALL - component } else { component },
            );
        }
        Ok(())
    }

    /// Searches the `allowed` moves for one that achieves the goal of the side to move. If `key` is
    /// given, threads share out the moves.
    pub fn choose(
        &mut self,
        graph: &Hypergraph<W>,
        allowed: BitSet<W>,
        key: Option<Key>,
        worker: &mut Worker,
    ) -> Result<Option<Vertex>, Interrupted> {
        if self.stacked_edges * size_of::<Edge<W>>() > MAX_STACKED_BYTES {
            return Err(Interrupted);
        }
        let edges = graph.attack.len() + graph.defence.len();
        self.stacked_edges += edges;
        let chosen = self.with_buffers(|search, buffers| {
            search.move_order.moves(graph, allowed, &mut buffers.moves);
            if !graph.attacker_moves
                && let Some(vertex) = search.preview(graph, buffers, worker)?
            {
                return Ok(Some(vertex));
            }
            let mut queue = MoveQueue::new(buffers.moves.len(), key);
            while let Some(index) = queue.next(worker) {
                buffers.graph.make(graph, buffers.moves[index]);
                let wins = search.wins(&mut buffers.graph, worker);
                queue.done(worker);
                if wins? == graph.attacker_moves {
                    return Ok(Some(buffers.moves[index]));
                }
            }
            Ok(None)
        });
        self.stacked_edges -= edges;
        chosen
    }

    fn attack(
        &mut self,
        graph: &mut Hypergraph<W>,
        allowed: BitSet<W>,
        worker: &mut Worker,
    ) -> Result<bool, Interrupted> {
        let started = worker.nodes();
        let key = match self.probe(graph, worker)? {
            Probe::Settled { wins } => return Ok(wins),
            Probe::Open(key) => key,
        };
        let wins = if graph.defence.is_empty()
            && let Some(component) = graph.separate_component()
        {
            self.component_wins(graph, component, worker)?
                || self.component_wins(graph, BitSet::ALL - component, worker)?
        } else {
            self.choose(graph, allowed, Some(key), worker)?.is_some()
        };
        worker.put(
            key,
            if wins { ATTACKER_WINS } else { DEFENDER_HOLDS },
            worker.nodes() - started,
        );
        Ok(wins)
    }

    /// Tries to settle `graph` without a search: by twins, the potential, the transposition table
    /// or a pairing. The attacker must be to move, with no four on the board.
    fn probe(
        &mut self,
        graph: &mut Hypergraph<W>,
        worker: &mut Worker,
    ) -> Result<Probe, Interrupted> {
        if graph.defence.is_empty() {
            drop_twins(&mut graph.attack, drop);
        }
        if graph.has_low_potential() {
            return Ok(Probe::Settled { wins: false });
        }
        let key = self.line_index.key(graph);
        let known = match worker.get(key) {
            Some(entry) => entry.data(),
            None => {
                let found = if self.pairing.find(&graph.attack, worker)? {
                    DEFENDER_HOLDS
                } else {
                    UNPAIRED
                };
                worker.put(key, found, 1);
                found
            }
        };
        Ok(if known == UNPAIRED {
            Probe::Open(key)
        } else {
            Probe::Settled { wins: known == ATTACKER_WINS }
        })
    }

    /// A one-ply look-ahead over the defender's first few moves. Returns one that
    /// [`probe`](Self::probe) shows to hold, or else sorts them by estimated proof size.
    fn preview(
        &mut self,
        graph: &Hypergraph<W>,
        PlyBuffers { graph: next, moves }: &mut PlyBuffers<W>,
        worker: &mut Worker,
    ) -> Result<Option<Vertex>, Interrupted> {
        let is_maker_breaker = graph.defence.is_empty();
        let mut ranked = ArrayVec::<_, PREVIEWED>::new();
        for &vertex in moves.iter().take(if is_maker_breaker { PREVIEWED } else { PREVIEWED / 2 }) {
            worker.count_node()?;
            next.make(graph, vertex);
            let is_quiet = is_maker_breaker || matches!(next.tactic(), Tactic::Chooses(_));
            let size = match is_quiet.then(|| self.probe(next, worker)).transpose()? {
                Some(Probe::Settled { wins: false }) => return Ok(Some(vertex)),
                Some(Probe::Settled { wins: true }) => f32::INFINITY,
                _ => 0.0,
            };
            ranked.push((size, vertex));
        }
        // Estimating is expensive, so it is left until no move has held outright.
        for (size, vertex) in ranked.iter_mut().filter(|it| is_maker_breaker && it.0.is_finite()) {
            next.make(graph, *vertex);
            drop_twins(&mut next.attack, drop);
            *size = log_proof_size(next, &mut self.pairing, worker)?;
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        moves.iter_mut().zip(ranked).for_each(|(slot, (_, vertex))| *slot = vertex);
        Ok(None)
    }

    fn component_wins(
        &mut self,
        graph: &Hypergraph<W>,
        component: BitSet<W>,
        worker: &mut Worker,
    ) -> Result<bool, Interrupted> {
        self.with_buffers(|search, part| {
            part.graph.clone_from(graph);
            graph::remove(&mut part.graph.attack, BitSet::ALL - component);
            search.wins(&mut part.graph, worker)
        })
    }
}
