//! The Swap2 opening: one player puts down the first stones, and the other picks a colour.

use super::balance::divide;
use super::error::Error;
use super::state::{Engine, candidates};
use crate::game::Cell;
use crate::search::{Limits, Observer, Score};

impl Engine {
    /// Plays three moves that favour neither side. The seed decides where the first goes.
    pub(crate) fn propose_opening(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Cell>, Error> {
        let (game, mut moves) = candidates(self.game.as_ref(), limits)?;
        moves.sort_by_key(|cell| cell.distance(game.rules().centre()));
        let first = self.rng.pick(&moves[..moves.len().div_ceil(3)]);
        self.play(&[first])?;
        Ok([vec![first], self.balance(2, 0, limits, observer)?].concat())
    }

    /// Plays a move for the side to move, or none if the other side is the better one to take.
    pub(crate) fn play_or_swap(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Option<Cell>, Error> {
        let limits = divide(limits, 2, self.game()?.rules());
        match self.search(&limits, observer)?.score {
            Score::Cp(..0) | Score::Loss(_) => Ok(None),
            Score::Cp(_) | Score::Win(_) => self.go(&limits, observer).map(Some),
        }
    }
}
