//! Renju when black has only fouls left: it passes, or under Gomocup loses.

use std::collections::HashMap;
use std::fs;
use std::io::Cursor;

use inarow::{
    Action, Cell, Color, Engine, Error, Flaw, Game, Grade, Info, Level, Limits, Move, Outcome,
    Position, Record, Rule, Rules, Score, Selection, SolveScope, SolveTask,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::minimax::{WON, minimax, outcome, value_after};
use crate::program::{Folder, Live, replies};
use crate::proof_file::{PASS, REPLIES, STUCK, seal};
use crate::solving::wins_by;

/// Both empty cells are overlines for black, and together complete a column of white's.
const WHITE_WINS: &str = "xx.xxx/xxoxox/oxoxxo/ooooxx/xx.xxx";

/// Crowded boards, with a few rows in which black lacks one stone of an overline.
fn foul_ridden(count: usize) -> impl Iterator<Item = Game> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let rules = Rules::new(7, 7, 5, Rule::Renju).unwrap();
    let open = |position: &Position| {
        Game::from_position(position.clone()).ok().filter(|game| game.outcome().is_none())
    };
    let attempt = move || {
        let (mut position, gap) = (Position::new(rules), random.random_range(1..5));
        let rows = [(); 3].map(|()| random.random_range(0..7));
        let (planted, mut others): (Vec<Cell>, _) =
            rules.cells().partition(|cell| rows.contains(&cell.row()) && cell.col() < 6);
        for cell in planted.into_iter().filter(|cell| cell.col() != gap) {
            position.set_stone(cell, Some(Color::Black));
        }
        others.shuffle(&mut random);
        for &cell in &others[random.random_range(0..4)..] {
            let is_white = random.random_bool(if cell.col() == gap { 0.95 } else { 0.6 });
            let first = if is_white { Color::White } else { Color::Black };
            [Some(first), Some(!first), None].into_iter().find(|&stone| {
                position.set_stone(cell, stone);
                open(&position).is_some()
            })?;
        }
        position.set_turn(if random.random() { Color::Black } else { Color::White });
        open(&position)
    };
    std::iter::repeat_with(attempt).flatten().take(count)
}

fn engine_at(engine: &mut Engine, game: &Game) {
    engine.set_hash(1).unwrap();
    engine.start_game(game.clone());
}

/// Whether `stones` lead to a win for the side to move, and the number of passes on the way.
fn replay(game: &Game, stones: &[Cell]) -> (bool, usize) {
    let (line, mut end) = (game.position().with_passes(stones), game.clone());
    line.iter().for_each(|&played| end.make(played).unwrap());
    (end.outcome() == Some(Outcome::Win(game.position().turn())), line.len() - stones.len())
}

#[test]
fn the_search_agrees_with_minimax() {
    let (mut engine, mut passes) = (Engine::new(), 0);
    for mut game in foul_ridden(300) {
        let mut known = HashMap::new();
        let value = minimax(&mut game, &mut known);
        engine_at(&mut engine, &game);
        let mut all_moves = Limits::default();
        all_moves.multipv = Some(49);
        let mut infos = Vec::new();
        let best = engine.analyze(&all_moves, &mut |info: &Info| infos.push(info.clone())).unwrap();
        assert_eq!(value == 0, matches!(best.score, Score::Cp(_)), "{}", game.position());
        if value > 0 {
            let (wins, count) = replay(&game, &best.pv);
            assert!(wins, "{best:?} in {}", game.position());
            passes += count;
        }
        for info in infos {
            let first = game.position().with_passes(&info.pv)[0];
            let truth = value_after(&mut game, first, &mut known);
            let holds = match info.score {
                Score::Win(plies) => truth >= WON - plies as i32,
                Score::Loss(plies) => truth <= plies as i32 - WON,
                Score::Cp(_) => true,
            };
            assert!(holds, "{info:?} against {truth} in {}", game.position());
        }
        let played = engine.decide(&Limits::default(), &mut ()).unwrap().played().unwrap();
        assert_eq!(value_after(&mut game, played, &mut known).signum(), value.signum());
    }
    assert!(passes > 5, "only {passes} passes lay on winning lines");
}

#[test]
fn the_solver_and_the_checker_agree_with_minimax() {
    let (mut engine, mut passes) = (Engine::new(), 0);
    for (mut game, depth) in foul_ridden(300).zip((1..6).cycle()) {
        let (turn, score) = (game.position().turn(), minimax(&mut game, &mut HashMap::new()));
        engine_at(&mut engine, &game);
        let mut solve = |scope, depth| {
            let (mut proof, mut task, mut limits) =
                (Vec::new(), SolveTask::default(), Limits::default());
            (task.scope, limits.depth) = (scope, depth);
            task.certificate = Some(&mut proof);
            task.shortest = scope == SolveScope::Fours;
            let solution = engine.solve(task, &limits).unwrap();
            if let Ok(value) = solution.value {
                let claim = inarow::verify(Cursor::new(proof));
                let claim = claim.unwrap_or_else(|why| panic!("{why} in {}", game.position()));
                assert_eq!([value, claim.value], [outcome(score, turn); 2], "{}", game.position());
            }
            solution
        };
        assert!(solve(SolveScope::All, None).value.is_ok());
        let is_near = score != 0 && WON - score.abs() <= depth as i32;
        assert!(solve(SolveScope::All, Some(depth)).value.is_ok() || !is_near);
        for (scope, order) in [(SolveScope::Fours, 1), (SolveScope::Threats, 2)] {
            let (wins, count) = replay(&game, &solve(scope, None).pv);
            let truth = wins_by(order, &mut game.clone(), &mut HashMap::new());
            assert_eq!(wins, truth, "{scope:?} in {}", game.position());
            passes += count;
        }
    }
    assert!(passes > 5, "only {passes} passes lay on winning lines");
}

/// The mover's result, from -1 to 1, where black loses once it has only fouls left.
fn without_pass(game: &mut Game) -> i32 {
    match game.outcome() {
        Some(outcome) => -i32::from(outcome != Outcome::Draw),
        None => {
            let values = game.legal_moves().into_iter().map(|cell| without_pass_after(game, cell));
            values.max().unwrap_or(-1)
        }
    }
}

fn without_pass_after(game: &mut Game, cell: Cell) -> i32 {
    game.play(cell).unwrap();
    let value = -without_pass(game);
    game.undo();
    value
}

#[test]
fn under_gomocup_the_search_sees_the_foul_coming() {
    let (mut engine, mut differences) = (Live::start(&["--hash=1"]), 0);
    engine.send("INFO rule 4");
    for mut game in foul_ridden(300) {
        let (position, value) = (game.position().clone(), without_pass(&mut game));
        // Gomocup assumes that the first stone is black.
        let stones = [Color::Black, Color::White].map(|color| {
            let owner = if color == position.turn() { 1 } else { 2 };
            let cells = game.rules().cells().filter(|&cell| position.stone(cell) == Some(color));
            String::from_iter(cells.map(|cell| format!("{},{},{owner} ", cell.col(), cell.row())))
        });
        engine.send(&format!("START 7\nBOARD {}DONE", stones.concat()));
        let reply = engine.until(|line| line != "OK").pop().unwrap();
        let (col, row) = reply.split_once(',').unwrap();
        let cell = Cell::new(row.parse().unwrap(), col.parse().unwrap()).unwrap();
        if game.must_pass() {
            assert!(position.foul(cell).is_some());
        } else {
            assert_eq!(without_pass_after(&mut game, cell), value, "{cell} in {position}");
            differences += usize::from(value != minimax(&mut game, &mut HashMap::new()).signum());
        }
    }
    assert!(differences > 10, "the pass mattered in only {differences} positions");
}

fn stuck() -> Game {
    Game::from_position(format!("5 6 5 renju {WHITE_WINS} black").parse().unwrap()).unwrap()
}

#[test]
fn go_fails_and_decide_passes_when_black_must_pass() {
    let mut engine = Engine::new();
    engine.set_game(stuck());
    assert_eq!(engine.go(&Limits::default(), &mut ()), Err(Error::MustPass));
    let grades = (1..=10).filter_map(Grade::new).map(Level::Graded);
    for level in grades.chain([Level::Random, Level::Neighbour, Level::Max]) {
        engine.set_level(level);
        assert_eq!(engine.decide(&Limits::default(), &mut ()), Ok(Action::Move(Move::Pass)));
    }
}

#[test]
fn a_draw_in_an_older_certificate_is_valid_only_if_it_holds_after_the_pass() {
    let verify = |board: &str, steps: &[u8]| {
        let stones = board.chars().filter_map(|symbol| ".xo".find(symbol)).map(|it| it as u8);
        let body = [5, 6, 5, 2, 0, 2].into_iter().chain(stones).chain(steps.iter().copied());
        inarow::verify(Cursor::new(seal(2, &[body.collect()]))).map_err(|rejection| rejection.flaw)
    };
    let drawn = WHITE_WINS.replace("oxoxxo", "oxxoxo");
    assert_eq!(verify(&drawn, &[STUCK, STUCK]).unwrap().value, Outcome::Draw);
    assert!(matches!(verify(WHITE_WINS, &[STUCK, STUCK]), Err(Flaw::UncoveredPass)));
    assert!(matches!(verify(&drawn, &[REPLIES, 0]), Err(Flaw::UncoveredPass)));
    assert!(matches!(verify(&drawn, &[PASS, PASS]), Err(Flaw::Unsound("passing"))));
    let sample = fs::File::open("tests/formats/proof-3-pass.bin").unwrap();
    assert_eq!(inarow::verify(sample).unwrap().value, Outcome::Win(Color::White));
}

#[test]
fn an_older_checkpoint_opens_without_its_false_draw() {
    for version in [1, 2] {
        let mut work = fs::read(format!("tests/formats/checkpoint-{version}-renju.bin")).unwrap();
        let subject = work.split(|&byte| byte == b'\n').nth(1).unwrap();
        let mut engine = Engine::new();
        let position = str::from_utf8(subject).unwrap().parse().unwrap();
        engine.set_game(Game::from_position(position).unwrap());
        let mut task = SolveTask::default();
        task.checkpoint = Some(&mut work);
        let value = engine.solve(task, &Limits::default()).unwrap().value;
        assert_eq!(value, Ok(Outcome::Win(Color::White)));
    }
}

/// On 3x7 these moves leave only c1, an overline for black, who is to move.
const ONE_FOUL_LEFT: &str = "a1g1b1a2d1b2e1d2f1e2c2g2f2a3b3c3d3e3f3g3";

#[test]
fn in_a_match_black_passes_unless_it_speaks_gomocup() {
    let (folder, engine) = (Folder::new(), shlex::try_quote(env!("CARGO_BIN_EXE_inarow")).unwrap());
    folder.write("book", ONE_FOUL_LEFT);
    for (first, second, totals) in [
        ("native", "ugi", "wins 0 draws 2 losses 0"),
        ("native", "gomocup", "wins 1 draws 1 losses 0"),
    ] {
        let [one, other] = [first, second].map(|protocol| format!("{protocol}:{engine}"));
        let flags = ["--game=3 7 5 renju", "--games=2", "--depth=2", "--openings=book"];
        let arguments = [&["match", &one, &other, "--results", second], &flags[..]].concat();
        let report = folder.run(&arguments, "").1;
        assert!(report.contains(totals), "{report}");
        let record = Record::from_bytes(folder.read(second).as_bytes(), Selection::default());
        assert_eq!(record.unwrap().game.history()[20..], [Move::Pass, "c1".parse().unwrap()]);
    }
}

#[test]
fn the_console_passes_for_a_person_and_undoes_past_that() {
    let names = ONE_FOUL_LEFT.as_bytes().chunks(2).map(|name| str::from_utf8(name).unwrap());
    let input = format!("1\n{}\nundo\ng3\nc1\n", Vec::from_iter(names).join("\n"));
    let output = replies(&["play", "--game=3 7 5 renju", "--black=Ann", "--white=Bo"], input);
    assert_eq!(output.matches("Every cell is forbidden to Ann").count(), 2, "{output}");
    assert!(output.contains("Type review"), "{output}");
}

#[test]
fn gtp_generates_the_pass_and_accepts_no_other() {
    let stones = ONE_FOUL_LEFT.as_bytes().chunks(2).zip(["b", "w"].iter().cycle());
    let play = |(name, color): (&[u8], _)| {
        format!("play {color} {}{}\n", char::from(name[0]), b'4' - name[1])
    };
    let script = "gogui-rules_legal_moves\ngenmove b\nundo\nplay b pass\nplay w pass\ngenmove w\n";
    let input = String::from_iter(stones.map(play)) + script;
    let output = replies(&["--protocol=gtp", "--game=3 7 5 renju"], input).replace("\n\n", "|");
    assert!(output.ends_with("= pass|= pass|=|=|? illegal move|= C3|"), "{output}");
}
