//! Half-line patterns: the cells on one side of a cell along a line, two bits each as in
//! [`line`](super::line), the nearest in the lowest bits.

use super::line::LineWord;

/// The equivalence classes of half-lines. They are few, since nothing matters past the point where
/// both colours are blocked.
pub struct HalfLines {
    reach: usize,
    /// A representative of each class, in ascending order.
    classes: Vec<usize>,
}

impl HalfLines {
    pub fn new(reach: usize) -> Self {
        let all = 0..1 << (2 * reach);
        Self { reach, classes: all.filter(|&half| visible(half, reach) == half).collect() }
    }

    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// The index of `half`'s class in [`classes`](Self::classes).
    pub fn class_of(&self, half: usize) -> usize {
        self.classes.partition_point(|&class| class < visible(half, self.reach))
    }

    /// Reverses the cells, as they lie in a line before the centre: the farthest in the lowest
    /// bits.
    pub fn mirror(&self, half: usize) -> usize {
        (0..self.reach).fold(0, |mirrored, place| mirrored << 2 | half >> (2 * place) & 0b11)
    }

    /// The line with these half-lines on either side of its centre.
    pub fn join(&self, before: usize, after: usize) -> LineWord {
        let cells = (self.mirror(before) | after << (2 * self.reach + 2)) as u64;
        LineWord { cells, place: self.reach }
    }
}

/// The representative of `half`'s class: the cells past where both colours are blocked become
/// walls.
fn visible(half: usize, reach: usize) -> usize {
    let mut unblocked = 0b11;
    let seen = (0..reach).take_while(|place| {
        let was_open = unblocked != 0;
        unblocked &= half >> (2 * place);
        was_open
    });
    half % (1 << (2 * seen.count()))
}
