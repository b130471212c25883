//! A bipartite matching that gives each group of edges two of the vertices that they share.

use super::bit_set::BitSet;
use super::graph::Vertex;

#[derive(Clone, Copy)]
pub struct Group<const W: usize> {
    /// The intersection of its edges.
    pub common: BitSet<W>,
    /// The vertices matched to it.
    pub pair: BitSet<W>,
}

pub struct Matching<const W: usize> {
    groups: Vec<Group<W>>,
    /// By matched vertex, its group.
    owners: Vec<u32>,
    free: BitSet<W>,
    /// The groups that an augmenting path may pass, each with the vertex that it would give up.
    visited: Vec<(usize, Vertex)>,
}

impl<const W: usize> Matching<W> {
    pub fn new() -> Self {
        let owners = vec![0; BitSet::<W>::CAPACITY];
        Self { groups: Vec::new(), owners, free: BitSet::ALL, visited: Vec::new() }
    }

    pub fn groups(&self) -> &[Group<W>] {
        &self.groups
    }

    pub fn clear(&mut self) {
        self.groups.clear();
        self.free = BitSet::ALL;
    }

    pub fn push(&mut self, common: BitSet<W>) {
        self.groups.push(Group { common, pair: BitSet::NONE });
    }

    pub fn unmatch(&mut self, group: usize) {
        self.free |= std::mem::replace(&mut self.groups[group].pair, BitSet::NONE);
    }

    /// Makes the matching of `groups` a maximum one. Returns how many vertices they still lack,
    /// and a Hall violator: vertices of which they need that many more than there are.
    pub fn maximise(&mut self, groups: &[usize]) -> (u32, BitSet<W>) {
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

    /// Gives `root` one more vertex by an augmenting path, which cannot pass through `violator`.
    /// Without a path, returns the violator with all the vertices reached.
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
        // Back to the root, each vertex goes to the group that reached it first.
        while !common.has(vertex) {
            let holds = |&&(group, _): &&(usize, Vertex)| self.groups[group].common.has(vertex);
            let &(group, given_up) = self.visited.iter().find(holds).expect("it was reached");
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
