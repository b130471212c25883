//! Finding pairs of spots such that each of the attacker's lines holds one. The defender then
//! blocks them all by answering within the pair.
//!
//! Overlapping lines can share a pair. Once it is settled which do, each such *group* needs two
//! spots from the part that its lines have in common, and that is a matching problem. So the search
//! branches only on the grouping, and keeps the matching up to date by augmenting paths.

use super::bits::Bits;
use super::web::{Line, Spot};
use crate::solve::worker::{Paused, Worker};

/// A pairing that takes longer to find is not worth the wait.
const STEPS_PER_LINE: u32 = 4;
/// So many steps take about as long as a move, and count as one.
const STEPS_PER_NODE: u32 = 4;

#[derive(Clone, Copy)]
struct Group<const W: usize> {
    /// The spots that all its lines hold.
    common: Bits<W>,
    pair: Bits<W>,
}

/// The groups that together need more spots than they have.
type Conflict<const W: usize> = Bits<W>;

pub struct Pairing<const W: usize> {
    groups: Vec<Group<W>>,
    /// For each spot in a pair, that pair's group.
    owners: Vec<u16>,
    free: Bits<W>,
    /// The lines that start no group of their own, each with the group of the one before it.
    followers: Vec<(Bits<W>, usize)>,
    /// The number of groups that every pairing has.
    leaders: usize,
    steps: u32,
    most_steps: u32,
}

impl<const W: usize> Pairing<W> {
    pub fn new() -> Self {
        Self {
            groups: Vec::new(),
            owners: vec![0; Bits::<W>::CAPACITY],
            free: Bits::ALL,
            followers: Vec::new(),
            leaders: 0,
            steps: 0,
            most_steps: 0,
        }
    }

    /// Whether it finds a pairing, in an effort that is linear in the number of lines.
    pub fn find(&mut self, lines: &[Line<W>], worker: &mut Worker) -> Result<bool, Paused> {
        self.steps = 1;
        let found = self.match_leaders(lines) && {
            self.most_steps = STEPS_PER_LINE * (self.followers.len() as u32 + 2);
            self.place(0).is_ok()
        };
        worker.charge(self.steps.div_ceil(STEPS_PER_NODE).into())?;
        Ok(found)
    }

    /// Those last found.
    pub fn pairs(&self) -> impl Iterator<Item = [Spot; 2]> {
        self.groups.iter().map(|group| group.pair.ends())
    }

    /// Gives a pair each to lines of which no two can share one. Most hopeless cases fail here.
    fn match_leaders(&mut self, lines: &[Line<W>]) -> bool {
        self.groups.clear();
        self.followers.clear();
        self.free = Bits::ALL;
        let (mut leader, mut live) = (Bits::NONE, Bits::NONE);
        for line in lines {
            live |= line.spots;
            if (line.spots & leader).has_two() {
                self.followers.push((line.spots, self.groups.len() - 1));
            } else {
                leader = line.spots;
                self.groups.push(Group { common: leader, pair: Bits::NONE });
            }
        }
        self.leaders = self.groups.len();
        2 * self.leaders <= live.len() && (0..self.leaders).all(|group| self.fill(group).is_ok())
    }

    /// Puts the followers from `index` on into groups.
    fn place(&mut self, index: usize) -> Result<(), Conflict<W>> {
        let Some(&(line, leader)) = self.followers.get(index) else { return Ok(()) };
        let newest = self.groups.len() - 1;
        let mut conflict = Bits::NONE;
        // A line can join only its neighbours: the leaders on both sides, or a group just begun.
        for group in [newest, leader, leader + 1] {
            let is_candidate = group < self.leaders || group == newest;
            if !is_candidate || conflict.has(group) || !(self.groups[group].common & line).has_two()
            {
                continue;
            }
            let before = self.groups[group].common;
            let Err(found) = self.attempt(group, before & line, index) else { return Ok(()) };
            self.groups[group].common = before;
            self.fill(group).expect("it had a pair before");
            // The other choices for this line would meet the same conflict.
            if !found.has(group) {
                return Err(found);
            }
            conflict |= found;
        }
        self.groups.push(Group { common: line, pair: Bits::NONE });
        let Err(found) = self.attempt(newest + 1, line, index) else { return Ok(()) };
        self.free |= self.groups.pop().map_or(Bits::NONE, |group| group.pair);
        Err(if found.has(newest + 1) { conflict | found | Bits::of(leader) } else { found })
    }

    /// Narrows `group` to `common` for the follower at `index`, and goes on with the next.
    fn attempt(&mut self, group: usize, common: Bits<W>, index: usize) -> Result<(), Conflict<W>> {
        self.steps += 1;
        if self.steps > self.most_steps {
            return Err(Bits::NONE);
        }
        let pair = self.groups[group].pair;
        self.free |= pair - common;
        self.groups[group] = Group { common, pair: pair & common };
        self.fill(group)?;
        self.place(index + 1)
    }

    fn fill(&mut self, group: usize) -> Result<(), Conflict<W>> {
        while !self.groups[group].pair.has_two() {
            let mut tried = Bits::NONE;
            if !self.gain_spot(group, &mut tried) {
                return Err(tried);
            }
        }
        Ok(())
    }

    /// Takes a free spot, or one from a group that can gain another.
    fn gain_spot(&mut self, group: usize, tried: &mut Conflict<W>) -> bool {
        *tried |= Bits::of(group);
        let Group { common, pair } = self.groups[group];
        let taken = (common & self.free).next().or_else(|| {
            (common - pair).find(|&spot| {
                let owner = self.owners[spot].into();
                let yields = !tried.has(owner) && self.gain_spot(owner, tried);
                if yields {
                    self.groups[owner].pair -= Bits::of(spot);
                }
                yields
            })
        });
        taken.is_some_and(|spot| {
            self.free -= Bits::of(spot);
            self.groups[group].pair |= Bits::of(spot);
            self.owners[spot] = group as u16;
            true
        })
    }
}
