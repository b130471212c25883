//! `inarow train --network`, and the flag `--weights`.

use std::fs;
use std::io::{BufRead, BufReader};

use crate::program::{Folder, replies, spawn};

const NETWORK: &str = "tests/formats/network-1.bin";
const TABLES: &str = "tests/formats/weights-1.bin";

/// A folder with the file `games`.
fn with_games() -> Folder {
    let folder = Folder::new();
    let flags = ["--games=300", "--nodes=60", "--game=11 11 5 renju", "--game=10 13 5"];
    assert_eq!(folder.run(&[&["selfplay", "games"], &flags[..]].concat(), "").0, 0);
    folder
}

/// The scores of a short search, without its times.
fn scores(flags: &[&str], game: &str) -> Vec<String> {
    let output = replies(flags, format!("newgame {game}\nmoves h8 i9 h9 g7\nanalyze depth 4\n"));
    let lines = output.lines().filter(|line| line.starts_with("info "));
    let scores: Vec<_> =
        lines.map(|line| line.split(" nodes ").next().unwrap().to_owned()).collect();
    assert!(!scores.is_empty(), "{output}");
    scores
}

#[test]
fn a_network_serves_k_5_and_tables_serve_every_game() {
    for (game, has_network) in [("gomoku", true), ("20 9 5 caro", true), ("15 15 6", false)] {
        let built_in = scores(&[], game);
        assert_eq!(scores(&["--weights", "src/eval/weights/network.bin"], game), built_in);
        assert_eq!(scores(&["--weights", NETWORK], game) != built_in, has_network, "{game}");
        assert_ne!(scores(&["--weights", TABLES], game), built_in, "{game}");
    }
}

#[test]
fn a_wrong_weights_file_is_refused_with_the_cause() {
    let folder = Folder::new();
    let refusal = |name: &str| {
        let (status, message) = folder.run(&["--weights", name], "isready\n");
        assert!(
            status == 2 && message.starts_with(&format!("inarow: --weights: {name}: ")),
            "{message}"
        );
        message
    };
    refusal("missing");
    assert!(refusal(".").contains("a folder"));
    for sample in [NETWORK, TABLES].map(|path| fs::read(path).unwrap()) {
        let changed =
            |place: usize, byte: u8| [&sample[..place], &[byte], &sample[place + 1..]].concat();
        for (file, cause) in [
            (Vec::new(), "not a weights file"),
            (fs::read("tests/formats/selfplay-1.games").unwrap(), "not a weights file"),
            (changed(3, 3), "version 3, which needs a newer inarow"),
            (changed(999, !sample[999]), "damaged"),
            (sample[..5].to_vec(), "cut short"),
            (sample[..sample.len() - 1].to_vec(), "cut short"),
            ([&sample[..], b"\r\n"].concat(), "damaged"),
        ] {
            folder.write("file", file);
            assert!(refusal("file").contains(cause), "{cause}");
        }
    }
}

#[test]
fn a_network_learns_and_a_killed_run_goes_on_to_the_same_file() {
    let folder = with_games();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (games, whole, killed) = (path("games"), path("whole"), path("killed"));
    let train = |out| ["train", "--network", &games, "--epochs=8", "--concurrency=2", "--out", out];
    let report = replies(&train(&whole), "");
    let policy =
        |line: Option<&str>| line.unwrap().rsplit(' ').next().unwrap().parse::<f64>().unwrap();
    // So few games are soon overfitted, which makes the best epoch the one to judge.
    let lowest = report.lines().skip(1).map(|line| policy(Some(line))).fold(f64::MAX, f64::min);
    assert!(lowest < policy(report.lines().next()) - 0.02, "{report}");

    let mut child = spawn(&train(&killed));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("epoch 2 ")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!replies(&train(&killed), "").contains("epoch 1 "));
    assert_eq!(fs::read(&killed).unwrap(), fs::read(&whole).unwrap());
    assert_ne!(scores(&["--weights", &whole], "renju"), scores(&[], "renju"));

    // Another run starts afresh, here from where the first ended.
    let (_, more) = folder
        .run(&["train", "--network", "games", "--epochs=1", "--from=whole", "--out=killed"], "");
    assert_eq!(policy(more.lines().next()), policy(report.lines().last()));
    assert!(more.contains("\nepoch 1 "), "{more}");
}

#[test]
fn drawn_games_teach_only_with_a_draw_head_or_on_request() {
    let folder = with_games();
    let (_, totals) =
        folder.run(&["selfplay", "draws", "--games=8", "--nodes=200", "--game=6 6 5"], "");
    assert!(totals.contains("drawn 8"), "{totals}");
    for (flag, learns) in
        [("--draw-head=false", false), ("--draw-head=true", true), ("--with-draws", true)]
    {
        let trained = |files: &[&str]| {
            let (status, report) = folder.run(
                &[&["train", "--network", flag, "--epochs=1", "--out=net"], files].concat(),
                "",
            );
            assert_eq!(status, 0, "{report}");
            fs::read(folder.path().join("net")).unwrap()
        };
        assert_eq!(trained(&["games"]) != trained(&["games", "draws"]), learns, "{flag}");
    }
}

#[test]
fn a_trained_network_may_gain_table_corrections_but_keeps_the_rest_of_its_shape() {
    let folder = with_games();
    fs::copy("tests/formats/network-1.bin", folder.path().join("start")).unwrap();
    let train = |from, flag| {
        folder.run(&["train", "--network", "games", "--epochs=1", "--out=net", from, flag], "")
    };
    let [(_, plain), (_, corrected)] = ["--table-corrections=false", "--table-corrections=true"]
        .map(|flag| train("--from=start", flag));
    // They start with the same losses, and end with different ones.
    assert_eq!(plain.lines().next(), corrected.lines().next());
    assert_ne!(plain.lines().last(), corrected.lines().last());

    fs::rename(folder.path().join("net"), folder.path().join("corrected")).unwrap();
    for flag in ["--table-corrections=false", "--hidden=64"] {
        let (status, message) = train("--from=corrected", flag);
        assert!(status == 2 && message.contains("and table corrections, and keeps"), "{message}");
    }
}

#[test]
fn training_names_what_it_cannot_use() {
    let folder = Folder::new();
    folder.run(&["selfplay", "few", "--games=1", "--nodes=50"], "");
    folder.run(&["selfplay", "four", "--games=2", "--nodes=50", "--game=6 6 4"], "");
    fs::copy("tests/formats/network-1.bin", folder.path().join("start")).unwrap();
    for (arguments, cause) in [
        (&["few", "--out=net"][..], "too few games to train on: 1,"),
        (&["four", "--out=net"], "a network is for k = 5"),
        (&["few", "--out=net", "--from=few"], "--from: few: this is not a"),
        (&["few", "--out=start", "--from=./start"], "this is an input"),
        (&["few", "--out=nowhere/net"], "nowhere/net: "),
    ] {
        let (status, message) = folder.run(&[&["train", "--network"], arguments].concat(), "");
        assert!(status == 2 && message.contains(cause), "{message}");
    }
    assert!(!folder.path().join("net").exists());
}
