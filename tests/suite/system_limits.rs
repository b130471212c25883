//! Too little memory, a full disk, and engines that leave processes behind.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::cases;
use crate::program::{Folder, await_exit};

fn shell(folder: &Folder, script: &str) -> Command {
    let mut shell = Command::new("bash");
    shell.args(["-c", script]).env("INAROW", env!("CARGO_BIN_EXE_inarow"));
    shell.current_dir(folder.path()).stdin(Stdio::null());
    shell
}

/// The exit status, and stdout followed by stderr.
fn run(folder: &Folder, script: &str) -> (Option<i32>, String) {
    let output = shell(folder, script).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_engine_plays_with_the_threads_that_it_can_get() {
    let input = r"START 15\nINFO thread_num 64\nINFO max_node 20000\nBEGIN\nTURN 0,0\n";
    for kibibytes in (80_000..=400_000).step_by(320_000 / cases(32)) {
        let script = format!("printf '{input}' | (ulimit -v {kibibytes}; exec \"$INAROW\")");
        let (status, output) = run(&Folder::new(), &script);
        assert!(status == Some(0) && output.matches(',').count() == 2, "{kibibytes}: {output}");
    }
}

#[test]
fn only_the_requested_hash_is_allocated_and_out_of_memory_is_an_error() {
    let with = |flags: &str, input: &str, kibibytes: u32| {
        let script =
            format!("printf '{input}' | (ulimit -v {kibibytes}; exec \"$INAROW\" {flags})");
        run(&Folder::new(), &script)
    };
    let go = r"newgame renju\ngo nodes 2000\n";
    // Room for a debug build's code and a small table, but not for the default of 32 MB.
    let tight = 40_000;
    let (status, output) = with("--hash 1", go, tight);
    assert!(status == Some(0) && output.contains("bestmove"), "{output}");
    let (status, output) = with("", &format!(r"{go}solve\nset hash 1\n{go}"), tight);
    assert_eq!((status, output.matches("error bad-option ").count()), (Some(0), 2), "{output}");
    assert!(output.contains("bestmove"), "{output}");

    let proof = fs::canonicalize("tests/formats/proof-1.bin").unwrap();
    let verify = format!("verify '{}'", proof.display());
    let names_memory = |text: &str| text.contains("memory") || text.contains("cannot allocate");
    for flags in ["--hash 1 --threads 8", "solve 4 4 4", &verify, "selfplay x --games 2 --nodes 9"]
    {
        for kibibytes in (31_000..144_000).step_by(7_000) {
            let (status, output) = with(flags, go, kibibytes);
            let is_orderly = status == Some(0) || status <= Some(2) && names_memory(&output);
            assert!(is_orderly && status.is_some(), "{flags} in {kibibytes}: {status:?} {output}");
        }
    }
}

#[test]
fn output_that_cannot_be_written_fails_the_run_and_is_named() {
    let folder = Folder::new();
    folder.write("game.txt", "h8");
    folder.write("a.transcript", "> isready\nreadyok\nok\n");
    let dialects = ["id", "ABOUT", "yxshowinfo", "ugi", "name"].map(|it| format!("<<< {it}"));
    let tools = [
        "--help",
        "play",
        "solve 3 3 3 --proof proof",
        "verify proof",
        "review game.txt --nodes 9",
        "review game.txt --nodes 9 --html page.html",
        "check a.transcript",
        "openings --count 1 --nodes 9",
        "selfplay games --games 1 --nodes 9",
        "match \"$INAROW\" \"$INAROW\" --games 2 --nodes 9",
    ];
    for arguments in dialects.iter().map(String::as_str).chain(tools) {
        let (status, message) = run(&folder, &format!("\"$INAROW\" {arguments} > /dev/full"));
        assert_eq!(status, Some(2), "{arguments}: {message}");
        assert!(message.contains("standard output: No space"), "{arguments}: {message}");
    }
    assert!(folder.read("page.html").contains("game.txt"));
    let (status, output) = run(&folder, "\"$INAROW\" --log /dev/full <<< isready");
    assert!(
        status == Some(2)
            && output.starts_with("readyok\nok\ninarow: cannot write the log /dev/full")
    );
}

#[test]
fn a_file_that_cannot_grow_is_named_and_keeps_its_complete_games() {
    let folder = Folder::new();
    for (name, command) in [
        ("full.games", "selfplay full.games --games 30 --nodes 9"),
        ("full.jsonl", "match \"$INAROW\" \"$INAROW\" --games 30 --nodes 9 --results full.jsonl"),
    ] {
        let (status, message) =
            run(&folder, &format!("trap '' XFSZ; ulimit -f 2; \"$INAROW\" {command}"));
        assert!(
            status == Some(2) && message.starts_with(&format!("inarow: {name}: ")),
            "{message}"
        );
        let (status, report) = run(&folder, &format!("\"$INAROW\" {command}"));
        assert!(status == Some(0) && report.contains("games 30 "), "{report}");
    }
}

#[test]
fn a_log_cannot_be_the_script_being_read() {
    let folder = Folder::new();
    folder.write("script", "isready\n");
    assert_eq!(run(&folder, "\"$INAROW\" --log script < script").0, Some(2));
    assert_eq!(folder.read("script"), "isready\n");
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let wait = |_| {
        sleep(Duration::from_millis(10));
        holds()
    };
    assert!((0..6000).any(wait), "never: {what}");
}

#[test]
fn a_hung_engine_ends_with_all_its_children() {
    let tools = ["check a.transcript --engine 'sh hang'", "match 'sh hang' 'sh hang' --games 2"];
    for (tool, signal) in
        tools.into_iter().flat_map(|tool| ["", "INT", "KILL"].map(|it| (tool, it)))
    {
        let folder = Folder::new();
        folder.write("a.transcript", "> isready\n");
        folder.write("hang", "sleep 600 &\necho $! >> children\nwait\n");
        folder.write("children", "");
        let timeout = if signal.is_empty() { 1 } else { 600 };
        let script =
            format!("exec env --default-signal \"$INAROW\" {tool} --timeout {timeout} > /dev/null");
        let mut tool = shell(&folder, &script).process_group(0).spawn().unwrap();
        eventually("the engine starts", || folder.read("children").ends_with('\n'));
        if !signal.is_empty() {
            // To the whole group, as a terminal sends Ctrl-C.
            assert_eq!(run(&folder, &format!("kill -{signal} -- -{}", tool.id())).0, Some(0));
        }
        await_exit(&mut tool);
        for child in folder.read("children").lines() {
            let state = || fs::read_to_string(format!("/proc/{child}/stat"));
            eventually(&script, || state().map_or(true, |state| state.contains(") Z ")));
        }
    }
}
