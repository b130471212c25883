//! Writing a certificate, step by step.

use std::io::{self, BufWriter, Write};

use flate2::write::DeflateEncoder;
use flate2::{Compression, CrcWriter};

use super::format::{Claim, MAGIC, STONES, Step, VALUES, VERSION, tag};
use crate::game::{Cell, Color, Rule, Rules};

pub struct Writer<'a> {
    body: BufWriter<DeflateEncoder<CrcWriter<&'a mut dyn Write>>>,
    rules: Rules,
}

impl<'a> Writer<'a> {
    pub fn new(file: &'a mut dyn Write, claim: &Claim) -> io::Result<Self> {
        let Claim { position, value } = claim;
        let rules = position.rules();
        let mut file = CrcWriter::new(file);
        file.write_all(&[MAGIC, VERSION].concat())?;
        let body = BufWriter::new(DeflateEncoder::new(file, Compression::default()));
        let mut writer = Self { body, rules };

        let game = [rules.rows(), rules.cols(), rules.k(), place(Rule::ALL, rules.rule())];
        let state = [place(&Color::BOTH, position.turn()), place(&VALUES, *value)];
        let stones = rules.cells().map(|cell| place(&STONES, position.stone(cell)));
        game.into_iter().chain(state).chain(stones).try_for_each(|it| writer.number(it))?;
        Ok(writer)
    }

    pub fn step(&mut self, step: &Step) -> io::Result<()> {
        let (tag, count, cells): (_, _, &[Cell]) = match step {
            Step::Move(cell) => (tag::MOVE, None, &[*cell]),
            Step::Replies(cells) => (tag::REPLIES, Some(cells.len()), cells),
            Step::Remember => (tag::REMEMBER, None, &[]),
            Step::Seen => (tag::SEEN, None, &[]),
            Step::Stuck => (tag::STUCK, None, &[]),
            Step::Steal => (tag::STEAL, None, &[]),
            Step::Block => (tag::BLOCK, None, &[]),
            Step::Potential => (tag::POTENTIAL, None, &[]),
            Step::Pairs(pairs) => (tag::PAIRS, Some(pairs.len()), pairs.as_flattened()),
            Step::Split(cell) => (tag::SPLIT, None, &[*cell]),
        };
        let cols = self.rules.cols();
        let cells = cells.iter().map(|cell| cell.row() * cols + cell.col());
        [tag.into()].into_iter().chain(count).chain(cells).try_for_each(|it| self.number(it))
    }

    /// Ends the file with its checksum.
    pub fn finish(self) -> io::Result<()> {
        let mut file = self.body.into_inner()?.finish()?;
        file.write_all(&file.crc().sum().to_le_bytes())
    }

    fn number(&mut self, number: usize) -> io::Result<()> {
        match number {
            ..0x80 => self.body.write_all(&[number as u8]),
            _ => self.body.write_all(&[number as u8 | 0x80, (number >> 7) as u8]),
        }
    }
}

fn place<T: PartialEq>(all: &[T], one: T) -> usize {
    all.iter().position(|it| *it == one).expect("the list is complete")
}
