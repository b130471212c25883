//! The self-play file, as `docs/training.md` describes it. Each record stands alone, so files can
//! be joined with `cat`, and a kill can cost no more than the last record.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use nom::multi::length_count;
use nom::number::complete::{le_i16, le_u16, le_u32, le_u64, u8 as byte};
use nom::{IResult, Parser};

use crate::game::{CELL_COUNT, Cell, Color, Game, Outcome, Rule, Rules};
use crate::search::Score;
use crate::tools::journal;

const MAGIC: [u8; 3] = *b"inS";
const VERSION: u8 = 1;
/// The magic, the version, the body's length, and that length's complement.
const HEAD: usize = 8;
const CHECKSUM: usize = 4;
/// A win in N plies is stored as this less N, and a loss as the negative.
const WIN: i32 = 30_000;
const RULES: [Rule; 5] =
    [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroExact];
const OUTCOMES: [Outcome; 3] =
    [Outcome::Win(Color::Black), Outcome::Win(Color::White), Outcome::Draw];

/// What a game was made from, which tells it from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub rules: Rules,
    pub nodes: u32,
    pub seed: u64,
    pub number: u64,
}

/// What the search made of a position, and what was played in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub best: Cell,
    pub played: Cell,
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    pub origin: Origin,
    pub opening: Vec<Cell>,
    pub decisions: Vec<Decision>,
    pub outcome: Outcome,
}

/// Hands `visit` each game in the files, once even if several hold it.
pub fn read(paths: &[impl AsRef<Path>], mut visit: impl FnMut(PlayedGame)) -> Result<()> {
    let mut seen = HashSet::new();
    for path in paths {
        let visit_new = |game: PlayedGame| {
            if seen.insert(game.origin) {
                visit(game);
            }
        };
        let scanned = File::open(path).map_err(Into::into).and_then(|file| scan(&file, visit_new));
        scanned.with_context(|| path.as_ref().display().to_string())?;
    }
    Ok(())
}

pub struct Writer(File);

impl Writer {
    /// Opens or creates the file, shows `visit` its games, and cuts off a record left unfinished.
    pub fn open(path: &Path, visit: impl FnMut(PlayedGame)) -> Result<Self> {
        journal::open(path, |file| scan(file, visit))
            .map(Self)
            .with_context(|| path.display().to_string())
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
        Ok(self.0.write_all(&record.concat())?)
    }
}

/// Reads the whole records, and returns how many bytes they take.
fn scan(file: &File, mut visit: impl FnMut(PlayedGame)) -> Result<u64> {
    let mut source = BufReader::new(file);
    let mut take = |length: usize| -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        source.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let mut offset = 0;
    loop {
        let head = take(HEAD)?;
        let damage =
            || format!("the record at byte {offset} is damaged, or this is not a self-play file");
        ensure!(head.iter().zip(MAGIC).all(|(&found, expected)| found == expected), damage());
        let Ok([_, _, _, version, low, high, not_low, not_high]) = <[u8; HEAD]>::try_from(head)
        else {
            return Ok(offset);
        };
        if version != VERSION {
            bail!(
                "the record at byte {offset} has format version {version}, which needs a newer inarow"
            );
        }
        ensure!([low, high] == [!not_low, !not_high], damage());
        let length = usize::from(u16::from_le_bytes([low, high]));
        let (body, checksum) = (take(length)?, take(CHECKSUM)?);
        if checksum.len() < CHECKSUM {
            return Ok(offset);
        }
        ensure!(checksum == crc32fast::hash(&body).to_le_bytes(), damage());
        visit(decode(&body).ok().map(|(_, game)| game).filter(is_legal).with_context(damage)?);
        offset += (HEAD + length + CHECKSUM) as u64;
    }
}

impl PlayedGame {
    /// The body of its record.
    pub fn encode(&self) -> Vec<u8> {
        let Origin { rules, nodes, seed, number } = self.origin;
        let rule =
            RULES.iter().position(|&rule| rule == rules.rule()).expect("every rule is listed");
        let outcome = OUTCOMES
            .iter()
            .position(|&outcome| outcome == self.outcome)
            .expect("every outcome is listed");
        let mut words = vec![self.opening.len() as u16];
        words.extend(self.opening.iter().map(|cell| cell.index() as u16));
        words.push(self.decisions.len() as u16);
        for Decision { best, played, score } in &self.decisions {
            let score = match *score {
                Score::Cp(estimate) => estimate,
                Score::Win(plies) => WIN - plies as i32,
                Score::Loss(plies) => plies as i32 - WIN,
            };
            words.extend([best.index() as u16, played.index() as u16, score as u16]);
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
        estimate => Score::Cp(estimate),
    });
    let rules = (small(), small(), small(), small())
        .map_opt(|(rows, cols, k, rule)| Rules::new(rows, cols, k, *RULES.get(rule)?).ok());
    let outcome = small().map_opt(|index| OUTCOMES.get(index).copied());
    let decision =
        (cell(), cell(), score).map(|(best, played, score)| Decision { best, played, score });
    let fields = (
        rules,
        outcome,
        le_u32,
        le_u64,
        le_u64,
        length_count(le_u16, cell()),
        length_count(le_u16, decision),
    );
    let game = |(rules, outcome, nodes, seed, number, opening, decisions)| PlayedGame {
        origin: Origin { rules, nodes, seed, number },
        opening,
        decisions,
        outcome,
    };
    fields.map(game).parse(body)
}

fn is_legal(played: &PlayedGame) -> bool {
    let mut game = Game::new(played.origin.rules);
    let mut moves = played
        .opening
        .iter()
        .copied()
        .chain(played.decisions.iter().map(|decision| decision.played));
    moves.all(|cell| game.play(cell).is_ok())
}
