//! `inarow verify` accepts what the solver writes, and nothing that is false.

use std::collections::HashMap;
use std::fs;

use inarow::{Cell, Color, Engine, Game, Level, Limits, Position, Rule, Rules, Seed};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::minimax::{minimax, nearly_full, outcome, setup};
use crate::program::{Folder, Live};
use crate::proof_file::*;
use crate::solving::ask;

struct Bench {
    folder: Folder,
    engine: Live,
}

impl Bench {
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

    /// Whether a certificate was written, which must then verify.
    fn round_trip(&mut self, game: &Game, words: &str) -> bool {
        let Some((value, file)) = self.prove(game, words) else { return false };
        let claim = self.verify(&file).unwrap_or_else(|why| panic!("{why}{}", setup(game)));
        let told = claim.replace("game", "newgame").replace("board", "setup").replace("\nturn", "");
        assert_eq!(told, format!("{}{value}\n", setup(game)));
        true
    }
}

#[test]
fn certificates_of_crowded_positions_verify() {
    let mut bench = Bench::new();
    for &rule in Rule::ALL {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(rule as u64);
        for most_empty in (0..200).map(|index| 4 + index % 22) {
            assert!(bench.round_trip(&nearly_full(&mut random, rule, most_empty), ""));
        }
    }
}

#[test]
fn certificates_of_open_positions_verify() {
    let (mut bench, mut player) = (Bench::new(), Engine::new());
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
                game.outcome().is_none() && bench.round_trip(game, &format!("{words} nodes 60000"))
            };
            assert_eq!((0..200).filter(&mut is_proven).take(4).count(), 4, "{rules} {words}");
        }
    }
}

#[test]
fn certificates_of_wins_that_need_quiet_moves_verify() {
    let mut bench = Bench::new();
    for (rule, threads) in [(Rule::Freestyle, 1), (Rule::Standard, 2), (Rule::Renju, 1)] {
        let mut game = Game::new(Rules::new(11, 11, 5, rule).unwrap());
        for (row, col) in [(5, 5), (0, 0), (4, 4), (0, 10)] {
            game.play(Cell::new(row, col).unwrap()).unwrap();
        }
        assert_eq!(ask(&mut bench.engine, &game, "solve threats nodes 50000")[0], "value unknown");
        bench.engine.ask(&format!("set threads {threads}"));
        assert!(bench.round_trip(&game, "nodes 4000000"), "{rule}");
    }
}

#[test]
fn certificates_of_empty_boards_verify_even_from_a_table_that_forgets() {
    let mut bench = Bench::new();
    bench.engine.ask("set hash 1");
    let games = [(7, 7, 5, Rule::Freestyle), (7, 4, 4, Rule::Freestyle), (6, 5, 4, Rule::Caro)];
    let more = [(5, 5, 4, Rule::Standard), (4, 5, 5, Rule::Renju), (32, 32, 32, Rule::CaroExact)];
    for (rows, cols, k, rule) in games.into_iter().chain(more) {
        assert!(bench.round_trip(&Game::new(Rules::new(rows, cols, k, rule).unwrap()), ""));
    }
}

#[test]
fn certificates_of_each_version_verify_and_any_damage_to_one_shows() {
    let bench = Bench::new();
    let sample = |name: &str| fs::read(format!("tests/formats/proof-{name}.bin")).unwrap();
    let claim = "game 4 4 4 freestyle\nboard ..../..../..../....\nturn black\nvalue draw\n";
    for file in [sample("1"), sample("2")] {
        assert_eq!(bench.verify(&file).unwrap(), claim);
        for index in 0..file.len() {
            let mut flipped = file.clone();
            flipped[index] ^= 1 << (index % 8);
            assert!(bench.verify(&flipped).is_err() && bench.verify(&file[..index]).is_err());
        }
        assert!(bench.verify(&[&file[..], b"\n"].concat()).is_err());
    }
    let wins = ["1-win", "1-standard-win", "2-zones"].map(|name| (name, "black wins"));
    for (name, value) in [("1-standard", "draw")].into_iter().chain(wins) {
        assert!(bench.verify(&sample(name)).unwrap().ends_with(&format!("value {value}\n")));
    }
    assert!(bench.verify(b"inarow proof 4\nmore").unwrap_err().contains("version"));
    assert!(bench.verify(b"(;GM[4])").unwrap_err().contains("not a certificate"));
    assert_eq!(bench.folder.run(&["verify", "missing"], "").0, 1);
}

#[test]
fn a_large_certificate_is_written_and_checked_in_parts() {
    let mut bench = Bench::new();
    let drawn = Game::new(Rules::new(9, 6, 5, Rule::Freestyle).unwrap());
    // Which of these proofs is large depends on the search that suggests its moves.
    let won = ["a1", "a3", "a5", "a8", "b2", "b5"].map(|reply| {
        let mut game = Game::new(Rules::gomoku(Rule::Freestyle));
        ["h8", reply].into_iter().for_each(|cell| game.play(cell.parse().unwrap()).unwrap());
        game
    });
    for (games, [threads, hash], wrong, reason) in
        [(&[drawn][..], [3, 8], POTENTIAL, "too high"), (&won, [1, 12], SEEN, "not been proven")]
    {
        bench.engine.ask(&format!("set threads {threads}"));
        bench.engine.ask(&format!("set hash {hash}"));
        let mut proofs = games.iter().map(|game| bench.prove(game, "nodes 40000000").unwrap());
        let (value, file) =
            proofs.find(|(_, file)| unseal(file).len() > 1).expect("a proof has several parts");
        assert!(bench.verify(&file).unwrap().ends_with(&format!("{value}\n")));
        let mut parts = unseal(&file);
        *parts.last_mut().unwrap() = vec![wrong];
        let why = bench.verify(&seal(&parts)).unwrap_err();
        assert!(why.contains("after ") && why.contains(reason), "{why}");
    }
}

#[test]
fn each_part_must_be_there_and_serve_once() {
    let bench = Bench::new();
    // On a row of three, either side needs them all.
    let verify = |first: &[u8], later: &[&[u8]]| {
        let claim = [&[1, 3, 3, 0, 0, 2, 0, 0, 0], first].concat();
        bench.verify(&seal(&Vec::from_iter([&claim[..]].iter().chain(later).map(|it| it.to_vec()))))
    };
    let refuses = |first: &[u8], later: &[&[u8]], reason: &str| {
        let why = verify(first, later).unwrap_err();
        assert!(why.contains(reason), "{first:?} {later:?}: {why}");
    };
    verify(&[PART, 2, PART, 1], &[&[PART, 3], &[POTENTIAL], &[POTENTIAL]]).unwrap();
    refuses(&[PART, 1, POTENTIAL], &[], "invalid part");
    refuses(&[PART, 0, POTENTIAL], &[], "invalid part");
    refuses(&[PART, 1, POTENTIAL], &[&[PART, 1]], "invalid part");
    refuses(&[PART, 1, PART, 1], &[&[POTENTIAL]], "invalid part");
    refuses(&[POTENTIAL, POTENTIAL], &[&[POTENTIAL]], "more data");
    refuses(&[PART, 1, POTENTIAL], &[&[POTENTIAL, POTENTIAL]], "more data");
    refuses(&[REMEMBER, PART, 1, POTENTIAL], &[&[SEEN]], "not been proven");
    refuses(&[POTENTIAL, PART, 1], &[&[STEAL]], "by stealing");
}

/// The position that `verify` has printed, and the line of its value.
fn parse_claim(claim: &str) -> (Game, &str) {
    let lines: Vec<&str> = claim.lines().collect();
    let words: Vec<&str> = lines[0].split(' ').collect();
    let [rows, cols, k] = [1, 2, 3].map(|index| words[index].parse().unwrap());
    let rules = Rules::new(rows, cols, k, words[4].parse().unwrap()).unwrap();
    let mut position = Position::new(rules);
    let symbols = lines[1]["board ".len()..].chars().filter(|&symbol| symbol != '/');
    for (cell, symbol) in rules.cells().zip(symbols) {
        position.set_stone(cell, "xo".find(symbol).map(|it| [Color::Black, Color::White][it]));
    }
    position.set_turn(if lines[2] == "turn black" { Color::Black } else { Color::White });
    (Game::from_position(position).unwrap(), lines[3])
}

/// The checksum is made right again, so only the logic stands in the way.
#[test]
fn a_mutated_certificate_is_rejected_unless_it_is_still_true() {
    let (mut bench, mut random) = (Bench::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut counts = [0; 2];
    for &rule in Rule::ALL.iter().cycle().take(200) {
        let body = loop {
            let game = nearly_full(&mut random, rule, 9);
            let body = unseal(&bench.prove(&game, "").unwrap().1).remove(0);
            if body.len() > VALUE + game.rules().cells().count() + 6 {
                break body;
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
            let verdict = bench.verify(&seal(&[mutant.clone()]));
            counts[usize::from(verdict.is_ok())] += 1;
            if let Ok(claim) = verdict {
                let (mut game, value) = parse_claim(&claim);
                let truth =
                    outcome(minimax(&mut game, &mut HashMap::new()), game.position().turn());
                assert_eq!(value, format!("value {truth}"), "{mutant:?}");
            }
        }
    }
    assert!(counts[0] > 1500 && counts[1] > 100, "rejected and accepted: {counts:?}");
}

#[test]
fn each_argument_is_refused_where_it_is_unsound() {
    let bench = Bench::new();
    let refuses = |head: [u8; 6], board: &str, steps: &[u8], reason: &str| {
        let stones = board.chars().filter_map(|symbol| ".xo".find(symbol)).map(|it| it as u8);
        let body: Vec<u8> = head.into_iter().chain(stones).chain(steps.iter().copied()).collect();
        let why = bench.verify(&seal_version_1(&body)).unwrap_err();
        assert!(why.contains(reason), "{head:?} {board} {steps:?}: {why}");
    };
    let [black_wins, draw] = [0, 2];
    let [freestyle, standard, renju] = [0, 1, 2];
    let row = |cols, k, rule, value| [1, cols, k, rule, 0, value];

    refuses(row(3, 3, standard, draw), "...", &[BLOCK, POTENTIAL, STEAL], "by stealing");
    refuses(row(4, 3, freestyle, draw), "x...", &[POTENTIAL, STEAL], "by stealing");
    refuses(row(3, 2, freestyle, draw), "...", &[STEAL], "by stealing");
    refuses(row(3, 2, freestyle, draw), "...", &[POTENTIAL], "potential is too high");
    refuses(row(3, 3, freestyle, black_wins), "...", &[POTENTIAL], "by potential");
    refuses(row(3, 3, standard, draw), "...", &[POTENTIAL], "by potential");
    refuses(row(5, 5, renju, draw), ".....", &[BLOCK, POTENTIAL, BLOCK], "by blocking");
    refuses(row(3, 2, freestyle, black_wins), "...", &[BLOCK], "by blocking");
    refuses(row(3, 2, freestyle, draw), "...", &[PAIRS, 2, 0, 1, 1, 2], "b1 is in two pairs");
    refuses(row(3, 2, freestyle, draw), "...", &[PAIRS, 1, 0, 1], "through b1 holds no pair");
    refuses(row(3, 2, freestyle, draw), "...", &[SPLIT, 0, POTENTIAL], "too high");
    refuses([1, 3, 2, freestyle, 1, draw], "...", &[SPLIT, 0], "white is to move");
    refuses(row(3, 2, freestyle, draw), "...", &[REMEMBER, SEEN], "not been proven");
    refuses(row(3, 2, standard, draw), "...", &[STUCK], "still has a legal move");
    refuses(row(3, 2, standard, draw), "...", &[REPLIES, 0], "a1 is not covered");
    refuses(row(3, 2, freestyle, draw), "...", &[MOVE, 1], "black is to move");
    refuses(row(3, 2, freestyle, draw), "x..", &[REPLIES, 1, 1], "the reply b1 wins");
    refuses(
        row(3, 2, freestyle, black_wins),
        "...",
        &[MOVE, 0, REPLIES, 0],
        "after a1, the reply b1",
    );
    refuses(row(3, 2, freestyle, black_wins), ".o.", &[MOVE, 1], "b1 is not a legal move");
    refuses(row(2, 2, standard, black_wins), "o.", &[MOVE, 1, REPLIES, 0], "drawn, not won");
    refuses(row(2, 2, freestyle, black_wins), "o.", &[MOVE, 1, REPLIES, 0], "drawn, not won");
    refuses(row(7, 5, renju, black_wins), "xxx.xx.", &[MOVE, 3], "d1 is not a legal move");
    refuses(row(3, 2, freestyle, black_wins), "oo.", &[MOVE, 2], "already over");
    refuses(row(3, 2, freestyle, black_wins), "x..", &[MOVE, 1, SEEN], "more data");
    refuses(row(3, 2, freestyle, black_wins), "...", &[MOVE, 1], "is incomplete");
    refuses(row(3, 2, freestyle, draw), "...", &vec![REMEMBER; 1 << 20], "nested more than");
    refuses(row(3, 3, freestyle, draw), "...", &[FORGET, POTENTIAL, STEAL], "invalid step");
}
