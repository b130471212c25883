//! `inarow play`, through pipes.

use std::collections::HashSet;

use crate::program::{Folder, Live, replies, run};

const TWO: [&str; 2] = ["--black=Ann", "--white=Bo"];
const BLACK_WINS: &str = "1; 0 0; 1 0; 0 1; 1 1; 0 2";

/// Runs the console game with `lines` as input, separated by `; `.
fn play(args: &[&str], lines: &str) -> String {
    replies(&[&["play"], args].concat(), lines.replace("; ", "\n"))
}

fn assert_in_order(output: &str, parts: &[&str]) {
    parts.iter().fold(output, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in turn in:\n{output}")).1
    });
}

#[test]
fn the_menu_asks_again_and_leaves_at_0_or_the_end_of_input() {
    let output = play(&[], "10; x; 0; 1");
    assert_eq!(output.matches("not on the menu").count(), 2);
    assert!(!output.contains("to move"));
    for lines in ["", "1", "1; quit; 1", "2", "2; 5", "3", "5; Ann", "6", "8", "9"] {
        assert!(play(&[], lines).ends_with(":\nGoodbye.\n"), "{lines}");
    }
}

#[test]
fn the_person_starts_and_the_grid_follows_each_move() {
    let output = play(&["--level=max"], "1; 0 0");
    let rows = ["0    |   |\n", "You (*) to move", "0  * |   |\n", "plays 1 1.", "1    | # |\n"];
    assert_in_order(&output, &rows);
    assert!(output.is_ascii() && !output.contains('\u{1b}') && !output.contains(" \n"));
}

#[test]
fn each_kind_of_bad_move_gets_its_own_message_and_another_try() {
    let args = [TWO[0], TWO[1], "--game=renju", "--coords=one"];
    let output = play(&args, "1; 0 1; (4, 8); H4; 1; a15; i4; c15; j5; e15; j6; g15; j4; 8 8");
    let messages =
        ["range: rows are 1 to 15", "4 8 is occupied", "cannot read '1'", "4 10 is forbidden"];
    assert_in_order(&output, &messages);
    assert!(output.ends_with("Bo (#) to move:\nGoodbye.\n"));
}

#[test]
fn results_are_announced_and_counted_by_name() {
    let draw = "1; a1; b2; c3; b1; b3; a3; c1; c2; a2";
    let output =
        play(&TWO, &format!("{BLACK_WINS}; 4; {draw}; 6; Cy; ANN; {BLACK_WINS}; 1; resign"));
    let scores = "Wins  Losses  Draws\nAnn            2       1      1\n\
        Bo             0       1      1\nCy             1       1      0\n";
    let parts =
        ["Ann wins", "1  Play", "Bo (*)", "a draw", "Cy wins", "Cy resigns", "ANN wins", scores];
    assert_in_order(&output, &parts);
    assert_in_order(
        &play(&["--game=1 1 1"], "1; 0 0; 4; 1"),
        &["You win", "Computer wins. You lose"],
    );
}

#[test]
fn the_menu_changes_the_game_the_level_and_the_players() {
    let output = play(&[], "2; 2; 2; 9; 4; 2; 5; 3 3 9; 6 7 4; 3; 11; 7; 5; Ann; ann; Ann; Bo; 5");
    let games = ["5x5, 5 in", "not on the menu", "renju", "k must be", "6x7, 4 in"];
    let others =
        ["The levels are", "level   7", "different names", "Bo (#)", "Ann (*) against Computer"];
    assert_in_order(&output, &[games, others].concat());
    assert_eq!(run(&["play", "--black=Ann", "--white=ann"], "").status.code(), Some(2));
}

#[test]
fn hint_undo_save_and_help_work() {
    let folder = Folder::new();
    let lines = "save x.txt\n1\nundo\nhelp\n0 0\nhint\nundo\n2 2\nsave a.txt\nsave a.doc\nresign\nsave b.sgf";
    let (_, output) = folder.run(&["play", "--level=max", "--black=Ann"], lines);
    let parts =
        ["no game", "nothing to undo", "take back", "Hint: ", "Saved", "Cannot save", "Saved"];
    assert_in_order(&output, &parts);
    assert_eq!(folder.read("a.txt"), "c3b2\n");
    assert!(folder.read("b.sgf").contains("PB[Ann]PW[Computer]"));
}

#[test]
fn games_vary_unless_there_is_a_seed() {
    let kinds = |args: &[&str]| {
        let args = [&["--black=computer", "--white=computer"], args].concat();
        (0..20).map(|_| play(&args, "1")).collect::<HashSet<_>>().len()
    };
    for level in ["--level=2", "--level=max"] {
        assert!(kinds(&[level]) > 1 && kinds(&[level, "--seed=5"]) == 1);
    }
}

/// The beginner has no plan, and takes the first empty cell of a fixed list.
#[test]
fn a_beginner_can_beat_the_default_level() {
    let wins = |seed: &u32| {
        let mut game = Live::start(&["play", &format!("--seed={seed}")]);
        game.send("1\nb2\na1\nc3\nc1\nb1\na3\na2\nc2\nb3");
        game.finish().iter().any(|line| line == "You win!")
    };
    assert_eq!((0..300).filter(wins).take(3).count(), 3);
}

#[test]
fn a_saved_game_resumes_with_its_players_and_can_be_reviewed() {
    let folder = Folder::new();
    let play = |flags: &[&str], lines: &str| {
        folder.run(&[&["play"], flags].concat(), lines.replace("; ", "\n"))
    };
    play(&["--black=computer", "--level=max", "--seed=1"], "1; save a.sgf; quit");
    for (flags, lines) in [(&["--load=a.sgf"][..], ""), (&[], "load a.sgf"), (&[], "8; a.sgf")] {
        let (_, output) = play(flags, lines);
        assert_in_order(&output, &["Computer (*) against You (#)", "*", "You (#) to move"]);
        assert!(!output.contains("plays"), "{output}");
    }
    assert_in_order(
        &play(&[], "load absent; review; 0").1,
        &["Cannot load absent", "no game to review"],
    );
    assert_eq!(play(&["--load=absent"], "").0, 2);
    let (_, output) = play(&TWO, &format!("{BLACK_WINS}; review"));
    assert_in_order(
        &output,
        &[
            "Type review",
            "Move 2, Bo: blunder 1 0 (0%); better was 1 1 (50%)",
            "Ann: inaccuracies 0",
        ],
    );
}

#[test]
fn forbidden_cells_are_marked_in_renju() {
    let output = play(&[TWO[0], TWO[1], "--game=renju"], "1; g8; a1; i8; a3; h7; a5; h9; a7");
    assert_eq!(output.matches("! is forbidden to black").count(), 1);
    assert!(output.contains(" * | ! | * "), "{output}");
}

#[test]
fn resigning_a_puzzle_shows_the_whole_solution() {
    for kind in ["fours", "threats"] {
        let folder = Folder::new();
        let lines = format!("9\n{kind} 4\nsave puzzle.sgf\nresign");
        let (_, output) = folder.run(&["play", "--seed=3", "--coords=names"], lines);
        let answer = output.lines().find_map(|line| line.strip_prefix("The answer is ")).unwrap();
        let moves = answer.trim_end_matches('.').split(", ").map(|it| it.split_once(' ').unwrap());
        let (colors, cells): (Vec<_>, Vec<_>) = moves.unzip();
        let script = format!("load puzzle.sgf\nmoves {}", cells.join(" "));
        let (_, end) = folder.run(&["--coords=names"], script);
        assert_eq!(cells.len(), 7, "{answer}");
        assert!(end.contains(&format!("result {} wins", colors[0])), "{answer}: {end}");
    }
}

#[test]
fn a_puzzle_has_the_requested_length() {
    for (kind, length) in [("fours", 4), ("threats", 4)] {
        let mut console = Live::start(&["play", "--seed=3", "--coords=names"]);
        console.send(&format!("9\nfours 99\n{kind} {length}"));
        let intro = console.until(|line| line.contains(" wins by ")).join("\n");
        assert_in_order(&intro, &["2 to 8 moves", &format!("wins by {kind} in {length} moves")]);
        console.send("o1");
        console.until(|line| line.ends_with("Try again."));
        for left in (0..length).rev() {
            console.send("hint");
            let hint = console.until(|line| line.starts_with("Hint: ")).pop().unwrap();
            console.send(hint.split([' ', '.']).nth(1).unwrap());
            let verdict = console
                .until(|line| line.starts_with("Right.") || line == "Solved!")
                .pop()
                .unwrap();
            if verdict == "Solved!" {
                assert!(left < 2, "{left} moves early");
                break;
            }
            assert!(left > 0);
        }
    }
}

const UNBEATABLE: &str = "The computer follows a proof, and cannot be beaten.";

/// Like [`play`], with the certificate that `inarow solve` makes from `solved`.
fn play_proof(solved: &str, args: &[&str], lines: &str) -> String {
    let folder = Folder::new();
    let solve = Vec::from_iter(["solve", "--proof=p"].into_iter().chain(solved.split(' ')));
    assert_eq!(folder.run(&solve, "").0, 0);
    let args = [&["play", "--strategy=p"], args].concat();
    let (status, output) = folder.run(&args, lines.replace("; ", "\n"));
    assert_eq!(status, 0, "{output}");
    output
}

#[test]
fn a_strategy_sets_up_its_game_and_takes_the_winning_side() {
    let output = play_proof("6 5 4", &[], "1");
    let parts = ["Computer (*) against You (#)", "6x5", "perfect", UNBEATABLE, "Computer plays"];
    assert_in_order(&output, &parts);

    // White is to move and wins. Whichever of these cells are empty, the person tries them in turn.
    let cells = "a1; c1; a2; c2; a3; c3";
    let output = play_proof("3 3 3 --moves=b1b2b3", &[], &format!("1; {cells}; 1"));
    let start = ["You (*) against Computer (#)", "certificate's position", "starts     Computer"];
    assert_in_order(&output, &[&start[..], &[UNBEATABLE, "You lose", UNBEATABLE]].concat());

    let output = play_proof("3 3 3", &[], "1; resign; 4; 1");
    assert_in_order(&output, &["You (*) against", UNBEATABLE, "Computer (*) against", UNBEATABLE]);
}

#[test]
fn the_computer_is_called_unbeatable_only_while_it_is() {
    for flag in ["--level=3", "--black=Ann", "--game=5 5 4", "--game=6 5 4 opening swap2"] {
        assert!(!play_proof("6 5 4", &[flag], "0").contains("be beaten"), "{flag}");
    }
    for change in ["3; 3", "4", "2; 1", "5; Ann; Bo"] {
        let output = play_proof("6 5 4", &[], &format!("{change}; 1; resign; 3; perfect; 1"));
        let (before, after) = output.rsplit_once("max, or perfect").unwrap();
        assert!(!before.contains(UNBEATABLE), "{change}");
        assert_in_order(after, &["6x5", "perfect, which cannot be beaten", UNBEATABLE]);
    }
    assert!(play(&[], "3; perfect").contains("The levels are max"));
}
