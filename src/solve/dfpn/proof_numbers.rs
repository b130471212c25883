//! Proof and disproof numbers, which estimate how many leaves must still be solved to prove or
//! disprove a node, and how they are computed from a node's children.

use crate::eval::POLICY_DOUBLING;
use crate::game::{CELL_COUNT, Cell};
use crate::solve::transposition::Entry;
use crate::threat::Shape;

const BITS: u32 = Entry::DATA_BITS / 2;
const INFINITE: u32 = (1 << BITS) - 1;
/// The fixed-point representation of 1, for proof numbers and for `phi_weight`.
const UNIT: u32 = 32;
const DOUBLING: u32 = POLICY_DOUBLING as u32;

/// Proof and disproof numbers in negamax form: `phi` is the cost of proving that the side to move
/// achieves its goal, and `delta` of proving that it fails. The attacker's goal is to win, and the
/// defender's is to prevent that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofNumbers {
    phi: u32,
    delta: u32,
}

impl ProofNumbers {
    pub const UNLIMITED: Self = Self { phi: INFINITE, delta: INFINITE };

    pub fn solved(succeeds: bool) -> Self {
        let numbers = Self { phi: 0, delta: INFINITE };
        if succeeds { numbers } else { numbers.swapped() }
    }

    /// Whether the side to move achieves its goal; `None` while the node is unsolved.
    pub fn succeeds(self) -> Option<bool> {
        (self.phi == 0 || self.delta == 0).then_some(self.phi == 0)
    }

    /// Whether either number has reached its threshold. A solved node reaches every threshold.
    pub fn reaches(self, thresholds: Self) -> bool {
        self.phi >= thresholds.phi || self.delta >= thresholds.delta
    }

    /// The numbers from the other side's point of view.
    pub fn swapped(self) -> Self {
        Self { phi: self.delta, delta: self.phi }
    }

    pub fn pack(self) -> u64 {
        u64::from(self.phi) << BITS | u64::from(self.delta)
    }

    /// Packs a success with its move. `phi` is 0, and the move replaces the infinite `delta`.
    pub fn pack_win(cell: Cell) -> u64 {
        cell.index() as u64
    }

    pub fn unpack(entry: Entry) -> Self {
        match (entry.data() >> BITS) as u32 {
            0 => Self::solved(true),
            phi => Self { phi, delta: entry.data() as u32 & INFINITE },
        }
    }

    pub fn winning_move(entry: Entry) -> Option<Cell> {
        (entry.data() < CELL_COUNT as u64).then(|| Cell::from_index(entry.data() as usize))
    }
}

/// A move, with its numbers from the point of view of the side that plays it.
#[derive(Clone, Copy)]
pub struct Child {
    pub cell: Cell,
    pub numbers: ProofNumbers,
    /// Whether the transposition table has been probed. Until then `numbers` are heuristic.
    pub is_looked_up: bool,
    /// Multiplies `phi` during selection, so that the search stays longer with likely moves.
    phi_weight: u32,
}

impl Child {
    /// An attacker's move that makes `shape`, with heuristic initial numbers (df-pn+).
    /// `neg_log_policy` is how far its policy is below the best move's.
    pub fn attack(cell: Cell, shape: Shape, neg_log_policy: u32) -> Self {
        let replies = match shape {
            _ if shape >= Shape::Four => 1,
            _ if shape >= Shape::OpenThree => 2,
            _ => 8,
        };
        let doublings = neg_log_policy / DOUBLING;
        let phi = replies * UNIT * (4 + doublings * doublings) / 4;
        Self {
            cell,
            numbers: ProofNumbers { phi, delta: UNIT },
            is_looked_up: false,
            phi_weight: UNIT,
        }
    }

    /// An attacker's move in a VCT that probably threatens nothing, and so is cheap to disprove.
    pub fn unlikely_threat(cell: Cell, shape: Shape, neg_log_policy: u32) -> Self {
        let child = Self::attack(cell, shape, neg_log_policy);
        Self { numbers: ProofNumbers { phi: 2 * child.numbers.phi, delta: 1 }, ..child }
    }

    /// A defender's move. Its `phi` starts high; otherwise every defence would be expanded before
    /// any is searched deeply.
    pub fn defence(cell: Cell, neg_log_policy: u32) -> Self {
        let phi_weight = inverse_odds(neg_log_policy / 2);
        let phi = 8 * UNIT * (1 + neg_log_policy / DOUBLING);
        let delta = UNIT * UNIT / phi_weight + UNIT / 8;
        Self { cell, numbers: ProofNumbers { phi, delta }, is_looked_up: false, phi_weight }
    }

    /// Steers the selection away from a move that another thread is searching.
    pub fn add_virtual_loss(&mut self) {
        self.phi_weight *= 2;
    }

    fn cost(&self) -> u32 {
        match self.numbers.phi {
            INFINITE => INFINITE,
            phi => finite(u64::from(phi) * u64::from(self.phi_weight) / u64::from(UNIT)),
        }
    }
}

/// A node's numbers, and its most-proving child.
pub struct Selection {
    pub numbers: ProofNumbers,
    /// The index of the child to search next, or of the one that succeeds.
    pub best: usize,
    second_cost: u32,
}

impl Selection {
    /// `phi` is the minimum over the children, and `delta` the sum. `look_up` is expensive, so it
    /// is called only for children that could be among the best two.
    pub fn new(children: &mut [Child], mut look_up: impl FnMut(&mut Child)) -> Self {
        let (mut best, mut least, mut second_cost) = (0, INFINITE, INFINITE);
        let mut delta = 0;
        for (index, child) in children.iter_mut().enumerate() {
            if !child.is_looked_up && child.cost() < second_cost {
                look_up(child);
            }
            let cost = child.cost();
            if cost == 0 {
                return Self { numbers: ProofNumbers::solved(true), best: index, second_cost };
            } else if cost < least {
                (best, least, second_cost) = (index, cost, least);
            } else {
                second_cost = second_cost.min(cost);
            }
            delta += u64::from(child.numbers.delta);
        }
        Self { numbers: ProofNumbers { phi: least, delta: finite(delta) }, best, second_cost }
    }

    /// The thresholds for `child`, the best move. Its cost may grow to twice that of the second
    /// best, so that the search does not switch between the two at every step (the 1 + ε trick).
    pub fn threshold_for(&self, child: &Child, thresholds: ProofNumbers) -> ProofNumbers {
        let bar = u64::from(thresholds.phi).min(2 * u64::from(self.second_cost));
        let phi = finite(bar * u64::from(UNIT) / u64::from(child.phi_weight));
        ProofNumbers {
            phi: phi.max(child.numbers.phi) + 1,
            delta: thresholds.delta - self.numbers.delta + child.numbers.delta,
        }
    }
}

fn finite(number: u64) -> u32 {
    number.min((INFINITE - 1).into()) as u32
}

/// Approximately `UNIT` times the best move's probability divided by this move's.
fn inverse_odds(neg_log_policy: u32) -> u32 {
    let neg_log_policy = neg_log_policy.min(12 * DOUBLING);
    (UNIT + UNIT * (neg_log_policy % DOUBLING) / DOUBLING) << (neg_log_policy / DOUBLING)
}
