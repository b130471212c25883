//! A fixed-width bit set, of as few words as the position needs.

use std::array;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// A set of numbers below `64 * W`. It iterates in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitSet<const W: usize>([u64; W]);

impl<const W: usize> BitSet<W> {
    pub const NONE: Self = Self([0; W]);
    pub const ALL: Self = Self([u64::MAX; W]);
    pub const CAPACITY: usize = 64 * W;

    pub fn of(number: usize) -> Self {
        let mut bits = Self::NONE;
        bits.0[number / 64 % W] = 1 << (number % 64);
        bits
    }

    pub fn has(self, number: usize) -> bool {
        self.0[number / 64 % W] >> (number % 64) & 1 != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// Whether it has at least two members.
    pub fn has_several(mut self) -> bool {
        self.next();
        !self.is_empty()
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The smallest and the largest member. The set must not be empty.
    pub fn ends(self) -> [usize; 2] {
        let low = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        let high = self.0.iter().rposition(|&word| word != 0).unwrap_or(0);
        let ends = [
            64 * low + self.0[low].trailing_zeros() as usize,
            64 * high + (self.0[high] | 1).ilog2() as usize,
        ];
        ends.map(|end| end % Self::CAPACITY)
    }
}

impl<const W: usize> Iterator for BitSet<W> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        let word = self.0[index];
        self.0[index] &= word - 1;
        Some(64 * index + word.trailing_zeros() as usize)
    }
}

impl<const W: usize> FromIterator<usize> for BitSet<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        numbers.into_iter().fold(Self::NONE, |bits, number| bits | Self::of(number))
    }
}

macro_rules! word_by_word {
    ($trait:ident $name:ident, $assign_trait:ident $assign:ident, $operation:expr) => {
        impl<const W: usize> $trait for BitSet<W> {
            type Output = Self;

            fn $name(self, other: Self) -> Self {
                let operation: fn(u64, u64) -> u64 = $operation;
                Self(array::from_fn(|index| operation(self.0[index], other.0[index])))
            }
        }

        impl<const W: usize> $assign_trait for BitSet<W> {
            fn $assign(&mut self, other: Self) {
                *self = $trait::$name(*self, other);
            }
        }
    };
}

word_by_word!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
word_by_word!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
word_by_word!(Sub sub, SubAssign sub_assign, |a, b| a & !b);
