//! The search against plain minimax.

use std::collections::{HashMap, HashSet};

use inarow::{Color, Engine, Info, Level, Limits, Outcome, Position, Rule, Rules, Score, Seed};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases;
use crate::minimax::{WON, minimax, nearly_full, value_of};

/// How many announced results are played out under each rule.
const CLAIMS: usize = 8;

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
fn go_keeps_the_value_and_all_scores_are_true_with_eight_empty_cells() {
    Rule::ALL.iter().for_each(|&rule| check_positions(rule, cases(2000), 8));
}

#[test]
fn go_keeps_the_value_and_all_scores_are_true_with_eleven_empty_cells() {
    Rule::ALL.iter().for_each(|&rule| check_positions(rule, cases(150), 11));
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

/// Whether `winner` wins against every defence. The engine only suggests the winner's moves; the
/// plain rules judge where they lead.
fn wins_by_force(engine: &mut Engine, winner: Color, proven: &mut HashSet<Position>) -> bool {
    let game = engine.game().unwrap().clone();
    if game.outcome().is_some() || proven.contains(game.position()) {
        return game.outcome().is_none_or(|outcome| outcome == Outcome::Win(winner));
    }
    let moves = if game.position().turn() == winner {
        vec![engine.choose(&Limits::default(), &mut ()).unwrap()]
    } else {
        game.legal_moves()
    };
    let wins = moves.into_iter().all(|cell| {
        engine.play(&[cell]).unwrap();
        let wins = wins_by_force(engine, winner, proven);
        engine.undo(1).unwrap();
        wins
    });
    wins && proven.insert(game.position().clone())
}

/// On these boards the search prunes, and at first leaves out the cells far from the stones.
#[test]
fn results_announced_on_open_boards_hold_against_every_defence() {
    let mut limits = Limits::default();
    limits.nodes = Some(3000);
    let is_long_and_decided = |score| matches!(score, Score::Win(7..=11) | Score::Loss(7..=11));
    for &rule in Rule::ALL {
        let (rows, cols, k) = if rule == Rule::Renju { (8, 8, 5) } else { (4, 14, 4) };
        let mut engine = Engine::new();
        engine.set_level(Level::Neighbour);
        let announcements = (0..5000).filter_map(|seed| {
            engine.set_seed(Seed::Fixed(seed));
            engine.new_game(Rules::new(rows, cols, k, rule).unwrap());
            for _ in 0..2 * k as u64 - 4 + seed % 8 {
                engine.go(&limits, &mut ()).ok()?;
            }
            let score = engine.analyze(&limits, &mut ()).ok()?.score;
            is_long_and_decided(score).then(|| (engine.game().unwrap().clone(), score))
        });
        let announcements: Vec<_> = announcements.take(cases(CLAIMS)).collect();
        assert_eq!(announcements.len(), cases(CLAIMS));
        for (game, score) in announcements {
            let turn = game.position().turn();
            let winner = if matches!(score, Score::Win(_)) { turn } else { !turn };
            engine.set_level(Level::Max);
            engine.set_game(game.clone());
            assert!(wins_by_force(&mut engine, winner, &mut HashSet::new()), "{score} in {game:?}");
        }
    }
}
