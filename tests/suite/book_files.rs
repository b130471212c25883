//! `inarow book`, and `inarow review --out`.

use std::fs;

use crate::outside_data::{data_path, table};
use crate::program::Folder;

const GAMES: &str = "(;SZ[15]RU[renju]PB[Ann]PW[B\"o'); DROP TABLE games;--]DT[2024-05-01]RE[W+R];B[hh]C[first];W[ii]LB[jj:A];B[jg])
(;SZ[15]RU[renju]PB[Cy]RE[0];B[jg];W[ii];B[hh];W[aa])
(;SZ[15]RU[renju];B[hh]C[second](;W[hg]LB[jj:B])(;W[ii]LB[jj:C]))";

/// The output of a subcommand that must succeed.
pub fn tool(folder: &Folder, line: &str) -> String {
    let (status, output) = folder.run(&Vec::from_iter(line.split(' ')), "");
    assert_eq!(status, 0, "{line}: {output}");
    output
}

/// The replies to `commands`, without their `ok` lines.
pub fn ask(folder: &Folder, book: &str, commands: &str) -> String {
    let (_, output) =
        folder.run(&["--coords=names", "--hash=1", "--book", book], commands.replace("; ", "\n"));
    output.lines().filter(|&line| line != "ok").map(|line| line.to_owned() + "\n").collect()
}

fn with_games() -> Folder {
    let folder = Folder::new();
    folder.write("games.sgf", GAMES);
    assert_eq!(tool(&folder, "book add a.book games.sgf"), "games 2\nduplicates 0\npositions 8\n");
    folder
}

#[test]
fn each_game_is_counted_once_per_position() {
    let folder = with_games();
    assert_eq!(tool(&folder, "book add a.book games.sgf"), "games 0\nduplicates 2\npositions 0\n");
    folder.write("bare.txt", "h8i9j7");
    assert!(tool(&folder, "book add a.book bare.txt --rule renju").contains("duplicates 1"));

    let counts = "games 2 wins 0 draws 1 losses 1";
    assert_eq!(
        ask(&folder, "a.book", "newgame renju; moves h8i9; book"),
        format!("book j7 {counts}\nbook g10 {counts}\nlabel j10 A/C\n")
    );
    assert_eq!(
        ask(
            &folder,
            "a.book",
            "newgame renju; moves h8i9j7; book games; book load 2; record; book load 3"
        ),
        "game 1 result white wins black \"Ann\" white \"B\"\"o'); DROP TABLE games;--\" date \"2024-05-01\"\n\
         game 2 result draw black \"Cy\"\n\
         newgame 15 15 5 renju\nblack Cy\nplayed move j7\nplayed move i9\nplayed move h8\nplayed move a1\nstated draw\n\
         error file a.book: the book has no game 3\n"
    );
}

#[test]
fn a_more_complete_record_replaces_its_duplicate() {
    let folder = Folder::new();
    folder.write("bare.txt", "h8a2");
    folder.write("full.sgf", "(;PB[Ann]RE[B+R];B[hh];W[ab])(;PB[Bo];B[hh];W[ab])");
    assert!(
        tool(&folder, "book add a.book bare.txt full.sgf").starts_with("games 2\nduplicates 1\n")
    );
    assert_eq!(
        ask(&folder, "a.book", "newgame gomoku; book"),
        "book h8 games 2 wins 1 draws 0 losses 0\n"
    );
}

#[test]
fn editing_a_comment_keeps_the_imported_lines() {
    let folder = with_games();
    let said = ask(
        &folder,
        "a.book",
        r#"newgame renju; move h8; comment "mine"; comment "?' OR 1"; book"#,
    );
    assert!(said.ends_with("comment first\\nsecond\\n?' OR 1\n"), "{said}");
    let said = ask(&folder, "a.book", "newgame renju; move h8; book forget all; book; book games");
    assert!(
        !said.contains("comment") && !said.contains("game 1") && said.contains("book i9"),
        "{said}"
    );
}

#[test]
fn an_import_is_all_or_nothing() {
    let folder = with_games();
    folder.write("good.txt", "a1b2c3");
    folder.write("bad.sgf", "(;B[aa];W[bb])(;B[aa];W[aa];B[cc])");
    let before = tool(&folder, "book info a.book");
    for (bad, cause) in
        [("bad.sgf", "bad.sgf: game 2: "), ("absent.sgf", "absent.sgf: "), ("a.book", "itself")]
    {
        let (status, output) = folder.run(&["book", "add", "a.book", "good.txt", bad], "");
        assert!(status == 2 && output.contains(cause), "{output}");
        assert_eq!(tool(&folder, "book info a.book"), before);
    }
    let output = tool(&folder, "book add a.book bad.sgf --skip-bad");
    assert!(output.starts_with("games 1\n") && output.contains("game 2 is left out"), "{output}");
}

#[test]
fn moves_and_notes_survive_export_and_import() {
    let folder = with_games();
    ask(
        &folder,
        "a.book",
        "newgame renju; moves h8a1i8a15j8o1; analyze nodes 500; pass; comment \"天元\" \"2\"",
    );
    let look = |book| ask(&folder, book, "newgame renju; move h8; book; move i9; book");
    let shape = |text: String| {
        let mut lines = Vec::from_iter(text.lines().map(|line| match line.strip_prefix("book ") {
            Some(known) => known.split(' ').next().unwrap().to_owned(),
            None => line.to_owned(),
        }));
        lines.sort();
        lines
    };
    for (file, book) in [("out.sgf", "1"), ("out.lib", "2"), ("out.db", "3")] {
        tool(&folder, &format!("book export a.book {file}"));
        assert!(
            tool(&folder, &format!("book add {book} {file} --rule renju")).starts_with("games 0\n")
        );
        assert_eq!(shape(look(book)), shape(look("a.book")), "{file}");
    }
    let won = "newgame renju; moves h8a1i8a15j8o1; book; pass; book";
    let said = ask(&folder, "3", won);
    assert!(
        said.contains(" claimed win\n")
            && !said.contains("score")
            && said.ends_with("comment 天元\\n2\n"),
        "{said}"
    );

    tool(&folder, "book add copy a.book");
    assert_eq!(tool(&folder, "book info copy"), tool(&folder, "book info a.book"));
    assert_eq!(
        (look("copy"), ask(&folder, "copy", won)),
        (look("a.book"), ask(&folder, "a.book", won))
    );

    tool(&folder, "book export a.book out.txt --moves h8i9");
    assert_eq!(folder.read("out.txt"), "h8i9j7a1\n");
    for refused in ["a.book", "out.pgn", "out.sgf --game caro"] {
        assert_eq!(
            folder.run(&Vec::from_iter(format!("book export a.book {refused}").split(' ')), "").0,
            2
        );
    }
}

#[test]
fn grow_resumes_and_its_shards_can_be_merged() {
    let folder = Folder::new();
    let grow = |book: &str, more: &str| {
        tool(&folder, &format!("book grow {book} --game renju --moves h8i9f6 --nodes 200 {more}"))
    };
    assert!(grow("a.book", "--positions 6").starts_with("positions 6\nscore cp "));
    assert!(grow("a.book", "--positions 14 --concurrency 2").starts_with("positions 14\n"));
    let before = tool(&folder, "book info a.book");
    grow("a.book", "--positions 14");
    assert_eq!(tool(&folder, "book info a.book"), before);
    let played = ask(&folder, "a.book", "set info on; newgame renju; moves h8i9f6; go nodes 100");
    assert!(played.contains(" nodes 0 "), "{played}");

    for shard in 1..=2 {
        let book = shard.to_string();
        grow(&book, &format!("--positions 8 --width 1 --shard {shard}/2"));
        tool(&folder, &format!("book export {book} lines.txt --moves h8i9f6"));
        let plies = |line: &str| line.matches(char::is_alphabetic).count();
        assert!(folder.read("lines.txt").lines().any(|line| plies(line) > 6), "{shard}");
    }
    assert!(!tool(&folder, "book add 1 2").ends_with("positions 0\n"));
    let solved = tool(&folder, "book grow t.book --game tictactoe --positions 50");
    assert_eq!(solved, "positions 1\nscore cp 0\n");
}

#[test]
fn a_version_1_book_opens_with_all_its_contents() {
    let folder = Folder::new();
    folder.write("a.book", fs::read("tests/formats/book-1.book").unwrap());
    let commands = "newgame renju; move h8; book; book games; book load 1; record; newgame tictactoe; move a1; book";
    assert_eq!(
        ask(&folder, "a.book", commands),
        fs::read_to_string("tests/formats/book-1.txt").unwrap()
    );
}

#[test]
fn a_review_is_written_into_every_game() {
    let folder = Folder::new();
    folder.write(
        "in.sgf",
        "(;SZ[3]PB[Ann];B[aa]C[mine];W[ab](;B[cc])(;B[ca]))(;SZ[3]RE[B+R];B[bb];W[ba])",
    );
    assert_eq!(tool(&folder, "review in.sgf --out 1.sgf").matches("summary black").count(), 2);
    tool(&folder, "review 1.sgf --out 2.sgf");
    assert_eq!(folder.read("1.sgf"), folder.read("2.sgf"));

    let said = |commands| ask(&folder, "off", commands);
    assert!(said("load 1.sgf; status").contains("moves a1 a2 c3\n"));
    assert!(said("load 1.sgf number 2; status").contains("moves b2 b1\n"));
    assert!(
        said("load 1.sgf moves 1; comment; variations")
            .ends_with("comment mine\\n[review] black draw\nvariation a2\nvariation b2\n")
    );
    let blunder = said("load 1.sgf moves 2; comment; variations");
    assert!(
        blunder.contains("white loss 6, blunder, threw-draw, best b2 (draw), refuted by "),
        "{blunder}"
    );
    assert!(blunder.contains("variation c3\nvariation c1\n"), "{blunder}");
    // The refutation of the last move repeats that move, so the main line is not extended.
    assert_eq!(folder.read("1.sgf").split("RE[B+R]").nth(1).unwrap().matches("(;W[ba]").count(), 2);

    for out in ["in.sgf", "a.lib", "a.txt"] {
        assert_eq!(folder.run(&["review", "in.sgf", "--out", out], "").0, 2, "{out}");
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn databases_that_rapfi_wrote_are_read_and_written_again() {
    for [file, rule, count, moves, numbers, comment, label] in table("databases/expected.tsv") {
        let folder = Folder::new();
        folder.write("in.db", fs::read(data_path("databases").join(&file)).unwrap());
        tool(&folder, "book add 1 in.db");
        tool(&folder, "book export 1 out.db");
        assert!(
            tool(&folder, "book add 2 out.db").ends_with(&format!("positions {count}\n")),
            "{file}"
        );

        let said = ask(&folder, "2", &format!("newgame {rule}; moves {moves}; book"));
        assert_eq!(said.contains(&format!("comment {comment}\n")), comment != "-", "{said}");
        assert_eq!(said.contains(&format!("label {label}\n")), label != "-", "{said}");
        let cells =
            ask(&folder, "2", &format!("newgame {rule}; moves {moves}; set coords zero; status"));
        let cells = cells.lines().find_map(|line| line.strip_prefix("moves ")).unwrap();
        let mask = if rule == "renju" { 2 } else { 0 };
        let query = format!(
            "info show_detail 0; start 15; info rule {mask}; yxquerydatabaseone; {cells}; done"
        );
        assert!(ask(&folder, "2", &query).contains(&format!("ONE {numbers}")), "{file} {moves}");
    }
}
