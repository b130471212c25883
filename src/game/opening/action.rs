//! The two seats, and what their players do.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

use crate::game::cell::{Cell, Color, Move};

/// A player, whatever colour the swaps give it. `!seat` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Seat {
    /// Opens the game, and has black until a swap.
    First,
    /// The other.
    Second,
}

impl Not for Seat {
    type Output = Self;

    fn not(self) -> Self {
        [Self::Second, Self::First][self]
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["first", "second"][*self])
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// One step of a game: a move, or a decision that an [`OpeningRule`](crate::OpeningRule) calls for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Plays for the side to move.
    Move(Move),
    /// Takes a colour.
    Choose(Color),
    /// Names the number of fifth moves to be offered.
    Declare(usize),
    /// Offers fifth moves.
    Offer(Vec<Cell>),
    /// Keeps one of the offers, which plays it.
    Select(Cell),
}

/// An [`Action`] without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`Action` explains each")]
pub enum ActionKind {
    Move,
    Choose,
    Declare,
    Offer,
    Select,
}

impl Action {
    /// Its kind.
    pub fn kind(&self) -> ActionKind {
        match self {
            Self::Move(_) => ActionKind::Move,
            Self::Choose(_) => ActionKind::Choose,
            Self::Declare(_) => ActionKind::Declare,
            Self::Offer(_) => ActionKind::Offer,
            Self::Select(_) => ActionKind::Select,
        }
    }

    /// The move that it makes on the board, if any.
    pub fn played(&self) -> Option<Move> {
        match *self {
            Self::Move(played) => Some(played),
            Self::Select(cell) => Some(Move::Stone(cell)),
            Self::Choose(_) | Self::Declare(_) | Self::Offer(_) => None,
        }
    }

    /// The stone that it places, if any.
    pub fn stone(&self) -> Option<Cell> {
        self.played()?.cell()
    }
}

impl From<Cell> for Action {
    fn from(cell: Cell) -> Self {
        Self::Move(Move::Stone(cell))
    }
}

impl fmt::Display for ActionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Move => "move",
            Self::Choose => "choose",
            Self::Declare => "declare",
            Self::Offer => "offer",
            Self::Select => "select",
        })
    }
}
