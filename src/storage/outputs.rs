//! The check that every command makes of its outputs before it does any work.

use std::io::Write;
use std::path::Path;

use super::error::FileError;
use super::kind::FileKind;
use crate::platform::{AtomicFile, files};

/// Refuses an output that cannot be written, or that would overwrite an input, another output, or
/// an existing file of a different kind. Also removes temporary files left by a killed run.
pub fn check_outputs(inputs: &[&Path], outputs: &[(&Path, FileKind)]) -> Result<(), FileError> {
    for (index, &(path, kind)) in outputs.iter().enumerate() {
        let refuse =
            |cause: String| Err(FileError::new(path, format!("{cause}; name another file")));
        if inputs.iter().any(|input| files::is_same(path, input)) {
            return refuse(format!("this is an input, so it cannot be overwritten with {kind}"));
        }
        if let Some((_, other)) =
            outputs[..index].iter().find(|(other, _)| files::is_same(path, other))
        {
            return refuse(format!("{other} and {kind} need separate files"));
        }
        if let Some(found) = FileKind::of(path).filter(|&found| found != kind) {
            return refuse(format!("this is not {kind} but {found}, which would be lost"));
        }
        // A log is appended to and may be a device. It is opened immediately, so it needs no trial
        // write.
        if kind != FileKind::Log {
            // Writing one byte detects a full disk.
            let tried = AtomicFile::create(path).and_then(|mut file| file.write_all(&[0]));
            tried.map_err(|cause| FileError::new(path, cause))?;
        }
    }
    Ok(())
}
