//! The solver: proves the value of a position. `docs/architecture.md` describes the methods.
//!
//! It reduces a value to *questions* of the form "does this side win?". That side is the
//! *attacker*, and the other is the *defender*, for whom a draw is enough. Two searches alternate
//! on each question: [`dfpn`], which is good at wins and exact under every rule, and the
//! [`hypergraph`] search, which is good at draws. The policy orders their moves but never prunes. On
//! an open board most of the time goes to a third, the [`guided`] search, which proves only wins.
//!
//! Each search runs for a *time slice*, which is counted in nodes. It then unwinds, and later
//! resumes from the transposition table.
//!
//! Start reading at [`solver`], then [`problem`].

mod certify;
mod checkpoint;
mod dfpn;
mod guided;
mod hypergraph;
mod lemma;
mod oracle;
mod problem;
mod proof_writer;
mod shards;
mod solver;
mod task;
mod threads;
mod transposition;
mod worker;

pub use self::checkpoint::{CheckpointError, CheckpointStore};
#[cfg(all(feature = "cli", feature = "tune"))]
pub use self::hypergraph::sample_proof_sizes;
pub use self::solver::Solver;
pub use self::task::{GameValue, Solution, SolveError, SolveScope, SolveTask, Unsolved};
pub use self::threads::SolverLimits;
