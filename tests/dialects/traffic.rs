//! Replays of what real front ends sent: `INAROW_DATA=FOLDER cargo test -- --ignored`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::{env, fs};

use crate::program::replies;

/// The recordings allow up to half an hour per move, so use a level that answers at once.
const QUICK: &str = "--level=5";

#[test]
#[ignore = "needs INAROW_DATA"]
fn recorded_traffic_gets_the_expected_replies() {
    let data =
        env::var_os("INAROW_DATA").expect("INAROW_DATA must name the folder of outside data");
    let files: Vec<_> = fs::read_dir(PathBuf::from(data).join("traffic")).unwrap().collect();
    assert!(!files.is_empty());
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        println!("{}", path.display());
        let text = fs::read_to_string(path).unwrap();
        if text.starts_with("ugi") {
            replay_ugi(&text);
        } else {
            // Some recordings span a restart of the engine.
            text.split_inclusive("END\r\n").for_each(replay_gomocup);
        }
    }
}

/// Tracks the stones, because a recorded move may land on a cell that this engine has taken.
fn replay_gomocup(input: &str) {
    let output = replies(&[QUICK], input);
    let is_commentary = |line: &&str| line.starts_with("MESSAGE ") || line.starts_with("INFO ");
    let mut answers = output.lines().filter(|line| !is_commentary(line));
    let mut answer = || answers.next().expect("an answer is missing");
    let mut stones = HashSet::new();
    let input = input.to_lowercase();
    let mut lines = input.lines();
    while let Some(line) = lines.next() {
        let (name, cell) = line.split_once(' ').unwrap_or((line, ""));
        if name.ends_with("board") {
            let body = lines.by_ref().take_while(|&line| line != "done");
            stones = body.map(|stone| stone.rsplit_once(',').unwrap().0).collect();
        }
        match name {
            "start" | "restart" => {
                stones.clear();
                assert_eq!(answer(), "OK");
            }
            "about" => assert!(answer().starts_with("name=\"inarow\"")),
            "yxshowforbid" => assert_eq!(answer(), "FORBID ."),
            "takeback" if stones.remove(cell) => assert_eq!(answer(), "OK"),
            "takeback" => assert!(answer().starts_with("ERROR ")),
            "turn" if !stones.insert(cell) => assert!(answer().contains("already holds")),
            "begin" | "turn" | "board" | "yxnbest" | "swap2board" => {
                let cells: Vec<&str> = answer().split(' ').collect();
                assert_eq!(cells.len(), if name == "swap2board" { 3 } else { 1 }, "{cells:?}");
                for cell in cells {
                    let numbers = cell.split(',').map(|number| number.parse::<u8>().unwrap());
                    assert!(
                        numbers.filter(|&number| number < 15).count() == 2 && stones.insert(cell)
                    );
                }
            }
            _ => {}
        }
    }
    assert_eq!(answers.next(), None);
}

/// The recordings are of one game of tic-tac-toe, which the first player wins with move seven.
fn replay_ugi(input: &str) {
    let output = replies(&["--game=tictactoe"], input);
    assert!(output.contains("\nugiok\n") && !output.contains("error"), "{output}");
    assert_eq!(output.matches("readyok").count(), input.matches("isready").count());
    let mut answers = output.lines().filter_map(|line| {
        line.strip_prefix("response ").or_else(|| line.strip_prefix("bestmove "))
    });
    let mut moves = Vec::new();
    for line in input.lines() {
        let mut answer = || answers.next().expect("an answer is missing");
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["position", ref words @ ..] => {
                moves = words.iter().copied().skip_while(|&word| word != "moves").skip(1).collect();
            }
            ["query", "p1turn"] => assert_eq!(answer(), (moves.len() % 2 == 0).to_string()),
            ["query", "gameover"] => assert_eq!(answer(), (moves.len() == 7).to_string()),
            ["query", "result"] => assert_eq!(answer(), "p1win"),
            ["go", ..] => {
                let cell = answer();
                assert!(
                    matches!(cell.as_bytes(), [b'a'..=b'c', b'1'..=b'3']) && !moves.contains(&cell)
                );
            }
            _ => {}
        }
    }
    assert_eq!(answers.next(), None);
}
