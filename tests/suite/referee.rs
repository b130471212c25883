//! The rules, compared with an independent referee that searches the board as text.

use std::collections::HashSet;

use inarow::{Cell, Color, Game, Outcome, Position, Rule, Rules};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Whether `color` has a winning line, found by writing out every line of the board.
fn has_won(position: &Position, color: Color) -> bool {
    let rules = position.rules();
    let mut lines = vec![String::from("|"); 4 * 64];
    for cell in rules.cells() {
        let (row, col) = (cell.row(), cell.col());
        let symbol =
            position.stone(cell).map_or('.', |stone| if stone == color { 'x' } else { 'o' });
        for (direction, line) in [row, col, row + col, 31 + row - col].into_iter().enumerate() {
            lines[64 * direction + line].push(symbol);
        }
    }
    let text = lines.concat() + "|";
    let run = "x".repeat(rules.k());
    let overline = text.contains(&format!("{run}x"));
    let exact = |before: char, after: char| text.contains(&format!("{before}{run}{after}"));
    let unblocked = ['.', '|']
        .iter()
        .any(|&open| ['.', '|', 'o'].iter().any(|&any| exact(open, any) || exact(any, open)));
    match (rules.rule(), color) {
        (Rule::Freestyle, _) | (Rule::Renju, Color::White) => text.contains(&run),
        (Rule::Standard | Rule::Renju, _) => unblocked || exact('o', 'o'),
        (Rule::Caro, _) => unblocked || overline,
        _ => unblocked,
    }
}

#[test]
fn random_games_end_when_the_referee_says() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut outcomes = HashSet::new();
    for &rule in Rule::ALL.iter().cycle().take(1500) {
        let longest = *[4, 8, 8, 12, 32].choose(&mut random).unwrap();
        let [rows, cols] = [(); 2].map(|()| random.random_range(1..=longest));
        let k =
            if rule == Rule::Renju { 5 } else { random.random_range(1..=rows.max(cols).min(8)) };
        let Ok(rules) = Rules::new(rows, cols, k, rule) else { continue };
        let mut game = Game::new(rules);
        while game.outcome().is_none() {
            let mover = game.position().turn();
            let mut moves = game.legal_moves();
            let cell = moves.partial_shuffle(&mut random, 1).0[0];
            game.play(cell).unwrap();
            assert_eq!(
                game.outcome() == Some(Outcome::Win(mover)),
                has_won(game.position(), mover),
                "{game:?}"
            );
        }
        let is_stuck = rules.cells().all(|cell| {
            game.position().stone(cell).is_some() || game.position().foul(cell).is_some()
        });
        assert!(game.outcome() != Some(Outcome::Draw) || is_stuck);
        assert_eq!(Game::from_position(game.position().clone()).unwrap().outcome(), game.outcome());
        outcomes.insert((rule, game.outcome()));
        while game.undo().is_some() {}
        assert_eq!(game, Game::new(rules));
    }
    assert_eq!(
        outcomes.len(),
        3 * Rule::ALL.len(),
        "every rule must have been won, lost and drawn"
    );
}

#[test]
fn every_line_of_every_board_wins() {
    for (rows, cols) in [(1, 1), (1, 32), (32, 1), (3, 7), (7, 3), (9, 9), (32, 32)] {
        for k in [1, 2, 3, 7, 32].into_iter().filter(|&k| k <= rows.max(cols)) {
            let rules = Rules::new(rows, cols, k, Rule::Freestyle).unwrap();
            for (start, (down, right)) in rules
                .cells()
                .flat_map(|cell| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|step| (cell, step)))
            {
                let at = |step: usize| {
                    Cell::new(
                        start.row() + step * down,
                        start.col().checked_add_signed(step as isize * right)?,
                    )
                };
                let line: Vec<Cell> =
                    (0..k).map_while(at).filter(|&cell| rules.contains(cell)).collect();
                let mut position = Position::new(rules);
                line[1..].iter().for_each(|&cell| position.set_stone(cell, Some(Color::Black)));
                let mut game = Game::from_position(position).unwrap();
                game.play(start).unwrap();
                assert_eq!(game.winning_line(), if line.len() == k { line } else { Vec::new() });
            }
        }
    }
}

#[test]
fn tic_tac_toe_has_the_published_games_and_positions() {
    fn walk(game: &mut Game, positions: &mut HashSet<Position>, ends: &mut [u32; 3]) {
        positions.insert(game.position().clone());
        match game.outcome() {
            Some(Outcome::Win(color)) => ends[color as usize] += 1,
            Some(Outcome::Draw) => ends[2] += 1,
            None => {}
        }
        for cell in game.legal_moves() {
            game.play(cell).unwrap();
            walk(game, positions, ends);
            game.undo();
        }
    }
    let (mut positions, mut ends) = (HashSet::new(), [0; 3]);
    walk(&mut Game::new(Rules::TIC_TAC_TOE), &mut positions, &mut ends);
    assert_eq!((positions.len(), ends), (5_478, [131_184, 77_904, 46_080]));
}
