//! Why a certificate is rejected.

use std::fmt;

use crate::certificate::CertificateError;
use crate::game::notation::move_string;
use crate::game::{Cell, Color};

/// What is wrong with a certificate, or why it could not be checked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The file cannot be read as a certificate.
    #[error(transparent)]
    Format(#[from] CertificateError),
    /// The caller stopped the check, so the proof may or may not be valid.
    #[error("the check was stopped")]
    Stopped,
    /// The game is already over in the claimed position.
    #[error("the game is already over in the certificate's position")]
    GameOver,
    /// A step is for the wrong side. The field is the side to move.
    #[error("the step is for the other side; {0} is to move")]
    WrongTurn(Color),
    /// A move cannot be played.
    #[error("{0} is not a legal move")]
    Illegal(Cell),
    /// A reply wins for the opponent.
    #[error("the reply {0} wins")]
    WinningReply(Cell),
    /// A reply is neither listed nor refuted.
    #[error("the reply {0} is not covered")]
    Uncovered(Cell),
    /// A claimed win ends in a draw.
    #[error("the game is drawn, not won")]
    Drawn,
    /// A step claims that the side to move has no legal move, but it has one.
    #[error("the side to move still has a legal move")]
    NotStuck,
    /// Black has only fouls left, and the proof does not show what follows its pass.
    #[error("black has only fouls left and passes, and the proof does not cover that")]
    UncoveredPass,
    /// A transposition refers to a position that has not been proven.
    #[error("the position has not been proven before")]
    Unseen,
    /// A lemma is used in a position outside its relevance zone.
    #[error("the position is outside the lemma's zone")]
    OutsideZone,
    /// The Erdős–Selfridge potential is too high.
    #[error("the potential is too high")]
    Potential,
    /// A cell is in two pairs.
    #[error("{0} is in two pairs")]
    PairedTwice(Cell),
    /// A pairing leaves a line through this cell open.
    #[error("a line through {0} holds no pair")]
    Unpaired(Cell),
    /// The named kind of argument is not valid in this position.
    #[error("the argument by {0} does not apply here")]
    Unsound(&'static str),
    /// The proof exceeds the checker's limit on depth.
    #[error("the proof is nested more than {0} steps deep")]
    TooDeep(usize),
    /// The proof exceeds the checker's limit on remembered positions.
    #[error("the proof has more than {0} positions to remember")]
    TooLarge(usize),
    /// The check ran out of memory, so the proof may or may not be valid.
    #[error("cannot allocate the memory to check the proof")]
    OutOfMemory,
    /// The step does not belong in this kind of proof, or at this point in it.
    #[error("the step has no meaning here")]
    Misplaced,
}

/// A flaw, and the moves that lead to it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Rejection {
    /// What is wrong.
    pub flaw: Flaw,
    /// The moves from the certificate's position to the flaw.
    pub moves: Vec<Cell>,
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
