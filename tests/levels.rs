//! Levels 1 to 10.

use inarow::{Cell, Color, Engine, Game, Grade, Level, Limits, Outcome, Rule, Rules, Seed};

const GOMOKU: Rules = Rules::gomoku(Rule::Freestyle);

fn level(number: u8) -> Level {
    Level::Graded(Grade::new(number).unwrap())
}

fn cell(row: usize, col: usize) -> Cell {
    Cell::new(row, col).unwrap()
}

fn engine(rules: Rules, level: Level, seed: u64) -> Engine {
    let mut engine = Engine::new();
    engine.set_hash(1).unwrap();
    engine.set_level(level);
    engine.set_seed(Seed::Fixed(seed));
    engine.new_game(rules);
    engine
}

fn play(rules: Rules, levels: [Level; 2], seed: u64) -> Game {
    let mut players = levels.map(|level| engine(rules, level, seed));
    let mut game = Game::new(rules);
    while game.outcome().is_none() {
        let player = &mut players[game.position().turn()];
        player.set_game(game.clone());
        game.play(player.choose(&Limits::default(), &mut ()).unwrap()).unwrap();
    }
    game
}

/// Of 100 seeds, with how many the level answers `moves` with one of `right`.
fn times_found(number: u8, moves: &[Cell], right: &[Cell]) -> usize {
    let finds = |&seed: &u64| {
        let mut engine = engine(GOMOKU, level(number), seed);
        engine.play(moves).unwrap();
        right.contains(&engine.go(&Limits::default(), &mut ()).unwrap())
    };
    (0..100).filter(finds).count()
}

#[test]
fn games_follow_the_seed() {
    for number in [1, 4, 7] {
        let game = |seed| play(GOMOKU, [level(number); 2], seed);
        assert_eq!(game(1), game(1));
        assert_ne!(game(1), game(2));
    }
}

#[test]
fn only_the_lowest_levels_overlook_a_three() {
    let three = [cell(7, 6), cell(0, 0), cell(7, 7), cell(0, 14), cell(7, 8)];
    let blocks = [cell(7, 5), cell(7, 9)];
    assert!((10..60).contains(&times_found(1, &three, &blocks)));
    assert_eq!(times_found(4, &three, &blocks), 100);
}

#[test]
fn every_level_completes_its_five() {
    let moves: Vec<Cell> = (0..4).flat_map(|col| [cell(0, col), cell(9, col)]).collect();
    assert!((1..=10).all(|number| times_found(number, &moves, &[cell(0, 4)]) == 100));
}

#[test]
fn a_level_beats_one_three_below_it() {
    for number in 1..=4 {
        let wins = |seed: &u64| {
            let stronger = if seed.is_multiple_of(2) { Color::Black } else { Color::White };
            let mut levels = [level(number); 2];
            levels[stronger] = level(number + 3);
            play(GOMOKU, levels, *seed).outcome() == Some(Outcome::Win(stronger))
        };
        assert!((0..40).filter(wins).count() >= 28, "level {number}");
    }
}

#[test]
fn every_level_plays_any_game() {
    let games = [
        (1, 1, 1, Rule::Caro),
        (3, 3, 3, Rule::Standard),
        (2, 5, 5, Rule::Renju),
        (1, 12, 10, Rule::Freestyle),
    ];
    for (rows, cols, k, rule) in games {
        for number in 1..=10 {
            let game = play(Rules::new(rows, cols, k, rule).unwrap(), [level(number); 2], 0);
            assert!(game.moves().len() >= k);
        }
    }
}
