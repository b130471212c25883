//! Finds a pairing strategy: disjoint pairs of vertices such that each of the attacker's edges
//! holds one. The defender then blocks them all by answering within the pair.
//!
//! Overlapping edges can share a pair, and then form a *group*. Given the groups, each needs two
//! vertices from the intersection of its edges, which is a bipartite matching. So the search
//! branches only on the grouping, and maintains the matching by augmenting paths.

use super::bit_set::BitSet;
use super::graph::{Edge, Vertex};
use crate::solve::worker::{Interrupted, Worker};

/// A pairing that takes longer to find is not worth the wait.
const STEPS_PER_EDGE: u32 = 4;
/// This many steps take about as long as a node, and count as one.
const STEPS_PER_NODE: u32 = 4;

#[derive(Clone, Copy)]
struct Group<const W: usize> {
    /// The intersection of its edges.
    common: BitSet<W>,
    pair: BitSet<W>,
}

/// A Hall violator: groups that together need more vertices than they have.
type Conflict<const W: usize> = BitSet<W>;

pub struct Pairing<const W: usize> {
    groups: Vec<Group<W>>,
    /// By matched vertex, its group.
    owners: Vec<u16>,
    free: BitSet<W>,
    /// The edges that overlap the leader before them, each with that leader's group.
    followers: Vec<(BitSet<W>, usize)>,
    /// The number of groups that every pairing has.
    leaders: usize,
    steps: u32,
    max_steps: u32,
}

impl<const W: usize> Pairing<W> {
    pub fn new() -> Self {
        Self {
            groups: Vec::new(),
            owners: vec![0; BitSet::<W>::CAPACITY],
            free: BitSet::ALL,
            followers: Vec::new(),
            leaders: 0,
            steps: 0,
            max_steps: 0,
        }
    }

    /// Whether it finds a pairing, within a number of steps that is linear in the number of edges.
    pub fn find(&mut self, edges: &[Edge<W>], worker: &mut Worker) -> Result<bool, Interrupted> {
        self.steps = 1;
        let found = self.match_leaders(edges) && {
            self.max_steps = STEPS_PER_EDGE * (self.followers.len() as u32 + 2);
            self.place(0).is_ok()
        };
        worker.count_nodes(self.steps.div_ceil(STEPS_PER_NODE).into())?;
        Ok(found)
    }

    /// The pairs last found.
    pub fn pairs(&self) -> impl Iterator<Item = [Vertex; 2]> {
        self.groups.iter().map(|group| group.pair.ends())
    }

    /// Matches the *leaders*: edges of which no two can share a pair. Most hopeless cases fail
    /// here.
    fn match_leaders(&mut self, edges: &[Edge<W>]) -> bool {
        self.groups.clear();
        self.followers.clear();
        self.free = BitSet::ALL;
        let (mut leader, mut live) = (BitSet::NONE, BitSet::NONE);
        for edge in edges {
            live |= edge.vertices;
            if (edge.vertices & leader).has_several() {
                self.followers.push((edge.vertices, self.groups.len() - 1));
            } else {
                leader = edge.vertices;
                self.groups.push(Group { common: leader, pair: BitSet::NONE });
            }
        }
        self.leaders = self.groups.len();
        2 * self.leaders <= live.len() && (0..self.leaders).all(|group| self.fill(group).is_ok())
    }

    /// Puts the followers from `index` on into groups.
    fn place(&mut self, index: usize) -> Result<(), Conflict<W>> {
        let Some(&(edge, leader)) = self.followers.get(index) else { return Ok(()) };
        let newest = self.groups.len() - 1;
        let mut conflict = BitSet::NONE;
        // An edge can join only its neighbours: the leaders on both sides, or a group just begun.
        for group in [newest, leader, leader + 1] {
            let is_candidate = group < self.leaders || group == newest;
            if !is_candidate
                || conflict.has(group)
                || !(self.groups[group].common & edge).has_several()
            {
                continue;
            }
            let before = self.groups[group].common;
            let Err(found) = self.attempt(group, before & edge, index) else { return Ok(()) };
            self.groups[group].common = before;
            self.fill(group).expect("it had a pair before");
            // Backjumping: the other choices for this edge would meet the same conflict.
            if !found.has(group) {
                return Err(found);
            }
            conflict |= found;
        }
        self.groups.push(Group { common: edge, pair: BitSet::NONE });
        let Err(found) = self.attempt(newest + 1, edge, index) else { return Ok(()) };
        self.free |= self.groups.pop().map_or(BitSet::NONE, |group| group.pair);
        Err(if found.has(newest + 1) { conflict | found | BitSet::of(leader) } else { found })
    }

    /// Narrows `group` to `common` for the follower at `index`, and goes on with the next.
    fn attempt(
        &mut self,
        group: usize,
        common: BitSet<W>,
        index: usize,
    ) -> Result<(), Conflict<W>> {
        self.steps += 1;
        if self.steps > self.max_steps {
            return Err(BitSet::NONE);
        }
        let pair = self.groups[group].pair;
        self.free |= pair - common;
        self.groups[group] = Group { common, pair: pair & common };
        self.fill(group)?;
        self.place(index + 1)
    }

    fn fill(&mut self, group: usize) -> Result<(), Conflict<W>> {
        while !self.groups[group].pair.has_several() {
            let mut tried = BitSet::NONE;
            if !self.augment(group, &mut tried) {
                return Err(tried);
            }
        }
        Ok(())
    }

    /// Finds an augmenting path: takes a free vertex, or one from a group that can get another.
    fn augment(&mut self, group: usize, tried: &mut Conflict<W>) -> bool {
        *tried |= BitSet::of(group);
        let Group { common, pair } = self.groups[group];
        let taken = (common & self.free).next().or_else(|| {
            (common - pair).find(|&vertex| {
                let owner = self.owners[vertex].into();
                let yields = !tried.has(owner) && self.augment(owner, tried);
                if yields {
                    self.groups[owner].pair -= BitSet::of(vertex);
                }
                yields
            })
        });
        taken.is_some_and(|vertex| {
            self.free -= BitSet::of(vertex);
            self.groups[group].pair |= BitSet::of(vertex);
            self.owners[vertex] = group as u16;
            true
        })
    }
}
