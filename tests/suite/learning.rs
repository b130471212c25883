//! `inarow learn`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::time::Duration;

use crate::program::{Folder, replies, spawn};

const SMALL: [&str; 6] = [
    "--game=9 9 5",
    "--game=11 11 5 renju",
    "--games=240",
    "--nodes=60",
    "--gate-games=20",
    "--gate-nodes=60",
];

fn learn(folder: &Folder, name: &str, flags: &[&str]) -> (i32, String) {
    folder.run(&[&["learn", name], flags].concat(), "")
}

fn start(folder: &Folder, name: &str, generations: &str) -> String {
    let (status, report) =
        learn(folder, name, &[&SMALL[..], &["--generations", generations]].concat());
    assert_eq!(status, 0, "{report}");
    report
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn a_loop_that_is_killed_again_and_again_ends_with_the_same_networks() {
    let folder = Folder::new();
    assert!(start(&folder, "whole", "2").contains("\ngeneration 2 elo "));
    assert_eq!(
        bytes(&folder, "whole/networks/0000.net"),
        fs::read("src/eval/weights/network.bin").unwrap()
    );
    assert!(folder.read("whole/progress.html").contains("<svg"));

    start(&folder, "killed", "0");
    let path = folder.path().join("killed");
    for (delay, cue) in [(30, "plays"), (150, "plays"), (0, "positions"), (0, "elo")] {
        let mut child = spawn(&["learn", path.to_str().unwrap()]);
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut lines = lines.map(Result::unwrap);
        assert!(lines.any(|line| line.contains(cue) || line.contains("elo")));
        std::thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(learn(&folder, "killed", &["--generations=1"]).0, 0);
    for name in ["networks/0002.net", "games/0002-1of1.games"] {
        assert!(
            bytes(&folder, &format!("killed/{name}")) == bytes(&folder, &format!("whole/{name}")),
            "{name}"
        );
    }
}

#[test]
fn the_games_of_shards_are_not_played_again() {
    let folder = Folder::new();
    start(&folder, "loop", "0");
    assert_eq!(learn(&folder, "loop", &["--shard=2/3"]).0, 0);
    assert_eq!(learn(&folder, "loop", &["--generations=1"]).0, 0);
    for (name, count) in [("2of3", 80), ("1of1", 160)] {
        let (_, totals) =
            folder.run(&["selfplay", "--totals", &format!("loop/games/0001-{name}.games")], "");
        assert!(totals.starts_with(&format!("games {count} ")), "{totals}");
    }
}

#[test]
fn the_oldest_files_give_way_to_the_cap_on_disk_use() {
    let folder = Folder::new();
    start(&folder, "loop", "1");
    folder.write(
        "loop/games/0000-old.games",
        fs::read("tests/formats/selfplay-1.games").unwrap().repeat(5000),
    );
    let (status, message) = learn(&folder, "loop", &["--disk=1", "--generations=1"]);
    assert!(status == 2 && message.contains("--disk"), "{message}");
    assert!(folder.path().join("loop/games/0000-old.games").exists());
    assert_eq!(learn(&folder, "loop", &["--disk=21", "--generations=1"]).0, 0);
    let files = walkdir::WalkDir::new(folder.path()).into_iter();
    assert!(files.map(|entry| entry.unwrap().metadata().unwrap().len()).sum::<u64>() < 21 << 20);
    assert!(!folder.path().join("loop/games/0000-old.games").exists());
}

#[test]
fn a_folder_of_version_1_goes_on() {
    let folder = Folder::new();
    let sample = std::path::Path::new("tests/formats/learn-1");
    for entry in walkdir::WalkDir::new(sample)
        .into_iter()
        .map(Result::unwrap)
        .filter(|it| it.path().is_file())
    {
        let name = entry.path().strip_prefix(sample).unwrap().to_str().unwrap();
        folder.write(&format!("loop/{name}"), fs::read(entry.path()).unwrap());
    }
    let (status, report) = learn(&folder, "loop", &["--generations=1"]);
    assert!(status == 0 && report.starts_with("generation 2 plays 240 games"), "{report}");
    let best = folder.path().join("loop/best.net");
    assert!(
        replies(&["--game=gomoku", "--weights", best.to_str().unwrap()], "go nodes 99")
            .starts_with("bestmove")
    );
}

#[test]
fn it_refuses_a_folder_of_other_files_and_a_game_without_a_network() {
    let folder = Folder::new();
    folder.write("mine/best.net", "precious");
    assert_eq!(learn(&folder, "mine", &["--generations=0"]).0, 2);
    assert_eq!(folder.read("mine/best.net"), "precious");
    let (status, message) = learn(&folder, "new", &["--game=6 7 4"]);
    assert!(status == 2 && message.contains("k = 5"), "{message}");
}
