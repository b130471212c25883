//! `Record`: one game with everything its file says about it, and the ways to edit and traverse it.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::diagnostics::Note;
use super::encoding::TextEncoding;
use super::facts;
use super::format::RecordFormat;
use super::result::GameResult;
use super::tree::{GameTree, NodeId, NodeKind};
use crate::game::{Action, Cell, Color, Game, Rule, Rules};

/// One game of a [`Collection`](crate::Collection). The file's variations, comments and other
/// properties are kept, and written back on saving.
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
    /// The names of black and white, if known.
    pub names: [Option<String>; 2],
    /// The result of the main line, if the file states one or the game ends with an illegal move.
    #[cfg_attr(feature = "serde", serde(default))]
    pub result: Option<GameResult>,
    /// Whether neither the file nor the [`Selection`] gave a rule. The game is then played as
    /// freestyle, and written without a rule.
    #[cfg_attr(feature = "serde", serde(default))]
    pub has_unknown_rule: bool,
    /// Whether more games follow this one in its file.
    pub has_next: bool,
    /// What the reader guessed, skipped or found contradictory.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub notes: Vec<Note>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) tree: GameTree,
    /// The encoding that the text was read with.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) encoding: TextEncoding,
    /// The end of the main line at load time, which is the position that `result` refers to.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) stated_end: Option<NodeId>,
}

/// Which game to take from a file, and how to read it. The default is the whole first game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Overrides the rule that the file states.
    pub rule: Option<Rule>,
    /// The number of the game, from 1.
    pub game: Option<usize>,
    /// How many moves to play.
    pub moves: Option<usize>,
    /// Supplies the size, k and rule where the file states none; freestyle gomoku if not given.
    pub default_rules: Option<Rules>,
    /// Whether a move string has row 1 at the bottom.
    pub rows_from_bottom: bool,
    /// The encoding of text that declares none, or a wrong one. It is guessed if not given.
    pub encoding: Option<TextEncoding>,
    /// The format suggested by the file's name. Used only when the contents fit two formats.
    pub format: Option<RecordFormat>,
    /// Whether the rule of `default_rules` was itself only assumed.
    pub(crate) assumes_rule: bool,
}

impl Selection {
    /// This selection, with the rules of `current` as the default for a file that states none.
    pub fn after(self, current: &Record) -> Self {
        Self {
            default_rules: Some(current.game.rules()),
            assumes_rule: current.has_unknown_rule,
            ..self
        }
    }
}

/// One node of a [walk](Record::walk). Several may share a position.
pub struct Visit<'a> {
    /// The game up to this node.
    pub game: &'a Game,
    pub is_main: bool,
    pub comment: &'a str,
    pub labels: Vec<(Cell, String)>,
}

enum WalkStep {
    /// The flag is set for nodes on the main line.
    Enter(NodeId, bool),
    TakeBack,
}

/// The most nodes in an outline, unless the current line and its alternatives need more.
const MAX_NODES: usize = 1000;

/// One position of an [outline](Record::outline).
#[derive(Clone, Debug, Default)]
pub struct OutlineNode {
    /// The number of actions from the start.
    pub depth: usize,
    /// The action that leads here; `None` at the start.
    pub action: Option<Action>,
    pub has_comment: bool,
    /// Whether the node has children that the outline leaves out.
    pub has_more: bool,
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

    /// Makes `game` the current line, and adds any new moves to the tree. Names are stored by
    /// colour, so they follow a swap. An abandoned line that was played but not loaded stays in the
    /// tree only if it has a comment or `keeps_branches` is set.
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

    /// The next `count` actions at most, along the most recently visited branch.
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

    /// Labels a cell of the current position. Empty `text` removes the label.
    pub(crate) fn set_label(&mut self, cell: Cell, text: &str) {
        self.tree.follow(&self.game, false);
        self.tree.set_label(cell, text);
    }

    /// Makes the line to the current position the main one.
    pub(crate) fn promote(&mut self) {
        self.tree.follow(&self.game, false);
        self.tree.promote();
    }

    /// Takes back the last action, and deletes its subtree.
    pub(crate) fn delete(&mut self) {
        let mut game = self.game.clone();
        self.tree.follow(&game, false);
        self.tree.delete();
        // Node ids are reused, so `stated_end` must not point to a deleted node.
        self.stated_end =
            self.stated_end.map(|end| if self.tree.is_kept(end) { end } else { self.tree.start });
        game.take_back();
        self.follow(&game, false);
    }

    /// Game information such as the event or the date, by the name of its SGF property.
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

    /// The tree, synchronised with `game`, which is public and may have been changed.
    pub(super) fn current_tree(&self) -> Cow<'_, GameTree> {
        let mut tree = Cow::Borrowed(&self.tree);
        if !tree.is_at(&self.game) {
            tree.to_mut().follow(&self.game, false);
        }
        tree
    }

    /// The result of the line up to the current position of `tree`. The board overrides the stated
    /// result only if moves were played after loading.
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

    /// The main line, up to its first illegal move.
    pub(crate) fn main_line(&self) -> Game {
        let (tree, mut game) = (self.current_tree(), self.start());
        for id in std::iter::successors(tree.first_child(tree.start), |&id| tree.first_child(id)) {
            let is_taken = |game: &mut Game| {
                tree.legal_action(id, game).is_some_and(|action| game.act(&action).is_ok())
            };
            if tree.node(id).kind != NodeKind::Remark && !is_taken(&mut game) {
                break;
            }
        }
        game
    }

    pub(crate) fn has_variations(&self) -> bool {
        let tree = self.current_tree();
        let mut main_line = std::iter::successors(Some(tree.start), |&id| tree.first_child(id));
        main_line.any(|id| tree.children(id).nth(1).is_some())
    }

    /// Visits the nodes depth first. Returns the number of branches skipped because they start with
    /// a set-up or an illegal move. An illegal last move of the main line is not counted.
    pub(crate) fn walk<E>(
        &self,
        mut visit: impl FnMut(Visit) -> Result<(), E>,
    ) -> Result<usize, E> {
        let (tree, mut game, mut left_out) = (self.current_tree(), self.start(), 0);
        let mut pending = vec![WalkStep::Enter(tree.start, true)];
        while let Some(step) = pending.pop() {
            let WalkStep::Enter(id, is_main) = step else {
                game.take_back();
                continue;
            };
            if id != tree.start {
                pending.extend(tree.next_sibling(id).map(|next| WalkStep::Enter(next, false)));
            }
            if id != tree.start && tree.node(id).kind != NodeKind::Remark {
                if tree.legal_action(id, &game).is_none_or(|action| game.act(&action).is_err()) {
                    left_out += usize::from(!is_main || tree.first_child(id).is_some());
                    continue;
                }
                pending.push(WalkStep::TakeBack);
            }
            let labels = tree.labels_at(id).filter(|&(cell, _)| game.rules().contains(cell));
            let comment = tree.node(id).comment();
            visit(Visit { game: &game, is_main, comment, labels: labels.collect() })?;
            pending.extend(tree.first_child(id).map(|child| WalkStep::Enter(child, is_main)));
        }
        Ok(left_out)
    }

    /// The tree in preorder, main variations first, for a front end to draw. A large tree is cut
    /// down to the current line, all alternatives to its actions, and the nodes nearest to the
    /// start.
    pub(crate) fn outline(&self) -> Vec<OutlineNode> {
        let tree = self.current_tree();
        let line = Vec::from_iter(self.game.actions().chain(self.continuation(usize::MAX)));

        // Each node with the indices of its children. The current line goes to the front of the queue.
        let mut nodes = vec![(OutlineNode::default(), 0..0)];
        let mut queue = VecDeque::from([(0, tree.start, self.start(), true)]);
        while let Some((index, id, game, is_on_line)) = queue.pop_front() {
            let (choices, first, depth) =
                (tree.choices(id, &game), nodes.len(), nodes[index].0.depth);
            nodes[index].0.has_comment = !tree.comment_at(id).is_empty();
            if !is_on_line && first >= MAX_NODES {
                nodes[index].0.has_more = !choices.is_empty();
                continue;
            }
            nodes[index].1 = first..first + choices.len();
            for (child, action) in choices {
                let mut next = game.clone();
                next.act(&action).expect("a choice is legal");
                match is_on_line && line.get(depth) == Some(&action) {
                    true => queue.push_front((nodes.len(), child, next, true)),
                    false => queue.push_back((nodes.len(), child, next, false)),
                }
                let node =
                    OutlineNode { depth: depth + 1, action: Some(action), ..Default::default() };
                nodes.push((node, 0..0));
            }
        }

        let (mut outline, mut pending) = (Vec::new(), vec![0]);
        while let Some(index) = pending.pop() {
            let (node, children) = std::mem::take(&mut nodes[index]);
            outline.push(node);
            pending.extend(children.rev());
        }
        outline
    }
}
