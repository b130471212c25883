//! The checker on hand-made certificates: each step is accepted where it is sound, and only there.

use std::io::Cursor;

use inarow::{Color, Flaw, Position};

use crate::proof_file::*;

#[test]
fn each_part_must_exist_and_be_used_exactly_once() {
    // On a row of three, each side needs all three cells.
    let verify = |first: &[u8], later: &[&[u8]]| {
        let mut parts = vec![first_part(&"1 3 3 ...".parse().unwrap(), DRAW, first)];
        parts.extend(later.iter().map(|part| part.to_vec()));
        check_parts(&parts).map_err(|rejection| rejection.to_string())
    };
    let refuses = |first: &[u8], later: &[&[u8]], reason: &str| {
        let why = verify(first, later).unwrap_err();
        assert!(why.contains(reason), "{first:?} {later:?}: {why}");
    };
    verify(&[PART, 2, PART, 1], &[&[PART, 3], &[POTENTIAL], &[POTENTIAL]]).unwrap();
    refuses(&[PART, 1, POTENTIAL], &[], "invalid part");
    refuses(&[PART, 0, POTENTIAL], &[], "invalid part");
    refuses(&[PART, 1, POTENTIAL], &[&[PART, 1]], "invalid part");
    refuses(&[PART, 1, PART, 1], &[&[POTENTIAL]], "invalid part");
    refuses(&[POTENTIAL, POTENTIAL], &[&[POTENTIAL]], "more data");
    refuses(&[PART, 1, POTENTIAL], &[&[POTENTIAL, POTENTIAL]], "more data");
    refuses(&[REMEMBER, PART, 1, POTENTIAL], &[&[SEEN]], "not been proven");
    refuses(&[POTENTIAL, PART, 1], &[&[STEAL]], "by stealing");
}

#[test]
fn each_step_of_version_1_is_refused_where_it_is_unsound() {
    let refuses = |position: &str, value: u8, steps: &[u8], reason: &str| {
        let file = seal_version_1(&first_part(&position.parse().unwrap(), value, steps));
        let why = inarow::verify(Cursor::new(file)).unwrap_err().to_string();
        assert!(why.contains(reason), "{position} {steps:?}: {why}");
    };
    refuses("1 3 3 standard ... black", DRAW, &[BLOCK, POTENTIAL, STEAL], "by stealing");
    refuses("1 4 3 freestyle x... black", DRAW, &[POTENTIAL, STEAL], "by stealing");
    refuses("1 3 2 freestyle ... black", DRAW, &[STEAL], "by stealing");
    refuses("1 3 2 freestyle ... black", DRAW, &[POTENTIAL], "potential is too high");
    refuses("1 3 3 freestyle ... black", BLACK_WINS, &[POTENTIAL], "by potential");
    refuses("1 3 3 standard ... black", DRAW, &[POTENTIAL], "by potential");
    refuses("1 5 5 renju ..... black", DRAW, &[BLOCK, POTENTIAL, BLOCK], "by blocking");
    refuses("1 3 2 freestyle ... black", BLACK_WINS, &[BLOCK], "by blocking");
    refuses("1 3 2 freestyle ... black", DRAW, &[PAIRS, 2, 0, 1, 1, 2], "b1 is in two pairs");
    refuses("1 3 2 freestyle ... black", DRAW, &[PAIRS, 1, 0, 1], "through b1 holds no pair");
    refuses("1 3 2 freestyle ... black", DRAW, &[SPLIT, 0, POTENTIAL], "too high");
    refuses("1 3 2 freestyle ... white", DRAW, &[SPLIT, 0], "white is to move");
    refuses("1 3 2 freestyle ... black", DRAW, &[REMEMBER, SEEN], "not been proven");
    refuses("1 3 2 standard ... black", DRAW, &[STUCK], "still has a legal move");
    refuses("1 3 2 standard ... black", DRAW, &[REPLIES, 0], "a1 is not covered");
    refuses("1 3 2 freestyle ... black", DRAW, &[MOVE, 1], "black is to move");
    refuses("1 3 2 freestyle x.. black", DRAW, &[REPLIES, 1, 1], "the reply b1 wins");
    refuses(
        "1 3 2 freestyle ... black",
        BLACK_WINS,
        &[MOVE, 0, REPLIES, 0],
        "after a1, the reply b1",
    );
    refuses("1 3 2 freestyle .o. black", BLACK_WINS, &[MOVE, 1], "b1 is not a legal move");
    refuses("1 2 2 standard o. black", BLACK_WINS, &[MOVE, 1, REPLIES, 0], "drawn, not won");
    refuses("1 2 2 freestyle o. black", BLACK_WINS, &[MOVE, 1, REPLIES, 0], "drawn, not won");
    refuses("1 7 5 renju xxx.xx. black", BLACK_WINS, &[MOVE, 3], "d1 is not a legal move");
    refuses("1 3 2 freestyle oo. black", BLACK_WINS, &[MOVE, 2], "already over");
    refuses("1 3 2 freestyle x.. black", BLACK_WINS, &[MOVE, 1, SEEN], "more data");
    refuses("1 3 2 freestyle ... black", BLACK_WINS, &[MOVE, 1], "is incomplete");
    refuses("1 3 2 freestyle ... black", DRAW, &vec![REMEMBER; 1 << 20], "nested more than");
    refuses("1 3 3 freestyle ... black", DRAW, &[FORGET, POTENTIAL, STEAL], "invalid step");
}

#[test]
fn each_step_with_zones_is_refused_where_it_is_unsound() {
    let refuses = |position: &str, steps: &[u8], reason: &str| {
        let why = check_win(&position.parse().unwrap(), steps).unwrap_err().to_string();
        assert!(why.contains(reason), "{position} {steps:?}: {why}");
    };
    let fork = [FOUR, WIN];
    check_win(&"1 3 2 standard .x. white".parse().unwrap(), &fork).unwrap();
    refuses("1 3 2 caro .x. white", &fork, "no meaning here");
    refuses("1 3 2 caro .x. white", &[PASS, MOVE, 0, END], "passing does not apply");
    refuses("1 3 2 standard .x. white", &[REPLY, 0, MOVE, 2, COVER, END], "by covering");
    refuses("1 3 2 standard .x. black", &[LINES, MOVE, 0], "by lines");
    refuses("1 3 2 freestyle .x. black", &fork, "black is to move");
    refuses("1 3 2 freestyle .x. white", &[MOVE, 0], "white is to move");
    refuses("1 3 2 freestyle .x. white", &[END], "no meaning here");
    refuses("1 3 2 freestyle .x. white", &[PASS, MOVE, 0, COVER, END], "no meaning here");
    refuses("1 3 2 freestyle .x. white", &[REMEMBER, SEEN], "not been proven");
    refuses("1 4 3 freestyle .x.. white", &[FOUR], "by a four");
    refuses("1 4 3 freestyle .x.. black", &[WIN], "by a win at once");
    refuses("1 4 2 standard xo.. black", &[WIN], "by a win at once");
    refuses("1 5 2 standard ox.xo black", &[WIN], "by a win at once");
    refuses("1 3 2 freestyle .x. white", &[WIN], "white is to move");
    check_win(&"1 3 2 standard .x. white".parse().unwrap(), &[NEXT, WIN, NEXT, WIN, END]).unwrap();
    refuses("1 4 2 standard .x.. white", &[NEXT, WIN, END], "c1 is not covered");
    refuses("1 3 2 standard .x. white", &[NEXT, WIN, NEXT, WIN, NEXT], "no meaning here");
    refuses("1 4 2 freestyle ox.. white", &[PASS, MOVE, 2, END], "c1 is not covered");
    refuses("1 3 2 freestyle x.o white", &[FOUR], "the reply b1 wins");
    refuses("1 5 2 freestyle .x.o. white", &fork, "c1 is not covered");
    refuses("1 4 2 freestyle .x.. white", &[REPLY, 0, MOVE, 2, END], "c1 is not covered");
    let forgetful = [PASS, REMEMBER, MOVE, 0, PASS, FORGET, SEEN];
    refuses("1 3 2 freestyle .x. white", &forgetful, "not been proven");
}

#[test]
fn each_step_with_lemmas_is_refused_where_it_is_unsound() {
    let check = |position: &str, steps: &[u8]| {
        check_win_by(4, Color::Black, &position.parse().unwrap(), steps)
            .map_err(|it| it.to_string())
    };
    let refuses = |position: &str, steps: &[u8], reason: &str| {
        let why = check(position, steps).unwrap_err();
        assert!(why.contains(reason), "{position} {steps:?}: {why}");
    };
    let row = "1 4 2 .x.. white";
    check(row, &[REPLY, 0, KEEP, 7, MOVE, 2, REPLY, 3, USE, 7, REPLY, 2, WIN, END]).unwrap();
    refuses(row, &[REPLY, 0, KEEP, 7, MOVE, 2, REPLY, 2, USE, 7], "outside the lemma's zone");
    refuses(row, &[REPLY, 0, KEEP, 7, MOVE, 2, REPLY, 3, USE, 6], "not been proven");
    refuses(row, &[KEEP, 0, USE, 0], "not been proven");
    refuses(row, &[KEEP, 128, 128, 64], "invalid slot");
    refuses(row, &[KEEP, 128, 128, 128, 0], "invalid number");
    // The lemma is for black to move.
    refuses(
        "1 9 3 .x...x... white",
        &[PASS, KEEP, 0, MOVE, 2, FOUR, WIN, PASS, MOVE, 6, USE, 0],
        "not been proven",
    );
    refuses(row, &[SETUP, 1, 1, 2, 2, 3], "already over");
    refuses(row, &[SETUP, 1, 2, 0, FOUR, WIN], "outside the lemma's zone");
    // Without a cover, nothing answers a reply on a cell that is empty only in another position.
    let listed = [SETUP, 2, 1, 2, 1, 4, NEXT, WIN, NEXT, WIN, NEXT, WIN, END];
    check("1 6 3 .xx.o. white", &listed).unwrap();
    refuses("1 6 3 .xx... white", &listed, "outside the lemma's zone");
    // The proof relies on the reply, which makes white's line an overline.
    let overline = "3 5 3 standard oo.o./...../xx... white";
    refuses(overline, &[REPLY, 2, WIN, COVER], "outside the lemma's zone");
    let in_version_2 = check_win(&row.parse().unwrap(), &[KEEP, 0, FOUR, WIN]).unwrap_err();
    assert!(in_version_2.to_string().contains("invalid step"));
}

/// Black has an open three on the top row, and white has stones on the bottom one.
#[test]
fn distant_stones_that_make_threats_of_their_own_are_in_the_zone() {
    let uncovered = |black: &[&str], last_row: &str, steps: &[u8]| {
        let rows = format!("..xxx..../{}{last_row}", "........./".repeat(7));
        let mut position: Position = format!("9 9 5 freestyle {rows} white").parse().unwrap();
        black.iter().for_each(|it| position.set_stone(it.parse().unwrap(), Some(Color::Black)));
        match check_win(&position, steps) {
            Err(Flaw::Uncovered(cell)) => Some(cell.to_string()),
            verdict => verdict.map(|()| None).unwrap(),
        }
    };
    // An open four loses only to a five.
    let four = [FOUR, MOVE, 6];
    assert_eq!(uncovered(&["f1"], "ooo......", &four), None);
    assert_eq!(uncovered(&["f1"], "oo.oo....", &four).unwrap(), "c9");
    // No single stone stops two open threes, but a four comes first.
    let second = ["c3", "d3", "e3"];
    let threes = [&[PASS, MOVE, 5][..], &four, &[PASS, MOVE, 23, FOUR, MOVE, 24, END]].concat();
    assert_eq!(uncovered(&second, "..oo.....", &threes), None);
    assert_eq!(uncovered(&second, "..ooo....", &threes).unwrap(), "a9");
}

/// Checks `steps` as the first proof of a draw, that black cannot win. Returns any flaw in it.
fn check_no_win(position: &str, steps: &[u8]) -> Result<(), String> {
    // The second proof is a part that does not exist, so that error means that the first passed.
    let part = first_part(&position.parse().unwrap(), DRAW, &[steps, &[PART, 1]].concat());
    let why = check_parts(&[part]).unwrap_err().to_string();
    if why == "invalid part in the certificate" { Ok(()) } else { Err(why) }
}

#[test]
fn each_argument_against_a_win_holds_up_to_its_limit() {
    for (position, steps, flaw) in [
        // Each line of two cells adds 1/4. The limit is 1, or 1/2 with the attacker to move.
        ("1 4 2 .... white", &[POTENTIAL][..], ""),
        ("1 5 2 ..... white", &[POTENTIAL], "too high"),
        ("1 5 3 ..... black", &[POTENTIAL], ""),
        ("1 6 3 ...... black", &[POTENTIAL], "too high"),
        ("1 3 2 ... white", &[STEAL], ""),
        ("1 3 2 caro ... white", &[STEAL], ""),
        ("1 3 2 ... white", &[FORGET, STEAL], "by stealing"),
        ("1 3 2 standard ... white", &[BLOCK, POTENTIAL], ""),
        ("1 5 5 renju ..... black", &[BLOCK, POTENTIAL], ""),
        // Every three cells in this row contain a pair.
        ("1 6 3 ...... black", &[PAIRS, 2, 1, 2, 3, 4, POTENTIAL], ""),
        ("1 6 3 ...... black", &[PAIRS, 1, 1, 2, POTENTIAL], "through c1 holds no pair"),
        // White's own threats are a defence, but not once it has committed to a pairing.
        ("1 8 3 ..oo.... black", &[REPLIES, 0], ""),
        ("1 8 3 ..oo.... black", &[PAIRS, 0, REPLIES, 0], "e1 is not covered"),
        // The stone separates two components, whose potentials are too high together.
        ("1 9 3 ....o.... black", &[POTENTIAL], "too high"),
        ("1 9 3 ....o.... black", &[SPLIT, 0, POTENTIAL, POTENTIAL], ""),
        ("1 11 3 ....o...... black", &[SPLIT, 0, POTENTIAL, POTENTIAL], "too high"),
        ("1 11 3 ....o...... black", &[SPLIT, 10, POTENTIAL], "too high"),
        // The two components are mirror images.
        ("1 9 3 ....o.... black", &[SPLIT, 0, REMEMBER, POTENTIAL, SEEN], ""),
        (
            "1 9 3 ....o.... black",
            &[SPLIT, 0, REMEMBER, POTENTIAL, FORGET, SEEN],
            "not been proven",
        ),
        ("1 9 3 ...o..... black", &[SPLIT, 0, REMEMBER, POTENTIAL, SEEN], "not been proven"),
        // b1 lies on every line through a1 or c1, so it dominates them.
        ("1 3 3 ... black", &[REPLIES, 1, 1, POTENTIAL], ""),
        ("1 4 3 .... black", &[REPLIES, 1, 0, POTENTIAL], "b1 is not covered"),
        ("1 2 2 x. white", &[MOVE, 1, STUCK], ""),
        ("1 2 2 standard x. white", &[MOVE, 1, STUCK], ""),
        ("1 2 2 standard x. white", &[MOVE, 1, REPLIES, 0], ""),
        // Black could still fill row 3, but both cells are overlines, so white takes them.
        ("6 5 5 renju oooxx/oooxx/xxx../oooxx/oooxx/oooxx black", &[STUCK], ""),
        ("1 3 2 x.. white", &[MOVE, 1, STUCK], "still has a legal move"),
    ] {
        match check_no_win(position, steps) {
            Ok(()) => assert_eq!(flaw, "", "{position} {steps:?}"),
            Err(why) => {
                assert!(!flaw.is_empty() && why.contains(flaw), "{position} {steps:?}: {why}")
            }
        }
    }
}

#[test]
fn endless_nesting_is_refused_before_the_stack_overflows() {
    for step in [&[FORGET][..], &[BLOCK], &[PAIRS, 0], &[SPLIT, 0]] {
        let why = check_no_win("1 2 2 .. black", &step.repeat(8192)).unwrap_err();
        assert_eq!(why, "the proof is nested more than 8192 steps deep");
    }
    let nested = |depth| [vec![FORGET; depth], vec![WIN]].concat();
    let position = "1 2 2 x. black".parse().unwrap();
    check_win(&position, &nested(8191)).unwrap();
    assert!(matches!(check_win(&position, &nested(8192)), Err(Flaw::TooDeep(8192))));
}

#[test]
fn a_forced_pass_need_not_be_listed_if_it_loses_to_a_short_vcf() {
    // Both empty cells are overlines for black, and together complete white's column.
    let position = "5 6 5 renju xx.xxx/xxoxox/oxoxxo/ooooxx/xx.xxx black".parse().unwrap();
    check_parts(&[first_part(&position, WHITE_WINS, &[REPLIES, 0])]).unwrap();
}

#[test]
fn a_part_or_a_proof_on_lines_covers_no_other_reply() {
    let position: Position = "1 3 2 .x. white".parse().unwrap();
    let check = |steps: &[u8], part: &[u8]| {
        let parts = [first_part(&position, BLACK_WINS, steps), part.to_vec()];
        check_parts(&parts).map(drop).map_err(|rejection| rejection.to_string())
    };
    let uncovered = "the reply a1 is not covered";
    assert_eq!(check(&[NEXT, PART, 1, END], &[WIN]), Ok(()));
    assert_eq!(
        check(&[NEXT, PART, 1, END], &[END]).unwrap_err(),
        "after a1, the step has no meaning here"
    );
    assert_eq!(check(&[PASS, PART, 1, END], &[WIN]).unwrap_err(), uncovered);
    let on_lines = check_win(&position, &[PASS, LINES, MOVE, 2, END]);
    assert_eq!(on_lines.unwrap_err().to_string(), uncovered);
}
