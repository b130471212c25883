//! Reading a certificate, step by step, in a fixed amount of memory.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::format::{Claim, MAGIC, STONES, Step, VALUES, VERSION, tag};
use crate::game::{Cell, Color, Position, Rule, Rules, RulesError};

/// Why a file cannot be read as a certificate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CertificateError {
    /// The bytes are of another format.
    #[error("this is not a certificate")]
    Foreign,
    /// A newer release wrote it.
    #[error("the certificate is of a version that this inarow does not know; get a newer one")]
    Version,
    /// Its checksum is wrong.
    #[error("the file is damaged or cut short: its checksum is wrong")]
    Checksum,
    /// Steps are missing.
    #[error("the proof breaks off")]
    Short,
    /// Steps are left over.
    #[error("the proof is followed by more data")]
    Long,
    /// A number is out of range for the thing named.
    #[error("the certificate holds a number that is no {0}")]
    Number(&'static str),
    /// Its game does not exist.
    #[error("the certificate names no game: {0}")]
    Rules(#[from] RulesError),
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Reader<R> {
    body: io::Bytes<BufReader<DeflateDecoder<Take<R>>>>,
    /// The board's cells, in row-major order.
    cells: Vec<Cell>,
}

impl<R: Read + Seek> Reader<R> {
    /// Checks that the file is whole, and reads what it claims.
    pub fn open(mut file: R) -> Result<(Self, Claim), CertificateError> {
        let body_len = check_container(&mut file)?;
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
            _ => return Err(CertificateError::Number("step")),
        })
    }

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

    fn number(&mut self) -> Result<usize, CertificateError> {
        let low = usize::from(self.byte()?);
        Ok(if low < 0x80 { low } else { low & 0x7f | usize::from(self.byte()?) << 7 })
    }

    fn byte(&mut self) -> Result<u8, CertificateError> {
        Ok(self.body.next().ok_or(CertificateError::Short)??)
    }
}

/// Leaves `file` at the start of the body, and returns the body's length.
fn check_container(file: &mut (impl Read + Seek)) -> Result<u64, CertificateError> {
    let head_len = (MAGIC.len() + VERSION.len()) as u64;
    let mut head = Vec::new();
    file.take(head_len).read_to_end(&mut head)?;
    let version = head.strip_prefix(MAGIC).ok_or(CertificateError::Foreign)?;
    if !VERSION.starts_with(version) {
        // A carriage return shows that the file was copied in text mode.
        return Err(if version.ends_with(b"\r") {
            CertificateError::Checksum
        } else {
            CertificateError::Version
        });
    }

    let mut crc = [0; 4];
    let checked_len = file.seek(SeekFrom::End(-4))?;
    file.read_exact(&mut crc)?;
    file.rewind()?;
    let mut checked = CrcReader::new(file.take(checked_len));
    io::copy(&mut checked, &mut io::sink())?;
    if checked.crc().sum().to_le_bytes() != crc {
        return Err(CertificateError::Checksum);
    }
    file.seek(SeekFrom::Start(head_len))?;
    checked_len.checked_sub(head_len).ok_or(CertificateError::Short)
}
