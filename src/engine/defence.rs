//! Finding the moves that do not lose. The position after each move is searched separately, so that
//! the opponent's VCF and VCT searches run against every move.

use std::cmp::Reverse;

use super::analysis::{Analyst, Deadline, after, candidates};
use super::error::Error;
use crate::book::{BookValue, Knowledge};
use crate::game::{Cell, Game, Outcome};
use crate::search::{Limits, Observer, Score};

/// The nodes per move in the first round, which refute most losing moves.
const FIRST_NODES: u64 = 200;
/// Each round has this many times the nodes of the one before.
const GROWTH: u64 = 4;

/// The legal moves, split by whether they are proven to lose.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Defence {
    /// The moves not proven to lose, with their scores, best first.
    pub holds: Vec<(Cell, Score)>,
    /// The moves proven to lose, in row-major order.
    pub loses: Vec<Cell>,
}

struct Candidate {
    cell: Cell,
    value: Option<BookValue>,
    /// Whether more nodes would change nothing.
    is_done: bool,
}

/// Sorts the legal moves into those that hold and those that lose. Moves that are proven in `known`
/// are not searched.
pub fn defend(
    analyst: &mut Analyst,
    game: &Game,
    known: &Knowledge,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<Defence, Error> {
    let cells = match candidates(game, limits) {
        Err(Error::MustPass) => return Ok(Defence::default()),
        found => found?,
    };
    let mut moves = Vec::from_iter(cells.into_iter().map(|cell| {
        let value = known.moves.iter().find(|it| it.cell == cell).and_then(|it| it.value);
        let proof = value.filter(|value| value.is_proof());
        Candidate { cell, value: proof, is_done: proof.is_some() }
    }));
    search_each(analyst, game, &mut moves, limits, &mut limits.watch(observer))?;

    let values = moves.iter().filter_map(|it| Some((it.cell, it.value?)));
    let (loses, mut holds): (Vec<_>, Vec<_>) = values.partition(|(_, value)| value.is_loss());
    holds.sort_by_key(|(_, value)| Reverse(value.rank()));
    Ok(Defence {
        holds: holds.into_iter().map(|(cell, value)| (cell, value.score())).collect(),
        loses: loses.into_iter().map(|(cell, _)| cell).collect(),
    })
}

/// Searches in rounds of growing size, so that most nodes go to the moves that are hard to refute.
fn search_each(
    analyst: &mut Analyst,
    game: &Game,
    moves: &mut [Candidate],
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<(), Error> {
    let time = limits.time_budget(game.position().empty_cells().count());
    let observer = &mut Deadline::new(time, observer);
    let (mut left, mut last_share) = (limits.node_budget(game.rules()).unwrap_or(u64::MAX), 0);
    let depth = limits.depth.map(|depth| depth.saturating_sub(1).max(1));
    while let open @ 1.. = moves.iter().filter(|it| !it.is_done).count() as u64 {
        let (most, wanted) = (left / open, GROWTH.saturating_mul(last_share).max(FIRST_NODES));
        // The last round takes all that is left.
        let share =
            if most / 2 < wanted && last_share > 0 { most } else { wanted.min(most).max(1) };
        if share <= last_share {
            break;
        }
        for candidate in moves.iter_mut().filter(|it| !it.is_done) {
            // Every move needs a score, even after an early stop.
            let nodes = match (observer.should_stop(), candidate.value) {
                (false, _) => share,
                (true, None) => 1,
                (true, Some(_)) => return Ok(()),
            };
            let limits = Limits { nodes: Some(nodes), depth, ..Limits::default() };
            let (value, nodes) = value_of(analyst, game, candidate.cell, &limits, observer)?;
            let is_cut = observer.should_stop() && !value.is_proof();
            candidate.value = candidate.value.filter(|_| is_cut).or(Some(value));
            candidate.is_done = value.is_proof() || nodes < share && !is_cut;
            left = left.saturating_sub(nodes);
        }
        last_share = share;
    }
    Ok(())
}

/// The value of the move on `cell`, and the nodes searched for it.
fn value_of(
    analyst: &mut Analyst,
    game: &Game,
    cell: Cell,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<(BookValue, u64), Error> {
    let game = after(game.without_opening(), cell)?;
    let reply = match game.outcome() {
        Some(Outcome::Draw) => return Ok((BookValue::Draw, 0)),
        Some(Outcome::Win(_)) => return Ok((BookValue::Win(1), 0)),
        None if game.must_pass() => analyst.analyze(&game, limits, observer)?.0,
        None => analyst.search(&game, limits, observer)?,
    };
    Ok((BookValue::of_search(reply.score, reply.nodes, reply.depth).of_move_here(), reply.nodes))
}
