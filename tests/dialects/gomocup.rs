//! Gomocup and Yixin behaviour that transcripts cannot test: timing, and answers that depend on a
//! search.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::program::{Live, await_exit, replies, spawn};

const ENDLESS: &str = "START 15\nINFO timeout_turn 3600000\nTURN 7,7";

fn last_line(flags: &[&str], input: &str) -> String {
    replies(flags, input).lines().last().unwrap().to_owned()
}

/// The engine's score for the side to move after these stones, the first of them black.
fn score_after(stones: &str) -> i32 {
    let cells = stones.split(' ').map(|cell| cell.split_once(',').unwrap());
    let moves: String = cells.map(|(x, y)| format!(" {y},{x}")).collect();
    let output =
        replies(&["--strict"], format!("newgame gomoku\nmoves{moves}\nanalyze nodes 30000\n"));
    let (_, score) = output.rsplit_once(" score ").unwrap();
    let estimate = score.strip_prefix("cp ").unwrap_or_else(|| panic!("{stones}: {score}"));
    estimate.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_stop_overtakes_commands_which_then_keep_their_order() {
    for stop in ["YXSTOP", "STOP"] {
        let mut live = Live::start(&[]);
        live.send(&format!("{ENDLESS}\nABOUT\nRESTART"));
        assert_eq!(live.line().unwrap(), "OK");
        live.send(&format!("{stop}\n{stop}\nYXSHOWFORBID"));
        let lines = live.until(|line| line == "FORBID .");
        assert!(lines[0].contains(',') && lines[1].starts_with("name="), "{lines:?}");
        assert_eq!(lines[2..], ["OK", "FORBID ."]);
        assert!(live.finish().is_empty());
    }
}

#[test]
fn move_now_ends_a_timed_search_and_no_other() {
    let mut live = Live::start(&[]);
    live.send(ENDLESS);
    assert_eq!(live.line().unwrap(), "OK");
    live.send("INFO evaluate 3,3\r\nINFO timeout_turn 0\r");
    assert!(live.line().unwrap().contains(','));
    let script = "START 15\nINFO max_node 30000\nTURN 7,7\n";
    assert_eq!(
        replies(&["--info"], format!("{script}INFO timeout_turn 0\n")),
        replies(&["--info"], script)
    );
}

#[test]
fn every_kind_of_search_gives_its_one_answer_when_stopped() {
    let requests = [
        ("YXNBEST 3", 1),
        ("YXSEARCHDEFEND", 1),
        ("YXBALANCEONE", 1),
        ("YXBALANCETWO 0", 2),
        ("SWAP2BOARD\nDONE", 3),
    ];
    for (request, cells) in requests {
        let mut live = Live::start(&[]);
        let board = "START 15\nINFO timeout_turn 3600000\nYXBOARD\n7,7,2\nDONE";
        live.send(&format!("{board}\n{request}\nYXSTOP\nYXSHOWFORBID"));
        let mut lines = live.until(|line| line == "FORBID .");
        lines.retain(|line| !line.starts_with("MESSAGE "));
        assert_eq!((lines.len(), lines[1].matches(',').count()), (3, cells), "{lines:?}");
    }
}

#[test]
fn end_on_an_open_pipe_aborts_the_search_without_output() {
    let mut child = spawn(&[]);
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(format!("{ENDLESS}\nABOUT\nEND\n").as_bytes()).unwrap();
    assert!(await_exit(&mut child).success());
    let mut output = String::new();
    child.stdout.unwrap().read_to_string(&mut output).unwrap();
    assert!("OK\n".starts_with(&output), "{output}");
}

#[test]
fn end_in_a_script_does_not_abort_the_search() {
    // Unlike a pipe, a file reaches its end at once, however busy the machine is.
    let folder = crate::program::Folder::new();
    folder.write("script", "START 15\nINFO timeout_turn 400\nTURN 7,7\nEND\nABOUT\n");
    let script = std::fs::File::open(folder.path().join("script")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-inarow"));
    let output = command.stdin(script).stderr(Stdio::piped()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.starts_with("OK\n") && text.lines().count() == 2, "{text}");
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn pondering_prints_nothing_and_gives_way_to_each_command() {
    let mut live = Live::start(&[]);
    live.send("START 15\nINFO pondering 1\nINFO max_node 2000\nYXBLOCK\n0,0\n14,0\nDONE");
    assert_eq!(live.line().unwrap(), "OK");
    for turn in ["TURN 7,7", "INFO time_left 60000\nTURN 0,0", "TURN 14,0"] {
        live.send(turn);
        assert!(live.line().unwrap().starts_with(char::is_numeric));
        live.send("YXSHOWFORBID");
        assert_eq!(live.line().unwrap(), "FORBID .");
    }
    assert!(live.finish().is_empty());
}

#[test]
fn swap2_openings_are_balanced_and_vary_with_the_seed() {
    let opening = |seed| {
        last_line(
            &[],
            &format!("START 15\nINFO seed {seed}\nINFO max_node 200000\nSWAP2BOARD\nDONE\n"),
        )
    };
    let openings: BTreeSet<String> = (0..3).map(opening).collect();
    assert!(openings.len() > 1);
    let lopsided = score_after("7,7 0,0 8,8").abs();
    for stones in openings {
        assert_eq!(stones.split(' ').count(), 3);
        assert!(score_after(&stones).abs() < lopsided / 2, "{stones}");
    }
}

#[test]
fn balance_aims_at_the_score_asked_for() {
    let after = |command: &str| {
        let board = "START 15\nINFO max_node 200000\nYXBOARD\n7,7,1\n8,7,2\nDONE";
        score_after(&format!("7,7 8,7 {}", last_line(&[], &format!("{board}\n{command}\n"))))
    };
    // After one move the score is the opponent's.
    assert!(after("YXBALANCEONE -200") > after("YXBALANCEONE 200"));
    assert!(after("YXBALANCETWO -200") < after("YXBALANCETWO 200"));
}

#[test]
fn a_board_may_come_in_any_order_and_with_any_line_endings() {
    let mut stones = ["7,7,1", "0,0,2", "8,7,1", "6,7,2", "9,7,1", "0,4,2", "10,7,1", "0,8,2"];
    for shift in 0..stones.len() {
        stones.rotate_left(shift);
        stones.swap(0, shift);
        let input = format!("START 15\r\nBOARD\n{}\nDONE\r\n", stones.join("\r\n"));
        assert_eq!(replies(&[], input), "OK\n11,7\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_whole_process_keeps_within_max_memory() {
    const LIMIT: usize = 24 << 20;
    let mut child = spawn(&[]);
    let mut stdin = child.stdin.take().unwrap();
    let settings = format!("INFO hash_size 262144\nINFO max_memory {LIMIT}\nINFO thread_num 2");
    write!(stdin, "START 20\n{settings}\nINFO max_node 200000\nTURN 9,9\n").unwrap();
    let mut stdout = std::io::BufReader::new(child.stdout.take().unwrap());
    assert_eq!(std::io::BufRead::lines(&mut stdout).take(2).count(), 2);
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let kibibytes: usize = peak.trim().trim_end_matches(" kB").parse().unwrap();
    drop(stdin);
    assert!(await_exit(&mut child).success());
    assert!(kibibytes << 10 < LIMIT, "{kibibytes} KiB");
}
