//! The accumulator: the network's sums over the board, updated incrementally along a line of moves.

use fearless_simd::{Level, dispatch};

use super::convolution::FeatureMap;
use super::kernels::{self, Hidden, NO_SUMS, Sums};
use super::packed::{Bank, Network, PackedHead};
use crate::game::{Cell, Color, Position};
use crate::threat::PatternBoard;

/// Calls a kernel, compiled for the instruction set `$level`.
macro_rules! kernel {
    ($level:expr, $kernel:ident($($argument:expr),*)) => {
        dispatch!($level, simd => outlined_in_wasm(
            #[inline(always)]
            || kernels::$kernel(simd, $($argument),*)
        ))
    };
}

/// Keeps each kernel a separate function in WebAssembly: V8 allocates registers poorly in one large
/// function.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn outlined_in_wasm<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// A head's output for one ply, kept because the policy needs the hidden layer again.
#[derive(Clone, Copy)]
struct HeadOutput {
    hidden: Hidden,
    value: i32,
    /// The tables' value that this output was computed from; `None` if it is stale.
    table_value: Option<i32>,
}

impl HeadOutput {
    const STALE: Self = Self { hidden: [0; _], value: 0, table_value: None };
}

pub struct Accumulator<'a> {
    level: Level,
    banks: &'a [Box<Bank>],
    /// By the side to move.
    heads: [&'a PackedHead; 2],
    patterns: PatternBoard,
    map: FeatureMap<'a>,
    /// The sums of each bank, for each ply. Entries past the current ply, here and in `outputs`,
    /// are kept to avoid allocating.
    sums: Vec<Sums>,
    outputs: Vec<HeadOutput>,
}

impl<'a> Accumulator<'a> {
    /// `level` says which instructions to use.
    pub fn new(network: &'a Network, position: &Position, level: Level) -> Self {
        let (banks, rules) = (&network.banks[..], position.rules());
        let (patterns, cells) =
            (PatternBoard::new(position), Vec::from_iter(position.empty_cells()));
        let mut map = FeatureMap::new(&network.convolved, rules);
        let stones = Color::BOTH.iter().flat_map(|&color| position.stones(color).iter());
        stones.for_each(|stone| map.cover(stone));
        let sums = kernel!(level, refresh(banks, &patterns, &cells, &mut map));
        let heads = Color::BOTH.map(|mover| network.head(rules.rule(), mover));
        Self { level, banks, heads, patterns, map, sums, outputs: vec![HeadOutput::STALE] }
    }

    /// The number of moves made.
    pub fn ply(&self) -> usize {
        self.patterns.ply()
    }

    /// Plays on an empty cell for the side to move.
    pub fn make(&mut self, cell: Cell) {
        let (ply, banks) = (self.ply(), self.banks);
        if self.outputs.len() == ply + 1 {
            self.outputs.push(HeadOutput::STALE);
            self.sums.resize((ply + 2) * banks.len(), NO_SUMS);
        }
        self.outputs[ply + 1].table_value = None;
        let (before, after) = self.sums[ply * banks.len()..].split_at_mut(banks.len());
        let state = (&mut self.patterns, &mut self.map);
        kernel!(self.level, update(banks, state, cell, (before, after)));
    }

    /// Passes the turn without counting a ply. A second null move undoes it.
    pub fn null_move(&mut self) {
        let ply = self.ply();
        self.outputs[ply].table_value = None;
        self.patterns.null_move();
    }

    pub fn undo(&mut self) {
        self.patterns.undo();
        self.map.undo();
    }

    /// The value for the side to move, given the pattern tables' value.
    pub fn value(&mut self, table_value: i32) -> i32 {
        let (ply, head) = (self.ply(), self.heads[self.patterns.turn()]);
        let sums = &self.sums[ply * self.banks.len()..][..self.banks.len()];
        let output = &mut self.outputs[ply];
        if output.table_value.replace(table_value) != Some(table_value) {
            let hidden = &mut output.hidden;
            output.value = kernel!(self.level, value(head, (sums, &self.map), table_value, hidden));
        }
        output.value
    }

    /// Turns the pattern tables' `policies` of `cells` into the network's.
    pub fn add_network_policy(&mut self, table_value: i32, cells: &[Cell], policies: &mut [i32]) {
        self.value(table_value);
        let weights = (self.banks, self.heads[self.patterns.turn()]);
        let state = (&self.patterns, &self.map, &self.outputs[self.ply()].hidden);
        kernel!(self.level, policy(weights, state, cells, policies));
    }
}

/// The instruction sets that this processor has, by name: the scalar first and the best last.
#[cfg(any(test, feature = "cli"))]
pub fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let levels = [
        ("scalar", Some(Level::fallback())),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse2", best.as_sse2().map(Level::Sse2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Level::Neon)),
        #[cfg(target_family = "wasm")]
        ("simd128", Some(best).filter(|best| !best.is_fallback())),
    ];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
