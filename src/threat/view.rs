//! What an empty cell sees along one line: finer than a [`Shape`], and the same under every rule.

use std::sync::LazyLock;

use super::Shape;
use super::half::Halves;
use super::line::LOW_BITS;
use crate::game::{Color, Rule};

/// How many cells are seen each way.
pub(super) const REACH: usize = 4;
const HALF_COUNT: usize = 1 << (2 * REACH);
const CLASSES: usize = 79;

/// The stones and walls on both sides of a cell, as far as they matter, and whichever way round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View(pub(super) u16);

impl View {
    pub const COUNT: usize = CLASSES * (CLASSES + 1) / 2;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The view with the colours exchanged.
    pub fn swapped(self) -> Self {
        let low = LOW_BITS as usize;
        let [one, other] = LEXICON.halves_of[self.index()]
            .map(|half| LEXICON.halves.class_of((half & low) << 1 | half >> 1 & low));
        Self::of_classes(one, other)
    }

    pub fn has_stones(self) -> bool {
        LEXICON.halves_of[self.index()]
            .iter()
            .any(|half| (half ^ half >> 1) & LOW_BITS as usize != 0)
    }

    /// What `color` would make here in freestyle gomoku.
    pub fn shape(self, color: Color) -> Shape {
        let [before, after] = LEXICON.halves_of[self.index()];
        Shape::classify(Rule::Freestyle, REACH + 1, color, LEXICON.halves.join(before, after))
    }

    #[inline(always)]
    fn of_classes(one: usize, other: usize) -> Self {
        let (high, low) = (one.max(other), one.min(other));
        Self((high * (high + 1) / 2 + low) as u16)
    }
}

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::new);

/// From lines to views, and back.
pub(super) struct Lexicon {
    halves: Halves,
    halves_of: Vec<[usize; 2]>,
    /// The class of the cells before the centre, and of those after it.
    classes: [[u8; HALF_COUNT]; 2],
}

impl Lexicon {
    fn new() -> Self {
        let halves = Halves::new(REACH);
        let classes = halves.classes();
        assert_eq!(classes.len(), CLASSES);
        let pairs = |high: usize| (0..=high).map(move |low| [classes[high], classes[low]]);
        Self {
            halves_of: (0..CLASSES).flat_map(pairs).collect(),
            classes: [
                std::array::from_fn(|half| halves.class_of(halves.mirror(half)) as u8),
                std::array::from_fn(|half| halves.class_of(half) as u8),
            ],
            halves,
        }
    }

    /// The view of the cell that is [`REACH`] cells into `window`.
    #[inline(always)]
    pub fn look_up(&self, window: u64) -> View {
        let before = self.classes[0][window as usize % HALF_COUNT];
        let after = self.classes[1][(window >> (2 * REACH + 2)) as usize % HALF_COUNT];
        View::of_classes(before.into(), after.into())
    }
}
