//! Writing records, and reporting what a format leaves out.

use std::slice;

use super::contents::Record;
use super::diagnostics::FormatLimit;
use super::format::{Omission, RecordFormat};
use super::formats::codec::{PropertyValue, Writer};
use super::formats::{renlib, sgf};
use super::tree::Node;
use super::{parsed, properties};
use crate::platform::files::MAX_MEGABYTES;

/// Writes a file one game at a time. Add a second game only if the format holds many.
pub struct RecordWriter {
    format: RecordFormat,
    writer: Box<dyn Writer>,
}

impl RecordWriter {
    /// `has_many` says whether more than one game may be added.
    pub fn new(format: RecordFormat, has_many: bool) -> Self {
        Self { format, writer: (format.codec().writer)(has_many) }
    }

    /// Returns the file's next bytes.
    pub fn add(&mut self, record: &Record) -> Result<Vec<u8>, FormatLimit> {
        self.format.check(&record.game)?;
        Ok(self.writer.add(record, &record.current_tree()))
    }

    /// Returns the file's last bytes.
    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }
}

/// A file of all the `records`, unless it could not be read again.
pub fn to_bytes(records: &[Record], format: RecordFormat) -> Result<Vec<u8>, FormatLimit> {
    let (mut writer, mut bytes) = (RecordWriter::new(format, records.len() > 1), Vec::new());
    for record in records {
        record.check_node_count(format)?;
        bytes.extend(writer.add(record)?);
    }
    bytes.extend(writer.finish());
    within_limit(bytes)
}

/// Refuses a file that would be too large to read.
pub fn within_limit(bytes: Vec<u8>) -> Result<Vec<u8>, FormatLimit> {
    if bytes.len() as u64 > MAX_MEGABYTES << 20 { Err(FormatLimit::TooLarge) } else { Ok(bytes) }
}

impl Record {
    /// Writes this game alone as a file in `format`, which [`from_bytes`](Self::from_bytes) can
    /// read. To keep the other games of a file, use
    /// [`Collection::with_game`](crate::Collection::with_game).
    pub fn to_bytes(&self, format: RecordFormat) -> Result<Vec<u8>, FormatLimit> {
        to_bytes(slice::from_ref(self), format)
    }

    pub(super) fn check_node_count(&self, format: RecordFormat) -> Result<(), FormatLimit> {
        let is_over = format == RecordFormat::Sgf && self.tree.len() > sgf::MAX_NODES;
        if is_over { Err(FormatLimit::TooLarge) } else { Ok(()) }
    }

    /// What [`to_bytes`](Self::to_bytes) leaves out in `format`.
    pub fn omissions(&self, format: RecordFormat) -> Vec<Omission> {
        let (codec, tree, rules) = (format.codec(), &*self.current_tree(), self.game.rules());
        // Only SGF can store a name with line breaks or surrounding spaces.
        let holds_name = |name: &String| {
            (format == RecordFormat::Sgf || parsed::name(name).as_ref() == Some(name))
                && (codec.holds_name)(name)
        };
        let holds_comment = |text: &str| text.is_empty() || (codec.holds_comment)(text);
        let holds_properties = |(place, node): (usize, &Node)| {
            properties::extra_values(node.properties(), rules.rule()).all(|(name, value, index)| {
                let (is_first, is_in_root) = (index == 0, place == 0);
                (codec.holds_property)(PropertyValue {
                    name: &name,
                    value: &value,
                    is_first,
                    is_in_root,
                })
            })
        };
        let result = (codec.result)(self, tree);
        let holds_outcome =
            self.result.is_none_or(|stated| result.is_some_and(|it| it.outcome == stated.outcome));
        let ending = result.filter(|_| codec.holds_ending).and_then(|it| it.ending_off_board());
        let holds_ending =
            self.result.and_then(|it| it.ending_off_board()).is_none_or(|it| Some(it) == ending);
        let holds_encoding = format != RecordFormat::RenLib || renlib::fits(tree, self.encoding);

        let held = [
            (Omission::Names, self.names.iter().flatten().all(holds_name)),
            (Omission::Variations, (codec.holds_lines)(tree)),
            (Omission::Comments, tree.kept().all(|node| holds_comment(node.comment()))),
            (Omission::Properties, tree.kept().enumerate().all(holds_properties)),
            (Omission::Rule, (codec.holds_rules)(rules)),
            (Omission::Opening, self.game.opening_rule().is_none_or(codec.holds_opening)),
            (Omission::Result, holds_outcome),
            // A lost result implies a lost ending.
            (Omission::Ending, holds_ending || !holds_outcome),
            (Omission::Encoding, holds_encoding),
        ];
        held.into_iter().filter(|&(_, is_held)| !is_held).map(|(omission, _)| omission).collect()
    }
}
