//! Replacing a file whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use same_file::Handle;

use super::files::{ordinary_file, resolve};
use super::lock;

/// How many runs may write to one path at the same time.
const MAX_WRITERS: usize = 256;

/// A temporary file that is renamed over its target when committed, and deleted if dropped.
///
/// Its name follows from the target's and it is locked while in use, so the next writer finds and
/// deletes one that a killed run left behind.
pub struct AtomicFile {
    file: File,
    /// `None` once committed.
    temporary: Option<PathBuf>,
    target: PathBuf,
    permissions: Option<Permissions>,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        if path.to_string_lossy().ends_with(path::is_separator) {
            return Err(io::Error::other("this is a folder, not a file"));
        }
        // Renaming over a link would replace the link, and not the file that it names.
        let target = resolve(path)?;
        let permissions = match ordinary_file(&target) {
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("the file is read-only"));
            }
            Ok(old) => Some(old.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // A hash, since the target's own name may already be as long as a name can be.
        let hash = crc32fast::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
        for slot in 0..MAX_WRITERS {
            let temporary = target.with_file_name(format!(".inarow-{hash:08x}-{slot}.tmp"));
            if let Some(file) = claim(&temporary)? {
                return Ok(Self { file, temporary: Some(temporary), target, permissions });
            }
        }
        Err(io::Error::other("too many runs are writing to this file"))
    }

    /// Replaces the file at `path` with `bytes`.
    pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes)?;
        file.commit()
    }

    pub fn commit(mut self) -> io::Result<()> {
        if let Some(permissions) = self.permissions.take() {
            self.file.set_permissions(permissions)?;
        }
        self.file.sync_all()?;
        self.temporary.iter().try_for_each(|temporary| fs::rename(temporary, &self.target))?;
        self.temporary = None;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            // If this fails, the next writer tries again.
            let _ = fs::remove_file(temporary);
        }
    }
}

/// Creates and locks `path`, in place of any abandoned file. `None` if another writer has it.
fn claim(path: &Path) -> io::Result<Option<File>> {
    if path.is_file()
        && let Ok(Some(abandoned)) = lock::open(File::options().read(true), path)
        && is_at(&abandoned, path)
    {
        // If this fails the name stays taken, and the next one is tried.
        let _ = fs::remove_file(path);
    }
    match lock::open(File::options().write(true).create_new(true), path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
        file => Ok(file?.filter(|file| is_at(file, path))),
    }
}

/// Another writer may have replaced the file before we locked it.
fn is_at(file: &File, path: &Path) -> bool {
    let is_same =
        || io::Result::Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?);
    is_same().unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_live_writer_keeps_its_temporary_file_and_an_abandoned_one_is_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let (path, count) = (folder.path().join("a"), || folder.path().read_dir().unwrap().count());
        let mut slow = AtomicFile::create(&path).unwrap();
        slow.write_all(b"slow").unwrap();
        AtomicFile::replace(&path, b"quick").unwrap();
        slow.commit().unwrap();
        assert_eq!((fs::read(&path).unwrap(), count()), (b"slow".to_vec(), 1));

        AtomicFile::create(&path).unwrap().temporary = None;
        assert_eq!(count(), 2);
        AtomicFile::replace(&path, b"next").unwrap();
        assert_eq!((fs::read(&path).unwrap(), count()), (b"next".to_vec(), 1));
    }
}
