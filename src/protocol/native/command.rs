//! A parsed command.

use std::path::PathBuf;

use super::help::Topic;
use super::limits::SearchArgs;
use crate::game::notation::Diagram;
use crate::game::notation::coords::WrittenCell;
use crate::game::{Color, Rules};
use crate::protocol::drawing::Layout;
use crate::protocol::options::Setting;
use crate::record::Selection;
use crate::storage::SolveRequest;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    NewGame(Rules),
    /// Both `move` and `moves`.
    Moves(Vec<WrittenCell>),
    Go(SearchArgs),
    Analyze(SearchArgs),
    Solve(SolveRequest, SearchArgs),
    Undo(usize),
    Setup(Diagram, Option<Color>),
    Show(Layout),
    Status,
    Legal,
    Forbidden,
    Perft(usize),
    Load(PathBuf, Selection),
    Save(PathBuf),
    Review(SearchArgs),
    Set(Setting),
    Options,
    Id,
    Help(Option<&'static Topic>),
    IsReady,
    Stop,
    Quit,
}
