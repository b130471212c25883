//! Playing under an opening rule, from either seat.
//!
//! Whoever chooses a colour last takes the better one. So an earlier choice goes for the colour
//! that keeps the last word, and whoever moves before the last choice aims at a level position.

mod budget;
mod decisions;
mod offers;
mod placement;
mod planner;
mod random;

use std::mem;

use self::budget::Budget;
use self::planner::Planner;
use super::deadline::Deadline;
use super::error::Error;
use super::graded;
use super::level::{Grade, Level};
use super::state::{Engine, candidates};
use crate::game::{Action, Game};
use crate::search::{Limits, Observer};

impl Engine {
    /// Chooses the next action at the current level, without taking it. Outside an opening that is
    /// the move of [`choose`](Self::choose), or a pass if black has only fouls left; within one,
    /// `observer` is asked only when to stop.
    ///
    /// ```
    /// use inarow::{Engine, Limits};
    ///
    /// let (mut engine, mut limits) = (Engine::new(), Limits::default());
    /// limits.nodes = Some(5_000);
    /// engine.start_game("renju opening rif".parse()?);
    /// while engine.game()?.stage().is_some() {
    ///     let action = engine.decide(&limits, &mut ())?;
    ///     engine.act(&[action])?;
    /// }
    /// assert_eq!(engine.game()?.moves().len(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decide(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Action, Error> {
        let game = self.game()?.clone();
        let Some(stage) = game.stage() else {
            return self.choose_move(limits, observer).map(Action::Move);
        };
        let observer = &mut limits.watch(observer);
        let (_, moves) = candidates(Some(&game), limits)?;
        if matches!(self.level, Level::Random | Level::Neighbour) {
            return random::action(&game, stage, moves, &mut self.rng);
        }
        let budget = Budget::new(limits, self.level, game.position());
        let mut observer = Deadline::new(budget.time, observer);
        let plan = |engine: &mut Self| {
            Planner { engine, observer: &mut observer }.decide(&game, stage, moves, budget)
        };
        let action = match self.level {
            Level::Graded(grade) => self.afresh(grade, &game, plan),
            _ => plan(self),
        };
        self.set_game(game);
        action
    }

    /// Runs `work` with a searcher and draws that owe nothing to what came before the position of
    /// `game`.
    fn afresh<T>(&mut self, grade: Grade, game: &Game, work: impl FnOnce(&mut Self) -> T) -> T {
        let rng = self.rng.for_position(game.position());
        let rng = mem::replace(&mut self.rng, rng);
        let searcher = mem::replace(&mut self.searcher, graded::fresh_searcher(grade));
        self.set_game(graded::without_history(game));
        let result = work(self);
        (self.rng, self.searcher) = (rng, searcher);
        result
    }
}
