//! The description of a format: how to read and write it, and what it can hold.

use std::collections::HashMap;
use std::ops::Range;

use crate::game::{OpeningRule, Rule, Rules};
use crate::record::contents::{Record, Selection};
use crate::record::diagnostics::{FormatLimit, Note};
use crate::record::parsed::{ParsedGame, Result};
use crate::record::result::GameResult;
use crate::record::tree::GameTree;

/// More games than this in one file are an error. Their locations take 240 MB.
pub const MAX_GAMES: usize = 10_000_000;

/// One format. Start from [`Codec::BASIC`], and override what the format can do beyond that.
pub struct Codec {
    pub extension: &'static str,
    pub is_binary: bool,
    /// Whether one file can hold several games.
    pub holds_many: bool,
    /// Finds the games in a text file.
    pub split: for<'a> fn(&'a str, Selection) -> Result<'a, Split>,
    pub read: for<'a> fn(Input<'a>) -> Result<'a, ParsedGame<'a>>,
    /// Starts a file. The argument says whether more than one game may be added.
    pub writer: fn(bool) -> Box<dyn Writer>,
    /// Games with these features are refused, since they would load as a different game.
    pub refuses: &'static [FormatLimit],

    // The rest says what survives a round trip. `Record::omissions` reports everything else.
    pub holds_name: fn(&str) -> bool,
    pub holds_comment: fn(&str) -> bool,
    pub holds_property: fn(PropertyValue) -> bool,
    pub holds_rules: fn(Rules) -> bool,
    pub holds_opening: fn(OpeningRule) -> bool,
    pub holds_lines: fn(&GameTree) -> bool,
    /// Whether it says how a game was won.
    pub holds_ending: bool,
    /// The result that the written file shows.
    pub result: fn(&Record, &GameTree) -> Option<GameResult>,
}

impl Codec {
    /// A text format for the moves of one game of five in a row.
    pub const BASIC: Self = Self {
        extension: "",
        is_binary: false,
        holds_many: false,
        split: |text, _| Ok(Split::new(std::iter::once(0..text.len()), None)),
        read: |_| unreachable!("every format has its own reader"),
        writer: |_| unreachable!("every format has its own writer"),
        refuses: &[FormatLimit::Setup, FormatLimit::K, FormatLimit::Pass],
        holds_name: |_| false,
        holds_comment: |_| false,
        holds_property: |_| false,
        holds_rules: |rules| rules.rule() == Rule::Freestyle,
        holds_opening: |_| false,
        holds_lines: |tree| !tree.has_other_lines(),
        holds_ending: false,
        result: |record, tree| record.game.outcome().filter(|_| tree.is_at_end()).map(Into::into),
    };
}

/// Names that the games of a file share, by table and id.
pub type Tables = HashMap<(&'static str, String), String>;

/// The games found in a file.
pub struct Split {
    /// The byte range of each game. It stops one past [`MAX_GAMES`].
    pub games: Vec<Range<usize>>,
    /// A note that applies to every game.
    pub note: Option<Note>,
    pub tables: Tables,
}

impl Split {
    pub fn new(games: impl IntoIterator<Item = Range<usize>>, note: Option<Note>) -> Self {
        Self { games: games.into_iter().take(MAX_GAMES + 1).collect(), note, tables: Tables::new() }
    }
}

/// One game for a reader.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub bytes: &'a [u8],
    /// The decoded `bytes`. Empty in a binary format.
    pub text: &'a str,
    pub tables: &'a Tables,
    pub selection: Selection,
}

/// One value of an SGF property in a record's tree.
#[derive(Clone, Copy)]
pub struct PropertyValue<'a> {
    pub name: &'a str,
    pub value: &'a str,
    /// Whether this is the property's first value.
    pub is_first: bool,
    pub is_in_root: bool,
}

/// Writes one file. A plain function from a record to its bytes is a `Writer` too.
pub trait Writer {
    /// Returns the file's next bytes. `tree` is the record's tree at its current position.
    fn add(&mut self, record: &Record, tree: &GameTree) -> Vec<u8>;

    /// Returns the file's last bytes.
    fn finish(&self) -> Vec<u8> {
        Vec::new()
    }
}

impl<T: Into<Vec<u8>>, F: FnMut(&Record, &GameTree) -> T> Writer for F {
    fn add(&mut self, record: &Record, tree: &GameTree) -> Vec<u8> {
        self(record, tree).into()
    }
}
