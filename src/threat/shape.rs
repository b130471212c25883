//! Classifies what a stone would make: a [`Shape`] on each of its four lines, and the [`ShapeCode`]
//! and [`ThreatLevel`] that these add up to.

use super::line::LineWord;
use crate::game::{Color, Rule};

/// What a stone on an empty cell would make along one line, by its distance from a win. The names
/// come from five in a row: for any k, a "four" lacks one stone, a "three" lacks two, and so on. A
/// *window* is k cells in a row that include the stone and would win if filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    /// No window is left.
    Dead,
    /// Lacks five stones or more.
    Far,
    /// Lacks four, in one window.
    One,
    /// Lacks four, in two or three windows.
    OpenOne,
    /// Lacks four, in four or more windows.
    WideOne,
    /// Lacks three, in one window.
    Two,
    /// Lacks three, in two windows.
    OpenTwo,
    /// Lacks three, in three windows.
    BroadTwo,
    /// Lacks three, in four or more windows.
    WideTwo,
    /// Can become a four, but not an open one.
    Three,
    /// Exactly one move makes an open four.
    OpenThree,
    /// Several moves make an open four.
    WideThree,
    /// Wins next move unless it is stopped.
    Four,
    /// Wins next move whatever the reply.
    OpenFour,
    /// Wins.
    Five,
    /// Renju's overline, or two fours on one line.
    Foul,
}

impl Shape {
    pub const ALL: [Self; 16] = {
        use Shape::*;
        [
            Dead, Far, One, OpenOne, WideOne, Two, OpenTwo, BroadTwo, WideTwo, Three, OpenThree,
            WideThree, Four, OpenFour, Five, Foul,
        ]
    };

    /// The shape in the low four bits.
    pub fn from_bits(bits: u32) -> Self {
        Self::ALL[bits as usize % 16]
    }

    /// The shape that `color` would make on the centre cell, ignoring any stone already there.
    pub fn classify(rule: Rule, k: usize, color: Color, word: LineWord) -> Self {
        // Shift by one, so that the first cell also has a neighbour on both sides.
        let [usable, enemy_usable] = [color, !color].map(|color| word.usable_by(color) << 1);
        let centre = word.place as u32 + 1;
        let stone = 1 << centre;
        Segment {
            rule,
            k,
            color,
            centre,
            own: usable & !enemy_usable | stone,
            enemy: enemy_usable & !usable & !stone,
            empty: usable & enemy_usable & !stone,
        }
        .shape()
    }
}

/// A line from one side's point of view, with its stone at `centre`. Each mask has one bit per
/// cell.
#[derive(Clone, Copy)]
struct Segment {
    rule: Rule,
    k: usize,
    color: Color,
    centre: u32,
    own: u64,
    enemy: u64,
    empty: u64,
}

/// The windows that lack the fewest stones.
struct BestWindows {
    missing: u32,
    windows: u32,
    /// Their empty cells.
    gaps: u64,
}

impl Segment {
    fn shape(self) -> Shape {
        if self.rule.restricts(self.color) && self.run(self.own).count_ones() as usize > self.k {
            return Shape::Foul;
        }
        let best = self.best_windows();
        match (best.missing, best.windows) {
            (_, 0) => Shape::Dead,
            (0, _) => Shape::Five,
            (1, _) => self.four(best.gaps),
            (2, _) => self.three(best.gaps),
            (3, 1) => Shape::Two,
            (3, 2) => Shape::OpenTwo,
            (3, 3) => Shape::BroadTwo,
            (3, _) => Shape::WideTwo,
            (4, 1) => Shape::One,
            (4, 2 | 3) => Shape::OpenOne,
            (4, _) => Shape::WideOne,
            _ => Shape::Far,
        }
    }

    fn four(self, winning_cells: u64) -> Shape {
        if winning_cells.is_power_of_two() {
            return Shape::Four;
        }
        let straight = self.run(self.own).count_ones() as usize == self.k - 1;
        if self.rule.restricts(self.color) && !straight {
            return Shape::Foul;
        }
        // Two winning cells are not enough in caro, where one stone can occupy the first and also
        // block the end of the five through the second.
        let stops = |reply: u64| {
            let (enemy, empty) = (self.enemy | reply, self.empty & !reply);
            Self { enemy, empty, ..self }.best_windows().missing > 1
        };
        let involved = self.own | winning_cells;
        let replies = (involved | involved << 1 | involved >> 1) & self.empty;
        if each_bit(replies).any(stops) { Shape::Four } else { Shape::OpenFour }
    }

    fn three(self, gaps: u64) -> Shape {
        let opens = |&stone: &u64| {
            let (own, empty) = (self.own | stone, self.empty & !stone);
            Self { own, empty, ..self }.shape() == Shape::OpenFour
        };
        match each_bit(gaps).filter(opens).take(2).count() {
            0 => Shape::Three,
            1 => Shape::OpenThree,
            _ => Shape::WideThree,
        }
    }

    fn best_windows(self) -> BestWindows {
        let room = self.run(self.own | self.empty);
        let k = self.k as u32;
        let first = room.trailing_zeros().max((self.centre + 1).saturating_sub(k));
        let last = (room.ilog2() + 1).saturating_sub(k).min(self.centre);
        let mut best = BestWindows { missing: u32::MAX, windows: 0, gaps: 0 };
        for start in first..=last {
            let gaps = ((1 << k) - 1) << start & self.empty;
            let missing = gaps.count_ones();
            if missing > best.missing || !self.wins(self.own | gaps) {
                continue;
            }
            if missing < best.missing {
                best = BestWindows { missing, windows: 0, gaps: 0 };
            }
            best.windows += 1;
            best.gaps |= gaps;
        }
        best
    }

    fn wins(self, stones: u64) -> bool {
        let run = self.run(stones);
        let ends = (run << 1 | run >> 1) & !run;
        let length = (run >> run.trailing_zeros()).trailing_ones() as usize;
        self.rule.wins(self.k, self.color, length, self.enemy & ends == ends)
    }

    /// The unbroken run of `cells` that contains the centre.
    fn run(self, cells: u64) -> u64 {
        let above = (cells >> self.centre).trailing_ones();
        let below = (cells << (u64::BITS - self.centre)).leading_ones();
        ((1 << (above + below)) - 1) << (self.centre - below)
    }
}

fn each_bit(mut bits: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = bits & bits.wrapping_neg();
        bits ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// Enough for the 3,876 multisets of four of the sixteen shapes.
const INDEX_BITS: u32 = 12;

/// How forcing a stone on an empty cell would be, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ThreatLevel {
    None,
    /// Two open threes.
    DoubleThree,
    /// Black in renju: two open threes. That is a foul unless one of them cannot legally become an
    /// open four.
    MaybeFoul,
    /// Black in renju: an overline or two fours. It ranks with the fours, because a white stone
    /// nearby can turn it into a legal four.
    Foul,
    /// Black in renju: a `MaybeFoul` that also makes a four.
    MaybeFoulFour,
    Four,
    /// A four, and a second line on which the attack may continue.
    FourPlus,
    /// A four and an open three.
    FourThree,
    /// An open four, or two fours.
    OpenFour,
    Five,
}

impl ThreatLevel {
    pub const ALL: [Self; 10] = {
        use ThreatLevel::*;
        [
            None,
            DoubleThree,
            MaybeFoul,
            Foul,
            MaybeFoulFour,
            Four,
            FourPlus,
            FourThree,
            OpenFour,
            Five,
        ]
    };

    /// `restricted` says whether renju's fouls apply to the player.
    fn of(shapes: [Shape; 4], restricted: bool) -> Self {
        let count = |from, to| shapes.iter().filter(|shape| (from..=to).contains(*shape)).count();
        let fours = count(Shape::Four, Shape::OpenFour);
        let threes = count(Shape::OpenThree, Shape::WideThree);
        if shapes.contains(&Shape::Five) {
            return Self::Five;
        }
        match (fours, threes) {
            _ if shapes.contains(&Shape::Foul) => Self::Foul,
            (2.., _) if restricted => Self::Foul,
            (1, 2..) if restricted => Self::MaybeFoulFour,
            (0, 2..) if restricted => Self::MaybeFoul,
            (2.., _) => Self::OpenFour,
            _ if shapes.contains(&Shape::OpenFour) => Self::OpenFour,
            (1, 1..) => Self::FourThree,
            (1, 0) if count(Shape::OpenTwo, Shape::Three) > 0 => Self::FourPlus,
            (1, 0) => Self::Four,
            (0, 2..) => Self::DoubleThree,
            _ => Self::None,
        }
    }
}

/// The multiset of one side's four shapes on a cell, and the threat that they add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShapeCode(u16);

impl ShapeCode {
    /// The code of an occupied cell, which is the same as that of four dead lines.
    pub const OCCUPIED: Self = Self(0);
    /// An array of this length can be indexed by [`index`](Self::index) without a bounds check.
    pub const TABLE_LEN: usize = 1 << INDEX_BITS;

    pub(super) const THREAT_BITS: u16 = u16::MAX << INDEX_BITS;

    /// The index of the shapes in [`all_shape_sets`].
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::TABLE_LEN
    }

    pub fn threat(self) -> ThreatLevel {
        let level = usize::from(self.0 >> INDEX_BITS);
        ThreatLevel::ALL[level.min(ThreatLevel::ALL.len() - 1)]
    }

    pub(super) fn bits(self) -> u16 {
        self.0
    }

    pub(super) fn from_bits(bits: u16) -> Self {
        Self(bits)
    }
}

/// The shapes of each code, strongest first, in the order of [`ShapeCode::index`].
pub fn all_shape_sets() -> impl Iterator<Item = [Shape; 4]> {
    let up_to = |shape: Shape| Shape::ALL.into_iter().take(shape as usize + 1);
    let pairs = Shape::ALL.into_iter().flat_map(move |a| up_to(a).map(move |b| (a, b)));
    let triples = pairs.flat_map(move |(a, b)| up_to(b).map(move |c| (a, b, c)));
    triples.flat_map(move |(a, b, c)| up_to(c).map(move |d| [a, b, c, d]))
}

/// The code of each combination of four shapes, indexed by four bits for each direction.
pub(super) type CodeTable = [ShapeCode; 1 << 16];

pub(super) fn code_table(restricted: bool) -> Box<CodeTable> {
    let mut table = vec![ShapeCode::OCCUPIED; 1 << 16];
    for (shapes, index) in all_shape_sets().zip(0..) {
        let code = ShapeCode((ThreatLevel::of(shapes, restricted) as u16) << INDEX_BITS | index);
        let [a, b, c, d] = shapes.map(|shape| shape as usize);
        // Every permutation is a rotation of one that starts with `a`.
        for [b, c, d] in [[b, c, d], [b, d, c], [c, b, d], [c, d, b], [d, b, c], [d, c, b]] {
            let packed = (a | b << 4 | c << 8 | d << 12) as u16;
            for turns in 0..4 {
                table[usize::from(packed.rotate_left(4 * turns))] = code;
            }
        }
    }
    table.try_into().expect("the table has 2^16 entries")
}
