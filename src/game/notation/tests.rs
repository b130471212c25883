use super::coords::{Coords, WrittenCell, cell, cell_list};
use super::*;
use crate::game::{Action, Cell, Color, Game, Move, MoveError, Position, Rule, Rules};
use crate::text::words::whole;

#[test]
fn columns_continue_after_z() {
    for (text, row, col) in [("a1", 0, 0), ("z10", 9, 25), ("aa2", 1, 26), ("af32", 31, 31)] {
        let cell = Cell::new(row, col).unwrap();
        assert_eq!((cell.to_string(), text.to_uppercase().parse()), (text.to_owned(), Ok(cell)));
    }
    assert!(["a0", "a33", "ag1"].iter().all(|text| text.parse::<Cell>().is_err()));
}

#[test]
fn each_kind_of_coordinates_reads_what_it_writes() {
    let (rules, c2) = ("9 12 5".parse().unwrap(), Cell::new(1, 2).unwrap());
    for (name, word, spaced, labels, range) in [
        ("zero", "1,2", "1 2", ["1", "2"], "rows are 0 to 8 and columns 0 to 11"),
        ("one", "2,3", "2 3", ["2", "3"], "rows are 1 to 9 and columns 1 to 12"),
        ("names", "c2", "c2", ["2", "c"], "rows are 1 to 9 and columns a to l"),
        ("chess", "c8", "c8", ["8", "c"], "rows are 1 to 9 and columns a to l"),
    ] {
        let coords = Coords::from_name(name).unwrap().on(rules);
        assert_eq!([coords.word(c2), coords.spaced(c2)], [word, spaced]);
        assert_eq!([coords.row_label(1), coords.column_label(2)], labels);
        let written = whole(cell, word).unwrap();
        assert_eq!(coords.read(written).unwrap().on(rules), Some(c2), "{name}");
        assert_eq!(coords.range(rules, written), range);
        assert_eq!(coords.has_names(), word.starts_with('c'));
        assert_eq!(coords.read(WrittenCell::Numbers(1, 1)).is_none(), coords.has_names());
    }
    assert_eq!(whole(cell, "a1b2"), None);
    assert_eq!(whole(cell_list, "a1b2 (3, 4)").unwrap().len(), 3);
}

#[test]
fn actions_parse_what_they_display() {
    for text in ["move h8", "move pass", "choose white", "declare 3", "offer g7 j9", "select g7"] {
        assert_eq!(text.parse::<Action>().unwrap().to_string(), text);
    }
    assert_eq!("offer".parse::<Action>(), Err(NotationError::Action));
}

#[test]
fn a_move_string_is_replayed_and_checked() {
    let game = parse_game(Rules::TIC_TAC_TOE, "b2a1").unwrap();
    let moves = [Move::Pass, game.history()[0], game.history()[1], Move::Pass, game.history()[0]];
    assert_eq!(move_string_with_passes(&moves, |cell| cell.to_string()), "pass b2a1 pass b2");
    let error = |moves| parse_game(Rules::TIC_TAC_TOE, moves).unwrap_err();
    assert_eq!(
        error("b2d1"),
        MoveStringError::Unplayable { number: 2, cause: MoveError::OffBoard }
    );
    assert_eq!(error("b2a"), MoveStringError::Syntax);
}

#[test]
fn every_form_of_a_board_gives_the_same_position() {
    let position: Position = "2 3 3 x.o/.x.".parse().unwrap();
    assert_eq!(position.to_string(), "2 3 3 freestyle x.o/.x. white");
    let rules = position.rules();
    assert_eq!(Position::from_diagram(rules, &position.diagram()).as_ref(), Ok(&position));
    let rows = whole(parse_fen_rows, "x1o/1x1").unwrap();
    assert_eq!(whole(parse_cute_chess_fen, "P1p/1P1[Ppp] b"), Some((rows.clone(), Color::White)));
    assert_eq!(rows.position(rules, None), Ok(position));
    assert!(whole(parse_fen_rows, "32").is_some() && whole(parse_fen_rows, "33").is_none());
    assert_eq!(Position::from_diagram(rules, "x.o/...").unwrap().turn(), Color::Black);
}

#[test]
fn games_are_named_as_in_newgame_and_numbered_as_in_gomocup() {
    for (text, arguments) in [
        ("gomoku", "15 15 5 freestyle"),
        ("tic-tac-toe", "3 3 3 freestyle"),
        ("9x12, 4 in a row, caro", "9 12 4 caro"),
        ("9 9 5 opening swap2", "9 9 5 freestyle opening swap2"),
    ] {
        assert_eq!(text.parse::<Game>().unwrap().arguments(), arguments);
    }
    for (&rule, number) in Rule::ALL.iter().zip([0, 1, 4, 8, 9]) {
        assert_eq!(rule.gomocup_number(), number);
        assert_eq!(Rule::from_gomocup_number(number.into()), Some(rule));
    }
    assert_eq!([(2, 3), (19, 4)].map(|(rows, cols)| Rules::default_k(rows, cols)), [3, 5]);
}
