//! The commands that ask the engine for a move.

use anyhow::{Result, bail, ensure};

use crate::engine::{self, Engine, Owner, setup};
use crate::game::{Action, Cell, Color, Game, OpeningRule};
use crate::protocol::axes::{Axes, Pair};
use crate::protocol::yixin::Step;
use crate::search::{Limits, Observer};

/// A request for a move, with its body already read.
pub enum Request {
    Begin,
    Turn(Pair),
    Board(Vec<(Pair, Owner)>),
    Swap2(Vec<Pair>),
    /// A step of a dialogue, with its cells.
    Dialogue(Step, Vec<Pair>),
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
                engine.set_game(Game::with_opening(engine.game()?.rules(), OpeningRule::Swap2)?);
                cells.iter().try_for_each(|&cell| play(engine, cell, axes).map(drop))
            }
            Self::Dialogue(step, cells) => {
                let rules = engine.game()?.rules();
                let cells =
                    cells.iter().map(|&cell| axes.read(cell, rules)).collect::<Result<Vec<_>>>()?;
                engine.set_game(step.game(rules, &cells)?);
                Ok(())
            }
            Self::Begin | Self::Best(_) | Self::Balance { .. } => Ok(()),
        }
    }

    /// Chooses the actions that answer the request, and takes them.
    pub fn answer(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Action>, engine::Error> {
        if let Some((cell, game)) = setup::forced_foul(engine.game()?) {
            engine.set_game(game);
            return Ok(vec![cell.into()]);
        }
        let cells = match *self {
            Self::Swap2(ref cells) => return swap2_turn(engine, cells.len(), limits, observer),
            Self::Dialogue(step, _) => {
                let actions = take_actions(engine, step.action_count(), limits, observer)?;
                let adds_two = step == Step::Swap2(2) && actions[0].stone().is_some();
                return Ok(
                    [actions, take_actions(engine, adds_two.into(), limits, observer)?].concat()
                );
            }
            Self::Balance { moves, target } => engine.balance(moves, target, limits, observer)?,
            Self::Best(_) => {
                let best = vec![engine.search_and_remember(limits, observer)?.pv[0]];
                engine.play(&best).map(|()| best)?
            }
            Self::Begin | Self::Turn(_) | Self::Board(_) => {
                let game = engine.game()?;
                let is_first = game.position() == Game::new(game.rules()).position();
                let limits = if is_first { limits.for_first_move() } else { limits.clone() };
                vec![engine.go(&limits, observer)?]
            }
        };
        Ok(cells.into_iter().map(Action::from).collect())
    }

    /// The lines that announce `actions`.
    pub fn reply(&self, actions: &[Action], axes: Axes) -> Vec<String> {
        match (self, &Vec::from_iter(actions.iter().filter_map(Action::stone))[..]) {
            (Self::Dialogue(step, _), _) => step.reply(actions, axes),
            (_, []) => vec!["SWAP".to_owned()],
            (_, cells) => vec![axes.write(cells)],
        }
    }
}

/// Plays one Swap2 turn, which lasts while the same player is to act. In this protocol, a player
/// chooses white by playing white's move.
fn swap2_turn(
    engine: &mut Engine,
    stones: usize,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<Vec<Action>, engine::Error> {
    if stones == 0 {
        return take_actions(engine, 3, limits, observer);
    }
    let half = limits.divided(2, engine.game()?.rules());
    let choice = take_actions(engine, 1, &half, observer)?;
    let count = usize::from(choice != [Action::Choose(Color::Black)]);
    Ok([choice, take_actions(engine, count, &half, observer)?].concat())
}

/// Takes `count` actions, or fewer if the game ends. Two actions split `limits`; of three opening
/// stones, only the last needs a search.
fn take_actions(
    engine: &mut Engine,
    count: usize,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<Vec<Action>, engine::Error> {
    let limits =
        &if count == 2 { limits.divided(2, engine.game()?.rules()) } else { limits.clone() };
    let mut actions = Vec::new();
    while actions.len() < count && (actions.is_empty() || engine.game()?.outcome().is_none()) {
        actions.push(engine.decide(limits, observer)?);
        engine.act(&actions[actions.len() - 1..])?;
    }
    Ok(actions)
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
    engine.set_game(setup::set_up(rules, &stones.collect::<Result<Vec<_>>>()?)?);
    Ok(())
}
