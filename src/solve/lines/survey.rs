//! What the lines say about each spot: how much it weighs, and which others are at least as good.

use std::cmp::Reverse;

use super::bits::Bits;
use super::web::{Spot, Web};

/// What a line with no gap would add to the weight of its spots; each gap halves that.
const ATTACK_WEIGHT: u32 = 8 << LONGEST;
const DEFENCE_WEIGHT: u32 = 5 << LONGEST;
/// Longer lines count as this long.
const LONGEST: u32 = 18;

#[derive(Clone, Copy)]
struct Facts<const W: usize> {
    /// The spots on every line through this one. Either side does as well with any of them.
    betters: Bits<W>,
    weight: u32,
}

pub struct Survey<const W: usize> {
    spots: Vec<Facts<W>>,
    live: Bits<W>,
}

impl<const W: usize> Survey<W> {
    const BLANK: Facts<W> = Facts { betters: Bits::ALL, weight: 0 };

    pub fn new() -> Self {
        Self { spots: vec![Self::BLANK; Bits::<W>::CAPACITY], live: Bits::NONE }
    }

    /// Replaces `moves` with those of `allowed` that no other one dominates, the weightiest first.
    pub fn moves(&mut self, web: &Web<W>, allowed: Bits<W>, moves: &mut Vec<Spot>) {
        self.take(web);
        let is_dominated = |spot: Spot| {
            let mut others = (self.spots[spot].betters & allowed) - Bits::of(spot);
            // Of twins, each as good as the other, the first stays.
            others.any(|other| other < spot || !self.spots[other].betters.has(spot))
        };
        moves.clear();
        moves.extend((allowed & self.live).filter(|&spot| !is_dominated(spot)));
        moves.sort_unstable_by_key(|&spot| (Reverse(self.spots[spot].weight), spot));
    }

    fn take(&mut self, web: &Web<W>) {
        for spot in self.live {
            self.spots[spot] = Self::BLANK;
        }
        self.live = Bits::NONE;
        for (lines, weight) in [(&web.attack, ATTACK_WEIGHT), (&web.defence, DEFENCE_WEIGHT)] {
            for line in lines {
                self.live |= line.spots;
                for spot in line.spots {
                    let facts = &mut self.spots[spot];
                    facts.betters &= line.spots;
                    facts.weight += weight >> line.len.min(LONGEST);
                }
            }
        }
    }
}
