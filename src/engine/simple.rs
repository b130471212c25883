//! The `neighbour` opponent.

use crate::game::{Cell, Game};

/// Those of `moves` that touch the opponent's last stone, else any of its stones, else all of them.
pub fn neighbours(game: &Game, moves: &[Cell]) -> Vec<Cell> {
    let position = game.position();
    let all_stones: Vec<Cell> = position.stones(!position.turn()).iter().collect();
    let [last_stone, _] = game.recent_moves();
    let touching = |stones: &[Cell]| {
        let touches = |cell: &Cell| stones.iter().any(|stone| stone.distance(*cell) == 1);
        moves.iter().copied().filter(touches).collect::<Vec<_>>()
    };
    let mut choices = [last_stone.as_slice(), &all_stones].into_iter().map(touching);
    choices.find(|cells| !cells.is_empty()).unwrap_or_else(|| moves.to_vec())
}
