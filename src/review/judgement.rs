//! The verdicts of a review.

use std::fmt;

use crate::game::{Cell, Color};
use crate::search::Score;

/// What went wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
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

/// How much a move has lowered its player's win rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Severity {
    /// By 0.08 or more.
    Inaccuracy,
    /// By 0.15 or more.
    Mistake,
    /// By 0.30 or more.
    Blunder,
}

impl Severity {
    const THRESHOLDS: [(f64, Self); 3] =
        [(0.30, Self::Blunder), (0.15, Self::Mistake), (0.08, Self::Inaccuracy)];
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        })
    }
}

/// A move and its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ScoredMove {
    /// The move.
    pub cell: Cell,
    /// The score for the side that plays the move.
    pub score: Score,
    /// Whether a search to the end of the game proved a draw.
    pub is_proven_draw: bool,
}

/// One move of a game, compared with the best move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MoveReview {
    /// The move number, from 1.
    pub number: usize,
    /// Who played it.
    pub color: Color,
    /// The move played.
    pub played: ScoredMove,
    /// The best move, which is the move played unless another scores higher.
    pub best: ScoredMove,
    /// The expected continuation, starting with the opponent's reply. For a bad move, this shows
    /// how it is punished.
    pub refutation: Vec<Cell>,
}

/// A summary of one side's moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SideSummary {
    /// The number of moves reviewed.
    pub moves: usize,
    /// The numbers of inaccuracies, mistakes and blunders.
    pub errors: [usize; 3],
    /// The number of moves with a [`Mark`].
    pub marks: usize,
    /// The mean [drop](MoveReview::drop) in win rate.
    pub mean_drop: f64,
}

impl SideSummary {
    /// Sums up the moves of `color` among `reviews`.
    pub fn of(reviews: &[MoveReview], color: Color) -> Self {
        let own = || reviews.iter().filter(|review| review.color == color);
        let count = |severity| own().filter(|review| review.severity() == Some(severity)).count();
        Self {
            moves: own().count(),
            errors: [Severity::Inaccuracy, Severity::Mistake, Severity::Blunder].map(count),
            marks: own().filter_map(MoveReview::mark).count(),
            mean_drop: own().fold(0.0, |total, review| total + review.drop())
                / own().count().max(1) as f64,
        }
    }
}

impl MoveReview {
    /// How far the move's [win rate](Score::winrate) is below the best move's.
    pub fn drop(&self) -> f64 {
        self.best.score.winrate() - self.played.score.winrate()
    }

    /// The severity of the mistake, if the drop reaches a threshold.
    pub fn severity(&self) -> Option<Severity> {
        Severity::THRESHOLDS
            .into_iter()
            .find(|&(least, _)| self.drop() >= least)
            .map(|(_, severity)| severity)
    }

    /// What is provably wrong with the move, if anything.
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
