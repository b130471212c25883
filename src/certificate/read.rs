//! Reading a certificate. A [`Container`] checks the file and finds its parts, and a [`Reader`]
//! decodes one part step by step, in constant memory.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Mutex;

use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::{Claim, FRAME_BYTES, MAGIC, MAX_PARTS, MAX_SLOTS, STONES, Step, VALUES, Version, tag};
use crate::game::{Cell, Color, Position, Rule, Rules, RulesError};
use crate::platform::threads::lock;

/// Why a file cannot be read as a certificate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CertificateError {
    /// The file is in another format.
    #[error("this is not a certificate")]
    Foreign,
    /// A newer release wrote the file.
    #[error("the certificate has a newer format version; upgrade inarow to read it")]
    Version,
    /// The checksum is wrong.
    #[error("the file is damaged or cut short: its checksum is wrong")]
    Checksum,
    /// Steps are missing.
    #[error("the proof is incomplete")]
    Short,
    /// Steps are left over.
    #[error("the proof is followed by more data")]
    Long,
    /// A number is out of range. The field says what the number stands for.
    #[error("invalid {0} in the certificate")]
    Number(&'static str),
    /// The board size, k or rule is invalid.
    #[error("invalid game in the certificate: {0}")]
    Rules(#[from] RulesError),
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The byte ranges of a part's frames in the file.
type Frames = VecDeque<Range<u64>>;

/// Receives the number of bytes after each read from a part, and returns whether to continue. The
/// checker streams the file, so a failed read stops it promptly.
pub type Progress<'a> = &'a (dyn Fn(u64) -> bool + Sync);

trait File: Read + Seek + Send {}
impl<T: Read + Seek + Send> File for T {}

/// A certificate whose checksum has been verified. Several threads may read its parts at once.
pub struct Container<'a> {
    pub version: Version,
    pub checksum: u32,
    /// `None` once closed.
    file: Mutex<Option<&'a mut dyn File>>,
    unread: Mutex<HashMap<usize, Frames>>,
    progress: Progress<'a>,
}

impl<'a> Container<'a> {
    pub fn open(
        file: &'a mut (impl Read + Seek + Send),
        progress: Progress<'a>,
    ) -> Result<Self, CertificateError> {
        let version = read_header(file)?;
        let (start, (end, checksum)) = (file.stream_position()?, verify_checksum(file)?);
        let body = start..end;
        let unread = match version {
            Version::One => HashMap::from([(0, Frames::from([body]))]),
            _ => find_frames(file, body)?,
        };
        Ok(Self {
            version,
            checksum,
            file: Mutex::new(Some(file)),
            unread: unread.into(),
            progress,
        })
    }

    pub fn unread_parts(&self) -> usize {
        lock(&self.unread).len()
    }

    /// Makes all further reading fail.
    pub fn close(&self) {
        *lock(&self.file) = None;
    }

    /// Each part can be taken only once, which rules out circular proofs.
    fn take_part(&'a self, number: usize) -> Result<PartBytes<'a>, CertificateError> {
        let frames = lock(&self.unread).remove(&number).ok_or(CertificateError::Number("part"))?;
        Ok(PartBytes { container: self, frames })
    }
}

/// The compressed bytes of one part.
pub struct PartBytes<'a> {
    container: &'a Container<'a>,
    frames: Frames,
}

impl Read for PartBytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(frame) = self.frames.front_mut() else { return Ok(0) };
        let mut file = lock(&self.container.file);
        let file = file.as_mut().ok_or_else(|| io::Error::other("the certificate is closed"))?;
        file.seek(SeekFrom::Start(frame.start))?;
        let count = file.take(frame.end.saturating_sub(frame.start)).read(buffer)?;
        frame.start += count as u64;
        if frame.is_empty() {
            self.frames.pop_front();
        }
        match (self.container.progress)(count as u64) {
            true => Ok(count),
            false => Err(io::Error::other("the check was stopped")),
        }
    }
}

fn read_header(file: &mut impl Read) -> Result<Version, CertificateError> {
    let mut header = Vec::new();
    file.take((MAGIC.len() + Version::Two.bytes().len()) as u64).read_to_end(&mut header)?;
    let bytes = header.strip_prefix(MAGIC).ok_or(CertificateError::Foreign)?;
    match Version::ALL.into_iter().find(|it| it.bytes().starts_with(bytes)) {
        Some(version) => Ok(version),
        // A carriage return means that the file was damaged by copying in text mode.
        None if bytes.ends_with(b"\r") => Err(CertificateError::Checksum),
        None => Err(CertificateError::Version),
    }
}

/// Returns the number of bytes that the checksum covers, and the checksum.
fn verify_checksum(file: &mut (impl Read + Seek)) -> Result<(u64, u32), CertificateError> {
    let mut crc = [0; 4];
    let checked_len = file.seek(SeekFrom::End(-4))?;
    file.read_exact(&mut crc)?;
    file.rewind()?;
    let mut checked = CrcReader::new(file.take(checked_len));
    io::copy(&mut checked, &mut io::sink())?;
    let sum = checked.crc().sum();
    if sum.to_le_bytes() == crc { Ok((checked_len, sum)) } else { Err(CertificateError::Checksum) }
}

fn find_frames(
    file: &mut (impl Read + Seek),
    mut body: Range<u64>,
) -> Result<HashMap<usize, Frames>, CertificateError> {
    let mut parts: HashMap<usize, Frames> = HashMap::new();
    while !body.is_empty() {
        let mut header = [[0; 2]; 2];
        file.seek(SeekFrom::Start(body.start))?;
        file.read_exact(header.as_flattened_mut())?;
        let [number, len] = header.map(u16::from_le_bytes);
        let start = body.start + size_of_val(&header) as u64;
        body.start = start + u64::from(len);

        let frames = parts.entry(number.into()).or_default();
        let has_ended =
            frames.back().is_some_and(|last| last.end - last.start < FRAME_BYTES as u64);
        if body.start > body.end {
            return Err(CertificateError::Short);
        } else if has_ended || usize::from(number) >= MAX_PARTS {
            return Err(CertificateError::Number("part"));
        }
        frames.push_back(start..body.start);
    }
    Ok(parts)
}

/// Decodes the steps of one part.
pub struct Reader<'a> {
    body: io::Bytes<BufReader<DeflateDecoder<PartBytes<'a>>>>,
    container: &'a Container<'a>,
    /// The board's cells, in row-major order.
    cells: Vec<Cell>,
}

impl<'a> Reader<'a> {
    /// Opens part 0, and reads what the certificate claims.
    pub fn of_claim(container: &'a Container<'a>) -> Result<(Self, Claim), CertificateError> {
        let mut reader = Self::new(container.take_part(0)?, Vec::new());
        let (rows, cols, k) = (reader.number()?, reader.number()?, reader.number()?);
        let rules = Rules::new(rows, cols, k, reader.one_of(Rule::ALL, "rule")?)?;
        let mut position = Position::new(rules);
        position.set_turn(reader.one_of(&Color::BOTH, "side")?);
        let value = reader.one_of(&VALUES, "value")?;
        for cell in rules.cells() {
            position.set_stone(cell, reader.one_of(&STONES, "stone")?);
        }
        reader.cells.extend(rules.cells());
        Ok((reader, Claim { position, value }))
    }

    pub fn of_part(bytes: PartBytes<'a>, rules: Rules) -> Self {
        Self::new(bytes, rules.cells().collect())
    }

    fn new(bytes: PartBytes<'a>, cells: Vec<Cell>) -> Self {
        let container = bytes.container;
        Self { body: BufReader::new(DeflateDecoder::new(bytes)).bytes(), container, cells }
    }

    /// The bytes of another part of the same certificate.
    pub fn take_part(&self, number: usize) -> Result<PartBytes<'a>, CertificateError> {
        self.container.take_part(number)
    }

    pub fn step(&mut self) -> Result<Step, CertificateError> {
        Ok(match self.byte()? {
            tag::MOVE => Step::Move(self.cell()?),
            tag::REPLIES => Step::Replies(self.list(Self::cell)?),
            tag::REMEMBER => Step::Remember,
            tag::SEEN => Step::Seen,
            tag::STUCK => Step::Stuck,
            tag::STEAL => Step::Steal,
            tag::BLOCK => Step::Block,
            tag::POTENTIAL => Step::Potential,
            tag::PAIRS => Step::Pairs(self.list(|reader| Ok([reader.cell()?, reader.cell()?]))?),
            tag::SPLIT => Step::Split(self.cell()?),
            _ if self.container.version == Version::One => {
                return Err(CertificateError::Number("step"));
            }
            tag::FORGET => Step::Forget,
            tag::PART => Step::Part(self.number()?),
            tag::LINES => Step::Lines,
            tag::WIN => Step::Win,
            tag::FOUR => Step::Four,
            tag::PASS => Step::Pass,
            tag::REPLY => Step::Reply(self.cell()?),
            tag::NEXT => Step::Next,
            tag::COVER => Step::Cover,
            tag::END => Step::End,
            _ if self.container.version < Version::Four => {
                return Err(CertificateError::Number("step"));
            }
            tag::KEEP => Step::Keep(self.slot()?),
            tag::USE => Step::Use(self.slot()?),
            tag::SETUP => Step::Setup([self.list(Self::cell)?, self.list(Self::cell)?]),
            _ => return Err(CertificateError::Number("step")),
        })
    }

    pub fn version(&self) -> Version {
        self.container.version
    }

    /// Checks that the part has no more data.
    pub fn finish(mut self) -> Result<(), CertificateError> {
        self.body.next().transpose()?.map_or(Ok(()), |_| Err(CertificateError::Long))
    }

    fn list<T>(
        &mut self,
        item: fn(&mut Self) -> Result<T, CertificateError>,
    ) -> Result<Vec<T>, CertificateError> {
        match self.number()? {
            count if count > self.cells.len() => Err(CertificateError::Number("count of cells")),
            count => (0..count).map(|_| item(self)).collect(),
        }
    }

    fn cell(&mut self) -> Result<Cell, CertificateError> {
        let number = self.number()?;
        self.cells.get(number).copied().ok_or(CertificateError::Number("cell"))
    }

    fn one_of<T: Copy>(&mut self, all: &[T], name: &'static str) -> Result<T, CertificateError> {
        all.get(self.number()?).copied().ok_or(CertificateError::Number(name))
    }

    fn slot(&mut self) -> Result<usize, CertificateError> {
        Some(self.number()?).filter(|&it| it < MAX_SLOTS).ok_or(CertificateError::Number("slot"))
    }

    /// Reads a number in LEB128, of at most three bytes.
    fn number(&mut self) -> Result<usize, CertificateError> {
        let mut number = 0;
        for shift in [0, 7, 14] {
            let byte = self.byte()?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(CertificateError::Number("number"))
    }

    fn byte(&mut self) -> Result<u8, CertificateError> {
        Ok(self.body.next().ok_or(CertificateError::Short)??)
    }
}
