//! `inarow convert`: the games of one record file in another format.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::output::warn;
use crate::platform::{AtomicFile, files};
use crate::protocol::native::reply::{Reply, Value};
use crate::record::{
    FormatLimit, Omission, Record, RecordError, RecordFormat, RecordWriter, Selection,
};
use crate::storage::{self, FileError, FileKind};

/// What a conversion did.
#[derive(Default)]
pub struct Conversion {
    written: usize,
    /// The games that could not be read or written, each of which was named on stderr.
    pub skipped: usize,
    omissions: BTreeSet<Omission>,
}

impl Conversion {
    /// Converts the game that `selection` picks, or else as many as `format` holds. With none to
    /// write, it writes nothing.
    pub fn run(
        input: &Path,
        output: &Path,
        format: RecordFormat,
        selection: Selection,
    ) -> Result<Self> {
        storage::check_outputs(&[input], &[(output, FileKind::Record)])?;
        let bytes = files::read(input).map_err(|cause| FileError::new(input, cause))?;
        let (mut done, mut writer) = (Self::default(), RecordWriter::new(format));
        let mut add = |record: Result<Record, _>| {
            let number = selection.game.unwrap_or(done.written + done.skipped + 1);
            let advised = |error: RecordError| match error.playable_moves {
                Some(moves) => {
                    format!("{error}; --number {number} --moves {moves} takes the game up to it")
                }
                None => error.to_string(),
            };
            let added = record.map_err(advised).and_then(|record| {
                writer.add(&record).map(|()| record).map_err(FormatLimit::with_advice)
            });
            match added {
                Ok(record) => {
                    let drops_games =
                        record.has_next && !format.holds_many() && selection.game.is_none();
                    done.omissions.extend(
                        record
                            .omissions(format)
                            .into_iter()
                            .chain(drops_games.then_some(Omission::Games)),
                    );
                    done.written += 1;
                }
                Err(cause) => {
                    warn(format_args!("{}: game {number}: {cause}", input.display()));
                    done.skipped += 1;
                }
            }
            format.holds_many()
        };
        match selection.game {
            Some(_) => _ = add(Record::from_bytes(&bytes, selection)),
            None => Record::each_from_bytes(&bytes, selection, add)
                .map_err(|cause| FileError::new(input, cause))?,
        }
        anyhow::ensure!(done.written > 0, "{} was not written", output.display());
        AtomicFile::replace(output, &writer.finish())
            .map_err(|cause| FileError::new(output, cause))?;
        Ok(done)
    }

    pub fn reply(&self) -> Reply {
        let omitted = (!self.omissions.is_empty())
            .then(|| Value::list(self.omissions.iter().map(Value::text)));
        Reply::default().with("games", self.written).with_some("omitted", omitted)
    }
}
