//! The self-play file, as `docs/training.md` describes it. Each record stands alone, so files can
//! be joined with `cat`, and a kill can cost no more than the last record.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::game::PlayedGame;
use crate::tools::journal;
use crate::tools::output::warn;

const MAGIC: [u8; 3] = *b"inS";
const VERSION: u8 = 1;
/// The magic, the version, the body's length, and that length's complement.
const HEAD: usize = 8;
const CHECKSUM: usize = 4;

/// Calls `visit` with each game in the files, once even if several hold it, and warns of records
/// that were cut short.
pub fn read(paths: &[impl AsRef<Path>], mut visit: impl FnMut(PlayedGame)) -> Result<()> {
    let mut seen = HashSet::new();
    for path in paths {
        let name = path.as_ref().display();
        let visit_new = |game: PlayedGame| {
            if seen.insert(game.origin) {
                visit(game);
            }
        };
        let report = |offset| {
            warn(format_args!("{name}: the record at byte {offset} was cut short, and is left out"))
        };
        let file = File::open(path).with_context(|| name.to_string())?;
        scan(file, visit_new, report).with_context(|| name.to_string())?;
    }
    Ok(())
}

pub struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    /// Opens or creates the file, calls `visit` with its games, and cuts off a record left
    /// unfinished.
    pub fn open(path: &Path, visit: impl FnMut(PlayedGame)) -> Result<Self> {
        let file = journal::open(path, |file| scan(file, visit, drop));
        Ok(Self { file: file.with_context(|| path.display().to_string())?, path: path.to_owned() })
    }

    pub fn append(&mut self, game: &PlayedGame) -> Result<()> {
        let body = game.encode();
        let length = body.len() as u16;
        let checksum = crc32fast::hash(&body).to_le_bytes();
        let record = [
            &MAGIC[..],
            &[VERSION],
            &length.to_le_bytes(),
            &(!length).to_le_bytes(),
            &body,
            &checksum,
        ];
        self.file.write_all(&record.concat()).with_context(|| self.path.display().to_string())
    }
}

/// Reads the whole records, and returns the file's length less a last record that was cut short.
/// `on_cut` is told the offset of each such record: `cat` can put one in the middle of a file.
fn scan(
    file: impl Read,
    mut visit: impl FnMut(PlayedGame),
    mut on_cut: impl FnMut(u64),
) -> Result<u64> {
    let (mut source, mut ahead, mut offset) = (BufReader::new(file), Vec::new(), 0);
    let mut read_ahead = |ahead: &mut Vec<u8>, length: usize| {
        source.by_ref().take(length.saturating_sub(ahead.len()) as u64).read_to_end(ahead)
    };
    loop {
        read_ahead(&mut ahead, HEAD)?;
        if ahead.is_empty() {
            return Ok(offset);
        }
        let mut length = record_length(&ahead).unwrap_or(HEAD);
        read_ahead(&mut ahead, length + HEAD)?;
        if let Some(game) = ahead.get(..length).and_then(whole_record) {
            visit(game);
        } else {
            let next =
                (1..length.min(ahead.len())).find(|&at| record_length(&ahead[at..]).is_some());
            let cut = next.or((ahead.len() < length).then_some(ahead.len()));
            let starts_well = |&cut: &usize| {
                ahead[..cut].iter().zip(MAGIC.iter().chain(&[VERSION])).all(|(a, b)| a == b)
            };
            length = cut.filter(starts_well).ok_or_else(|| damage(&ahead, offset))?;
            on_cut(offset);
            if next.is_none() {
                return Ok(offset);
            }
        }
        ahead.drain(..length);
        offset += length as u64;
    }
}

/// The length of the record that starts with these bytes, if they are a sound head.
fn record_length(bytes: &[u8]) -> Option<usize> {
    let &[VERSION, low, high, not_low, not_high, ..] = bytes.strip_prefix(&MAGIC)? else {
        return None;
    };
    ([low, high] == [!not_low, !not_high])
        .then(|| HEAD + usize::from(u16::from_le_bytes([low, high])) + CHECKSUM)
}

/// The game in one record, unless that is damaged.
fn whole_record(record: &[u8]) -> Option<PlayedGame> {
    let (body, checksum) = record.get(HEAD..)?.split_last_chunk::<CHECKSUM>()?;
    let body = Some(body).filter(|body| *checksum == crc32fast::hash(body).to_le_bytes())?;
    PlayedGame::decode(body)
}

fn damage(record: &[u8], offset: u64) -> anyhow::Error {
    match record.strip_prefix(&MAGIC) {
        Some(&[version, ..]) if version != VERSION => {
            anyhow!(
                "the record at byte {offset} has format version {version}, which needs a newer inarow"
            )
        }
        _ => anyhow!("the record at byte {offset} is damaged, or this is not a self-play file"),
    }
}
