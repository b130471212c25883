//! The self-play file, as `docs/training.md` describes it. Each record stands alone, so files can
//! be joined with `cat`, and a kill can cost no more than the last record.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use nom::multi::length_count;
use nom::number::complete::{le_i16, le_u16, le_u32, le_u64, u8 as byte};
use nom::{IResult, Parser};

use crate::game::{CELL_COUNT, Cell, Color, Game, Outcome, Rule, Rules};
use crate::search::Score;
use crate::tools::journal;
use crate::tools::output::warn;

const MAGIC: [u8; 3] = *b"inS";
const VERSION: u8 = 1;
/// The size of a record's header: magic bytes, version, body length, and the length's complement.
const HEAD: usize = 8;
const CHECKSUM: usize = 4;
/// A win in N plies is stored as `WIN - N`, and a loss as `N - WIN`.
const WIN: i32 = 30_000;
/// In the order of their numbers in a file.
pub const RULES: [Rule; 5] =
    [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroExact];
const OUTCOMES: [Outcome; 3] =
    [Outcome::Win(Color::Black), Outcome::Win(Color::White), Outcome::Draw];

/// The inputs that determine a game, and so identify it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub rules: Rules,
    pub nodes: u32,
    pub seed: u64,
    pub number: u64,
}

/// The search's result in a position, and the move played there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveRecord {
    pub best: Cell,
    pub played: Cell,
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    pub origin: Origin,
    pub opening: Vec<Cell>,
    pub records: Vec<MoveRecord>,
    pub outcome: Outcome,
}

impl PlayedGame {
    /// Parses the body of a record. `None` if it is malformed or has an illegal move.
    fn decode(body: &[u8]) -> Option<Self> {
        decode(body).ok().map(|(_, game)| game).filter(is_legal)
    }

    /// The body of its record.
    fn encode(&self) -> Vec<u8> {
        let Origin { rules, nodes, seed, number } = self.origin;
        let rule =
            RULES.iter().position(|&rule| rule == rules.rule()).expect("every rule is listed");
        let outcome = OUTCOMES
            .iter()
            .position(|&outcome| outcome == self.outcome)
            .expect("every outcome is listed");
        let mut words = vec![self.opening.len() as u16];
        words.extend(self.opening.iter().map(|cell| cell.index() as u16));
        words.push(self.records.len() as u16);
        for MoveRecord { best, played, score } in &self.records {
            words.extend([best.index() as u16, played.index() as u16, packed(*score) as u16]);
        }
        let mut body = [rules.rows(), rules.cols(), rules.k(), rule, outcome]
            .map(|small| small as u8)
            .to_vec();
        body.extend(
            [&nodes.to_le_bytes()[..], &seed.to_le_bytes(), &number.to_le_bytes()].concat(),
        );
        body.extend(words.into_iter().flat_map(u16::to_le_bytes));
        body
    }
}

/// Calls `visit` once for each distinct game in the files, and warns of truncated records.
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

/// Reads the complete records, and returns the file's length without any truncated last record.
/// `on_cut` gets the offset of each truncated record, which `cat` may have put mid-file.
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

/// The length of the record that starts with these bytes, if they are a valid header.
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

/// The score as one number.
pub fn packed(score: Score) -> i16 {
    (match score {
        Score::Cp(centipawns) => centipawns,
        Score::Win(plies) => WIN - plies as i32,
        Score::Loss(plies) => plies as i32 - WIN,
    }) as i16
}

fn decode(body: &[u8]) -> IResult<&[u8], PlayedGame> {
    let small = || byte.map(usize::from);
    let cell = || {
        le_u16.map_opt(|index| {
            (usize::from(index) < CELL_COUNT).then(|| Cell::from_index(index.into()))
        })
    };
    let score = le_i16.map(|stored| match i32::from(stored) {
        stored if stored > WIN / 2 => Score::Win(WIN.abs_diff(stored)),
        stored if stored < -WIN / 2 => Score::Loss(WIN.abs_diff(-stored)),
        centipawns => Score::Cp(centipawns),
    });
    let rules = (small(), small(), small(), small())
        .map_opt(|(rows, cols, k, rule)| Rules::new(rows, cols, k, *RULES.get(rule)?).ok());
    let outcome = small().map_opt(|index| OUTCOMES.get(index).copied());
    let record =
        (cell(), cell(), score).map(|(best, played, score)| MoveRecord { best, played, score });
    let fields = (
        rules,
        outcome,
        le_u32,
        le_u64,
        le_u64,
        length_count(le_u16, cell()),
        length_count(le_u16, record),
    );
    let game = |(rules, outcome, nodes, seed, number, opening, records)| PlayedGame {
        origin: Origin { rules, nodes, seed, number },
        opening,
        records,
        outcome,
    };
    fields.map(game).parse(body)
}

fn is_legal(played: &PlayedGame) -> bool {
    let mut game = Game::new(played.origin.rules);
    let mut moves =
        played.opening.iter().copied().chain(played.records.iter().map(|record| record.played));
    moves.all(|cell| game.play(cell).is_ok())
}
