//! Writing records, and reporting what a format leaves out.

use super::contents::Record;
use super::encoding::TextEncoding;
use super::error::FormatLimit;
use super::format::{Omission, RecordFormat};
use super::tree::GameTree;
use super::{move_string, parsed, pgn, psq, renlib, rif, sgf, yixin};
use crate::game::notation::coords::Coords;
use crate::game::{OpeningRule, Rule, Rules};
use crate::platform::files::MAX_MEGABYTES;

/// Writes a file one game at a time. Add a second game only if the format holds many.
pub struct RecordWriter {
    format: RecordFormat,
    has_many: bool,
    /// Whether a game has been written; or for move strings, one by which a reader knows that each line is a game.
    has_begun: bool,
    database: rif::Database,
}

impl RecordWriter {
    /// `has_many` says whether more than one game may be added.
    pub fn new(format: RecordFormat, has_many: bool) -> Self {
        Self { format, has_many, has_begun: false, database: rif::Database::default() }
    }

    /// Returns the file's next bytes.
    pub fn add(&mut self, record: &Record) -> Result<Vec<u8>, FormatLimit> {
        let (game, tree) = (&record.game, &record.current_tree());
        self.format.check(game)?;
        Ok(match self.format {
            RecordFormat::Sgf => sgf::write(record, tree, Some(TextEncoding::UTF_8)).into(),
            RecordFormat::Psq => psq::write(record, tree).into(),
            RecordFormat::MoveString => self.line(move_string::write(game, Coords::Names)),
            RecordFormat::ChessMoveString => {
                self.line(move_string::write(game, Coords::Chess { rows: game.rules().rows() }))
            }
            RecordFormat::RenLib => renlib::write(tree, record.encoding),
            RecordFormat::PlayOk => {
                let gap = if std::mem::replace(&mut self.has_begun, true) { "\n" } else { "" };
                (gap.to_owned() + &pgn::write(record, tree)).into()
            }
            RecordFormat::Sav => yixin::write_sav(game).into(),
            RecordFormat::Pos => yixin::write_pos(game),
            RecordFormat::Rif => {
                self.database.add(record, tree);
                Vec::new()
            }
        })
    }

    /// Returns the file's last bytes.
    pub fn finish(self) -> Vec<u8> {
        if self.format == RecordFormat::Rif { self.database.text().into() } else { Vec::new() }
    }

    /// Among many, `*` ends a game that is empty, or could be taken for the start of the next.
    fn line(&mut self, moves: String) -> Vec<u8> {
        self.has_begun |= move_string::runs_together(&moves);
        let needs_end = self.has_many && (moves.is_empty() || !self.has_begun);
        (moves + if needs_end { " *\n" } else { "\n" }).trim_start_matches(' ').into()
    }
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
        self.check_node_count(format)?;
        let mut writer = RecordWriter::new(format, false);
        let mut bytes = writer.add(self)?;
        bytes.extend(writer.finish());
        within_limit(bytes)
    }

    pub(super) fn check_node_count(&self, format: RecordFormat) -> Result<(), FormatLimit> {
        let is_over = format == RecordFormat::Sgf && self.tree.len() > sgf::MAX_NODES;
        if is_over { Err(FormatLimit::TooLarge) } else { Ok(()) }
    }

    /// What [`to_bytes`](Self::to_bytes) leaves out in `format`.
    pub fn omissions(&self, format: RecordFormat) -> Vec<Omission> {
        use RecordFormat::*;

        let (tree, rules) = (&*self.current_tree(), self.game.rules());
        let holds_name = |name: &String| {
            parsed::name(name).as_ref() == Some(name)
                && match format {
                    PlayOk => pgn::can_hold_name(name),
                    Psq => psq::can_hold_name(name),
                    _ => format == Rif,
                }
        };
        let holds_comment =
            |text: &str| text.is_empty() || format == RenLib && renlib::can_hold_comment(text);
        // Whether it loads as a game of these rules.
        let holds_rule = match format {
            Sgf | Psq | Rif => true,
            PlayOk => rules.rule() == Rule::Standard,
            RenLib | Sav | Pos => rules.rule() == Rule::Freestyle,
            MoveString | ChessMoveString => rules == Rules::gomoku(Rule::Freestyle),
        };
        let holds_opening = |rule| format == PlayOk && rule == OpeningRule::Swap2;
        let result = match format {
            Sgf => self.result_of_main_line(tree),
            PlayOk | Rif => self.result_of_line(tree),
            _ => self.game.outcome().filter(|_| tree.is_at_end()).map(Into::into),
        };
        let keeps_outcome =
            self.result.is_none_or(|stated| result.is_some_and(|it| it.outcome == stated.outcome));
        let ending =
            result.filter(|_| matches!(format, Sgf | PlayOk)).and_then(|it| it.ending_off_board());
        let keeps_ending =
            self.result.and_then(|it| it.ending_off_board()).is_none_or(|it| Some(it) == ending);

        let mut omissions = Vec::new();
        let mut omit = |is_lost: bool, omission| omissions.extend(is_lost.then_some(omission));
        if format != Sgf {
            omit(!self.names.iter().flatten().all(holds_name), Omission::Names);
            omit(
                if format == RenLib { renlib::drops_lines(tree) } else { tree.has_other_lines() },
                Omission::Variations,
            );
            omit(!tree.kept().all(|node| holds_comment(node.comment())), Omission::Comments);
            omit(self.has_unheld_properties(tree, format), Omission::Properties);
            omit(!holds_rule, Omission::Rule);
            omit(!self.game.opening_rule().is_none_or(holds_opening), Omission::Opening);
        }
        omit(!keeps_outcome, Omission::Result);
        omit(keeps_outcome && !keeps_ending, Omission::Ending);
        omit(format == RenLib && !renlib::fits(tree, self.encoding), Omission::Encoding);
        omissions
    }

    fn has_unheld_properties(&self, tree: &GameTree, format: RecordFormat) -> bool {
        let holds = |is_root: bool, name: &str, value: &str, index: usize| match format {
            RecordFormat::PlayOk => is_root && pgn::can_hold(name, value, index),
            RecordFormat::Rif => is_root && index == 0 && rif::can_hold(name, value),
            RecordFormat::Psq => !is_root && index == 0 && psq::can_hold(name, value),
            RecordFormat::RenLib => renlib::can_hold(name, value),
            _ => false,
        };
        tree.kept().enumerate().any(|(place, node)| {
            sgf::extra_values(node.properties(), self.game.rules().rule())
                .any(|(name, value, index)| !holds(place == 0, &name, &value, index))
        })
    }
}
