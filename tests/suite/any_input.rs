//! The native protocol's replies are well formed for any input.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::program::{is_closing, replies};

/// Near misses reach deeper into the parser than noise does.
const WORDS: &str = "newgame move moves go analyze undo setup show status legal forbidden set options id help \
    isready stop nodes depth movetime multipv only except btime level seed coords names one info on renju caro \
    tictactoe compact black x../.o./... a1 b2c3 zzzzzzzzzzzzzzzzzzzzzz9 a99999999999999999999 0 1 2 3 5 -1 33 \
    999999999999999999999999999999999999999999 ( ) [ ] , \" # \u{ff12} \u{a0} \u{1b}[2J \u{2028} é";

/// A line that is neither blank nor a comment, and so must get one reply.
fn line() -> impl Strategy<Value = Vec<u8>> {
    let words: Vec<&str> = WORDS.split(' ').collect();
    let phrase = (
        prop::sample::select(words[..16].to_vec()),
        prop::collection::vec(prop::sample::select(words), 0..5),
    );
    let noise = prop::collection::vec(
        any::<u8>().prop_filter("ends the line", |byte| !b"\r\n".contains(byte)),
        0..40,
    );
    let join = |(command, rest): (&str, Vec<&str>)| {
        // Full searches would take nearly all of the test's time.
        let limit = if ["go", "analyze"].contains(&command) { "nodes 999" } else { "" };
        format!("{command} {} {limit}", rest.join(" ")).into_bytes()
    };
    prop_oneof![
        4 => phrase.prop_map(join),
        1 => noise.prop_map(|bytes| [b"?".to_vec(), bytes].concat()),
    ]
}

fn assert_well_formed(output: &str) {
    assert!(output.is_empty() || output.ends_with('\n'));
    for line in output.split_terminator('\n') {
        assert!(!line.ends_with(' ') && !line.contains(char::is_control), "{line:?}");
        assert!(
            is_closing(line)
                || line.is_ascii() && !line.starts_with("ok") && !line.starts_with("error"),
            "{line:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_command_gets_exactly_one_closing_line(lines in prop::collection::vec(line(), 0..200)) {
        let output = replies(&[], [b"newgame 3 3 3\n".to_vec(), lines.join(&b'\n')].concat());
        assert_well_formed(&output);
        prop_assert_eq!(output.lines().filter(|line| is_closing(line)).count(), lines.len() + 1);
    }

    #[test]
    fn any_bytes_get_only_errors(mark in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff"]), bytes: Vec<u8>) {
        let output = replies(&[], [mark, &bytes].concat());
        assert_well_formed(&output);
        prop_assert!(output.lines().all(|line| line.starts_with("error ")));
    }
}

#[test]
fn encodings_line_endings_and_full_width_characters_are_normalised() {
    let clean = "newgame 5 5 5\nmove 2 3\nmoves 0,0 b2\nstatus\n";
    let expected = replies(&[], clean);
    assert!(!expected.contains("error"));
    let utf16: Vec<u8> = "\u{feff}newgame 5 5 5\r\nmove 2 3\r\nmoves 0,0 b2\r\nstatus"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for typed in [
        &b"\xef\xbb\xbfNewGame\t5,5,5\r\r  MOVE (2, 3) # caf\xe9\rmoves [0 0](B2)\rstatus"[..],
        "newgame\u{a0}5\u{3000}５ 5\n# a note\nmove （２，３）\nmoves 0，0 ｂ２\nstatus,\n\u{1a}"
            .as_bytes(),
        &utf16,
    ] {
        assert_eq!(replies(&[], typed), expected);
    }
}

#[test]
fn an_unreadable_line_gets_an_error_and_the_next_line_works() {
    let long = format!("moves {}\n", "a1".repeat(40_000));
    for (input, code) in [
        (&b"move caf\xe9\n"[..], "encoding"),
        (b"i\0d\0\n", "encoding"),
        (long.as_bytes(), "too-long"),
    ] {
        let output = replies(&[], [input, b"isready\n"].concat());
        let lines: Vec<&str> = output.lines().collect();
        assert!(lines[0].starts_with(&format!("error {code} ")), "{output}");
        assert_eq!(lines[1..], ["readyok", "ok"]);
    }
}
