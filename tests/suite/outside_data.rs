//! Tests on data that is not in the repository: `INAROW_DATA=FOLDER cargo test -- --ignored`.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use crate::program::{Folder, replies};

pub fn data_path(name: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("INAROW_DATA").expect("INAROW_DATA must name the folder of outside data"),
    )
    .join(name)
}

/// The rows below the header.
pub fn table<const COLUMNS: usize>(name: &str) -> Vec<[String; COLUMNS]> {
    let text = fs::read_to_string(data_path(name)).unwrap();
    let row =
        |line: &str| line.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap();
    let rows: Vec<_> = text.lines().skip(1).map(row).collect();
    assert!(!rows.is_empty());
    rows
}

/// The rows and columns in a move string on a board of at most 26 columns, or in `-` for none.
fn cells(names: &str) -> Vec<(usize, usize)> {
    let cols =
        names.bytes().filter(u8::is_ascii_lowercase).map(|letter| usize::from(letter - b'a'));
    let rows =
        names.split(char::is_alphabetic).skip(1).map(|digits| digits.parse::<usize>().unwrap() - 1);
    rows.zip(cols).collect()
}

/// The commands that put these stones on a renju board.
fn renju_setup(black: &str, white: &str, turn: &str) -> String {
    let mut rows = [['.'; 15]; 15];
    for (names, symbol) in [(black, 'x'), (white, 'o')] {
        cells(names).into_iter().for_each(|(row, col)| rows[row][col] = symbol);
    }
    format!("newgame renju\nsetup {} {turn}\n", rows.map(String::from_iter).join("/"))
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn tournament_games_replay_to_their_results() {
    let games = table("games.tsv");
    let mut script = String::new();
    for [rule, size, _, moves] in &games {
        writeln!(script, "newgame {size} {size} 5 {rule}\nmoves {moves}").unwrap();
    }
    let output = replies(&["--strict"], script);
    let results: Vec<&str> =
        output.lines().filter_map(|line| line.strip_prefix("result ")).collect();
    assert_eq!(results.len(), games.len());
    for (result, [_, _, expected, moves]) in results.into_iter().zip(&games) {
        assert_eq!(result.trim_end_matches(" wins"), expected, "{moves}");
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn forbidden_cells_match_the_reference() {
    for [name, black, white, forbidden] in table("renju-forbidden.tsv") {
        let mut expected = cells(&forbidden);
        expected.sort_unstable();
        let expected: String = expected.iter().map(|(row, col)| format!(" {row},{col}")).collect();
        let output = replies(&["--strict"], renju_setup(&black, &white, "black") + "forbidden\n");
        assert_eq!(output, format!("ok\nok\nforbidden{expected}\nok\n"), "{name}");
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn wins_by_fours_are_found() {
    let puzzles = table("renju-four-chains.tsv");
    let is_solved = |[turn, black, white, _, _]: &&[String; 5]| {
        replies(&["--strict"], renju_setup(black, white, turn) + "analyze nodes 150000\n")
            .contains(" score win ")
    };
    let solved = puzzles.iter().filter(is_solved).count();
    assert!(solved * 100 >= puzzles.len() * 95, "{solved} of {}", puzzles.len());
}

/// Runs `command` on a sample of the threat puzzles, and returns the percentage whose reply
/// contains `mark`. The last such line must have a variation that wins when replayed.
fn percent_of_threat_puzzles(command: &str, mark: &str) -> usize {
    let puzzles = table("renju-threat-puzzles.tsv");
    let puzzles: Vec<_> = puzzles.iter().filter(|row| row[4] == "15").step_by(12).collect();
    let is_solved = |[turn, black, white, _, _, _, _, _]: &&&[String; 8]| {
        let setup = renju_setup(black, white, turn);
        let output = replies(&["--strict"], format!("{setup}{command}\n"));
        let Some(found) = output.lines().rfind(|line| line.contains(mark)) else { return false };
        let (_, line) = found.split_once("pv ").unwrap();
        let ending = replies(&["--strict"], format!("{setup}moves {line}\n"));
        assert!(ending.ends_with(&format!("result {turn} wins\nok\n")), "{setup}{line}");
        true
    };
    100 * puzzles.iter().filter(is_solved).count() / puzzles.len()
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn wins_by_threats_are_proven_with_a_line_that_replays() {
    let analysed = percent_of_threat_puzzles("analyze nodes 100000", " score win ");
    let solved = percent_of_threat_puzzles("solve threats nodes 100000", "pv ");
    assert!(analysed >= 90 && solved >= 85, "{analysed}% and {solved}%");
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn solve_finds_the_reported_wins_by_threats() {
    for (name, winner, best, plies) in
        [("foul-trap", "white", "i11", 5), ("three-fours", "black", "k6", 9)]
    {
        let file = data_path(&format!("reported/threats-{name}-1.sgf"));
        let script = format!("set coords names\nload \"{}\"\nsolve threats\n", file.display());
        let output = replies(&["--strict"], script);
        assert!(output.contains(&format!("value {winner} wins\nbestmove {best}\n")), "{output}");
        let line = output.lines().find_map(|line| line.strip_prefix("pv ")).unwrap();
        assert!(line.split(' ').count() <= plies, "{output}");
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn analysis_finds_the_reported_short_wins() {
    for (number, best, plies) in [(1, "h6", 9), (2, "i10", 11), (3, "k8", 9), (4, "g10", 9)] {
        let file = data_path(&format!("reported/search-misses-{number}.sgf"));
        let script =
            format!("set coords names\nload \"{}\"\nanalyze nodes 100000\n", file.display());
        let output = replies(&["--strict"], script);
        let info = output.lines().rfind(|line| line.starts_with("info ")).unwrap();
        let found = (1..=plies).any(|plies| info.contains(&format!(" score win {plies} ")));
        assert!(found && info.contains(&format!(" pv {best} ")), "{info}");
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn every_puzzle_is_solved_with_a_line_that_replays() {
    for [turn, black, white, _, _] in table("renju-four-chains.tsv") {
        let setup = renju_setup(&black, &white, &turn);
        let output = replies(&["--strict"], format!("{setup}solve fours nodes 1000000\n"));
        let line = output.lines().find_map(|line| line.strip_prefix("pv ")).expect(&setup);
        let ending = replies(&["--strict"], format!("{setup}moves {line}\n"));
        assert!(ending.ends_with(&format!("result {turn} wins\nok\n")), "{setup}{line}");
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn published_values_are_proven_and_verified() {
    // The benchmark has the slower ones.
    let slow = ["8 4 4", "9 4 4", "8 8 5", "15 15 5", "15 15 8", "15 15 9"];
    let folder = Folder::new();
    for [rows, cols, k, value, _] in table("known-values.tsv") {
        let game = format!("{rows} {cols} {k}");
        if !slow.contains(&game.as_str()) {
            let line = format!("value {}\n", value.replace("black", "black wins"));
            assert!(
                folder.run(&["solve", &game, "--proof", "p"], "").1.starts_with(&line),
                "{game}"
            );
            assert!(folder.run(&["verify", "p"], "").1.ends_with(&line), "{game}");
        }
    }
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn a_review_finds_where_a_tournament_game_was_lost() {
    let path = data_path("records/standard-2021_Standard1_0_5_10_1.psq");
    let output = replies(&["review", path.to_str().unwrap()], "");
    let loser = if output.contains("result black wins") { "white" } else { "black" };
    let summary = output.lines().find(|line| line.starts_with(&format!("summary {loser} ")));
    assert!(!summary.unwrap().contains("mistakes 0 blunders 0 marks 0"), "{output}");
}

#[test]
#[ignore = "needs INAROW_DATA"]
fn an_annotated_record_keeps_every_value() {
    let (folder, original) =
        (Folder::new(), fs::read_to_string(data_path("reported/annotated.sgf")).unwrap());
    folder.write("a.sgf", &original);
    assert_eq!(folder.run(&[], "load a.sgf\nsave b.sgf\n"), (0, "ok\nok\n".into()));
    let saved = folder.read("b.sgf");
    for (value, _) in original.split('[').filter_map(|part| part.split_once(']')) {
        assert!(saved.contains(&format!("[{value}]")), "{value} in {saved}");
    }
}
