//! Append-only files, from which a killed run resumes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result};

use crate::platform::lock;

/// Opens or creates the file, locked for one writer. `scan` reads it and returns the length of its
/// complete records; anything after that is truncated.
pub fn open(path: &Path, scan: impl FnOnce(&File) -> Result<u64>) -> Result<File> {
    let mut file = lock::open(File::options().read(true).write(true).create(true), path)?
        .context("another run is writing to this file; give each run its own")?;
    let whole = scan(&file)?;
    file.set_len(whole)?;
    file.seek(SeekFrom::Start(whole))?;
    Ok(file)
}

/// The last byte of the file. The cursor must be at the end, and is left there.
pub fn last_byte(file: &mut File) -> io::Result<Option<u8>> {
    if file.stream_position()? == 0 {
        return Ok(None);
    }
    let mut byte = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte)?;
    Ok(Some(byte[0]))
}
