//! Building games from the pieces in which front ends describe them: a rule separate from the board
//! size, and stones in any order, legal or not.

use crate::game::{
    Cell, CellSet, Color, DEFAULT_K, Game, Position, Rule, Rules, RulesError, SetupError,
};

/// The rules without the board size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub rule: Rule,
    /// Defaults to five, or to the longer side of a smaller board.
    pub k: Option<usize>,
}

impl Variant {
    pub fn of(rules: Rules) -> Self {
        Self { rule: rules.rule(), k: Some(rules.k()).filter(|&k| k != DEFAULT_K) }
    }

    pub fn on(self, rows: usize, cols: usize) -> Result<Rules, RulesError> {
        let k = self.k.unwrap_or(Rules::default_k(rows, cols));
        // Renju needs room for five in a row, so a smaller board falls back to freestyle.
        let lacks_room = self.rule == Rule::Renju && self.k.is_none() && k < DEFAULT_K;
        Rules::new(rows, cols, k, if lacks_room { Rule::Freestyle } else { self.rule })
    }
}

type Stone = (Cell, Color);

/// The owner of a stone, relative to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Mover,
    Opponent,
}

#[derive(Debug, thiserror::Error)]
pub enum StonesError {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("stone {0} is on the same cell as an earlier one")]
    Repeated(usize),
    #[error("the cell holds no stone")]
    NoStone,
}

/// A game with these stones, which must be on the board. In renju the first stone is black. Under
/// other rules, the mover is black if both sides have the same number of stones.
pub fn set_up(rules: Rules, stones: &[(Cell, Owner)]) -> Result<Game, StonesError> {
    let movers = stones.iter().filter(|&&(_, owner)| owner == Owner::Mover).count();
    let mover_is_black = match stones.first() {
        Some(&(_, owner)) if rules.rule() == Rule::Renju => owner == Owner::Mover,
        _ => 2 * movers == stones.len(),
    };
    let turn = if mover_is_black { Color::Black } else { Color::White };
    let color = |owner| if owner == Owner::Mover { turn } else { !turn };
    let stones: Vec<Stone> = stones.iter().map(|&(cell, owner)| (cell, color(owner))).collect();
    rebuild(rules, &stones, turn)
}

/// The stones of `game` under another variant.
pub fn with_variant(game: &Game, variant: Variant) -> Result<Game, StonesError> {
    let rules = variant.on(game.rules().rows(), game.rules().cols())?;
    if rules == game.rules() {
        return Ok(game.clone());
    }
    rebuild(rules, &stones_of(game), game.position().turn())
}

/// `game` without the stone on `cell`. If that is not the last move, the stone counts decide who is
/// to move.
pub fn without_stone(game: &Game, cell: Cell) -> Result<Game, StonesError> {
    if game.moves().last() == Some(&cell) {
        let mut game = game.clone();
        game.take_back();
        return Ok(game);
    }
    game.position().stone(cell).ok_or(StonesError::NoStone)?;
    let mut stones = stones_of(game);
    stones.retain(|&(other, _)| other != cell);
    let count = |color| stones.iter().filter(|&&(_, owner)| owner == color).count();
    rebuild(game.rules(), &stones, Color::by_stone_count(Color::BOTH.map(count)))
}

/// If black has only forbidden moves: one of them, and the game after it. This is for front ends
/// that have no pass.
pub fn forced_foul(game: &Game) -> Option<(Cell, Game)> {
    if !game.must_pass() {
        return None;
    }
    let (cell, turn) = (game.position().empty_cells().next()?, game.position().turn());
    let stones = [stones_of(game), vec![(cell, turn)]].concat();
    Some((cell, rebuild(game.rules(), &stones, !turn).ok()?))
}

/// A game with `stones`. The policy uses the last two moves, so the longest suffix that alternates
/// in colour is replayed as moves, if that is legal.
fn rebuild(rules: Rules, stones: &[Stone], turn: Color) -> Result<Game, StonesError> {
    let mut seen = CellSet::default();
    for (&(cell, _), number) in stones.iter().zip(1..) {
        if seen.contains(cell) {
            return Err(StonesError::Repeated(number));
        }
        seen.insert(cell);
    }
    let movers = [!turn, turn].into_iter().cycle();
    let backwards = stones.iter().rev().zip(movers);
    let move_count = backwards.take_while(|&(&(_, color), mover)| color == mover).count();
    let (start, moves) = stones.split_at(stones.len() - move_count);
    let replay = || {
        let first_mover = moves.first().map_or(turn, |&(_, color)| color);
        let mut game = from_stones(rules, start, first_mover).ok()?;
        moves.iter().try_for_each(|&(cell, _)| game.play(cell)).ok().map(|()| game)
    };
    Ok(replay().map_or_else(|| from_stones(rules, stones, turn), Ok)?)
}

fn from_stones(rules: Rules, stones: &[Stone], turn: Color) -> Result<Game, SetupError> {
    let mut position = Position::new(rules);
    stones.iter().for_each(|&(cell, color)| position.set_stone(cell, Some(color)));
    position.set_turn(turn);
    Game::from_position(position)
}

/// The stones of the starting position, followed by the moves.
fn stones_of(game: &Game) -> Vec<Stone> {
    let at_start = game.rules().cells().filter(|&cell| game.start().stone(cell).is_some());
    let cells = at_start.chain(game.moves().iter().copied());
    cells.filter_map(|cell| Some((cell, game.position().stone(cell)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_of_moves_is_kept_as_far_as_it_is_known() {
        let cells = [0, 1, 2, 3].map(|col| Cell::new(0, col).unwrap());
        let moves_after = |owners: [Owner; 4]| {
            let stones = Vec::from_iter(cells.into_iter().zip(owners));
            let game = set_up(Rules::gomoku(Rule::Freestyle), &stones).unwrap();
            let game = with_variant(&game, Variant { rule: Rule::Caro, k: None }).unwrap();
            assert_eq!(game.position().turn(), Color::Black);
            game.moves().to_vec()
        };
        use Owner::*;
        assert_eq!(moves_after([Mover, Opponent, Mover, Opponent]), cells);
        assert_eq!(moves_after([Opponent, Mover, Mover, Opponent]), cells[2..]);
        assert_eq!(moves_after([Opponent, Opponent, Mover, Mover]), []);
    }
}
