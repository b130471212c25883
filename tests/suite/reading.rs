//! Reading other programs' files: results, encodings, and the readers' notes.

use inarow::{Collection, NoteKind, Omission, Record, RecordFormat, Selection};

use crate::outside_data::data_path;
use crate::program::Folder;

const LIB_HEADER: &[u8] = b"\xffRenLib\xff\x03\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
const DOUBLE_THREE: &str =
    "(;SZ[15]RU[renju];B[dd];W[aa];B[ed];W[ac];B[fe];W[ae];B[ff];W[ag];B[fd])";

fn read_as(bytes: impl AsRef<[u8]>, encoding: &str) -> Record {
    let mut selection = Selection::default();
    selection.encoding = encoding.parse().ok();
    Record::from_bytes(bytes.as_ref(), selection).unwrap()
}

pub fn read(bytes: impl AsRef<[u8]>) -> Record {
    read_as(bytes, "")
}

pub fn text(record: &Record, format: RecordFormat) -> String {
    String::from_utf8(record.to_bytes(format).unwrap()).unwrap()
}

fn sgf(record: &Record) -> String {
    text(record, RecordFormat::Sgf)
}

/// The rule, the moves with row 1 at the bottom, black's name and the stated result.
fn summary(record: &Record) -> String {
    let (moves, black) =
        (text(record, RecordFormat::ChessMoveString), record.names[0].as_deref().unwrap_or("-"));
    let result = record.result.map_or("-".to_owned(), |result| result.to_string());
    format!("{}, {}, {black}, {result}", record.game.rules().rule(), moves.trim())
}

fn has_note(record: &Record, kind: NoteKind, words: &str) -> bool {
    record.notes.iter().any(|note| note.kind() == kind && note.to_string().contains(words))
}

fn playok(moves: &str) -> Record {
    read(format!("[Event \"?\"]\n[Round \"-\"]\n[Black \"A\"]\n[White \"B\"]\n\n{moves}"))
}

#[test]
fn a_blank_after_the_opening_is_not_a_pass() {
    let record = playok("1. a1 a2 2. b1 black 3. b2 c1 4. -- c2 5. d1 g7 6. e1 0-1");
    assert_eq!(summary(&record), "standard, a1a2b1b2c1c2d1g7e1, B, black wins by five");
    assert!(has_note(&record, NoteKind::Skip, "'--'"));
    assert_eq!(playok("1. a1 a2 2. b1 white 3. -- b2 1-0").notes, []);
    assert!(!text(&read("h8 pass i9"), RecordFormat::PlayOk).contains("--"));
}

#[test]
fn kurnik_renju_has_a_swap_and_two_fifth_moves() {
    for (moves, expected) in [
        (
            "1. h8 -- 2. h9 -- 3. g7 white 4. -- i9 5. j9 -- 6. f6 f6 7. -- e5 8. g9 0-1",
            "h8h9g7i9f6e5g9, A, white wins",
        ),
        (
            "1. h8 -- 2. h9 -- 3. g7 black 4. i9 j9 5. -- f6 6. j9 -- 7. e5 g9 0-1",
            "h8h9g7i9j9e5g9, B, black wins",
        ),
        ("1. h8 -- 2. a1 -- 3. g7 black 4. i9 j9 5. -- f6 6. j9 -- 7. e5 *", "h8a1g7i9j9e5, B, -"),
    ] {
        let record = playok(moves);
        assert_eq!(summary(&record), format!("renju, {expected}"));
        assert_eq!(sgf(&record).contains("KD[offer j7 f10]"), record.notes.is_empty());
    }
}

#[test]
fn white_moves_first_in_cute_chess() {
    let tags = "[White \"A\"]\n[Black \"B\"]\n[Result \"0-1\"]\n[Termination \"time forfeit\"]\n";
    let record = read(format!(
        "{tags}[Variant \"gomokufreestyle\"]\n\n1. P@c2 {{+0.1/8}} P@d3 {{White\nloses}} 0-1"
    ));
    assert_eq!(summary(&record), "freestyle, c2d3, A, white wins on time");
    assert!(sgf(&record).contains(";B[cn]C[+0.1/8];W[dm]C[White\nloses]"));
    let record =
        read("[Variant \"tictactoe\"]\n[FEN \"P2/3/3[PPPPpppp] b - - 0 1\"]\n\n1... P@a1 *");
    assert_eq!(record.game.position().to_string(), "3 3 3 freestyle x../.../o.. black");
    let error =
        Record::from_bytes(b"[Variant \"atomic\"]\n1. e4", Selection::default()).unwrap_err();
    assert!(error.to_string().contains("'atomic'"));
}

#[test]
fn a_stated_result_is_kept_apart_from_the_board() {
    let against = playok("1. a1 a2 2. b1 b2 3. c1 c2 4. d1 d2 5. e1 0-1");
    assert!(has_note(
        &against,
        NoteKind::Conflict,
        "states 'white wins', but the board shows 'black wins"
    ));
    assert!(
        sgf(&against).contains("RE[W+]")
            && against.omissions(RecordFormat::Psq).contains(&Omission::Result)
    );

    let resigned = read("(;SZ[15]RU[standard]RE[B+Resign];B[hh];W[ii];B[];W[])");
    assert!(sgf(&resigned).ends_with("RE[B+Resign]\n;B[hh];W[ii])\n"));
    assert!(text(&resigned, RecordFormat::Rif).contains("bresult=\"1\""));
    assert_eq!(
        summary(&read(text(&resigned, RecordFormat::PlayOk))),
        "standard, h8i7, -, black wins by resignation"
    );
    let omitted = [RecordFormat::PlayOk, RecordFormat::Rif, RecordFormat::Psq]
        .map(|format| resigned.omissions(format));
    assert_eq!(omitted, [vec![], vec![Omission::Ending], vec![Omission::Result]]);

    let drawn =
        |names| read(format!("Piskvorky 15x15\n8,8,0\n{names}\n-1\n0,Renju\n")).result.is_some();
    assert_eq!([drawn("A.zip\nB.zip"), drawn("homo-A.zip\nhomo-B")], [true, false]);

    let mut played_on = read("(;SZ[3]RE[W+T];B[aa];W[ab];B[ba];W[bb])");
    played_on.game.play("c1".parse().unwrap()).unwrap();
    assert!(
        sgf(&played_on).contains("RE[B+]")
            && played_on.omissions(RecordFormat::Sgf) == [Omission::Result]
    );
}

#[test]
fn the_results_of_a_match_keep_their_winners() {
    let header = r#"{"format":"inarow-match","version":1,"engines":[{"name":"A"},{"name":"B"}],"game":"9 9 5"}"#;
    let endings = [
        r#""black","forfeit":"closed its output""#,
        r#""white","forfeit":"no answer in time""#,
        r#""none""#,
    ];
    let lines = endings.iter().zip(0..).map(|(ending, number)| {
        format!("\n{{\"number\":{number},\"opening\":\"e5\",\"moves\":\"d4\",\"winner\":{ending}}}")
    });
    let file = format!("{header}{}\n{{\"number\":3,", String::from_iter(lines));
    let games = Collection::from_bytes(file.as_bytes(), Selection::default()).unwrap();
    for (record, result) in games.iter().map(Result::unwrap).zip(["RE[B+F]", "RE[W+T]", "RE[0]"]) {
        assert!(sgf(&record).contains(result) && has_note(&record, NoteKind::Skip, "cut short"));
    }
    assert_eq!(games.len(), 3);
}

#[test]
fn an_illegal_last_move_ends_the_game_and_loses_it() {
    for (file, moves, result) in [
        (DOUBLE_THREE, 8, Some("white wins by foul")),
        ("(;B[hh];W[hh])", 1, Some("black wins by forfeit")),
        ("h8i9h8", 2, Some("white wins by forfeit")),
        ("[Black \"A\"]\n1. h8 i9 2. p8 *", 2, Some("white wins by forfeit")),
        (
            "Piskvorky 15x15\n8,8,0\n-1,0,5\n9,9,0\n7,7,0\nA\nB\n-1\n2,Renju\n",
            1,
            Some("black wins by forfeit"),
        ),
        ("Piskvorky 15x15\n8,8,0\n0,0,5\nA\nB\n-1\n2,Renju\n", 1, None),
        ("(;B[hh];B[ii])", 1, None),
        ("(;SZ[1];B[aa];W[aa])", 1, None),
    ] {
        let record = read(file);
        assert!(has_note(&record, NoteKind::Conflict, &format!("move {}, ", moves + 1)), "{file}");
        for record in [read(sgf(&record)), record] {
            let stated =
                record.result.filter(|_| record.game.outcome().is_none()).map(|it| it.to_string());
            assert_eq!((record.game.moves().len(), stated.as_deref()), (moves, result), "{file}");
        }
    }
    assert!(text(&read(DOUBLE_THREE), RecordFormat::PlayOk).contains("[Result \"0-1\"]"));
    let folder = Folder::new();
    folder.write("f", DOUBLE_THREE);
    assert!(folder.run(&[], "load f\nrecord").1.ends_with("stated white wins\nending foul\nok\n"));
}

#[test]
fn a_rule_is_written_only_if_somebody_gave_one() {
    let folder = Folder::new();
    folder.write("a.lib", [LIB_HEADER, b"\x78\x40"].concat());
    for (flag, rule) in [
        ("--coords=names", None),
        ("--rule=renju", Some("renju")),
        ("--game=gomoku", Some("freestyle")),
    ] {
        for output in ["b.sgf", "b.psq", "b.rif"] {
            let (_, reply) = folder.run(&["convert", "a.lib", output, flag], "");
            let record = read(folder.read(output));
            let written =
                (!record.has_unknown_rule).then(|| record.game.rules().rule().to_string());
            assert_eq!(
                (written.as_deref(), reply.contains("gives no rule")),
                (rule, rule.is_none()),
                "{output}"
            );
        }
    }
    folder.run(&[], "load a.lib\nload a.lib\nsave c.sgf\nnewgame renju\nload a.lib\nsave d.sgf");
    assert!(!folder.read("c.sgf").contains("RU[") && folder.read("d.sgf").contains("RU[renju]"));
}

#[test]
fn the_encoding_comes_from_the_label_then_the_user_then_a_guess() {
    let encoded = |text: &str, label: &str| {
        encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text).0.into_owned()
    };
    for (name, encoding) in [
        ("先手の勝ち", "shift_jis"),
        ("Дмитрий Иванов", "windows-1251"),
        ("Štěpán Černý", "windows-1250"),
        ("黑棋必胜，白棋无法防守", "gbk"),
        ("Jürgen Größe", "windows-1252"),
    ] {
        let record = read(encoded(&format!("(;PB[{name}];B[hh])"), encoding));
        assert_eq!((record.names[0].as_deref(), record.game.moves().len()), (Some(name), 1));
        assert!(has_note(&record, NoteKind::Guess, "declares no encoding"));
    }
    // A short text may be guessed wrongly, but that must never swallow a move.
    for byte in 0xa1..=0xff {
        let record = read(
            [&b"(;PB[Ren"[..], &[byte], b"]PW[", &[byte], b"];B[hh]C[", &[byte], b"])"].concat(),
        );
        assert!(record.game.moves().len() == 1 && record.names[1].is_some(), "{byte:x}");
    }
    // The second bytes of these look like a backslash and a bracket.
    let games = [
        ("表", "CA[Shift_JIS]"),
        ("Я", "CA[windows-1251]"),
        ("乚", "CA[gbk]"),
        ("功", ""),
        ("黒", "CA[UTF-8]"),
    ];
    let game = |(name, label): (&str, &str)| {
        let encoding = label.strip_prefix("CA[").map_or("big5", |it| it.trim_end_matches(']'));
        encoded(&format!("(;PB[{name}]{label}PW[{name}];B[hh]C[{name}])"), encoding)
    };
    let mut selection = Selection::default();
    selection.encoding = "big5".parse().ok();
    let file = Collection::from_bytes(&games.map(game).concat(), selection).unwrap();
    let names = Vec::from_iter(
        file.iter().map(|record| record.unwrap().names.map(Option::unwrap).concat()),
    );
    assert_eq!(names, games.map(|(name, _)| name.repeat(2)));

    assert!(has_note(&read("(;CA[gbk]PB[René])"), NoteKind::Conflict, "looks like UTF-8"));
    assert_eq!(read_as("(;CA[gbk]PB[René])", "utf-8").names[0].as_deref(), Some("René"));
    let stray = read(["(;CA[UTF-8]PB[Žák];B[hh]C[a".as_bytes(), b"\xfeb])"].concat());
    assert!(
        sgf(&stray).ends_with("PB[Žák]\n;B[hh]C[a\u{fffd}b])\n")
            && has_note(&stray, NoteKind::Skip, "not UTF-8")
    );
    assert_eq!(
        read_as(b"(;CA[UTF-8]PB[\xcc\xec\xd4\xaa])", "gbk").names[0].as_deref(),
        Some("天元")
    );
    assert!(has_note(
        &read_as(b"(;CA[latin1]PB[\xd6])", "gbk"),
        NoteKind::Conflict,
        "not read as GBK"
    ));
    assert_eq!(
        read_as(b"Piskvorky 9x9\n1,1\n\xdf.Zip\nb\n0\n", "cp1251").names[0].as_deref(),
        Some("Я")
    );

    let folder = Folder::new();
    folder.write("f", b"(;PB[\xdf])");
    assert!(folder.run(&[], "load f encoding koi8-r game 1\nrecord").1.contains("black ъ\n"));
    assert!(folder.run(&[], "load f encoding klingon").1.starts_with("error bad-option 'klingon'"));
    folder.run(&["convert", "f", "g.sgf", "--encoding=windows-1251"], "");
    assert!(folder.read("g.sgf").contains("PB[Я]"));
}

#[test]
fn a_library_is_written_in_the_encoding_that_it_was_read_in() {
    let library = [LIB_HEADER, b"\x78\x48\xcc\xec\xd4\xaa\0\0"].concat();
    let mut record = read_as(&library, "gbk");
    assert_eq!(record.to_bytes(RecordFormat::RenLib).unwrap()[20..], library[20..]);
    assert_eq!(record.omissions(RecordFormat::RenLib), []);

    let folder = Folder::new();
    folder.write("a.lib", &library);
    let (_, output) = folder.run(
        &["--game=gomoku"],
        "load a.lib encoding gbk\ncomment \"한\"\nsave a.lib\nload a.lib\ncomment",
    );
    assert!(output.ends_with("omitted encoding\nok\nok\ncomment 한\nok\n"), "{output}");

    record = read([LIB_HEADER, b"\x78\x60}{|][\\x\xf9"].concat());
    assert!(sgf(&record).contains("C[åäöÅÄÖxy]"));
    assert!(
        record.to_bytes(RecordFormat::RenLib).unwrap().ends_with(b"\xe5\xe4\xf6\xc5\xc4\xd6xy\0\0")
    );
}

#[test]
fn a_branch_saved_from_renlib_ends_with_its_file() {
    for (nodes, tree) in [
        (&b"\x78\x80\x79\x00\x68\xc0\x69\x40"[..], ";B[hh];W[ih]\n(;B[hg])\n(;B[ig]))\n"),
        (b"\x78\x00\x79\x80", ";B[hh];W[ih])\n"),
    ] {
        let record = read([LIB_HEADER, nodes].concat());
        assert!(
            sgf(&record).ends_with(tree) && has_note(&record, NoteKind::Conflict, "saved branch")
        );
    }
    assert!(has_note(
        &read([LIB_HEADER, b"\x78\x40\x79\x40"].concat()),
        NoteKind::Skip,
        "after the last branch"
    ));
}

#[test]
fn sgf_is_read_as_other_programs_write_it() {
    let record = read("(;SZ[1\\\n5]RU[ren\\\r\nju]5A[g9 j6]C[a\\\rb\\\n\rc\rd];B[hh]KO[];W[ii])");
    assert_eq!((summary(&record).as_str(), &record.notes[..]), ("renju, h8i7, -, -", &[][..]));
    assert!(sgf(&record).ends_with("5A[g9 j6]C[abc\nd]\n;B[hh]KO[];W[ii])\n"));

    let error = Record::from_bytes(b"(;GM[2]SZ[8];B[dc])", Selection::default()).unwrap_err();
    assert!(error.to_string().contains("Othello"));
    for (settings, rule, is_ours) in [
        ("sixwinruleSIXWINRULE_ALWAYSwallblock0vcnruleNOVCmaxmoves0", "caro", true),
        ("sixwinruleSIXWINRULE_NEVERwallblock0", "caro-exact", true),
        ("basicruleRENJUvcnruleNOVCfirstpasswin0", "renju", true),
        ("sixwinruleSIXWINRULE_CAROwallblock0", "caro", false),
        ("sixwinruleSIXWINRULE_NEVERwallblock1", "caro-exact", false),
        ("Pente", "freestyle", false),
    ] {
        let record = read(format!("(;GM[1]SZ[15]RU[{settings}])"));
        let says_so =
            record.notes.iter().any(|note| note.to_string().contains("not a supported rule"));
        assert_eq!(
            (record.game.rules().rule().to_string().as_str(), says_so),
            (rule, !is_ours),
            "{settings}"
        );
    }
}

#[test]
fn a_pos_file_that_looks_like_text_loads_again() {
    let folder = Folder::new();
    // The second is also the move string `a1b2c3d45`, and the third starts as a transcript does.
    for cells in [&b"qwertyuio"[..], b"a1b2c3d45", b"> abcdefg"] {
        let moves =
            String::from_iter(cells.iter().map(|cell| format!(" {},{}", cell % 15, cell / 15)));
        let (_, output) = folder.run(
            &["--game=gomoku"],
            format!("moves{moves}\nsave a.pos\nsave a.pos\nload a.pos\nstatus"),
        );
        assert!(
            output.contains(&format!("moves{moves}\n")) && !output.contains("error"),
            "{output}"
        );
    }
    assert_eq!(read(b"\tqwertyuio").game.moves().len(), 9);
    assert_eq!(summary(&read("\nh8i9j10g7\n")), "freestyle, h8i7j6g9, -, -");
}

#[test]
fn loading_another_kind_of_file_reports_its_kind() {
    for (name, kind) in [("proof-2.bin", "a certificate"), ("network-2.bin", "a network")] {
        let reply = crate::program::replies(&[], format!("load tests/formats/{name}"));
        assert!(reply.ends_with(&format!("this is {kind}, not a game record\n")), "{reply}");
    }
}

#[test]
fn a_review_page_has_the_notes_of_its_file() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;SZ[3]RE[W+R];B[aa])(;B[bb])");
    assert_eq!(folder.run(&["review", "a.sgf", "--html=a.html"], "").0, 0);
    let page = folder.read("a.html");
    assert!(
        ["holds more games", "gives no rule", "white wins by resignation"]
            .iter()
            .all(|it| page.contains(it))
    );
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn reported_faults_load_correctly() {
    let folder = Folder::new();
    for (name, words, expected) in [
        (
            "faults/02-blank-in-mid-game.txt",
            "",
            &[
                "moves h8 h9 j10 c3 i8 c4 j8 c5 k8 b12 l8\n",
                "RE[B+]",
                "KP[swap2]",
                "DT[2024-03-09]",
            ][..],
        ),
        ("faults/02-result-against-board.txt", "", &["but the board shows", "RE[W+]"]),
        ("faults/04-no-ca-shift-jis.sgf", "", &["PB[黒番]PW[白番]"]),
        ("faults/04-no-ca-cp1250.sgf", "", &["PB[Černý]PW[Bílý]", ";B[hh];W[ii];B[jj]"]),
        ("faults/04-no-ca-cp1251.sgf", "", &["PB[Игрок]PW[Гость]C[Ошибка]"]),
        (
            "faults/04-stray-byte.sgf",
            "",
            &["PB[Čížek]PW[白番]C[Grüße, привет]", "C[one \u{fffd} byte]"],
        ),
        ("faults/04-two-ca.sgf", "game 1", &["PB[Чёрные]"]),
        ("faults/04-two-ca.sgf", "game 2", &["PB[黒番]"]),
        ("faults/06-a-game-a-line.txt", "", &["first of 3 games", "moves h8 i9 j10 g7\n"]),
        (
            "faults/07-plain-bytes.pos",
            "",
            &["moves h8 g8 h7 g7 h6 g6 h9 g5 h10\n", "result black wins"],
        ),
        ("faults/08-forfeits.jsonl", "game 1", &["RE[B+F]"]),
        ("faults/08-forfeits.jsonl", "game 2", &["RE[W+F]"]),
        ("faults/09-en-dashes.txt", "", &["freestyle\n", "moves h8 i9 j10\n"]),
        ("faults/17-saved-branch.lib", "", &["moves h8 h9 i9 g7 j10\n", "(;W[ih])"]),
        ("faults/17-old-comment.lib", "", &["C[Svart bör gå här]"]),
        ("faults/18-fifth-move.sgf", "", &["5A[gi]", ";B[hh];W[hg];B[jf];W[ig];B[gg]"]),
        ("faults/18-ko.sgf", "", &[";B[hh];W[ii]KO[];B[jj]"]),
        ("faults/18-soft-breaks.sgf", "", &["5 standard\n", "C[a soft break]"]),
        ("faults/18-chess.sgf", "", &["record of chess"]),
        ("faults/18-katagomo-caro.sgf", "", &["5 caro\n", "result ongoing"]),
        ("faults/19-kurnik-renju.txt", "", &["5 renju\n", "moves h8 i9 j8 i8 i7 g9 j6 k5\n"]),
        ("faults/19-ends-in-foul.sgf", "", &["white wins by foul", "RE[W+F]"]),
        (
            "faults/20-cute-chess.pgn",
            "",
            &["5 standard\n", "moves h8 h9 i8 i9 j8 j9 k8 k9 l8\n", "PB[one]", "RE[B+]"],
        ),
        ("faults/20-gomocalc-link.txt", "", &["moves h8 i9 j10 g6\n"]),
        ("faults/20-upper-case-zip.psq", "", &["PB[ONE]PW[two]"]),
        ("libraries/playok-every-opening.txt", "game 8", &["g12\nturn white\nresult black wins"]),
        ("records/gb2312-labelled-utf8.sgf", "encoding gbk", &["LB[hh:天元]"]),
    ] {
        let script = format!("load \"{}\" {words}\nstatus\nsave a.sgf", data_path(name).display());
        let output =
            folder.run(&["--coords=chess", "--game=gomoku"], script).1 + &folder.read("a.sgf");
        assert!(expected.iter().all(|part| output.contains(part)), "{name}: {output}");
    }
}
