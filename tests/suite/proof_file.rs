//! Certificates as bytes, taken apart and put together as `docs/proofs.md` describes.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

const HEAD: &[u8] = b"inarow proof 2\n";
/// The place of the value in part 0, after rows, columns, k, rule and turn.
pub const VALUE: usize = 5;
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

pub fn seal(parts: &[Vec<u8>]) -> Vec<u8> {
    let mut file = HEAD.to_vec();
    for (number, part) in (0u16..).zip(parts) {
        for frame in deflate(part).chunks(u16::MAX.into()) {
            file.extend([number, frame.len() as u16].map(u16::to_le_bytes).as_flattened());
            file.extend(frame);
        }
    }
    with_checksum(file)
}

pub fn unseal(file: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut parts) = (&file[HEAD.len()..file.len() - 4], BTreeMap::new());
    while let &[a, b, c, d, ref tail @ ..] = rest {
        let frame;
        (frame, rest) = tail.split_at(u16::from_le_bytes([c, d]).into());
        parts.entry(u16::from_le_bytes([a, b])).or_insert_with(Vec::new).extend_from_slice(frame);
    }
    let inflate = |part: Vec<u8>| {
        let mut bytes = Vec::new();
        DeflateDecoder::new(&part[..]).read_to_end(&mut bytes).unwrap();
        bytes
    };
    parts.into_values().map(inflate).collect()
}
