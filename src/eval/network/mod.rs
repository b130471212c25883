//! The efficiently updatable network (NNUE) for k = 5, which corrects the pattern tables' value and
//! policy. `docs/network.md` draws it, and `training/` trains it.

mod accumulator;
mod convolution;
mod file;
mod kernels;
mod packed;
mod parameters;
#[cfg(test)]
mod tests;

pub use self::accumulator::Accumulator;
pub use self::file::MAGIC;
pub use self::packed::Network;
pub use self::parameters::Parameters;
#[cfg(any(test, feature = "cli"))]
pub use self::{
    accumulator::levels,
    parameters::{CONVOLVED, HEAD_COUNT, HIDDEN, TABLE_QUARTERS, head_for, scale},
};
