//! The reference implementation of the rules, written for clarity rather than speed. The faster
//! board that the search uses is tested against it. Start at [`Game`].

mod cell;
mod cell_set;
#[expect(clippy::module_inception, reason = "the file is named after its type")]
mod game;
pub(crate) mod notation;
mod opening;
mod perft;
mod position;
mod renju;
mod rules;
mod symmetry;

pub(crate) use cell::{CELL_COUNT, DIRECTIONS, Direction, MAX_SIDE};
pub use cell::{Cell, Color, Move};
pub(crate) use cell_set::CellSet;
pub use game::{Game, MoveError, Outcome, SetupError};
pub use notation::{DiagramError, NotationError};
pub use opening::{Action, ActionKind, OpeningError, OpeningRule, Seat, Stage, Zone};
pub(crate) use opening::{MAX_DECLARED, RIF_OFFERS};
pub(crate) use perft::perft;
pub use position::Position;
pub(crate) use renju::FOUL_REACH;
pub use renju::Foul;
pub(crate) use rules::DEFAULT_K;
pub use rules::{Rule, Rules, RulesError};
pub(crate) use symmetry::Symmetry;
