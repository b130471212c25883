//! Games as the bytes of `.psq`, SGF and move string files.

mod encoding;
mod error;
mod match_results;
mod move_string;
mod parsed;
mod psq;
mod sgf;
mod tree;

use std::borrow::Cow;
use std::fmt;

use nom::Offset;

pub use self::error::{FormatLimit, RecordError, RecordErrorKind};
pub use self::parsed::Names;
use self::parsed::{ParseError, ParsedGame};
pub use self::tree::GameTree;
use crate::game::{Game, Move, Rule, Rules};
use crate::text;

/// A game and its players, as a file holds them. It keeps the variations, comments and other
/// properties of an SGF file, and writes them again.
///
/// ```
/// use inarow::{Record, RecordFormat, Selection};
///
/// let record = Record::from_bytes(b"(;SZ[15]PB[Ann];B[hh];W[ii])", Selection::default())?;
/// assert_eq!(record.names[0].as_deref(), Some("Ann"));
/// assert_eq!(record.to_bytes(RecordFormat::MoveString)?, b"h8i9\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Record {
    /// The line up to the current position, which is the end of the main line unless the file says otherwise.
    pub game: Game,
    /// Black's name, then white's, as far as they are known.
    pub names: [Option<String>; 2],
    /// Whether the file that it was read from holds more games after it.
    pub has_next: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) tree: GameTree,
}

/// What to take from a file. The default is all of its first game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Overrides the rule that the file states.
    pub rule: Option<Rule>,
    /// Which of its games, from 1.
    pub game: Option<usize>,
    /// How many of the moves.
    pub moves: Option<usize>,
    /// Supplies the size, k and rule where the file states none; freestyle gomoku if not given.
    pub default_rules: Option<Rules>,
}

/// A format that a [`Record`] can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordFormat {
    /// The Smart Game Format, which holds every game.
    Sgf,
    /// Piskvork's format.
    Psq,
    /// The moves alone, as in `h8i9j10`.
    MoveString,
}

/// Something that a record has and a format cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// The players' names.
    Names,
    /// The moves of the tree besides those up to the current position.
    Variations,
    /// Comments.
    Comments,
    /// Labels, marks, and facts such as the event and the date.
    Properties,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Names => "names",
            Self::Variations => "variations",
            Self::Comments => "comments",
            Self::Properties => "properties",
        })
    }
}

impl Record {
    /// A record of `game`, without names.
    pub fn new(game: Game) -> Self {
        Self { game, names: Names::default(), has_next: false, tree: GameTree::default() }
    }

    /// Reads a file of any [`RecordFormat`], or the results of `inarow match`; the contents tell which.
    pub fn from_bytes(bytes: &[u8], selection: Selection) -> Result<Self, RecordError> {
        let bytes = text::without_bom(bytes);
        let text = encoding::decode(&bytes);
        let locate = |ParseError { place, kind, playable_moves }, has_joined_lines| {
            let line = place.map(|place| line_number(&text, place));
            RecordError { kind, line, playable_moves, has_joined_lines }
        };
        let mut parsed = parse(&text, selection.game).map_err(|error| locate(error, false))?;
        let default = selection.default_rules.unwrap_or(Rules::gomoku(Rule::Freestyle));
        let rules = parsed.rules(selection.rule, default);
        let game = rules.and_then(|rules| parsed.replay(rules, selection.moves));
        let game = game.map_err(|error| locate(error, parsed.has_joined_lines))?;
        Ok(Self {
            tree: parsed.take_tree(&game),
            game,
            names: parsed.names,
            has_next: parsed.has_next,
        })
    }

    /// The bytes of a file in `format`.
    pub fn to_bytes(&self, format: RecordFormat) -> Result<Vec<u8>, FormatLimit> {
        let Self { game, names, .. } = self;
        let is_set_up = game.start() != Game::new(game.rules()).start();
        let text = match format {
            RecordFormat::Sgf => sgf::write(game, names, &self.current_tree()),
            _ if is_set_up => return Err(FormatLimit::Setup),
            RecordFormat::Psq if game.rules().k() != psq::K => return Err(FormatLimit::K),
            RecordFormat::Psq if game.history().contains(&Move::Pass) => {
                return Err(FormatLimit::Pass);
            }
            RecordFormat::Psq => psq::write(game, names),
            RecordFormat::MoveString => move_string::write(game),
        };
        Ok(text.into_bytes())
    }

    /// What [`to_bytes`](Self::to_bytes) leaves out in `format`.
    pub fn omissions(&self, format: RecordFormat) -> Vec<Omission> {
        if format == RecordFormat::Sgf {
            return Vec::new();
        }
        let tree = self.current_tree();
        let is_lost = |name: &String| format == RecordFormat::MoveString || !psq::can_hold(name);
        let found = [
            (self.names.iter().flatten().any(is_lost), Omission::Names),
            (tree.has_other_lines(), Omission::Variations),
            (tree.kept().any(|node| !node.comment.is_empty()), Omission::Comments),
            (
                tree.kept().any(|node| sgf::has_tags(&node.properties, &self.game)),
                Omission::Properties,
            ),
        ];
        found.into_iter().filter_map(|(is_found, omission)| is_found.then_some(omission)).collect()
    }

    /// The tree at the position of `game`, which a caller may have changed.
    fn current_tree(&self) -> Cow<'_, GameTree> {
        let mut tree = Cow::Borrowed(&self.tree);
        if !tree.is_at(&self.game) {
            tree.to_mut().follow(&self.game, false);
        }
        tree
    }
}

/// Whether a file that starts with these bytes is a record, playable or not.
pub fn is_record(start: &[u8]) -> bool {
    let text = encoding::decode(start);
    psq::is_psq(&text)
        || text.trim_start().starts_with('(') && sgf::is_sgf(&text)
        || parse(&text, None).is_ok_and(|parsed| !parsed.moves.is_empty())
}

fn parse(text: &str, number: Option<usize>) -> parsed::Result<'_, ParsedGame<'_>> {
    if text.is_empty() {
        Err(RecordErrorKind::Empty.into())
    } else if number == Some(0) {
        Err(RecordErrorKind::GameZero.into())
    } else if match_results::is_results(text) {
        match_results::read(text, number.unwrap_or(1))
    } else if psq::is_psq(text) {
        psq::read(text, number.unwrap_or(1))
    } else if sgf::is_sgf(text) {
        sgf::read(text, number.unwrap_or(1))
    } else {
        move_string::read(text, number)
    }
}

/// The line of `text`, from 1, on which its slice `place` starts.
fn line_number(text: &str, place: &str) -> usize {
    let lines = text::split_lines(&text.as_bytes()[..text.offset(place)]);
    lines.filter(|line| matches!(line.last(), Some(b'\n' | b'\r'))).count() + 1
}
