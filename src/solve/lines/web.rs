//! A position as the lines that each side can still fill. Stones and dead cells are gone from it,
//! so positions that differ only in those are the same web.

use super::bits::Bits;
use crate::game::MAX_SIDE;

/// An empty cell, by its number in the [`Atlas`](super::atlas::Atlas).
pub type Spot = usize;

/// The cells that a side lacks for one win: a stretch of the empty ones on a row, column or diagonal.
#[derive(Clone, Copy, Debug)]
pub struct Line<const W: usize> {
    pub spots: Bits<W>,
    pub len: u32,
}

/// What the shortest lines leave to the side to move.
pub enum Tactic<const W: usize> {
    Completes(Spot),
    /// Two fours at once.
    Forks(Spot),
    Blocks(Spot),
    /// Any move but these loses to a fork or sooner.
    Chooses(Bits<W>),
}

#[derive(Clone, Debug, Default)]
pub struct Web<const W: usize> {
    /// In order along each row, column and diagonal, and none within another. So is `defence`.
    pub attack: Vec<Line<W>>,
    /// Empty if the defender only blocks.
    pub defence: Vec<Line<W>>,
    pub attacker_moves: bool,
}

impl<const W: usize> Web<W> {
    /// Becomes the position after a move on `spot` in `parent`, which does not complete a line.
    pub fn follow(&mut self, parent: &Self, spot: Spot) {
        self.attacker_moves = !parent.attacker_moves;
        let stone = Bits::of(spot);
        let (own, other) = match parent.attacker_moves {
            true => (&mut self.attack, &mut self.defence),
            false => (&mut self.defence, &mut self.attack),
        };
        let (old_own, old_other) = parent.sides();
        own.clear();
        for &Line { spots, len } in old_own {
            add(own, Line { spots: spots - stone, len: len - u32::from(spots.meets(stone)) });
        }
        other.clear();
        other.extend_from_slice(old_other);
        remove(other, stone);
    }

    pub fn tactic(&self) -> Tactic<W> {
        let (own, other) = self.sides();
        let (own, threats) = (Shortest::of(own), Shortest::of(other));
        let first = |mut spots: Bits<W>| spots.next();
        if let Some(spot) = first(own.fives) {
            Tactic::Completes(spot)
        } else if threats.fives.has_two() {
            Tactic::Chooses(Bits::NONE)
        } else if let Some(spot) = first(threats.fives) {
            Tactic::Blocks(spot)
        } else if let Some(spot) = first(own.forks) {
            Tactic::Forks(spot)
        } else {
            let defences = threats.forks.map(|fork| {
                let arms = other.iter().filter(|line| line.len == 2 && line.spots.has(fork));
                let spots = arms.fold(Bits::NONE, |spots, line| spots | line.spots);
                if spots.len() == 3 { spots } else { Bits::of(fork) }
            });
            Tactic::Chooses(defences.fold(Bits::ALL, |all, spots| all & spots) | own.fours)
        }
    }

    /// Whether the attacker, to move, fails against a defender who always takes the spot of most
    /// weight (Erdős and Selfridge).
    pub fn has_low_potential(&self) -> bool {
        self.potential() < POTENTIAL_UNIT / 2
    }

    /// How many lines the attacker would fill, on average, if a coin gave out the spots.
    pub fn potential(&self) -> u64 {
        self.attack.iter().map(|line| POTENTIAL_UNIT >> line.len).sum()
    }

    /// If the attacker's lines fall into groups that share no spot, the spots of one.
    pub fn separate_group(&self) -> Option<Bits<W>> {
        let mut group = self.attack.last()?.spots;
        loop {
            let (before, mut others) = (group, Bits::NONE);
            for line in &self.attack {
                let is_joined = line.spots.meets(group);
                group |= if is_joined { line.spots } else { Bits::NONE };
                others |= line.spots;
            }
            if group == others || group == before {
                return (group != others).then_some(group);
            }
        }
    }

    /// The mover's lines, and the other side's.
    pub fn sides(&self) -> (&[Line<W>], &[Line<W>]) {
        match self.attacker_moves {
            true => (&self.attack, &self.defence),
            false => (&self.defence, &self.attack),
        }
    }
}

/// A potential of 1.
pub const POTENTIAL_UNIT: u64 = 1 << MAX_SIDE;

/// Appends the next line in order, unless it holds all of the last, and drops those that hold all of it.
#[inline]
pub fn add<const W: usize>(lines: &mut Vec<Line<W>>, line: Line<W>) {
    while let Some(last) = lines.last() {
        if last.spots.is_within(line.spots) {
            return;
        } else if !line.spots.is_within(last.spots) {
            break;
        }
        lines.pop();
    }
    lines.push(line);
}

/// Drops the lines that meet `spots`, without a branch for each.
pub fn remove<const W: usize>(lines: &mut Vec<Line<W>>, spots: Bits<W>) {
    let mut kept = 0;
    for index in 0..lines.len() {
        let line = lines[index];
        lines[kept] = line;
        kept += usize::from(!line.spots.meets(spots));
    }
    lines.truncate(kept);
}

/// The spots on which one side would win, make a four, or make two.
struct Shortest<const W: usize> {
    fives: Bits<W>,
    fours: Bits<W>,
    forks: Bits<W>,
}

impl<const W: usize> Shortest<W> {
    fn of(lines: &[Line<W>]) -> Self {
        let [mut fives, mut fours, mut forks] = [Bits::NONE; 3];
        for line in lines {
            let of_len = |len| if line.len == len { line.spots } else { Bits::NONE };
            fives |= of_len(1);
            forks |= fours & of_len(2);
            fours |= of_len(2);
        }
        Self { fives, fours, forks }
    }
}
