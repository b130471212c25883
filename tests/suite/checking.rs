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

fn commands_of(transcript: &str) -> String {
    transcript.split_inclusive('\n').filter(|line| line.starts_with('>')).collect()
}

/// Blessing only the commands of `transcript` reproduces it.
fn assert_blessed_from_commands(transcript: &str) {
    assert_blessed(&commands_of(transcript), transcript);
}

/// A folder in which `commands` have been blessed, and what blessing printed.
fn blessed(commands: &str, flags: &[&str]) -> (Folder, String) {
    let folder = Folder::new();
    folder.write(FILE, commands);
    let (status, output) = check(&folder, &[&["--bless", FILE], flags].concat());
    assert_eq!(status, 0, "{output}");
    (folder, output)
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
fn blessing_masks_output_that_is_not_guaranteed() {
    assert_blessed_from_commands(
        r#"> newgame 1 3 2
ok
> eval
eval cp [..] winrate [..]
policy 0,0 [..]
policy 0,1 [..]
policy 0,2 [..]
ok
> help undo
...
ok
> newgame tictactoe
ok
> analyze only b2
...
bestmove 1 1
ok
> solve nodes 1
value [..]
...
ok
> moves a1 a2 b1 b2
ok
> analyze multipv 2 only c1 c3
...
info [..]score win [..]multipv 1 [..]
...
info [..]score loss [..]multipv 2 [..]
bestmove 0 2
ok
> solve fours
value black wins
bestmove 0 2
pv [..]
ok
> undo 2
ok
> review
move 1 0,0 score [..]
move 2 1,0 score loss [..] threw-draw
...
summary black moves 1 [..]
summary white moves 1 [..]
ok
> set format json
{"ok":true}
> review
{"ok":true,"move":[{"number":1,"cell":[0,0],"score":{[..]},{"number":2,"cell":[1,0],"score":{"loss":[..],"mark":"threw-draw"}],"note":[..],"summary":{"black":{"moves":1,[..]},"white":{"moves":1,[..]}}}
> analyze only b2
...
{"info":{[..]"score":{"win":[..]}}
{"ok":true,"bestmove":[1,1]}
> setup xx./oo./...
{"ok":true}
> solve fours
{"ok":true,"value":"black wins","bestmove":[0,2],"pv":[..]}
> id
{"ok":true,"id":{"name":"inarow","version":"[..]","protocol":1}}
> help
{"ok":true,"help":[..]}
> newgame 1 1 1
{"ok":true}
> eval
{"ok":true,"eval":{"cp":[..],"winrate":[..]},"policy":[{"cell":[0,0],"probability":[..]}]}
"#,
    );
}

#[test]
fn exact_blessing_pins_all_that_is_repeatable() {
    let commands = "id\nmove 0 0\nnewgame gomoku\nmove h8\neval\nanalyze nodes 2000\n";
    let script: String = commands.lines().map(|command| format!("> {command}\n")).collect();
    let (folder, _) = blessed(&format!("{script}> analyze movetime 1 only a1\n"), &["--exact"]);
    let transcript = folder.read(FILE);
    let replies: String =
        transcript.split_inclusive('\n').filter(|line| !line.starts_with('>')).collect();
    assert_eq!(replies, folder.run(&[], commands).1 + "...\nbestmove 0 0\nok\n");
}

#[test]
fn every_wrong_fact_fails() {
    let native = "> newgame 3 3 3\n> moves a1 a2 b1 b2\n> move a1\n> show compact\n> status\n\
                  > solve all\n> analyze\n> review from 2\n> move c1\n";
    let text = [
        ("0 * * .", "0 * . *"),
        ("1 # # .\n", ""),
        ("board xx./oo./...", "board xx./o../.o."),
        ("result black wins", "result white wins"),
        ("result black wins\n", ""),
        ("result ongoing", "result draw"),
        ("line 0,0 0,1 0,2\n", ""),
        ("error occupied [..]", "error forbidden [..]"),
        ("error occupied [..]", "ok"),
        ("value black wins", "value draw"),
        ("cell 2,2 white wins", "cell 2,2 draw"),
        ("info [..]score win", "info [..]score loss"),
        ("move 2 1,0 score loss", "move 2 1,0 score win"),
    ];
    let json = [
        ("0 * * .", "0 * . *"),
        ("xx./oo./...", "xx./o../.o."),
        (r#""result":"black wins""#, r#""result":"white wins""#),
        (r#","result":"black wins""#, ""),
        ("occupied", "forbidden"),
        (r#""value":"black wins","best"#, r#""value":"draw","best"#),
        (r#"[2,2],"value":"white wins""#, r#"[2,2],"value":"draw""#),
        (r#"[..]"score":{"win""#, r#"[..]"score":{"loss""#),
        (r#"[1,0],"score":{"loss""#, r#"[1,0],"score":{"win""#),
    ];
    let ugi =
        "> ugi\n> position fen 3 3 3 XX1/OO1/3 x 3\n> go depth 1\n> query result\n> query x\n";
    let yixin =
        "> yxshowinfo\n> start 3\n> yxboard\n> 0,0,1\n> 0,1,1\n> done\n> yxnbest 1\n> turn 0,0\n";
    let gtp = "> boardsize 1\n> play b a1\n> showboard\n> final_score\n> play w a1\n";
    for (commands, mistakes) in [
        (native, &text[..]),
        (&format!("> set format json\n{native}"), &json),
        (ugi, &[("mate ", "mate -"), ("none", "p1win"), ("info string error: [..]\n", "")]),
        (yixin, &[("+M", "-M"), ("ERROR", "UNKNOWN"), ("ERROR [..]\n", "")]),
        (gtp, &[("1 X", "1 O"), ("B+1", "W+1"), ("illegal move", "unknown command")]),
    ] {
        let (folder, _) = blessed(commands, &[]);
        assert_eq!(check(&folder, &[FILE]).0, 0);
        let transcript = folder.read(FILE);
        for (right, wrong) in mistakes {
            assert!(transcript.contains(right), "{right} is not pinned in {transcript}");
            folder.write(FILE, transcript.replacen(right, wrong, 1));
            assert_eq!(check(&folder, &[FILE]).0, 1, "{wrong} passes for {right}");
        }
    }
}

#[test]
fn a_list_may_grow_unless_the_check_is_exact() {
    for (command, entry) in [("> ugi\n", "option name Seed"), ("> list_commands\n", "undo")] {
        let (folder, _) = blessed(command, &[]);
        let transcript = folder.read(FILE);
        let older = transcript.split_inclusive('\n').filter(|line| !line.starts_with(entry));
        folder.write(FILE, older.collect::<String>());
        assert_eq!(check(&folder, &[FILE]).0, 0);
        assert_eq!(check(&folder, &["--exact", FILE]).0, 1);
    }
}

#[test]
fn blessing_reports_the_moves_that_may_change() {
    let random = format!("--engine='{}' --level=random", env!("CARGO_BIN_EXE_inarow"));
    for (commands, flags, numbers) in [
        ("> newgame 3 3 3\n> go\n> go only a2\n> go only 2 1 nodes 9\n", &[][..], &[4][..]),
        ("> newgame 3 3 3\n> go only a1 b1\n> set format json\n> solve\n", &[], &[4, 9]),
        ("> newgame 3 3 3\n> set level random\n> go\n> set level 3\n> go\n", &[], &[11]),
        ("> newgame 3 3 3\n> go\n> solve\n", &[&*random], &[8]),
        ("> newgame 3 3 3\n> go\nbestmove [..]\n", &[], &[]),
        ("> newgame 3 3 3\n> go\n", &["--exact"], &[]),
        ("> START 3\n> PLAY 0,0\n> TURN 1,1\n> INFO level neighbour\n> TURN 2,2\n", &[], &[6]),
        ("> uginewgame\n> go nodes 9\n> setoption name Level value random\n> go\n", &[], &[4]),
        ("> boardsize 3\n> 7 genmove b\n", &[], &[4]),
    ] {
        let (_, output) = blessed(commands, flags);
        let named = output.lines().filter(|line| line.contains("pins a chosen move"));
        let named: Vec<u32> =
            named.map(|line| line.split(':').nth(1).unwrap().parse().unwrap()).collect();
        assert_eq!(named, numbers, "{commands}");
        assert_eq!(output.contains("go only CELL"), !numbers.is_empty());
    }
}

#[test]
fn blessing_masks_the_moves_that_differ_from_run_to_run() {
    for transcript in [
        "> newgame 3 3 3\nok\n> go movetime 1\nbestmove [..]\nok\n> undo\nok\n> set threads 2\nok\n\
         > set format json\n{\"ok\":true}\n> go\n{\"ok\":true,\"bestmove\":[..]}\n",
        "> newgame 3 3 3\nok\n> set level random\nok\n> set seed random\nok\n> go\nbestmove [..]\nok\n",
        "> START 3\nOK\n> INFO timeout_turn 1\n> BEGIN\n[..],[..]\n> RESTART\nOK\n> PLAY 0,0\n0,0\n",
        "> boardsize 3\n=\n> time_left b 1 0\n=\n> genmove b\n= [..]\n",
    ] {
        assert_blessed_from_commands(transcript);
    }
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
fn interrupted_searches_are_blessed_under_the_command_that_stops_them() {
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
        (&mute, "before finishing its reply"),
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
         > DONE\n1,1\n> TURN a,b\nERROR [..]\n> TURN 0,1\n> YXSTOP\n[..],[..]\n> HELLO\nUNKNOWN [..]\n\
         > BOARD\n> 0,0,1\n> RESTART\nERROR [..]\nOK\n> END\n",
    );
}

#[test]
fn yixin_replies_are_blessed_under_their_commands() {
    assert_blessed_from_commands(
        "> info show_detail 0\n> start 15 15\nOK\n> yxdbmerge\n> board\n> yxshowforbid\n\
         FORBID .\n> yxquerydatabaseall\n> 7,7\n> done\n> yxblockpathreset\n> yxboard\n> 7,7,1\n\
         > done\n> takeback 7,7\nOK\n> unheard-of\n",
    );
}

#[test]
fn ugi_replies_are_blessed_under_their_commands() {
    assert_blessed_from_commands(
        "> uginewgame\n> isready\nreadyok\n> position fen 1 2 2 X1 o 2\n> query result\n\
         response none\n> position startpos moves z99\ninfo string error: [..]\n> go infinite\n\
         > isready\nreadyok\n> stop\n...\nbestmove [..]\n> go movetime 50\n...\nbestmove [..]\n\
         > query p1turn\nresponse false\n> quit\n",
    );
}

#[test]
fn gtp_replies_are_blessed_under_their_commands() {
    assert_blessed_from_commands(
        "> clear_board\n=\n> 7 version\n=7 [..]\n> boardsize 1\n=\n> # a note\n> play w a2\n? illegal move[..]\n\
         > genmove b\n> # interrupt\n= [..]\n> name\n= inarow\n> quit\n=\n",
    );
}
