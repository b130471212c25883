//! The combination of a cell's four shapes, and the threat that it makes.

use super::shape::Shape;

/// Enough for the 3,876 multisets of four of the sixteen shapes.
const INDEX_BITS: u32 = 12;

/// How strongly a stone on an empty cell would force the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    /// Two open threes.
    DoubleThree,
    /// Renju, black: two open threes, which is a foul unless one of them is false.
    MaybeFoul,
    /// Renju, black: an overline or two fours. It ranks with the fours, as a white stone nearby
    /// can turn it into one.
    Foul,
    /// Renju, black: a `MaybeFoul` that also makes a four.
    MaybeFoulFour,
    Four,
    /// A four, and a second line that may carry the attack on.
    FourPlus,
    /// A four and an open three.
    FourThree,
    /// An open four, or two fours.
    OpenFour,
    Five,
}

impl Threat {
    pub const ALL: [Self; 10] = {
        use Threat::*;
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
    /// The code of four dead lines, which an occupied cell has too.
    pub const OCCUPIED: Self = Self(0);
    /// The length of an array that [`index`](Self::index) needs no bounds check for.
    pub const TABLE_LEN: usize = 1 << INDEX_BITS;

    pub(super) const THREAT_BITS: u16 = u16::MAX << INDEX_BITS;

    /// The index of the shapes in [`all_shape_sets`].
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::TABLE_LEN
    }

    pub fn threat(self) -> Threat {
        let level = usize::from(self.0 >> INDEX_BITS);
        Threat::ALL[level.min(Threat::ALL.len() - 1)]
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

/// The code for each combination of four shapes, indexed by four bits a direction.
pub(super) type CodeTable = [ShapeCode; 1 << 16];

pub(super) fn code_table(restricted: bool) -> Box<CodeTable> {
    let mut table = vec![ShapeCode::OCCUPIED; 1 << 16];
    for (shapes, index) in all_shape_sets().zip(0..) {
        let code = ShapeCode((Threat::of(shapes, restricted) as u16) << INDEX_BITS | index);
        let [a, b, c, d] = shapes.map(|shape| shape as usize);
        // Every permutation is a rotation of one that starts with `a`.
        for [b, c, d] in [[b, c, d], [b, d, c], [c, b, d], [c, d, b], [d, b, c], [d, c, b]] {
            let packed = (a | b << 4 | c << 8 | d << 12) as u16;
            for turns in 0..4 {
                table[usize::from(packed.rotate_left(4 * turns))] = code;
            }
        }
    }
    table.try_into().expect("the length is that of the array")
}
