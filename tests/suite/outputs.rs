//! No command destroys another file, and an unwritable output is reported before the work starts.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use crate::program::Folder;

/// Each kind of file that we write, and a command that writes it to the path `@`. The commands
/// would run for hours, or fail for another reason, if they got past the check.
const WRITERS: [(&str, &str); 5] = [
    ("tables", "train missing --out @"),
    ("proof", "solve gomoku --proof @"),
    ("checkpoint", "solve gomoku --checkpoint @"),
    ("page", "review sgf --depth 200 --html @"),
    ("log", "--log @"),
];

fn run(folder: &Folder, command: &str) -> (i32, String) {
    folder.run(&Vec::from_iter(command.split(' ')), "")
}

fn with_every_format() -> Folder {
    let folder = Folder::new();
    for (name, sample) in [
        ("tables", "formats/weights-1.bin"),
        ("network", "formats/network-1.bin"),
        ("proof", "formats/proof-1.bin"),
        ("checkpoint", "formats/checkpoint-1.bin"),
        ("games", "formats/selfplay-1.games"),
        ("results", "formats/match-1.jsonl"),
        ("sgf", "records/version-1.sgf"),
        ("psq", "records/version-1.psq"),
        ("moves", "records/version-1.txt"),
        ("transcript", "transcripts/errors.transcript"),
    ] {
        folder.write(name, fs::read(format!("tests/{sample}")).unwrap());
    }
    assert_eq!(run(&folder, "review sgf --nodes 10 --html page").0, 0);
    assert_eq!(run(&folder, "--log log").0, 0);
    folder
}

fn contents(folder: &Folder) -> BTreeMap<OsString, Vec<u8>> {
    let entries = folder.path().read_dir().unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn a_file_of_another_format_is_never_written_to() {
    let folder = with_every_format();
    let before = contents(&folder);
    for (kind, command) in WRITERS {
        for name in before.keys().map(|name| name.to_str().unwrap()).filter(|&name| name != kind) {
            let (status, message) = run(&folder, &command.replace('@', name));
            let is_refusal = message.starts_with(&format!("inarow: {name}: this is "));
            assert!(status == 2 && is_refusal, "{command} with {name}: {message}");
        }
    }
    assert_eq!(contents(&folder), before);

    folder.write("proof.txt", &before[&OsString::from("proof")]);
    let before = contents(&folder);
    let script = "newgame gomoku\nsave proof.txt\nsolve proof games\nsolve checkpoint proof\n";
    assert_eq!(folder.run(&[], script).1.matches("\nerror file ").count(), 3);
    assert_eq!(contents(&folder), before);
}

#[test]
fn an_output_cannot_alias_an_input_or_another_output() {
    let folder = with_every_format();
    fs::hard_link(folder.path().join("games"), folder.path().join("twin")).unwrap();
    let before = contents(&folder);
    for (command, cause) in [
        ("train games --out ./games", "this is an input"),
        ("train games --out twin", "this is an input"),
        ("review page --html ./page", "this is an input"),
        ("solve gomoku --proof ./x --checkpoint x", "need separate files"),
    ] {
        let (status, message) = run(&folder, command);
        assert!(status == 2 && message.contains(cause), "{command}: {message}");
    }
    assert_eq!(contents(&folder), before);
}

#[test]
fn a_file_of_the_same_or_an_unknown_format_is_replaced() {
    let folder = with_every_format();
    folder.write("notes", "anything else");
    for name in ["proof", "notes"] {
        assert_eq!(run(&folder, &format!("solve 3 3 3 --proof {name}")).0, 0);
        assert!(run(&folder, &format!("verify {name}")).1.starts_with("game 3 3 3 "));
    }
    assert_eq!(run(&folder, "review sgf --nodes 10 --html page").0, 0);
    assert_eq!(run(&folder, "--log log").0, 0);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_any_work() {
    let folder = with_every_format();
    let appenders = ["selfplay @ --games 99999999", "match a b --results @"];
    for command in WRITERS.map(|(_, command)| command).into_iter().chain(appenders) {
        let (status, message) = run(&folder, &command.replace('@', "nowhere/x"));
        assert!(status == 2 && message.contains("nowhere/x: "), "{command}: {message}");
    }
}

#[test]
fn a_solve_stopped_while_it_writes_gives_the_value_and_keeps_the_old_certificate() {
    let folder = with_every_format();
    let before = contents(&folder);
    let is_enough = |nodes: &u64| run(&folder, &format!("solve 5 5 4 --nodes {nodes}")).0 == 0;
    let nodes = (1000..).step_by(1000).find(is_enough).unwrap();
    let (status, output) = run(&folder, &format!("solve 5 5 4 --nodes {nodes} --proof proof"));
    assert!(status == 1 && output.starts_with("value draw\nbestmove "), "{output}");
    assert!(
        output.contains("\nproof unwritten limit\ninarow: proof: the value is known"),
        "{output}"
    );
    assert_eq!(contents(&folder), before);
}

#[test]
fn the_next_run_clears_the_temporary_file_of_a_killed_one() {
    let folder = Folder::new();
    let proof = folder.path().join("proof");
    for _ in 0..3 {
        let mut engine = crate::program::Live::start(&["--game=8 8 5"]);
        engine.send(&format!("solve infinite proof \"{}\"\nisready", proof.display()));
        assert_eq!(engine.line().unwrap(), "readyok");
    }
    assert_eq!(contents(&folder).len(), 1);
    assert_eq!(run(&folder, "solve 3 3 3 --proof proof").0, 0);
    assert_eq!(Vec::from_iter(contents(&folder).into_keys()), ["proof"]);
}

#[test]
fn control_characters_in_a_name_are_never_printed() {
    let folder = Folder::new();
    for command in [
        "train @ --out x",
        "train x --out @/x",
        "match @ b",
        "match a b --openings @",
        "match a b --results @/x",
        "match --totals @",
        "selfplay @/x",
        "selfplay --totals @",
        "solve 3 3 3 --proof @/x",
        "solve 3 3 3 @",
        "review @",
        "verify @",
        "check @",
        "--weights @",
        "--log @/x",
        "--game @",
        "--protocol @",
        "bench @",
    ] {
        let (status, message) = run(&folder, &command.replace('@', "a\u{1b}[31m\u{9b}\u{7}b"));
        let is_plain = !message.contains(|typed: char| typed.is_control() && typed != '\n');
        assert!(status != 0 && is_plain, "{command}: {message:?}");
    }
    assert!(run(&folder, "--weights a\u{1b}b").1.contains(r"a\u{1b}b"));
}
