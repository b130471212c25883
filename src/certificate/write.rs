//! Writing a certificate, step by step. Several threads may each write a part.

use std::io::{self, BufWriter, Write};
use std::sync::{Mutex, PoisonError};

use flate2::write::DeflateEncoder;
use flate2::{Compression, CrcWriter};

use super::{Claim, FRAME_BYTES, MAGIC, STONES, Step, VALUES, Version, tag};
use crate::game::{Cell, Color, Outcome, Rule, Rules};
use crate::platform::threads::lock;

pub struct Writer<'a> {
    file: Mutex<CrcWriter<&'a mut (dyn Write + Send)>>,
    claim: Claim,
}

impl<'a> Writer<'a> {
    pub fn new(file: &'a mut (dyn Write + Send), claim: Claim) -> io::Result<Self> {
        let mut file = CrcWriter::new(file);
        let version = match (claim.value, claim.position.rules().rule()) {
            (Outcome::Win(_), _) => Version::Four,
            (Outcome::Draw, Rule::Renju) => Version::Three,
            (Outcome::Draw, _) => Version::Two,
        };
        file.write_all(&[MAGIC, version.bytes()].concat())?;
        Ok(Self { file: file.into(), claim })
    }

    /// Begins a part. Part 0 starts with the claim.
    pub fn part(&self, number: usize) -> io::Result<PartWriter<'_>> {
        let Claim { position, value } = &self.claim;
        let rules = position.rules();
        let frames = Frames { file: &self.file, number, pending: Vec::new() };
        let body = BufWriter::new(DeflateEncoder::new(frames, Compression::default()));
        let mut part = PartWriter { body, rules };
        if number == 0 {
            let game = [rules.rows(), rules.cols(), rules.k(), index_of(Rule::ALL, rules.rule())];
            let state = [index_of(&Color::BOTH, position.turn()), index_of(&VALUES, *value)];
            let stones = rules.cells().map(|cell| index_of(&STONES, position.stone(cell)));
            game.into_iter().chain(state).chain(stones).try_for_each(|it| part.number(it))?;
        }
        Ok(part)
    }

    /// Ends the file with its checksum.
    pub fn finish(self) -> io::Result<()> {
        let mut file = self.file.into_inner().unwrap_or_else(PoisonError::into_inner);
        file.write_all(&file.crc().sum().to_le_bytes())
    }
}

pub struct PartWriter<'a> {
    body: BufWriter<DeflateEncoder<Frames<'a>>>,
    rules: Rules,
}

impl PartWriter<'_> {
    pub fn step(&mut self, step: &Step) -> io::Result<()> {
        let (tag, number, cells): (_, _, &[Cell]) = match step {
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
            Step::Forget => (tag::FORGET, None, &[]),
            Step::Part(number) => (tag::PART, Some(*number), &[]),
            Step::Lines => (tag::LINES, None, &[]),
            Step::Win => (tag::WIN, None, &[]),
            Step::Four => (tag::FOUR, None, &[]),
            Step::Pass => (tag::PASS, None, &[]),
            Step::Reply(cell) => (tag::REPLY, None, &[*cell]),
            Step::Next => (tag::NEXT, None, &[]),
            Step::Cover => (tag::COVER, None, &[]),
            Step::End => (tag::END, None, &[]),
            Step::Keep(slot) => (tag::KEEP, Some(*slot), &[]),
            Step::Use(slot) => (tag::USE, Some(*slot), &[]),
            Step::Setup([black, white]) => {
                self.number(tag::SETUP.into())?;
                self.operands(Some(black.len()), black)?;
                return self.operands(Some(white.len()), white);
            }
        };
        self.number(tag.into())?;
        self.operands(number, cells)
    }

    pub fn finish(self) -> io::Result<()> {
        self.body.into_inner()?.finish()?.write_frame()
    }

    fn operands(&mut self, number: Option<usize>, cells: &[Cell]) -> io::Result<()> {
        let cols = self.rules.cols();
        let cells = cells.iter().map(|cell| cell.row() * cols + cell.col());
        number.into_iter().chain(cells).try_for_each(|it| self.number(it))
    }

    /// Writes `number` in LEB128.
    fn number(&mut self, mut number: usize) -> io::Result<()> {
        while number >= 0x80 {
            self.body.write_all(&[number as u8 | 0x80])?;
            number >>= 7;
        }
        self.body.write_all(&[number as u8])
    }
}

/// Hides the file's type, whose lifetime would otherwise spread to [`PartWriter`].
trait SharedFile {
    fn append(&self, bytes: &[u8]) -> io::Result<()>;
}

impl<W: Write> SharedFile for Mutex<W> {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        lock(self).write_all(bytes)
    }
}

/// Cuts the bytes of one part into frames.
struct Frames<'a> {
    file: &'a dyn SharedFile,
    number: usize,
    pending: Vec<u8>,
}

impl Frames<'_> {
    fn write_frame(&mut self) -> io::Result<()> {
        let head = [self.number, self.pending.len()].map(|it| (it as u16).to_le_bytes());
        self.file.append(&[head.as_flattened(), &self.pending].concat())?;
        self.pending.clear();
        Ok(())
    }
}

impl Write for Frames<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pending.len() == FRAME_BYTES {
            self.write_frame()?;
        }
        self.pending.write(&bytes[..bytes.len().min(FRAME_BYTES - self.pending.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn index_of<T: PartialEq>(all: &[T], one: T) -> usize {
    all.iter().position(|it| *it == one).expect("the list is complete")
}
