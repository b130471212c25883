//! The game as a hypergraph: the empty cells are its vertices, and the winning sets its edges. The
//! search proves draws by the Erdős–Selfridge potential, pairing strategies, domination and
//! decomposition into components.
//!
//! The Maker-Breaker game, in which the defender only blocks, bounds the attacker under every rule,
//! as each win fills an edge. The Maker-Maker game, in which the defender has edges too, is exactly
//! freestyle.

mod bit_set;
mod graph;
mod line_index;
mod move_order;
mod pairing;
mod proof;
mod search;
mod solver;

pub use self::solver::{Convention, DrawProspect, HypergraphSolver, Subproblem, solvers};
