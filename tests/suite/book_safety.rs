//! A book never loses an acknowledged write, and never damages another file.

use std::fs;
use std::thread;

use crate::book_files::{ask, tool};
use crate::program::{Folder, Live};

/// The commands that comment on position `number`, of about two hundred distinct ones.
fn commenting(number: usize, text: &str) -> [String; 3] {
    let set_up = format!("setup black 0 1 white {} {}", 1 + number / 15, number % 15);
    ["newgame gomoku".to_owned(), set_up, format!("comment \"{text}\"")]
}

fn comment_count(folder: &Folder) -> usize {
    let info = tool(folder, "book info a.book");
    info.lines().find_map(|line| line.strip_prefix("comments ")).unwrap().parse().unwrap()
}

#[test]
fn acknowledged_writes_survive_a_kill() {
    for acknowledged in [0, 1, 2, 5, 11, 23] {
        let folder = Folder::new();
        let mut engine = Live::start(&["--book", folder.path().join("a.book").to_str().unwrap()]);
        // Queue enough commands that the engine is always busy when it is killed.
        (0..200).flat_map(|number| commenting(number, "kept")).for_each(|line| engine.send(&line));
        (0..3 * acknowledged).for_each(|_| assert_eq!(engine.line().unwrap(), "ok"));
        drop(engine);
        let look =
            (0..acknowledged).map(|number| commenting(number, "")[..2].join("; ") + "; book; ");
        let said = ask(
            &folder,
            "a.book",
            &(String::from_iter(look).replace("setup", "set coords zero; setup")),
        );
        assert_eq!(said, "comment kept\n".repeat(acknowledged));
        assert!(comment_count(&folder) >= acknowledged);
    }
}

#[test]
fn engines_that_create_and_write_one_book_at_once_lose_nothing() {
    let folder = Folder::new();
    thread::scope(|scope| {
        for engine in 0..4 {
            let own = (0..10).flat_map(move |number| commenting(4 * number + engine, "own"));
            let script = Vec::from_iter(own.chain(commenting(100, &format!("from {engine}"))));
            let folder = &folder;
            scope.spawn(move || {
                assert_eq!(
                    folder.run(&["--book=a.book"], script.join("\n")),
                    (0, "ok\n".repeat(33))
                );
            });
        }
    });
    assert_eq!(comment_count(&folder), 41);
    let (_, said) = folder.run(&["--book=a.book"], commenting(100, "")[..2].join("\n") + "\nbook");
    assert_eq!(said.matches("from ").count(), 4, "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_leaves_the_book_intact() {
    let folder = Folder::new();
    let script =
        Vec::from_iter((0..40).flat_map(|number| commenting(number, &"long ".repeat(2000))));
    folder.write("script", script.join("\n"));
    let limited = "trap '' XFSZ; ulimit -f 200; exec \"$0\" --book a.book < script";
    let mut shell = std::process::Command::new("bash");
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_inarow")]).current_dir(folder.path());
    let output = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    let refused = output.matches("error file a.book: ").count();
    assert!(0 < refused && refused < 40, "{output}");
    assert_eq!(comment_count(&folder), 40 - refused);
}

#[test]
fn a_damaged_book_a_newer_one_and_other_files_are_refused_and_left_alone() {
    let folder = Folder::new();
    let book = fs::read("tests/formats/book-1.book").unwrap();
    let with = |at: usize, bytes: &[u8]| [&book[..at], bytes, &book[at + bytes.len()..]].concat();
    folder.write("game.txt", "h8");
    for (bytes, cause) in [
        (b"x".to_vec(), "not a book"),
        (b"(;B[hh])".repeat(200), "not a book"),
        (with(68, b"else"), "not a book"),
        (with(60, &[0, 0, 0, 2]), "version 2"),
        (book[..book.len() / 2].to_vec(), "damaged"),
        (with(4096, &[0x55; 8192]), "damaged"),
    ] {
        folder.write("a.book", &bytes);
        let said = ask(&folder, "off", "newgame renju; set book a.book; comment \"new\"");
        assert!(said.starts_with("error file a.book: ") && said.contains(cause), "{said}");
        for command in ["add a.book game.txt", "info a.book", "grow a.book", "export a.book out.db"]
        {
            let (status, output) =
                folder.run(&Vec::from_iter(format!("book {command}").split(' ')), "");
            assert!(status == 2 && output.contains(cause), "{command}: {output}");
        }
        assert!(fs::read(folder.path().join("a.book")).unwrap() == bytes, "{cause}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2, "{cause}");
    }
}

#[test]
fn other_outputs_never_replace_a_book_and_info_creates_none() {
    let folder = Folder::new();
    let said =
        ask(&folder, "a.sgf", "newgame tictactoe; save a.sgf; solve proof a.sgf; load a.sgf");
    assert_eq!(said.matches(" a book").count(), 3, "{said}");
    assert_eq!(folder.run(&["book", "info", "typo.book"], "").0, 2);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn special_sqlite_names_are_ordinary_paths() {
    let folder = Folder::new();
    for name in [":memory:", "file:a?mode=memory", "My Book"] {
        assert_eq!(
            ask(&folder, "off", &format!("set book \"{name}\"; newgame renju; comment \"a\"")),
            ""
        );
        assert_eq!(ask(&folder, name, "newgame renju; book"), "comment a\n");
    }
}

#[test]
fn a_damaged_or_huge_database_imports_nothing() {
    let position = [5, 0, 0, 15, 15, 7, 7, 5, 0, b'w', 0, 0, 0, 0];
    let file = |count: u8, more: &[u8]| [&[count, 0, 0, 0][..], &position, more].concat();
    // An LZ4 frame: a header, length-prefixed blocks, and a final length of 0.
    let frame = |block: &[u8], count: usize| {
        let block = [&(block.len() as u32).to_le_bytes(), block].concat();
        [&[0x04, 0x22, 0x4d, 0x18, 0x60, 0x70, 0x73][..], &block.repeat(count), &[0; 4]].concat()
    };
    let packed = |bytes: &[u8]| frame(&[&[0xf0, bytes.len() as u8 - 15], bytes].concat(), 1);
    // One byte, a copy that repeats it four million times, and five more bytes.
    let zeros = [&[0x1f, 0, 1, 0][..], &[0xff; 16_000], &[0, 0x50, 0, 0, 0, 0, 0]].concat();
    let folder = Folder::new();
    for (bytes, cause) in [
        (file(2, &[]), "ends within record 2"),
        (file(1, &[0, 0]), "extra data"),
        (file(2, &[5, 0, 0, 15, 15, 7, 15, 0, 0]), "record 2 is not a valid position"),
        (file(2, &[7, 0, 0, 15, 15, 1, 1, 1, 1, 0, 0]), "record 2 is not a valid position"),
        (packed(&file(1, &[]))[..20].to_vec(), "damaged"),
        (frame(&zeros, 1000), "more than 512 MB"),
    ] {
        folder.write("a.db", bytes);
        let (status, output) = folder.run(&["book", "add", "a.book", "a.db"], "");
        assert!(status == 2 && output.contains(cause), "{cause}: {output}");
        assert!(tool(&folder, "book info a.book").starts_with("positions 0\n"));
    }
    folder.write("a.db", [&[2, 0, 0, 0, 0, 0][..], &position].concat());
    assert!(tool(&folder, "book add b.book a.db").ends_with("positions 1\n"));
    folder.write("a.db", packed(&file(2, &[0, 0])));
    assert!(ask(&folder, "off", "load a.db").contains("inarow book add"));
    tool(&folder, "book add a.book a.db");
    assert_eq!(ask(&folder, "a.book", "newgame gomoku; book"), "book h8 claimed win\n");
}
