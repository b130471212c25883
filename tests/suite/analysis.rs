//! Analysis, and how the engine plays against people.

use std::collections::HashMap;

use inarow::{Cell, Color, Engine, Game, Limits, Outcome, Position, Rules, Score};

use crate::program::{Live, replies};

fn engine(game: &str, moves: &str) -> Live {
    let mut engine = Live::start(&["--coords=names", "--game", game]);
    assert_eq!(engine.ask(&format!("moves {moves}")), ["ok"]);
    engine
}

fn last_pv(lines: &[String]) -> String {
    lines.iter().rev().find_map(|line| line.split_once("pv ")).unwrap().1.to_owned()
}

#[test]
fn analyze_searches_a_forced_move_and_shows_the_win_to_its_end() {
    let mut engine = engine("renju", "h8i7h9j8f8h7g7h6g5f6i6g6i8j7k9e8j10k7");
    let lines = engine.ask("analyze");
    assert!(lines[lines.len() - 3].contains("score win "), "{lines:?}");
    assert!(
        engine.ask(&format!("moves {}", last_pv(&lines))).contains(&"result black wins".into())
    );
}

#[test]
fn the_line_of_a_win_by_threats_ends_the_game() {
    let mut engine = engine("gomoku", "h8a1i8a15h9o1");
    let pv = last_pv(&engine.ask("solve threats"));
    assert!(engine.ask(&format!("moves {pv}")).contains(&"result black wins".into()), "{pv}");
}

#[test]
fn the_last_multipv_lines_are_in_order_wherever_the_search_ends() {
    let mut engine = engine("gomoku", "h8i9j8i8");
    for nodes in (500..12_000).step_by(700) {
        let lines = engine.ask(&format!("analyze multipv 4 nodes {nodes}"));
        let words =
            lines[lines.len() - 6..][..4].iter().map(|line| Vec::from_iter(line.split(' ')));
        let (ranks, scores): (Vec<&str>, Vec<i32>) =
            words.map(|words| (words[9], words[5].parse::<i32>().unwrap())).unzip();
        assert!(ranks == ["1", "2", "3", "4"] && scores.is_sorted_by(|a, b| a >= b), "{lines:?}");
    }
}

#[test]
fn win_rates_follow_the_documented_curve() {
    let docs = std::fs::read_to_string("docs/analysis.md").unwrap();
    let row = |name: &str| {
        let row = docs.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        row.split_terminator('|').map(str::trim)
    };
    let rates =
        row("| `cp` |").map(|cp| format!("{:.2}", Score::Cp(cp.parse().unwrap()).winrate()));
    assert_eq!(Vec::from_iter(rates), Vec::from_iter(row("| Win rate |")));
}

#[test]
fn a_lost_engine_still_blocks_from_level_3_up() {
    for level in ["3", "4", "5", "6", "7", "8", "9", "10", "max"] {
        for seed in 0..5 {
            let script = format!("set seed {seed}\nmoves h8 h9 i8 i9 j8 a1 k8\ngo\n");
            let output = replies(&["--game=gomoku", "--coords=names", "--level", level], script);
            assert!(
                output.contains("bestmove g8") || output.contains("bestmove l8"),
                "{level}: {output}"
            );
        }
    }
}

#[test]
fn variety_changes_the_move_with_the_seed_but_keeps_a_win() {
    let choices = |moves: &str| {
        let script = (0..12)
            .map(|seed| format!("set seed {seed}\nnewgame gomoku\nmoves {moves}\ngo nodes 5000\n"));
        let output = replies(&["--variety=1000", "--coords=names"], String::from_iter(script));
        std::collections::BTreeSet::from_iter(
            output.lines().filter_map(|line| line.strip_prefix("bestmove ")).map(String::from),
        )
    };
    assert!(choices("h8i9").len() > 2);
    assert!(choices("h8a1i8a15j8o1").iter().all(|cell| cell == "g8" || cell == "k8"));
}

#[test]
fn pondering_prints_nothing_and_gives_way_to_the_next_command() {
    let mut engine = engine("gomoku", "h8");
    engine.ask("set ponder on");
    assert_eq!(engine.ask("go nodes 100").len(), 2);
    std::thread::sleep(std::time::Duration::from_millis(50));
    assert_eq!(engine.ask("isready"), ["readyok", "ok"]);
    assert!(engine.finish().is_empty());
}

/// The cells where `color` would win at once.
fn wins(game: &Game, color: Color) -> Vec<Cell> {
    let mut position = game.position().clone();
    position.set_turn(color);
    let wins = |&cell: &Cell| {
        let mut game = Game::from_position(position.clone()).unwrap();
        game.play(cell).is_ok() && game.outcome() == Some(Outcome::Win(color))
    };
    game.legal_moves().into_iter().filter(wins).collect()
}

/// The engine's chance of winning as `side`, against a player who wins if possible, else blocks, else plays at random.
fn chance(
    engine: &mut Engine,
    game: &Game,
    side: Color,
    known: &mut HashMap<Position, f64>,
) -> f64 {
    assert_ne!(game.outcome(), Some(Outcome::Win(!side)));
    if let Some(outcome) = game.outcome() {
        return f64::from(outcome != Outcome::Draw);
    } else if let Some(&chance) = known.get(game.position()) {
        return chance;
    }
    let moves = if game.position().turn() == side {
        engine.set_game(game.clone());
        vec![engine.choose(&Limits::default(), &mut ()).unwrap()]
    } else {
        [wins(game, !side), wins(game, side), game.legal_moves()]
            .into_iter()
            .find(|cells| !cells.is_empty())
            .unwrap()
    };
    let after = |&cell: &Cell| {
        let mut game = game.clone();
        game.play(cell).unwrap();
        chance(engine, &game, side, known)
    };
    let mean = moves.iter().map(after).sum::<f64>() / moves.len() as f64;
    *known.entry(game.position().clone()).or_insert(mean)
}

#[test]
fn at_tic_tac_toe_it_sets_the_traps_that_a_casual_player_falls_into() {
    let [first, second] = [Color::Black, Color::White].map(|side| {
        chance(&mut Engine::new(), &Game::new(Rules::TIC_TAC_TOE), side, &mut HashMap::new())
    });
    println!("{first} {second}");
    assert!(first >= 0.85 && second >= 0.2, "{first} {second}");
}

#[test]
fn on_a_drawn_board_it_opens_away_from_the_edge() {
    for (rows, cols, k) in [(4, 4, 4), (5, 5, 4), (5, 5, 5), (6, 6, 5)] {
        let mut engine = Engine::new();
        engine.new_game(format!("{rows} {cols} {k}").parse().unwrap());
        let cell = engine.go(&Limits::default(), &mut ()).unwrap();
        assert!(
            (1..rows - 1).contains(&cell.row()) && (1..cols - 1).contains(&cell.col()),
            "{cell} on {rows}x{cols}"
        );
    }
}
