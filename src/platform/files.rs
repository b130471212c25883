//! Reading and writing users' files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

#[cfg(not(unix))]
use same_file::is_same_file;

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

/// Opens neither, as closing a file takes from this process all the locks that SQLite holds on it.
#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    let (one, other) = (fs::metadata(one)?, fs::metadata(other)?);
    Ok((one.dev(), one.ino()) == (other.dev(), other.ino()))
}

/// The absolute path without links, of a file that need not exist yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|missing| {
        let path = path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(missing)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

/// Reading a pipe or a device might never end, and replacing one would do harm.
pub fn ordinary_file(path: &Path) -> io::Result<fs::Metadata> {
    match fs::metadata(path)? {
        metadata if metadata.is_file() => Ok(metadata),
        metadata if metadata.is_dir() => Err(io::Error::other("this is a folder, not a file")),
        _ => Err(io::Error::other("this is not an ordinary file")),
    }
}
