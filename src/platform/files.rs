//! Reading users' files with a size limit, and replacing them atomically.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};

use same_file::Handle;
#[cfg(not(unix))]
use same_file::is_same_file;

use super::lock;
use super::memory::ensure_room;

pub const MAX_MEGABYTES: u64 = 64;
const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

/// The bytes of an ordinary file of at most 64 MB.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_to_end(open(path)?)
}

/// The bytes of a file or a pipe of at most 64 MB.
pub fn read_to_end(file: File) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("the file is larger than {MAX_MEGABYTES} MB"));
    let len = Some(file.metadata()?.len()).filter(|&len| len <= MAX_BYTES).ok_or_else(too_large)?;
    ensure_room(len as usize).map_err(io::Error::other)?;
    let mut bytes = Vec::with_capacity(len as usize);
    // A pipe has no length to check beforehand.
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Opens an ordinary file of any size.
pub fn open(path: &Path) -> io::Result<File> {
    ordinary_file(path)?;
    File::open(path)
}

/// Whether two paths name one ordinary file, now or once it is created.
pub fn is_same(one: &Path, other: &Path) -> bool {
    if one.is_file() && other.is_file() {
        return is_same_file(one, other).unwrap_or(false);
    }
    // Windows ignores the case of names.
    let folded = |path: PathBuf| match cfg!(windows) {
        true => path.to_string_lossy().to_lowercase().into(),
        false => path,
    };
    let [first, second] = [one, other].map(|path| resolve(path).ok().map(folded));
    !one.exists() && first.is_some() && first == second
}

/// Compares inodes without opening the files: closing a file would release every lock that SQLite
/// holds on it in this process.
#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    let (one, other) = (fs::metadata(one)?, fs::metadata(other)?);
    Ok((one.dev(), one.ino()) == (other.dev(), other.ino()))
}

/// The absolute path with symbolic links resolved. The file need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|missing| {
        let path = path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(missing)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

/// The metadata of `path`, or an error unless it is an ordinary file. Reading a pipe or a device
/// might never end, and replacing one would do harm.
pub fn ordinary_file(path: &Path) -> io::Result<fs::Metadata> {
    match fs::metadata(path)? {
        metadata if metadata.is_file() => Ok(metadata),
        metadata if metadata.is_dir() => Err(io::Error::other("this is a folder, not a file")),
        _ => Err(io::Error::other("this is not an ordinary file")),
    }
}

/// The maximum number of processes that may write to one path at the same time.
const MAX_WRITERS: usize = 256;

/// A temporary file that is renamed over its target when committed, and deleted if dropped.
///
/// Its name is derived from the target's, and it is locked while in use. That lets the next writer
/// find and delete a file that a killed process left behind.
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
        // Renaming over a symbolic link would replace the link instead of its target.
        let target = resolve(path)?;
        let permissions = match ordinary_file(&target) {
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("the file is read-only"));
            }
            Ok(old) => Some(old.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // Use a hash, because the target's name may already have the maximum length.
        let hash = crc32fast::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
        for slot in 0..MAX_WRITERS {
            let temporary = target.with_file_name(format!(".inarow-{hash:08x}-{slot}.tmp"));
            if let Some(file) = claim(&temporary)? {
                return Ok(Self { file, temporary: Some(temporary), target, permissions });
            }
        }
        Err(io::Error::other("too many processes are writing to this file"))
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

/// Creates and locks `path`, replacing any abandoned file. `None` if another writer holds it.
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

/// Whether `file` is still the file at `path`. Another writer may have replaced it before we got
/// the lock.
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
