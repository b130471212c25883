//! A game with all that a file says about it.

use std::borrow::Cow;

use super::encoding::TextEncoding;
use super::facts;
use super::format::RecordFormat;
use super::note::Note;
use super::result::GameResult;
use super::tree::{GameTree, NodeId};
use crate::game::{Action, Cell, Color, Game, Rule, Rules};

/// One game of a [`Collection`](crate::Collection). It keeps the variations, comments and other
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
    /// The result of the main line, if the file states one or ends in a move that loses by being illegal.
    #[cfg_attr(feature = "serde", serde(default))]
    pub result: Option<GameResult>,
    /// Whether neither the file nor the [`Selection`] gave a rule. The game is then played as
    /// freestyle, and written without a rule.
    #[cfg_attr(feature = "serde", serde(default))]
    pub has_unknown_rule: bool,
    /// Whether the file that it was read from holds more games after it.
    pub has_next: bool,
    /// What was guessed, skipped or found contradictory in reading it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub notes: Vec<Note>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) tree: GameTree,
    /// What its text was read in.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) encoding: TextEncoding,
    /// Where the main line ended when it was read.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) stated_end: Option<NodeId>,
}

/// What to take from a file, and how to read it. The default is all of its first game.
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
    /// The encoding of text that declares none, or one that its bytes belie; guessed if not given.
    pub encoding: Option<TextEncoding>,
    /// What the file's name says that it is. This counts only if its contents fit two formats.
    pub format: Option<RecordFormat>,
    /// Whether the rule of `default_rules` was itself only assumed.
    pub(crate) assumes_rule: bool,
}

impl Selection {
    /// This selection, where a file that states no game continues that of `current`.
    pub fn after(self, current: &Record) -> Self {
        Self {
            default_rules: Some(current.game.rules()),
            assumes_rule: current.has_unknown_rule,
            ..self
        }
    }
}

impl Record {
    /// A record of `game`, without names.
    pub fn new(game: Game) -> Self {
        let mut tree = GameTree::default();
        tree.follow(&game, false);
        Self::with_tree(game, tree)
    }

    pub(super) fn with_tree(game: Game, tree: GameTree) -> Self {
        Self {
            game,
            names: Default::default(),
            result: None,
            has_unknown_rule: false,
            has_next: false,
            notes: Vec::new(),
            tree,
            encoding: TextEncoding::UTF_8,
            stated_end: None,
        }
    }

    /// Makes `game` the current line, and adds the moves that the tree lacks. Names go by colour, so
    /// they follow any swap that this makes or undoes. A line that was only played, and is now left for
    /// another, stays in the tree if it has a comment or this `keeps_branches`.
    pub fn follow(&mut self, game: &Game, keeps_branches: bool) {
        if game.seat_of(Color::Black) != self.game.seat_of(Color::Black) {
            self.names.reverse();
        }
        self.tree.follow(game, keeps_branches);
        self.game.clone_from(game);
    }

    /// The known legal actions in the current position, the main one first.
    pub fn variations(&self) -> Vec<Action> {
        self.current_tree().variations(&self.game)
    }

    /// Up to `count` actions onward from the current position, along the branch last visited.
    pub fn continuation(&self, count: usize) -> Vec<Action> {
        self.current_tree().redo(&self.game, count)
    }

    /// The comment on the current position; empty if there is none.
    pub fn comment(&self) -> String {
        self.current_tree().comment().to_owned()
    }

    /// Replaces the [`comment`](Self::comment).
    pub fn set_comment(&mut self, text: &str) {
        self.tree.follow(&self.game, false);
        self.tree.set_comment(text);
    }

    /// The labels on the cells of the current position.
    pub fn labels(&self) -> Vec<(Cell, String)> {
        self.current_tree().labels().filter(|&(cell, _)| self.game.rules().contains(cell)).collect()
    }

    /// Labels a cell of the current position. Empty `text` takes its label away.
    pub(crate) fn set_label(&mut self, cell: Cell, text: &str) {
        self.tree.follow(&self.game, false);
        self.tree.set_label(cell, text);
    }

    /// Makes the line to the current position the main one.
    pub(crate) fn promote(&mut self) {
        self.tree.follow(&self.game, false);
        self.tree.promote();
    }

    /// Takes back the last action, and deletes it and all that follows it.
    pub(crate) fn delete(&mut self) {
        let mut game = self.game.clone();
        self.tree.follow(&game, false);
        self.tree.delete();
        // The next new move would take a deleted node's place.
        self.stated_end =
            self.stated_end.map(|end| if self.tree.is_kept(end) { end } else { self.tree.start });
        game.take_back();
        self.follow(&game, false);
    }

    /// A fact of the whole game, by the name of its SGF property.
    pub(crate) fn fact(&self, name: &str) -> Option<String> {
        facts::get(&self.tree, name)
    }

    /// The game before its first action.
    pub(super) fn start(&self) -> Game {
        let mut start = self.game.clone();
        while start.take_back().is_some() {}
        start
    }

    pub(super) fn known_rule(&self) -> Option<Rule> {
        // A caller may have replaced the game.
        Some(self.game.rules().rule())
            .filter(|&rule| !self.has_unknown_rule || rule != Rule::Freestyle)
    }

    /// The tree at the position of `game`, which a caller may have changed.
    pub(super) fn current_tree(&self) -> Cow<'_, GameTree> {
        let mut tree = Cow::Borrowed(&self.tree);
        if !tree.is_at(&self.game) {
            tree.to_mut().follow(&self.game, false);
        }
        tree
    }

    /// The result of the line up to the current position of `tree`. The board overrules the stated
    /// result only if the game has been played on since it was read.
    pub(super) fn result_of_line(&self, tree: &GameTree) -> Option<GameResult> {
        let on_board = self.game.outcome().map(GameResult::on_board);
        match self.stated_end {
            _ if !tree.is_at_end() => on_board,
            Some(end) if end != tree.current() => on_board.or(self.result),
            _ => self.result.or(on_board),
        }
    }

    pub(super) fn result_of_main_line(&self, tree: &GameTree) -> Option<GameResult> {
        if tree.is_at_end() { self.result_of_line(tree) } else { self.result }
    }
}
