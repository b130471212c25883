//! Checkpoints: the transposition table saved to a file, so that a long run can resume.
//! `docs/solver.md` has the format.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::time::Duration;

use flate2::{CrcReader, CrcWriter};

use super::transposition::{Entry, Key, TranspositionTable};
use crate::game::{Position, Rule};
use crate::platform::Instant;

const MAGIC: &str = "inarow checkpoint ";
const VERSION: &str = "2\n";
/// Version 1 scored black's forced pass in renju as a draw, so its renju entries are ignored.
const VERSION_1: &str = "1\n";
const RECORD_BYTES: usize = size_of::<Key>() + size_of::<Entry>();
const CRC_BYTES: u64 = 4;
/// Entries with smaller subtrees are quicker to search again than to save.
const MIN_NODES: u64 = 16;
/// The first and the longest interval between saves. It doubles after each save.
const SAVE_INTERVALS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];

/// Storage for the progress of a long solve. `Vec<u8>` implements it in memory.
pub trait CheckpointStore: Send {
    /// A reader for the saved bytes and their length, or `None` if nothing has been saved yet.
    fn load(&mut self) -> io::Result<Option<(Box<dyn Read + '_>, u64)>>;

    /// Replaces the saved bytes with the output of `write`. On failure the old bytes must be kept.
    fn save(&mut self, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()>;
}

impl CheckpointStore for Vec<u8> {
    fn load(&mut self) -> io::Result<Option<(Box<dyn Read + '_>, u64)>> {
        Ok((!self.is_empty()).then(|| (Box::new(&self[..]) as _, self.len() as u64)))
    }

    fn save(&mut self, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut bytes = Self::new();
        write(&mut bytes).map(|()| *self = bytes)
    }
}

/// Why a checkpoint cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The data is not a checkpoint.
    #[error("this is not a checkpoint; use another file")]
    Foreign,
    /// A newer release wrote it.
    #[error("this checkpoint has an unknown format version; upgrade inarow")]
    Version,
    /// It belongs to another position.
    #[error("this checkpoint belongs to another position; use another file")]
    OtherPosition,
    /// Its checksum is wrong.
    #[error("this checkpoint is damaged; delete it to start again")]
    Damaged,
    /// The store failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Checkpoint<'a> {
    store: &'a mut dyn CheckpointStore,
    subject: String,
    interval: Duration,
    due: Instant,
}

impl<'a> Checkpoint<'a> {
    /// Loads `store` into `tt`, and keeps the store for later saves.
    pub fn open(
        store: &'a mut dyn CheckpointStore,
        root: &Position,
        tt: &mut TranspositionTable,
    ) -> Result<Self, CheckpointError> {
        Self::merge(store, root, tt)?;
        let (interval, due) = (SAVE_INTERVALS[0], Instant::now() + SAVE_INTERVALS[0]);
        Ok(Self { store, subject: subject(root), interval, due })
    }

    /// Adds the entries in `store` to `tt`. Where both have a key, the larger subtree wins.
    pub fn merge(
        store: &mut dyn CheckpointStore,
        root: &Position,
        tt: &mut TranspositionTable,
    ) -> Result<(), CheckpointError> {
        store.load()?.map_or(Ok(()), |(bytes, len)| read(bytes, len, root, tt))
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub fn save(&mut self, tt: &TranspositionTable) -> Result<(), CheckpointError> {
        let started = Instant::now();
        self.store.save(&|out| write(out, &self.subject, tt))?;
        self.interval = (2 * self.interval).min(SAVE_INTERVALS[1]);
        // Even on a slow disk, spend at most a twentieth of the time on saving.
        self.due = Instant::now() + self.interval.max(20 * started.elapsed());
        Ok(())
    }
}

/// The header line that identifies the root. Keys are relative to it, and invalid for any other.
fn subject(root: &Position) -> String {
    format!("{root}\n")
}

fn write(out: &mut dyn Write, subject: &str, tt: &TranspositionTable) -> io::Result<()> {
    let mut file = BufWriter::new(CrcWriter::new(&mut *out));
    write!(file, "{MAGIC}{VERSION}{subject}")?;
    for (key, entry) in tt.entries().filter(|(_, entry)| entry.nodes() >= MIN_NODES) {
        file.write_all(&key.to_le_bytes())?;
        file.write_all(&entry.0.to_le_bytes())?;
    }
    let crc = file.into_inner()?.crc().sum();
    out.write_all(&crc.to_le_bytes())
}

fn read(
    mut file: impl Read,
    len: u64,
    root: &Position,
    tt: &mut TranspositionTable,
) -> Result<(), CheckpointError> {
    let checked_len = len.saturating_sub(CRC_BYTES);
    let mut checked = BufReader::new(CrcReader::new(file.by_ref().take(checked_len)));
    let mut take = |len: usize| {
        let mut bytes = vec![0; len];
        checked.read_exact(&mut bytes).map_or(Vec::new(), |()| bytes)
    };
    let subject = subject(root);
    let [magic, version, found] = [MAGIC, VERSION, &subject].map(|text| take(text.len()));
    if magic != MAGIC.as_bytes() {
        return Err(CheckpointError::Foreign);
    } else if version != VERSION.as_bytes() && version != VERSION_1.as_bytes() {
        return Err(CheckpointError::Version);
    } else if found != subject.as_bytes() {
        return Err(CheckpointError::OtherPosition);
    }
    let is_sound = version == VERSION.as_bytes() || root.rules().rule() != Rule::Renju;

    tt.reserve(2 * (tt.entries().count() as u64 + checked_len / RECORD_BYTES as u64));
    let (mut key, mut entry) = ([0; size_of::<Key>()], [0; size_of::<Entry>()]);
    while checked.read_exact(&mut key).and_then(|()| checked.read_exact(&mut entry)).is_ok() {
        let (key, entry) = (Key::from_le_bytes(key), Entry(u64::from_le_bytes(entry)));
        if is_sound && tt.get(key).is_none_or(|other| other.nodes() < entry.nodes()) {
            tt.put(key, entry);
        }
    }
    let (sum, mut crc) = (checked.get_ref().crc().sum(), [0; CRC_BYTES as usize]);
    file.read_exact(&mut crc)?;
    if sum.to_le_bytes() != crc {
        return Err(CheckpointError::Damaged);
    }
    Ok(())
}
