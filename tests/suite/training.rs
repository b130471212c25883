//! `inarow selfplay` and `inarow train`.

use std::fs;

use crate::cases;
use crate::program::{Folder, replies};

fn selfplay(folder: &Folder, file: &str, arguments: &[&str]) -> (i32, String) {
    let run = [
        "selfplay",
        file,
        &format!("--games={}", cases(60)),
        "--nodes=150",
        "--game=9 9 5 renju",
        "--game=8 10 5 renju",
    ];
    folder.run(&[&run, arguments].concat(), "")
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn a_killed_run_goes_on_to_the_same_file() {
    let folder = Folder::new();
    let whole = selfplay(&folder, "whole", &[]);
    assert!(whole.1.starts_with(&format!("games {} ", cases(60))), "{whole:?}");
    let file = bytes(&folder, "whole");
    for cut in [2, 20, file.len() / 2, file.len() - 1] {
        folder.write("cut", &file[..cut]);
        assert_eq!(selfplay(&folder, "cut", &[]), whole);
        assert_eq!(bytes(&folder, "cut"), file);
    }
}

#[test]
fn every_whole_game_is_read_when_a_killed_run_is_joined_to_another() {
    let folder = Folder::new();
    let sample = fs::read("tests/formats/selfplay-1.games").unwrap();
    let (_, run) = selfplay(&folder, "run", &["--shard=1/60"]);
    assert!(run.starts_with("games 1 "), "{run}");
    let record = bytes(&folder, "run");
    let totals = |parts: &[&[u8]]| {
        folder.write("joined", parts.concat());
        folder.run(&["selfplay", "--totals", "joined"], "")
    };
    let (_, whole) = totals(&[&sample]);
    let cut_at = |offset| {
        format!("inarow: joined: the record at byte {offset} was cut short, and is left out\n")
    };
    for cut in (1..record.len()).map(|length| &record[..length]) {
        assert_eq!(totals(&[cut, &sample]), (0, whole.clone() + &cut_at(0)));
        assert_eq!(totals(&[&sample, cut]), (0, whole.clone() + &cut_at(sample.len())));
    }
    let twice = whole + &cut_at(0) + &cut_at(20);
    assert_eq!(totals(&[&record[..20], &record[..30], &sample]), (0, twice));
    assert!(selfplay(&folder, "joined", &[]).1.starts_with(&format!("games {} ", cases(60) + 6)));
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_alone() {
    let folder = Folder::new();
    let sample = fs::read("tests/formats/selfplay-1.games").unwrap();
    for place in (0..sample.len()).step_by(37).chain(1..8) {
        let mut damaged = sample.clone();
        damaged[place] ^= 0x40;
        folder.write("damaged", &damaged);
        let (status, output) = selfplay(&folder, "damaged", &[]);
        assert!(status == 2 && output.contains("damaged: the record at byte"), "{place}: {output}");
        assert_eq!(bytes(&folder, "damaged"), damaged);
    }
}

#[test]
fn shards_give_the_same_totals_and_weights_as_one_run() {
    let folder = Folder::new();
    let whole = selfplay(&folder, "whole", &[]);
    selfplay(&folder, "1", &["--shard=1/2", "--concurrency=2"]);
    selfplay(&folder, "2", &["--shard=2/2"]);
    folder.write("joined", [bytes(&folder, "2"), bytes(&folder, "1")].concat());
    assert_eq!(folder.run(&["selfplay", "--totals", "1", "2", "whole"], ""), whole);
    assert_ne!(folder.run(&["selfplay", "--totals", "1"], ""), whole);

    let (status, report) = folder.run(&["train", "whole", "--out=a", "--epochs=12"], "");
    assert_eq!(
        (status, report.clone()),
        folder.run(&["train", "joined", "--out=b", "--epochs=12"], "")
    );
    assert_eq!(bytes(&folder, "a"), bytes(&folder, "b"));
    let validation = |epoch: &str| -> f64 {
        let line = report
            .lines()
            .find(|line| line.starts_with(&format!("policy epoch {epoch} ")))
            .unwrap();
        line.rsplit(' ').next().unwrap().parse().unwrap()
    };
    assert!(validation("12") < validation("1"), "{report}");
}

#[test]
fn games_of_version_1_open() {
    assert_eq!(
        replies(&["selfplay", "--totals", "tests/formats/selfplay-1.games"], ""),
        "games 6 black 1 white 3 drawn 2 positions 133\n"
    );
}
