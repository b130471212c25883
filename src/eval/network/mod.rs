//! The efficiently updatable network (NNUE) for k = 5, which corrects the pattern tables' value and
//! policy. `docs/network.md` draws it.

mod accumulator;
mod convolution;
mod file;
mod kernels;
mod packed;
mod parameters;
mod shape;
#[cfg(test)]
mod tests;

pub use self::accumulator::{Accumulator, levels};
pub use self::file::{MAGIC, NetworkFile, Progress};
pub use self::packed::{Aligned, Network};
pub use self::parameters::{Parameters, TABLE_QUARTERS, scale};
pub use self::shape::{CONVOLVED, HEAD_COUNT, NetworkShape, head_for};
