//! Opening a certificate as a strategy, with its index in a file beside it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use super::outputs::{FileError, FileKind};
use crate::certificate::{CertificateError, Progress};
use crate::platform::memory::ensure_room;
use crate::platform::{AtomicFile, files};
use crate::strategy::Strategy;
use crate::verify::Rejection;

impl Strategy {
    /// Like [`new`](Self::new), for the certificate at `path`. The result of the check is kept
    /// beside it, with `.index` added to its name, so that only the first call is slow.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Rejection> {
        open(path.as_ref(), &|_| true)
    }
}

/// Like [`Strategy::open`], but reports its `progress`.
pub fn open_strategy(path: &Path, progress: Progress) -> Result<Strategy, FileError> {
    open(path, progress).map_err(|cause| FileError::new(path, cause))
}

fn open(path: &Path, progress: Progress) -> Result<Strategy, Rejection> {
    let certificate = files::open(path).map_err(CertificateError::Io)?;
    let mut name = path.as_os_str().to_owned();
    name.push(".index");
    let index = Path::new(&name);
    // The index only saves time, so failing to read or write it is no reason not to play.
    let stored = read_index(index).unwrap_or_default();
    let copy = copy_number(&certificate).map_err(CertificateError::Io)?;
    let (strategy, is_stored) = Strategy::with_index(certificate, copy, stored, progress)?;
    if !is_stored {
        let _ = write_index(&strategy, index);
    }
    Ok(strategy.with_path(path))
}

/// The times at which `file` was created and last written, as one number. Whoever sends a
/// certificate cannot foresee the first, where the file system keeps it.
fn copy_number(file: &File) -> io::Result<u128> {
    let metadata = file.metadata()?;
    let nanoseconds =
        |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    Ok(metadata.created().map_or(0, nanoseconds) << 64 ^ nanoseconds(metadata.modified()?))
}

/// Empty unless the file is an index.
fn read_index(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if FileKind::of(path) == Some(FileKind::Index) {
        let mut file = files::open(path)?;
        let len = usize::try_from(file.metadata()?.len()).map_err(io::Error::other)?;
        ensure_room(len).map_err(io::Error::other)?;
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Replaces nothing but an index: the user did not name this file, and may have another use for it.
fn write_index(strategy: &Strategy, path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok() && FileKind::of(path) != Some(FileKind::Index) {
        return Err(ErrorKind::AlreadyExists.into());
    }
    let mut file = AtomicFile::create(path)?;
    strategy.write_index(&mut file)?;
    file.commit()
}
