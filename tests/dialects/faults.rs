//! Bugs that users of other engines have met, tested in every dialect that could have them.

use inarow::{Color, Game, Rule, Rules};

use crate::program::{Live, replies};
use crate::speech::{ALL, Dialect, cell, gomoku};

const OPENING: &str = "h8 i9 j7";
const BOARD: &str = "START 15\nYXBOARD\n7,7,2\n8,8,1\n9,6,2\nDONE\n";

fn is_pair(line: &str) -> bool {
    line.split_once(',').is_some_and(|(x, y)| x.parse::<u8>().is_ok() && y.parse::<u8>().is_ok())
}

#[test]
fn a_depth_limited_search_finishes_after_the_input_ends() {
    for farewell in ["", "quit\n"] {
        let output =
            replies(&[], format!("ugi\nposition startpos moves h8\ngo depth 6\n{farewell}"));
        let last: Vec<&str> = output.lines().rev().take(2).collect();
        assert!(
            last[0].starts_with("bestmove ") && last[1].starts_with("info depth 6 "),
            "{output}"
        );
    }
    for protocol in ["--protocol=gomocup", "--protocol=yixin"] {
        let output = replies(&[protocol, "--info"], "START 15\nINFO max_depth 6\nTURN 7,7\n");
        let last: Vec<&str> = output.lines().rev().take(2).collect();
        assert!(is_pair(last[0]) && last[1].starts_with("MESSAGE depth 6-"), "{output}");
    }
    let output = replies(&["--game=1 1 1"], "genmove b\nquit\n");
    assert_eq!(output, "= A1\n\n=\n\n");
}

#[test]
fn the_end_of_input_ends_the_program_even_in_an_endless_search() {
    for protocol in ["gomocup", "yixin", "ugi", "gtp"] {
        assert_eq!(replies(&["--protocol", protocol], ""), "");
    }
    let last_line = |input: &str| {
        let mut live = Live::start(&[]);
        live.send(input);
        live.finish().pop().unwrap()
    };
    assert!(last_line("ugi\ngo infinite").starts_with("bestmove "));
    assert!(last_line("ugi\ngo infinite\nquit").starts_with("bestmove "));
    for greeting in ["", "yxshowinfo\n"] {
        let limits = "INFO timeout_turn 2000000\nINFO max_depth 225\nINFO max_node -1";
        assert!(is_pair(&last_line(&format!("{greeting}{BOARD}{limits}\nYXNBEST 2"))));
        let pondering = "INFO pondering 1\nINFO max_node 100\nTURN 7,7";
        assert!(is_pair(&last_line(&format!("{greeting}START 15\n{pondering}"))));
    }
}

#[test]
fn a_bad_move_gets_one_error_and_the_next_command_its_answer() {
    let cases = [
        (Dialect::Gomocup, "START 15\nTURN a,b\nABOUT\n", "name="),
        (Dialect::Yixin, "info show_detail 0\nSTART 15\nTURN a,b\nABOUT\n", "name="),
        (Dialect::Ugi, "uginewgame\nisready\nposition startpos moves a,b\nisready\n", "readyok"),
        (Dialect::Gtp, "clear_board\nplay b a,b\nname\n", "= inarow"),
    ];
    for (dialect, input, answer) in cases {
        let lines = dialect.run(Rules::TIC_TAC_TOE, &[], input);
        assert!(lines.len() == 3 && dialect.is_error(&lines[1]), "{lines:?}");
        assert!(lines[2].starts_with(answer), "{lines:?}");
    }
}

#[test]
fn three_requests_piped_at_once_get_three_moves() {
    let count = |flags: &[&str], input, is_move: fn(&str) -> bool| {
        replies(flags, input).lines().filter(|line| is_move(line)).count()
    };
    let turns =
        "START 15\nINFO max_node 2000\nYXBLOCK\n14,0\n0,14\nDONE\nTURN 0,0\nTURN 14,0\nTURN 0,14\n";
    assert_eq!(count(&[], turns, is_pair), 3);
    assert_eq!(count(&["--protocol=yixin"], turns, is_pair), 3);
    let searches = "ugi\ngo nodes 2000\ngo depth 3\ngo movetime 10\n";
    assert_eq!(count(&[], searches, |line| line.starts_with("bestmove ")), 3);
    let requests = "time_settings 0 1 25\ngenmove b\ngenmove w\ngenmove b\n";
    assert_eq!(count(&[], requests, |line| line.starts_with("= ")), 3);
}

#[test]
fn isready_is_answered_in_mid_search_and_the_search_goes_on() {
    for (search, between) in
        [("infinite", "nonsense"), ("depth 200", "setoption name Seed value 1")]
    {
        let mut live = Live::start(&[]);
        live.send(&format!("position startpos moves h8 i9\ngo {search}"));
        for input in ["isready", &format!("{between}\nisready")] {
            live.send(input);
            let lines = live.until(|line| line == "readyok");
            assert!(!lines.iter().any(|line| line.starts_with("bestmove")), "{lines:?}");
        }
        live.send("stop\nquery p1turn");
        let lines = live.until(|line| line == "response true");
        assert!(lines[lines.len() - 2].starts_with("bestmove "), "{lines:?}");
    }
}

#[test]
fn a_clock_that_has_run_out_gets_a_move_at_once() {
    // Otherwise the search would take an hour, and the input stays open.
    let first_reply = |input: &str, is_move: fn(&str) -> bool| {
        let mut live = Live::start(&[]);
        live.send(input);
        live.until(is_move)
    };
    for start in ["START 15\n", "yxshowinfo\nSTART 15\n", BOARD] {
        first_reply(
            &format!("{start}INFO timeout_turn 3600000\nINFO time_left -50\nBEGIN"),
            is_pair,
        );
        first_reply(
            &format!("{start}INFO time_left 99999999\nINFO timeout_turn 0\nBEGIN"),
            is_pair,
        );
    }
    let is_bestmove = |line: &str| line.starts_with("bestmove ") && line != "bestmove none";
    first_reply("ugi\ngo p1time -50 p2time 99999999", is_bestmove);
    first_reply("ugi\ngo wtime -50 btime 99999999", is_bestmove);
    first_reply("time_settings 999999 0 0\ntime_left b -1 0\ngenmove b", |line| {
        line.starts_with("= ")
    });
}

#[test]
fn a_search_in_a_finished_game_is_refused_and_the_next_one_works() {
    let over = gomoku(Rule::Freestyle, "a1 a2 b1 b2 c1 c2 d1 d2 e1");
    let open = gomoku(Rule::Freestyle, "a1 a2 b1 b2 c1 c2 d1 d2");
    for dialect in ALL {
        let input = dialect.request(&over, 100) + &dialect.request(&open, 100);
        let lines = dialect.run(over.rules(), &[], &input);
        let errors: Vec<_> = lines.iter().filter(|line| dialect.is_error(line)).collect();
        assert!(errors.len() == 1 && errors[0].contains("the game is over"), "{lines:?}");
        assert_eq!(
            lines.last(),
            dialect.run(open.rules(), &[], &dialect.request(&open, 100)).last()
        );
    }
}

#[test]
fn analysis_of_a_win_in_one_has_a_line_before_the_move() {
    let board = "START 3\nYXBOARD\n0,0,1\n1,0,2\n0,1,1\n1,1,2\nDONE\nYXNBEST 1\n";
    for protocol in ["--protocol=gomocup", "--protocol=yixin"] {
        let output = replies(&[protocol], board);
        assert!(output.contains(" ev +M1 ") && output.ends_with("\n0,2\n"), "{output}");
    }
    let output = replies(&[], "position fen 3 3 3 XX1/OO1/3 x 3\ngo infinite\n");
    assert!(output.contains(" score mate 1 ") && output.ends_with("\nbestmove c3\n"), "{output}");
}

#[test]
fn a_new_game_repeats_a_search_exactly() {
    let game = gomoku(Rule::Freestyle, OPENING);
    for dialect in ALL {
        let flags = if dialect == Dialect::Gtp { ["--level=8"] } else { ["--info"] };
        let lines = dialect.run(game.rules(), &flags, &dialect.request(&game, 5000).repeat(2));
        let (first, second) = lines.split_at(lines.len() / 2);
        assert_eq!(first, second);
    }
}

#[test]
fn the_move_played_starts_the_last_pv_at_any_node_limit() {
    let game = gomoku(Rule::Freestyle, OPENING);
    let limits = (1..40).chain((1..40).map(|step| step * 97));
    for dialect in [Dialect::Gomocup, Dialect::Yixin, Dialect::Ugi] {
        let detail = if dialect == Dialect::Ugi { "" } else { "INFO show_detail 2\n" };
        let requests = limits.clone().map(|nodes| dialect.request(&game, nodes));
        let input: String =
            requests.map(|it| it.replace("BOARD", &format!("{detail}BOARD"))).collect();
        let (mut best, mut checked) = (String::new(), 0);
        for line in dialect.run(game.rules(), &[], &input) {
            if let Some((_, pv)) = line.split_once(" BESTLINE ").or(line.split_once(" pv ")) {
                best = pv.split(' ').next().unwrap().to_owned();
            } else if is_pair(&line) || line.starts_with("bestmove ") {
                assert_eq!(line.trim_start_matches("bestmove "), std::mem::take(&mut best));
                checked += 1;
            }
        }
        assert_eq!(checked, limits.clone().count());
    }
}

#[test]
fn any_rule_plays_on_any_size() {
    for &rule in Rule::ALL {
        for (rows, cols) in [(1, 1), (3, 3), (1, 32), (5, 5), (10, 15), (32, 32)] {
            let k = rows.max(cols).min(5);
            if let Ok(rules) = Rules::new(rows, cols, k, rule) {
                ALL.iter().for_each(|dialect| _ = dialect.answer(&Game::new(rules), &[]));
            }
        }
    }
    let renju_without_room = "START 3\nINFO rule 4\nBOARD\n0,0,1\n1,0,2\n0,1,1\n1,1,2\nDONE\n";
    assert_eq!(replies(&[], renju_without_room), "OK\n0,2\n");
}

#[test]
fn a_forbidden_block_is_not_played() {
    let game = gomoku(Rule::Renju, "h8 g6 f6 g5 f7 g4 h7 g3 g2 a1");
    assert!(game.forbidden_moves().contains(&cell("g7")));
    ALL.iter().for_each(|dialect| _ = dialect.answer(&game, &[]));
}

#[test]
fn a_four_made_earlier_is_seen() {
    let moves = "h8 h7 i7 g9 h6 g5 g7 i6 g8 f8 f6 e5 f5 j10 i10 i11 k9 h10 j12 l10";
    for dialect in ALL {
        assert_eq!(dialect.answer(&gomoku(Rule::Freestyle, moves), &[]), cell("e7"), "{dialect:?}");
    }
}

#[test]
fn a_crowded_renju_board_gets_a_legal_move() {
    let mut game = gomoku(Rule::Renju, "");
    // Fills the board with moves that end nothing, in a scattered order.
    let scattered = |game: &Game| {
        let mut moves = game.legal_moves();
        moves.sort_by_key(|cell| (cell.row() * 15 + cell.col()) * 97 % 227);
        moves.into_iter().find_map(|cell| {
            let mut next = game.clone();
            next.play(cell).ok().filter(|()| next.outcome().is_none()).map(|()| next)
        })
    };
    while let Some(next) = scattered(&game) {
        game = next;
        if game.moves().len() >= 190 && game.position().turn() == Color::Black {
            ALL.iter().for_each(|dialect| _ = dialect.answer(&game, &[]));
        }
    }
    assert!(game.moves().len() > 200);
}

#[test]
fn six_in_a_row_is_judged_by_the_rule() {
    let gap = "a8 a1 b8 c1 c8 e1 e8 g1 f8 i1";
    let filled = gomoku(Rule::Freestyle, &format!("{gap} d8"));
    for dialect in ALL {
        assert_eq!(dialect.answer(&gomoku(Rule::Freestyle, gap), &[]), cell("d8"));
        dialect.answer(&gomoku(Rule::Standard, &format!("{gap} d8")), &[]);
        assert_ne!(dialect.answer(&gomoku(Rule::Renju, gap), &[]), cell("d8"));
        let lines = dialect.run(filled.rules(), &[], &dialect.request(&filled, 100));
        assert!(lines.iter().any(|line| line.contains("black wins")), "{lines:?}");
    }
}
