//! Playing by a certificate: it keeps its promise against every reply, and only a checked one counts.

use std::fs;
use std::io::Cursor;

use inarow::{
    Cell, Claim, Color, Engine, FirstMoves, Game, Info, Level, Limits, Move, Outcome, Position,
    Rule, Score, Seed, SolveTask, Strategy,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases;
use crate::minimax::{moves, nearly_full};
use crate::program::Folder;

const COLORS: [Color; 2] = [Color::Black, Color::White];

fn small_engine() -> Engine {
    let mut engine = Engine::new();
    engine.set_hash(4).unwrap();
    engine
}

/// `moves` are cell names, separated by spaces.
fn game(rules: &str, moves: &str) -> Game {
    let mut game: Game = rules.parse().unwrap();
    moves.split_whitespace().for_each(|name| game.play(name.parse().unwrap()).unwrap());
    game
}

fn certificate(game: &Game) -> Vec<u8> {
    let (mut engine, mut file) = (small_engine(), Vec::new());
    engine.start_game(game.clone());
    engine.solve(SolveTask::default().certificate(&mut file), &Limits::default()).unwrap();
    file
}

/// The position under each rotation and reflection of its board.
fn mirror_images(position: &Position) -> Vec<Position> {
    let rules = position.rules();
    let image = |bits: usize| {
        let mut image = position.clone();
        for cell in rules.cells() {
            let row = if bits & 1 == 0 { cell.row() } else { rules.rows() - 1 - cell.row() };
            let col = if bits & 2 == 0 { cell.col() } else { rules.cols() - 1 - cell.col() };
            let (row, col) = if bits & 4 == 0 { (row, col) } else { (col, row) };
            image.set_stone(Cell::new(row, col).unwrap(), position.stone(cell));
        }
        image
    };
    (0..if rules.rows() == rules.cols() { 8 } else { 4 }).map(image).collect()
}

/// An engine that follows a certificate, and fails the test if it breaks a promise.
pub struct Champion {
    engine: Engine,
    start: Position,
    value: Outcome,
    random: Xoshiro256PlusPlus,
    /// How many moves the strategy has given each colour.
    given: [usize; 2],
}

impl Champion {
    pub fn new(certificate: Vec<u8>) -> Self {
        let (strategy, mut engine) = (Strategy::new(Cursor::new(certificate)), small_engine());
        let claim = strategy.as_ref().unwrap().claim().clone();
        engine.set_strategy(strategy.ok());
        let random = Xoshiro256PlusPlus::seed_from_u64(1);
        Self { engine, start: claim.position, value: claim.value, random, given: [0; 2] }
    }

    pub fn claim(&self) -> Claim {
        Claim { position: self.start.clone(), value: self.value }
    }

    /// The sides that the certificate has a strategy for.
    fn colors(&self) -> Vec<Color> {
        COLORS.into_iter().filter(|&color| self.value != Outcome::Win(!color)).collect()
    }

    /// The move and its score, unless the engine had to search.
    fn advice_within(&mut self, game: &Game, limits: Limits) -> Option<(Cell, Score)> {
        let mut given = None;
        self.engine.set_game(game.clone());
        let mut note =
            |info: &Info| given = (info.depth == 0 && info.nodes == 0).then_some(info.score);
        let cell = self.engine.choose(&limits, &mut note).unwrap();
        given.map(|score| (cell, score))
    }

    fn advice(&mut self, game: &Game) -> Option<(Cell, Score)> {
        self.advice_within(game, Limits::default().nodes(1))
    }

    /// Plays `color` to the end of the game, against each of the moves that `replies` lists. The
    /// game may last at most `deadline` plies.
    fn play(
        &mut self,
        game: &mut Game,
        color: Color,
        mut deadline: usize,
        replies: &mut dyn FnMut(&Game) -> Vec<Move>,
    ) {
        let plies = game.history().len();
        assert!(plies <= deadline, "the win is late: {}", story(game));
        if let Some(outcome) = game.outcome() {
            let is_kept = outcome == self.value || outcome == Outcome::Win(color);
            return assert!(is_kept, "{outcome} for {color}: {}", story(game));
        }
        let next = if game.must_pass() {
            vec![Move::Pass]
        } else if game.position().turn() != color {
            replies(game)
        } else if let Some((cell, score)) = self.advice(game) {
            self.given[color] += 1;
            match score {
                Score::Win(more) => deadline = deadline.min(plies + more as usize),
                _ => assert_eq!((score, self.value), (Score::Cp(0), Outcome::Draw)),
            }
            vec![Move::Stone(cell)]
        } else {
            assert_eq!(self.value, Outcome::Draw, "no move for {color}: {}", story(game));
            // A search could hide a gap. The strategy is silent only if any move keeps the draw.
            vec![*moves(game).choose(&mut self.random).unwrap()]
        };
        for played in next {
            game.make(played).unwrap();
            self.play(game, color, deadline, replies);
            game.take_back();
        }
    }

    fn meet_every_reply(&mut self, start: Position) {
        let mut game = Game::from_position(start).unwrap();
        for color in self.colors() {
            self.play(&mut game, color, usize::MAX, &mut moves);
        }
    }

    /// Plays `count` games on each side, through the mirror images, against a mix of levels.
    pub fn meet_the_levels(&mut self, count: usize) {
        let (mut opponent, starts) = (small_engine(), mirror_images(&self.start));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        for (number, start) in starts.into_iter().cycle().take(count).enumerate() {
            let mut game = Game::from_position(start).unwrap();
            opponent.set_seed(Seed::Fixed(number as u64));
            let level: Level =
                ["random", "neighbour", "3", "max", "5"][number % 5].parse().unwrap();
            let mut reply = |game: &Game| {
                // Stray moves are the ones that a proof leaves unlisted.
                opponent.set_level(if random.random_bool(0.2) { Level::Random } else { level });
                opponent.set_game(game.clone());
                vec![Move::Stone(opponent.choose(&Limits::default().nodes(100), &mut ()).unwrap())]
            };
            for color in self.colors() {
                self.play(&mut game, color, usize::MAX, &mut reply);
            }
        }
    }
}

fn story(game: &Game) -> String {
    let moves = Vec::from_iter(game.history().iter().map(Move::to_string));
    format!("{} then {}", game.start(), moves.join(" "))
}

#[test]
fn tiny_boards_are_won_or_held_against_every_reply() {
    for (rules, opening, value) in [
        ("3 3 3", "", Outcome::Draw),
        ("3 3 3", "a1 b1", Outcome::Win(Color::Black)),
        ("3 3 3", "b1 b2 b3", Outcome::Win(Color::White)),
        ("4 3 3", "", Outcome::Win(Color::Black)),
        ("1 9 3", "", Outcome::Draw),
    ] {
        let mut champion = Champion::new(certificate(&game(rules, opening)));
        assert_eq!(champion.value, value, "{rules} {opening}");
        let mut starts = mirror_images(&champion.start);
        starts.dedup();
        starts.into_iter().for_each(|start| champion.meet_every_reply(start));
        assert!(champion.given.iter().sum::<usize>() > 0);
    }
}

#[test]
fn crowded_positions_are_won_or_held_against_every_reply_under_every_rule() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for rule in [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroExact] {
        let mut given = [0; 2];
        for _ in 0..cases(120) {
            let mut champion = Champion::new(certificate(&nearly_full(&mut random, rule, 7)));
            let start = mirror_images(&champion.start).choose(&mut random).unwrap().clone();
            champion.meet_every_reply(start);
            given = COLORS.map(|color| given[color] + champion.given[color]);
        }
        assert!(given.iter().all(|&count| count > 0), "{rule}");
    }
}

#[test]
fn larger_boards_are_won_or_held_against_the_levels() {
    for (rules, opening) in [
        ("4 4 4", ""),
        ("5 5 4", ""),
        ("7 7 5", ""),
        ("6 5 4", ""),
        ("6 5 4", "a1"),
        ("5 5 4 caro", ""),
        ("5 5 4 standard", ""),
        ("4 4 3 caro", ""),
        ("4 5 5 renju", ""),
    ] {
        let mut champion = Champion::new(certificate(&game(rules, opening)));
        champion.meet_the_levels(cases(60));
        assert!(champion.colors().iter().all(|&color| champion.given[color] > 0), "{rules}");
    }
}

#[test]
fn certificates_of_every_version_are_played() {
    let paths = fs::read_dir("tests/formats").unwrap().map(|entry| entry.unwrap().path());
    let samples = Vec::from_iter(paths.filter(|path| path.to_string_lossy().contains("proof-")));
    assert!(samples.len() >= 12);
    for path in samples {
        let mut champion = Champion::new(fs::read(&path).unwrap());
        champion.meet_the_levels(cases(40));
        assert!(champion.colors().iter().all(|&color| champion.given[color] > 0), "{path:?}");
    }
}

#[test]
fn a_position_is_recognised_after_another_order_of_moves_and_from_a_diagram() {
    let empty = game("6 5 4", "");
    let (mut champion, mut judge) = (Champion::new(certificate(&empty)), small_engine());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    for _ in 0..cases(40) {
        // Nobody has four in a row after three moves each.
        let (mut played, mut rounds) = (empty.clone(), Vec::new());
        for _ in 0..3 {
            let (own, _) = champion.advice(&played).unwrap();
            played.play(own).unwrap();
            let reply = *played.legal_moves().choose(&mut random).unwrap();
            played.play(reply).unwrap();
            rounds.push([own, reply]);
        }
        let mut reversed = empty.clone();
        rounds.iter().rev().flatten().for_each(|&cell| reversed.play(cell).unwrap());
        let diagrams = mirror_images(played.position()).into_iter().map(Game::from_position);
        for mut game in diagrams.map(Result::unwrap).chain([reversed]) {
            let Some((cell, Score::Win(_))) = champion.advice(&game) else {
                panic!("no win: {}", story(&game));
            };
            game.play(cell).unwrap();
            judge.set_game(game.clone());
            let mut solve =
                || judge.solve(SolveTask::default(), &Limits::default()).ok()?.value.ok();
            assert_eq!(game.outcome().or_else(&mut solve), Some(champion.value));
        }
    }
}

#[test]
fn a_win_goes_on_after_the_opponent_passes() {
    for rules in ["11 11 5", "11 11 5 renju"] {
        let start = game(rules, "f6 a1 e5 a11");
        let (mut champion, mut random) =
            (Champion::new(certificate(&start)), Xoshiro256PlusPlus::seed_from_u64(5));
        let mut reply = |game: &Game| {
            let block = game.legal_moves().into_iter().find(|&cell| {
                let mut next = game.clone();
                next.make(Move::Pass).and_then(|()| next.play(cell)).is_ok()
                    && next.outcome().is_some()
            });
            let stray = *game.legal_moves().choose(&mut random).unwrap();
            vec![Move::Pass, Move::Stone(block.unwrap_or(stray))]
        };
        champion.play(&mut start.clone(), Color::Black, usize::MAX, &mut reply);
    }
}

#[test]
fn the_engine_searches_wherever_the_strategy_does_not_apply() {
    let empty = game("6 5 4", "");
    let mut champion = Champion::new(certificate(&empty));
    for (rules, moves) in [("6 5 4", "a1 c3"), ("6 5 4", "c3"), ("6 5 4 caro", ""), ("6 6 4", "")] {
        assert_eq!(champion.advice(&game(rules, moves)), None, "{rules} {moves}");
    }
    let corner = FirstMoves::Only(vec!["a1".parse().unwrap()]);
    assert_eq!(
        champion.advice_within(&empty, Limits::default().nodes(1).first_moves(corner)),
        None
    );
    assert!(champion.advice(&empty).is_some());
    champion.engine.set_level("5".parse().unwrap());
    assert_eq!(champion.advice(&empty), None);
}

/// A folder in which `win` is the certificate of 6 5 4.
fn with_win() -> Folder {
    let folder = Folder::new();
    folder.write("win", certificate(&game("6 5 4", "")));
    folder
}

/// The replies to `commands`, and to a `go` in 6 5 4 after them.
fn go_after(folder: &Folder, commands: &str) -> String {
    let (status, output) =
        folder.run(&["--info"], format!("{commands}\nnewgame 6 5 4\ngo nodes 1\n"));
    assert_eq!(status, 0, "{output}");
    output
}

fn is_won(output: &str) -> bool {
    output.contains("info depth 0 score win ")
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn the_option_is_set_listed_and_cleared() {
    let folder = with_win();
    folder.write("My Win", bytes(&folder, "win"));
    let output = go_after(&folder, "strategy\nSET STRATEGY \"My Win\"\noptions\nstrategy");
    let claim = folder.run(&["verify", "win"], "").1;
    assert!(output.starts_with("error bad-option ") && is_won(&output), "{output}");
    assert!(output.contains(&format!("option strategy My Win\nok\n{claim}ok\n")), "{output}");
    assert!(!is_won(&go_after(&folder, "set strategy win\nset strategy off")));
    assert!(go_after(&folder, "set strategy on").starts_with("error bad-option "));
    let flags = ["--strategy=win", "--game=6 5 4", "--info"];
    assert!(is_won(&folder.run(&flags, "go nodes 1\n").1));
}

#[test]
fn a_bad_certificate_is_refused_whatever_index_lies_beside_it() {
    let folder = with_win();
    assert!(is_won(&go_after(&folder, "set strategy win")));
    let (win, index) = (bytes(&folder, "win"), bytes(&folder, "win.index"));
    let mut damaged = win.clone();
    damaged[win.len() / 2] ^= 1;
    // The checksum is right, so only the check can tell that the steps are wrong.
    let mut wrong = damaged[..win.len() - 4].to_vec();
    wrong.extend(crc32fast::hash(&wrong).to_le_bytes());
    for bad in [&damaged[..], &wrong, &win[..win.len() - 1], &index, b"trust me", b""] {
        folder.write("bad", bad);
        folder.write("bad.index", &index);
        let output = go_after(&folder, "set strategy bad");
        assert!(output.starts_with("error file bad: ") && !is_won(&output), "{output}");
        let (status, message) = folder.run(&["--strategy=bad"], "");
        assert!(status == 2 && message.starts_with("inarow: --strategy: bad: "), "{message}");
    }
    let output =
        go_after(&folder, "set strategy win\nset strategy bad\nset strategy gone\noptions");
    assert_eq!(output.matches("error file ").count(), 2);
    assert!(output.contains("option strategy win\n") && is_won(&output), "{output}");
}

#[test]
fn the_index_of_a_replaced_certificate_is_not_used() {
    let folder = with_win();
    assert!(is_won(&go_after(&folder, "set strategy win")));
    let old = bytes(&folder, "win.index");
    folder.write("win", certificate(&game("5 5 4", "")));
    let output = go_after(&folder, "set strategy win\nstrategy");
    assert!(output.contains("value draw\n") && !is_won(&output), "{output}");
    assert_ne!(bytes(&folder, "win.index"), old);
}

#[test]
fn an_index_that_comes_with_a_copy_is_not_trusted() {
    let folder = with_win();
    assert!(is_won(&go_after(&folder, "set strategy win")));
    let index = bytes(&folder, "win.index");
    folder.write("copy", bytes(&folder, "win"));
    folder.write("copy.index", &index);
    assert!(is_won(&go_after(&folder, "set strategy copy")));
    assert_ne!(bytes(&folder, "copy.index"), index);
}

#[test]
fn a_sound_index_is_left_alone_and_a_damaged_one_is_made_again() {
    let folder = with_win();
    let first = go_after(&folder, "set strategy win");
    let index = bytes(&folder, "win.index");
    let modified = || folder.path().join("win.index").metadata().unwrap().modified().unwrap();
    let written = modified();
    assert_eq!((go_after(&folder, "set strategy win"), modified()), (first.clone(), written));

    let mut flipped = index.clone();
    flipped[index.len() / 2] ^= 1;
    for damaged in [&flipped[..], &index[..index.len() - 1], b"inarow index 999\n"] {
        folder.write("win.index", damaged);
        assert_eq!(go_after(&folder, "set strategy win"), first);
        assert_eq!(bytes(&folder, "win.index"), index);
    }
}

#[test]
fn anything_else_at_the_name_of_the_index_is_kept() {
    let folder = with_win();
    for foreign in [b"my notes".to_vec(), Vec::new(), bytes(&folder, "win")] {
        folder.write("win.index", &foreign);
        assert!(is_won(&go_after(&folder, "set strategy win")));
        assert_eq!(bytes(&folder, "win.index"), foreign);
    }
    fs::remove_file(folder.path().join("win.index")).unwrap();
    folder.write("win.index/inside", "kept");
    assert!(is_won(&go_after(&folder, "set strategy win")));
    assert_eq!(folder.read("win.index/inside"), "kept");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn no_output_replaces_the_certificate_in_use_or_its_index() {
    let folder = with_win();
    assert!(is_won(&go_after(&folder, "set strategy win")));
    let contents = || [bytes(&folder, "win"), bytes(&folder, "win.index")];
    let before = contents();
    for name in ["./win", "win.index"] {
        for command in ["solve proof", "solve checkpoint", "save"] {
            let output =
                go_after(&folder, &format!("set strategy win\nnewgame 3 3 3\n{command} {name}"));
            assert!(output.starts_with("ok\nok\nerror file "), "{command}: {output}");
        }
        assert_eq!(folder.run(&["--strategy=win", "--log", name], "").0, 2);
    }
    assert_eq!(contents(), before);
}
