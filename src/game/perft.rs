//! Perft: counting move sequences, so that another move generator can be compared with ours.

use std::ops::ControlFlow;

use super::cell::Cell;
use super::game::Game;
use super::position::Position;
use crate::platform::StopToken;

impl Game {
    /// Counts the legal sequences of exactly `depth` stones from the current position. Returns
    /// `None` if `stop` interrupts the count.
    pub fn perft(&self, depth: usize, stop: &StopToken) -> Option<u64> {
        perft(self, depth, |_| {
            if stop.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }
}

/// Counts the legal sequences of exactly `depth` stones, without passes. `on_move` is called after
/// each move with the number of moves so far; if it breaks, the result is `None`.
pub fn perft(
    game: &Game,
    depth: usize,
    on_move: impl FnMut(u64) -> ControlFlow<()>,
) -> Option<u64> {
    let empty: Vec<Cell> = game.position().empty_cells().collect();
    if depth == 0 {
        return Some(1);
    }
    if game.outcome().is_some() || depth > empty.len() {
        return Some(0);
    }
    let mut walk = Perft { position: game.position().clone(), empty, moves_made: 0, on_move };
    walk.count(0, depth).continue_value()
}

struct Perft<F> {
    position: Position,
    /// The cells that were empty at the start. Those played since then are swapped to the front.
    empty: Vec<Cell>,
    moves_made: u64,
    on_move: F,
}

impl<F: FnMut(u64) -> ControlFlow<()>> Perft<F> {
    fn count(&mut self, played: usize, depth: usize) -> ControlFlow<(), u64> {
        let mut sequences = 0;
        for index in played..self.empty.len() {
            let cell = self.empty[index];
            if self.position.foul(cell).is_some() {
                continue;
            }
            self.moves_made += 1;
            (self.on_move)(self.moves_made)?;
            if played + 1 == depth {
                sequences += 1;
            } else if !self.position.wins_at(cell, self.position.turn()) {
                self.empty.swap(played, index);
                self.position.make(cell);
                sequences += self.count(played + 1, depth)?;
                self.position.unmake(cell);
                self.empty.swap(played, index);
            }
        }
        ControlFlow::Continue(sequences)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_end_at_a_win_and_skip_fouls() {
        for (position, expected) in [
            // Black wins at once on b1. Otherwise white has two replies, and black one more move.
            ("1 4 2 standard x... black", [1, 3, 4, 4, 0]),
            ("1 7 5 renju xxx.xx. black", [1, 1, 1, 0, 0]),
            ("1 4 2 standard xx.. white", [1, 0, 0, 0, 0]),
        ] {
            let game = Game::from_position(position.parse().unwrap()).unwrap();
            let counts = [0, 1, 2, 3, 4].map(|depth| game.perft(depth, &StopToken::new()));
            assert_eq!(counts, expected.map(Some), "{position}");
        }
    }

    #[test]
    fn the_callback_counts_the_moves_made() {
        let mut last = 0;
        perft(&"tictactoe".parse().unwrap(), 2, |moves| {
            last = moves;
            ControlFlow::Continue(())
        });
        assert_eq!(last, 9 + 9 * 8);
    }
}
