//! What another program says of a position. It is kept in Yixin's terms, so that it is written back unchanged.

use super::value::BookValue;

/// A value is this, less the plies, for a win.
const WIN: i32 = 30_000;
/// Any value beyond this is a win or a loss.
const MAX_ESTIMATE: i32 = 29_500;

/// Another program's verdict on a move, for the side that plays it. It is never taken for a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Claimed {
    /// The move is said to win.
    Win,
    /// It is said to lose.
    Loss,
    /// It is said to draw.
    Draw,
    /// A score, on the other program's scale.
    Cp(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opinion {
    /// A letter's code, about the side that has just moved: `w` won, `l` lost, `d` drawn, and others.
    pub tag: i8,
    /// For the side to move.
    pub value: i16,
    pub depth: i16,
    /// 0 none, 1 upper, 2 lower, 3 exact.
    pub bound: u8,
}

impl Opinion {
    /// That of a position of which nothing is said.
    pub const UNDECIDED: Self = Self { tag: -1, value: 0, depth: 0, bound: 0 };
    /// The bound of an exact value.
    pub const EXACT: u8 = 3;
    /// The file keeps a depth in 14 bits, with a sign.
    pub const MAX_DEPTH: i16 = i16::MAX / 4;

    /// One of our values, for another program.
    pub fn of(value: BookValue) -> Self {
        let distance = |plies: u32| (WIN - plies.min(WIN as u32) as i32).max(MAX_ESTIMATE + 1);
        let (tag, value, depth) = match value {
            BookValue::Win(plies) => (b'l' as i8, distance(plies), 0),
            BookValue::Loss(plies) => (b'w' as i8, -distance(plies), 0),
            BookValue::Draw => (b'd' as i8, 0, 0),
            BookValue::Estimate { centipawns, depth, .. } => {
                (-1, centipawns.clamp(-MAX_ESTIMATE, MAX_ESTIMATE), depth)
            }
        };
        Self {
            tag,
            value: value as i16,
            depth: depth.min(Self::MAX_DEPTH as u32) as i16,
            bound: Self::EXACT,
        }
    }

    /// What it says of the move that led to its position.
    pub fn claimed(self) -> Option<Claimed> {
        Some(match ((self.tag as u8).to_ascii_lowercase(), -i32::from(self.value)) {
            (b'w', _) => Claimed::Win,
            (b'l', _) => Claimed::Loss,
            (b'd', _) => Claimed::Draw,
            (_, value) if value > MAX_ESTIMATE => Claimed::Win,
            (_, value) if value < -MAX_ESTIMATE => Claimed::Loss,
            // A position with only a mark, or with nothing, has a value of 0 too.
            (_, 0) if self.bound == 0 || self.tag > 0 => return None,
            (_, value) => Claimed::Cp(value),
        })
    }

    /// The plies from its position to the end of the game, if the value tells them.
    pub fn plies(self) -> Option<i32> {
        let value = i32::from(self.value).abs();
        (MAX_ESTIMATE < value && value <= WIN).then_some(WIN - value)
    }

    /// The greater, the more it says: a tag or a verdict more than a score, and a deeper score more.
    pub fn weight(self) -> (bool, bool, i16) {
        (self.tag > 0 || self.plies().is_some(), self.claimed().is_some(), self.depth)
    }
}
