//! One principal-variation search for every board, k and rule.
//!
//! Decided scores are proofs: no reply is pruned before one that does not lose has been found,
//! and no heuristic cut-off returns a win or a loss. All arithmetic is on integers, so that one
//! thread gives the same result on every machine.

mod agenda;
mod claims;
mod clock;
mod events;
mod fours;
mod history;
mod limits;
mod moves;
mod node;
mod params;
mod picker;
mod root;
mod score;
mod searcher;
mod selection;
mod slot;
mod table;
mod threads;
mod worker;

pub use events::{Info, Observer};
pub(crate) use limits::exact_depth;
pub use limits::{Clock, FirstMoves, Limits};
pub use score::Score;
pub(crate) use searcher::{Glance, Purpose, Request, Searcher};
