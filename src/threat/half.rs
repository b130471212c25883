//! The cells on one side of a cell along a line, two bits each as in [`line`](super::line), the
//! nearest lowest.

use super::line::LineWord;

/// Nothing past the point where both colours are blocked matters, so halves fall into a few classes.
pub struct Halves {
    reach: usize,
    /// One half of each class, in rising order.
    classes: Vec<usize>,
}

impl Halves {
    pub fn new(reach: usize) -> Self {
        let all = 0..1 << (2 * reach);
        Self { reach, classes: all.filter(|&half| visible(half, reach) == half).collect() }
    }

    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// The place of `half`'s class in [`classes`](Self::classes).
    pub fn class_of(&self, half: usize) -> usize {
        self.classes.partition_point(|&class| class < visible(half, self.reach))
    }

    /// The half as it lies in a line before its cell: the farthest lowest.
    pub fn mirror(&self, half: usize) -> usize {
        (0..self.reach).fold(0, |mirrored, place| mirrored << 2 | half >> (2 * place) & 0b11)
    }

    /// The line with these halves on either side of a cell.
    pub fn join(&self, before: usize, after: usize) -> LineWord {
        let cells = (self.mirror(before) | after << (2 * self.reach + 2)) as u64;
        LineWord { cells, place: self.reach }
    }
}

/// The half with walls for the cells that neither colour can see.
fn visible(half: usize, reach: usize) -> usize {
    let mut unblocked = 0b11;
    let seen = (0..reach).take_while(|place| {
        let was_open = unblocked != 0;
        unblocked &= half >> (2 * place);
        was_open
    });
    half % (1 << (2 * seen.count()))
}
