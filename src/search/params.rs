//! The numbers that shape the tree.

/// A depth in sixteenths of a ply, so that extensions and reductions can be fractions.
pub type Depth = i32;
pub const PLY: Depth = 16;

/// With no more empty cells than this nothing is pruned or reduced, so a full depth is exact.
pub const EXACT_CELLS: usize = 16;

pub const ASPIRATION_DEPTH: u32 = 5;
pub const ASPIRATION_WINDOW: i32 = 30;

/// Margins for each ply of depth.
pub const FUTILITY_MARGIN: i32 = 45;
pub const RAZOR_MARGIN: i32 = 70;
pub const RAZOR_DEPTH: Depth = 4 * PLY;

pub const MOVE_COUNT_BASE: i32 = 3;
pub const MOVE_COUNT_SLOPE: i32 = 24;

pub const REDUCTION_SCALE: i32 = 70;
pub const CUT_NODE_REDUCTION: Depth = 16;
pub const PV_RELIEF: Depth = 14;
pub const DEFENCE_RELIEF: Depth = 12;
pub const NO_TABLE_MOVE_DEPTH: Depth = 4 * PLY;

/// What a four costs in depth, its answer included.
pub const FOUR_COST: Depth = 14;

pub const SINGULAR_DEPTH: Depth = 7 * PLY;
pub const SINGULAR_MARGIN: i32 = 4;

pub const LEAF_FOURS: usize = 10;
pub const LEAF_NODES: u64 = 200;

pub const KILLER_BONUS: i32 = 80;
pub const COUNTER_BONUS: i32 = 60;
pub const HISTORY_DIVISOR: i32 = 96;
