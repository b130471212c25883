//! The requests for a move.

use anyhow::{Result, bail, ensure};

use crate::engine::{self, Engine, Owner};
use crate::game::{Cell, Game};
use crate::protocol::axes::{Axes, Pair};
use crate::search::{Limits, Observer};

/// A command that is answered with a move, read to its end.
pub enum Request {
    Begin,
    Turn(Pair),
    Board(Vec<(Pair, Owner)>),
    Swap2(Vec<Pair>),
    /// Analysis of this many best moves.
    Best(usize),
    Balance {
        moves: u32,
        target: i32,
    },
}

impl Request {
    /// Sets up the position to be searched.
    pub fn prepare(&self, engine: &mut Engine, axes: Axes) -> Result<()> {
        match self {
            Self::Turn(cell) => play(engine, *cell, axes).map(drop),
            Self::Board(stones) => set_stones(engine, stones, axes),
            Self::Swap2(cells) => {
                let count = cells.len();
                ensure!(
                    matches!(count, 0 | 3 | 5),
                    "SWAP2BOARD takes 0, 3 or 5 stones, not {count}"
                );
                engine.set_game(Game::new(engine.game()?.rules()));
                cells.iter().try_for_each(|&cell| play(engine, cell, axes).map(drop))
            }
            Self::Begin | Self::Best(_) | Self::Balance { .. } => Ok(()),
        }
    }

    /// Finds and plays the moves of the answer. There are none if the answer is to swap.
    pub fn answer(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Cell>, engine::Error> {
        if let Some(cell) = engine.commit_foul() {
            return Ok(vec![cell]);
        }
        match *self {
            Self::Swap2(ref cells) if cells.is_empty() => engine.propose_opening(limits, observer),
            Self::Swap2(_) => engine.play_or_swap(limits, observer).map(Vec::from_iter),
            Self::Balance { moves, target } => engine.balance(moves, target, limits, observer),
            Self::Best(_) => {
                let best = vec![engine.search(limits, observer)?.pv[0]];
                engine.play(&best).map(|()| best)
            }
            Self::Begin | Self::Turn(_) | Self::Board(_) => {
                let game = engine.game()?;
                let is_first = game.position() == Game::new(game.rules()).position();
                let limits = if is_first { limits.for_first_move() } else { limits.clone() };
                Ok(vec![engine.go(&limits, observer)?])
            }
        }
    }
}

/// Plays a move for the side to move.
pub fn play(engine: &mut Engine, written: Pair, axes: Axes) -> Result<Cell> {
    let cell = axes.read(written, engine.game()?.rules())?;
    if let Err(error) = engine.play(&[cell]) {
        bail!("{} cannot be played: {error}", axes.write(&[cell]));
    }
    Ok(cell)
}

pub fn set_stones(engine: &mut Engine, written: &[(Pair, Owner)], axes: Axes) -> Result<()> {
    let rules = engine.game()?.rules();
    let stones = written.iter().map(|&(cell, owner)| Ok((axes.read(cell, rules)?, owner)));
    Ok(engine.set_stones(&stones.collect::<Result<Vec<_>>>()?)?)
}
