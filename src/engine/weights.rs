//! Weights of the caller's own.

use super::Engine;
use crate::eval::WeightSource;
use crate::eval::container::WeightsError;

impl Engine {
    /// Evaluates with the network or the tables in `file`, from `inarow-training` or `inarow train`.
    ///
    /// ```
    /// use inarow::{Engine, WeightsError};
    ///
    /// assert_eq!(Engine::new().load_weights(b"(;B[hh])"), Err(WeightsError::Foreign));
    /// ```
    pub fn load_weights(&mut self, file: &[u8]) -> Result<(), WeightsError> {
        WeightSource::decode(file).map(|source| self.set_weights(source))
    }
}
