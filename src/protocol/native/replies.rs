//! The lines of replies.

use std::fmt::Write;

use super::help::{TOPICS, Topic};
use crate::game::notation::coords::Coords;
use crate::game::{Cell, Game, Outcome, notation};
use crate::review::MoveReview;
use crate::search::{Info, Limits};

/// `label`, then each cell as one word.
pub fn cell_list(label: &str, cells: &[Cell], coords: Coords) -> String {
    cells.iter().fold(label.to_owned(), |line, &cell| line + " " + &coords.word(cell))
}

/// What follows a move: nothing, unless it has ended the game.
pub fn ending(game: &Game, coords: Coords) -> Vec<String> {
    let line = matches!(game.outcome(), Some(Outcome::Win(_)))
        .then(|| cell_list("line", &game.winning_line(), coords));
    let result = game.outcome().map(|outcome| format!("result {outcome}"));
    line.into_iter().chain(result).collect()
}

pub fn status(game: &Game, coords: Coords) -> Vec<String> {
    let rules = game.rules();
    vec![
        format!("game {} {} {} {}", rules.rows(), rules.cols(), rules.k(), rules.rule()),
        format!("board {}", notation::diagram(game.position())),
        cell_list("moves", game.moves(), coords),
        format!("turn {}", game.position().turn()),
        game.outcome().map_or("result ongoing".to_owned(), |outcome| format!("result {outcome}")),
    ]
}

pub fn info(info: &Info, limits: &Limits, coords: Coords) -> String {
    let mut line = format!("info depth {} score {} nodes {}", info.depth, info.score, info.nodes);
    // Times would make the output of a search that is otherwise repeatable differ from run to run.
    if limits.is_timed() {
        let _ = write!(line, " time {} nps {}", info.time.as_millis(), info.nodes_per_second());
    }
    if limits.multipv.is_some() {
        let _ = write!(line, " multipv {}", info.rank);
    }
    cell_list(&(line + " pv"), &info.pv, coords)
}

pub fn move_review(move_review: &MoveReview, coords: Coords) -> String {
    let MoveReview { number, played, best } = move_review;
    let mark = move_review.mark().map(|mark| format!(" {mark}")).unwrap_or_default();
    let [cell, best] = [played, best].map(|choice| coords.word(choice.cell));
    format!("move {number} {cell} score {} best {best}{mark}", played.score)
}

pub fn id() -> String {
    format!("id name inarow version {} protocol 1", env!("CARGO_PKG_VERSION"))
}

pub fn help(topic: Option<&Topic>) -> Vec<String> {
    let headline = |topic: &Topic| format!("help {}: {}", topic.usage, topic.summary);
    match topic {
        None => TOPICS.iter().map(headline).collect(),
        Some(topic) => {
            let details = topic.details.iter().map(|detail| format!("help {detail}"));
            [headline(topic)].into_iter().chain(details).collect()
        }
    }
}
