//! All that is kept for one position. Its cells are those of the key's image.

use std::collections::BTreeMap;

use super::opinion::Opinion;
use super::value::BookValue;
use crate::game::{Cell, Color, Outcome};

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
