//! A relevance zone holds only positions that are really won, under every rule.

use std::collections::HashMap;

use inarow::{
    Cell, Color, Engine, Flaw, Game, Limits, Outcome, Position, Rule, Rules, SolveScope, SolveTask,
};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases;
use crate::minimax::{minimax, nearly_full};
use crate::proof_file::*;
use crate::solving::wins_by;

const STONES: [Option<Color>; 3] = [None, Some(Color::Black), Some(Color::White)];

fn open_game(position: &Position) -> Option<Game> {
    Game::from_position(position.clone()).ok().filter(|game| game.outcome().is_none())
}

/// The winner of `position` within `scope`, and the steps of its proof.
fn solved(engine: &mut Engine, position: &Position, scope: SolveScope) -> Option<(Color, Vec<u8>)> {
    engine.set_game(open_game(position)?);
    let mut file = Vec::new();
    let task = SolveTask::default().scope(scope).certificate(&mut file);
    let Ok(Outcome::Win(winner)) = engine.solve(task, &Limits::default()).unwrap().value else {
        return None;
    };
    Some((winner, steps_of(&file, position.rules())))
}

/// Uses minimax if that is quick, and otherwise the solver with a limit on plies that every game
/// meets, which leaves it only df-pn.
fn wins(engine: &mut Engine, position: &Position, color: Color) -> bool {
    let mut game = open_game(position).unwrap();
    let empty = position.rules().cells().filter(|&it| position.stone(it).is_none()).count();
    if empty <= 11 {
        let score = minimax(&mut game, &mut HashMap::new());
        return if position.turn() == color { score > 0 } else { score < 0 };
    }
    engine.set_game(game);
    let limits = Limits::default().depth(empty as u32 - 1);
    engine.solve(SolveTask::default(), &limits).unwrap().value == Ok(Outcome::Win(color))
}

/// Changes one cell of `origin` after another, and keeps each change after which the checker still
/// accepts `steps` as a lemma. Calls `assert_won` there, and counts the rejected and the accepted.
fn wander(
    random: &mut Xoshiro256PlusPlus,
    (origin, winner, steps): (&Position, Color, &[u8]),
    counts: &mut [usize; 2],
    mut assert_won: impl FnMut(&Position),
) {
    let (lemma, mut position) = ([&setup_step(origin), steps].concat(), origin.clone());
    let mut cells = Vec::from_iter(origin.rules().cells());
    cells.shuffle(random);
    for cell in cells {
        let mut changed = position.clone();
        changed.set_stone(cell, *STONES.choose(random).unwrap());
        if changed == position || open_game(&changed).is_none() {
            continue;
        }
        match check_win_by(4, winner, &changed, &lemma) {
            Ok(()) => {
                assert_won(&changed);
                (position, counts[1]) = (changed, counts[1] + 1);
            }
            Err(Flaw::OutsideZone) => counts[0] += 1,
            Err(flaw) => panic!("{flaw}: {origin}"),
        }
    }
}

#[test]
fn exhaustive_search_wins_every_position_in_a_zone() {
    let (mut engine, mut random) = (Engine::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    for &rule in Rule::ALL {
        let mut counts = [0; 2];
        while counts[1] < cases(1500) {
            let origin = nearly_full(&mut random, rule, 8).position().clone();
            let proof = solved(&mut engine, &origin, SolveScope::All);
            let Some((winner, steps)) = proof.filter(|(_, steps)| steps.len() > 1) else {
                continue;
            };
            wander(&mut random, (&origin, winner, &steps), &mut counts, |position| {
                assert!(wins(&mut engine, position, winner), "{origin} allows {position}");
            });
        }
        assert!(counts[0] > cases(500), "{rule}: rejected and accepted {counts:?}");
    }
}

/// Black has so many stones here that fouls decide many of the wins.
#[test]
fn every_position_in_the_zone_of_a_renju_vcf_has_one() {
    let (mut engine, mut random) = (Engine::new(), Xoshiro256PlusPlus::seed_from_u64(2));
    for attacker in [Color::Black, Color::White] {
        let (mut counts, mut with_fouls) = ([0; 2], 0);
        while with_fouls < cases(120) {
            let mut origin = Position::new(Rules::new(7, 8, 5, Rule::Renju).unwrap());
            origin.set_turn(attacker);
            for cell in origin.rules().cells() {
                origin.set_stone(
                    cell,
                    STONES[*[0, 0, 0, 0, 1, 1, 1, 2].choose(&mut random).unwrap()],
                );
            }
            let mut for_black = origin.clone();
            for_black.set_turn(Color::Black);
            let has_fouls = origin.rules().cells().any(|cell| for_black.foul(cell).is_some());
            let proof = solved(&mut engine, &origin, SolveScope::Fours);
            let Some((_, steps)) = proof.filter(|(_, steps)| has_fouls && steps.len() > 1) else {
                continue;
            };
            with_fouls += 1;
            wander(&mut random, (&origin, attacker, &steps), &mut counts, |position| {
                let has_vcf = wins_by(1, &mut open_game(position).unwrap(), &mut HashMap::new());
                assert!(has_vcf, "{origin} allows {position}");
            });
        }
        assert!(counts.iter().all(|&count| count > cases(500)), "{attacker}: {counts:?}");
    }
}

/// `position` with a white stone on `reply` or, without one, after white's pass.
fn after(position: &Position, reply: Option<Cell>) -> Position {
    let mut next = position.clone();
    reply.into_iter().for_each(|cell| next.set_stone(cell, Some(Color::White)));
    next.set_turn(Color::Black);
    next
}

/// A small open position with white to move.
fn random_position(random: &mut Xoshiro256PlusPlus, rule: Rule) -> Position {
    loop {
        let (rows, cols) = (random.random_range(3..=5), random.random_range(4..=6));
        let rules = match rule {
            Rule::Renju => Rules::new(rows + 2, cols + 1, 5, rule),
            _ => Rules::new(rows, cols, random.random_range(3..=4), rule),
        };
        let mut position = Position::new(rules.unwrap());
        let mut cells = Vec::from_iter(position.rules().cells());
        cells.shuffle(random);
        for &cell in cells.iter().skip(random.random_range(8..=18)) {
            position.set_stone(cell, *STONES[1..].choose(random).unwrap());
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
fn a_proof_with_only_the_relevant_replies_is_true() {
    let (mut engine, mut random) = (Engine::new(), Xoshiro256PlusPlus::seed_from_u64(0));
    for &rule in Rule::ALL {
        let (mut accepted, mut saved, mut unlisted) = (0, 0, 0);
        while accepted < cases(120) {
            let position = random_position(&mut random, rule);
            let mut win_after =
                |reply| solved(&mut engine, &after(&position, reply), SolveScope::Threats);
            let Some((_, pass)) = win_after(None) else { continue };
            let (mut steps, rules) = ([&[PASS], &pass[..]].concat(), position.rules());
            let mut open = rules.cells().filter(|&cell| position.stone(cell).is_none()).count();
            let verdict = loop {
                let verdict =
                    check_win_by(4, Color::Black, &position, &[&steps[..], &[END]].concat());
                let Err(Flaw::Uncovered(reply)) = verdict else { break Some(verdict) };
                let Some((_, win)) = win_after(Some(reply)) else { break None };
                steps.extend([vec![REPLY], cell_bytes(rules, reply), win].concat());
                steps.extend((rule == Rule::Freestyle).then_some(COVER));
                open -= 1;
            };
            match verdict {
                Some(verdict) => {
                    verdict.unwrap();
                    assert!(wins(&mut engine, &position, Color::Black), "{position} {steps:?}");
                    (accepted, unlisted) = (accepted + 1, unlisted + open);
                }
                None => saved += 1,
            }
        }
        assert!(
            saved > cases(40) && unlisted > cases(240),
            "{rule}: {saved} saved, {unlisted} unlisted"
        );
    }
}

/// Which of the `changes` take a 15x15 position out of the zone of `proof`. A change is a cell after
/// `x`, `o` or `.`, and so are the `stones`. The proof is in words: cells are the winner's moves.
fn outside(rule: Rule, winner: Color, stones: &str, proof: &str, changes: &str) -> String {
    let put = |position: &mut Position, word: &str| {
        let stone = STONES[".xo".find(&word[..1]).unwrap()];
        position.set_stone(word[1..].parse().unwrap(), stone);
    };
    let mut origin = Position::new(Rules::gomoku(rule));
    origin.set_turn(winner);
    stones.split(' ').for_each(|word| put(&mut origin, word));
    let steps = proof.split(' ').flat_map(|word| match word {
        "four" => vec![FOUR],
        "win" => vec![WIN],
        "pass" => vec![PASS],
        "end" => vec![END],
        cell => [vec![MOVE], cell_bytes(origin.rules(), cell.parse().unwrap())].concat(),
    });
    let lemma = Vec::from_iter(setup_step(&origin).into_iter().chain(steps));
    let is_outside = |change: &&str| {
        let mut changed = origin.clone();
        put(&mut changed, change);
        match check_win_by(4, winner, &changed, &lemma) {
            Err(Flaw::OutsideZone) => true,
            verdict => verdict.map(|()| false).unwrap(),
        }
    };
    Vec::from_iter(changes.split(' ').filter(is_outside)).join(" ")
}

#[test]
fn a_zone_guards_the_ends_of_the_winning_line_where_the_rule_needs_it() {
    let outside =
        |rule| outside(rule, Color::Black, "ob8 xc8 xd8 xe8 xf8", "win", "xh8 oh8 .c8 og8 .b8 oa1");
    assert_eq!(outside(Rule::Freestyle), ".c8 og8");
    assert_eq!(outside(Rule::Standard), "xh8 .c8 og8");
    assert_eq!(outside(Rule::Caro), "oh8 .c8 og8");
    assert_eq!(outside(Rule::CaroExact), "xh8 oh8 .c8 og8");
}

#[test]
fn a_zone_keeps_the_defender_from_making_five_first() {
    let stones = "xd8 xe8 xf8 oa1 ob1 oc1 oa15 ob15 oc15 od15 xe15";
    let outside =
        outside(Rule::Freestyle, Color::Black, stones, "g8 four win", "od1 oe1 of1 .e15 .a15");
    assert_eq!(outside, "od1 oe1 .e15");
}

#[test]
fn a_zone_keeps_the_moves_of_black_legal() {
    let outside = |stones: &str, changes| {
        let stones = format!("od4 xe5 xf6 xg7 xh7 xh9 {stones}");
        outside(Rule::Renju, Color::Black, &stones, "h8 four h10 four win", changes)
    };
    // h8 makes a four and a three, and the row must not give it a second three.
    assert_eq!(outside("xi8", "xj8 xg8 oj8 xa15"), "xj8 xg8");
    assert_eq!(outside("xi8 xj8 og8", ".g8 ok8"), ".g8");
    // The row is no three while j8 is a double four, which a white stone on j9 would undo.
    assert_eq!(outside("xi8 xk8 oj4 xj5 xj6 xj7", "oj9 .j5 oa15"), "oj9 .j5");
}

#[test]
fn a_zone_keeps_the_fouls_that_white_relies_on() {
    let stones = "xg8 xi8 xh7 xh9 xd4 oe5 of6 og7";
    let outside =
        outside(Rule::Renju, Color::White, stones, "i9 pass win end", "of8 .h7 oa14 xb15");
    assert_eq!(outside, "of8 .h7");
}
