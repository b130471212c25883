//! The proof that black wins gomoku.

use std::fs;

use inarow::{CertificateError, Claim, Color, Flaw, Outcome, Position, Rule, Rules};

use crate::proof_file::*;
use crate::strategy::Champion;

const PATH: &str = "tests/proofs/gomoku.proof";

#[test]
#[ignore = "needs tests/proofs, which the crate's package leaves out"]
fn the_proof_is_valid_and_wins_every_game() {
    let mut champion = Champion::new(fs::read(PATH).unwrap());
    let position = Position::new(Rules::gomoku(Rule::Freestyle));
    assert_eq!(champion.claim(), Claim { position, value: Outcome::Win(Color::Black) });
    champion.meet_the_levels(500);
}

/// Without this test, a checker that accepts anything would pass the previous one.
#[test]
#[ignore = "needs tests/proofs, which the crate's package leaves out"]
fn a_false_step_anywhere_in_the_start_is_found() {
    let start = &unseal(&fs::read(PATH).unwrap())[0];
    let is_only_incomplete = |steps: Vec<u8>| {
        let flaw = check_version(4, &[steps]).unwrap_err().flaw;
        matches!(flaw, Flaw::Format(CertificateError::Short))
    };
    assert!(is_only_incomplete(start[..100_000].to_vec()));

    let after_number =
        |offset: usize| offset + 1 + start[offset..].iter().take_while(|&&it| it >= 128).count();
    let (mut offset, mut tried) = (VALUE + 1 + 15 * 15, 0);
    while tried < 300 {
        let tag = start[offset];
        // Omit a reply, or claim a win that is not there.
        let false_step =
            [(NEXT, END), (REPLY, END), (MOVE, WIN)].into_iter().find(|it| it.0 == tag);
        if let Some((_, step)) = false_step {
            assert!(
                !is_only_incomplete([&start[..offset], &[step]].concat()),
                "{step} at {offset}"
            );
            tried += 1;
        }
        offset += 1;
        match tag {
            MOVE | REPLY | KEEP | USE => offset = after_number(offset),
            SETUP => (0..2)
                .for_each(|_| offset = (0..=start[offset]).fold(offset, |it, _| after_number(it))),
            _ => {}
        }
    }
}
