//! The network for k = 5, which corrects the tables' value and policy. `docs/training.md` draws it.

mod accumulator;
mod file;
mod kernels;
mod packed;
mod parameters;
#[cfg(test)]
mod tests;

pub use self::accumulator::{Accumulator, levels};
pub use self::file::{MAGIC, NetworkFile, Progress};
pub use self::packed::{Aligned, Network};
pub use self::parameters::{
    CHANNELS, HEAD_COUNT, HIDDEN, Head, INPUTS, Layer, Parameters, TABLE_QUARTERS, WIDTH, head_for,
    scale,
};
