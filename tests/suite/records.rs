//! `load` and `save`.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::outside_data::{data_path, table};
use crate::program::{Folder, replies};

/// The replies to `script` that are neither a bare `ok` nor a note.
fn run(folder: &Folder, script: &str) -> String {
    let (status, output) = folder.run(&["--coords=names"], script);
    assert_eq!(status, 0, "{output}");
    output
        .split_inclusive('\n')
        .filter(|&line| line != "ok\n" && !line.starts_with("note "))
        .collect()
}

/// The game and the moves after loading `contents` with `options`, or else the error.
fn loaded(contents: impl AsRef<[u8]>, options: &str) -> String {
    let folder = Folder::new();
    folder.write("f", contents);
    let output = run(&folder, &format!("load f {options}\nstatus\n"));
    match output.lines().collect::<Vec<_>>()[..] {
        [game, _, moves, _, _] => format!("{game}, {moves}"),
        [error, _] => error.to_owned(),
        _ => panic!("{output}"),
    }
}

#[test]
fn line_endings_boms_and_loose_syntax_are_accepted() {
    for text in [
        "h8i9j10",
        "# an opening\n1. H8, I9\n2. J10\n",
        "\n Piskvorky 15x15, 11:11, 0\n8,8,0\n\n9, 9, 20 \n10,10\n3D.zip\nB\n-1\n1,Fastgame\n2\n\u{1a}",
        "(;B[hh];W[ii];B[jj])",
        "Title\n( ;GM[1] SiZe [15]C[(;B[aa\\])\\\\];;Black[hh]\n(;W[ii](;b[jj])(;B[zz]))(;W[aa]))",
    ] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved =
            [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")];
        for bytes in saved.map(String::into_bytes).into_iter().chain([text.into(), utf16]) {
            assert_eq!(loaded(bytes, ""), "game 15 15 5 freestyle, moves h8 i9 j10", "{text}");
        }
    }
}

#[test]
fn rectangles_are_width_first() {
    for text in ["Piskvorky 7x5, 11:11, 0\n7,2,0\n", "(;SZ[7:5];B[gb])"] {
        assert_eq!(loaded(text, ""), "game 5 7 5 freestyle, moves g2");
    }
}

#[test]
fn the_rule_comes_from_the_command_then_the_file_then_the_current_game() {
    let folder = Folder::new();
    for (text, given, expected) in [
        ("(;RU[Soosyrv-8])", "", "15 15 5 renju"),
        ("(;RU[9])", "", "15 15 5 caro-exact"),
        ("(;RU[Renju])", "freestyle", "15 15 5 freestyle"),
        ("(;RU[Japanese])", "", "15 15 5 caro"),
        ("Piskvorky 20x20, 11:11, 0\n-1\n2,Standard2\n", "", "20 20 5 standard"),
        ("Piskvorky 20x20, 11:11, 0\n", "", "20 20 5 caro"),
        ("a1", "", "6 7 4 caro"),
        ("a1", "STANDARD", "6 7 4 standard"),
    ] {
        folder.write("f", text);
        let output = run(&folder, &format!("newgame 6 7 4 caro\nload f {given}\nstatus\n"));
        assert!(output.starts_with(&format!("game {expected}\n")), "{text}: {output}");
    }
}

#[test]
fn a_game_and_its_first_moves_can_be_picked() {
    for text in ["(;B[aa](;W[bb])(;W[cc]))\n(;B[hh];W[ii];B[ii])", "a1b2\nh8i9i9\n"] {
        assert!(loaded(text, "game 2 moves 2").ends_with("moves h8 i9"));
        assert!(loaded(text, "game 1").ends_with("moves a1 b2"));
        assert!(loaded(text, "game 3").ends_with("there is no game 3; the file holds 2"));
        assert!(loaded(text, "game 1 moves 3").ends_with("only 2 moves"));
    }
}

#[test]
fn a_bad_file_is_named_with_its_line_and_cause_and_changes_nothing() {
    let folder = Folder::new();
    let start = "newgame 3 3 3\nmove b2\n";
    let status = run(&folder, &format!("{start}status\n"));
    let nested = "(;".repeat(100_000);
    for (text, line, cause) in [
        ("Piskvorky 15x15\r\n8,8,0\r\n8,x,0\r\n9,9,0\r\nA\r\nB\r\n", 3, "'moves 1' loads"),
        ("(;SZ[9]\r;B[aa]\r;W[kk];B[bb])", 3, "off the board"),
        ("Piskvorky 15x15\n8,8,0\noops\n9,9,0\n", 3, "'oops'"),
        ("Piskvorky 15x15\n8,8,0\n9,", 3, "'9,'"),
        ("Piskvorky 40x40\n", 1, "1 to 32"),
        ("\nPiskvorky\n", 2, "size"),
        ("(;SZ[15]\n;B[hh]\n;B[ii];W[jj])", 3, "white's turn"),
        ("(;B[];W[]\n;B[hh];W[ii])", 2, "over"),
        ("(;B[hh]\n;AW[aa])", 2, "set up"),
        ("(;\nSZ[9]AB[kk])", 2, "off the board"),
        ("(;\nSZ[big])", 2, "SZ"),
        ("(;AB[aa:ea]\nAW[ab:eb])", 2, "both sides"),
        ("(;B[hh]\n;W[ii]\n", 2, "ends before"),
        ("(;B[hh]\n;C[cut", 2, "expected"),
        ("(;RU[renju]AB[hd][id][je][jf]PL[B]\n;B[jd];W[aa])", 2, "forbidden"),
        ("1. a1 a2 2. b1 b2 3. c1\nc2 4. c3", 2, "over"),
        ("a1\nhello", 2, "'hello'"),
        ("a\x001\0", 1, "NUL"),
        ("GIF89a\x10\0(;B[\x01", 1, "not a game record"),
        (&nested, 1, "2000 deep"),
    ] {
        folder.write("My Game", text);
        let output = run(&folder, &format!("{start}load \"My Game\"\nstatus\n"));
        let (error, rest) = output.split_once('\n').unwrap();
        let is_named = error.starts_with(&format!("error file My Game: line {line}: "));
        assert!(is_named && error.contains(cause) && rest == status, "{cause}: {output}");
    }
}

#[test]
fn deep_trees_load_and_huge_files_do_not() {
    let tree = format!("{};B[hh]{}", "(;".repeat(2000), ")".repeat(2000));
    assert!(loaded(tree, "").ends_with("moves h8"));
    let folder = Folder::new();
    fs::File::create(folder.path().join("f")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_eq!(run(&folder, "load f"), "error file f: the file is larger than 64 MB\n");
}

#[test]
fn each_format_is_written_as_in_its_sample() {
    let folder = Folder::new();
    for name in ["version-1.sgf", "version-1.psq", "version-1.txt"] {
        let sample = fs::read_to_string(format!("tests/records/{name}")).unwrap();
        folder.write("f", &sample);
        assert_eq!(run(&folder, &format!("load f\nsave {name}\n")), "");
        // Version 2 of `.psq` marks the names as those of people.
        assert!(
            folder.read(name).replace("homo-", "").lines().eq(sample.lines()),
            "{}",
            folder.read(name)
        );
    }
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    let names = ["a.psq", "a.txt", "a.doc", "b.sgf/inside"];
    names.iter().for_each(|name| folder.write(name, "old"));
    let script = "newgame 3 3 3\nsave a.psq\nsave a.doc\nsave b.sgf\nsave none/a.sgf\n\
        newgame 1 5 5\nsetup x....\nsave a.txt\nsave a.psq\nsetup ..... white\nsave a.txt\n";
    let output = run(&folder, script);
    assert_eq!(output.lines().filter(|line| line.starts_with("error file ")).count(), 7);
    assert!(names.iter().all(|name| folder.read(name) == "old"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), names.len());
}

#[test]
fn paths_keep_their_case_and_may_be_quoted() {
    let folder = Folder::new();
    let script = "newgame gomoku\nmove h8\nSAVE \"A #1, É.TXT\" # note\nsave B(2).txt\n";
    assert_eq!(run(&folder, script), "");
    assert_eq!([folder.read("A #1, É.TXT"), folder.read("B(2).txt")], ["h8\n", "h8\n"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn saved_games_load_back_the_same(
        (rows, cols, seed, moves) in (5..=32, 1..=32, 0..999, 0..40usize),
        rule in prop::sample::select(inarow::Rule::ALL),
    ) {
        let folder = Folder::new();
        let game = format!("newgame {rows} {cols} 5 {rule}\n");
        let go = "go\n".repeat(moves);
        let saves = "save a.sgf\nsave a.psq\nsave a.txt\nstatus\n";
        let output = run(&folder, &format!("set level random\nset seed {seed}\n{game}{go}{saves}"));
        let status = &output[output.rfind("game ").unwrap()..];
        let loads = "load a.txt\nstatus\nnewgame 3 3 3\nload a.psq\nstatus\nnewgame 3 3 3\nload a.sgf\nstatus\n";
        prop_assert_eq!(run(&folder, &(game + loads)), status.repeat(3));
    }

    #[test]
    fn a_damaged_file_loads_or_is_an_error(
        extension in prop::sample::select(&["sgf", "psq", "txt"][..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = fs::read(format!("tests/records/version-1.{extension}")).unwrap();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        let result = loaded(bytes, "");
        prop_assert!(result.starts_with("game ") || result.starts_with("error file f: "));
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn real_records_give_what_is_expected() {
    for [name, rule, stones, result, bad_line] in table("records/expected.tsv") {
        let path = data_path(&format!("records/{name}"));
        let output = replies(&["--strict"], format!("load \"{}\"\nstatus\n", path.display()));
        assert_eq!(
            output.contains(&format!("note line {bad_line}: ")),
            bad_line != "-",
            "{output}"
        );
        if bad_line != "-" {
            let text = fs::read_to_string(&path).unwrap();
            let is_unanswered = text
                .lines()
                .nth(bad_line.parse::<usize>().unwrap() - 1)
                .unwrap()
                .starts_with("0,0,");
            let winner = ["white wins", "black wins"][stones.parse::<usize>().unwrap() % 2];
            assert_eq!(
                [output.contains(winner), output.contains(" wins")],
                [!is_unanswered; 2],
                "{output}"
            );
        }
        let value = |key| output.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        assert!(value("game ").ends_with(&format!(" 5 {rule}")), "{name}");
        assert_eq!(value("board ").matches(['x', 'o']).count().to_string(), stones, "{name}");
        assert_eq!(value("result ").trim_end_matches(" wins"), result, "{name}");
    }
}
