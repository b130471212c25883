//! The golden transcripts, and the examples in the manual.

use std::fs;
use std::path::Path;

use crate::program::replies;

/// Whether `line` is `pattern`, in which `[..]` stands for any text.
fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("[..]") else { return pattern == line };
    line.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|end| line_matches(tail, end))
    })
}

/// Whether `lines` are `patterns`, among which `...` stands for any lines.
fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match (patterns, lines) {
        ([], _) => lines.is_empty(),
        (["...", rest @ ..], _) => (0..=lines.len()).any(|at| lines_match(rest, &lines[at..])),
        ([pattern, rest @ ..], [line, others @ ..]) => {
            line_matches(pattern, line) && lines_match(rest, others)
        }
        (_, []) => false,
    }
}

fn check(origin: &Path, transcript: &str) {
    let input: Vec<&str> = transcript.lines().filter_map(|line| line.strip_prefix("> ")).collect();
    let expected: Vec<&str> = transcript
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with(['>', '#']))
        .collect();
    let actual = replies(&[], input.join("\n"));
    let matches = lines_match(&expected, &actual.lines().collect::<Vec<_>>());
    assert!(matches, "{}:\n{transcript}\ngave:\n{actual}", origin.display());
}

#[test]
fn golden_transcripts_hold() {
    let paths: Vec<_> =
        fs::read_dir("tests/transcripts").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        check(&path, &fs::read_to_string(&path).unwrap());
    }
}

#[test]
fn examples_in_the_manual_hold() {
    for path in ["README.md", "protocol.md"].map(Path::new) {
        let text = fs::read_to_string(path).unwrap();
        let examples: Vec<&str> =
            text.split("```").filter_map(|block| block.strip_prefix("transcript")).collect();
        assert!(!examples.is_empty());
        examples.into_iter().for_each(|example| check(path, example));
    }
}
