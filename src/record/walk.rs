//! Visiting every position of a record.

use super::contents::Record;
use super::tree::{NodeId, NodeKind};
use crate::game::{Cell, Game};

/// One node of a [walk](Record::walk). Several may share a position.
pub struct Visit<'a> {
    /// The game up to this node.
    pub game: &'a Game,
    pub is_main: bool,
    pub comment: &'a str,
    pub labels: Vec<(Cell, String)>,
}

enum Step {
    /// The flag is set for nodes on the main line.
    Enter(NodeId, bool),
    TakeBack,
}

impl Record {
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
        let mut pending = vec![Step::Enter(tree.start, true)];
        while let Some(step) = pending.pop() {
            let Step::Enter(id, is_main) = step else {
                game.take_back();
                continue;
            };
            if id != tree.start {
                pending.extend(tree.next_sibling(id).map(|next| Step::Enter(next, false)));
            }
            if id != tree.start && tree.node(id).kind != NodeKind::Remark {
                if tree.legal_action(id, &game).is_none_or(|action| game.act(&action).is_err()) {
                    left_out += usize::from(!is_main || tree.first_child(id).is_some());
                    continue;
                }
                pending.push(Step::TakeBack);
            }
            let labels = tree.labels_at(id).filter(|&(cell, _)| game.rules().contains(cell));
            let comment = tree.node(id).comment();
            visit(Visit { game: &game, is_main, comment, labels: labels.collect() })?;
            pending.extend(tree.first_child(id).map(|child| Step::Enter(child, is_main)));
        }
        Ok(left_out)
    }
}
