//! `inarow check` itself.

use std::fs;

use crate::program::Folder;

const FILE: &str = "a.transcript";

fn check(folder: &Folder, args: &[&str]) -> (i32, String) {
    folder.run(&[&["check", "--timeout=120"], args].concat(), "")
}

/// `transcript` fails, and blessing turns it into `expected`, which passes.
fn assert_blessed(transcript: &str, expected: &str) {
    let folder = Folder::new();
    folder.write(FILE, transcript);
    assert_eq!(check(&folder, &[FILE]).0, 1);
    assert_eq!(check(&folder, &["--bless", FILE]).0, 0);
    assert_eq!(folder.read(FILE), expected);
    assert_eq!(check(&folder, &[FILE]), (0, "1 passed, 0 failed\n".into()));
}

/// Blessing the commands of `transcript` alone gives it back.
fn assert_blessed_from_commands(transcript: &str) {
    let commands = transcript.split_inclusive('\n').filter(|line| line.starts_with('>'));
    assert_blessed(&commands.collect::<String>(), transcript);
}

#[test]
fn a_mismatch_is_shown_with_its_file_and_line() {
    let folder = Folder::new();
    folder.write("deep/er/b.transcript", "> isready\nreadyok\nok\n");
    folder.write("notes.txt", "not a transcript");
    folder.write(FILE, "> newgame 3 3 3\nok\n> move 0 0\nok\n\n> go\nbestmove 2 2\nok\n");
    let (status, output) = check(&folder, &["."]);
    let diff = "a.transcript:7: the reply differs
    6   > go
    7 - bestmove 2 2
      + bestmove 1 1
    8   ok

1 passed, 1 failed\n";
    assert!(status == 1 && output.ends_with(diff), "{output}");
}

#[test]
fn a_reply_under_the_wrong_command_fails() {
    for transcript in ["> id\n> isready\n...\n", "> isready\n...\nerror [..]\n> go\n...\n"] {
        let folder = Folder::new();
        folder.write(FILE, transcript);
        assert_eq!(check(&folder, &[FILE]).0, 1, "{transcript}");
    }
}

#[test]
fn finding_nothing_to_check_fails() {
    let folder = Folder::new();
    folder.write("empty/notes.txt", "");
    folder.write("comments.transcript", "# nothing\n");
    folder.write("unmarked.transcript", "\nisready\n> id\n");
    folder.write("prose.md", "```sh\n> id\n```\n");
    for (path, cause) in [
        ("empty", "no transcript"),
        ("prose.md", "no transcript"),
        ("comments.transcript", "no command"),
        ("unmarked.transcript", "line 2"),
        ("missing", "missing: "),
    ] {
        let (status, output) = check(&folder, &["--bless", path]);
        assert!(status == 1 && output.contains(cause), "{output}");
    }
}

#[test]
fn blessing_fills_in_replies_and_masks_what_may_change() {
    assert_blessed(
        "# first\n> id\n\n# second\n> # a note\n>\n> go\n> quit\n> id",
        "# first\n> id\nid name inarow version [..] protocol 1\nok\n\n# second\n> # a note\n>\n\
         > go\nerror no-game [..]\n> quit\nok\n> id\n",
    );
}

#[test]
fn blessing_keeps_comments_wildcards_and_line_endings() {
    for ending in ["\n", "\r\n", "\r"] {
        let status = |turn| {
            format!("> newgame 3 3 3\nok\n> status\ngame [..]\n...\n# why\nturn {turn}\n[..]\nok\n")
                .replace('\n', ending)
        };
        assert_blessed(&status("white"), &status("black"));
    }
}

#[test]
fn blessing_keeps_bytes_that_are_not_utf8() {
    let folder = Folder::new();
    folder.write(FILE, b"# caf\xe9\n> stop # caf\xe9\n");
    assert_eq!(check(&folder, &["--bless", FILE]).0, 0);
    assert_eq!(fs::read(folder.path().join(FILE)).unwrap(), b"# caf\xe9\n> stop # caf\xe9\nok\n");
}

#[test]
fn examples_in_markdown_are_blessed_in_place() {
    let page = |reply| format!("> quote\n```transcript\n> stop\n{reply}```\n\n```\n> id\n```\n");
    let folder = Folder::new();
    folder.write("page.md", page("").repeat(2));
    assert_eq!(check(&folder, &["--bless", "page.md"]).0, 0);
    assert_eq!(folder.read("page.md"), page("ok\n").repeat(2));
}

#[test]
fn interrupted_searches_are_blessed_under_what_ends_them() {
    let start = "> newgame 3 3 3\nok\n> move 0 0\nok\n> undo\nok\n";
    assert_blessed_from_commands(&format!(
        "{start}> go infinite only a1\n> isready\nreadyok\n> stop\nbestmove 0 0\nok\nok\nok\n\
         > analyze infinite only b2\n> stop\n...\nbestmove 1 1\nok\nok\n\
         > go infinite only b2\nbestmove 1 1\nok\n"
    ));
    assert_blessed_from_commands("> newgame gomoku\nok\n> perft 20\n> stop\nok\nok\n");
}

#[test]
fn a_hung_command_times_out_and_is_named() {
    let folder = Folder::new();
    let transcript = "# It takes for ever.\n> perft 20\n";
    folder.write(FILE, transcript);
    let engine = format!("--engine='{}' --game gomoku", env!("CARGO_BIN_EXE_inarow"));
    let (status, output) = folder.run(&["check", "--bless", "--timeout=0.2", &engine, FILE], "");
    assert!(status == 1 && output.contains("line 2: > perft 20: timed out"), "{output}");
    assert_eq!(folder.read(FILE), transcript);
}

#[test]
fn an_engine_that_fails_is_reported() {
    let folder = Folder::new();
    folder.write(FILE, "> go\nerror no-game [..]\n");
    let strict = format!("'{}' --strict", env!("CARGO_BIN_EXE_inarow"));
    let mute = strict.replace("--strict", "--version");
    for (engine, cause) in [
        (&*strict, "ended with exit"),
        (&mute, "without a whole reply"),
        ("./absent", "cannot run"),
    ] {
        let (status, output) = check(&folder, &["--bless", "--engine", engine, FILE]);
        assert!(status == 1 && output.contains(cause), "{output}");
    }
}

#[test]
fn gomocup_replies_are_blessed_under_their_commands() {
    assert_blessed_from_commands(
        "> TRUN 1,1\nerror unknown-command [..]\n> INFO k 3\n> START 3\nOK\n> INFO max_node 999\n\
         > ABOUT\nname=\"inarow\", version=\"[..]\"\n> ABOUT you\nERROR [..]\n> BOARD\n> 0,0,2\n\
         > DONE\n1,1\n> TURN a,b\nERROR [..]\n> TURN 0,1\n> YXSTOP\n0,2\n> HELLO\nUNKNOWN [..]\n\
         > BOARD\n> 0,0,1\n> RESTART\nERROR [..]\nOK\n> END\n",
    );
}

#[test]
fn yixin_replies_are_blessed_under_their_commands() {
    assert_blessed_from_commands(
        "> info show_detail 0\n> start 15 15\nOK\n> yxsetdatabase\n> board\n> yxshowforbid\n\
         FORBID .\n> yxquerydatabaseall\n> 7,7\n> done\n> yxblockpathreset\n> yxboard\n> 7,7,1\n\
         > done\n> takeback 7,7\nOK\n> unheard-of\n",
    );
}

#[test]
fn ugi_replies_are_blessed_under_their_commands() {
    assert_blessed_from_commands(
        "> uginewgame\n> isready\nreadyok\n> position fen 1 2 2 X1 o 2\n> query result\n\
         response none\n> position startpos moves z99\ninfo string error: [..]\n> go infinite\n\
         > isready\nreadyok\n> stop\n...\nbestmove b1\n> go movetime 50\n...\nbestmove b1\n\
         > query p1turn\nresponse false\n> quit\n",
    );
}

#[test]
fn gtp_replies_are_blessed_under_their_commands() {
    assert_blessed_from_commands(
        "> clear_board\n=\n> 7 version\n=7 [..]\n> boardsize 1\n=\n> # a note\n> play w a2\n? [..]\n\
         > genmove b\n> # interrupt\n= A1\n> name\n= inarow\n> quit\n=\n",
    );
}
