//! Proven values of positions; `docs/solver.md` describes the methods.
//!
//! Every question is "does this side win?", and two searches take turns at it: df-pn, in [`dfpn`],
//! which is good at wins and exact under every rule, and a search of the [`hypergraph`] of winning
//! sets, which is good at draws. The policy orders moves but never prunes them.

mod certify;
mod checkpoint;
mod dfpn;
mod error;
mod hypergraph;
mod key;
mod move_queue;
mod oracle;
mod problem;
mod proof_writer;
mod question;
mod relevance;
mod solution;
mod solver;
mod subproblems;
mod supervisor;
mod task;
mod thread_data;
mod threads;
mod transposition;
mod worker;

pub use self::checkpoint::{CheckpointError, CheckpointStore};
pub use self::dfpn::SolveScope;
pub use self::error::SolveError;

pub use self::solution::{GameValue, Solution, Unsolved};
pub use self::solver::Solver;
pub use self::supervisor::SolverLimits;
pub use self::task::SolveTask;
