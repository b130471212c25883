//! Zobrist hashing.

use crate::game::{CELL_COUNT, Cell, Color, Position};

pub const WHITE_TO_MOVE: u64 = split_mix(2 * CELL_COUNT as u64);

static STONES: [[u64; 2]; CELL_COUNT] = {
    let mut keys = [[0; 2]; CELL_COUNT];
    let mut index = 0;
    while index < 2 * CELL_COUNT {
        keys[index / 2][index % 2] = split_mix(index as u64);
        index += 1;
    }
    keys
};

pub fn of_position(position: &Position) -> u64 {
    let stones = |color| position.stones(color).iter().map(move |cell| STONES[cell.index()][color]);
    let turn = [0, WHITE_TO_MOVE][position.turn()];
    Color::BOTH.into_iter().flat_map(stones).fold(turn, |key, stone| key ^ stone)
}

/// What a move changes in the key.
pub fn of_move(cell: Cell, color: Color) -> u64 {
    STONES[cell.index()][color] ^ WHITE_TO_MOVE
}

/// The `n`th output of the SplitMix64 generator, which unlike those of `rand` runs at compile time.
const fn split_mix(n: u64) -> u64 {
    let mut bits = (n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
