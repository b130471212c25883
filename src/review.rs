//! Judging the moves of a game, each against the best of the others.

use std::fmt;

use crate::engine::{Engine, Error};
use crate::game::{Cell, Game};
use crate::search::{FirstMoves, Limits, Observer, Score, exact_depth};

/// Without limits a game gets the budget of this many ordinary searches, whatever its length.
const GAME_BUDGETS: u64 = 10;

/// What went wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Another move provably wins, and this one provably does not.
    ThrewWin,
    /// Another move provably draws, and this one provably loses.
    ThrewDraw,
    /// Another move provably wins, and this one is not known to.
    MissedWin,
    /// This move provably loses, and another is not known to.
    AllowedLoss,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ThrewWin => "threw-win",
            Self::ThrewDraw => "threw-draw",
            Self::MissedWin => "missed-win",
            Self::AllowedLoss => "allowed-loss",
        })
    }
}

/// A move and what it is worth to its player.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub cell: Cell,
    pub score: Score,
    pub is_proven_draw: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// Counted from 1.
    pub number: usize,
    pub played: Choice,
    /// The move played, unless another scores higher.
    pub best: Choice,
}

impl Verdict {
    pub fn mark(&self) -> Option<Mark> {
        match (self.best.score, self.played.score) {
            (Score::Win(_), Score::Loss(_)) => Some(Mark::ThrewWin),
            (Score::Win(_), Score::Cp(_)) if self.played.is_proven_draw => Some(Mark::ThrewWin),
            (Score::Win(_), Score::Cp(_)) => Some(Mark::MissedWin),
            (Score::Cp(_), Score::Loss(_)) if self.best.is_proven_draw => Some(Mark::ThrewDraw),
            (Score::Cp(_), Score::Loss(_)) => Some(Mark::AllowedLoss),
            _ => None,
        }
    }
}

/// Judges the move at `index` of the engine's game, with `limits` on each of two searches, and
/// leaves that game as it was. `None` if `observer` has stopped it.
pub fn judge(
    engine: &mut Engine,
    index: usize,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<Option<Verdict>, Error> {
    let game = engine.game()?.clone();
    engine.undo(game.moves().len() - index)?;
    let limits =
        if limits.is_unset() { default_limits(&game, engine.game()?) } else { limits.clone() };
    let compared = compare(engine, game.moves()[index], &limits, observer);
    engine.set_game(game);
    let (played, best) = compared?;
    Ok((!observer.should_stop()).then_some(Verdict { number: index + 1, played, best }))
}

fn default_limits(whole: &Game, so_far: &Game) -> Limits {
    let ordinary = Limits::default_nodes(whole.rules());
    let share = GAME_BUDGETS * ordinary / (2 * whole.moves().len() as u64);
    match exact_depth(so_far.position()) {
        Some(depth) => Limits { depth: Some(depth), ..Limits::default() },
        None => Limits { nodes: Some(share.min(ordinary / 3)), ..Limits::default() },
    }
}

/// The move on `cell`, and the best move.
fn compare(
    engine: &mut Engine,
    cell: Cell,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<(Choice, Choice), Error> {
    let among = |first_moves| Limits { first_moves, ..limits.clone() };
    let played = search(engine, among(FirstMoves::Only(vec![cell])), observer)?;
    if played.score == Score::Win(1) || engine.game()?.legal_moves() == [cell] {
        return Ok((played, played));
    }
    let other = search(engine, among(FirstMoves::Except(vec![cell])), observer)?;
    Ok((played, if rank(other.score) > rank(played.score) { other } else { played }))
}

fn search(
    engine: &mut Engine,
    limits: Limits,
    observer: &mut dyn Observer,
) -> Result<Choice, Error> {
    let mut info = engine.analyze(&limits, observer)?;
    let depth = exact_depth(engine.game()?.position()).filter(|&depth| info.depth >= depth);
    if depth.is_some() {
        // A limit may have cut the last depth short. If not, the table has the answer ready.
        let to_the_end = Limits { depth, first_moves: limits.first_moves, ..Limits::default() };
        info = engine.analyze(&to_the_end, observer)?;
    }
    let is_proven_draw = depth.is_some() && matches!(info.score, Score::Cp(_));
    Ok(Choice { cell: info.pv[0], score: info.score, is_proven_draw })
}

fn rank(score: Score) -> (i8, i64) {
    match score {
        Score::Win(plies) => (1, -i64::from(plies)),
        Score::Cp(estimate) => (0, estimate.into()),
        Score::Loss(plies) => (-1, plies.into()),
    }
}
