//! Yixin-Board's database commands.

use std::sync::{Arc, Mutex};

use inarow::{Conversation, Engine, Host, Storage};

use crate::program::{Folder, Live};

/// The replies to `commands` under renju, without their common prefix. `|` separates lines.
fn board(folder: &Folder, commands: &str) -> String {
    let script = format!("info show_detail 0|start 15|info rule 2|info max_node 300|{commands}|");
    let (_, output) = folder.run(&["--hash=1"], script.replace('|', "\n"));
    output.trim_start_matches("OK\n").replace("MESSAGE DATABASE ", "").replace('\n', "|")
}

fn with_book(folder: &Folder, commands: &str) -> String {
    board(folder, &format!("yxsetdatabase|a.book|{commands}")).replacen(
        "LOAD START a.book|LOAD DONE|",
        "",
        1,
    )
}

#[test]
fn edits_are_found_in_symmetric_positions() {
    let folder = Folder::new();
    let edits = "yxedittextdatabase \"a \\\"b\\\" # \\\\|done|\"7,7|6,9|done|\
                 yxedittvddatabase 7 119 -29996 12|7,7|6,9|done|\
                 yxeditlabeldatabase 0,1 \"天元 done|7,7|6,9|done|\
                 yxedittvddatabase 2 0 -410 0|7,7|6,9|2,2|done";
    assert_eq!(with_book(&folder, edits), "ONE 119 -29996 12 3 w5|ONE -1 -410 0 3 75%|");
    assert_eq!(
        with_book(&folder, "yxquerydatabaseallt|7,7|9,6|done|yxquerydatabaseone|0,0|done"),
        "REFRESH|1 0 -1 0 0 0 0 \"天|2 2 3618085 -410 0 3 0|DONE|TEXT \"a \\\"b\\\" # \\\\|done|\"|ONE 0 0 0 0|"
    );
    assert!(
        with_book(&folder, "yxquerydatabaseall|7,7|done").contains("|6 9 30517 -29996 12 3 1|")
    );

    // An edit is a claim, not a proof.
    let (_, native) = folder.run(&["--book=a.book"], "newgame renju\nmove 7 7\nbook");
    assert!(native.contains("book 6,9 claimed win\n") && !native.contains("score"), "{native}");
}

#[test]
fn a_filter_picks_what_is_deleted() {
    for (filter, left) in [
        ("", ""),
        ("w", "bcd"),
        ("wl", "cd"),
        ("nonwl", "ab"),
        ("wlrecursive", "c"),
        ("wlnostep", "acd"),
        ("wlinsteprecursive 5", "bcd"),
    ] {
        let folder = Folder::new();
        let lines =
            [("119 -29996", "0,1"), ("108 0", "0,2"), ("-1 9", "0,3"), ("119 -29990", "0,3|5,5")];
        let edits =
            lines.map(|(numbers, moves)| format!("yxedittvddatabase 3 {numbers} 0|{moves}|done|"));
        let queries = lines.map(|(_, moves)| format!("|yxquerydatabaseone|{moves}|done"));
        let said = with_book(
            &folder,
            &format!("{}yxdeletedatabaseall {filter}|done{}", edits.concat(), queries.concat()),
        );
        let kept =
            said.split('|').skip(4).zip('a'..='d').filter(|&(reply, _)| reply != "ONE 0 0 0 0");
        assert_eq!(String::from_iter(kept.map(|(_, name)| name)), left, "{filter}");
    }
}

#[test]
fn searches_are_stored_unless_the_database_is_off_or_read_only() {
    let folder = Folder::new();
    let search = "board|7,7,1|6,9,2|done|info usedatabase 1|yxquerydatabaseone|7,7|6,9|done";
    for mode in ["info usedatabase 0", "info database_readonly 1"] {
        assert!(
            with_book(&folder, &format!("{mode}|{search}")).ends_with("|ONE 0 0 0 0|"),
            "{mode}"
        );
    }
    assert!(with_book(&folder, search).ends_with("%|"));
    assert_eq!(with_book(&folder, "info usedatabase 0|yxquerydatabaseone|done"), "");
    let refused = with_book(&folder, "info database_readonly 1|yxdeletedatabaseone|done");
    assert_eq!(refused, "ERROR the database is read-only|");
}

#[test]
fn a_yixin_database_is_opened_saved_split_and_merged() {
    let folder = Folder::new();
    let said = board(
        &folder,
        "yxsetdatabase|my file.db|yxsetbestmovedatabase|7,7|done|yxsavedatabase|yxdbsplit|part.db",
    );
    assert_eq!(
        said,
        "LOAD START my file.db|LOAD DONE|SAVE START my file.db|SAVE DONE|SAVE START part.db|SAVE DONE|"
    );
    std::fs::remove_file(folder.path().join("my file.db.book")).unwrap();
    let query = "yxquerydatabaseone|7,7|done";
    assert!(
        board(&folder, &format!("yxsetdatabase|my file.db|{query}")).ends_with("ONE 33 0 0 0 !|")
    );
    assert!(with_book(&folder, &format!("yxdbmerge|part.db|{query}")).ends_with("ONE 33 0 0 0 !|"));

    // The dialog closes before the error.
    assert!(
        with_book(&folder, "yxdbmerge|absent.db")
            .starts_with("LOAD START absent.db|LOAD DONE|ERROR absent.db: ")
    );
}

#[test]
fn saving_a_database_keeps_what_others_added_and_text_that_may_be_misread() {
    let folder = Folder::new();
    let file = |text: &[u8]| {
        [&[1, 0, 0, 0, 5, 0, 0, 15, 15, 7, 7, 5 + text.len() as u8, 0, 0xff, 0, 0, 0, 0], text]
            .concat()
    };
    let path = folder.path().join("a.db");
    let mut engine = Live::start(&["--protocol=yixin"]);
    engine.send(&format!("yxsetdatabase\n{}", path.display()));
    engine.until(|line| line.ends_with("LOAD DONE"));
    folder.write("a.db", file(b"theirs"));
    engine.send("yxsavedatabase");
    engine.finish();
    let saved = std::fs::read(&path).unwrap();
    assert!(saved.ends_with(b"theirs") && saved[0] == 2);

    folder.write("a.db", file(b"\xcc\xec\xd4\xaa"));
    assert!(
        board(&folder, "yxsetdatabase|a.db|yxsavedatabase")
            .contains("ERROR a.db was not rewritten")
    );
    assert_eq!(std::fs::read(&path).unwrap(), file(b"\xcc\xec\xd4\xaa"));
}

#[test]
fn a_bad_list_gets_one_error_and_a_foul_gets_an_answer() {
    let folder = Folder::new();
    for list in ["7,15", "7,7|7,7", "h8"] {
        let said =
            with_book(&folder, &format!("yxquerydatabaseall|{list}|done|yxquerydatabasetext|done"));
        assert!(
            said.starts_with("ERROR ")
                && said.ends_with("|TEXT \"\"|")
                && said.matches('|').count() == 2,
            "{said}"
        );
    }
    let foul = "7,5|0,0|7,6|0,2|5,7|0,4|6,7|0,6|7,7";
    assert_eq!(with_book(&folder, &format!("yxquerydatabaseall|{foul}|done")), "REFRESH|DONE|");
}

#[test]
fn a_conversation_without_a_disk_opens_no_book_or_certificate() {
    struct Output(Mutex<String>);

    impl Host for Output {
        fn write(&self, text: &str) {
            self.0.lock().unwrap().push_str(text);
        }
    }

    let folder = Folder::new();
    let path = folder.path().join("a.book");
    let set = |option| format!("set {option} \"{}\"", path.display());
    for script in [set("book"), set("strategy"), format!("yxsetdatabase\n{}", path.display())] {
        let output = Arc::new(Output(Mutex::default()));
        Conversation::new(Engine::new(), None, Storage::Host, output.clone()).send(&script);
        assert!(output.0.lock().unwrap().contains("not available") && !path.exists(), "{script}");
    }
}
