//! Proven values of positions; `docs/solver.md` describes the methods.
//!
//! Every question is "does this side win?", and two searches take turns at it: [`numbers`], which
//! is good at wins and exact under every rule, and [`lines`], which is good at draws. The policy
//! orders moves but never prunes them.

mod adviser;
mod answer;
mod case;
mod checkpoint;
mod key;
mod lines;
mod numbers;
mod pen;
mod question;
mod queue;
mod solver;
mod supervisor;
mod table;
mod team;
mod worker;

use self::answer::Verdict;
pub use self::answer::{Answer, Error, Task, Unknown, Value};
pub use self::numbers::Scope;
pub use self::solver::Solver;
pub use self::supervisor::Means;
