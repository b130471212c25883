//! A program that uses all of the public API of version 0.1.0. It must compile and pass unchanged
//! in every later release.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use inarow::{
    Cell, Clock, Color, Engine, Error, FirstMoves, Foul, Game, Grade, Info, Level, Limits,
    MoveError, Observer, Outcome, Position, Rule, Rules, RulesError, Score, Seed, SetupError,
};

const CENTRE: Cell = Cell::new(1, 1).unwrap();
const RENJU: Rules = Rules::gomoku(Rule::Renju);

fn cell(row: usize, col: usize) -> Cell {
    Cell::new(row, col).unwrap()
}

/// Compiles only while each type has these traits.
macro_rules! implement {
    ($($type:ty),+ : $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

implement!(
    Cell, Clock, Color, Error, FirstMoves, Foul, Game, Grade, Info, Level, Limits, MoveError,
    Outcome, Position, Rule, Rules, RulesError, Score, Seed, SetupError:
    Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
);
implement!(
    Cell, Clock, Color, Foul, Grade, Level, MoveError, Outcome, Rule, Rules, Score, Seed,
    SetupError: Copy
);
implement!(Cell, Color, Foul, Outcome, Position, Rule, Rules: Hash);
implement!(Cell, Grade: Ord);
implement!(Clock, Engine, FirstMoves, Level, Limits, Rule, Seed: Default);
implement!(Color, Foul, Level, Outcome, Rule, Rules, Score, Seed: Display);
implement!(Error, MoveError, RulesError, SetupError: std::error::Error);
implement!(Engine: Send + Sync + Unpin + 'static);

const _: () = {
    assert!(CENTRE.row() == 1 && CENTRE.col() == 1 && Cell::new(32, 0).is_none());
    assert!(RENJU.rows() == 15 && RENJU.cols() == 15 && RENJU.k() == 5 && RENJU.contains(CENTRE));
    assert!(matches!(RENJU.rule(), Rule::Renju));
    assert!(Grade::new(10).unwrap().number() == 10 && Grade::new(11).is_none());
};

#[test]
fn cells_colours_and_rules() {
    assert_eq!(format!("{:?}", cell(2, 3)), "2,3");
    assert!(cell(0, 31) < cell(1, 0));
    let mut counts = [0; 2];
    counts[!Color::Black] += 1;
    assert_eq!((counts[Color::Black], counts[Color::White]), (0, 1));

    let rules = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroExact];
    assert!(Rule::ALL.starts_with(&rules));
    let names = ["freestyle", "standard", "renju", "caro", "caro-exact"];
    assert_eq!(rules.map(|rule| rule.to_string()), names);
    assert_eq!("Caro-Exact".parse::<Rule>(), Ok(Rule::CaroExact));
    assert_eq!("go".parse::<Rule>(), Err(RulesError::UnknownRule("go".to_owned())));
    assert_eq!(Rules::new(3, 3, 3, Rule::default()), Ok(Rules::TIC_TAC_TOE));
    assert_eq!(Rules::new(0, 3, 3, Rule::Caro), Err(RulesError::Size));
    assert_eq!(Rules::new(3, 4, 5, Rule::Caro), Err(RulesError::K(4)));
    assert_eq!(Rules::new(9, 9, 4, Rule::Renju), Err(RulesError::RenjuNeedsFive));
    assert_eq!(Rules::TIC_TAC_TOE.cells().nth(4), Some(CENTRE));
    assert_eq!(RENJU.to_string(), "15x15, 5 in a row, renju");
}

#[test]
fn positions_and_games() {
    let mut position = Position::new(RENJU);
    for col in [0, 1, 2, 4, 5] {
        position.set_stone(cell(0, col), Some(Color::Black));
    }
    position.set_turn(Color::Black);
    assert_eq!((position.rules(), position.turn()), (RENJU, Color::Black));
    assert_eq!(position.stone(cell(0, 0)), Some(Color::Black));
    let foul = match position.foul(cell(0, 3)).unwrap() {
        foul @ Foul::Overline => foul,
        Foul::DoubleFour | Foul::DoubleThree => panic!("six in a row is an overline"),
    };
    let mut game = Game::from_position(position.clone()).unwrap();
    assert_eq!((game.start(), game.position(), game.rules()), (&position, &position, RENJU));
    assert_eq!(game.forbidden_moves(), [cell(0, 3)]);
    assert_eq!(game.play(cell(0, 3)), Err(MoveError::Forbidden(foul)));
    assert_eq!(game.play(cell(0, 0)), Err(MoveError::Occupied(Color::Black)));
    assert_eq!(game.play(cell(15, 0)), Err(MoveError::OffBoard));

    let rules = Rules::new(1, 2, 1, Rule::Freestyle).unwrap();
    let mut game = Game::new(rules);
    assert_eq!(game.legal_moves(), [cell(0, 0), cell(0, 1)]);
    game.play(cell(0, 0)).unwrap();
    let outcome = match game.outcome().unwrap() {
        outcome @ Outcome::Win(Color::Black) => outcome,
        Outcome::Win(Color::White) | Outcome::Draw => panic!("one stone wins"),
    };
    assert_eq!(game.winning_line(), game.moves());
    assert_eq!(game.play(cell(0, 1)), Err(MoveError::GameOver(outcome)));
    let mut position = game.position().clone();
    position.set_stone(cell(0, 1), Some(Color::White));
    assert_eq!(Game::from_position(position), Err(SetupError::TwoWinners));
    assert_eq!((game.undo(), game.undo()), (Some(cell(0, 0)), None));
}

#[test]
fn the_engine_its_options_and_its_errors() {
    let mut engine = Engine::new();
    assert_eq!(engine.game().err(), Some(Error::NoGame));
    assert_eq!((engine.level(), engine.seed()), (Level::Max, Seed::Fixed(0)));
    assert_eq!((engine.threads(), engine.hash()), (1, 32));
    assert_eq!(engine.set_threads(0), Err(Error::OutOfRange { option: "threads", range: 1..=256 }));
    assert_eq!((engine.set_threads(2), engine.set_hash(1)), (Ok(()), Ok(())));
    assert!(Error::OutOfMemory { megabytes: 7 }.to_string().contains('7'));
    engine.set_seed(Seed::Random);
    match engine.seed() {
        Seed::Random => {}
        Seed::Fixed(seed) => panic!("the seed is still {seed}"),
    }

    let grade = Level::Graded(Grade::new(3).unwrap());
    for level in [Level::Random, Level::Neighbour, grade, Level::Max] {
        engine.set_level(level);
        engine.new_game(Rules::TIC_TAC_TOE);
        let chosen = engine.choose(&Limits::default(), &mut ()).unwrap();
        engine.play(&[chosen]).unwrap();
        let reply = engine.go(&Limits::default(), &mut ()).unwrap();
        assert_eq!(engine.game().unwrap().moves(), [chosen, reply]);
    }
    assert_eq!(engine.undo(3), Err(Error::NothingToUndo { played: 2 }));
    engine.undo(2).unwrap();
    let cause = MoveError::Occupied(Color::Black);
    assert_eq!(engine.play(&[CENTRE, CENTRE]), Err(Error::Move { index: 1, cause }));
    engine.set_game(Game::new(Rules::new(1, 1, 1, Rule::Freestyle).unwrap()));
    engine.go(&Limits::default(), &mut ()).unwrap();
    let over = Error::GameOver(Outcome::Win(Color::Black));
    assert_eq!(engine.go(&Limits::default(), &mut ()), Err(over));
}

/// Neither `Send` nor `Sync`.
struct StopAtOnce(std::rc::Rc<()>, usize);

impl Observer for StopAtOnce {
    fn report(&mut self, _: &Info) {
        self.1 += std::rc::Rc::strong_count(&self.0);
    }

    fn should_stop(&mut self) -> bool {
        true
    }
}

struct Silent;

impl Observer for Silent {}

#[test]
fn limits_observers_and_reports() {
    let mut engine = Engine::default();
    engine.new_game(Rules::TIC_TAC_TOE);
    engine.play(&[cell(0, 0), cell(0, 1)]).unwrap();
    let hour = Duration::from_secs(3600);
    let mut limits = Limits::default();
    limits.nodes = Some(1_000_000u64);
    limits.depth = Some(9u32);
    limits.movetime = Some(hour);
    limits.clock = Some(Clock { remaining: hour, increment: hour });
    limits.multipv = Some(2usize);
    limits.first_moves = FirstMoves::Only(vec![CENTRE, cell(2, 1)]);
    let mut ranks: Vec<usize> = Vec::new();
    let best = engine.analyze(&limits, &mut |info: &Info| ranks.push(info.rank)).unwrap();
    let (depth, nodes, time): (u32, u64, Duration) = (best.depth, best.nodes, best.time);
    assert!(depth > 0 && nodes > 0 && time < hour && ranks.ends_with(&[1, 2]));
    match best.score {
        Score::Win(plies) => assert_eq!((plies, best.pv[0]), (5u32, CENTRE)),
        Score::Cp(_) | Score::Loss(_) => panic!("{}", best.score),
    }

    limits.first_moves = match limits.first_moves {
        FirstMoves::Only(_) => FirstMoves::Except(Rules::TIC_TAC_TOE.cells().collect()),
        other @ (FirstMoves::All | FirstMoves::Except(_)) => other,
    };
    assert_eq!(engine.analyze(&limits, &mut Silent), Err(Error::NoMoveAllowed));

    let (mut endless, mut observer) = (Limits::default(), StopAtOnce(Default::default(), 0));
    endless.infinite = true;
    engine.new_game(RENJU);
    engine.analyze(&endless, &mut observer).unwrap();
    assert!(observer.1 > 0);
}
