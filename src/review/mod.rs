//! Judging each move of a game against the best of the others.

mod annotation;
mod judgement;
mod reviewer;

pub use judgement::{Mark, MoveReview, ScoredMove, Severity, SideSummary};
pub use reviewer::ReviewObserver;
