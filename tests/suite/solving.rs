//! Tests `solve` against plain minimax, and with limits, threads, checkpoints and shards.

use std::collections::HashMap;
use std::{fs, thread, time::Duration};

use inarow::{Cell, Engine, Game, Level, Limits, Move, Outcome, Position, Rule, Rules, Seed};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases;
use crate::minimax::{WON, minimax, moves, nearly_full, outcome, setup, value_of};
use crate::program::{Folder, Live, replies, spawn};

/// Sets up `game` and returns the reply to `command`, without progress lines and the final `ok`.
pub fn ask(engine: &mut Live, game: &Game, command: &str) -> Vec<String> {
    setup(game).lines().for_each(|line| assert_eq!(engine.ask(line), ["ok"]));
    let mut lines = engine.ask(command);
    assert_eq!(lines.pop().unwrap(), "ok", "{command} after {}", setup(game));
    lines.retain(|line| !line.starts_with("info nodes "));
    lines
}

/// The cells on the line that starts with `label`.
pub fn cells(lines: &[String], label: &str) -> Vec<Cell> {
    let rest = lines.iter().find_map(|line| line.strip_prefix(label)).unwrap_or_default();
    let numbers: Vec<usize> = rest.split([' ', ',']).filter_map(|it| it.parse().ok()).collect();
    numbers.chunks(2).map(|pair| Cell::new(pair[0], pair[1]).unwrap()).collect()
}

/// Calls `check` on `count` random positions under each rule.
fn for_positions(count: usize, most_empty: usize, mut check: impl FnMut(&mut Live, &mut Game)) {
    let mut engine = Live::start(&[]);
    for &rule in Rule::ALL {
        let mut random = Xoshiro256PlusPlus::seed_from_u64((count + rule as usize) as u64);
        (0..cases(count))
            .for_each(|_| check(&mut engine, &mut nearly_full(&mut random, rule, most_empty)));
    }
}

fn check_every_move(engine: &mut Live, game: &mut Game) {
    let (mut known, turn) = (HashMap::new(), game.position().turn());
    let score = minimax(game, &mut known);
    let lines = ask(engine, game, "solve all");
    let mut expected = Vec::new();
    for cell in game.legal_moves() {
        expected.push(format!("cell {cell:?} {}", outcome(value_of(game, cell, &mut known), turn)));
    }
    expected.push(format!("value {}", outcome(score, turn)));
    assert_eq!(lines[..lines.len() - usize::from(score >= 0)], expected, "{}", setup(game));
    if score >= 0 {
        let best = cells(&lines, "bestmove")[0];
        assert_eq!(value_of(game, best, &mut known).signum(), score.signum(), "{}", setup(game));
    }
}

#[test]
fn values_agree_with_minimax() {
    for_positions(1000, 8, check_every_move);
    for_positions(25, 12, check_every_move);
}

/// Guards the pairing search and the move order: weaker ones need many times these nodes.
#[test]
fn draws_on_larger_boards_have_small_proofs() {
    let folder = Folder::new();
    for game in ["9 9 6", "11 11 7"] {
        assert_eq!(folder.run(&["solve", game, "--nodes", "3000000", "--proof", "p"], "").0, 0);
        assert!(folder.run(&["verify", "p"], "").1.ends_with("value draw\n"), "{game}");
    }
}

#[test]
fn a_depth_limit_finds_exactly_the_wins_within_it() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for_positions(400, 9, |engine, game| {
        let (score, depth) = (minimax(game, &mut HashMap::new()), random.random_range(1..8));
        let empty = game.rules().cells().filter(|&it| game.position().stone(it).is_none()).count();
        let expected = match score != 0 && WON - score.abs() <= depth || depth >= empty as i32 {
            true => format!("value {}", outcome(score, game.position().turn())),
            false => "value unknown".to_owned(),
        };
        let lines = ask(engine, game, &format!("solve depth {depth}"));
        assert_eq!(lines[0], expected, "depth {depth} after {}", setup(game));
        assert!(expected != "value unknown" || lines[1] == "reason exhausted", "{lines:?}");
    });
}

fn after<T>(game: &mut Game, played: Move, look: impl FnOnce(&mut Game) -> T) -> T {
    game.make(played).unwrap();
    let seen = look(game);
    game.take_back();
    seen
}

fn can_win_now(game: &mut Game) -> bool {
    let won = Some(Outcome::Win(game.position().turn()));
    game.legal_moves()
        .into_iter()
        .any(|cell| after(game, Move::Stone(cell), |game| game.outcome() == won))
}

/// Whether the side to move wins at once (order 0), by fours (1) or by threats (2). Each move of a
/// win of order n must threaten a win of order n - 1.
pub fn wins_by(order: u8, game: &mut Game, known: &mut HashMap<(u8, Position), bool>) -> bool {
    let key = (order, game.position().clone());
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    let mut is_winning_threat = |game: &mut Game| {
        let mut passed = game.position().clone();
        passed.set_turn(!passed.turn());
        game.outcome().is_none()
            && wins_by(order - 1, &mut Game::from_position(passed).unwrap(), known)
            && moves(game).into_iter().all(|it| after(game, it, |game| wins_by(order, game, known)))
    };
    let wins = can_win_now(game)
        || order > 0
            && game
                .legal_moves()
                .into_iter()
                .any(|it| after(game, Move::Stone(it), &mut is_winning_threat));
    known.insert(key, wins);
    wins
}

#[test]
fn wins_by_fours_are_all_found_and_their_lines_replay() {
    let mut found = [0; 2];
    for_positions(600, 12, |engine, game| {
        let (lines, turn) = (ask(engine, game, "solve fours"), game.position().turn());
        let wins = wins_by(1, game, &mut HashMap::new());
        found[usize::from(wins)] += 1;
        if !wins {
            return assert_eq!(lines, ["value unknown", "reason exhausted"], "{}", setup(game));
        }
        assert_eq!(lines[0], format!("value {turn} wins"), "{}", setup(game));
        assert_eq!(cells(&lines, "bestmove"), cells(&lines, "pv")[..1]);
        let pv = game.position().with_passes(&cells(&lines, "pv"));
        pv.into_iter().for_each(|played| game.make(played).unwrap());
        assert_eq!(game.outcome(), Some(Outcome::Win(turn)));
    });
    assert!(found.iter().all(|&count| count > 300), "{found:?}");
}

#[test]
fn wins_by_threats_agree_with_brute_force() {
    let (mut engine, mut random) = (Live::start(&[]), Xoshiro256PlusPlus::seed_from_u64(0));
    let mut beyond_fours = 0;
    for &rule in Rule::ALL.iter().filter(|&&rule| rule != Rule::Renju).cycle() {
        let game = &mut nearly_full(&mut random, rule, 16);
        let won = format!("value {} wins", game.position().turn());
        let mut wins = |command| ask(&mut engine, game, command)[0] == won;
        if game.rules().k() < 3 || wins("solve fours") {
            continue;
        }
        let by_threats = wins("solve threats");
        if by_threats || wins("solve") {
            assert_eq!(by_threats, wins_by(2, game, &mut HashMap::new()), "{}", setup(game));
            beyond_fours += usize::from(by_threats);
        }
        if beyond_fours == 12 {
            break;
        }
    }
}

#[test]
fn three_in_a_row_is_won_on_every_board_from_3x4() {
    for (rows, cols) in (1..=10).flat_map(|rows| (3..=10).map(move |cols| (rows, cols))) {
        let value = if rows >= 3 && rows * cols >= 12 { "black wins" } else { "draw" };
        let output = replies(&[], format!("newgame {rows} {cols} 3\nsolve\n"));
        assert!(output.contains(&format!("value {value}\n")), "{rows}x{cols}: {output}");
    }
}

#[test]
fn go_without_limits_keeps_the_value_on_small_boards() {
    let (mut player, mut judge) = (Engine::new(), Live::start(&[]));
    for (rows, cols, k) in [(4, 4, 4), (5, 5, 4), (5, 5, 5), (6, 5, 4)] {
        for seed in 0..cases(24) as u64 {
            player.set_seed(Seed::Fixed(seed));
            player.new_game(Rules::new(rows, cols, k, Rule::Freestyle).unwrap());
            player.set_level(Level::Random);
            (0..seed % 6).for_each(|_| drop(player.go(&Limits::default(), &mut ())));
            let before = ask(&mut judge, player.game().unwrap(), "solve");
            player.set_level(Level::Max);
            player.go(&Limits::default(), &mut ()).unwrap();
            let game = player.game().unwrap();
            assert_eq!(ask(&mut judge, game, "solve")[0], before[0], "{game:?}");
        }
    }
}

#[test]
fn limits_and_stop_leave_the_value_unknown() {
    for script in ["solve nodes 5000\n", "solve movetime 20\n", "solve\nstop\n", "solve infinite\n"]
    {
        let output = replies(&["--game", "9 9 5"], script);
        assert!(output.starts_with("value unknown\nreason limit\nok\n"), "{script}{output}");
    }
}

#[test]
fn a_small_table_and_several_threads_give_the_same_values() {
    let script = "newgame 7 4 4\nsolve\nnewgame 7 6 5\nsolve\nnewgame 8 5 4\nsolve\nnewgame 4 5 5 renju\nsolve\n";
    for args in [["--hash", "1"], ["--threads", "3"]] {
        let output = replies(&args, script);
        let values: Vec<&str> = output.lines().filter_map(|it| it.strip_prefix("value ")).collect();
        assert_eq!(values, ["draw", "draw", "black wins", "draw"]);
    }
}

#[test]
fn a_long_run_reports_its_nodes() {
    let mut engine = Live::start(&["--game", "9 9 5"]);
    engine.send("solve");
    assert_eq!(engine.line().unwrap(), "info nodes 5000000");
    engine.send("stop");
    assert!(
        engine.finish().ends_with(&["value unknown", "reason limit", "ok", "ok"].map(String::from))
    );
}

#[test]
fn the_command_accepts_loosely_typed_moves_and_explains_a_bad_game() {
    let folder = Folder::new();
    let solve = |moves| folder.run(&["solve", "tictactoe", "--moves", moves], "");
    assert!(solve("b2b1").1.starts_with("value black wins\n"));
    assert_eq!(solve(" B2,\u{a0}ｂ１\r\n"), solve("b2b1"));
    let (status, message) = folder.run(&["solve", "3", "3"], "");
    assert!(status == 2 && message.contains("a game is ROWS COLS K"), "{message}");
}

#[test]
fn short_runs_accumulate_in_a_checkpoint() {
    let folder = Folder::new();
    let args = ["solve", "7", "7", "5", "--nodes", "100000", "--checkpoint", "work"];
    assert_eq!(folder.run(&args, ""), (1, "value unknown\nreason limit\n".to_owned()));
    assert!((0..20).any(|_| folder.run(&args, "").1.starts_with("value draw\n")));
    assert_eq!(folder.run(&[&args[..4], &args[6..], &["--proof", "proof"]].concat(), "").0, 0);
    // Writing a certificate must leave nothing in the checkpoint that breaks a second one.
    assert_eq!(folder.run(&[&args[..4], &args[6..], &["--proof", "proof"]].concat(), "").0, 0);
    assert_eq!(folder.run(&["verify", "proof"], "").0, 0);
}

#[test]
fn merging_shards_leaves_little_to_solve() {
    for (game, value) in
        [(&["10 5 5"][..], "draw"), (&["11 11 5", "--moves", "f6a1g6h6"], "black wins")]
    {
        let folder = Folder::new();
        let solve = |flags: &[&str]| folder.run(&[&["solve"], game, flags].concat(), "");
        for (shard, file) in [("1/2", "one"), ("2/2", "two")] {
            let done = (0, "value unknown\nreason shard\n".to_owned());
            assert_eq!(solve(&["--shard", shard, "--checkpoint", file, "--nodes", "9"]).0, 1);
            assert_eq!(solve(&["--shard", shard, "--checkpoint", file]), done);
        }
        assert_eq!(solve(&["--nodes", "60000"]).0, 1);
        let merged = solve(&["--nodes", "60000", "--merge", "one", "two"]).1;
        assert!(merged.starts_with(&format!("value {value}\n")), "{merged}");
        assert_eq!(solve(&["--merge", "one", "two", "--proof", "proof"]).0, 0);
        assert!(folder.run(&["verify", "proof"], "").1.ends_with(&format!("value {value}\n")));

        assert!(solve(&["--merge", "one", "three"]).1.contains("three: "));
        assert!(solve(&["--merge", "one", "proof"]).1.contains("proof: this is not a checkpoint"));
        assert!(solve(&["--merge", "one", "--proof", "one"]).1.contains("this is an input"));
    }
}

#[test]
fn a_checkpoint_survives_a_kill() {
    let folder = Folder::new();
    let path = folder.path().join("work");
    let args = ["solve", "9", "9", "5", "--checkpoint", path.to_str().unwrap()];
    let length = || fs::metadata(&path).map_or(0, |file| file.len());
    let mut child = spawn(&args);
    while length() < 1000 && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let saved = length();
    let resumed = folder.run(&[&args[..], &["--nodes", "1"]].concat(), "");
    assert_eq!(resumed, (1, "value unknown\nreason limit\n".to_owned()));
    assert!(saved >= 1000 && length() > saved * 9 / 10, "{saved} bytes, then {}", length());
}

#[test]
fn a_version_1_checkpoint_resumes_and_a_refused_file_is_left_unchanged() {
    let (folder, sample) = (Folder::new(), fs::read("tests/formats/checkpoint-1.bin").unwrap());
    let solve = |game: &str, contents: &[u8]| {
        folder.write("work", contents);
        let output = folder.run(&["--game", game], "solve nodes 3000 checkpoint work\n").1;
        let is_kept = fs::read(folder.path().join("work")).unwrap() == contents;
        assert!(is_kept || !output.starts_with("error"));
        output
    };
    assert!(replies(&["--game", "5 5 4"], "solve nodes 3000\n").starts_with("value unknown"));
    assert!(solve("5 5 4", &sample).starts_with("value draw"));
    assert!(solve("5 5 5", &sample).contains("work: this checkpoint belongs to another position"));
    assert!(solve("5 5 4", &sample[..sample.len() - 7]).contains("is damaged"));
    assert!(solve("5 5 4", b"my notes").starts_with("error file work: this is not a checkpoint"));
}
