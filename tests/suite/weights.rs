//! The flag `--weights`.

use std::fs;

use crate::program::{Folder, replies};

const NETWORK: &str = "tests/formats/network-1.bin";
const TABLES: &str = "tests/formats/weights-1.bin";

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
            (changed(3, 4), "version 4, which needs a newer inarow"),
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
