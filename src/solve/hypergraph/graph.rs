//! A position as the hypergraph of the edges that each side can still fill. It records neither
//! stones nor dead cells, so positions that differ only in those are transpositions.

use super::bit_set::BitSet;
use crate::game::MAX_SIDE;

/// An empty cell, by its number in the [`LineIndex`](super::line_index::LineIndex).
pub type Vertex = usize;

/// The empty cells of k in a row that one side can still fill.
#[derive(Clone, Copy, Debug)]
pub struct Edge<const W: usize> {
    pub vertices: BitSet<W>,
    pub len: u32,
}

/// What the edges of one or two vertices mean for the side to move.
pub enum Tactic<const W: usize> {
    /// It wins here.
    Completes(Vertex),
    /// It makes two fours at once here.
    Forks(Vertex),
    /// It must block a four here.
    Blocks(Vertex),
    /// It can choose among these moves. Any other loses to a fork or sooner.
    Chooses(BitSet<W>),
}

#[derive(Clone, Debug, Default)]
pub struct Hypergraph<const W: usize> {
    /// The attacker's edges, in order along each row, column and diagonal. An edge that contains
    /// its neighbour in this order is dropped.
    pub attack: Vec<Edge<W>>,
    /// The defender's edges, in the same order. Empty in the Maker-Breaker game.
    pub defence: Vec<Edge<W>>,
    pub attacker_moves: bool,
}

impl<const W: usize> Hypergraph<W> {
    /// Copy-make: sets `self` to `parent` after a move on `vertex`, which must not complete an
    /// edge.
    pub fn make(&mut self, parent: &Self, vertex: Vertex) {
        self.attacker_moves = !parent.attacker_moves;
        let stone = BitSet::of(vertex);
        let (own, other) = match parent.attacker_moves {
            true => (&mut self.attack, &mut self.defence),
            false => (&mut self.defence, &mut self.attack),
        };
        let (old_own, old_other) = parent.sides();
        own.clear();
        for &Edge { vertices, len } in old_own {
            add(
                own,
                Edge {
                    vertices: vertices - stone,
                    len: len - u32::from(vertices.intersects(stone)),
                },
            );
        }
        other.clear();
        other.extend_from_slice(old_other);
        remove(other, stone);
    }

    pub fn tactic(&self) -> Tactic<W> {
        let (own, other) = self.sides();
        let (own, threats) = (Shortest::of(own), Shortest::of(other));
        let first = |mut vertices: BitSet<W>| vertices.next();
        if let Some(vertex) = first(own.fives) {
            Tactic::Completes(vertex)
        } else if threats.fives.has_several() {
            Tactic::Chooses(BitSet::NONE)
        } else if let Some(vertex) = first(threats.fives) {
            Tactic::Blocks(vertex)
        } else if let Some(vertex) = first(own.forks) {
            Tactic::Forks(vertex)
        } else {
            let defences = threats.forks.map(|fork| {
                let arms = other.iter().filter(|edge| edge.len == 2 && edge.vertices.has(fork));
                let vertices = arms.fold(BitSet::NONE, |vertices, edge| vertices | edge.vertices);
                if vertices.len() == 3 { vertices } else { BitSet::of(fork) }
            });
            Tactic::Chooses(defences.fold(BitSet::ALL, |all, vertices| all & vertices) | own.fours)
        }
    }

    /// The Erdős–Selfridge criterion: if it holds, a greedy Breaker stops the attacker, who is to
    /// move.
    pub fn has_low_potential(&self) -> bool {
        self.potential() < POTENTIAL_UNIT / 2
    }

    /// The Erdős–Selfridge potential: the sum of 2^-length over the attacker's edges.
    pub fn potential(&self) -> u64 {
        self.attack.iter().map(|edge| POTENTIAL_UNIT >> edge.len).sum()
    }

    /// The vertices of one connected component, if the attacker's edges form several.
    pub fn separate_component(&self) -> Option<BitSet<W>> {
        let mut component = self.attack.last()?.vertices;
        loop {
            let (before, mut others) = (component, BitSet::NONE);
            for edge in &self.attack {
                let is_joined = edge.vertices.intersects(component);
                component |= if is_joined { edge.vertices } else { BitSet::NONE };
                others |= edge.vertices;
            }
            if component == others || component == before {
                return (component != others).then_some(component);
            }
        }
    }

    /// The edges of the side to move, and those of its opponent.
    pub fn sides(&self) -> (&[Edge<W>], &[Edge<W>]) {
        match self.attacker_moves {
            true => (&self.attack, &self.defence),
            false => (&self.defence, &self.attack),
        }
    }
}

/// The fixed-point representation of a potential of 1.
pub const POTENTIAL_UNIT: u64 = 1 << MAX_SIDE;

/// Appends `edge`, unless it contains the last edge. Trailing edges that contain `edge` are
/// removed.
#[inline]
pub fn add<const W: usize>(edges: &mut Vec<Edge<W>>, edge: Edge<W>) {
    while let Some(last) = edges.last() {
        if last.vertices.is_subset(edge.vertices) {
            return;
        } else if !edge.vertices.is_subset(last.vertices) {
            break;
        }
        edges.pop();
    }
    edges.push(edge);
}

/// Removes the edges that intersect `vertices`. The loop is branchless.
pub fn remove<const W: usize>(edges: &mut Vec<Edge<W>>, vertices: BitSet<W>) {
    let mut kept = 0;
    for index in 0..edges.len() {
        let edge = edges[index];
        edges[kept] = edge;
        kept += usize::from(!edge.vertices.intersects(vertices));
    }
    edges.truncate(kept);
}

/// The union of `edges`.
pub fn vertices<const W: usize>(edges: &[Edge<W>]) -> BitSet<W> {
    edges.iter().fold(BitSet::NONE, |vertices, edge| vertices | edge.vertices)
}

/// The vertices where lines cross: those in more than one run of overlapping edges.
pub fn crossings<const W: usize>(edges: &[Edge<W>]) -> BitSet<W> {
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

/// The vertices on which one side would win, make a four, or make two fours.
struct Shortest<const W: usize> {
    fives: BitSet<W>,
    fours: BitSet<W>,
    forks: BitSet<W>,
}

impl<const W: usize> Shortest<W> {
    fn of(edges: &[Edge<W>]) -> Self {
        let [mut fives, mut fours, mut forks] = [BitSet::NONE; 3];
        for edge in edges {
            let of_len = |len| if edge.len == len { edge.vertices } else { BitSet::NONE };
            fives |= of_len(1);
            forks |= fours & of_len(2);
            fours |= of_len(2);
        }
        Self { fives, fours, forks }
    }
}

/// Removes the attacker's `edges` that twins block, and calls `paired` with each pair of twins.
///
/// *Twins* are two vertices that lie on exactly the same edges. Breaker answers one with the other,
/// which blocks all those edges. Removing them often creates more twins.
pub fn drop_twins<const W: usize>(edges: &mut Vec<Edge<W>>, mut paired: impl FnMut([Vertex; 2])) {
    loop {
        // A vertex where lines cross cannot have a twin.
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
        remove(edges, twins);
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
