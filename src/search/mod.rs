//! One principal-variation search (PVS) for every board, k and rule.
//!
//! Decisive scores are proofs: no move is pruned before one that does not lose has been found, and
//! no heuristic cut-off returns a win or a loss. All arithmetic is on integers, so that one thread
//! gives the same result on every machine.

mod abdada;
mod correction;
mod events;
mod history;
mod history_entry;
mod limits;
mod move_loop;
mod move_picker;
mod node;
mod params;
mod pv;
mod pvs;
mod quiescence;
mod request;
mod root;
mod score;
mod searcher;
mod singular;
mod slot;
mod threads;
pub(crate) mod time;
mod transposition;
mod vcf;
mod vct;
mod window;
mod worker;

pub use events::{Info, Observer};
pub(crate) use limits::exact_depth;
pub use limits::{Clock, FirstMoves, Limits};
pub(crate) use request::{Purpose, Request};
pub(crate) use score::MAX_EVAL;
pub use score::Score;
pub(crate) use searcher::Searcher;
pub(crate) use worker::CHECK_INTERVAL;
