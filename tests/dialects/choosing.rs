//! How a dialect is chosen, and the flags that apply in all of them.

use inarow::{Game, Rule, Rules};

use crate::program::{Live, replies, run};
use crate::speech::{ALL, Dialect, gomoku};

#[test]
fn the_first_unambiguous_command_picks_the_dialect() {
    // Each dialect has its own way of refusing the same line.
    let dialects = [
        ("error unknown-command", "newgame gomoku|help|id|options|status|go\nshow"),
        ("UNKNOWN", "START 15|RECTSTART 9,7|ABOUT|INFO rule 1|BEGIN|start x|\n# note\nSTART 9"),
        ("? unknown", "name|protocol_version|list_commands|version|boardsize 9|7 name|7 undo"),
    ];
    for (refusal, openings) in dialects {
        for opening in openings.split('|') {
            for before in ["", "strat 15\n", "isready\nstop\nplay\n"] {
                let output = replies(&[], format!("{before}{opening}\nxyzzy\n"));
                assert!(output.trim_end().lines().last().unwrap().starts_with(refusal), "{output}");
            }
        }
    }
    for opening in ["ugi", "uci", "info show_detail 1", "YXSHOWINFO"] {
        assert_eq!(replies(&[], format!("{opening}\nxyzzy\nid\n")), replies(&[], opening));
    }
}

#[test]
fn a_mistyped_first_line_gets_a_native_error_at_once() {
    let mut live = Live::start(&["--game", "1 1 1"]);
    assert!(live.ask("strat 15")[0].starts_with("error unknown-command"));
    live.send("BEGIN");
    assert_eq!(live.finish(), ["0,0"]);
}

#[test]
fn every_native_command_keeps_the_native_protocol() {
    let help = replies(&[], "help\n");
    let names =
        help.lines().filter_map(|line| line.strip_prefix("help ")?.split([' ', ':']).next());
    for name in names.filter(|name| !["go", "undo", "isready", "stop"].contains(name)) {
        assert!(!replies(&[], format!("{name}\nABOUT\n")).contains("name="), "{name}");
    }
}

#[test]
fn a_flag_forces_the_dialect() {
    let first_word = |protocol| {
        let output = replies(&["--force-utf8", "--protocol", protocol], "ABOUT\nisready\n");
        output.split([' ', '=', '\n']).next().unwrap().to_owned()
    };
    let words = ["native", "gomocup", "Yixin", "UGI", "gtp"].map(first_word);
    assert_eq!(words, ["error", "name", "name", "readyok", "?"]);
    assert_eq!(run(&["--protocol", "xboard"], "").status.code(), Some(2));
}

#[test]
fn level_and_seed_apply_in_every_dialect() {
    let game = gomoku(Rule::Freestyle, "h8");
    let moves = |seed: &str| ALL.map(|dialect| dialect.answer(&game, &["--level=random", seed]));
    let (first, second) = (moves("--seed=1"), moves("--seed=2"));
    assert!(first == [first[0]; 4] && second == [second[0]; 4] && first != second);

    for (dialect, options) in [
        (Dialect::Gomocup, "INFO level random\nINFO seed 2\n"),
        (Dialect::Yixin, "info show_detail 0\nINFO LEVEL Random\nINFO SEED 2\n"),
        (Dialect::Ugi, "setoption name Level value random\nsetoption name Seed value 2\n"),
    ] {
        let request = dialect.request(&game, 100);
        let by_flags = dialect.run(game.rules(), &["--level=random", "--seed=2"], &request);
        assert_eq!(dialect.run(game.rules(), &[], &format!("{options}{request}")), by_flags);
    }
}

#[test]
fn the_game_flag_gives_k_and_the_rule() {
    let flags = ["--game", "6 7 2 standard"];
    let gomocup = "START 9\nBOARD\n0,0,1\n1,0,2\n1,1,2\n8,8,2\nDONE\n";
    assert!(replies(&flags, gomocup).contains("ERROR the game is over"));
    assert_eq!(
        replies(&flags, "position startpos moves g6 a1 f6\nquery result\n"),
        "response p1win\n"
    );
    assert_eq!(replies(&flags, "gogui-rules_board_size\n"), "= 7 6\n\n");
}

#[test]
fn strict_ends_at_the_first_error_and_leaves_stderr_empty() {
    for input in ["START 0\nABOUT\n", "position nowhere\nisready\n", "boardsize 0\nname\n"] {
        let output = run(&["--strict"], input);
        let lines = String::from_utf8(output.stdout).unwrap().trim_end().lines().count();
        assert_eq!((output.status.code(), lines, output.stderr.len()), (Some(1), 1, 0));
    }
    ALL.iter()
        .for_each(|dialect| _ = dialect.answer(&Game::new(Rules::TIC_TAC_TOE), &["--strict"]));
}
