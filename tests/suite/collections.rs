//! Files of many games: finding the games, and saving one without losing the others.

use std::fs;

use inarow::{Collection, Omission, Record, RecordFormat, ReplaceError, Selection};

use crate::program::Folder;

const THREE_GAMES: [(&str, &str); 4] = [
    (
        "f.sgf",
        "Club games\r\n(;SZ[15]RU[0];B[aa];W[bb]) \r\n(;SZ[15]RU[0];B[cc];W[dd])\r\n(;SZ[15] ;B[ee]XY[z];W[ff])",
    ),
    (
        "f.pgn",
        "[Black \"A\"]\n\n1. a15 b14 1-0\n\n[Black \"B\"]\n[Time \"12:00\"]\n1. c13 d12 *\n\n[Black \"C\"]\n1. e11   f10 0-1\n",
    ),
    (
        "playok.txt",
        "[Black \"A\"]\n1. a15 b14 1-0\n[Black \"B\"]\n1. c13 d12 *\n[Black \"C\"]\n1. e11 f10 0-1",
    ),
    ("f.txt", "# mine\na1b2\r\nc3d4\r\n\r\ne5f6 # last\r\n"),
];

fn lines(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let line = |record: Record| {
        String::from_utf8(record.to_bytes(RecordFormat::MoveString).unwrap()).unwrap()
    };
    let games = Collection::from_bytes(bytes.as_ref(), Selection::default()).unwrap();
    games
        .iter()
        .map(|game| game.map_or_else(|error| error.to_string(), line).trim().to_owned())
        .collect()
}

fn run(folder: &Folder, script: &str) -> String {
    folder.run(&["--coords=names"], script).1
}

#[test]
fn saving_to_the_loaded_file_replaces_that_game_and_keeps_every_other_byte() {
    for (name, text) in THREE_GAMES {
        let folder = Folder::new();
        folder.write(name, text);
        let output = run(
            &folder,
            &format!("load {name} game 2\nmove h8\nsave ./{name}\nmove i9\nsave {name}"),
        );
        assert!(output.ends_with(&"ok\n".repeat(5)), "{name}: {output}");
        let saved = folder.read(name);
        assert_eq!(lines(&saved), ["a1b2", "c3d4h8i9", "e5f6"], "{name}");
        assert!(
            saved.starts_with(&text[..12]) && saved.ends_with(&text[text.len() - 14..]),
            "{saved}"
        );
        assert_eq!(saved.contains("12:00"), text.contains("12:00"));
    }
}

#[test]
fn the_console_keeps_the_other_games_too() {
    let (folder, (name, text)) = (Folder::new(), THREE_GAMES[0]);
    folder.write(name, text);
    let players = ["--black=Ann", "--white=Bo", "--coords=names"];
    let (_, output) = folder.run(
        &[&["play", "--load", name], &players[..]].concat(),
        "h8\nresign\nsave f.sgf\n1\nsave f.sgf\n",
    );
    assert!(
        output.contains("first of 3 games")
            && output.contains("Cannot save f.sgf: it holds 3 games"),
        "{output}"
    );
    assert_eq!(lines(folder.read(name)), ["a1b2h8", "c3d4", "e5f6"]);
    assert!(folder.read(name).contains("RE[B+R]"));
}

#[test]
fn a_save_that_would_lose_something_is_refused_and_leaves_the_file() {
    let rif =
        "<database><games><game rule='1'><move>h8</move></game><game rule='1'/></games></database>";
    let cute_chess = "[Variant \"gomokufreestyle\"]\n1. P@h8 {book} *";
    let cases = THREE_GAMES.map(|(name, text)| (name, text, "newgame gomoku", "it holds 3 games"));
    for (name, text, start, cause) in cases.into_iter().chain([
        ("f.sgf", THREE_GAMES[0].1, "load f.sgf\nsetup black a1", "it holds 3 games"),
        ("f.rif", rif, "load f.rif", "without changing the file's other games"),
        ("f.rif", &rif[..70], "newgame renju", "cannot be read"),
        ("f.pgn", cute_chess, "load f.pgn", "would lose data: comments, rule"),
        ("f.txt", "h8 i9 # why", "load f.txt", "would lose data: comments"),
        ("f.txt", "h8 i9 h8 j10", "load f.txt moves 2", "cannot be read completely"),
        (
            "f.txt",
            "1. h8 i9\n2. j10\n1. a1 a2\n2. a3 a4\n3. b7",
            "load f.txt",
            "without changing the file's other games",
        ),
    ]) {
        let folder = Folder::new();
        folder.write(name, text);
        let output = run(&folder, &format!("{start}\nsave {name}"));
        assert!(
            output.contains(&format!("error file {name}: ")) && output.contains(cause),
            "{output}"
        );
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn games_that_another_program_wrote_since_the_load_are_kept() {
    let folder = Folder::new();
    let path = folder.path().join("f.txt");
    let mut engine = crate::program::Live::start(&["--coords=names"]);
    fs::write(&path, "a1b2\n").unwrap();
    engine.ask(&format!("load \"{}\"", path.display()));
    engine.ask("move h8");
    let save = format!("save \"{}\"", path.display());
    fs::write(&path, "a1b2\nc3d4\n").unwrap();
    assert_eq!(engine.ask(&save), ["ok"]);
    assert_eq!(folder.read("f.txt"), "a1b2h8\nc3d4\n");
    fs::write(&path, "c3d4\na1b2h8\n").unwrap();
    assert!(engine.ask(&save)[0].contains("has changed"));
    assert_eq!(folder.read("f.txt"), "c3d4\na1b2h8\n");
}

#[test]
fn a_replaced_game_is_written_in_the_encoding_of_its_file() {
    let mut selection = Selection::default();
    selection.encoding = "windows-1251".parse().ok();
    let replaced = |bytes: &[u8], name: &str| {
        let file = Collection::from_bytes(bytes, selection).unwrap();
        let mut record = file.get(1).unwrap();
        record.names[1] = Some(name.to_owned());
        file.with_game(1, &record)
    };
    let holds =
        |bytes: Vec<u8>, part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    let (sgf, pgn) =
        (b"(;PB[\xdf];B[aa])(;PB[\xde])", b"[Black \"\xdf\"]\n1. a1 *\n[Black \"\xde\"]\n*");
    assert!(holds(
        replaced(sgf, "Я").unwrap(),
        b"FF[4]SZ[15]KR[5]PB[\xdf]PW[\xdf]\n;B[aa])(;PB[\xde])"
    ));
    assert!(holds(replaced(sgf, "天").unwrap(), "CA[UTF-8]SZ[15]KR[5]PB[Я]PW[天]".as_bytes()));
    assert!(holds(replaced(pgn, "Я").unwrap(), b"[Black \"\xdf\"]\n[White \"\xdf\"]"));
    assert_eq!(replaced(pgn, "天"), Err(ReplaceError::Encoding(selection.encoding.unwrap())));
    let stray = Collection::from_bytes(b"(;CA[UTF-8]C[\xff])", Selection::default()).unwrap();
    assert_eq!(
        stray.with_game(1, &stray.get(1).unwrap()),
        Err(ReplaceError::Undecoded(Default::default()))
    );
    let lost = ReplaceError::WouldLose(vec![Omission::Properties]);
    assert_eq!(replaced(b"Piskvorky 15x15\n8,8,0\nA\nB\n-1\n0,Fastgame\n", "C"), Err(lost));
}

#[test]
fn the_layout_of_move_strings_is_guessed() {
    let wrapped = format!(
        "{}\ng7",
        String::from_iter((1..=15).map(|row| format!("a{row} c{} ", 16 - row)).step_by(2))
            + "e1 e2 g3 g4"
    );
    for (text, expected) in [
        ("h8i9\nc3d4e3\nl12", &["h8i9", "c3d4e3", "l12"][..]),
        ("h8 i9 j10\nc3, d4, e3", &["h8i9j10", "c3d4e3"]),
        ("1. h8i9j10\n2. c3d4e3\n", &["h8i9j10", "c3d4e3"]),
        ("h8 i9\nh8 g7", &["h8i9", "h8g7"]),
        ("1. h8 i9\n2. j10\n1. c3 d4\n2. e3", &["h8i9j10", "c3d4e3"]),
        ("h8\ni9 1-0\nc3\nd4", &["h8i9", "c3d4"]),
        ("h8 *\n*\ni9 *", &["h8", "", "i9"]),
        ("h8i9j10\n1-0\n# the end", &["h8i9j10"]),
        ("h8\ni9\nj10", &["h8i9j10"]),
        ("h8 i9\nj10 g7", &["h8i9j10g7"]),
        ("1. h8i9\n2. j10g7", &["h8i9j10g7"]),
        (&wrapped, &[&wrapped.replace([' ', '\n'], "")]),
    ] {
        assert_eq!(lines(text), expected, "{text}");
    }
}

#[test]
fn a_damaged_game_does_not_affect_the_others() {
    let games =
        lines("(;GM[4];B[aa] oops)\n(;GM[4];B[bb]\n(;GM[4];B[cc])\n(;GM[4];B[dd](;W[aa])(;W[bb]))");
    assert!(
        games[0].starts_with("line 1: expected") && games[1].starts_with("line 2: the file ends"),
        "{games:?}"
    );
    assert_eq!(games[2..], ["c3", "d4a1"]);
    let far = format!("{}(;B[aa]\r\n;W[aa];B[bb])", "(;B[hh]\r\n)\r".repeat(500));
    assert!(lines(far)[500].starts_with("line 1002: move 2"));
}

#[test]
fn a_conversion_gives_each_note_once_with_its_games() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;SZ[9];B[aa])".repeat(7) + "(;SZ[9]RU[0];B[aa];W[aa])");
    let (status, output) = folder.run(&["convert", "a.sgf", "b.sgf"], "");
    let lines = Vec::from_iter(output.lines());
    assert_eq!((status, lines.len(), lines[0]), (0, 3, "games 8"), "{output}");
    assert!(lines[1].starts_with("note games 1, 2, 3, 4, 5 and 2 more: the file gives no rule"));
    assert!(
        lines[2].starts_with("note game 8: line 1: move 2")
            && lines[2].ends_with("black wins by forfeit")
    );

    folder.write("c.sgf", "(;)".repeat(2_000_001));
    let (status, output) = folder.run(&["convert", "c.sgf", "d.rif"], "");
    assert!(status == 2 && output.contains("more than 2000000 games"), "{output}");
}
