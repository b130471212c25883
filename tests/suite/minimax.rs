//! Plain minimax, and positions small enough for it.

use std::collections::HashMap;

use inarow::{Cell, Color, Game, Move, Outcome, Position, Rule, Rules};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

pub const WON: i32 = 100;

/// The score for the side to move: 0 for a draw, `WON - n` for a win in n plies, and `n - WON` for
/// a loss.
pub fn minimax(game: &mut Game, known: &mut HashMap<Position, i32>) -> i32 {
    match (game.outcome(), known.get(game.position())) {
        (Some(Outcome::Draw), _) => 0,
        (Some(Outcome::Win(_)), _) => -WON,
        (None, Some(&value)) => value,
        (None, None) => {
            let values = moves(game).into_iter().map(|played| value_after(game, played, known));
            let value = values.max().unwrap();
            known.insert(game.position().clone(), value);
            value
        }
    }
}

pub fn value_of(game: &mut Game, cell: Cell, known: &mut HashMap<Position, i32>) -> i32 {
    value_after(game, Move::Stone(cell), known)
}

pub fn value_after(game: &mut Game, played: Move, known: &mut HashMap<Position, i32>) -> i32 {
    game.make(played).unwrap();
    let value = -minimax(game, known);
    game.take_back();
    value - value.signum()
}

/// The legal stones in an unfinished game, or a pass if there are none.
pub fn moves(game: &Game) -> Vec<Move> {
    let stones = Vec::from_iter(game.legal_moves().into_iter().map(Move::Stone));
    if stones.is_empty() { vec![Move::Pass] } else { stones }
}

/// An unfinished game with at most `most_empty` empty cells, and any ratio of black to white
/// stones.
pub fn nearly_full(random: &mut Xoshiro256PlusPlus, rule: Rule, most_empty: usize) -> Game {
    loop {
        let [rows, cols] = [(); 2].map(|()| random.random_range(1..=7));
        let k = if rule == Rule::Renju { 5 } else { random.random_range(2..=5) };
        let Ok(rules) = Rules::new(rows, cols, k, rule) else { continue };
        let mut cells: Vec<Cell> = rules.cells().collect();
        cells.shuffle(random);
        let black_share = *[0.5, 0.5, 0.3, 0.8].choose(random).unwrap();
        let is_open = |position: &Position| {
            Game::from_position(position.clone()).ok().filter(|game| !game.legal_moves().is_empty())
        };
        let mut position = Position::new(rules);
        position.set_turn(if random.random() { Color::Black } else { Color::White });
        for &cell in cells.iter().skip(random.random_range(most_empty / 2..=most_empty)) {
            let first = if random.random_bool(black_share) { Color::Black } else { Color::White };
            for stone in [Some(first), Some(!first), None] {
                position.set_stone(cell, stone);
                if is_open(&position).is_some() {
                    break;
                }
            }
        }
        let empty = rules.cells().filter(|&cell| position.stone(cell).is_none()).count();
        if let Some(game) = is_open(&position).filter(|_| empty <= most_empty) {
            return game;
        }
    }
}

/// The commands that set up the position of `game`.
pub fn setup(game: &Game) -> String {
    let (rules, position) = (game.rules(), game.position());
    let game = format!("{} {} {} {}", rules.rows(), rules.cols(), rules.k(), rules.rule());
    format!("newgame {game}\nsetup {} {}\n", position.diagram(), position.turn())
}

/// The outcome that a minimax `score` for `side` stands for.
pub fn outcome(score: i32, side: Color) -> Outcome {
    match score {
        0 => Outcome::Draw,
        1.. => Outcome::Win(side),
        _ => Outcome::Win(!side),
    }
}
