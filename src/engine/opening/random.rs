//! Legal opening decisions, made by chance.

use super::offers;
use crate::engine::error::Error;
use crate::engine::rng::Rng;
use crate::game::{Action, ActionKind, Cell, Color, Game, MAX_DECLARED, Stage};

/// Each colour on offer is as likely as each other kind of action.
pub fn action(game: &Game, stage: Stage, moves: Vec<Cell>, rng: &mut Rng) -> Result<Action, Error> {
    let weight = |&kind: &ActionKind| 1 + u64::from(kind == ActionKind::Choose);
    Ok(match stage.may[rng.weighted(&Vec::from_iter(stage.may.iter().map(weight)))] {
        ActionKind::Move => rng.pick(&moves).into(),
        ActionKind::Choose => Action::Choose(rng.pick(&Color::BOTH)),
        ActionKind::Declare => Action::Declare(1 + rng.below(MAX_DECLARED as u64) as usize),
        ActionKind::Offer => {
            let (moves, count) =
                (offers::distinct(game.position(), moves), stage.offer_count.unwrap_or(0));
            let offers = Some(rng.sample(moves, count)).filter(|offers| offers.len() == count);
            Action::Offer(offers.ok_or(Error::NoMoveAllowed)?)
        }
        ActionKind::Select => Action::Select(rng.pick(&moves)),
    })
}
