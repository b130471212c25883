//! A line once it has been understood.

use std::path::PathBuf;

use super::Setting;
use super::help::Topic;
use super::limits::SearchOrder;
use crate::game::notation::Diagram;
use crate::game::{Color, Rules};
use crate::protocol::coords::WrittenCell;
use crate::protocol::drawing::Layout;
use crate::record::Selection;
use crate::solve::Task;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    NewGame(Rules),
    /// Both `move` and `moves`.
    Moves(Vec<WrittenCell>),
    Go(SearchOrder),
    Analyze(SearchOrder),
    Solve(Task, SearchOrder),
    Undo(usize),
    Setup(Diagram, Option<Color>),
    Show(Layout),
    Status,
    Legal,
    Forbidden,
    Perft(usize),
    Load(PathBuf, Selection),
    Save(PathBuf),
    Review(SearchOrder),
    Set(Setting),
    Options,
    Id,
    Help(Option<&'static Topic>),
    IsReady,
    Stop,
    Quit,
}
