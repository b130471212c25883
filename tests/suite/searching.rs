//! What holds of every search, however strong.

use std::mem::discriminant;
use std::time::Duration;

use crate::cases;

use inarow::{
    Action, Cell, Clock, Engine, Game, Info, Level, Limits, Move, Outcome, Rule, Rules, Score, Seed,
};

fn nodes(count: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(count);
    limits
}

/// An engine whose game began with random moves near each other.
fn opened(rules: Rules, seed: u64, moves: usize) -> Engine {
    let mut engine = Engine::new();
    engine.set_seed(Seed::Fixed(seed));
    engine.new_game(rules);
    engine.set_level(Level::Neighbour);
    while engine.game().is_ok_and(|game| game.moves().len() < moves && game.outcome().is_none()) {
        engine.go(&Limits::default(), &mut ()).unwrap();
    }
    engine.set_level(Level::Max);
    engine
}

fn assert_playable(game: &Game, line: &[Cell]) {
    let (line, mut game) = (game.position().with_passes(line), game.clone());
    line.into_iter().for_each(|played| game.make(played).unwrap());
}

/// Plays the game out, unless no result is announced within `max_undecided` moves. Every line must
/// be legal, and every win or loss announced must come true. Returns whether there was one.
fn play_out(engine: &mut Engine, limits: &Limits, max_undecided: usize) -> bool {
    let mut announced = Vec::new();
    while let Some(game) = engine.game().ok().filter(|game| game.outcome().is_none()).cloned()
        && (game.moves().len() < max_undecided || !announced.is_empty())
    {
        if game.must_pass() {
            engine.act(&[Action::Move(Move::Pass)]).unwrap();
            continue;
        }
        let mut last = None;
        let mut watch = |info: &Info| {
            assert_playable(&game, &info.pv);
            last = Some(info.clone());
        };
        let cell = engine.go(limits, &mut watch).unwrap();
        let last = last.unwrap();
        assert_eq!(last.pv[0], cell);
        match last.score {
            Score::Win(_) => announced.push(game.position().turn()),
            Score::Loss(_) => announced.push(!game.position().turn()),
            Score::Cp(_) => {}
        }
    }
    let game = engine.game().unwrap();
    assert!(
        announced.iter().all(|&winner| game.outcome() == Some(Outcome::Win(winner))),
        "{game:?}"
    );
    !announced.is_empty()
}

#[test]
fn any_rule_plays_on_any_size() {
    let sizes = [
        (1, 1, 1),
        (1, 9, 2),
        (32, 1, 5),
        (4, 4, 3),
        (6, 7, 4),
        (7, 7, 5),
        (12, 19, 5),
        (32, 32, 5),
        (9, 9, 6),
        (10, 10, 8),
        (2, 32, 32),
    ];
    for &rule in Rule::ALL {
        for rules in
            sizes.iter().filter_map(|&(rows, cols, k)| Rules::new(rows, cols, k, rule).ok())
        {
            play_out(&mut opened(rules, 1, 2), &nodes(1000), usize::MAX);
        }
    }
}

#[test]
fn announced_wins_come_true() {
    let is_announced = |&(&rule, seed): &(&Rule, u64)| {
        play_out(&mut opened(Rules::gomoku(rule), seed, 8), &nodes(10_000), 50)
    };
    let announced = Rule::ALL.iter().cycle().zip(0..cases(25) as u64).filter(is_announced).count();
    assert!(announced >= cases(8), "{announced}");
}

/// Only analysis has the VCT search. Each engine has a transposition table of its own, so that no
/// false proof can confirm itself.
#[test]
fn wins_announced_by_analysis_come_true() {
    let mut announced = 0;
    for (&rule, seed) in Rule::ALL.iter().cycle().zip(0..15) {
        let (mut analyst, mut defender) = (opened(Rules::gomoku(rule), seed, 12), Engine::new());
        let attacker = analyst.game().unwrap().position().turn();
        let mut is_proven = false;
        while let Some(game) = analyst.game().ok().filter(|game| game.outcome().is_none()).cloned()
        {
            let cell = if game.position().turn() == attacker {
                let best = analyst.analyze(&nodes(20_000), &mut ()).unwrap();
                assert!(!is_proven || matches!(best.score, Score::Win(_)), "{game:?}");
                is_proven = matches!(best.score, Score::Win(_));
                if !is_proven && game.moves().len() >= 18 {
                    break;
                }
                best.pv[0]
            } else {
                defender.set_game(game);
                defender.choose(&nodes(20_000), &mut ()).unwrap()
            };
            analyst.play(&[cell]).unwrap();
        }
        assert!(!is_proven || analyst.game().unwrap().outcome() == Some(Outcome::Win(attacker)));
        announced += usize::from(is_proven);
    }
    assert!(announced >= 5, "{announced}");
}

#[test]
fn several_threads_play_soundly() {
    for (&rule, seed) in Rule::ALL.iter().zip(0..) {
        let mut engine = opened(Rules::gomoku(rule), seed, 8);
        engine.set_threads(3).unwrap();
        let game = engine.game().unwrap().clone();
        let best = engine
            .analyze(&nodes(100_000), &mut |info: &Info| assert_playable(&game, &info.pv))
            .unwrap();
        assert!(best.depth > 0);
        play_out(&mut engine, &nodes(20_000), 50);
    }
}

#[test]
fn several_threads_reach_the_depth_in_every_line() {
    let mut limits = Limits::default();
    (limits.depth, limits.multipv) = (Some(7), Some(3));
    for seed in 0..10 {
        let (mut engine, mut infos) = (opened(Rules::gomoku(Rule::Standard), seed, 2), Vec::new());
        engine.set_threads(4).unwrap();
        engine.analyze(&limits, &mut |info: &Info| infos.push(info.clone())).unwrap();
        let last = &infos[infos.len() - 3..];
        assert!(
            last.iter().map(|info| (info.rank, info.depth)).eq([(1, 7), (2, 7), (3, 7)]),
            "{last:?}"
        );
    }
}

#[test]
fn several_threads_find_the_exact_result_of_a_small_board() {
    let mut limits = Limits::default();
    limits.depth = Some(16);
    let games = [(4, 4, 3), (4, 4, 4), (3, 5, 3), (2, 8, 3)];
    for ((rows, cols, k), seed) in games.into_iter().cycle().zip(0..60) {
        let results = [1, 3].map(|threads| {
            let mut engine = opened(Rules::new(rows, cols, k, Rule::Freestyle).unwrap(), seed, 3);
            engine.set_threads(threads).unwrap();
            discriminant(&engine.analyze(&limits, &mut ()).unwrap().score)
        });
        assert_eq!(results[0], results[1], "{rows} {cols} {k}, seed {seed}");
    }
}

#[test]
fn any_node_limit_is_kept_and_gives_the_move_of_the_last_line() {
    for limit in (1..200).chain((200..20_000).step_by(997)) {
        let mut engine = opened(Rules::gomoku(Rule::Freestyle), limit, 6);
        let mut limits = nodes(limit);
        limits.multipv = Some(1 + limit as usize % 3);
        let mut infos = Vec::new();
        let best = engine.analyze(&limits, &mut |info: &Info| infos.push(info.clone())).unwrap();
        assert_eq!(infos.iter().rfind(|info| info.rank == 1).unwrap().pv, best.pv);
        assert!(best.nodes <= limit);
    }
}

#[test]
fn a_small_node_budget_goes_to_few_root_moves() {
    let first_iteration = |mut limits: Limits| {
        limits.depth = Some(1);
        opened(Rules::gomoku(Rule::Freestyle), 3, 3).analyze(&limits, &mut ()).unwrap().nodes
    };
    let [small, large] = [500, 50_000].map(|count| first_iteration(nodes(count)));
    assert!(2 * small < large, "{small} {large}");
    assert_eq!(large, first_iteration(Limits::default()));
}

#[test]
fn multipv_gives_different_moves_best_first() {
    let mut limits = Limits::default();
    (limits.depth, limits.multipv) = (Some(5), Some(4));
    let mut infos = Vec::new();
    opened(Rules::gomoku(Rule::Standard), 3, 3)
        .analyze(&limits, &mut |info: &Info| infos.push(info.clone()))
        .unwrap();
    assert_eq!(infos.len(), 20);
    for lines in infos.chunks(4) {
        assert!(lines.iter().map(|info| info.rank).eq(1..=4));
        assert!(
            (1..4).all(|rank| lines[..rank].iter().all(|better| better.pv[0] != lines[rank].pv[0]))
        );
        assert!(lines.is_sorted_by(
            |a, b| matches!((a.score, b.score), (Score::Cp(a), Score::Cp(b)) if a >= b)
        ));
    }
}

#[test]
fn an_empty_clock_still_gives_a_move() {
    let mut limits = Limits::default();
    limits.clock = Some(Clock { remaining: Duration::ZERO, increment: Duration::ZERO });
    let mut engine = opened(Rules::gomoku(Rule::Renju), 0, 4);
    engine.go(&limits, &mut ()).unwrap();
    assert_eq!(engine.game().unwrap().moves().len(), 5);
}

#[test]
fn random_draws_every_cell_about_equally_often() {
    let mut engine = opened(Rules::TIC_TAC_TOE, 0, 0);
    engine.set_level(Level::Random);
    let mut counts = [0; 9];
    for _ in 0..9000 {
        let cell = engine.choose(&Limits::default(), &mut ()).unwrap();
        counts[3 * cell.row() + cell.col()] += 1;
    }
    assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
}

#[test]
fn the_last_line_of_each_choice_goes_past_its_first_move() {
    for seed in 0..40 {
        let mut engine = opened(Rules::gomoku(Rule::ALL[seed as usize % 3]), seed, 7);
        let (mut limits, mut last) = (nodes(1 + 50 * seed), Vec::<Info>::new());
        limits.multipv = Some(3);
        let mut keep = |info: &Info| {
            last.truncate(info.rank - 1);
            last.push(info.clone());
        };
        engine.analyze(&limits, &mut keep).unwrap();
        for info in last {
            assert!(info.pv.len() > 1 || info.score == Score::Win(1), "{seed}: {info:?}");
            assert_playable(engine.game().unwrap(), &info.pv);
        }
    }
}

#[test]
fn max_opens_renju_on_the_centre() {
    for (game, centre) in [("renju", "h8"), ("20 20 5 renju", "k11"), ("9 13 5 renju", "g5")] {
        for (seed, count) in [(0, 1), (1, 500), (2, 3000)] {
            let mut engine = opened(game.parse().unwrap(), seed, 0);
            engine.set_variety(100 * seed as u32).unwrap();
            assert_eq!(engine.go(&nodes(count), &mut ()).unwrap().to_string(), centre);
        }
    }
}
