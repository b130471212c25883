//! The proof that black wins gomoku. Checking all of it takes minutes, which `.ci/gomoku` does.
//! These tests pin the file that passed that check, and run the checker on its start.

use std::fs;
use std::io::Read;

use flate2::read::DeflateDecoder;
use inarow::{CertificateError, Flaw, Position, Rejection, Rule, Rules};

use crate::proof_file::*;

const PATH: &str = "tests/proofs/gomoku.proof";

/// The first `len` bytes of part 0.
fn start_of_proof(len: u64) -> Vec<u8> {
    let (parts, mut bytes) = (compressed_parts(&fs::read(PATH).unwrap()), Vec::new());
    DeflateDecoder::new(&parts[0][..]).take(len).read_to_end(&mut bytes).unwrap();
    bytes
}

fn claim() -> Vec<u8> {
    first_part(&Position::new(Rules::gomoku(Rule::Freestyle)), BLACK_WINS, &[])
}

/// Whether the checker reached the end of a truncated proof without finding a flaw.
fn is_only_incomplete(rejection: &Rejection) -> bool {
    matches!(rejection.flaw, Flaw::Format(CertificateError::Short))
}

#[test]
#[ignore = "needs tests/proofs, which the crate's package leaves out"]
fn the_file_is_the_one_that_was_checked_in_full() {
    let file = fs::read(PATH).unwrap();
    let (body, stored) = file.split_last_chunk().unwrap();
    assert_eq!(
        [crc32fast::hash(body), u32::from_le_bytes(*stored)],
        [0x38dc5143; 2],
        "the proof has changed: run .ci/gomoku, and update this checksum if it passes"
    );
}

#[test]
#[ignore = "needs tests/proofs, which the crate's package leaves out"]
fn the_proof_claims_the_empty_board_and_starts_without_a_flaw() {
    let start = start_of_proof(12_000_000);
    assert!(start.starts_with(&claim()));
    let rejection = check_parts(&[start]).unwrap_err();
    assert!(is_only_incomplete(&rejection) && !rejection.moves.is_empty(), "{rejection}");
}

/// Without this test, a checker that accepts anything would pass the previous one.
#[test]
#[ignore = "needs tests/proofs, which the crate's package leaves out"]
fn a_false_step_anywhere_in_the_start_is_found() {
    let (start, mut offset) = (start_of_proof(2_000), claim().len());
    while offset < 1_200 {
        let tag = start[offset];
        // Omit a reply, or claim a transposition or a win that is not there.
        let false_steps = [(NEXT, END), (REMEMBER, SEEN), (MOVE, WIN)];
        if let Some(&(_, false_step)) = false_steps.iter().find(|(step, _)| *step == tag) {
            let rejection = check_parts(&[[&start[..offset], &[false_step]].concat()]).unwrap_err();
            assert!(!is_only_incomplete(&rejection), "step {false_step} at {offset} was accepted");
        }
        let has_cell = matches!(tag, MOVE | REPLY);
        offset += if has_cell { 2 + usize::from(start[offset + 1] >= 128) } else { 1 };
    }
}
