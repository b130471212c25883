//! A position, in one of the two representations that proofs use.

use super::flaw::Flaw;
use super::lines::Lines;
use super::stones;
use crate::certificate::{Goal, Version};
use crate::game::{Cell, Color, Position, Rule};

#[derive(Clone)]
pub enum State {
    Stones(Position),
    Lines(Lines),
}

impl State {
    /// The state in which the proof of `goal` begins.
    pub fn first(start: &Position, goal: Goal, version: Version) -> Self {
        match start.rules().rule() {
            rule @ Rule::Freestyle if !version.has_zones(goal, rule) => {
                Self::Lines(Lines::of(start))
            }
            _ => Self::Stones(start.clone()),
        }
    }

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

    pub fn pass(&mut self) {
        match self {
            Self::Stones(position) => position.pass(),
            Self::Lines(lines) => lines.pass(),
        }
    }

    /// The lines, which are derived from the stones if need be.
    pub fn lines(self) -> Lines {
        match self {
            Self::Stones(position) => Lines::of(&position),
            Self::Lines(lines) => lines,
        }
    }

    /// The lines for a Maker-Breaker argument. Such an argument uses up every defending move, so a
    /// proof that the attacker cannot win drops the defender's lines. A proof of a win keeps them,
    /// because the attacker must still answer their threats.
    pub fn for_blocking(self, goal: Goal) -> Lines {
        let mut lines = self.lines();
        if !goal.wins {
            lines.drop_lines_of(!goal.attacker);
        }
        lines
    }

    /// Refuses an `argument` that is valid only on lines, unless this is a state of lines.
    pub fn on_lines(self, argument: &'static str) -> Result<Self, Flaw> {
        match self {
            Self::Stones(_) => Err(Flaw::Unsound(argument)),
            Self::Lines(_) => Ok(self),
        }
    }
}
