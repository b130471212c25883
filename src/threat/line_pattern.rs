//! The network's input feature: the cells around an empty cell along one line. It is finer than a
//! [`Shape`], and the same under every rule.

use std::sync::LazyLock;

use super::half_line::HalfLines;
use super::line::LOW_BITS;
use super::shape::Shape;
use crate::game::{Color, Rule};

/// How many cells a pattern covers on each side.
pub(super) const REACH: usize = 4;
const HALF_COUNT: usize = 1 << (2 * REACH);
const CLASSES: usize = 79;

/// An unordered pair of half-line classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinePattern(pub(super) u16);

impl LinePattern {
    pub const COUNT: usize = CLASSES * (CLASSES + 1) / 2;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The pattern with the colours swapped.
    pub fn swapped(self) -> Self {
        let low = LOW_BITS as usize;
        let [one, other] = PATTERN_INDEX.half_lines_of[self.index()]
            .map(|half| PATTERN_INDEX.half_lines.class_of((half & low) << 1 | half >> 1 & low));
        Self::of_classes(one, other)
    }

    pub fn has_stones(self) -> bool {
        PATTERN_INDEX.half_lines_of[self.index()]
            .iter()
            .any(|half| (half ^ half >> 1) & LOW_BITS as usize != 0)
    }

    /// What `color` would make here in freestyle gomoku.
    pub fn shape(self, color: Color) -> Shape {
        let [before, after] = PATTERN_INDEX.half_lines_of[self.index()];
        Shape::classify(
            Rule::Freestyle,
            REACH + 1,
            color,
            PATTERN_INDEX.half_lines.join(before, after),
        )
    }

    #[inline(always)]
    fn of_classes(one: usize, other: usize) -> Self {
        let (high, low) = (one.max(other), one.min(other));
        Self((high * (high + 1) / 2 + low) as u16)
    }
}

pub(super) static PATTERN_INDEX: LazyLock<PatternIndex> = LazyLock::new(PatternIndex::new);

/// Maps lines to patterns, and patterns back to half-lines.
pub(super) struct PatternIndex {
    half_lines: HalfLines,
    half_lines_of: Vec<[usize; 2]>,
    /// The class of the cells before the centre, and of those after it.
    classes: [[u8; HALF_COUNT]; 2],
}

impl PatternIndex {
    fn new() -> Self {
        let half_lines = HalfLines::new(REACH);
        let classes = half_lines.classes();
        assert_eq!(classes.len(), CLASSES);
        let pairs = |high: usize| (0..=high).map(move |low| [classes[high], classes[low]]);
        Self {
            half_lines_of: (0..CLASSES).flat_map(pairs).collect(),
            classes: [
                std::array::from_fn(|half| half_lines.class_of(half_lines.mirror(half)) as u8),
                std::array::from_fn(|half| half_lines.class_of(half) as u8),
            ],
            half_lines,
        }
    }

    /// The pattern of the cell that is [`REACH`] cells into `window`.
    #[inline(always)]
    pub fn look_up(&self, window: u64) -> LinePattern {
        let before = self.classes[0][window as usize % HALF_COUNT];
        let after = self.classes[1][(window >> (2 * REACH + 2)) as usize % HALF_COUNT];
        LinePattern::of_classes(before.into(), after.into())
    }
}
