//! What the book stores for one position: our own values, another program's opinion, game results
//! and annotations.

use std::collections::BTreeMap;

use crate::game::{Cell, Color, Outcome};
use crate::search::Score;

/// The value of a position or a move for the side to move: a proof, or an estimate with the effort
/// behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum BookValue {
    /// A proven win within this many plies.
    Win(u32),
    /// A proven loss within this many plies.
    Loss(u32),
    /// A proven draw.
    Draw,
    /// A search result that is not a proof.
    Estimate {
        /// The heuristic evaluation.
        centipawns: i32,
        /// The nodes searched.
        nodes: u64,
        /// The depth reached.
        depth: u32,
    },
}

impl BookValue {
    pub(crate) fn of_search(score: Score, nodes: u64, depth: u32) -> Self {
        match score {
            Score::Win(plies) => Self::Win(plies),
            Score::Loss(plies) => Self::Loss(plies),
            Score::Cp(centipawns) => Self::Estimate { centipawns, nodes, depth },
        }
    }

    /// The value as a search score. A draw becomes 0 centipawns.
    pub fn score(self) -> Score {
        match self {
            Self::Win(plies) => Score::Win(plies),
            Self::Loss(plies) => Score::Loss(plies),
            Self::Draw => Score::Cp(0),
            Self::Estimate { centipawns, .. } => Score::Cp(centipawns),
        }
    }

    /// The nodes behind an estimate; `None` for a proof.
    pub fn nodes(self) -> Option<u64> {
        self.effort().map(|(nodes, _)| nodes)
    }

    /// The nodes and the depth behind an estimate.
    pub(crate) fn effort(self) -> Option<(u64, u32)> {
        if let Self::Estimate { nodes, depth, .. } = self { Some((nodes, depth)) } else { None }
    }

    pub(crate) fn is_proof(self) -> bool {
        self.effort().is_none()
    }

    pub(crate) fn is_loss(self) -> bool {
        matches!(self, Self::Loss(_))
    }

    /// The value of the move that leads to a position of this value.
    pub(crate) fn of_move_here(self) -> Self {
        self.for_opponent(1)
    }

    /// The value of the position that a move of this value leads to.
    pub(crate) fn after_move(self) -> Self {
        self.for_opponent(-1)
    }

    fn for_opponent(self, more_plies: i32) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies.saturating_add_signed(more_plies)),
            Self::Loss(plies) => Self::Win(plies.saturating_add_signed(more_plies)),
            Self::Draw => Self::Draw,
            Self::Estimate { centipawns, nodes, depth } => Self::Estimate {
                centipawns: centipawns.saturating_neg(),
                nodes,
                depth: depth.saturating_add_signed(more_plies),
            },
        }
    }

    /// A sort key: greater is better for the side to move.
    pub(crate) fn rank(self) -> (i8, i64) {
        match self.score() {
            Score::Win(plies) => (1, -i64::from(plies)),
            Score::Cp(centipawns) => (0, centipawns.into()),
            Score::Loss(plies) => (-1, plies.into()),
        }
    }

    /// Whether this is more informative than `other`. A proof beats an estimate, a shorter proof
    /// beats a longer one, and an estimate with more nodes beats one with fewer.
    pub(crate) fn outweighs(self, other: Self) -> bool {
        match (self, other) {
            (Self::Win(new), Self::Win(old)) | (Self::Loss(new), Self::Loss(old)) => new < old,
            _ => other.nodes().is_some_and(|old| self.nodes().is_none_or(|new| new > old)),
        }
    }

    /// The same score, with at least the effort of `other` behind it if both are estimates.
    pub(crate) fn backed_by(self, other: Self) -> Self {
        match (self, other.effort()) {
            (Self::Estimate { centipawns, nodes, depth }, Some(more)) => {
                Self::Estimate { centipawns, nodes: nodes.max(more.0), depth: depth.max(more.1) }
            }
            _ => self,
        }
    }

    /// The value of the best of `moves`. A draw is not proven while an unproven move might still
    /// win.
    pub(crate) fn best_of(moves: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let best = moves.clone().max_by_key(|value| (value.rank(), value.nodes()))?;
        Some(match (best, moves.filter_map(Self::effort).max()) {
            (Self::Draw, Some((nodes, depth))) => Self::Estimate { centipawns: 0, nodes, depth },
            _ => best,
        })
    }
}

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

const LABEL_SEPARATOR: &str = "/";

/// The result of one search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub value: BookValue,
    pub best: Option<Cell>,
    /// The version of inarow that ran the search.
    pub release: String,
}

impl Finding {
    pub fn new(value: BookValue, best: Option<Cell>) -> Self {
        Self { value, best, release: env!("CARGO_PKG_VERSION").to_owned() }
    }

    /// Replaces `kept` if this finding is more informative.
    pub fn merge_into(self, kept: &mut Option<Self>) {
        if kept.as_ref().is_none_or(|old| self.value.outweighs(old.value)) {
            *kept = Some(self);
        }
    }
}

/// The results of the games that reached a position. Some games may have no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tally {
    /// The number of games.
    pub games: u32,
    /// Black's wins, then white's.
    pub wins: [u32; 2],
    /// The drawn games.
    pub draws: u32,
}

impl Tally {
    /// The wins, the draws and the losses of `color`.
    pub fn results(self, color: Color) -> [u32; 3] {
        [self.wins[color], self.draws, self.wins[!color]]
    }

    pub(super) fn add_result(&mut self, result: Option<Outcome>) {
        match result {
            Some(Outcome::Win(winner)) => self.wins[winner] += 1,
            Some(Outcome::Draw) => self.draws += 1,
            None => {}
        }
    }
}

/// Everything stored for one position. Cells are in the canonical orientation of its key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The database row, once stored.
    pub id: Option<i64>,
    /// Whether it was imported from a file. Other entries are deleted once they are empty and have
    /// no children.
    pub is_imported: bool,
    /// The negamax value of the findings here and in the children.
    pub value: Option<BookValue>,
    /// From a search of all the moves here.
    pub search: Option<Finding>,
    /// From a search of the parent position, for the move that leads here.
    pub parent_search: Option<Finding>,
    pub opinion: Option<Opinion>,
    pub tally: Tally,
    pub comment: String,
    pub labels: BTreeMap<Cell, String>,
}

impl Entry {
    pub fn is_empty(&self) -> bool {
        *self == Self { id: self.id, ..Self::default() }
    }

    /// Merges in `other`, except for its tally and its backed-up value.
    pub fn merge(&mut self, other: Self) {
        self.is_imported |= other.is_imported;
        other.search.into_iter().for_each(|new| new.merge_into(&mut self.search));
        other.parent_search.into_iter().for_each(|new| new.merge_into(&mut self.parent_search));
        self.opinion = self.opinion.into_iter().chain(other.opinion).max_by_key(|it| it.weight());
        self.edit_comment("", &other.comment);
        other.labels.iter().for_each(|(&cell, text)| self.edit_label(cell, "", text));
    }

    /// Removes the lines `old` from the comment, and adds `new` unless it is already there.
    pub fn edit_comment(&mut self, old: &str, new: &str) {
        self.comment = edited(&self.comment, old, new, "\n");
    }

    /// As [`edit_comment`](Self::edit_comment), for the label on `cell`.
    pub fn edit_label(&mut self, cell: Cell, old: &str, new: &str) {
        let text = self.labels.remove(&cell).unwrap_or_default();
        let text = edited(&text, old, new, LABEL_SEPARATOR);
        self.labels.extend((!text.is_empty()).then_some((cell, text)));
    }

    /// The single value that Yixin's commands and files have room for: our proof, or else the more
    /// informative of our estimate and the imported opinion.
    pub fn verdict(&self) -> Option<Opinion> {
        match self.value {
            Some(proof) if proof.is_proof() => Some(Opinion::of(proof)),
            ours => {
                ours.map(Opinion::of).into_iter().chain(self.opinion).max_by_key(|it| it.weight())
            }
        }
    }
}

/// Treats `text` as a list split at `separator`. `old` and `new` match only whole items.
fn edited(text: &str, old: &str, new: &str, separator: &str) -> String {
    let parts = |text: &str| match text.trim() {
        "" => Vec::new(),
        text => Vec::from_iter(text.split(separator).map(|part| part.trim_end().to_owned())),
    };
    let find = |all: &[String], run: &[String]| {
        all.windows(run.len().max(1)).position(|window| window == run)
    };
    let (mut kept, old, new) = (parts(text), parts(old), parts(new));
    if let Some(start) = find(&kept, &old) {
        kept.drain(start..start + old.len());
    }
    if find(&new, &kept).is_some() {
        kept = new;
    } else if find(&kept, &new).is_none() {
        kept.extend(new);
    }
    kept.join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_merged_by_whole_lines() {
        let edit = |text, old, new| edited(text, old, new, "\n");
        assert_eq!(edit("good", "", "not good"), "good\nnot good");
        assert_eq!(edit("a\nb\nc", "", "b\r\nc\n"), "a\nb\nc");
        assert_eq!(edit("b", "", "a\nb"), "a\nb");
        assert_eq!(edit("a\nb", "a", "c"), "b\nc");
        assert_eq!(edit("a", "a", ""), "");
    }
}
