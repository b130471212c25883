//! A parsed command.

use std::path::PathBuf;

use super::help::Topic;
use super::limits::SearchArgs;
use super::setup::Stones;
use crate::game::notation::WrittenAction;
use crate::game::notation::coords::WrittenCell;
use crate::game::{Color, Game};
use crate::protocol::drawing::Layout;
use crate::protocol::options::Setting;
use crate::record::Selection;
use crate::storage::SolveRequest;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    NewGame(Box<Game>),
    /// `choose`, `declare`, `offer` and `select`.
    Decision(WrittenAction),
    /// `move`, `moves` and `pass`; a pass has no cell.
    Moves(Vec<Option<WrittenCell>>),
    Go(SearchArgs),
    Analyze(SearchArgs),
    Defend(SearchArgs),
    Solve(SolveRequest, SearchArgs),
    Undo(usize),
    Redo(usize),
    Variations,
    Record,
    Comment(Option<String>),
    Label(WrittenCell, String),
    Tree,
    Promote,
    Delete,
    Eval,
    Threats,
    Setup(Stones, Option<Color>),
    Show(Layout),
    Status,
    Legal,
    Forbidden,
    Perft(usize),
    Load(PathBuf, Selection),
    /// With the text to look for.
    Games(PathBuf, Selection, String),
    Save(PathBuf),
    Review(SearchArgs),
    Book(BookCommand),
    Set(Setting),
    Options,
    Id,
    Help(Option<&'static Topic>),
    IsReady,
    Stop,
    Quit,
}

/// The words after `book`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BookCommand {
    Moves,
    Games,
    Load(u64),
    Forget,
    ForgetAll,
}
