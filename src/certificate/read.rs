//! Reading one part of a certificate, step by step, in a fixed amount of memory.

use std::io::{self, BufReader, Read};

use flate2::read::DeflateDecoder;

use super::container::{Container, PartBytes};
use super::error::CertificateError;
use super::format::{Claim, STONES, Step, VALUES, Version, tag};
use crate::game::{Cell, Color, Position, Rule, Rules};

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
