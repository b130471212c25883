//! Proof and disproof numbers, and how a position's follow from those of its moves.

use crate::eval::POLICY_DOUBLING;
use crate::game::Cell;
use crate::solve::table::Entry;

use crate::threat::Shape;

const BITS: u32 = Entry::DATA_BITS / 2;
const INFINITE: u32 = (1 << BITS) - 1;
/// The effort of a new position, and the handicap of the likeliest move.
const UNIT: u32 = 32;
const DOUBLING: u32 = POLICY_DOUBLING as u32;

/// How much work it should still take to show that the side to move reaches its goal, and that it
/// does not. The attacker's goal is to win, and the defender's to prevent that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    success: u32,
    failure: u32,
}

impl Effort {
    pub const UNLIMITED: Self = Self { success: INFINITE, failure: INFINITE };

    pub fn settled(succeeds: bool) -> Self {
        let effort = Self { success: 0, failure: INFINITE };
        if succeeds { effort } else { effort.reversed() }
    }

    /// Whether the side to move reaches its goal, once that is settled.
    pub fn succeeds(self) -> Option<bool> {
        (self.success == 0 || self.failure == 0).then_some(self.success == 0)
    }

    /// Holds for any limit once it is settled.
    pub fn reaches(self, limit: Self) -> bool {
        self.success >= limit.success || self.failure >= limit.failure
    }

    /// As the other side sees it.
    pub fn reversed(self) -> Self {
        Self { success: self.failure, failure: self.success }
    }

    pub fn pack(self) -> u64 {
        u64::from(self.success) << BITS | u64::from(self.failure)
    }

    pub fn unpack(entry: Entry) -> Self {
        Self { success: (entry.data() >> BITS) as u32, failure: entry.data() as u32 & INFINITE }
    }
}

/// A move, with its effort for the side that plays it.
#[derive(Clone, Copy)]
pub struct Child {
    pub cell: Cell,
    pub effort: Effort,
    /// Whether the table has been asked for a better effort than the guess.
    pub is_looked_up: bool,
    /// Multiplies its effort to succeed, so that the search stays longer with a likely move.
    handicap: u32,
}

impl Child {
    /// A move of the attacker's that makes `shape`, and whose policy is `surprise` below the best.
    pub fn attack(cell: Cell, shape: Shape, surprise: u32) -> Self {
        let replies = match shape {
            _ if shape >= Shape::Four => 1,
            _ if shape >= Shape::OpenThree => 2,
            _ => 8,
        };
        let doublings = surprise / DOUBLING;
        let success = replies * UNIT * (4 + doublings * doublings) / 4;
        Self {
            cell,
            effort: Effort { success, failure: UNIT },
            is_looked_up: false,
            handicap: UNIT,
        }
    }

    /// A move of the defender's. It starts dear, or each would be tried before any is followed up.
    pub fn defence(cell: Cell, surprise: u32) -> Self {
        let handicap = rarity(surprise / 2);
        let success = 8 * UNIT * (1 + surprise / DOUBLING);
        let failure = UNIT * UNIT / handicap + UNIT / 8;
        Self { cell, effort: Effort { success, failure }, is_looked_up: false, handicap }
    }

    /// Doubles the handicap, for a move that another thread is searching.
    pub fn discourage(&mut self) {
        self.handicap *= 2;
    }

    fn cost(&self) -> u32 {
        match self.effort.success {
            INFINITE => INFINITE,
            success => finite(u64::from(success) * u64::from(self.handicap) / u64::from(UNIT)),
        }
    }
}

/// What to do in a position.
pub struct Plan {
    pub effort: Effort,
    /// The move to search next, or the one that succeeds.
    pub best: usize,
    second_cost: u32,
}

impl Plan {
    /// One move must succeed, or all must fail. `look_up` is dear, so only contenders get it.
    pub fn new(children: &mut [Child], mut look_up: impl FnMut(&mut Child)) -> Self {
        let (mut best, mut least, mut second_cost) = (0, INFINITE, INFINITE);
        let mut failure = 0;
        for (index, child) in children.iter_mut().enumerate() {
            if !child.is_looked_up && child.cost() < second_cost {
                look_up(child);
            }
            let cost = child.cost();
            if cost == 0 {
                return Self { effort: Effort::settled(true), best: index, second_cost };
            } else if cost < least {
                (best, least, second_cost) = (index, cost, least);
            } else {
                second_cost = second_cost.min(cost);
            }
            failure += u64::from(child.effort.failure);
        }
        Self { effort: Effort { success: least, failure: finite(failure) }, best, second_cost }
    }

    /// How far to search `child`, the best move: until the position reaches `limit`, or the move
    /// costs twice the next best, so as not to switch between the two at every step (the 1 + ε rule).
    pub fn limit_for(&self, child: &Child, limit: Effort) -> Effort {
        let bar = u64::from(limit.success).min(2 * u64::from(self.second_cost));
        let success = finite(bar * u64::from(UNIT) / u64::from(child.handicap));
        Effort {
            success: success.max(child.effort.success) + 1,
            failure: limit.failure - self.effort.failure + child.effort.failure,
        }
    }
}

fn finite(number: u64) -> u32 {
    number.min((INFINITE - 1).into()) as u32
}

/// About `UNIT` over the odds that a surprise stands for.
fn rarity(surprise: u32) -> u32 {
    let surprise = surprise.min(12 * DOUBLING);
    (UNIT + UNIT * (surprise % DOUBLING) / DOUBLING) << (surprise / DOUBLING)
}
