//! No input makes a dialect crash, write to stderr, or print a line that its front ends cannot read.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::program::replies;

const NUMBERS: &str =
    "0 1 2 3 4 5 1 2 3 8 33 -1 99999999999999999999999999999999999999999 x é \u{7}";

/// Random lines from `templates`, with each `~` replaced by a valid or invalid number.
fn babble(templates: &str, seed: u64) -> String {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let templates: Vec<&str> = templates.split('|').collect();
    let numbers: Vec<&str> = NUMBERS.split(' ').collect();
    let mut text = String::new();
    for _ in 0..1500 {
        for (index, piece) in templates.choose(&mut dice).unwrap().split('~').enumerate() {
            let choices = if dice.random_bool(0.8) { &numbers[..9] } else { &numbers };
            text += if index > 0 { choices.choose(&mut dice).unwrap() } else { "" };
            text += piece;
        }
        text.push('\n');
    }
    text + &"x".repeat(70_000) + "\n"
}

#[test]
fn gomocup_and_yixin_print_only_known_lines() {
    let templates = "START 6|START ~|RECTSTART ~,~|RESTART|BEGIN|TURN ~,~|TURN ~,~|TURN ~,~|PLAY ~,~|\
        TAKEBACK ~,~|BOARD\n~,~,1\n~,~,2\n~,~,~\nDONE|YXBOARD\n~,~,~|DONE|INFO rule ~|INFO k ~|INFO ~|\
        INFO timeout_turn ~|INFO time_left ~|INFO max_depth ~|INFO max_memory ~|INFO level ~|\
        INFO show_detail ~|SWAP2BOARD\nDONE|SWAP2BOARD\n~,~\n~,~\n~,~\nDONE|YXNBEST ~|YXBALANCEONE ~|\
        YXBALANCETWO ~|YXSEARCHDEFEND|YXSHOWFORBID|YXBLOCK\n~,~\nDONE|YXBLOCKRESET|YXHASHCLEAR|~|\
        YXSWAP2STEP~|YXSOOSORVSTEP~ ~\n3,3\n3,4\n4,4\n~,~\nDONE|START 7\nYXSOOSORVSTEP6\n3,3\n3,4\n4,4\n~,~\n~,~\n~,~\nDONE";
    let starts = ["OK", "ERROR ", "UNKNOWN ", "MESSAGE ", "INFO ", "FORBID ", "SWAP"];
    for (protocol, seed) in ["gomocup", "yixin"].into_iter().zip(1..) {
        let input = format!("INFO max_node 300\n{}ABOUT\n", babble(templates, seed));
        let output = replies(&["--protocol", protocol], input);
        let (lines, last) = output.trim_end().rsplit_once('\n').unwrap();
        assert!(last.starts_with("name="));
        for line in lines.split('\n') {
            let is_known =
                line.starts_with(char::is_numeric) || starts.iter().any(|it| line.starts_with(it));
            assert!(
                is_known && !line.contains(char::is_control) && !line.ends_with(' '),
                "{line:?}"
            );
        }
    }
}

#[test]
fn ugi_survives_and_answers_each_go_once() {
    let templates = "setoption name Rows value ~|setoption name Cols value ~|setoption name K value ~|\
        setoption name Rule value renju|setoption name Rule value caro|setoption name MultiPV value ~|\
        setoption name ~|uginewgame|position startpos|position startpos moves a~ b~ c~|\
        position fen ~ 3 ~ X~/O2/3 x ~|position fen 2 2 2 ~/2 o moves a~|go depth ~ nodes 300|\
        go nodes 300 p1time ~ p2inc ~|query result|query ~|isready|~";
    let input = babble(templates, 3);
    let output = replies(&["--protocol=ugi"], &input);
    let moves = output.lines().filter(|line| line.starts_with("bestmove "));
    let moves = moves.inspect(|line| assert_eq!(line.split(' ').count(), 2));
    assert_eq!(moves.count(), input.lines().filter(|line| line.starts_with("go ")).count());
}

#[test]
fn gtp_survives_and_answers_each_line_once() {
    let templates = "boardsize ~|boardsize ~ ~|clear_board|play b a~|play w c~|play b zzzzzzzzzzzzzzzzz~|\
        genmove b|genmove w|~ undo|showboard|time_settings ~ ~ ~|time_left b ~ ~|komi ~|final_score|\
        gogui-rules_board|gogui-rules_board_gfx|gogui-rules_legal_moves|~|\
        lz-analyze ~|lz-analyze w ~ avoid w a~,b~ 1|lz-genmove_analyze b ~|play w pass|rectangular_boardsize ~ ~";
    let input = babble(templates, 4);
    let output = replies(&["--protocol=gtp", "--level=4", "--gogui-square"], &input);
    let answers = output.split_terminator("\n\n");
    let answers = answers.inspect(|answer| assert!(answer.starts_with(['=', '?']), "{answer}"));
    assert_eq!(answers.count(), input.lines().count());
}
