//! File locks that exclude other writers but not readers.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Opens a file and locks it until it is closed. `None` if another writer holds the lock.
#[cfg(not(windows))]
pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    // Some network file systems do not support locks; there the file is used unlocked.
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// A Windows lock would also exclude readers, so the file is opened without write sharing instead.
#[cfg(windows)]
pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    /// Renaming needs this too.
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    match options.write(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        file => file.map(Some),
    }
}
