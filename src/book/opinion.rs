//! What another program says of a position. It is kept in Yixin's terms, so that it is written back unchanged.

use super::value::BookValue;

/// A win in n plies has the value `WIN - n`.
const WIN: i32 = 30_000;
/// Any value beyond this is a win or a loss.
const MAX_ESTIMATE: i32 = 29_500;

/// Another program's verdict on a move, from the mover's point of view. It is never treated as a
/// proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Claimed {
    /// The move is claimed to win.
    Win,
    /// The move is claimed to lose.
    Loss,
    /// The move is claimed to draw.
    Draw,
    /// A score, on the other program's scale.
    Cp(i32),
}

/// Another program's evaluation of a position. It is stored in Yixin's representation, so that it
/// can be exported unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opinion {
    /// An ASCII letter about the side that just moved, such as `w` (won), `l` (lost) or `d`
    /// (drawn).
    pub tag: i8,
    /// For the side to move.
    pub value: i16,
    pub depth: i16,
    /// 0 none, 1 upper, 2 lower, 3 exact.
    pub bound: u8,
}

impl Opinion {
    /// The opinion that says nothing.
    pub const UNDECIDED: Self = Self { tag: -1, value: 0, depth: 0, bound: 0 };
    /// The bound of an exact value.
    pub const EXACT: u8 = 3;
    /// The file keeps a depth in 14 bits, with a sign.
    pub const MAX_DEPTH: i16 = i16::MAX / 4;

    /// Converts one of our values for export.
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

    /// The verdict on the move that led to this position.
    pub fn claimed(self) -> Option<Claimed> {
        Some(match ((self.tag as u8).to_ascii_lowercase(), -i32::from(self.value)) {
            (b'w', _) => Claimed::Win,
            (b'l', _) => Claimed::Loss,
            (b'd', _) => Claimed::Draw,
            (_, value) if value > MAX_ESTIMATE => Claimed::Win,
            (_, value) if value < -MAX_ESTIMATE => Claimed::Loss,
            // A position with only a mark, or no data at all, also has the value 0.
            (_, 0) if self.bound == 0 || self.tag > 0 => return None,
            (_, value) => Claimed::Cp(value),
        })
    }

    /// The plies to the end of the game, if the value is a win or a loss.
    pub fn plies(self) -> Option<i32> {
        let value = i32::from(self.value).abs();
        (MAX_ESTIMATE < value && value <= WIN).then_some(WIN - value)
    }

    /// Orders opinions by how informative they are: a tag or a decided value beats a score, and a
    /// deeper score beats a shallower one.
    pub fn weight(self) -> (bool, bool, i16) {
        (self.tag > 0 || self.plies().is_some(), self.claimed().is_some(), self.depth)
    }
}
