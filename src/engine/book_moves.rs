//! Playing from the book.

use std::time::Duration;

use super::rng::Rng;
use super::variety::LINES;
use crate::book::{BookValue, Knowledge};
use crate::game::{Cell, Position};
use crate::search::{Info, Limits, Score};

/// If the move that a search chose cannot be played, another known one may score this much less. One that
/// scores less still may be known only because somebody tried it, so it is left to a new search.
const STAND_IN_MARGIN: i32 = 100;

/// What the book's figures must exceed to stand in for a search.
pub struct Effort {
    nodes: Option<u64>,
    depth: Option<u32>,
}

impl Effort {
    /// About what a search of `position` gets within `limits`.
    pub fn of(limits: &Limits, position: &Position, threads: usize) -> Self {
        let rules = position.rules();
        // The default budget takes a fast machine half a second.
        let per_second = 2.0 * Limits::default_nodes(rules) as f64 * threads as f64;
        let time = limits.time_budget(position.empty_cells().count());
        let in_time = time.map(|time| (time.as_secs_f64() * per_second) as u64);
        Self {
            nodes: limits.node_budget(rules).into_iter().chain(in_time).min(),
            depth: limits.depth,
        }
    }

    pub fn is_exceeded_by(&self, value: BookValue) -> bool {
        value.effort().is_none_or(|(nodes, depth)| {
            self.nodes.is_some_and(|own| nodes > own) || self.depth.is_some_and(|own| depth > own)
        })
    }
}

/// Takes the proven losses out of `moves`, unless nothing else is left.
pub fn avoid_losses(known: &Knowledge, moves: &mut Vec<Cell>) {
    let lost = known.moves.iter().filter(|it| it.value.is_some_and(BookValue::is_loss));
    let lost = Vec::from_iter(lost.map(|it| it.cell));
    if !moves.iter().all(|cell| lost.contains(cell)) {
        moves.retain(|cell| !lost.contains(cell));
    }
}

/// The one of `moves` that needs no search, if any does: a proven win, or a move that a larger search
/// than this one would choose. `variety` is in centipawns.
pub fn stored_move(
    known: &Knowledge,
    moves: &[Cell],
    effort: &Effort,
    variety: u32,
    rng: &mut Rng,
) -> Option<Info> {
    let allowed = || known.moves.iter().filter(|it| moves.contains(&it.cell));
    let mut trusted = Vec::from_iter(allowed().filter_map(|it| {
        Some((it.cell, it.value.filter(|&value| !value.is_loss() && effort.is_exceeded_by(value))?))
    }));
    let &(_, best) = trusted.first()?;
    match best.score() {
        Score::Cp(top) => {
            // Only a search of all the moves shows that no unknown one is better.
            let search = known.value.filter(|value| value.is_proof());
            let search = search.or(known.entry.as_ref()?.search.as_ref().map(|it| it.value))?;
            let Score::Cp(expected) = search.score() else { return None };
            let has_choice =
                allowed().any(|it| it.was_chosen && !it.value.is_some_and(BookValue::is_loss));
            if !effort.is_exceeded_by(search) || !has_choice && top < expected - STAND_IN_MARGIN {
                return None;
            }
            // A proven draw is not given up for an estimate.
            if search.is_proof() {
                trusted.retain(|(_, value)| value.is_proof());
            }
            let top = trusted.first()?.1.rank().1;
            trusted.retain(|(_, value)| top - value.rank().1 <= variety.into());
        }
        _ => trusted.retain(|&(_, value)| value == best),
    }
    trusted.truncate(LINES);
    let (cell, value) = if variety == 0 { trusted[0] } else { rng.pick(&trusted) };
    Some(Info {
        depth: 0,
        score: value.score(),
        nodes: 0,
        time: Duration::ZERO,
        rank: 1,
        pv: vec![cell],
    })
}
