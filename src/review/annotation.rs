//! Writing a review into its record.

use super::judgement::{MoveReview, ScoredMove};
use crate::game::{Action, Cell, Game};
use crate::record::Record;

/// Starts each line that a review adds to a comment, so that the next review can replace it.
const MARK: &str = "[review]";

impl Record {
    /// Adds a [review](crate::Engine::review) of this record's game to the record. Each move's
    /// comment gets a line with its score. For a bad move, the refutation and the better move are
    /// added as variations. The main line and other comments are kept.
    pub fn annotate(&mut self, reviews: &[MoveReview]) {
        let (whole, mut game) = (self.game.clone(), self.game.clone());
        for review in reviews.iter().rev() {
            let is_after_move = |game: &Game| {
                game.history().len() == review.number
                    && game.actions().last().is_some_and(|last| last.played().is_some())
            };
            while !is_after_move(&game) && game.take_back().is_some() {}
            if game.moves().last() != Some(&review.played.cell) {
                break;
            }
            self.follow(&game, true);
            self.set_comment(&with_line(&self.comment(), &verdict(review)));
            if is_bad(review) {
                let refutation =
                    Vec::from_iter(review.refutation.iter().copied().map(Action::from));
                self.tree.add_variation(&game, &refutation);
                game.take_back();
                self.follow(&game, true);
                if let Some(id) = self.tree.add_variation(&game, &[review.best.cell.into()]) {
                    let (node, line) =
                        (self.tree.node_mut(id), format!("better: {}", score(review.best)));
                    node.set_comment(&with_line(node.comment(), &line));
                }
            }
        }
        self.follow(&whole, true);
    }
}

fn is_bad(review: &MoveReview) -> bool {
    review.severity().is_some() || review.mark().is_some()
}

fn with_line(comment: &str, line: &str) -> String {
    let mut lines = Vec::from_iter(comment.lines().filter(|line| !line.starts_with(MARK)));
    let line = format!("{MARK} {line}");
    lines.push(&line);
    lines.join("\n")
}

fn score(scored: ScoredMove) -> String {
    if scored.is_proven_draw { "draw".to_owned() } else { scored.score.to_string() }
}

fn verdict(review: &MoveReview) -> String {
    let mut parts = vec![format!("{} {}", review.color, score(review.played))];
    parts.extend(review.severity().map(|grade| grade.to_string()));
    parts.extend(review.mark().map(|mark| mark.to_string()));
    if review.best.cell != review.played.cell {
        parts.push(format!("best {} ({})", review.best.cell, score(review.best)));
    }
    if is_bad(review) && !review.refutation.is_empty() {
        let line = Vec::from_iter(review.refutation.iter().map(Cell::to_string));
        parts.push(format!("refuted by {}", line.join(" ")));
    }
    parts.join(", ")
}
