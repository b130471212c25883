//! Proven values of positions; `docs/solver.md` describes the methods.
//!
//! Every question is "does this side win?", and two searches take turns at it: df-pn, in [`dfpn`],
//! which is good at wins and exact under every rule, and a search of the [`hypergraph`] of winning
//! sets, which is good at draws. The policy orders moves but never prunes them.

mod certify;
mod checkpoint;
mod dfpn;
mod hypergraph;
mod oracle;
mod problem;
mod proof_writer;
mod relevance;
mod shards;
mod solver;
mod task;
mod threads;
mod transposition;
mod worker;

pub use self::checkpoint::{CheckpointError, CheckpointStore};
pub use self::solver::Solver;
pub use self::task::{GameValue, Solution, SolveError, SolveScope, SolveTask, Unsolved};
pub use self::threads::SolverLimits;
