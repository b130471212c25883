//! The table in a file, from which a long run goes on after a kill; `docs/solver.md` has the format.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use flate2::{CrcReader, CrcWriter};

use super::Error;
use super::key::Key;
use super::table::{Entry, Table};
use crate::files::{self, Draft};
use crate::game::{Position, notation};

const MAGIC: &str = "inarow checkpoint ";
const VERSION: &str = "1\n";
const RECORD_BYTES: usize = size_of::<Key>() + size_of::<Entry>();
const SEAL_BYTES: u64 = 4;
/// Entries that were less work are quicker to find again than to save.
const LEAST_NODES: u64 = 16;
/// The wait between two saves doubles from the first of these to the second.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];

pub struct Checkpoint {
    path: PathBuf,
    /// Names the position, since keys mean nothing apart from it.
    subject: String,
    pause: Duration,
    due: Instant,
}

impl Checkpoint {
    /// Fills `table` from the file, if there is one.
    pub fn open(path: &Path, root: &Position, table: &mut Table) -> Result<Self, Error> {
        let (game, board) = (root.rules().arguments(), notation::diagram(root));
        let subject = format!("{game} {board} {}\n", root.turn());
        let (pause, due) = (PAUSES[0], Instant::now() + PAUSES[0]);
        let checkpoint = Self { path: path.to_owned(), subject, pause, due };
        match files::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            file => file.and_then(|file| checkpoint.read(file, table)).map_err(Error::at(path))?,
        }
        // A folder that cannot be written to shows now, and not after hours.
        Draft::new(path).map_err(Error::at(path))?;
        Ok(checkpoint)
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub fn save(&mut self, table: &Table) -> Result<(), Error> {
        let started = Instant::now();
        self.write(table).map_err(Error::at(&self.path))?;
        self.pause = (2 * self.pause).min(PAUSES[1]);
        // A slow disk takes a twentieth of the time at most.
        self.due = Instant::now() + self.pause.max(20 * started.elapsed());
        Ok(())
    }

    fn write(&self, table: &Table) -> io::Result<()> {
        let mut draft = Draft::new(&self.path)?;
        let mut file = BufWriter::new(CrcWriter::new(draft.file()));
        write!(file, "{MAGIC}{VERSION}{}", self.subject)?;
        let lasts = |entry: Entry| entry.nodes() >= LEAST_NODES && entry.data() != Entry::WRITTEN;
        for (key, entry) in table.entries().filter(|&(_, entry)| lasts(entry)) {
            file.write_all(&key.to_le_bytes())?;
            file.write_all(&entry.0.to_le_bytes())?;
        }
        let seal = file.into_inner()?.crc().sum();
        draft.file().write_all(&seal.to_le_bytes())?;
        draft.commit()
    }

    fn read(&self, mut file: impl Read + Seek, table: &mut Table) -> io::Result<()> {
        let refuse = |cause: &str| Err(io::Error::other(cause));
        let sealed_len = file.seek(io::SeekFrom::End(0))?.saturating_sub(SEAL_BYTES);
        file.rewind()?;
        let mut sealed = BufReader::new(CrcReader::new(file.by_ref().take(sealed_len)));
        let mut starts_with = |text: &str| {
            let mut bytes = vec![0; text.len()];
            sealed.read_exact(&mut bytes).is_ok() && bytes == text.as_bytes()
        };
        if !starts_with(MAGIC) {
            return refuse("this is not a checkpoint; name a new file");
        } else if !starts_with(VERSION) {
            return refuse("this checkpoint is of a version that this inarow does not know");
        } else if !starts_with(&self.subject) {
            return refuse("this checkpoint is of another position; name a new file");
        }

        table.make_room(2 * sealed_len / RECORD_BYTES as u64);
        let (mut key, mut entry) = ([0; size_of::<Key>()], [0; size_of::<Entry>()]);
        while sealed.read_exact(&mut key).and_then(|()| sealed.read_exact(&mut entry)).is_ok() {
            table.put(Key::from_le_bytes(key), Entry(u64::from_le_bytes(entry)));
        }
        let (sum, mut seal) = (sealed.get_ref().crc().sum(), [0; SEAL_BYTES as usize]);
        file.read_exact(&mut seal)?;
        if sum.to_le_bytes() != seal {
            return refuse("this checkpoint is damaged; delete it to start again");
        }
        Ok(())
    }
}
