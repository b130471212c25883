//! The search against plain minimax.

use std::collections::HashMap;

use inarow::{Cell, Color, Engine, Game, Info, Limits, Outcome, Position, Rule, Rules, Score};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const WON: i32 = 100;

/// 0 for a draw; for a win `WON` less the plies that it takes, and the negative for a loss.
fn minimax(game: &mut Game, known: &mut HashMap<Position, i32>) -> i32 {
    match (game.outcome(), known.get(game.position())) {
        (Some(Outcome::Draw), _) => 0,
        (Some(Outcome::Win(_)), _) => -WON,
        (None, Some(&value)) => value,
        (None, None) => {
            let value = game
                .legal_moves()
                .into_iter()
                .map(|cell| value_of(game, cell, known))
                .max()
                .unwrap();
            known.insert(game.position().clone(), value);
            value
        }
    }
}

fn value_of(game: &mut Game, cell: Cell, known: &mut HashMap<Position, i32>) -> i32 {
    game.play(cell).unwrap();
    let value = -minimax(game, known);
    game.undo();
    value - value.signum()
}

/// An open position with at most `most_empty` empty cells, and any share of black and white stones.
fn nearly_full(random: &mut Xoshiro256PlusPlus, rule: Rule, most_empty: usize) -> Game {
    loop {
        let [rows, cols] = [(); 2].map(|()| random.random_range(1..=7));
        let k = if rule == Rule::Renju { 5 } else { random.random_range(2..=5) };
        let Ok(rules) = Rules::new(rows, cols, k, rule) else { continue };
        let mut cells: Vec<Cell> = rules.cells().collect();
        cells.shuffle(random);
        let black_share = *[0.5, 0.5, 0.3, 0.8].choose(random).unwrap();
        let is_open = |position: &Position| {
            Game::from_position(position.clone()).ok().filter(|game| game.outcome().is_none())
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

/// Checks the move of a bare `go`, and every score that the search gives on the way to any move.
fn check_positions(rule: Rule, count: usize, most_empty: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(rule as u64);
    let mut engine = Engine::new();
    let mut by_value = [0; 3];
    for _ in 0..count {
        let mut game = nearly_full(&mut random, rule, most_empty);
        let mut known = HashMap::new();
        let value = minimax(&mut game, &mut known);
        by_value[(value.signum() + 1) as usize] += 1;

        let mut all_moves = Limits::default();
        all_moves.multipv = Some(most_empty);
        all_moves.nodes = Some(random.random_range(1..2000));
        let mut infos = Vec::new();
        engine.new_game(game.rules());
        engine.set_game(game.clone());
        let chosen =
            engine.choose(&Limits::default(), &mut |info: &Info| infos.push(info.clone())).unwrap();
        assert_eq!(
            value_of(&mut game, chosen, &mut known).signum(),
            value.signum(),
            "{chosen:?} in {game:?}"
        );
        engine.analyze(&all_moves, &mut |info: &Info| infos.push(info.clone())).unwrap();

        for info in infos {
            let truth = value_of(&mut game, info.pv[0], &mut known);
            let holds = match info.score {
                Score::Win(plies) => truth >= WON - plies as i32,
                Score::Loss(plies) => truth <= plies as i32 - WON && (info.rank > 1 || value < 0),
                Score::Cp(_) => true,
            };
            assert!(holds, "{info:?} against {truth} in {game:?}");
        }
    }
    assert!(
        by_value.iter().all(|&seen| seen > count / 50),
        "lost, drawn and won under {rule}: {by_value:?}"
    );
}

#[test]
fn go_keeps_the_value_and_no_score_lies_with_eight_empty_cells() {
    Rule::ALL.iter().for_each(|&rule| check_positions(rule, 10_000, 8));
}

#[test]
fn go_keeps_the_value_and_no_score_lies_with_eleven_empty_cells() {
    Rule::ALL.iter().for_each(|&rule| check_positions(rule, 150, 11));
}

#[test]
fn go_never_loses_tic_tac_toe() {
    fn explore(engine: &mut Engine, engine_color: Color) {
        let game = engine.game().unwrap().clone();
        assert_ne!(game.outcome(), Some(Outcome::Win(!engine_color)), "{game:?}");
        let engine_moves = game.outcome().is_none() && game.position().turn() == engine_color;
        let moves = if engine_moves {
            vec![engine.choose(&Limits::default(), &mut ()).unwrap()]
        } else {
            game.legal_moves()
        };
        for cell in moves {
            engine.play(&[cell]).unwrap();
            explore(engine, engine_color);
            engine.undo(1).unwrap();
        }
    }
    for color in [Color::Black, Color::White] {
        let mut engine = Engine::new();
        engine.new_game(Rules::TIC_TAC_TOE);
        explore(&mut engine, color);
    }
}
