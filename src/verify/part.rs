//! What a part of a certificate must show.

use super::flaw::Flaw;
use super::lines::Lines;
use super::stones;
use crate::certificate::{Goal, PartBytes};
use crate::game::{Cell, Color, Position};

/// A position, in one of the two forms that a proof can speak of.
#[derive(Clone)]
pub enum State {
    Stones(Position),
    Lines(Lines),
}

impl State {
    pub fn turn(&self) -> Color {
        match self {
            Self::Stones(position) => position.turn(),
            Self::Lines(lines) => lines.turn(),
        }
    }

    /// Plays a move, and says whether it wins.
    pub fn play(&mut self, cell: Cell) -> Result<bool, Flaw> {
        match self {
            Self::Stones(position) => stones::play(position, cell),
            Self::Lines(lines) => lines.play(cell),
        }
    }

    pub fn into_lines(self, argument: &'static str) -> Result<Lines, Flaw> {
        match self {
            Self::Stones(_) => Err(Flaw::Unsound(argument)),
            Self::Lines(lines) => Ok(lines),
        }
    }
}

/// The proof in `bytes` must reach `goal` from `state`.
pub struct Part<'a> {
    pub bytes: PartBytes<'a>,
    pub goal: Goal,
    pub state: State,
    /// The moves that lead there from the certificate's position.
    pub moves: Vec<Cell>,
}
