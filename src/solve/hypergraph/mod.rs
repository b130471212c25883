//! The game as a hypergraph. Its *vertices* are the empty cells, and each *edge* is a set of them
//! that one side wins by filling. The search proves draws by the Erdős–Selfridge potential, pairing
//! strategies, dominated moves and decomposition into components.
//!
//! In the *Maker-Breaker* game only the attacker (Maker) has edges, and the defender (Breaker) just
//! blocks. Every real win fills an edge, so if Maker cannot win, the attacker cannot win the real
//! game either. In the *Maker-Maker* game the defender has edges too, which is exactly freestyle.

mod bit_set;
mod graph;
mod line_index;
mod move_order;
mod pairing;
mod proof;
#[cfg(all(feature = "cli", feature = "tune"))]
mod samples;
mod search;
mod solver;

#[cfg(all(feature = "cli", feature = "tune"))]
pub use self::samples::sample_proof_sizes;
pub use self::solver::{Convention, DrawProspect, HypergraphSolver, Subproblem, solvers};
