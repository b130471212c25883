//! Why a certificate is rejected.

use std::fmt;

use crate::certificate::Damage;
use crate::game::notation::{move_string, name};
use crate::game::{Cell, Color};

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Damage(#[from] Damage),
    #[error("the game is already over in its position")]
    GameOver,
    #[error("the step is for the other side; {0} is to move")]
    WrongTurn(Color),
    #[error("{} is not a legal move", name(*.0))]
    Illegal(Cell),
    #[error("the reply {} wins", name(*.0))]
    WinningReply(Cell),
    #[error("the reply {} is not covered", name(*.0))]
    Uncovered(Cell),
    #[error("the game is drawn, not won")]
    Drawn,
    #[error("the side to move still has a legal move")]
    NotStuck,
    #[error("the position has not been proven before")]
    Unseen,
    #[error("the potential is too high")]
    Potential,
    #[error("{} is in two pairs", name(*.0))]
    PairedTwice(Cell),
    #[error("a line through {} holds no pair", name(*.0))]
    Unpaired(Cell),
    #[error("the argument by {0} does not apply here")]
    Unsound(&'static str),
    #[error("the proof is nested more than {0} steps deep")]
    TooDeep(usize),
    #[error("the proof has more than {0} positions to remember")]
    TooLarge(usize),
}

/// A flaw, and the moves that lead to it.
#[derive(Debug, thiserror::Error)]
pub struct Rejection {
    pub(super) flaw: Flaw,
    pub(super) moves: Vec<Cell>,
}

impl<T: Into<Flaw>> From<T> for Rejection {
    fn from(flaw: T) -> Self {
        Self { flaw: flaw.into(), moves: Vec::new() }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.moves.is_empty() {
            write!(f, "after {}, ", move_string(&self.moves))?;
        }
        self.flaw.fmt(f)
    }
}
