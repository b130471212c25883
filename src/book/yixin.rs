//! Yixin's `.db` files, which Rapfi writes too: a count, and then a key and a body for each position.

use std::borrow::Cow;
use std::io::{self, Read};

use lz4_flex::frame::FrameDecoder;
use nom::multi::length_data;
use nom::number::complete::{le_u16, le_u32};
use nom::{IResult, Parser};

use super::entry::{Entry, Opinion};
use super::export::Excerpt;
use super::key::{Images, Key};
use crate::game::{Cell, Color, DEFAULT_K, Position, Rule, Rules, Symmetry};
use crate::record::{Fallback, LZ4_FRAME, TextEncoding};

/// The size limit of an unpacked file: about 15 million positions.
pub const MAX_MEGABYTES: u64 = 512;
const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

/// Indexed by the rule's number in a key.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
const PASS: [u8; 2] = [0xff, 0xff];
/// The key of the record that names the encoding, and that record's text.
const CHARSET: (&[u8], &str) = (&[0, 0, 0], "charset=\"UTF-8\"");
/// The length of a body's fixed part: the tag, the value, and the depth with the bound.
const NUMBERS_LEN: usize = 5;
const LABELS_MARK: &str = "@BTXT@";
/// Ends the labels. Inside a comment it stands for a line break.
const BACKSPACE: &str = "\u{8}";

#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    #[error("the database holds more than {MAX_MEGABYTES} MB once it is unpacked")]
    TooLarge,
    #[error("the database is damaged: {0}")]
    Damaged(String),
}

/// A file's records, unpacked.
pub struct Database<'a> {
    bytes: Cow<'a, [u8]>,
    encoding: Fallback,
}

impl<'a> Database<'a> {
    /// `encoding` applies if the file declares none. It is guessed if not given.
    pub fn new(bytes: &'a [u8], encoding: Option<TextEncoding>) -> Result<Self, DatabaseError> {
        let bytes = unpacked(bytes)?;
        let mut is_utf_8 = false;
        for record in records(&bytes) {
            let (key, body) = record?;
            is_utf_8 |= is_metadata(key) && text_of(body).starts_with(CHARSET.1.as_bytes());
        }
        let texts = records(&bytes).flatten().map(|(_, body)| text_of(body));
        let encoding = Fallback::new(is_utf_8.then_some(TextEncoding::UTF_8).or(encoding), texts);
        Ok(Self { bytes, encoding })
    }

    /// Each position, with any notes from decoding its text.
    pub fn entries(
        &self,
    ) -> impl Iterator<Item = Result<(Key, Entry, Vec<String>), DatabaseError>> {
        let numbered = records(&self.bytes).flatten().zip(1..);
        numbered.filter(|((key, _), _)| !is_metadata(key)).map(|((key, body), number)| {
            let invalid =
                || DatabaseError::Damaged(format!("record {number} is not a valid position"));
            let position = read_position(key).ok_or_else(invalid)?;
            let (images, text) = (Images::of(&position), self.encoding.decode(text_of(body), None));
            let mut entry =
                Entry { is_imported: true, opinion: read_opinion(body), ..Entry::default() };
            let (labels, comment) = read_text(&text.text, position.rules());
            labels.for_each(|(cell, text)| entry.edit_label(images.cell_in_key(cell), "", text));
            entry.edit_comment("", &comment);
            Ok((images.key(), entry, text.notes.iter().map(ToString::to_string).collect()))
        })
    }
}

fn unpacked(bytes: &[u8]) -> Result<Cow<'_, [u8]>, DatabaseError> {
    if !bytes.starts_with(LZ4_FRAME) {
        return Ok(bytes.into());
    }
    let damaged = |cause: io::Error| DatabaseError::Damaged(cause.to_string());
    // Measure first, so that an oversized file is never held in memory.
    let mut limited = FrameDecoder::new(bytes).take(MAX_BYTES + 1);
    let len = io::copy(&mut limited, &mut io::sink()).map_err(damaged)?;
    if len > MAX_BYTES {
        return Err(DatabaseError::TooLarge);
    }
    let mut contents = Vec::with_capacity(len as usize);
    FrameDecoder::new(bytes).read_to_end(&mut contents).map_err(damaged)?;
    Ok(contents.into())
}

/// The key and body of each record, followed by an error if their number differs from the header's
/// count.
fn records(bytes: &[u8]) -> impl Iterator<Item = Result<(&[u8], &[u8]), DatabaseError>> {
    let (mut rest, count) = le_u32::<_, ()>(bytes).unwrap_or((&[], 1));
    let damaged = |cause: String| Some(Err(DatabaseError::Damaged(cause)));
    let mut numbers = 1..=u64::from(count) + 1;
    std::iter::from_fn(move || match (numbers.next()?, record(rest)) {
        (number, _) if number > count.into() && rest.is_empty() => None,
        (number, _) if number > count.into() => {
            damaged(format!("there is extra data after its {count} records"))
        }
        (_, Ok((after, record))) => {
            rest = after;
            Some(Ok(record))
        }
        (number, Err(_)) => {
            numbers.by_ref().last();
            damaged(format!("it ends within record {number} of {count}"))
        }
    })
}

fn record(input: &[u8]) -> IResult<&[u8], (&[u8], &[u8])> {
    match length_data(le_u16).parse(input)? {
        (rest, []) => Ok((rest, (&[], &[]))),
        (rest, key) => length_data(le_u16).map(|body| (key, body)).parse(rest),
    }
}

fn is_metadata(key: &[u8]) -> bool {
    matches!(key, [] | [_, 0, 0, ..])
}

fn text_of(body: &[u8]) -> &[u8] {
    body.get(NUMBERS_LEN..).unwrap_or_default()
}

fn read_position(key: &[u8]) -> Option<Position> {
    let (&[rule, cols, rows], stones) = key.split_first_chunk()?;
    let (rows, cols, rule) = (rows.into(), cols.into(), *RULES.get(usize::from(rule))?);
    let mut position =
        Position::new(Rules::new(rows, cols, Rules::default_k(rows, cols), rule).ok()?);
    let (stones, []) = stones.as_chunks::<2>() else { return None };
    let (black, white) = stones.split_at(stones.len().div_ceil(2));
    for (stones, color) in [black, white].into_iter().zip(Color::BOTH) {
        for &[col, row] in stones.iter().take_while(|&&stone| stone != PASS) {
            let cell = position.rules().cell(row.into(), col.into());
            position.set_stone(cell.filter(|&cell| position.is_empty(cell))?, Some(color));
        }
    }
    position.set_turn(Color::by_stone_count([black.len(), white.len()]));
    Some(position)
}

fn read_opinion(body: &[u8]) -> Option<Opinion> {
    let number = |at: usize| Some(i16::from_le_bytes(*body.get(at..)?.first_chunk()?));
    let (tag, depth_and_bound) = (*body.first()? as i8, number(3).unwrap_or(0));
    let (depth, bound) = (depth_and_bound >> 2, depth_and_bound as u8 & 3);
    let opinion = Opinion { tag, value: number(1).unwrap_or(0), depth, bound };
    (tag != 0 && opinion != Opinion::UNDECIDED).then_some(opinion)
}

/// The labels and the comment.
fn read_text(text: &str, rules: Rules) -> (impl Iterator<Item = (Cell, &str)>, String) {
    let text = text.trim_end_matches('\0');
    let (labels, comment) = match text.strip_prefix(LABELS_MARK) {
        Some(rest) => rest.split_once(BACKSPACE).unwrap_or((rest, "")),
        None => ("", text),
    };
    let labels = labels.lines().filter_map(move |line| {
        let mut characters = line.chars();
        let [col, row] = [(); 2].map(|()| characters.next()?.to_digit(36));
        Some((rules.cell(row?.into(), col?.into())?, characters.as_str()))
    });
    (labels, comment.replace(BACKSPACE, "\n"))
}

/// An uncompressed file, and counts of what it leaves out.
pub struct Written {
    pub bytes: Vec<u8>,
    pub positions: usize,
    /// The number of positions skipped because the format lacks their rules.
    pub other_games: usize,
    /// The number of positions whose text was truncated.
    pub cut_texts: usize,
}

pub fn write(excerpt: &Excerpt) -> Result<Written, DatabaseError> {
    let (mut records, mut cut_texts) = (Vec::new(), 0);
    for (key, entry) in &excerpt.entries {
        let Some((key_bytes, symmetry)) = write_key(key) else { continue };
        let mut text = write_text(entry, symmetry);
        let room = usize::from(u16::MAX) - NUMBERS_LEN;
        cut_texts += usize::from(text.len() > room);
        text.truncate((0..=room).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0));
        records.push((key_bytes, write_body(entry.verdict().unwrap_or(Opinion::UNDECIDED), &text)));
    }
    let positions = records.len();
    records.push((
        CHARSET.0.to_vec(),
        write_body(Opinion { tag: 0, ..Opinion::UNDECIDED }, CHARSET.1),
    ));
    records.sort_by(|(one, _), (other, _)| {
        (&one[..3], one.len(), one).cmp(&(&other[..3], other.len(), other))
    });

    let mut bytes = (records.len() as u32).to_le_bytes().to_vec();
    for part in records.iter().flat_map(|(key, body)| [key, body]) {
        bytes.extend((part.len() as u16).to_le_bytes());
        bytes.extend(part);
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err(DatabaseError::TooLarge);
    }
    Ok(Written { bytes, positions, other_games: excerpt.entries.len() - positions, cut_texts })
}

/// Yixin's key, whose canonical orientation differs from ours, and the symmetry that maps ours to
/// it.
fn write_key(key: &Key) -> Option<(Vec<u8>, Symmetry)> {
    let (rules, position) = (key.rules, key.position());
    let rule = RULES.iter().position(|&rule| rule == rules.rule() && rules.k() == DEFAULT_K)?;
    // The format derives the turn from the stone counts, so pad them with passes.
    let [black, white] = Color::BOTH.map(|color| position.stones(color).len());
    let lead = usize::from(key.turn == Color::White);
    let white_len = white.max(black.saturating_sub(lead));
    let image = |symmetry: Symmetry| {
        let mut bytes = vec![rule as u8, rules.cols() as u8, rules.rows() as u8];
        for (color, len) in Color::BOTH.into_iter().zip([white_len + lead, white_len]) {
            let cells = position.stones(color).iter().map(|cell| symmetry.image(cell));
            let mut stones = Vec::from_iter(cells.map(|cell| [cell.col() as u8, cell.row() as u8]));
            stones.sort_unstable();
            stones.resize(len, PASS);
            bytes.extend(stones.as_flattened());
        }
        (bytes, symmetry)
    };
    Symmetry::all(rules).map(image).min_by(|(one, _), (other, _)| one.cmp(other))
}

fn write_body(Opinion { tag, value, depth, bound }: Opinion, text: &str) -> Vec<u8> {
    let depth_and_bound = depth << 2 | i16::from(bound & 3);
    [&tag.to_le_bytes()[..], &value.to_le_bytes(), &depth_and_bound.to_le_bytes(), text.as_bytes()]
        .concat()
}

fn write_text(entry: &Entry, symmetry: Symmetry) -> String {
    let comment = entry.comment.replace('\n', BACKSPACE);
    if entry.labels.is_empty() && !comment.starts_with(LABELS_MARK) {
        return comment;
    }
    let label = |(&cell, text): (&Cell, &String)| {
        let cell = symmetry.image(cell);
        let digits = [cell.col(), cell.row()].map(|number| char::from_digit(number as u32, 36));
        String::from_iter(digits.into_iter().flatten()).to_uppercase()
            + &text.replace(char::is_control, " ")
    };
    let labels = Vec::from_iter(entry.labels.iter().map(label));
    [LABELS_MARK, &labels.join("\n"), BACKSPACE, &comment].concat()
}
