//! Piping, interrupting, repeatability and the flags.

use std::io::{Read, Write};

use crate::program::{Live, await_exit, is_closing, replies, run, spawn};

const OPENING: &str = "newgame gomoku\nmoves h8i9h10\n";

fn started() -> Live {
    let mut engine = Live::start(&[]);
    OPENING.lines().for_each(|line| assert_eq!(engine.ask(line), ["ok"]));
    engine
}

fn without_info(lines: &[String]) -> Vec<&str> {
    let words = lines.iter().map(|line| line.split(' ').next().unwrap());
    words.filter(|&word| word != "info").collect()
}

#[test]
fn a_piped_script_gives_the_same_output_as_one_sent_line_by_line() {
    let script = format!(
        "{OPENING}set info on\ngo nodes 3000\nisready\nanalyze depth 5 multipv 2\nmove 99 0\ngo depth 4\nshow"
    );
    let mut engine = Live::start(&[]);
    let one_by_one: Vec<String> = script.lines().flat_map(|line| engine.ask(line)).collect();
    assert_eq!(replies(&[], &script).lines().collect::<Vec<_>>(), one_by_one);
}

#[test]
fn neither_quit_nor_the_end_of_input_cuts_a_search_short() {
    for ending in ["", "quit\nid\n"] {
        let output = replies(&[], format!("{OPENING}analyze depth 9\n{ending}"));
        assert!(
            output.contains("info depth 9 ")
                && output.contains("bestmove")
                && !output.contains("id name"),
            "{output}"
        );
    }
}

#[test]
fn empty_input_ends_at_once() {
    assert_eq!(replies(&[], ""), "");
}

#[test]
fn stop_ends_every_search_before_it_and_none_after() {
    let mut engine = started();
    engine.send("analyze depth 200\nperft 9\ngo nodes 999999999999\nstop\nanalyze depth 7");
    let lines = engine.finish();
    assert_eq!(
        without_info(&lines),
        ["bestmove", "ok", "ok", "bestmove", "ok", "ok", "bestmove", "ok"]
    );
    assert!(lines[lines.len() - 3].starts_with("info depth 7 "));
}

#[test]
fn an_infinite_search_ends_at_the_next_command_or_the_end_of_input() {
    let mut engine = started();
    engine.send("analyze infinite\n\n# not a command");
    let lines = engine.until(|line| line.starts_with("info depth 8 "));
    assert!(without_info(&lines).is_empty());
    engine.send("id\ngo infinite");
    assert_eq!(without_info(&engine.finish()), ["bestmove", "ok", "id", "ok", "bestmove", "ok"]);
}

#[test]
fn isready_is_answered_inside_an_infinite_search() {
    // In the second game the search soon finishes, but must still wait for `stop`.
    for game in [OPENING, "newgame tictactoe\nmove 1 1\n"] {
        let mut engine = Live::start(&[]);
        game.lines().for_each(|line| assert_eq!(engine.ask(line), ["ok"]));
        engine.send("analyze infinite");
        for _ in 0..2 {
            engine.send("isready");
            assert_eq!(
                without_info(&engine.until(|line| line == "readyok" || is_closing(line))),
                ["readyok"]
            );
        }
        engine.send("stop");
        assert_eq!(without_info(&engine.finish()), ["bestmove", "ok", "ok", "ok", "ok"]);
    }
}

#[test]
fn after_newgame_the_output_is_that_of_a_fresh_process() {
    let script = format!(
        "{OPENING}analyze nodes 5000\ngo nodes 5000\nset level random\ngo\nset level max\n"
    );
    let fresh = replies(&[], &script);
    let before = "newgame renju\ngo nodes 9000\ngo nodes 9000\n";
    let used = replies(&[], format!("{before}{script}{script}"));
    assert_eq!(used, replies(&[], before) + &fresh + &fresh);
}

#[test]
fn a_closed_stdout_ends_the_process_quietly() {
    let mut child = spawn(&[]);
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"newgame gomoku\nanalyze infinite\n").unwrap();
    assert!(await_exit(&mut child).success());
    let mut complaints = String::new();
    child.stderr.take().unwrap().read_to_string(&mut complaints).unwrap();
    assert_eq!(complaints, "");
}

#[test]
fn strict_ends_at_the_first_error_and_names_its_line() {
    let output = run(&["--strict"], "newgame 3 3 3\r\n\r\n# a note\r\nmove 3 3\r\nid\r\n");
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .lines()
            .last()
            .unwrap()
            .starts_with("error out-of-range ")
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 4"));
}

#[test]
fn each_option_is_also_a_flag() {
    let options = [
        ("level", "random"),
        ("seed", "7"),
        ("coords", "one"),
        ("stones", "xo"),
        ("threads", "2"),
        ("hash", "1"),
        ("info", "on"),
    ];
    let flags = options.map(|(name, value)| format!("--{name}={value}"));
    let args: Vec<&str> = flags.iter().map(String::as_str).chain(["--game", "4 5 3"]).collect();
    let commands =
        options.map(|(name, value)| format!("set {name} {value}\n")).concat() + "newgame 4 5 3\n";
    let script = "options\ngo\nshow\n";
    assert_eq!(replies(&[], commands + script), "ok\n".repeat(8) + &replies(&args, script));
}

#[test]
fn the_error_for_a_bad_flag_names_it() {
    for flag in ["--hash=0", "--level=easy", "--game=3 3 4"] {
        let output = run(&[flag], "id\n");
        assert_eq!((output.status.code(), &*output.stdout), (Some(2), &b""[..]));
        assert!(String::from_utf8_lossy(&output.stderr).contains(flag.split('=').next().unwrap()));
    }
}
