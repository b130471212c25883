//! Levels 1 to 10.

use std::collections::HashSet;

use inarow::{
    Cell, Color, Engine, Game, Grade, Level, Limits, Outcome, Rule, Rules, Seed, SolveTask,
};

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

/// The number of seeds, out of 100, with which the level answers `moves` with one of `right`.
fn times_found(number: u8, moves: &[Cell], right: &[Cell]) -> usize {
    let finds = |&seed: &u64| {
        let mut engine = engine(GOMOKU, level(number), seed);
        engine.play(moves).unwrap();
        right.contains(&engine.go(&Limits::default(), &mut ()).unwrap())
    };
    (0..100).filter(finds).count()
}

#[test]
fn the_seed_determines_the_game() {
    for number in [1, 4, 7] {
        let game = |seed| play(GOMOKU, [level(number); 2], seed);
        assert_eq!(game(1), game(1));
        assert_ne!(game(1), game(2));
    }
}

fn nodes(count: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(count);
    limits
}

#[test]
fn a_move_depends_only_on_the_seed_and_the_position() {
    let moves = [cell(6, 6), cell(7, 8), cell(8, 5), cell(5, 7), cell(9, 9), cell(4, 4)];
    let transposed = [4, 5, 2, 3, 0, 1].map(|index| moves[index]);
    let limits = nodes(2_000);
    for (number, seed) in (1..=10).zip(0..) {
        let mut fresh = engine(GOMOKU, level(number), seed);
        fresh.play(&moves).unwrap();
        let choice = fresh.choose(&limits, &mut ()).unwrap();

        let mut used = engine(GOMOKU, level(number), seed);
        used.set_hash(2).unwrap();
        used.set_threads(2).unwrap();
        used.play(&transposed).unwrap();
        used.solve(SolveTask::default(), &nodes(100)).unwrap();
        used.analyze(&limits, &mut ()).unwrap();
        for _ in 0..2 {
            assert_eq!(used.go(&limits, &mut ()).unwrap(), choice, "level {number}");
            used.undo(1).unwrap();
        }
    }
}

#[test]
fn an_opening_action_depends_only_on_the_seed_and_the_position() {
    for (game, seed) in ["standard opening swap2", "renju opening soosyrv-8"].into_iter().zip(0..) {
        let mut used = engine(GOMOKU, level(2), seed);
        used.set_threads(2).unwrap();
        used.start_game(game.parse().unwrap());
        while used.game().unwrap().stage().is_some() {
            let mut fresh = engine(GOMOKU, level(2), seed);
            fresh.start_game(used.game().unwrap().clone());
            let action = fresh.decide(&Limits::default(), &mut ()).unwrap();
            used.analyze(&nodes(2_000), &mut ()).unwrap();
            for _ in 0..2 {
                assert_eq!(used.decide(&Limits::default(), &mut ()).unwrap(), action, "{game}");
            }
            used.act(&[action]).unwrap();
        }
    }
}

#[test]
fn a_random_seed_lasts_for_one_game() {
    let mut engine = engine(GOMOKU, level(1), 0);
    engine.set_seed(Seed::Random);
    let reply = |_| {
        engine.new_game(GOMOKU);
        engine.play(&[cell(5, 5)]).unwrap();
        let [first, again] = [(); 2].map(|()| engine.choose(&Limits::default(), &mut ()).unwrap());
        assert_eq!(first, again);
        first
    };
    assert!(HashSet::<Cell>::from_iter((0..40).map(reply)).len() > 1);
}

#[test]
fn under_one_seed_threes_are_overlooked_at_the_documented_rates() {
    for (number, expected) in [(1, 58..82), (2, 23..47), (3, 2..16)] {
        let mut engine = engine(GOMOKU, level(number), 7);
        let overlooks = |&index: &usize| {
            let (row, col) = (2 + index / 11, 2 + index % 11 % 9);
            let corner = cell(14, index % 11);
            engine.new_game(GOMOKU);
            let moves =
                [cell(row, col), cell(0, 0), cell(row + 1, col), corner, cell(row + 2, col)];
            engine.play(&moves).unwrap();
            let reply = engine.go(&Limits::default(), &mut ()).unwrap();
            ![cell(row - 1, col), cell(row + 3, col)].contains(&reply)
        };
        let count = (0..99).filter(overlooks).count();
        assert!(expected.contains(&count), "level {number}: {count}");
    }
}

#[test]
fn every_level_opens_in_the_middle() {
    for (game, rows, cols) in [
        ("gomoku", 6..=8, 6..=8),
        ("renju", 7..=7, 7..=7),
        ("20 20 5", 9..=10, 9..=10),
        ("6 7 4", 2..=3, 2..=4),
        ("5 5 5", 1..=3, 1..=3),
    ] {
        for number in 1..=10 {
            let mut engine = engine(game.parse().unwrap(), level(number), 0);
            for seed in 0..5 {
                engine.set_seed(Seed::Fixed(seed));
                let cell = engine.choose(&nodes(20), &mut ()).unwrap();
                assert!(
                    rows.contains(&cell.row()) && cols.contains(&cell.col()),
                    "{cell} in {game}"
                );
            }
        }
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
