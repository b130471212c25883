//! What one solver thread keeps from one time slice to the next.

use super::hypergraph::HypergraphSolver;
use super::oracle::Oracle;

pub struct ThreadData {
    pub hypergraph: Box<dyn HypergraphSolver>,
    pub oracle: Oracle,
}
