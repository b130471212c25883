//! The checker's shortcuts, compared with naive definitions.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::lines::Lines;
use super::stones;
use crate::game::notation::move_string;
use crate::game::{Cell, Color, Game, Position, Rules};

/// Unfinished random positions with about `empty` empty cells.
fn positions(rules: &str, empty: u32) -> impl Iterator<Item = Position> {
    let rules: Rules = rules.parse().unwrap();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    std::iter::repeat_with(move || {
        let mut position = Position::new(rules);
        position.set_turn(*Color::BOTH.choose(&mut random).unwrap());
        for cell in rules.cells() {
            let color = *Color::BOTH.choose(&mut random).unwrap();
            if !random.random_ratio(empty, rules.cell_count() as u32) {
                position.set_stone(cell, Some(color));
            }
        }
        position
    })
    .filter(|position| Game::from_position(position.clone()).is_ok_and(|it| it.outcome().is_none()))
}

fn after(position: &Position, cell: Cell) -> Position {
    let mut next = position.clone();
    next.make(cell);
    next
}

fn can_win_now(position: &Position, color: Color) -> bool {
    position.empty_cells().any(|cell| position.wins_at(cell, color))
}

/// Whether the move on `cell` loses to a VCF of at most `fours` fours.
fn loses(position: &Position, cell: Cell, fours: usize) -> bool {
    let (mover, next) = (position.turn(), after(position, cell));
    let is_winning_four = |four| {
        let next = after(&next, four);
        can_win_now(&next, !mover) && next.playable_cells().all(|it| loses(&next, it, fours - 1))
    };
    !position.wins_at(cell, mover)
        && (can_win_now(&next, !mover) || fours > 0 && next.playable_cells().any(is_winning_four))
}

fn lines_of(lines: &Lines, color: Color) -> Vec<String> {
    let own = lines.all().filter(|&(owner, _)| owner == color);
    let cells = own.map(|(_, line)| Vec::from_iter(BTreeSet::from_iter(line.cells())));
    let mut names = Vec::from_iter(cells.map(|cells| move_string(&cells)));
    names.sort();
    names
}

#[test]
fn a_reply_may_be_omitted_exactly_if_it_loses_to_two_fours() {
    let mut needed_two_fours = 0;
    for rules in ["5 5 4", "5 5 4 standard", "5 6 4 caro", "6 6 5 renju"] {
        for position in positions(rules, 13).take(12) {
            let mut listed = Vec::new();
            while let Some(cell) = stones::uncovered(&position, &listed) {
                listed.push(cell);
            }
            let saving = position.playable_cells().filter(|&cell| !loses(&position, cell, 2));
            assert_eq!(listed, Vec::from_iter(saving), "{position}");
            let mut omitted = position.playable_cells().filter(|cell| !listed.contains(cell));
            needed_two_fours += usize::from(omitted.any(|cell| !loses(&position, cell, 1)));
        }
    }
    assert!(needed_two_fours > 0);
}

#[test]
fn a_short_vcf_has_at_most_two_fours_and_no_quiet_move() {
    for (position, is_lost) in [
        // Black plays on every other cell, until it makes two threats at once.
        ("1 7 3 x.....x white", true),
        ("1 9 3 x.......x white", false),
        // Black wins, but must start with a quiet move.
        ("4 5 3 ...../...../...../..... white", false),
        // In caro a four can also be stopped by blocking the far end of its line.
        ("5 6 4 caro o..oo./oxx.../o...o./x.x.ox/o.o... white", false),
    ] {
        assert_eq!(stones::pass_loses(&position.parse().unwrap()), is_lost, "{position}");
    }
}

#[test]
fn on_lines_a_reply_may_be_omitted_exactly_if_it_loses_or_is_dominated() {
    for position in positions("5 5 4", 14).take(40) {
        let (lines, mut listed) = (Lines::of(&position), Vec::new());
        let sets = Vec::from_iter(lines.all().map(|(_, line)| Vec::from_iter(line.cells())));
        for cell in position.empty_cells() {
            let through = || sets.iter().filter(|set| set.contains(&cell));
            let dominates = |other: &Cell| through().all(|set| set.contains(other));
            if through().count() > 0 && !listed.iter().any(dominates) && !loses(&position, cell, 2)
            {
                assert_eq!(lines.uncovered(&listed), Some(cell), "{position}");
                listed.push(cell);
            }
        }
        assert_eq!(lines.uncovered(&listed), None, "{position}");
    }
}

#[test]
fn lines_are_the_minimal_sets_that_win_under_the_rule() {
    for (position, expected) in [
        ("1 5 3 x.... black", "b1c1 c1d1e1"),
        ("1 5 3 .x.x. black", "c1"),
        ("1 5 3 standard ...x. black", "b1c1 c1e1"),
        ("1 5 3 o...o black", "b1c1d1"),
        ("1 5 3 caro o...o black", ""),
        ("1 6 3 caro o...xo black", "c1d1"),
        ("2 2 2 .o/.. black", "a1a2 a1b2 a2b2"),
        ("2 2 2 o./.. black", "a2b2 b1a2 b1b2"),
    ] {
        let lines = Lines::of(&position.parse().unwrap());
        assert_eq!(lines_of(&lines, Color::Black).join(" "), expected, "{position}");
    }
}

#[test]
fn playing_on_lines_agrees_with_playing_on_the_board() {
    for position in positions("4 6 4", 16).take(4) {
        for cell in position.empty_cells() {
            let mut lines = Lines::of(&position);
            let wins = lines.play(cell).unwrap();
            assert_eq!(wins, position.wins_at(cell, position.turn()));
            let expected = Lines::of(&after(&position, cell));
            for color in Color::BOTH {
                assert_eq!(
                    lines_of(&lines, color),
                    lines_of(&expected, color),
                    "{position} {cell}"
                );
            }
            assert!(lines.play(cell).is_err());
        }
    }
}

#[test]
fn an_endgame_is_played_out_by_minimax_if_it_is_small() {
    for (position, black_cannot_win) in [
        ("3 3 3 x../.o./... black", true),
        ("1 4 3 xx.. black", false),
        ("3 3 3 xo./.../... black", false),
        ("3 3 3 xx./oo./... white", true),
        ("3 3 3 xx./xo./..o white", false),
        // Black must pass, and then can never play d1.
        ("1 6 5 renju xxx.xx black", true),
        // Twelve empty cells are the limit.
        ("2 7 2 o....../....... white", false),
        ("2 7 2 o.....x/....... white", true),
    ] {
        let holds = stones::cannot_win(&position.parse().unwrap(), Color::Black);
        assert_eq!(holds, black_cannot_win, "{position}");
    }
}
