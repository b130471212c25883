//! The network's state along a line of moves.

use fearless_simd::{Level, dispatch};

use super::kernels::{self, Sums};
use super::packed::{Network, PackedHead, Row};
use crate::game::{Cell, Color, Position};
use crate::threat::PatternBoard;

pub struct Accumulator<'a> {
    level: Level,
    rows: &'a [Row],
    /// By the side to move.
    heads: [&'a PackedHead; 2],
    patterns: PatternBoard,
    /// Those at the start, and after each move.
    sums: Vec<Sums>,
}

impl<'a> Accumulator<'a> {
    /// `level` says which instructions to use.
    pub fn new(network: &'a Network, position: &Position, level: Level) -> Self {
        let (rows, patterns) = (&network.rows[..], PatternBoard::new(position));
        let cells: Vec<Cell> = position.empty_cells().collect();
        let sums = dispatch!(level, simd => kernels::sum(simd, rows, &patterns, &cells));
        let heads = Color::BOTH.map(|mover| network.head(position.rules().rule(), mover));
        Self { level, rows, heads, patterns, sums: vec![sums] }
    }

    /// The number of moves made.
    pub fn ply(&self) -> usize {
        self.patterns.ply()
    }

    /// Plays on an empty cell for the side to move.
    pub fn make(&mut self, cell: Cell) {
        let ply = self.ply();
        self.sums.push(self.sums[ply]);
        let (rows, patterns, sums) = (self.rows, &mut self.patterns, &mut self.sums[ply + 1]);
        dispatch!(self.level, simd => kernels::update(simd, rows, patterns, cell, sums));
    }

    pub fn undo(&mut self) {
        self.patterns.undo();
        self.sums.pop();
    }

    /// The mover's value, given that by the tables.
    pub fn value(&self, table_value: i32) -> i32 {
        let (head, sums) = (self.heads[self.patterns.turn()], &self.sums[self.ply()]);
        dispatch!(self.level, simd => kernels::value(simd, head, sums, table_value))
    }

    /// Corrects the tables' `policies` of `cells`.
    pub fn add_network_policy(&self, table_value: i32, cells: &[Cell], policies: &mut [i32]) {
        let weights = (self.rows, self.heads[self.patterns.turn()]);
        let state = (&self.patterns, &self.sums[self.ply()], table_value);
        dispatch!(self.level, simd => kernels::policy(simd, weights, state, cells, policies));
    }
}

/// The instruction sets that this processor has, by name: the scalar first and the best last.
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
