//! What a book keeps, what it answers, and how the engine plays from it.

use std::collections::BTreeSet;

use inarow::{
    Action, Book, BookValue, Cell, Color, Engine, FirstMoves, Game, Info, Knowledge, Limits,
    Outcome, Position, Record, Rule, Rules, Score, Seed, Selection, SolveTask,
};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::program::Folder;

fn cells(names: &str) -> Vec<Cell> {
    names.split_whitespace().map(|name| name.parse().unwrap()).collect()
}

fn game(rules: &str, moves: &str) -> Game {
    let mut game: Game = rules.parse().unwrap();
    cells(moves).into_iter().for_each(|cell| game.play(cell).unwrap());
    game
}

/// An engine with an empty book.
struct Analyst {
    engine: Engine,
    book: Book,
    _folder: Folder,
}

impl Analyst {
    fn new() -> Self {
        let (folder, mut engine) = (Folder::new(), Engine::new());
        let book = Book::open(folder.path().join("a.book")).unwrap();
        engine.set_hash(1).unwrap();
        engine.set_book(Some(book.clone()));
        Self { engine, book, _folder: folder }
    }

    fn analyze(&mut self, game: &Game, limits: Limits) -> Info {
        self.engine.start_game(game.clone());
        self.engine.analyze(&limits, &mut ()).unwrap()
    }

    /// The chosen move, and the nodes searched for it.
    fn choose(&mut self, game: &Game, limits: Limits) -> (Cell, u64) {
        let mut nodes = 0;
        self.engine.set_game(game.clone());
        (self.engine.choose(&limits, &mut |info: &Info| nodes = info.nodes).unwrap(), nodes)
    }

    fn known(&self, game: &Game) -> Knowledge {
        self.book.lookup(game.position()).unwrap()
    }
}

fn nodes(count: u64) -> Limits {
    Limits::default().nodes(count)
}

fn after(game: &Game, cell: Cell) -> Game {
    let mut next = game.clone();
    next.play(cell).unwrap();
    next
}

/// The image of `cell` under one of the eight symmetries. The last four need a square board.
fn image(cell: Cell, symmetry: usize, rules: Rules) -> Cell {
    let row = if symmetry & 1 == 0 { cell.row() } else { rules.rows() - 1 - cell.row() };
    let col = if symmetry & 2 == 0 { cell.col() } else { rules.cols() - 1 - cell.col() };
    if symmetry & 4 == 0 { Cell::new(row, col) } else { Cell::new(col, row) }.unwrap()
}

#[test]
fn every_image_and_every_order_of_moves_gets_the_same_answers() {
    let (mut analyst, mut rng) = (Analyst::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut symmetric_positions = 0;
    for case in 0..48 {
        let rules = ["5 5 5", "5 7 5 caro", "8 6 5 renju", "1 9 5", "6 6 5 standard", "32 7 5"];
        let rules: Rules = rules[case % 6].parse().unwrap();
        let mut free = Vec::from_iter(rules.cells());
        free.shuffle(&mut rng);
        // At most three stones a side, so no move order wins or fouls.
        let (moves, free) = free.split_at(case / 6 % 7);
        let play =
            |moves: &[Cell]| moves.iter().fold(Game::new(rules), |it, &cell| after(&it, cell));
        let original = play(moves);
        let last = original.legal_moves()[0];
        analyst.analyze(&original, nodes(300).multipv(2));
        analyst.book.set_comment(&original, &format!("case {case}")).unwrap();
        analyst.book.set_label(&original, free[0], "A").unwrap();
        let mut record = Record::new(after(&original, last));
        record.result = Some(Outcome::Win(Color::White).into());
        analyst.book.add([&record]).unwrap();

        let answers = |position: &Position, turn: &dyn Fn(Cell) -> Cell| {
            let known = analyst.book.lookup(position).unwrap();
            let moves = known
                .moves
                .iter()
                .map(|it| format!("{} {:?} {:?}", turn(it.cell), it.value, it.tally));
            let labels = known.labels.iter().map(|(cell, text)| format!("{} {text}", turn(*cell)));
            let lines = BTreeSet::from_iter(moves.chain(labels));
            (lines, known.value, known.comment, analyst.book.games(position).unwrap())
        };
        let known = analyst.known(&original);
        assert!(known.moves.iter().any(|it| it.cell == last && it.tally.wins[1] > 0), "{case}");
        assert!(
            known.value.is_some() && known.labels.contains(&(free[0], "A".to_owned())),
            "{case}"
        );
        symmetric_positions += usize::from(known.labels.len() > 1);
        for symmetry in 0..if rules.rows() == rules.cols() { 8 } else { 4 } {
            let turn = |cell| image(cell, symmetry, rules);
            let mut sides = [0, 1].map(|side| Vec::from_iter(moves.iter().skip(side).step_by(2)));
            sides.iter_mut().for_each(|side| side.shuffle(&mut rng));
            let other = Vec::from_iter((0..moves.len()).map(|ply| turn(*sides[ply % 2][ply / 2])));
            let expected = answers(original.position(), &turn);
            assert_eq!(
                answers(play(&other).position(), &|cell| cell),
                expected,
                "{case} {symmetry}"
            );
        }
    }
    assert!(symmetric_positions > 0);
}

#[test]
fn positions_differ_by_their_rules_and_their_turn() {
    let analyst = Analyst::new();
    analyst.book.set_comment(&game("7 9 5", "a1 b1"), "this one").unwrap();
    let mut passed = game("7 9 5", "a1 b1").position().clone();
    passed.set_turn(Color::White);
    assert_eq!(analyst.book.lookup(&passed).unwrap().comment, "");
    for (rules, moves) in
        [("7 9 4", "a1 b1"), ("7 9 5 caro", "a1 b1"), ("7 9 5", "a1 a2"), ("7 9 5", "b1 a1")]
    {
        assert_eq!(analyst.known(&game(rules, moves)).comment, "", "{rules} {moves}");
    }
}

#[test]
fn a_larger_search_replaces_an_estimate_but_never_a_proof() {
    let (mut analyst, root) = (Analyst::new(), game("gomoku", "h8 h9"));
    for (searched, kept) in [(2000, 2000), (500, 2000), (3000, 3000)] {
        analyst.analyze(&root, nodes(searched));
        assert_eq!(analyst.known(&root).value.unwrap().nodes(), Some(kept));
    }

    let small = game("5 5 4", "c3");
    analyst.engine.start_game(small.clone());
    analyst.engine.solve(SolveTask::default(), &Limits::default()).unwrap();
    assert!(matches!(analyst.analyze(&small, nodes(2000)).score, Score::Cp(_)));
    assert_eq!(analyst.known(&small).value, Some(BookValue::Draw));
}

#[test]
fn a_search_stopped_by_a_limit_does_not_prove_a_draw() {
    let (mut analyst, root) = (Analyst::new(), game("4 4 4", ""));
    analyst.analyze(&root, nodes(300));
    analyst.analyze(&root, Limits::default().depth(2));
    assert!(matches!(analyst.known(&root).value, Some(BookValue::Estimate { .. })));
}

#[test]
fn a_restricted_search_scores_moves_and_not_the_position() {
    let (mut analyst, root) = (Analyst::new(), game("gomoku", "h8 h9 j9"));
    let corner = cells("a1");
    let score =
        analyst.analyze(&root, nodes(2000).first_moves(FirstMoves::Only(corner.clone()))).score;
    let known = analyst.known(&root);
    assert_eq!((known.value, known.moves[0].value.unwrap().score()), (None, score));
    assert_eq!(analyst.known(&game("gomoku", "h8 h9")).moves[0].value, None);
    assert_ne!(analyst.choose(&root, nodes(500)).0, corner[0]);

    let zoned = game("renju opening rif", "h8 h9");
    analyst.analyze(&zoned, nodes(500));
    assert!(
        analyst.known(&zoned).value.is_none() && analyst.known(&zoned).moves[0].value.is_some()
    );
}

#[test]
fn a_position_is_lost_only_when_every_legal_move_is() {
    let (mut analyst, root) = (Analyst::new(), game("tictactoe", "a1 b1 b2"));
    for cell in root.legal_moves() {
        assert_eq!(analyst.known(&root).value, None, "before {cell}");
        analyst.analyze(&after(&root, cell), Limits::default());
    }
    assert_eq!(analyst.known(&root).value, Some(BookValue::Loss(4)));
    assert_eq!(analyst.known(&game("tictactoe", "a1")).moves[0].value, Some(BookValue::Loss(6)));

    // A transposition that is added only after the analysis.
    let record = Record::from_bytes(b"(;SZ[3];B[bb];W[ba])", Selection::default()).unwrap();
    analyst.book.add([&record]).unwrap();
    assert_eq!(analyst.known(&game("tictactoe", "b2")).moves[0].value, Some(BookValue::Loss(6)));
}

#[test]
fn estimates_are_backed_up_and_forget_reverts_them() {
    let (mut analyst, root) = (Analyst::new(), game("renju", "h8 i9 j7"));
    let first = analyst.analyze(&root, nodes(500));
    let next = after(&root, first.pv[0]);
    let Score::Cp(reply) = analyst.analyze(&next, nodes(5000)).score else { panic!("it is open") };
    assert_ne!(first.score, Score::Cp(-reply));
    let earlier =
        |analyst: &Analyst| analyst.known(&game("renju", "h8 i9")).moves[0].value.unwrap();
    assert_eq!(
        (earlier(&analyst).score(), earlier(&analyst).nodes()),
        (Score::Cp(reply), Some(5000))
    );

    analyst.book.forget(next.position()).unwrap();
    assert_eq!(analyst.known(&root).value.unwrap().score(), first.score);
    analyst.book.forget(root.position()).unwrap();
    assert_eq!(analyst.book.totals().unwrap(), []);
}

#[test]
fn a_stored_move_is_played_only_if_its_search_exceeds_the_limit() {
    let (mut analyst, root) = (Analyst::new(), game("gomoku", "h8 h9 j9"));
    let best = analyst.analyze(&root, nodes(4000).multipv(4));
    assert_eq!(analyst.choose(&root, nodes(3999)), (best.pv[0], 0));
    assert_eq!(analyst.choose(&root, nodes(4000)).1, 4000);
    assert_eq!(analyst.choose(&root, Limits::default().depth(1)).1, 0);
    assert_ne!(analyst.choose(&root, nodes(500).first_moves(FirstMoves::Only(cells("a1")))).1, 0);

    analyst.engine.set_variety(1000).unwrap();
    let mut chosen = BTreeSet::new();
    for seed in 0..30 {
        analyst.engine.set_seed(Seed::Fixed(seed));
        chosen.insert(analyst.choose(&root, nodes(100)));
    }
    assert_eq!(chosen, analyst.known(&root).moves.iter().map(|it| (it.cell, 0)).collect());
}

#[test]
fn a_proven_win_is_played_at_once_and_a_proven_loss_never() {
    let (mut analyst, root) = (Analyst::new(), game("4 4 3", ""));
    analyst.engine.start_game(root.clone());
    let best =
        analyst.engine.solve(SolveTask::default(), &Limits::default()).unwrap().best.unwrap();
    let (cell, spent) = analyst.choose(&root, nodes(1_000_000));
    assert_eq!(
        (analyst.known(&after(&root, cell)), spent),
        (analyst.known(&after(&root, best)), 0)
    );

    let root = game("tictactoe", "b2");
    analyst.analyze(&after(&root, cells("b1")[0]), Limits::default());
    let mut reported = Vec::new();
    let limits = Limits::default().multipv(8);
    analyst.engine.start_game(root.clone());
    analyst.engine.choose(&limits, &mut |info: &Info| reported.push(info.pv[0])).unwrap();
    assert_eq!(BTreeSet::from_iter(reported), BTreeSet::from_iter(cells("a1 c1 a3 c3")));
    let lost = nodes(1).first_moves(FirstMoves::Only(cells("b1")));
    assert_eq!(analyst.choose(&root, lost).0.to_string(), "b1");
}

#[test]
fn a_colour_is_chosen_by_what_the_book_has_proven() {
    let (mut analyst, mut changed) = (Analyst::new(), 0);
    for moves in ["b4 b2 a4", "d2 d4 c1", "a4 a3 c3", "d1 c2 d2", "b3 d4 a1", "d4 d2 b2"] {
        let root = game("4 4 3 opening swap2", moves);
        let choice = |analyst: &mut Analyst| {
            analyst.engine.start_game(root.clone());
            analyst.engine.decide(&nodes(1), &mut ()).unwrap()
        };
        let blind = choice(&mut analyst);
        let solution = analyst.engine.solve(SolveTask::default().every_move(), &Limits::default());
        let Ok(Outcome::Win(winner)) = solution.unwrap().value else { continue };
        assert_eq!(choice(&mut analyst), Action::Choose(winner), "{moves}");
        changed += usize::from(blind != Action::Choose(winner));
    }
    assert!(changed > 0);
}

#[test]
fn a_review_is_stored_unless_remember_is_off() {
    let mut analyst = Analyst::new();
    for (remembers, expected) in [(false, None), (true, Some(BookValue::Draw))] {
        analyst.engine.set_remember(remembers);
        analyst.engine.start_game(game("tictactoe", "a1 a2"));
        analyst.engine.review(&Limits::default(), &mut ()).unwrap();
        assert_eq!(analyst.known(&game("tictactoe", "")).value, expected);
    }
    let moves = analyst.known(&game("tictactoe", "a1")).moves;
    assert_eq!(
        (moves[0].cell.to_string(), moves[0].value),
        ("b2".to_owned(), Some(BookValue::Draw))
    );
    assert_eq!(moves.last().unwrap().value, Some(BookValue::Loss(6)));
}

#[test]
fn defend_sorts_every_legal_move_as_the_solver_does() {
    let mut engine = Engine::new();
    engine.set_hash(1).unwrap();
    for (rules, moves) in
        [("tictactoe", "b2"), ("3 4 3", "a1"), ("4 4 4", "a1 b2 a2 c3 a3 a4 d4 b1")]
    {
        engine.start_game(game(rules, moves));
        let defence = engine.defend(&Limits::default(), &mut ()).unwrap();
        assert_eq!(engine.game().unwrap(), &game(rules, moves));
        let lost = Ok(Outcome::Win(!engine.game().unwrap().position().turn()));
        let values =
            engine.solve(SolveTask::default().every_move(), &Limits::default()).unwrap().moves;
        let losing = values.iter().filter(|&&(_, value)| value == lost).map(|&(cell, _)| cell);
        assert_eq!(defence.loses, Vec::from_iter(losing), "{rules}");
        assert_eq!(defence.holds.len() + defence.loses.len(), values.len());
    }

    engine.start_game(game("renju", "h8 a1 i8 a15 j8"));
    for limits in [nodes(1), Limits::default().depth(1)] {
        let defence = engine.defend(&limits, &mut ()).unwrap();
        assert_eq!(
            BTreeSet::from_iter(defence.holds.iter().map(|it| it.0)),
            BTreeSet::from_iter(cells("g8 k8"))
        );
        assert_eq!(defence.loses.len(), Rules::gomoku(Rule::Renju).cells().count() - 7);
    }
}
