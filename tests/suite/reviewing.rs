//! `review` and `inarow review`.

use std::collections::HashMap;

use inarow::{Game, Outcome, Position, Rule, Rules};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::program::{Folder, Live, replies};

/// 1, 0 or -1 for the side to move, by plain minimax.
fn value(game: &mut Game, known: &mut HashMap<Position, i32>) -> i32 {
    match (game.outcome(), known.get(game.position())) {
        (Some(outcome), _) => return if outcome == Outcome::Draw { 0 } else { -1 },
        (None, Some(&value)) => return value,
        (None, None) => {}
    }
    let values = game.legal_moves().into_iter().map(|cell| {
        game.play(cell).unwrap();
        let value = -value(game, known);
        game.undo();
        value
    });
    let best = values.max().unwrap();
    known.insert(game.position().clone(), best);
    best
}

/// A random game as a `moves` command, and its value before and after each move, for the mover.
fn random_game(
    rules: Rules,
    seed: u64,
    known: &mut HashMap<Position, i32>,
) -> (String, Vec<[i32; 2]>) {
    let (mut game, mut dice) = (Game::new(rules), Xoshiro256PlusPlus::seed_from_u64(seed));
    let (mut command, mut values) = ("moves".to_owned(), Vec::new());
    while let Some(&cell) = game.legal_moves().choose(&mut dice) {
        let before = value(&mut game, known);
        game.play(cell).unwrap();
        values.push([before, -value(&mut game, known)]);
        command += &format!(" {cell:?}");
    }
    (command, values)
}

fn move_lines(reply: Vec<String>) -> Vec<String> {
    reply.into_iter().filter(|line| line.starts_with("move ")).collect()
}

#[test]
fn marks_agree_with_minimax() {
    let (mut known, mut engine) = (HashMap::new(), Live::start(&[]));
    for (rows, cols, rule) in [(3, 3, Rule::Freestyle), (2, 5, Rule::Standard), (3, 4, Rule::Caro)]
    {
        for seed in 0..30 {
            let rules = Rules::new(rows, cols, 3, rule).unwrap();
            let (moves, values) = random_game(rules, seed, &mut known);
            // A limit may leave a mistake unproven, but must never report a false one.
            for review in [format!("review nodes {}", 1 + seed * seed), "review".to_owned()] {
                engine.ask(&format!("newgame {rows} {cols} 3 {rule}"));
                engine.ask(&moves);
                let lines = move_lines(engine.ask(&review));
                assert_eq!(lines.len(), values.len());
                for (line, values) in lines.iter().zip(&values) {
                    let is_sound = match (line.split(' ').nth(8), values) {
                        (Some("threw-win"), [1, 0 | -1]) | (Some("threw-draw"), [0, -1]) => true,
                        (None, [before, after]) if before == after => true,
                        _ if review == "review" => false,
                        (Some("missed-win"), [1, _]) | (Some("allowed-loss"), [_, -1]) => true,
                        (Some("threw-draw"), [1, -1]) | (None, _) => true,
                        _ => false,
                    };
                    assert!(is_sound, "{rules}, {moves}, {review}: {line}");
                }
            }
        }
    }
}

#[test]
fn a_review_marks_proven_mistakes_on_a_large_board_and_leaves_the_game_alone() {
    let mut engine = Live::start(&["--coords=names", "--game=gomoku"]);
    engine.ask("moves h8 a1 i8 a2 j8 a3 k8 a4 o15 a5");
    let status = engine.ask("status");
    let lines = move_lines(engine.ask("review nodes 2000"));
    assert!(
        lines[8].starts_with("move 9 o15 score loss 2 best ") && lines[8].ends_with("threw-win")
    );
    assert_eq!(lines[9..], ["move 10 a5 score win 1 best a5"]);
    assert_eq!(engine.ask("status"), status);
}

#[test]
fn stop_ends_a_review() {
    let output = replies(&["--game=gomoku"], "moves h8i9h10\nreview depth 200\nstop\nstatus\n");
    assert!(!output.contains("move 1 ") && output.contains("moves 7,7 8,8 9,7\n"));
}

#[test]
fn each_file_is_reviewed_even_if_another_is_bad() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;SZ[3]PB[</script>\u{1b}];B[aa];W[ab])(;)");
    let (status, output) = folder.run(&["review", "absent", "a.sgf", "--html=page.html"], "");
    let lines: Vec<&str> = output.lines().collect();
    assert_eq!(lines[..3], ["file a.sgf", "game 3x3, 3 in a row, freestyle", "black </script>"]);
    assert!(lines[4].starts_with("move 2 1,0 score loss ") && lines[4].ends_with("1,1 threw-draw"));
    assert!(lines[9].contains("no rule") && lines[10].contains("more games"));
    assert!(lines[11].starts_with("inarow: absent: "));
    assert_eq!((status, folder.read("page.html").matches("</script>").count()), (1, 3));
}

#[test]
fn the_page_never_replaces_a_record() {
    let folder = Folder::new();
    ["a.sgf", "b.sgf"].iter().for_each(|name| folder.write(name, "(;)"));
    assert_eq!(folder.run(&["review", "--html", "a.sgf", "b.sgf"], "").0, 2);
    assert_eq!(folder.read("a.sgf"), "(;)");
}
