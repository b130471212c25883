//! Compares the incremental board with the plain rules of `game`.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::game::{Cell, Color, Game, Outcome, Position, Rule, Rules};

type Random = Xoshiro256PlusPlus;

/// Any size and k, biased towards those where lines are often nearly complete.
fn random_rules(random: &mut Random, rule: Rule) -> Rules {
    loop {
        let longest = *[7, 12, 32].choose(random).unwrap();
        let [rows, cols] = [(); 2].map(|()| random.random_range(1..=longest));
        let k = *[5, 5, random.random_range(1..=8), random.random_range(1..=32)]
            .choose(random)
            .unwrap();
        if let Ok(rules) = Rules::new(rows, cols, k, rule) {
            return rules;
        }
    }
}

/// Calls `check` on each position of random games whose stones cluster together.
fn for_random_positions(seed: u64, games: usize, mut check: impl FnMut(&mut Board, &Game)) {
    let mut random = Random::seed_from_u64(seed);
    for &rule in Rule::ALL.iter().cycle().take(games) {
        let mut game = Game::new(random_rules(&mut random, rule));
        let shape_tables = ShapeTables::new(game.rules());
        let mut board = Board::new(&shape_tables, game.position());
        let mut cells: Vec<Cell> = game.rules().cells().collect();
        cells.shuffle(&mut random);
        let focus = cells[0];
        cells.sort_by_cached_key(|cell| cell.distance(focus) + random.random_range(0..4));
        for cell in cells.into_iter().take(150) {
            // Skip winning moves, so that the board fills up with threats.
            let mut next = game.clone();
            if next.play(cell).is_ok() && next.outcome().is_none() {
                game = next;
                board.make(cell);
                check(&mut board, &game);
            }
        }
    }
}

/// The board's whole state, in a form that can be compared.
fn snapshot(board: &Board) -> impl PartialEq + std::fmt::Debug + use<> {
    let cells = board.position().rules().cells();
    let states: Vec<_> = cells
        .map(|cell| (board.codes(cell), Color::BOTH.map(|color| board.shapes(cell, color))))
        .collect();
    let threats = Color::BOTH.map(|color| {
        let threats = board.threats(color);
        let counts: Vec<_> =
            ThreatLevel::ALL[1..].iter().map(|&it| (threats.count(it), threats.has(it))).collect();
        (*threats.cells(), counts)
    });
    (board.position().clone(), board.key(), board.empty_count(), states, threats)
}

#[test]
fn the_incremental_board_equals_one_built_from_scratch() {
    for_random_positions(1, 150, |board, game| {
        assert_eq!(snapshot(board), snapshot(&Board::new(board.shape_tables(), game.position())));
    });
}

#[test]
fn undo_restores_everything() {
    for_random_positions(2, 100, |board, game| {
        let before = snapshot(board);
        let cells: Vec<Cell> = game.position().empty_cells().step_by(7).take(3).collect();
        cells.iter().for_each(|&cell| board.make(cell));
        cells.iter().for_each(|_| board.undo());
        assert_eq!(snapshot(board), before);
    });
}

#[test]
fn wins_and_fouls_agree_with_the_plain_rules() {
    let (mut wins, mut fouls) = (0, 0);
    for_random_positions(3, 300, |board, game| {
        let position = game.position();
        assert_eq!(board.empty_cells(), position.empty_cells().collect());
        for cell in position.empty_cells() {
            assert_eq!(board.allows(cell), position.foul(cell).is_none(), "{cell:?} in {game:?}");
            fouls += usize::from(!board.allows(cell));
            for color in Color::BOTH {
                let is_five = board.threat(cell, color) == ThreatLevel::Five;
                assert_eq!(is_five, position.wins_at(cell, color), "{cell:?} in {game:?}");
                wins += usize::from(is_five);
            }
        }
    });
    assert!(wins > 1000 && fouls > 100, "only {wins} wins and {fouls} fouls were compared");
}

/// Whether the side to move wins within `plies`. It tries only the board's threats, but the
/// defender tries every legal move, and the plain rules judge the result.
fn wins_within(board: &mut Board, game: &mut Game, plies: usize) -> bool {
    let cells: Vec<Cell> = board.threats(board.turn()).cells().iter().collect();
    cells.into_iter().any(|cell| move_wins_within(board, game, cell, plies))
}

fn move_wins_within(board: &mut Board, game: &mut Game, cell: Cell, plies: usize) -> bool {
    let me = board.turn();
    let is_won = |board: &mut Board, game: &mut Game| match game.outcome() {
        Some(outcome) => outcome == Outcome::Win(me),
        None => {
            plies > 1
                && game
                    .legal_moves()
                    .into_iter()
                    .all(|reply| move_loses_within(board, game, reply, plies - 1))
        }
    };
    after(board, game, cell, is_won)
}

fn move_loses_within(board: &mut Board, game: &mut Game, cell: Cell, plies: usize) -> bool {
    after(board, game, cell, |board, game| {
        game.outcome().is_none()
            && (1..plies).step_by(2).any(|plies| wins_within(board, game, plies))
    })
}

fn after(
    board: &mut Board,
    game: &mut Game,
    cell: Cell,
    test: impl FnOnce(&mut Board, &mut Game) -> bool,
) -> bool {
    if game.play(cell).is_err() {
        return false;
    }
    board.make(cell);
    let result = test(board, game);
    board.undo();
    game.undo();
    result
}

#[test]
fn quick_wins_and_forced_replies_are_sound() {
    let mut random = Random::seed_from_u64(4);
    let mut checked = [0; 7];
    for &rule in Rule::ALL {
        let side = if rule == Rule::Renju { 11 } else { 7 };
        for k in [4, 5].into_iter().filter(|&k| k == 5 || rule != Rule::Renju) {
            let rules = Rules::new(side, side, k, rule).unwrap();
            let shape_tables = ShapeTables::new(rules);
            let middle: Vec<Cell> =
                rules.cells().filter(|cell| cell.distance(rules.centre()) <= 3).collect();
            for _ in 0..if rule == Rule::Renju { 150 } else { 600 } {
                let mut position = Position::new(rules);
                let stones = random.random_range(4..5 * k);
                for &cell in middle.sample(&mut random, stones) {
                    position.set_stone(cell, Color::BOTH.choose(&mut random).copied());
                }
                position.set_turn(*Color::BOTH.choose(&mut random).unwrap());
                if let Some(mut game) =
                    Game::from_position(position).ok().filter(|game| game.outcome().is_none())
                {
                    let mut board = Board::new(&shape_tables, game.position());
                    checked[check_claim(&mut board, &mut game, &mut random)] += 1;
                }
            }
        }
    }
    assert!(checked.iter().all(|&count| count >= 20), "claims checked, by plies: {checked:?}");
}

/// Checks the board's quick win or forced replies. Returns their plies, or 0 if there are none.
fn check_claim(board: &mut Board, game: &mut Game, random: &mut Random) -> usize {
    if let Some(win) = board.quick_win() {
        assert!(move_wins_within(board, game, win.cell, win.plies), "{win:?} in {game:?}");
        return win.plies;
    }
    let Some((plies, replies)) = board.forced_replies() else { return 0 };
    let mut others = game.legal_moves();
    others.retain(|&cell| !replies.contains(cell));
    for &cell in others.sample(random, 25) {
        assert!(move_loses_within(board, game, cell, plies), "{cell:?} in {game:?}");
    }
    plies
}

#[test]
fn shapes_match_the_terms_that_players_use() {
    use Rule::*;
    use Shape::*;
    // Black plays on the star.
    let cases = [
        (Freestyle, "..xx*..", WideThree),
        (Freestyle, "o.xx*..", OpenThree),
        (Freestyle, "oxx*...", Three),
        (Freestyle, "o.xx*.o", Three),
        (Freestyle, "oxx*.o", Dead),
        (Freestyle, "...x*...", WideTwo),
        (Freestyle, "x.x*x.x", OpenFour),
        (Renju, "x.x*x.x", Foul),
        (Freestyle, "xxx*xx", Five),
        (Standard, "xxx*xx", Dead),
        (Renju, "xxx*xx", Foul),
        (Standard, "x.xxx*.", Four),
        (Caro, "oxxxx*o", Dead),
        (Caro, "oxxxx*", Five),
        (Caro, "o.xxx*..", Four),
        (Caro, "..xxx*..", OpenFour),
    ];
    for (rule, line, expected) in cases {
        let rules = Rules::new(1, line.len(), 5, rule).unwrap();
        let mut position = Position::new(rules);
        for (cell, symbol) in rules.cells().zip(line.chars()) {
            position.set_stone(cell, "xo".find(symbol).map(|index| Color::BOTH[index]));
        }
        let star = Cell::new(0, line.find('*').unwrap()).unwrap();
        let shapes = Board::new(&ShapeTables::new(rules), &position).shapes(star, Color::Black);
        assert_eq!(shapes[0], expected, "{line} under {rule}");
    }
}

#[test]
fn a_line_pattern_determines_the_freestyle_shape() {
    let (mut random, rules) =
        (Random::seed_from_u64(9), Rules::new(7, 11, 5, Rule::Freestyle).unwrap());
    let shape_tables = ShapeTables::new(rules);
    for _ in 0..50 {
        let mut board = Board::new(&shape_tables, &Position::new(rules));
        let (mut patterns, mut empty): (_, Vec<Cell>) =
            (PatternBoard::new(board.position()), rules.cells().collect());
        empty.shuffle(&mut random);
        while let Some(cell) = empty.pop() {
            board.make(cell);
            patterns.make(cell, |_| ());
            for (&cell, color) in empty.iter().zip(Color::BOTH.into_iter().cycle()) {
                let shapes = board.shapes(cell, color);
                assert_eq!(patterns.of(cell).map(|pattern| pattern.shape(color)), shapes);
                assert_eq!(
                    patterns.of(cell).map(|pattern| pattern.swapped().shape(!color)),
                    shapes
                );
            }
        }
    }
}
