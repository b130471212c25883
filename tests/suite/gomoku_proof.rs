//! The start of the proof that black wins gomoku. `.ci/gomoku` checks all of it.

use std::fs;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use crate::proof_file::unseal;

const CHECKED_BYTES: usize = 1_000_000;

/// A file that fails after so many bytes have been read.
struct CutOff {
    file: Cursor<Vec<u8>>,
    bytes_left: usize,
}

impl Read for CutOff {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.bytes_left =
            self.bytes_left.checked_sub(count).ok_or(io::Error::other("no flaw so far"))?;
        Ok(count)
    }
}

impl Seek for CutOff {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

#[test]
#[ignore = "needs tests/proofs, which the crate's package leaves out"]
fn the_proof_claims_the_empty_board_and_starts_without_a_flaw() {
    let file = fs::read("tests/proofs/gomoku.proof").unwrap();
    let claim = [&[15, 15, 5, 0, 0, 0][..], &[0; 225]].concat();
    assert!(unseal(&file)[0].starts_with(&claim));

    // The checker first reads the whole file once, for its checksum.
    let file = CutOff { bytes_left: file.len() + CHECKED_BYTES, file: Cursor::new(file) };
    let rejection = inarow::verify(file).unwrap_err();
    assert_eq!(rejection.flaw.to_string(), "no flaw so far");
    assert!(!rejection.moves.is_empty());
}
