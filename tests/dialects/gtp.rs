//! GTP behaviour that transcripts cannot test.

use crate::program::{Live, replies};

#[test]
fn gtp_ends_each_reply_with_one_blank_line() {
    let input = "1 name\n\n# note\nplay b a1#note\r\n22\tplay w A1\nxyzzy\ngogui-rules_board\nshowboard\nquit\nname\n";
    let expected = "=1 inarow\n\n=\n\n?22 illegal move\n\n? unknown command\n\n= ..\nX.\n\n\
                    =\n   A B\n 2 . .\n 1 X .\n\n=\n\n";
    assert_eq!(replies(&["--game", "2 2 2"], input), expected);
}

#[test]
fn gtp_knows_each_command_that_it_lists() {
    for name in replies(&[], "list_commands\n")[2..].split_whitespace() {
        let output = replies(&[], format!("known_command {name}\n{name}\n"));
        assert!(output.starts_with("= true\n") && !output.contains("unknown"), "{output}");
    }
}

#[test]
fn gogui_can_interrupt_a_search() {
    let mut live = Live::start(&[]);
    live.send("time_settings 0 3600 1\nplay b h8\n1 genmove w\n# interrupt");
    live.until(|line| line.starts_with("=1 "));
}

#[test]
fn gogui_square_encloses_a_rectangle_in_cells_that_cannot_be_played() {
    let replies_in =
        |game, input| replies(&["--gogui-square", "--game", game], input).replace("\n\n", "|");
    let input = "boardsize 3\ngogui-rules_board_size\nplay b c3\nplay b a1\ngogui-rules_board\n\
                 gogui-rules_board_gfx\ngogui-rules_legal_moves\n";
    let start = "=|= 3 3|? illegal move|=|";
    let wide = "= ???\n...\nX..|= COLOR #404040 A3 B3 C3|= A2 B2 C2 B1 C1|";
    let tall = "= ..?\n..?\nX.?|= COLOR #404040 C1 C2 C3|= A3 B3 A2 B2 B1|";
    assert_eq!(replies_in("2 3 2", input), format!("{start}{wide}"));
    assert_eq!(replies_in("3 2 2", input), format!("{start}{tall}"));
}

#[test]
fn lz_analyze_reports_until_the_next_command_even_in_a_decided_game() {
    for (stones, best) in
        [("play B H8", None), ("play B A1\nplay B B1\nplay B C1\nplay B D1", Some("E1"))]
    {
        let mut live = Live::start(&[]);
        live.send(&format!("rectangular_boardsize 15 9\n{stones}\n7 lz-analyze 1"));
        live.until(|line| line == "=7");
        for line in [(); 3].map(|()| live.line().unwrap()) {
            for (order, candidate) in
                line.strip_prefix("info ").unwrap().split(" info ").enumerate()
            {
                let words = Vec::from_iter(candidate.split(' '));
                let [
                    "move",
                    cell,
                    "visits",
                    visits,
                    "winrate",
                    winrate,
                    "order",
                    rank,
                    "pv",
                    first,
                    ..,
                ] = words[..]
                else {
                    panic!("{line}")
                };
                assert!(
                    visits.parse::<u64>().unwrap() >= 10
                        && winrate.parse::<u32>().unwrap() <= 10_000,
                    "{line}"
                );
                assert!(
                    cell == first
                        && rank == order.to_string()
                        && (order > 0 || best.is_none_or(|best| best == cell)),
                    "{line}"
                );
            }
        }
        live.send("name");
        assert!(
            live.until(|line| line.starts_with('='))
                .ends_with(&[String::new(), "= inarow".to_owned()])
        );
    }
}
