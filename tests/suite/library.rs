//! Notation, solving, verifying, records, review and `serde` through the public API.

use std::fmt::Debug;
use std::io::{self, Cursor, Write};

use inarow::{
    Cell, CheckpointError, Color, DiagramError, Dialect, Engine, Flaw, FormatLimit, Game, Limits,
    MoveError, MoveReview, NotationError, Outcome, Position, Record, RecordErrorKind, RecordFormat,
    Rule, Rules, RulesError, Selection, ServeError, SessionOptions, SolveError, SolveScope,
    SolveTask, Unsolved,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cases;

fn engine_at(position: &str) -> Engine {
    let mut engine = Engine::new();
    engine.set_game(Game::from_position(position.parse().unwrap()).unwrap());
    engine
}

fn new_game(rules: &str) -> Engine {
    let mut engine = Engine::new();
    engine.new_game(rules.parse().unwrap());
    engine
}

fn nodes(count: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(count);
    limits
}

/// Random stones on a small board, with at most `max_empty` empty cells.
fn crowded(rng: &mut Xoshiro256PlusPlus, rule: Rule, max_empty: usize) -> Position {
    loop {
        let [rows, cols, k] = [(); 3].map(|()| rng.random_range(1..=6));
        let Ok(rules) = Rules::new(rows, cols, k, rule) else { continue };
        let (mut position, mut cells) = (Position::new(rules), Vec::from_iter(rules.cells()));
        cells.shuffle(rng);
        for &cell in cells.iter().skip(rng.random_range(0..=max_empty)) {
            position.set_stone(cell, Some([Color::Black, Color::White][rng.random_range(0..2)]));
        }
        position.set_turn([Color::Black, Color::White][rng.random_range(0..2)]);
        return position;
    }
}

#[test]
fn cells_rules_and_positions_parse_what_they_display() {
    for cell in Rules::new(32, 32, 5, Rule::Caro).unwrap().cells() {
        assert_eq!(cell.to_string().parse(), Ok(cell));
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for &rule in Rule::ALL.iter().cycle().take(500) {
        let position = crowded(&mut rng, rule, 9);
        assert_eq!(position.rules().to_string().parse(), Ok(position.rules()));
        assert_eq!(position.to_string().parse(), Ok(position));
    }
}

#[test]
fn notation_is_read_as_typed_or_refused_with_the_cause() {
    assert_eq!(" Ｈ８\r\n".parse(), Ok(Cell::new(7, 7).unwrap()));
    for text in ["", "h", "8", "h0", "a33", "ag1", "h8i9", "7 7"] {
        assert_eq!(text.parse::<Cell>(), Err(NotationError::Cell), "{text}");
    }
    assert_eq!("Gomoku".parse(), Ok(Rules::gomoku(Rule::Freestyle)));
    assert_eq!("15 15".parse::<Rules>(), Err(RulesError::Syntax));
    assert_eq!("9 9 4 renju".parse::<Rules>(), Err(RulesError::RenjuNeedsFive));
    assert_eq!("1 2 2 X.".parse::<Position>().unwrap().turn(), Color::White);
    assert_eq!("tictactoe".parse::<Position>(), Err(NotationError::Position));
    let too_few = DiagramError::Rows { found: 2, expected: 3 };
    assert_eq!("3 3 3 .../...".parse::<Position>(), Err(too_few.into()));
}

#[test]
fn every_certificate_verifies_down_to_full_boards() {
    let (mut rng, mut engine) = (Xoshiro256PlusPlus::seed_from_u64(2), Engine::new());
    engine.set_hash(1).unwrap();
    for &rule in Rule::ALL {
        let (mut verified, mut last_cells) = (0, 0);
        while verified < cases(1500) {
            let position = crowded(&mut rng, rule, 1 + verified % 8);
            let Ok(game) = Game::from_position(position.clone()) else { continue };
            let (is_over, is_last) = (game.outcome().is_some(), game.legal_moves().len() == 1);
            engine.set_game(game);
            let (mut certificate, mut task) = (Vec::new(), SolveTask::default());
            let scopes = [SolveScope::All, SolveScope::All, SolveScope::Fours, SolveScope::Threats];
            task.scope = scopes[rng.random_range(0..4)];
            task.certificate = Some(&mut certificate);
            let mut limits = Limits::default();
            limits.depth = rng.random_bool(0.2).then(|| rng.random_range(1..6));
            match engine.solve(task, &limits).map(|solution| solution.value) {
                Err(error) => assert!(is_over && matches!(error, SolveError::GameOver(_))),
                Ok(Err(_)) => assert!(certificate.is_empty()),
                Ok(Ok(value)) => {
                    let claim = inarow::verify(Cursor::new(certificate));
                    let claim = claim.unwrap_or_else(|rejection| panic!("{position}: {rejection}"));
                    assert_eq!((claim.position, claim.value), (position, value));
                    verified += 1;
                    last_cells += usize::from(is_last);
                }
            }
        }
        assert!(last_cells > cases(100), "{rule}: only {last_cells} positions had one move left");
    }
}

/// Takes `room` bytes, and then fails.
struct FullDisk {
    room: usize,
}

impl Write for FullDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room = self.room.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn the_value_is_returned_even_if_the_certificate_cannot_be_written() {
    let (mut engine, mut needed) = (new_game("5 5 4"), 1000);
    while engine.solve(SolveTask::default(), &nodes(needed)).unwrap().value.is_err() {
        needed += 200;
    }
    let (mut certificate, mut task) = (Vec::new(), SolveTask::default());
    task.certificate = Some(&mut certificate);
    let solution = engine.solve(task, &nodes(needed)).unwrap();
    assert_eq!((solution.value, solution.unwritten), (Ok(Outcome::Draw), Some(Unsolved::Limit)));
    assert!(matches!(inarow::verify(Cursor::new(certificate)).unwrap_err().flaw, Flaw::Format(_)));

    let (mut disk, mut task) = (FullDisk { room: 100 }, SolveTask::default());
    task.certificate = Some(&mut disk);
    let error = engine.solve(task, &Limits::default()).unwrap_err();
    assert!(matches!(error, SolveError::Certificate { value: Outcome::Draw, .. }), "{error}");
}

#[test]
fn a_solve_reports_its_progress_and_resumes_from_bytes() {
    let solve = |engine: &mut Engine, store: &mut Vec<u8>| {
        let (mut progress, mut task) = (|nodes| nodes < 60_000, SolveTask::default());
        task.checkpoint = Some(store);
        task.progress = Some(&mut progress);
        engine.solve(task, &Limits::default()).map(|solution| solution.value)
    };
    let (mut engine, mut store) = (new_game("7 4 4"), Vec::new());
    let mut values = (0..100).map(|_| solve(&mut engine, &mut store).unwrap());
    assert_eq!(values.next(), Some(Err(Unsolved::Limit)));
    assert_eq!(values.find(Result::is_ok), Some(Ok(Outcome::Draw)));
    let error = solve(&mut new_game("4 4 4"), &mut store).unwrap_err();
    assert!(matches!(error, SolveError::Checkpoint(CheckpointError::OtherPosition)));
    assert!(matches!(solve(&mut Engine::new(), &mut store), Err(SolveError::NoGame)));
}

#[test]
fn records_go_to_bytes_and_back_and_their_errors_are_typed() {
    let read = |bytes: &[u8]| Record::from_bytes(bytes, Selection::default());
    let mut record = read(b"h8 i9 j10").unwrap();
    let copy = |record: &Record, format| read(&record.to_bytes(format).unwrap()).unwrap();
    assert_eq!(copy(&record, RecordFormat::MoveString).game, record.game);
    record.names = ["Ann", "Bo"].map(|name| Some(name.to_owned()));
    for format in [RecordFormat::Sgf, RecordFormat::Psq] {
        let Record { game, names, .. } = copy(&record, format);
        assert_eq!((&game, &names), (&record.game, &record.names));
    }
    let small = Record::new(Game::new(Rules::TIC_TAC_TOE));
    assert_eq!(small.to_bytes(RecordFormat::Psq), Err(FormatLimit::K));

    let error = read(b"(;SZ[15];B[hh]\n;W[hh];B[ii])").unwrap_err();
    let occupied = MoveError::Occupied(Color::Black);
    assert!(
        matches!(error.kind, RecordErrorKind::IllegalMove { number: 2, cause, .. } if cause == occupied)
    );
    assert_eq!((error.line, error.playable_moves), (Some(2), Some(1)));
    assert!(!error.to_string().contains("'moves"), "{error}");
    for (number, kind) in
        [(0, RecordErrorKind::GameZero), (2, RecordErrorKind::NoSuchGame { number: 2, count: 1 })]
    {
        let mut selection = Selection::default();
        selection.game = Some(number);
        assert_eq!(Record::from_bytes(b"(;B[hh])", selection).unwrap_err().kind, kind);
    }
}

#[test]
fn a_review_reports_the_same_moves_that_it_returns() {
    let mut engine = new_game("tictactoe");
    engine.play(&["a1", "a2", "c3"].map(|name| name.parse().unwrap())).unwrap();
    let (before, mut told) = (engine.game().unwrap().clone(), Vec::new());
    let reviews = engine
        .review(&Limits::default(), &mut |review: &MoveReview| told.insert(0, review.clone()));
    assert_eq!((reviews.as_ref(), told.len(), engine.game()), (Ok(&told), 3, Ok(&before)));
}

#[test]
fn serve_speaks_any_dialect_and_returns_what_ends_it() {
    let (mut options, mut output) = (SessionOptions::default(), Vec::new());
    options.strict = true;
    let served =
        inarow::serve(&mut Engine::new(), &options, &b"START 3\nTURN 9,9\n"[..], &mut output);
    assert!(matches!(served, Err(ServeError::Refused { dialect: Dialect::Gomocup, line: 2, .. })));
    assert!(output.starts_with(b"OK\nERROR "));
    let served = inarow::serve(&mut Engine::new(), &options, &b"id\n"[..], FullDisk { room: 0 });
    assert!(matches!(served, Err(ServeError::Io(_))));
}

fn json<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> String {
    let text = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), value);
    text
}

#[test]
fn serde_keeps_its_shapes_and_refuses_an_illegal_game() {
    let mut engine = engine_at("tictactoe x../.../...");
    engine.play(&["b1".parse().unwrap()]).unwrap();
    let game = r#"{"start":"3 3 3 freestyle x../.../... white","moves":["b1"]}"#;
    assert_eq!(json(engine.game().unwrap()), game);
    assert!(serde_json::from_str::<Game>(&game.replace("b1", "a1")).is_err());
    assert_eq!(json(&Rules::gomoku(Rule::CaroExact)), r#""15 15 5 caro-exact""#);
    let solution = engine.solve(SolveTask::default(), &Limits::default()).unwrap();
    assert!(json(&solution).starts_with(r#"{"value":{"Ok":{"win":"black"}},"best":""#));
    assert!(json(&engine.analyze(&nodes(900), &mut ()).unwrap()).contains(r#""score":{"win":5}"#));
    assert!(json(&engine.review(&nodes(900), &mut ()).unwrap()).contains(r#""cell":"b1""#));
    assert_eq!(serde_json::from_str::<Limits>(r#"{"nodes":9}"#).unwrap(), nodes(9));
}

#[test]
fn one_token_ends_every_kind_of_long_work() {
    let (mut engine, stop) = (new_game("gomoku"), inarow::StopToken::new());
    engine.play(&["h8".parse().unwrap()]).unwrap();
    let endless = Limits::default().infinite().stop_by(&stop);
    engine.analyze(&endless, &mut |_: &inarow::Info| stop.stop()).unwrap();

    engine.go(&endless, &mut ()).unwrap();
    assert_eq!(
        engine.solve(SolveTask::default().every_move(), &endless).unwrap().value,
        Err(inarow::Unsolved::Limit)
    );
    for limits in [&endless, &Limits::default().stop_by(&stop)] {
        assert_eq!(engine.review(limits, &mut ()), Ok(Vec::new()));
    }
    assert_eq!(engine.game().unwrap().perft(20, &stop), None);
    engine.start_game("standard opening swap2".parse().unwrap());
    engine.decide(&endless, &mut ()).unwrap();

    let check = |stop| {
        inarow::verify_until(std::fs::File::open("tests/formats/proof-2.bin").unwrap(), stop)
    };
    assert!(matches!(check(&stop).unwrap_err().flaw, inarow::Flaw::Stopped));
    assert!(check(&inarow::StopToken::new()).is_ok());
}
