//! Building certificates and taking them apart, following `docs/solver.md` and not the crate's
//! code.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use inarow::{Cell, Claim, Color, Flaw, Position, Rejection, Rule, Rules};

const HEAD_BYTES: usize = "inarow proof 2\n".len();
/// The offset of the value in part 0, after rows, columns, k, rule and turn.
pub const VALUE: usize = 5;
pub const BLACK_WINS: u8 = 0;
pub const WHITE_WINS: u8 = 1;
pub const DRAW: u8 = 2;

pub const MOVE: u8 = 0;
pub const REPLIES: u8 = 1;
pub const REMEMBER: u8 = 2;
pub const SEEN: u8 = 3;
pub const STUCK: u8 = 4;
pub const STEAL: u8 = 5;
pub const BLOCK: u8 = 6;
pub const POTENTIAL: u8 = 7;
pub const PAIRS: u8 = 8;
pub const SPLIT: u8 = 9;
pub const FORGET: u8 = 10;
pub const PART: u8 = 11;
pub const LINES: u8 = 12;
pub const FOUR: u8 = 13;
pub const PASS: u8 = 14;
pub const REPLY: u8 = 15;
pub const COVER: u8 = 16;
pub const END: u8 = 17;
pub const NEXT: u8 = 18;
pub const WIN: u8 = 19;
pub const KEEP: u8 = 20;
pub const USE: u8 = 21;
pub const SETUP: u8 = 22;

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn with_checksum(file: Vec<u8>) -> Vec<u8> {
    [&file[..], &crc32fast::hash(&file).to_le_bytes()].concat()
}

pub fn seal_version_1(body: &[u8]) -> Vec<u8> {
    with_checksum([&b"inarow proof 1\n"[..], &deflate(body)].concat())
}

/// The certificate that holds `parts`, with a valid checksum.
pub fn seal(version: u8, parts: &[Vec<u8>]) -> Vec<u8> {
    let mut file = format!("inarow proof {version}\n").into_bytes();
    for (number, part) in (0u16..).zip(parts) {
        for frame in deflate(part).chunks(u16::MAX.into()) {
            file.extend([number, frame.len() as u16].map(u16::to_le_bytes).as_flattened());
            file.extend(frame);
        }
    }
    with_checksum(file)
}

/// The compressed bytes of each part.
pub fn compressed_parts(file: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut parts) = (&file[HEAD_BYTES..file.len() - 4], BTreeMap::new());
    while let &[a, b, c, d, ref tail @ ..] = rest {
        let frame;
        (frame, rest) = tail.split_at(u16::from_le_bytes([c, d]).into());
        parts.entry(u16::from_le_bytes([a, b])).or_insert_with(Vec::new).extend_from_slice(frame);
    }
    parts.into_values().collect()
}

/// The decompressed bytes of each part.
pub fn unseal(file: &[u8]) -> Vec<Vec<u8>> {
    let inflate = |part: Vec<u8>| {
        let mut bytes = Vec::new();
        DeflateDecoder::new(&part[..]).read_to_end(&mut bytes).unwrap();
        bytes
    };
    compressed_parts(file).into_iter().map(inflate).collect()
}

/// Part 0 of a certificate that claims `value` for `position`, and proves it with `steps`.
pub fn first_part(position: &Position, value: u8, steps: &[u8]) -> Vec<u8> {
    let rules = position.rules();
    let rule = Rule::ALL.iter().position(|&it| it == rules.rule()).unwrap();
    let head = [rules.rows(), rules.cols(), rules.k(), rule, position.turn() as usize];
    let stones = rules.cells().map(|cell| position.stone(cell).map_or(0, |it| it as u8 + 1));
    [&head.map(|it| it as u8)[..], &[value], &Vec::from_iter(stones), steps].concat()
}

/// The bytes of `number`, in LEB128.
fn number(number: usize) -> Vec<u8> {
    if number < 128 { vec![number as u8] } else { vec![number as u8 | 128, (number >> 7) as u8] }
}

pub fn cell_bytes(rules: Rules, cell: Cell) -> Vec<u8> {
    number(cell.row() * rules.cols() + cell.col())
}

/// The step that sets up the stones of `position`.
pub fn setup_step(position: &Position) -> Vec<u8> {
    let (rules, mut step) = (position.rules(), vec![SETUP]);
    for color in [Color::Black, Color::White] {
        let stones = Vec::from_iter(rules.cells().filter(|&it| position.stone(it) == Some(color)));
        step.extend(number(stones.len()));
        step.extend(stones.into_iter().flat_map(|cell| cell_bytes(rules, cell)));
    }
    step
}

/// The steps of part 0, after its claim about a position with these rules.
pub fn steps_of(file: &[u8], rules: Rules) -> Vec<u8> {
    unseal(file)[0][VALUE + 1 + rules.cells().count()..].to_vec()
}

pub fn check_version(version: u8, parts: &[Vec<u8>]) -> Result<Claim, Rejection> {
    inarow::verify(Cursor::new(seal(version, parts)))
}

pub fn check_parts(parts: &[Vec<u8>]) -> Result<Claim, Rejection> {
    check_version(2, parts)
}

/// Checks `steps` as a proof in `version` that `winner` wins `position`.
pub fn check_win_by(
    version: u8,
    winner: Color,
    position: &Position,
    steps: &[u8],
) -> Result<(), Flaw> {
    let part = first_part(position, winner as u8, steps);
    check_version(version, &[part]).map(drop).map_err(|it| it.flaw)
}

/// Checks `steps` as a proof in version 2 that black wins `position`.
pub fn check_win(position: &Position, steps: &[u8]) -> Result<(), Flaw> {
    check_win_by(2, Color::Black, position, steps)
}
