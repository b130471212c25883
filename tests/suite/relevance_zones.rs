//! The checker's relevance zones never leave out a reply that saves the defender.

use std::collections::HashMap;

use inarow::{
    Cell, Color, Engine, Flaw, Game, Limits, Outcome, Position, Rule, Rules, SolveScope, SolveTask,
};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases;
use crate::minimax::minimax;
use crate::proof_file::*;

/// `position` with a white stone on `reply` or, without one, after white's pass.
fn after(position: &Position, reply: Option<Cell>) -> Position {
    let mut next = position.clone();
    reply.into_iter().for_each(|cell| next.set_stone(cell, Some(Color::White)));
    next.set_turn(Color::Black);
    next
}

fn open_game(position: &Position) -> Option<Game> {
    Game::from_position(position.clone()).ok().filter(|game| game.outcome().is_none())
}

/// The steps of a win by threats for black, who is to move.
fn win_by_threats(engine: &mut Engine, position: &Position) -> Option<Vec<u8>> {
    engine.set_game(open_game(position)?);
    let (mut file, mut task) = (Vec::new(), SolveTask::default());
    task.scope = SolveScope::Threats;
    task.certificate = Some(&mut file);
    engine.solve(task, &Limits::default()).unwrap().value.ok()?;
    Some(unseal(&file)[0][VALUE + 1 + position.rules().cells().count()..].to_vec())
}

/// Uses minimax if that is quick, and otherwise the solver, which uses no zones on so small a
/// board.
fn black_wins(engine: &mut Engine, position: &Position) -> bool {
    let mut game = open_game(position).unwrap();
    if game.legal_moves().len() <= 10 {
        let score = minimax(&mut game, &mut HashMap::new());
        return if position.turn() == Color::Black { score > 0 } else { score < 0 };
    }
    engine.set_game(game);
    let value = engine.solve(SolveTask::default(), &Limits::default()).unwrap().value;
    value == Ok(Outcome::Win(Color::Black))
}

/// A small open position with white to move.
fn random_position(random: &mut Xoshiro256PlusPlus) -> Position {
    loop {
        let rule = *[Rule::Freestyle, Rule::Standard].choose(random).unwrap();
        let (rows, cols) = (random.random_range(3..=5), random.random_range(4..=6));
        let rules = Rules::new(rows, cols, random.random_range(3..=4), rule).unwrap();
        let (mut position, mut cells) = (Position::new(rules), Vec::from_iter(rules.cells()));
        cells.shuffle(random);
        for &cell in cells.iter().skip(random.random_range(8..=18)) {
            position.set_stone(cell, [Color::Black, Color::White].choose(random).copied());
        }
        position.set_turn(Color::White);
        if open_game(&position).is_some() {
            return position;
        }
    }
}

/// Builds proofs that answer only the replies that the checker asks for. Black must really win
/// wherever one is accepted.
#[test]
fn a_proof_with_only_the_replies_in_the_zones_is_true() {
    let (mut engine, mut random) = (Engine::new(), Xoshiro256PlusPlus::seed_from_u64(0));
    let (mut accepted, mut saved, mut unlisted) = (0, 0, 0);
    while accepted < cases(400) {
        let position = random_position(&mut random);
        let Some(pass) = win_by_threats(&mut engine, &after(&position, None)) else { continue };
        let (mut steps, rules) = ([&[PASS], &pass[..]].concat(), position.rules());
        let mut open = rules.cells().filter(|&cell| position.stone(cell).is_none()).count();
        loop {
            let reply = match check_win(&position, &[&steps[..], &[END]].concat()) {
                Err(Flaw::Uncovered(reply)) => reply,
                verdict => {
                    verdict.unwrap();
                    assert!(black_wins(&mut engine, &position), "{position} {steps:?}");
                    (accepted, unlisted) = (accepted + 1, unlisted + open);
                    break;
                }
            };
            let Some(win) = win_by_threats(&mut engine, &after(&position, Some(reply))) else {
                saved += 1;
                break;
            };
            steps.extend([REPLY, (reply.row() * rules.cols() + reply.col()) as u8]);
            steps.extend(win.into_iter().chain((rules.rule() == Rule::Freestyle).then_some(COVER)));
            open -= 1;
        }
    }
    assert!(
        saved > cases(200) && unlisted > cases(1000),
        "{saved} saved, {unlisted} replies not listed"
    );
}

#[test]
fn a_proof_is_not_accepted_once_extra_stones_have_made_it_false() {
    let (mut engine, mut random) = (Engine::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut counts = [0; 2];
    while counts[1] < 300 {
        let mut position = after(&random_position(&mut random), None);
        let steps = win_by_threats(&mut engine, &position).filter(|steps| steps.contains(&FOUR));
        let Some(steps) = steps else { continue };
        let mut cells = open_game(&position).unwrap().legal_moves();
        cells.shuffle(&mut random);
        for cell in cells {
            let extended = after(&position, Some(cell));
            let is_accepted = check_win(&extended, &steps).is_ok();
            counts[usize::from(is_accepted)] += 1;
            if is_accepted {
                assert!(black_wins(&mut engine, &extended), "{extended} {steps:?}");
                position = extended;
            }
        }
    }
    assert!(counts[0] > 100, "rejected and accepted: {counts:?}");
}
