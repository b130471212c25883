//! Finds a *pairing strategy*: disjoint pairs of vertices such that each of the attacker's edges
//! contains a pair. The defender then blocks every edge by answering each move with its partner.
//!
//! Consecutive edges that overlap can share one pair, and then form a *group*. Once the groups are
//! chosen, giving two vertices to each is a bipartite [`Matching`]. The *deficiency* is the number
//! of vertices that a maximum matching still lacks; 0 means that a pairing has been found.
//! Otherwise the matching yields a *Hall violator*: a set of vertices that is too small for the
//! groups that depend on it.
//!
//! The groups are chosen by Lagrangian relaxation. Each vertex has a price. Each round partitions
//! the edges into the cheapest groups and matches them. If that fails, it raises the prices in the
//! Hall violator, which steers the next round's groups away from those vertices.

use super::bit_set::BitSet;
use super::graph::{self, Edge, Vertex};
use crate::solve::worker::{Interrupted, Worker};

/// The search gives up when the rounds so far, times the lowest deficiency seen, reach this. A near
/// miss often succeeds with more rounds and a large deficiency rarely does, so a deficiency of 1
/// gets 40 rounds, and one of 10 gets 4.
const PATIENCE: u32 = 40;
/// The rounds spent on estimating the deficiency. They are few, since it only orders moves.
const ESTIMATE_ROUNDS: u32 = 3;
/// What a round adds to the price of each vertex in the Hall violator. A vertex where lines cross
/// starts at this price, and any other at half of it.
const PRICE_STEP: u32 = 256;
/// Breaks ties in favour of the groups that are already matched.
const SWITCHING_COST: u32 = 8;
/// A round over this many groups takes about as long as a search node, and is counted as one.
const GROUPS_PER_NODE: usize = 128;

/// A candidate group: the edges `start..end`.
struct Span {
    start: u16,
    end: u16,
    /// A lower bound on the price of its pair.
    cost: u32,
    is_chosen: bool,
}

pub struct Pairing<const W: usize> {
    /// Sorted by `start`. A span's index is also that of its group in `matching`.
    spans: Vec<Span>,
    matching: Matching<W>,
    /// The sum of all prices. A pairing uses each vertex at most once, so if even the cheapest
    /// partition costs more, there is no pairing.
    budget: u32,
    chosen: Vec<usize>,
    chosen_before: Vec<usize>,
    /// For each prefix of the edges: the cost of its cheapest partition in the high 32 bits, and
    /// the index of that partition's last span in the low 32.
    partitions: Vec<u64>,
}

impl<const W: usize> Pairing<W> {
    pub fn new() -> Self {
        Self {
            spans: Vec::new(),
            matching: Matching::new(),
            budget: 0,
            chosen: Vec::new(),
            chosen_before: Vec::new(),
            partitions: Vec::new(),
        }
    }

    /// Whether a pairing was found; it may miss one that exists. Every edge must have at least two
    /// vertices.
    pub fn find(&mut self, edges: &[Edge<W>], worker: &mut Worker) -> Result<bool, Interrupted> {
        if 2 * fewest_pairs(edges) > graph::vertices(edges).len() {
            return Ok(false);
        }
        self.start(edges);
        let (mut rounds, mut least) = (0, PATIENCE);
        while least > 0 && rounds * least < PATIENCE && self.partition(worker)? <= self.budget {
            (rounds, least) = (rounds + 1, least.min(self.match_and_reprice()));
        }
        Ok(least == 0)
    }

    /// The pairs from the last successful [`find`](Self::find).
    pub fn pairs(&self) -> impl Iterator<Item = [Vertex; 2]> {
        self.chosen.iter().map(|&span| self.matching.groups()[span].pair.ends())
    }

    /// An upper bound on the lowest deficiency of any choice of groups.
    pub fn deficiency(
        &mut self,
        edges: &[Edge<W>],
        worker: &mut Worker,
    ) -> Result<u32, Interrupted> {
        self.start(edges);
        (0..ESTIMATE_ROUNDS).try_fold(u32::MAX, |least, _| {
            self.partition(worker).map(|_| least.min(self.match_and_reprice()))
        })
    }

    fn start(&mut self, edges: &[Edge<W>]) {
        let (vertices, crossings) = (graph::vertices(edges), graph::crossings(edges));
        self.budget = PRICE_STEP / 2 * (vertices.len() + crossings.len()) as u32;
        self.spans.clear();
        self.matching.clear();
        self.chosen.clear();
        self.partitions.resize(edges.len() + 1, 0);
        for start in 0..edges.len() as u16 {
            let mut common = BitSet::ALL;
            for (end, edge) in (start + 1..).zip(&edges[start.into()..]) {
                common &= edge.vertices;
                if !common.has_several() {
                    break;
                }
                let cost = PRICE_STEP / 2 * (2 + demand(common, crossings));
                self.spans.push(Span { start, end, cost, is_chosen: false });
                self.matching.push(common);
            }
        }
    }

    /// Chooses the cheapest spans that partition the edges, by dynamic programming, and returns
    /// their cost.
    fn partition(&mut self, worker: &mut Worker) -> Result<u32, Interrupted> {
        worker.count_nodes(self.spans.len().div_ceil(GROUPS_PER_NODE) as u64)?;
        self.partitions[1..].fill(u64::MAX);
        for (index, span) in (0..).zip(&mut self.spans) {
            let cost = span.cost + if span.is_chosen { 0 } else { SWITCHING_COST };
            let total = (self.partitions[usize::from(span.start)] >> 32) + u64::from(cost);
            let best = &mut self.partitions[usize::from(span.end)];
            *best = (total << 32 | index).min(*best);
            span.is_chosen = false;
        }

        std::mem::swap(&mut self.chosen, &mut self.chosen_before);
        self.chosen.clear();
        let (mut end, mut cost) = (self.partitions.len() - 1, 0);
        while end > 0 {
            let index = self.partitions[end] as u32 as usize;
            let span = &mut self.spans[index];
            (span.is_chosen, end, cost) = (true, span.start.into(), cost + span.cost);
            self.chosen.push(index);
        }
        for &span in self.chosen_before.iter().filter(|&&it| !self.spans[it].is_chosen) {
            self.matching.unmatch(span);
        }
        Ok(cost)
    }

    /// Matches the chosen spans and returns their deficiency. If there is one, the prices in the
    /// Hall violator rise, and old prices decay so that recent violators count most.
    fn match_and_reprice(&mut self) -> u32 {
        let (deficiency, violator) = self.matching.maximise(&self.chosen);
        if deficiency > 0 {
            for (span, group) in self.spans.iter_mut().zip(self.matching.groups()) {
                span.cost = span.cost * 3 / 4 + PRICE_STEP * demand(group.common, violator);
            }
            self.budget = (self.budget * 3).div_ceil(4) + PRICE_STEP * violator.len() as u32;
        }
        deficiency
    }
}

/// A lower bound on the pairs that `edges` need: it ignores conflicts between different lines.
pub fn fewest_pairs<const W: usize>(edges: &[Edge<W>]) -> usize {
    let (mut pairs, mut leader) = (0, BitSet::NONE);
    for edge in edges {
        let is_new = !(edge.vertices & leader).has_several();
        pairs += usize::from(is_new);
        leader = if is_new { edge.vertices } else { leader };
    }
    pairs
}

/// How many vertices a pair chosen from `common` must take from `scarce`.
fn demand<const W: usize>(common: BitSet<W>, scarce: BitSet<W>) -> u32 {
    let others = common - scarce;
    u32::from(others.is_empty()) + u32::from(!others.has_several())
}

#[derive(Clone, Copy)]
struct Group<const W: usize> {
    /// The intersection of its edges.
    common: BitSet<W>,
    /// The vertices matched to it.
    pair: BitSet<W>,
}

/// A bipartite matching that gives each group two of the vertices that its edges share.
struct Matching<const W: usize> {
    groups: Vec<Group<W>>,
    /// For each matched vertex, its group.
    owners: Vec<u32>,
    free: BitSet<W>,
    /// The groups that the search for an augmenting path has reached, each with the vertex that it
    /// would give up.
    visited: Vec<(usize, Vertex)>,
}

impl<const W: usize> Matching<W> {
    fn new() -> Self {
        let owners = vec![0; BitSet::<W>::CAPACITY];
        Self { groups: Vec::new(), owners, free: BitSet::ALL, visited: Vec::new() }
    }

    fn groups(&self) -> &[Group<W>] {
        &self.groups
    }

    fn clear(&mut self) {
        self.groups.clear();
        self.free = BitSet::ALL;
    }

    fn push(&mut self, common: BitSet<W>) {
        self.groups.push(Group { common, pair: BitSet::NONE });
    }

    fn unmatch(&mut self, group: usize) {
        self.free |= std::mem::replace(&mut self.groups[group].pair, BitSet::NONE);
    }

    /// Extends the matching of `groups` to a maximum one. Returns its deficiency and a Hall
    /// violator.
    fn maximise(&mut self, groups: &[usize]) -> (u32, BitSet<W>) {
        let (mut deficiency, mut violator) = (0, BitSet::NONE);
        for &group in groups {
            while !self.groups[group].pair.has_several() {
                if let Err(reached) = self.augment(group, violator) {
                    deficiency += 1 + u32::from(self.groups[group].pair.is_empty());
                    violator = reached;
                    break;
                }
            }
        }
        (deficiency, violator)
    }

    /// Gives the group `root` one more vertex, along an augmenting path that avoids `violator`. If
    /// there is no such path, returns `violator` extended by all the vertices reached.
    #[inline]
    fn augment(&mut self, root: usize, violator: BitSet<W>) -> Result<(), BitSet<W>> {
        let Group { common, pair } = self.groups[root];
        let (mut reached, mut frontier) = (common | violator, common - pair - violator);
        self.visited.clear();
        let mut vertex = loop {
            if let Some(vertex) = (reached & self.free).next() {
                break vertex;
            }
            let vertex = frontier.next().ok_or(reached)?;
            let owner = self.owners[vertex] as usize;
            let Group { common, pair } = self.groups[owner];
            self.visited.push((owner, vertex));
            frontier = (frontier | (common - reached)) - pair;
            reached |= common;
        };
        self.free -= BitSet::of(vertex);
        // Walk back to the root, giving each vertex to the first group that reached it.
        while !common.has(vertex) {
            let holds = |&&(group, _): &&(usize, Vertex)| self.groups[group].common.has(vertex);
            let &(group, given_up) = self.visited.iter().find(holds).expect("a group reached it");
            self.groups[group].pair -= BitSet::of(given_up);
            self.assign(std::mem::replace(&mut vertex, given_up), group);
        }
        self.assign(vertex, root);
        Ok(())
    }

    fn assign(&mut self, vertex: Vertex, group: usize) {
        self.groups[group].pair |= BitSet::of(vertex);
        self.owners[vertex] = group as u32;
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::game::{Color, Position, Rule, Rules};
    use crate::solve::hypergraph::graph::Hypergraph;
    use crate::solve::hypergraph::line_index::LineIndex;
    use crate::solve::transposition::TranspositionTable;
    use crate::solve::worker::Shared;

    /// Whether a pairing exists, by brute force.
    fn has_pairing(edges: &[Edge<1>], used: BitSet<1>) -> bool {
        let Some(edge) = edges.iter().min_by_key(|it| (it.vertices - used).len()) else {
            return true;
        };
        let free = edge.vertices - used;
        let mut pairs =
            free.flat_map(|a| free.filter(move |&b| a < b).map(move |b| BitSet::from_iter([a, b])));
        pairs.any(|pair| {
            let open = edges.iter().filter(|edge| !pair.is_subset(edge.vertices));
            has_pairing(&Vec::from_iter(open.copied()), used | pair)
        })
    }

    #[test]
    fn pairings_are_valid_and_few_are_missed() {
        let root = Position::new(Rules::new(6, 5, 4, Rule::Freestyle).unwrap());
        let (shared, mut poll) = (Shared::new(TranspositionTable::new(0).unwrap(), 1), || true);
        let mut worker = Worker::new(&shared, u64::MAX, &mut poll);
        let (index, mut pairing) = (LineIndex::<1>::new(&root), Pairing::new());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut graph, mut found, mut missed) = (Hypergraph::default(), 0, 0);
        for _ in 0..400 {
            index.build(&root, Color::Black, false, &mut graph);
            graph::remove(&mut graph.attack, (0..8).map(|_| random.random_range(0..30)).collect());
            if pairing.find(&graph.attack, &mut worker).unwrap() {
                let pairs = Vec::from_iter(pairing.pairs().map(BitSet::<1>::from_iter));
                let paired = BitSet::<1>::from_iter(pairs.iter().copied().flatten());
                assert_eq!(paired.len(), 2 * pairs.len());
                let is_blocked =
                    |edge: &Edge<1>| pairs.iter().any(|it| it.is_subset(edge.vertices));
                assert!(graph.attack.iter().all(is_blocked));
                found += 1;
            } else {
                assert!(pairing.deficiency(&graph.attack, &mut worker).unwrap() > 0);
                missed += usize::from(has_pairing(&graph.attack, BitSet::NONE));
            }
        }
        assert!((50..350).contains(&found) && missed * 50 <= found, "{found} and {missed}");
    }
}
