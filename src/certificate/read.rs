//! Reading a certificate, step by step, in a fixed amount of memory.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::{Claim, MAGIC, STONES, Step, VALUES, VERSION, tag};
use crate::game::{Cell, Color, Position, Rule, Rules, RulesError};

/// Why a file cannot be read as a certificate.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("this is not a certificate")]
    Foreign,
    #[error("the certificate is of a version that this inarow does not know; get a newer one")]
    Version,
    #[error("the file is damaged or cut short: its checksum is wrong")]
    Checksum,
    #[error("the proof breaks off")]
    Short,
    #[error("the proof is followed by more data")]
    Long,
    #[error("the certificate holds a number that is no {0}")]
    Number(&'static str),
    #[error("the certificate names no game: {0}")]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Reader<R> {
    body: io::Bytes<BufReader<DeflateDecoder<Take<R>>>>,
    /// The board's, in row-major order.
    cells: Vec<Cell>,
}

impl<R: Read + Seek> Reader<R> {
    /// Checks that the file is whole, and reads what it claims.
    pub fn open(mut file: R) -> Result<(Self, Claim), Damage> {
        let body_len = check_envelope(&mut file)?;
        let body = BufReader::new(DeflateDecoder::new(file.take(body_len))).bytes();
        let mut reader = Self { body, cells: Vec::new() };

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

    pub fn step(&mut self) -> Result<Step, Damage> {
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
            _ => return Err(Damage::Number("step")),
        })
    }

    pub fn finish(mut self) -> Result<(), Damage> {
        self.body.next().transpose()?.map_or(Ok(()), |_| Err(Damage::Long))
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T, Damage>) -> Result<Vec<T>, Damage> {
        match self.number()? {
            count if count > self.cells.len() => Err(Damage::Number("count of cells")),
            count => (0..count).map(|_| item(self)).collect(),
        }
    }

    fn cell(&mut self) -> Result<Cell, Damage> {
        let number = self.number()?;
        self.cells.get(number).copied().ok_or(Damage::Number("cell"))
    }

    fn one_of<T: Copy>(&mut self, all: &[T], name: &'static str) -> Result<T, Damage> {
        all.get(self.number()?).copied().ok_or(Damage::Number(name))
    }

    fn number(&mut self) -> Result<usize, Damage> {
        let low = usize::from(self.byte()?);
        Ok(if low < 0x80 { low } else { low & 0x7f | usize::from(self.byte()?) << 7 })
    }

    fn byte(&mut self) -> Result<u8, Damage> {
        Ok(self.body.next().ok_or(Damage::Short)??)
    }
}

/// Leaves `file` at the start of the body, and returns the body's length.
fn check_envelope(file: &mut (impl Read + Seek)) -> Result<u64, Damage> {
    let head_len = (MAGIC.len() + VERSION.len()) as u64;
    let mut head = Vec::new();
    file.take(head_len).read_to_end(&mut head)?;
    let version = head.strip_prefix(MAGIC).ok_or(Damage::Foreign)?;
    if !VERSION.starts_with(version) {
        // A carriage return is the mark of a copy made as text.
        return Err(if version.ends_with(b"\r") { Damage::Checksum } else { Damage::Version });
    }

    let mut seal = [0; 4];
    let sealed_len = file.seek(SeekFrom::End(-4))?;
    file.read_exact(&mut seal)?;
    file.rewind()?;
    let mut sealed = CrcReader::new(file.take(sealed_len));
    io::copy(&mut sealed, &mut io::sink())?;
    if sealed.crc().sum().to_le_bytes() != seal {
        return Err(Damage::Checksum);
    }
    file.seek(SeekFrom::Start(head_len))?;
    sealed_len.checked_sub(head_len).ok_or(Damage::Short)
}
