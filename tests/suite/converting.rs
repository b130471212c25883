//! RenLib, PlayOK, RenjuNet and Yixin files, and `inarow convert`.

use std::fs;
use std::io::Write;

use inarow::{Collection, Color, Move, Record, RecordErrorKind, RecordFormat, Selection};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::outside_data::{data_path, table};
use crate::program::Folder;
use crate::reading::{read, text};

const LIB_HEADER: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
const SAMPLES: [&str; 7] = [
    "sample.lib",
    "sample.pgn",
    "sample.rif",
    "sample.sav",
    "sample.pos",
    "version-3.sgf",
    "version-2.psq",
];

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Record::from_bytes(bytes.as_ref(), Selection::default()).unwrap_err().to_string()
}

fn moves(record: &Record) -> String {
    text(record, RecordFormat::MoveString).trim().to_owned()
}

/// The SGF without its header and its line breaks.
fn tree(record: &Record) -> String {
    text(record, RecordFormat::Sgf)
        .split_once("KR[5]")
        .unwrap()
        .1
        .replace("\n;", ";")
        .replace("\n(", "(")
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_library_keeps_its_tree_comments_labels_and_marks() {
    let nodes = b"\x00\x08Title\x08a\r\nb]\0\x78\x00\x68\xd1\x00\x01A\0\x69\x89\x00\x01\xe5\xa4\xa9\xe5\x85\x83\0\0ok\0\0\x00\x60ol\xe4\0\x11\x43\x00\x01x\0";
    let record = read([LIB_HEADER, nodes].concat());
    let expected =
        "C[Title\na\nb\\]];B[hh]LB[hg:A][ig:ok][ab:x]MA[hg](;W[hg])(;W[ig]C[天元];B[]C[old]))\n";
    assert_eq!((tree(&record).as_str(), moves(&record).as_str()), (expected, "h8h7"));
    assert_eq!(tree(&read(record.to_bytes(RecordFormat::RenLib).unwrap())), expected);
    assert_eq!(moves(&read(b"\x78\x00\x68\x40")), "h8h7");
    // An illegal move in a library's first line only ends that line.
    assert_eq!(moves(&read(b"\x78\x00\x68\x00\x68\x40")), "h8h7");
}

#[test]
fn a_saved_library_opens_at_the_same_position() {
    for marked in
        ["KC[];B[hh](;W[aa])(;W[bb];B[cc])", ";B[hh](;W[aa])(;W[bb]KC[];B[cc])", ";B[];W[aa]", ""]
    {
        let record = read(format!("(;{marked})"));
        assert_eq!(tree(&read(record.to_bytes(RecordFormat::RenLib).unwrap())), tree(&record));
    }
}

#[test]
fn a_playok_name_that_looks_like_sgf_stays_a_name() {
    let record = read("[Black \"(;B[aa]\"]\n[White \"B\"]\n\n1. a1 a2 1-0");
    assert_eq!(moves(&record), "a15a14");
    assert_eq!(record.names[Color::Black].as_deref(), Some("(;B[aa]"));
}

#[test]
fn playok_names_and_results_go_by_seat() {
    for (tokens, line, black, result) in [
        ("1. a1 a2 2. a3 black 3. b1", "a15a14a13b15", "B", "W+"),
        ("1. a1 a2 2. a3 white 3. -- b1 4. -- b2", "a15a14a13b15b14", "A", "B+"),
        ("1. a1 a2 2. a3 a4 3. a5 -- 4. black b1", "a15a14a13a12a11b15", "A", "B+"),
        ("1. a1 a2 2. a3 a4 3. a5 -- 4. white --\r\n5.\r\nb1", "a15a14a13a12a11b15", "B", "W+"),
        ("1. a1 a2 2. pass a3", "a15a14 pass a13", "A", "B+"),
    ] {
        let record =
            read(format!("[Black \"A\"]\n[White \"B\"]\n[Date \"2026.01.02\"]\n\n{tokens} 1-0"));
        for record in [
            read(text(&record, RecordFormat::PlayOk)),
            read(text(&record, RecordFormat::Sgf)),
            record,
        ] {
            assert_eq!(
                (moves(&record).as_str(), record.names[Color::Black].as_deref()),
                (line, Some(black))
            );
            assert!(
                text(&record, RecordFormat::Sgf).contains(&format!("RE[{result}]DT[2026-01-02]")),
                "{tokens}"
            );
        }
    }
}

#[test]
fn the_same_game_is_read_from_every_source() {
    let rif = "<?xml version='1.0'?><database><games><game rule='7'><move>h8 h9\nh6</move></game></games></database>";
    for bytes in [
        &b"https://www.playok.com/p/?g=gm+h8h9h6i10#3\n"[..],
        b"playok.com/p/?g=gm%2Bh8h9h6",
        b"https://www.playok.com/p/?g=gm.W0V2ZW50ICI_Il0KCjEuIGg4IGg5IDIuIGg2",
        b"https://www.gomocalc.com/#/h8h9h6\r\n",
        "h8 \u{2013} h7 \u{2014} h10".as_bytes(),
        b"h8-h7 - h10",
        b"1. h8 -- h7 2. h10",
        rif.as_bytes(),
        &gzipped(rif.as_bytes()),
        b"15\r\n15\r\n3\r\n7 7\r\n6 7\r\n9 7",
        b"\x03por",
        b"Black wins\n(;B[hh];W[hg];B[hj])",
        b"(;B[hh];W[hg];B[hj];W[];B[tt])",
        b"1. h8_h7 2. h10 1/2-1/2",
        b"Piskvorky 15x15, 0:0, 0\n8,8,0\n8,7,0\n8,10,0\n15\n",
    ] {
        assert_eq!(moves(&read(bytes)), "h8h7h10", "{}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn a_pos_file_of_any_length_is_detected() {
    let mut game = inarow::Game::new("standard".parse().unwrap());
    while let Some(&cell) =
        game.legal_moves().get(game.moves().len().pow(2) * 7 % (225 - game.moves().len()).max(1))
    {
        game.play(cell).unwrap();
        let mut selection = Selection::default();
        selection.rule = Some(game.rules().rule());
        let bytes = Record::new(game.clone()).to_bytes(RecordFormat::Pos).unwrap();
        assert_eq!(Record::from_bytes(&bytes, selection).unwrap().game, game);
    }
    assert!(game.moves().len() > 40);
}

#[test]
fn piskvork_names_follow_the_starting_player() {
    let names = |header, trailer| {
        read(format!("Piskvorky 15x15, 11:11, {header}\n8,8,0\n{trailer}"))
            .names
            .map(Option::unwrap_or_default)
    };
    assert_eq!(names(0, "a.exe\nb.exe\n15"), ["a.exe", "b.exe"]);
    assert_eq!(names(1, "a.exe\nhomo-2\n0\n"), ["", "a.exe"]);
    assert_eq!(names(0, "homo-7,7\nhomo-Bo\n-1\n0,Renju\n"), ["7,7", "Bo"]);
}

#[test]
fn unreadable_files_are_reported_with_their_cause() {
    let deep = [LIB_HEADER, &[0; 6000]].concat();
    for (bytes, cause) in [
        (&b"\x04\x22\x4d\x18(;"[..], "Yixin .db"),
        (b"\x01\0\0\0\x03\0\0\0\0\x05\0", "Yixin .db"),
        (b"a.exe\nb.exe\n10,10,5\n", ".rec"),
        (b"Cup=[A,B,+,8889,,,]\n", ".bdt"),
        (b"808\n809\n909\n", ".ban"),
        (b"{[C5][A][B][1][2020][Cup];B(H,8);W(H,9)}", "Chinese"),
        (b"https://www.playok.com/p/?g=gm123", "only the game's id"),
        (&[LIB_HEADER, b"\x78\x00\x68"].concat(), "cut short at byte 22"),
        (&[LIB_HEADER, b"\x78\x00\xf1\x40"].concat(), "off the board at byte 22"),
        (&deep, "2000 deep"),
        (format!("<database>{}", "<a>".repeat(3000)).as_bytes(), "2000 deep"),
        (b"<database>\n<games>\n<game>", "line 3: the XML is damaged"),
        (b"[Event \"?\"]\n\n1. h8 oops", "line 3: expected a move such as h8, not 'oops'"),
        (b"15\n15\n2\n7 7\n", "as many moves"),
        (&gzipped(&vec![b' '; 65 << 20]), "more than 64 MB"),
    ] {
        assert!(refusal(bytes).contains(cause), "{cause}: {}", refusal(bytes));
    }
    let large = read([LIB_HEADER, &b"\x78\xc0".repeat(4_000_000), b"\x78\x40"].concat());
    assert_eq!(large.to_bytes(RecordFormat::Sgf), Err(inarow::FormatLimit::TooLarge));
    let wide = [LIB_HEADER, &b"\x78\xc0".repeat(15_000_001)].concat();
    let error = Record::from_bytes(&wide, Selection::default()).unwrap_err();
    assert_eq!(error.kind, RecordErrorKind::TooManyNodes { limit: 15_000_000 });
}

#[test]
fn games_too_large_to_load_together_are_not_saved() {
    let (folder, comment) = (tempfile::tempdir().unwrap(), "x".repeat(33 << 20));
    let record = read(format!("(;GM[4]SZ[15]C[{comment}];B[hh])"));
    let (path, records) = (folder.path().join("games.sgf"), [record.clone(), record]);
    inarow::files::save_records(&path, &records[..1], false).unwrap();
    let saved = std::fs::read(&path).unwrap();
    let error = inarow::files::save_records(&path, &records, false).unwrap_err();
    assert!(error.to_string().contains("use several files"), "{error}");
    assert!(std::fs::read(&path).unwrap() == saved);
}

#[test]
fn every_format_converts_to_every_other() {
    let (folder, extensions) =
        (Folder::new(), ["sgf", "lib", "psq", "txt", "pgn", "rif", "sav", "pos"]);
    folder.write("start", "h8h7h10i6");
    for from in extensions.map(|it| format!("a.{it}")) {
        assert_eq!(folder.run(&["convert", "start", &from], "").0, 0);
        for to in extensions.map(|it| format!("b.{it}")) {
            assert_eq!(folder.run(&["convert", &from, &to], "").0, 0);
            assert_eq!(
                moves(&read(fs::read(folder.path().join(&to)).unwrap())),
                "h8h7h10i6",
                "{from} {to}"
            );
        }
    }
}

#[test]
fn a_conversion_says_what_it_leaves_out_and_destroys_nothing() {
    let folder = Folder::new();
    folder.write(
        "a.sgf",
        "(;SZ[15]RU[renju]PB[A&B]EV[Cup]C[hi];B[hh](;W[aa])(;W[bb]))(;B[aa];W[aa];B[cc])(;RU[freestyle]SZ[15];B[bb])",
    );
    let convert = |arguments: &str| {
        folder.run(&Vec::from_iter(["convert"].into_iter().chain(arguments.split(' '))), "")
    };
    assert_eq!(
        convert("a.sgf b.lib"),
        (0, "games 1\nomitted names properties rule games\n".into())
    );
    assert_eq!(convert("a.sgf b.pos --number 3"), (0, "games 1\n".into()));
    let (status, output) = convert("a.sgf b.rif");
    assert!(
        status == 1
            && output.starts_with("games 2\nomitted variations comments\ninarow: a.sgf: game 2: "),
        "{output}"
    );
    assert_eq!(convert("b.rif c.txt --coords chess").0, 0);
    assert_eq!(folder.read("c.txt"), "h8a15\nb14\n");
    assert_eq!(read(folder.read("b.rif")).names[0].as_deref(), Some("A&B"));
    for (arguments, cause) in [
        ("a.sgf a.sgf", "is an input"),
        ("a.sgf a.db", "must end in"),
        ("c.txt d.lib --game=caro --moves 9", "not written"),
    ] {
        let (status, output) = convert(arguments);
        assert!(status == 2 && output.contains(cause), "{output}");
    }
}

#[test]
fn each_format_is_written_as_in_its_sample() {
    for name in SAMPLES {
        let sample = fs::read(format!("tests/records/{name}")).unwrap();
        let format = RecordFormat::from_extension(name.split_once('.').unwrap().1).unwrap();
        assert_eq!(read(&sample).to_bytes(format).unwrap(), sample, "{name}");
    }
}

#[test]
fn files_of_earlier_versions_read_as_they_did() {
    let sample = |name| fs::read(format!("tests/records/{name}")).unwrap();
    let sgf = read(sample("version-2.sgf")).to_bytes(RecordFormat::Sgf).unwrap();
    assert_eq!(sgf, sample("version-3.sgf"));
    // Version 1 of our PGN has a blank for a pass.
    let games = Collection::from_bytes(&sample("version-1.pgn"), Selection::default()).unwrap();
    let lines = Vec::from_iter(games.iter().map(|record| moves(&record.unwrap())));
    assert_eq!(lines, ["h8 pass i9j10", "h8h7c3i7 pass g9"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_that_loads_can_be_saved_and_reloaded(
        name in prop::sample::select(&SAMPLES[..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), any::<u8>(), 0..4), 1..4),
    ) {
        let mut bytes = fs::read(format!("tests/records/{name}")).unwrap();
        for (place, other, byte, kind) in damage {
            let (at, from) = (place.index(bytes.len()), other.index(bytes.len()));
            match kind {
                0 => bytes[at] = byte,
                1 => bytes[at] = bytes[from],
                2 => bytes.truncate(at + 1),
                _ => _ = bytes.splice(at..at, bytes[from..].iter().copied().take(byte.into()).collect::<Vec<_>>()),
            }
        }
        if let Ok(record) = Record::from_bytes(&bytes, Selection::default()) {
            let mut selection = Selection::default();
            selection.rule = Some(record.game.rules().rule());
            for format in [RecordFormat::Sgf, RecordFormat::RenLib, RecordFormat::PlayOk, RecordFormat::Rif, RecordFormat::Psq] {
                record.omissions(format);
                if let Ok(bytes) = record.to_bytes(format) {
                    let again = Record::from_bytes(&bytes, selection).unwrap().game;
                    prop_assert_eq!(again.history(), record.game.history());
                }
            }
        }
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn real_libraries_hold_what_is_expected() {
    for [name, format, holds, line, _, _] in table("libraries/expected.tsv") {
        let bytes = fs::read(data_path(&format!("libraries/{name}"))).unwrap();
        let count = |key: &str| {
            holds.split(' ').find_map(|it| it.strip_prefix(key)).unwrap().parse::<usize>().unwrap()
        };
        let record = read(&bytes);
        assert_eq!(moves(&record), line, "{name}");
        if format.starts_with("RenLib") {
            let sgf = text(&record, RecordFormat::Sgf);
            let labels = sgf
                .split("LB[")
                .skip(1)
                .map(|rest| rest.split([';', '(']).next().unwrap().matches(':').count());
            let found = [
                sgf.matches(";B[").count() + sgf.matches(";W[").count(),
                sgf.matches("]C[").count(),
                labels.sum(),
            ];
            assert_eq!(found, ["nodes=", "comments=", "labels="].map(count), "{name}");
            assert_eq!(
                text(&read(read(&sgf).to_bytes(RecordFormat::RenLib).unwrap()), RecordFormat::Sgf),
                sgf
            );
            assert!(sgf.contains("欢迎") == name.contains("gbk"));
            let again = record.to_bytes(RecordFormat::RenLib).unwrap();
            let has_gbk = again.windows(4).any(|bytes| bytes == b"\xbb\xb6\xd3\xad");
            assert_eq!((has_gbk, sgf.contains("RU[")), (name.contains("gbk"), false), "{name}");
        } else {
            let game = |number| {
                let mut selection = Selection::default();
                selection.game = Some(number);
                Record::from_bytes(&bytes, selection).unwrap().game
            };
            let games = Vec::from_iter((1..=count("games=")).map(game));
            let stones = games.iter().map(|game| game.moves().len()).sum();
            let fives = games.iter().filter(|game| game.outcome().is_some()).count();
            assert_eq!([stones, fives], ["stones=", "games-ending-in-five="].map(count), "{name}");
            let moves = games.iter().flat_map(|game| game.history());
            assert_eq!(
                moves.filter(|&&played| played == Move::Pass).count(),
                count("passes="),
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn reported_records_load_correctly() {
    let folder = Folder::new();
    for (name, coords, expected) in [
        ("rule-classic.sgf", "names", "game 15 15 5 renju"),
        ("rule-swap5-free.sgf", "names", "game 15 15 5 renju"),
        ("rule-gomoku-pro.sgf", "names", "game 15 15 5 standard"),
        ("pass-ends-game.sgf", "names", "moves h8 h7 h10 i6\nturn black\nresult ongoing"),
        ("playok-moves-only.txt", "names", "moves h3 i3 j3 h4 g6 i4 i5 g5\n"),
        ("playok-link.txt", "names", "moves n12 m14 k14 k11 k9 j10\n"),
        ("result-at-end.txt", "names", "moves h8 g8 i7 g9\n"),
        ("underscores.txt", "names", "moves h8 i9 i7 g9 j7 k7\n"),
        ("yixin.sav", "names", "moves h8 h7 h10 i6\n"),
        ("yixin.pos", "names", "moves h8 h7 h10 i6\n"),
        ("renjunet.rif", "names", "moves h8 h7 h10 i6\n"),
        ("renjunet.rif", "names", "game 15 15 5 renju"),
        ("mirrored.txt", "chess", ";B[hh];W[hg];B[hj];W[if])"),
        ("piskvork-tournament.psq", "names", "result black wins"),
        ("piskvork-tournament.psq", "names", "PB[pbrain-a.exe]"),
        ("latin1-names.sgf", "names", "PB[Sööt]PW[Größe]"),
    ] {
        folder.write("f", fs::read(data_path(&format!("reported/{name}"))).unwrap());
        let (_, output) = folder.run(
            &["--strict", "--game=gomoku", "--coords", coords],
            "load f\nstatus\nsave a.sgf\n",
        );
        assert!((output.clone() + &folder.read("a.sgf")).contains(expected), "{name}: {output}");
    }
}
