//! Reading and writing users' files.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use tempfile::NamedTempFile;

const MAX_MEGABYTES: u64 = 64;
const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

/// The bytes of a file that is small enough to hold.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if ordinary_file(path)?.len() > MAX_BYTES {
        return Err(io::Error::other(format!("the file is larger than {MAX_MEGABYTES} MB")));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The bytes of a text file, without any byte-order mark, and in UTF-8 if it had one.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = read_bytes(path)?;
    Ok(match Encoding::for_bom(&bytes) {
        None => bytes,
        Some((encoding, mark)) if encoding == UTF_8 => bytes.split_off(mark),
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned().into_bytes(),
    })
}

/// Opens a file of any size, to be read in parts.
pub fn open(path: &Path) -> io::Result<File> {
    ordinary_file(path)?;
    File::open(path)
}

/// Replaces the file whole, or leaves it as it was.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.file().write_all(bytes)?;
    draft.commit()
}

/// A file in the making. It takes the place of its path when committed, and vanishes if dropped.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
    permissions: Option<Permissions>,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Self> {
        // Renaming over a link would replace the link, and not the file that it names.
        let path = fs::canonicalize(path).or_else(|_| path::absolute(path))?;
        let permissions = match ordinary_file(&path) {
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("the file is read-only"));
            }
            Ok(old) => Some(old.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // Made by hand, it gets the permissions of any new file and not those of a private one.
        let file = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(&path), |draft| File::create_new(draft))?;
        Ok(Self { file, path, permissions })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn commit(self) -> io::Result<()> {
        if let Some(permissions) = self.permissions {
            self.file.as_file().set_permissions(permissions)?;
        }
        self.file.as_file().sync_all()?;
        self.file.persist(&self.path)?;
        Ok(())
    }
}

/// The lines of `text`, each with its ending: LF, CRLF or CR.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match text.iter().position(|byte| b"\r\n".contains(byte)) {
            Some(end) if text[end..].starts_with(b"\r\n") => end + 2,
            Some(end) => end + 1,
            None => text.len(),
        };
        text.split_off(..length).filter(|line| !line.is_empty())
    })
}

/// Reading a pipe or a device might never end, and replacing one would do harm.
fn ordinary_file(path: &Path) -> io::Result<fs::Metadata> {
    match fs::metadata(path)? {
        metadata if metadata.is_file() => Ok(metadata),
        metadata if metadata.is_dir() => Err(io::Error::other("this is a folder, not a file")),
        _ => Err(io::Error::other("this is not an ordinary file")),
    }
}
