//! `inarow verify` accepts what the solver writes, and nothing that is false.

use std::collections::HashMap;
use std::fs;

use inarow::{Cell, Engine, Game, Level, Limits, Rule, Rules, Seed};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases;
use crate::minimax::{minimax, nearly_full, outcome, setup};
use crate::program::{Folder, Live};
use crate::proof_file::*;
use crate::solving::ask;

struct Harness {
    folder: Folder,
    engine: Live,
}

impl Harness {
    fn new() -> Self {
        Self { folder: Folder::new(), engine: Live::start(&[]) }
    }

    /// The `value` line and the certificate, if `solve` with these words writes one.
    fn prove(&mut self, game: &Game, words: &str) -> Option<(String, Vec<u8>)> {
        let path = self.folder.path().join("made");
        let command = format!("solve {words} proof \"{}\"", path.display());
        let mut reply = ask(&mut self.engine, game, &command);
        let is_unwritten = reply.iter().any(|line| line == "proof unwritten limit");
        let (value, file) = (reply.remove(0), fs::read(&path).ok());
        assert_eq!(file.is_none(), value == "value unknown" || is_unwritten);
        file.inspect(|_| fs::remove_file(&path).unwrap()).map(|file| (value, file))
    }

    /// What `verify` prints if it accepts `file`, or else why it does not.
    fn verify(&self, file: &[u8]) -> Result<String, String> {
        self.folder.write("proof", file);
        match self.folder.run(&["verify", "proof"], "") {
            (0, claim) => Ok(claim),
            (1, reason) => Err(reason),
            crash => panic!("{crash:?}"),
        }
    }

    /// Solves `game`, and returns whether a certificate was written. If so, it must verify.
    fn round_trip(&mut self, game: &Game, words: &str) -> bool {
        let Some((value, file)) = self.prove(game, words) else { return false };
        let claim = self.verify(&file).unwrap_or_else(|why| panic!("{why}{}", setup(game)));
        let printed =
            claim.replace("game", "newgame").replace("board", "setup").replace("\nturn", "");
        assert_eq!(printed, format!("{}{value}\n", setup(game)));
        true
    }
}

#[test]
fn certificates_of_crowded_positions_verify() {
    let mut harness = Harness::new();
    for &rule in Rule::ALL {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(rule as u64);
        for most_empty in (0..cases(200)).map(|index| 4 + index % 22) {
            assert!(harness.round_trip(&nearly_full(&mut random, rule, most_empty), ""));
        }
    }
}

#[test]
fn certificates_of_open_positions_verify() {
    let (mut harness, mut player) = (Harness::new(), Engine::new());
    player.set_level(Level::Neighbour);
    for &rule in Rule::ALL {
        for (rows, cols, k, words) in [
            (15, 15, 5, "threats"),
            (15, 15, 5, "fours"),
            (7, 6, 5, ""),
            (9, 9, 5, ""),
            (17, 17, 12, ""),
        ] {
            let Ok(rules) = Rules::new(rows, cols, k, rule) else { continue };
            let mut is_proven = |&seed: &u64| {
                player.set_seed(Seed::Fixed(seed));
                player.new_game(rules);
                let moves = (0..14 + seed % 12).map(|_| player.go(&Limits::default(), &mut ()));
                moves.for_each(drop);
                let game = player.game().unwrap();
                game.outcome().is_none()
                    && harness.round_trip(game, &format!("{words} nodes 60000"))
            };
            assert_eq!((0..200).filter(&mut is_proven).take(4).count(), 4, "{rules} {words}");
        }
    }
}

#[test]
fn certificates_of_wins_that_need_quiet_moves_verify() {
    let mut harness = Harness::new();
    for (rule, threads) in
        [(Rule::Freestyle, 1), (Rule::Standard, 2), (Rule::Renju, 1), (Rule::Caro, 3)]
    {
        let mut game = Game::new(Rules::new(11, 11, 5, rule).unwrap());
        for (row, col) in [(5, 5), (0, 0), (4, 4), (0, 10)] {
            game.play(Cell::new(row, col).unwrap()).unwrap();
        }
        assert_eq!(
            ask(&mut harness.engine, &game, "solve threats nodes 50000")[0],
            "value unknown"
        );
        harness.engine.ask(&format!("set threads {threads}"));
        assert!(harness.round_trip(&game, "nodes 4000000"), "{rule}");
    }
}

#[test]
fn certificates_of_empty_boards_verify_even_when_the_table_is_too_small() {
    let mut harness = Harness::new();
    harness.engine.ask("set hash 1");
    let games = [(7, 7, 5, Rule::Freestyle), (7, 4, 4, Rule::Freestyle), (6, 5, 4, Rule::Caro)];
    let more = [(5, 5, 4, Rule::Standard), (4, 5, 5, Rule::Renju), (32, 32, 32, Rule::CaroExact)];
    for (rows, cols, k, rule) in games.into_iter().chain(more) {
        assert!(harness.round_trip(&Game::new(Rules::new(rows, cols, k, rule).unwrap()), ""));
    }
}

#[test]
fn certificates_of_each_version_verify_and_any_damage_is_detected() {
    let harness = Harness::new();
    let sample = |name: &str| fs::read(format!("tests/formats/proof-{name}.bin")).unwrap();
    let claim = "game 4 4 4 freestyle\nboard ..../..../..../....\nturn black\nvalue draw\n";
    for file in [sample("1"), sample("2")] {
        assert_eq!(harness.verify(&file).unwrap(), claim);
        for index in 0..file.len() {
            let mut flipped = file.clone();
            flipped[index] ^= 1 << (index % 8);
            assert!(harness.verify(&flipped).is_err() && harness.verify(&file[..index]).is_err());
        }
        assert!(harness.verify(&[&file[..], b"\n"].concat()).is_err());
    }
    let wins = [
        "1-win",
        "1-standard-win",
        "2-zones",
        "2-covers",
        "2-standard-zones",
        "2-caro-win",
        "3-win",
        "4-lemmas",
    ]
    .map(|name| (name, "black wins"));
    for (name, value) in [("1-standard", "draw")].into_iter().chain(wins) {
        assert!(harness.verify(&sample(name)).unwrap().ends_with(&format!("value {value}\n")));
    }
    assert!(harness.verify(b"inarow proof 5\nmore").unwrap_err().contains("version"));
    assert!(harness.verify(b"(;GM[4])").unwrap_err().contains("not a certificate"));
    assert_eq!(harness.folder.run(&["verify", "missing"], "").0, 1);
}

#[test]
fn a_large_proof_of_a_draw_is_written_and_checked_in_parts() {
    let mut harness = Harness::new();
    harness.engine.ask("set threads 3");
    harness.engine.ask("set hash 8");
    // The number of parts depends on the threads' timing, so a smaller game may get only one.
    let drawn = Game::new(Rules::new(8, 7, 5, Rule::Freestyle).unwrap());
    let (_, file) = harness.prove(&drawn, "nodes 40000000").unwrap();
    assert!(harness.verify(&file).unwrap().ends_with("value draw\n"));
    let mut parts = unseal(&file);
    assert!(parts.len() > 1);
    *parts.last_mut().unwrap() = vec![POTENTIAL];
    let why = harness.verify(&seal(2, &parts)).unwrap_err();
    assert!(why.contains("after ") && why.contains("too high"), "{why}");
}

/// With 1 MB, the library holds a small part of the lemmas at a time.
#[test]
fn lemmas_keep_a_large_proof_small_and_a_full_library_only_loses_that() {
    let (mut harness, mut game) = (Harness::new(), Game::new(Rules::gomoku(Rule::Freestyle)));
    ["h8", "a1"].into_iter().for_each(|cell| game.play(cell.parse().unwrap()).unwrap());
    let sizes = [32, 1].map(|hash| {
        harness.engine.ask(&format!("set hash {hash}"));
        let (_, file) = harness.prove(&game, "nodes 40000000").unwrap();
        assert!(harness.verify(&file).unwrap().ends_with("value black wins\n"));
        file.len()
    });
    assert!(sizes[0] < 70_000 && sizes[0] < sizes[1], "{sizes:?}");
}

/// The checksum is recomputed after each mutation, so only the checker's logic can reject it.
#[test]
fn a_mutated_certificate_is_rejected_unless_it_is_still_true() {
    let (mut harness, mut random) = (Harness::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut counts = [0; 2];
    for &rule in Rule::ALL.iter().cycle().take(200) {
        let (version, body) = loop {
            let game = nearly_full(&mut random, rule, 9);
            let (_, file) = harness.prove(&game, "").unwrap();
            let body = unseal(&file).remove(0);
            if body.len() > VALUE + game.rules().cells().count() + 6 {
                break (file["inarow proof ".len()] - b'0', body);
            }
        };
        for round in 0..16 {
            let (mut mutant, place) = (body.clone(), random.random_range(2..body.len()));
            match round {
                0 | 1 => mutant[VALUE] = (body[VALUE] + 1 + round) % 3,
                2 => mutant[VALUE - 1] ^= 1,
                3 => mutant[VALUE - 2] = random.random_range(0..5),
                4 | 5 => drop(mutant.remove(place)),
                6..12 => mutant[place] = random.random_range(0..3),
                _ => mutant[place] = random.random_range(0..30),
            }
            let verdict = check_version(version, &[mutant.clone()]);
            counts[usize::from(verdict.is_ok())] += 1;
            if let Ok(claim) = verdict {
                let mut game = Game::from_position(claim.position).unwrap();
                let truth =
                    outcome(minimax(&mut game, &mut HashMap::new()), game.position().turn());
                assert_eq!(claim.value, truth, "{mutant:?}");
            }
        }
    }
    assert!(counts[0] > 1500 && counts[1] > 100, "rejected and accepted: {counts:?}");
}
