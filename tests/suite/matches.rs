//! `inarow match` and `inarow openings`.

use std::collections::HashSet;

use crate::program::{Folder, replies};

/// The command for our own engine with these flags.
fn ours(flags: &str) -> String {
    format!("{} {flags}", shlex::try_quote(env!("CARGO_BIN_EXE_inarow")).unwrap())
}

/// The report of a match that must succeed. `arguments` is split at `|`.
fn play(folder: &Folder, first: &str, second: &str, arguments: &str) -> String {
    let (status, output) = try_play(folder, first, second, arguments);
    assert_eq!(status, 0, "{output}");
    output
}

fn try_play(folder: &Folder, first: &str, second: &str, arguments: &str) -> (i32, String) {
    let arguments: Vec<&str> =
        ["match", first, second].into_iter().chain(arguments.split('|')).collect();
    folder.run(&arguments, "")
}

fn game_lines(folder: &Folder, name: &str) -> Vec<String> {
    folder.read(name).lines().skip(1).map(String::from).collect()
}

#[test]
fn every_protocol_plays_the_same_games_on_a_rectangle() {
    let folder = Folder::new();
    folder.write("book", "c2\nb2c3a4\n");
    let games = ["native", "gomocup", "ugi"].map(|protocol| {
        let arguments = format!("--game=4 7 4 caro|--games=4|--depth=2|--openings=book|--set-first=hash=32|--results={protocol}");
        let report = play(&folder, &format!("{protocol}:{}", ours("")), &ours("--level neighbour"), &arguments);
        assert!(report.contains("\ngames 4 ") && report.contains("\nforfeits 0 0\n"), "{report}");
        game_lines(&folder, protocol)
    });
    assert!(games[0] == games[1] && games[1] == games[2], "{games:#?}");
}

#[test]
fn openings_may_be_offsets_from_the_centre() {
    let (folder, engine) = (Folder::new(), ours("--level random"));
    folder.write("book", "0,0, 2,-1, -3,1\r\n+1,1 # one stone\n");
    play(&folder, &engine, &engine, "--game=5 8 4|--games=4|--depth=1|--openings=book|--results=r");
    let games = game_lines(&folder, "r");
    assert!(games[0].contains(r#""e3g2b4""#) && games[2].contains(r#""f4""#), "{games:?}");
    for (book, cause) in [("0,0, 4,0", "move 2 cannot be played"), ("0,0, 1", "pairs of offsets")] {
        folder.write("book", book);
        let (_, output) = try_play(&folder, &engine, &engine, "--game=5 8 4|--openings=book");
        assert!(output.contains(cause), "{output}");
    }
}

#[test]
fn every_protocol_plays_on_a_clock() {
    for protocol in ["native", "gomocup", "ugi"] {
        let engine = format!("{protocol}:{}", ours(""));
        let report = play(
            &Folder::new(),
            &engine,
            &engine,
            "--game=tictactoe|--games=2|--clock=1+0.1|--grace=100",
        );
        assert!(
            report.contains("\ngames 2 wins 0 draws 2 ")
                || report.contains("\ngames 2 wins 1 draws 0 "),
            "{report}"
        );
        assert!(report.contains("\nforfeits 0 0\n"), "{report}");
    }
}

#[test]
fn an_engine_that_dies_hangs_or_cheats_forfeits_and_is_restarted() {
    let folder = Folder::new();
    folder.write("book", "-\n-\n");
    let cases = [
        ("--version", "ended with", 4),
        ("--protocol ugi", "no answer in time; does it flush", 2),
        ("--coords one", "illegal move", 4),
    ];
    for (flags, cause, games) in cases {
        // The faulty engine moves first in the first game, so a short timeout cannot hurt the sound
        // one there.
        let timeout = if cause.starts_with("no answer") { 2 } else { 100 };
        let arguments = format!(
            "--names|faulty|sound|--game=1 1 1|--games={games}|--openings=book|--depth=1|--timeout={timeout}"
        );
        let report = play(&folder, &ours(flags), &ours(""), &arguments);
        for number in (0..games).step_by(2) {
            assert!(
                report.contains(&format!("game {number}: faulty forfeits: {cause}")),
                "{report}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_gomocup_engine_gets_crlf_the_increment_and_a_reply_to_suggest() {
    let folder = Folder::new();
    let script = r#"while read -r line; do echo "$line" >> heard; case $line in
        START*) echo OK;; BEGIN*) echo SUGGEST 0,0;; PLAY*) echo 0,0;; END*) exit;; esac; done"#;
    folder.write(r"C:\bots\a", script);
    folder.write("book", "-\n");
    let report = play(
        &folder,
        r"gomocup:sh C:\bots\a",
        &ours(""),
        "--game=1 1 1|--games=2|--openings=book|--clock=60+0.5",
    );
    assert!(report.contains("\nforfeits 0 0\n"), "{report}");
    let heard = folder.read("heard");
    assert!(
        heard.contains("INFO time_increment 500\r\n") && heard.contains("BEGIN\r\nPLAY 0,0\r\n"),
        "{heard}"
    );
}

#[test]
fn a_match_that_cannot_be_played_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("book", "h8\nh8 h8\n");
    folder.write("notes", "my notes");
    for (first, arguments, cause) in [
        ("no-such-program".to_owned(), "--depth=1", "no-such-program"),
        (ours(""), "--set-first=level=easy", "bad-option"),
        (ours(""), "--openings=book", "line 2"),
        (ours(""), "--games=3", "even"),
        (ours(""), "--shard=0/2", "I/N"),
        (ours(""), "--results=notes", "not a results file"),
    ] {
        let (status, output) = try_play(&folder, &first, &ours(""), arguments);
        assert!(status == 2 && output.contains(cause), "{output}");
    }
    assert_eq!(folder.read("notes"), "my notes");
}

#[test]
fn an_interrupted_match_and_its_shards_add_up_to_the_whole() {
    let folder = Folder::new();
    folder.write("book", "\u{feff}d4\r\n# a note\r\nC3, D4\r\n\r\ne5e4 # another\r\nb2\r\nc5");
    let run = |arguments: &str| {
        let arguments = format!("--game=7 7 4|--games=10|--nodes=50|--openings=book|{arguments}");
        try_play(&folder, &ours("--level 2"), &ours("--level 1"), &arguments)
    };
    let whole = run("--results=whole");
    let text = folder.read("whole");
    for cut in
        [10, text.find("\"number\":4").unwrap() + 20, text.find("{\"number\":7").unwrap() - 1]
    {
        folder.write("cut", &text[..cut]);
        assert_eq!(run("--results=cut"), whole);
        assert_eq!(folder.read("cut"), text);
    }

    for shard in 1..=3 {
        assert_ne!(run(&format!("--shard={shard}/3|--concurrency=2|--results={shard}")), whole);
    }
    folder.write("joined", ["3", "1", "2"].map(|name| folder.read(name)).concat());
    assert_eq!(folder.run(&["match", "--totals", "1", "2", "3", "2"], ""), whole);
    assert_eq!(folder.run(&["match", "--totals", "joined"], ""), whole);

    let (status, output) = run("--results=whole|--depth=3");
    assert!(status == 2 && output.contains("another match"), "{output}");
    assert_eq!(folder.read("whole"), text);

    // With CR endings the whole file is one unterminated line, which must not be truncated as a
    // killed run's.
    let joined_by_cr = text.replace('\n', "\r");
    folder.write("cr", &joined_by_cr);
    assert_eq!((run("--results=cr").0, folder.read("cr")), (2, joined_by_cr));
}

#[test]
fn the_sprt_ends_a_lopsided_match_early() {
    let folder = Folder::new();
    folder.write("book", "h8\n".repeat(500));
    let arguments = "--games=1000|--nodes=100|--openings=book|--sprt=0,50|--results=results";
    assert!(play(&folder, &ours(""), &ours("--level random"), arguments).ends_with(" passed\n"));
    assert!(game_lines(&folder, "results").len() < 100);
}

#[test]
fn every_complete_game_is_read_when_a_killed_match_is_joined_to_another() {
    let (folder, sample) = (Folder::new(), include_str!("../formats/match-1.jsonl"));
    let totals = |text: String| {
        folder.write("joined", text);
        folder.run(&["match", "--totals", "joined"], "")
    };
    let (_, whole) = totals(sample.to_owned());
    assert_eq!(totals(sample.trim_end().to_owned() + sample), (0, whole.clone()));
    for cut in [5, 40, sample.len() - 9] {
        let line = 1 + sample[..cut].matches('\n').count();
        let report = format!("inarow: joined: line {line} was cut short, and is left out\n");
        assert_eq!(totals(sample[..cut].to_owned() + sample), (0, whole.clone() + &report));
    }
}

#[test]
fn too_many_openings_are_refused() {
    let folder = Folder::new();
    folder.write("many", "h8\n".repeat(1_000_001));
    std::fs::File::create(folder.path().join("large")).unwrap().set_len((64 << 20) + 1).unwrap();
    for (name, cause) in [("many", "more than 1000000 openings"), ("large", "larger than 64 MB")] {
        let (status, message) = try_play(&folder, "a", "b", &format!("--openings={name}"));
        assert!(status == 2 && message.contains(cause), "{message}");
    }
}

#[test]
fn results_of_version_1_open() {
    let report = replies(&["match", "--totals", "tests/formats/match-1.jsonl"], "");
    assert!(
        report
            .starts_with("inarow-1 against inarow-2\ngames 6 wins 5 draws 1 losses 0 score 91.7%"),
        "{report}"
    );
}

#[test]
fn openings_differ_follow_the_seed_and_are_balanced() {
    let generate = |seed| {
        replies(
            &["openings", "--game=12 14 5 renju", "--count=5", "--nodes=2000", "--margin=80", seed],
            "",
        )
    };
    let openings = generate("--seed=1");
    assert!(openings == generate("--seed=1") && openings != generate("--seed=2"));
    assert_eq!(openings.lines().collect::<HashSet<_>>().len(), 5);
    for opening in openings.lines() {
        let output = replies(
            &["--strict"],
            format!("newgame 12 14 5 renju\nmoves {opening}\nanalyze nodes 2000"),
        );
        let score: i32 =
            output.rsplit_once("score cp ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
        assert!(score.abs() <= 80, "{opening}: {score}");
    }
}
