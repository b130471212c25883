//! The value of one position, from the questions about it.

use super::numbers::{Quest, Scope, Tools};
use super::question::Question;
use super::supervisor::Halt;
use super::team::Team;
use super::{Unknown, Value};
use crate::game::{Cell, Color, Game, Outcome};

/// The root, or the position after one move from it.
pub struct Case {
    /// Whether each side wins, if that is asked.
    pub questions: [Option<Question>; 2],
    /// The side that is to move at the root.
    player: Color,
    /// The value if the game has ended, or else if neither side is found to win.
    otherwise: Value,
}

impl Case {
    pub fn new(tools: &Tools, first: Option<Cell>, scope: Scope, attackers: &[Color]) -> Self {
        let mut game = Game::from_position(tools.root.clone()).expect("the root is an open game");
        first.into_iter().for_each(|cell| game.play(cell).expect("the move is legal"));
        let question = |attacker| {
            let is_asked = game.outcome().is_none() && attackers.contains(&attacker);
            is_asked.then(|| Question::new(tools, Quest { first, attacker, scope }))
        };
        let otherwise = match game.outcome() {
            Some(outcome) => Ok(outcome),
            None if tools.horizon.is_some() => Err(Unknown::Limit),
            None if scope == Scope::All => Ok(Outcome::Draw),
            None => Err(Unknown::Exhausted),
        };
        Self { questions: Color::BOTH.map(question), player: tools.root.turn(), otherwise }
    }

    /// `None` while there is work to do.
    pub fn value(&self) -> Option<Value> {
        let verdict = |color: Color| self.questions[color].as_ref().map(|it| it.verdict);
        let wins = |&color: &Color| verdict(color).flatten().is_some_and(|it| it.wins);
        match Color::BOTH.into_iter().find(wins) {
            Some(winner) => Some(Ok(Outcome::Win(winner))),
            None if Color::BOTH.into_iter().any(|color| verdict(color) == Some(None)) => None,
            None => Some(self.otherwise),
        }
    }

    /// For the root: a move that wins, or else one that keeps the opponent from winning.
    pub fn best(&self) -> Option<Cell> {
        let best = |color: Color| self.questions[color].as_ref()?.verdict?.best;
        best(self.player).or_else(|| best(!self.player))
    }

    /// Spends about `nodes` on each open question.
    pub fn work(&mut self, tools: &Tools, team: &mut Team, nodes: u64) -> Result<(), Halt> {
        for color in [self.player, !self.player] {
            if self.value().is_none()
                && let Some(question) = &mut self.questions[color]
            {
                question.work(tools, team, nodes)?;
            }
        }
        Ok(())
    }
}
