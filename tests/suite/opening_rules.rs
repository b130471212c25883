//! Opening rules: what is legal, what the engine decides, and how records and matches store it.

use std::collections::HashSet;

use inarow::{
    Action, ActionKind, Color, Engine, Game, Level, Limits, Move, OpeningRule, Record,
    RecordFormat, Rule, Rules, Seat, Seed, Selection,
};

use crate::program::{Folder, Live, replies};

fn nodes(count: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(count);
    limits
}

fn game(start: &str, actions: &str) -> Game {
    let mut game: Game = start.parse().unwrap();
    for text in actions.split_terminator(',').map(str::trim) {
        let action = text.parse().or_else(|_| format!("move {text}").parse()).unwrap();
        game.act(&action).unwrap_or_else(|cause| panic!("{text}: {cause}"));
    }
    game
}

fn decision(start: &str, actions: &str) -> Action {
    let mut engine = Engine::new();
    engine.start_game(game(start, actions));
    engine.decide(&nodes(30_000), &mut ()).unwrap()
}

/// The opening that the engine plays against itself.
fn opening(rules: Rules, rule: OpeningRule, level: Level, seed: u64, limits: &Limits) -> Game {
    let mut engine = Engine::new();
    engine.set_level(level);
    engine.set_seed(Seed::Fixed(seed));
    engine.start_game(Game::with_opening(rules, rule).unwrap());
    while engine.game().unwrap().stage().is_some() {
        let action = engine.decide(limits, &mut ()).unwrap();
        engine.act(&[action]).unwrap();
    }
    engine.game().unwrap().clone()
}

#[test]
fn each_action_is_taken_by_the_right_seat() {
    let ten = "offer a1 a2 a3 a4 a5 a6 a7 a8 a9 a10";
    let four = "h8, choose black, h9, choose black, i10, choose white, e5";
    for (rule, actions, seats, black) in [
        ("swap2", "h8, h9, c3, choose white", "1112", Seat::First),
        ("swap2", "h8, h9, c3, a1, a2, choose white", "111221", Seat::Second),
        ("pro", "h8, h9, h11", "121", Seat::First),
        ("long-pro", "h8, h9, h12", "121", Seat::First),
        ("rif", "h8, h9, j10, choose black, a1, offer b2 c3, select c3", "1112121", Seat::Second),
        ("rif", "h8, h9, j10, choose white, pass, offer b2 c3, select c3", "1112212", Seat::First),
        ("rif", "h8, h9, j10, choose white, a1, pass", "111221", Seat::First),
        (
            "yamaguchi",
            "h8, h9, j10, declare 3, choose black, a1, offer b2 c3 d4, select c3",
            "11112121",
            Seat::Second,
        ),
        (
            "soosyrv-8",
            "h8, h9, j10, choose white, a1, declare 1, choose white, offer b2, select b2",
            "111222121",
            Seat::Second,
        ),
        (
            "taraguchi-10",
            &format!("{four}, choose white, d4, choose black"),
            "1212211212",
            Seat::Second,
        ),
        ("taraguchi-10", &format!("{four}, {ten}, select a3"), "121221121", Seat::Second),
    ] {
        let mut game = game(&format!("renju opening {rule}"), actions);
        assert_eq!((game.stage(), game.seat_of(Color::Black)), (None, black), "{actions}");
        let mut found = String::new();
        while game.take_back().is_some() {
            found.insert(0, ['1', '2'][game.stage().unwrap().seat]);
        }
        assert_eq!(found, seats, "{rule}: {actions}");
    }
}

#[test]
fn zones_hold_the_cells_that_the_rules_state() {
    for (rule, actions, count) in [
        ("swap2", "", 225),
        ("pro", "", 1),
        ("pro", "h8", 224),
        ("pro", "h8, h9", 225 - 25),
        ("long-pro", "h8, h9", 225 - 49),
        ("rif", "h8", 8),
        ("yamaguchi", "h8, h9", 23),
        ("soosyrv-8", "h8, h9", 23),
        ("soosyrv-8", "h8, h9, h10", 0),
        ("taraguchi-10", "h8, choose black, h9, choose black, i10, choose white", 49 - 3),
        (
            "taraguchi-10",
            "h8, choose black, h9, choose black, i10, choose white, e5, choose black",
            81 - 4,
        ),
    ] {
        assert_eq!(
            game(&format!("renju opening {rule}"), actions).legal_moves().len(),
            count,
            "{rule}: {actions}"
        );
    }
}

#[test]
fn a_pass_is_forbidden_only_in_the_first_three_moves_and_in_swap2() {
    let taraguchi = "h8, choose black, h9, choose black";
    for (rule, actions, is_allowed) in [
        ("rif", "h8, h9", false),
        ("rif", "h8, h9, i9", false),
        ("rif", "h8, h9, i9, choose black", true),
        ("rif", "h8, h9, i9, choose black, a1, offer b2 c3", false),
        ("soosyrv-8", "h8, h9, i9, choose black", true),
        ("yamaguchi", "h8, h9, i9, declare 12, choose white", true),
        ("taraguchi-10", taraguchi, false),
        ("taraguchi-10", &format!("{taraguchi}, i9, choose white"), true),
        ("pro", "h8, h9", false),
        ("swap2", "h8, h9, i9, a1", false),
    ] {
        let mut engine = Engine::new();
        engine.start_game(game(&format!("renju opening {rule}"), actions));
        assert_eq!(engine.act(&[Action::Move(Move::Pass)]).is_ok(), is_allowed, "{rule} {actions}");
        while is_allowed && engine.game().unwrap().stage().is_some() {
            let action = engine.decide(&nodes(100), &mut ()).unwrap();
            engine.act(&[action]).unwrap();
        }
        let game = engine.game().unwrap();
        let bytes = Record::new(game.clone()).to_bytes(RecordFormat::Sgf).unwrap();
        assert_eq!(&Record::from_bytes(&bytes, Selection::default()).unwrap().game, game);
    }
}

#[test]
fn every_level_opens_legally_on_any_board_and_the_record_keeps_it() {
    let levels = [Level::Random, Level::Max, Level::Graded(inarow::Grade::new(1).unwrap())];
    for &rule in OpeningRule::ALL {
        for (rules, seed) in
            ["renju", "9 9 5", "10 13 4 caro", "9 9 3", "9 9 2", "9 9 1"].into_iter().zip(0..)
        {
            for (level, limit) in levels.into_iter().zip([1, 1, 2000]) {
                let game = opening(rules.parse().unwrap(), rule, level, seed, &nodes(limit));
                let bytes = Record::new(game.clone()).to_bytes(RecordFormat::Sgf).unwrap();
                assert_eq!(Record::from_bytes(&bytes, Selection::default()).unwrap().game, game);
                assert_eq!(serde_json::from_value::<Game>(serde_json::json!(game)).unwrap(), game);
            }
        }
    }
}

#[test]
fn openings_follow_the_seed() {
    for rule in
        [OpeningRule::Swap2, OpeningRule::Soosyrv8, OpeningRule::Taraguchi10, OpeningRule::Rif]
    {
        let stones = |seed| {
            opening(Rules::gomoku(Rule::Renju), rule, Level::Max, seed, &nodes(1000))
                .moves()
                .to_vec()
        };
        assert_eq!(stones(0), stones(0));
        assert!((0..6).map(stones).collect::<HashSet<_>>().len() > 3, "{rule}");
    }
}

#[test]
fn the_engine_takes_the_better_colour_and_selects_the_worst_offer() {
    let swap2 = "standard opening swap2";
    assert_eq!(decision(swap2, "h8, a1, i9"), Action::Choose(Color::Black));
    assert_eq!(decision(swap2, "a1, h8, o15"), Action::Choose(Color::White));
    assert_eq!(decision(swap2, "a1, h8, o15, i9, a15"), Action::Choose(Color::White));
    let soosyrv = "renju opening soosyrv-8";
    let start = "h8, h9, i9, choose white";
    assert_eq!(decision(soosyrv, &format!("{start}, a1, declare 1")), Action::Choose(Color::Black));
    assert_eq!(decision(soosyrv, &format!("{start}, a1")).kind(), ActionKind::Declare);
    // Black wins this opening with one fifth move of its own choice.
    let yamaguchi = "renju opening yamaguchi";
    assert_eq!(decision(yamaguchi, "h8, i9, i7, declare 1"), Action::Choose(Color::Black));
    assert!(matches!(decision(yamaguchi, "h8, i9, i7"), Action::Declare(3..)));
    let offered = format!("{start}, g7, declare 3, choose black, offer j10 o1 i8");
    assert_eq!(decision(soosyrv, &offered).to_string(), "select o1");
}

#[test]
fn an_engine_accepts_the_action_line_of_another_unchanged() {
    for coords in ["zero", "chess"] {
        let flags = ["--game=renju opening soosyrv-8", "--coords", coords];
        let [mut one, mut other] = [(); 2].map(|()| Live::start(&flags));
        while one.ask("status").iter().any(|line| line.starts_with("opening ")) {
            let reply = one.ask("go nodes 2000");
            let action = reply[0].strip_prefix("action ").unwrap();
            let places = action.starts_with("move ") || action.starts_with("select ");
            assert_eq!(reply[1].starts_with("bestmove "), places, "{reply:?}");
            assert_eq!(other.ask(action), ["ok"]);
        }
        assert_eq!(one.ask("status"), other.ask("status"));
    }
}

#[test]
fn a_match_is_played_by_seats_in_each_protocol_that_supports_the_rule() {
    let (folder, engine) = (Folder::new(), shlex::try_quote(env!("CARGO_BIN_EXE_inarow")).unwrap());
    let weak = format!("{engine} --level random");
    let play = |protocol, rule| {
        let (first, game) =
            (format!("{protocol}:{engine}"), format!("--game=9 9 5 opening {rule}"));
        let results = format!("--results={protocol}-{rule}");
        folder.run(
            &[
                "match",
                &first,
                &weak,
                "--names",
                "A",
                "B",
                &game,
                "--games=6",
                "--nodes=500",
                &results,
            ],
            "",
        )
    };
    for (protocol, rule) in [("native", "swap2"), ("gomocup", "swap2"), ("native", "taraguchi-10")]
    {
        let (status, report) = play(protocol, rule);
        assert!(
            status == 0
                && report.contains("games 6 wins 6 ")
                && report.ends_with("forfeits 0 0\nseat-wins 3 3\n"),
            "{report}"
        );
        for number in 1..=6 {
            let mut selection = Selection::default();
            selection.game = Some(number);
            let record = Record::from_bytes(
                folder.read(&format!("{protocol}-{rule}")).as_bytes(),
                selection,
            )
            .unwrap();
            assert_eq!(record.names[!record.game.position().turn()].as_deref(), Some("A"));
        }
    }
    let (status, report) = play("ugi", "rif");
    assert!(status == 2 && report.contains("does not support rif"), "{report}");
}

#[test]
fn match_results_of_version_2_are_readable() {
    let report = replies(&["match", "--totals", "tests/formats/match-2.jsonl"], "");
    assert!(
        report.contains("\ngames 4 wins 4 ") && report.ends_with("seat-wins 2 2\n"),
        "{report}"
    );
}

#[test]
fn the_console_asks_for_each_decision_and_credits_the_winner_by_name() {
    let folder = Folder::new();
    let flags =
        ["play", "--black=Ann", "--white=Bo", "--game=renju opening soosyrv-8", "--coords=chess"];
    let typed = "1\nh8\na1\nh9\ni9\nblack\ng7\n2\nundo\n3\nblack\nj10 i8\nj10 i8 g9\nj10\nsave a.sgf\nresign\n";
    let (_, output) = folder.run(&flags, typed);
    for line in [
        "Ann to place a black stone on the centre:",
        "Not under this opening rule: the stone must lie in the central 3x3.",
        "Bo to take black or white:",
        "Ann to name the number of fifth moves, 1 to 8:",
        "Not under this opening rule: the number of offers must be 3.",
        "Ann to keep one of j10, i8, g9:",
        "Ann (#) to move:",
        "Bo wins!",
    ] {
        assert!(output.contains(line), "{line}\n{output}");
    }
    assert!(folder.read("a.sgf").contains("KP[soosyrv-8]PB[Bo]PW[Ann]"));
    let (_, output) =
        folder.run(&["play", "--game=gomoku opening swap2", "--black=computer"], "1\nhint\n");
    assert!(
        output.matches("Computer plays ").count() == 3 && output.contains("Hint: take "),
        "{output}"
    );
}
