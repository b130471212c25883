//! A game with all that a file says about it.

use std::borrow::Cow;

use super::parsed::Names;
use super::tree::GameTree;
use crate::game::{Game, Rule, Rules};

/// A game and its players, as a file holds them. It keeps the variations, comments and other
/// properties of the file, and writes them again.
///
/// ```
/// use inarow::{Record, RecordFormat, Selection};
///
/// let record = Record::from_bytes(b"(;SZ[15]PB[Ann];B[hh];W[ii])", Selection::default())?;
/// assert_eq!(record.names[0].as_deref(), Some("Ann"));
/// assert_eq!(record.to_bytes(RecordFormat::MoveString)?, b"h8i9\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Record {
    /// The line up to the current position, which is the end of the main line unless the file says otherwise.
    pub game: Game,
    /// Black's name, then white's, as far as they are known.
    pub names: [Option<String>; 2],
    /// Whether the file that it was read from holds more games after it.
    pub has_next: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) tree: GameTree,
}

/// What to take from a file. The default is all of its first game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Overrides the rule that the file states.
    pub rule: Option<Rule>,
    /// Which of its games, from 1.
    pub game: Option<usize>,
    /// How many of the moves.
    pub moves: Option<usize>,
    /// Supplies the size, k and rule where the file states none; freestyle gomoku if not given.
    pub default_rules: Option<Rules>,
    /// Whether a move string has row 1 at the bottom.
    pub rows_from_bottom: bool,
}

impl Record {
    /// A record of `game`, without names.
    pub fn new(game: Game) -> Self {
        Self { game, names: Names::default(), has_next: false, tree: GameTree::default() }
    }

    /// The tree at the position of `game`, which a caller may have changed.
    pub(super) fn current_tree(&self) -> Cow<'_, GameTree> {
        let mut tree = Cow::Borrowed(&self.tree);
        if !tree.is_at(&self.game) {
            tree.to_mut().follow(&self.game, false);
        }
        tree
    }
}
