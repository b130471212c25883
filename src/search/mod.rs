//! One principal-variation search (PVS) for every board, k and rule.
//!
//! From the top down: `searcher` keeps the tables between moves, `deepening` runs the iterations
//! and the threads, `root` searches the root moves, and `node` searches every other position.
//!
//! Wins and losses are proofs: a node that has pruned a move never returns a loss, and no heuristic
//! cut-off returns a win. All arithmetic is on integers, so that one thread gives the same result
//! on every machine.

mod deepening;
mod history;
mod limits;
mod move_picker;
mod node;
mod observer;
mod params;
mod pv;
mod root;
mod score;
mod searcher;
pub(crate) mod time;
mod transposition;
mod vcf;
mod vct;
mod worker;

pub use limits::{Clock, FirstMoves, Limits};
pub(crate) use limits::{Purpose, Request, exact_depth};
pub use observer::{Info, Observer};
pub(crate) use score::MAX_EVAL;
pub use score::Score;
pub(crate) use searcher::Searcher;
pub(crate) use worker::CHECK_INTERVAL;
