//! `--log`.

use std::process::Command;

use crate::program::Folder;

/// What `cut -f2-` leaves of a log.
fn transcript(log: &str) -> String {
    log.lines().map(|line| format!("{}\n", line.split_once('\t').unwrap().1)).collect()
}

#[test]
fn a_log_has_both_directions_with_times_and_is_appended_to() {
    let folder = Folder::new();
    for input in ["START 1\n", "name\n"] {
        assert_eq!(folder.run(&["--log", "log"], input).0, 0);
    }
    let log = folder.read("log");
    let header = concat!("# inarow log 1, version ", env!("CARGO_PKG_VERSION"));
    assert_eq!(
        transcript(&log),
        format!("{header}\n> START 1\nOK\n{header}\n> name\n= inarow\n\n")
    );
    for line in log.lines() {
        let (time, process) = line.split_once('\t').unwrap().0.split_once(' ').unwrap();
        assert_eq!(time.replace(char::is_numeric, "0"), "00:00:00.000");
        assert!(process.parse::<u32>().is_ok());
    }
}

#[test]
fn a_native_log_becomes_a_transcript_that_passes() {
    let folder = Folder::new();
    let script = "newgame tictactoe\n# a note\n\nmove\t1 1\nmove 1 1\ngo\nshow\nquit\n";
    folder.run(&["--log", "log"], script);
    let text = transcript(&folder.read("log"));
    assert!(text.contains("> move\t1 1\nok\n> move 1 1\nerror occupied"), "{text}");
    folder.write("game.transcript", &text);
    assert_eq!(folder.run(&["check", "game.transcript"], ""), (0, "1 passed, 0 failed\n".into()));
}

#[test]
fn an_environment_variable_can_name_the_log() {
    let folder = Folder::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-inarow"));
    assert!(
        command.env("INAROW_LOG", folder.path().join("log")).output().unwrap().status.success()
    );
    assert!(folder.read("log").contains("inarow log 1"));
}

#[test]
fn a_log_that_cannot_be_written_is_refused_at_the_start() {
    let (status, output) = Folder::new().run(&["--log", "missing/log"], "START 15\n");
    assert!(status == 2 && output.starts_with("inarow: cannot write the log missing"), "{output}");
}
