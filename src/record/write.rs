//! From records to bytes.

use super::contents::Record;
use super::error::FormatLimit;
use super::format::{Omission, RecordFormat};
use super::{move_string, playok, psq, renlib, rif, sgf, yixin};
use crate::game::notation::coords::Coords;
use crate::game::{OpeningRule, Rule, Rules};
use crate::platform::files::MAX_MEGABYTES;

/// A file that is written a game at a time. Only a format that holds many may be given a second.
pub struct RecordWriter {
    format: RecordFormat,
    bytes: Vec<u8>,
    database: rif::Database,
}

impl RecordWriter {
    pub fn new(format: RecordFormat) -> Self {
        Self { format, bytes: Vec::new(), database: rif::Database::default() }
    }

    pub fn add(&mut self, record: &Record) -> Result<(), FormatLimit> {
        let (Record { game, names, .. }, tree) = (record, &record.current_tree());
        self.format.check(game)?;
        if self.format == RecordFormat::PlayOk && !self.bytes.is_empty() {
            self.bytes.push(b'\n');
        }
        self.bytes.extend(match self.format {
            RecordFormat::Sgf => sgf::write(game, names, tree).into_bytes(),
            RecordFormat::Psq => psq::write(game, names).into_bytes(),
            RecordFormat::MoveString => move_string::write(game, Coords::Names).into_bytes(),
            RecordFormat::ChessMoveString => {
                move_string::write(game, Coords::Chess { rows: game.rules().rows() }).into_bytes()
            }
            RecordFormat::RenLib => renlib::write(tree),
            RecordFormat::PlayOk => playok::write(game, names, tree).into_bytes(),
            RecordFormat::Sav => yixin::write_sav(game).into_bytes(),
            RecordFormat::Pos => yixin::write_pos(game),
            RecordFormat::Rif => {
                self.database.add(game, names, tree);
                Vec::new()
            }
        });
        Ok(())
    }

    pub fn finish(self) -> Vec<u8> {
        if self.format == RecordFormat::Rif {
            self.database.text().into_bytes()
        } else {
            self.bytes
        }
    }
}

impl Record {
    /// The bytes of a file in `format`, which [`from_bytes`](Self::from_bytes) reads again.
    pub fn to_bytes(&self, format: RecordFormat) -> Result<Vec<u8>, FormatLimit> {
        let mut writer = RecordWriter::new(format);
        let has_too_many_nodes = format == RecordFormat::Sgf && self.tree.len() > sgf::MAX_NODES;
        let bytes = if has_too_many_nodes {
            Err(FormatLimit::TooLarge)
        } else {
            writer.add(self).map(|()| writer.finish())
        }?;
        if bytes.len() as u64 > MAX_MEGABYTES << 20 {
            Err(FormatLimit::TooLarge)
        } else {
            Ok(bytes)
        }
    }

    /// What [`to_bytes`](Self::to_bytes) leaves out in `format`.
    pub fn omissions(&self, format: RecordFormat) -> Vec<Omission> {
        use RecordFormat::*;

        let (tree, rules) = (self.current_tree(), self.game.rules());
        // The properties that it holds, and whether it loads as a game of these rules.
        let (held, holds_rule) = match format {
            Sgf => return Vec::new(),
            Psq => (&[][..], true),
            Rif => (rif::HELD, true),
            PlayOk => (playok::HELD, rules.rule() == Rule::Standard),
            RenLib => (renlib::HELD, rules.rule() == Rule::Freestyle),
            Sav | Pos => (&[][..], rules.rule() == Rule::Freestyle),
            MoveString | ChessMoveString => (&[][..], rules == Rules::gomoku(Rule::Freestyle)),
        };
        let holds_name =
            |name: &String| matches!(format, PlayOk | Rif) || format == Psq && psq::can_hold(name);
        let holds_opening = |rule| format == PlayOk && rule == OpeningRule::Swap2;
        let found = [
            (!self.names.iter().flatten().all(holds_name), Omission::Names),
            (
                if format == RenLib { renlib::drops_lines(&tree) } else { tree.has_other_lines() },
                Omission::Variations,
            ),
            (
                format != RenLib && tree.kept().any(|node| !node.comment().is_empty()),
                Omission::Comments,
            ),
            (
                tree.kept().any(|node| sgf::has_tags(node.properties(), &self.game, held)),
                Omission::Properties,
            ),
            (!holds_rule, Omission::Rule),
            (!self.game.opening_rule().is_none_or(holds_opening), Omission::Opening),
        ];
        found.into_iter().filter_map(|(is_found, omission)| is_found.then_some(omission)).collect()
    }
}
