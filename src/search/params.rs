//! The numbers that shape the tree. `docs/training.md` says how they are tuned.

/// A depth in sixteenths of a ply, so that extensions and reductions can be fractions.
pub type Depth = i32;
pub const PLY: Depth = 16;

/// With no more empty cells than this nothing is pruned or reduced, so a full depth is exact.
pub const EXACT_CELLS: usize = 16;

/// A shortlist this long holds a third of the moves, and the best in 97 positions of 100. It saves
/// time and not nodes, so games of fixed nodes cannot tune it.
pub const SHORTLIST: i32 = 224;
pub const SHORTLIST_PER_PLY: i32 = 12;

/// Threads divide the moves of positions with this much depth left.
pub const SHARED_DEPTH: Depth = 2 * PLY;
/// How much shallower another thread's search of a move may have been, and still count.
pub const SHARED_SLACK: Depth = 3 * PLY / 4;

/// Defines each `name = value, step;` as a function. It is a constant, unless the feature `tune`
/// lets the environment variable `INAROW_name` replace it. The step is one that should matter.
macro_rules! tunable {
    ($($(#[$doc:meta])* $name:ident = $value:expr, $step:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name() -> i32 {
            #[cfg(feature = "tune")]
            {
                static VALUE: std::sync::LazyLock<i32> = std::sync::LazyLock::new(|| {
                    let given = std::env::var(concat!("INAROW_", stringify!($name)));
                    given.map_or($value, |text| text.parse().expect("a parameter is a whole number"))
                });
                *VALUE
            }
            #[cfg(not(feature = "tune"))]
            $value
        }
    )*};
}

tunable! {
    aspiration_window = 45, 20;

    /// In sixteenths: how much of what the last move gained is expected again.
    momentum = 2, 3;
    /// In 256ths: how much of the correction history is added to the estimate.
    correction_weight = 172, 100;

    futility_base = 31, 30;
    futility_per_ply = 49, 20;
    futility_if_improving = 40, 25;
    futility_if_threatened = 340, 100;
    razor_base = 88, 50;
    razor_per_ply = 121, 30;

    /// What a move costs in depth. A four's cost includes its answer.
    four_cost = 6, 4;
    defence_cost = 20, 4;
    cost_without_table_move = 8, 8;
    /// Taken off the depth of the remaining moves each time that one raises alpha.
    cost_of_raising_alpha = 12, 6;

    /// In sixteenths of a move: how many are tried once one of them does not lose.
    moves_base = 44, 20;
    moves_per_ply = 10, 12;
    moves_if_improving = 28, 20;
    /// The greatest surprise, in units of policy, of a move that is tried then.
    surprise_base = 132, 35;
    surprise_per_ply = 28, 10;
    /// How many more moves are tried, if all lose, before the position is written off unproven.
    moves_if_losing = 19, 16;

    reduction_base = 9, 8;
    reduction_by_count = 68, 22;
    reduction_by_surprise = 70, 22;
    reduction_at_cut_node = 20, 10;
    reduction_of_bare_four = 23, 10;
    relief_at_pv_node = 26, 10;
    relief_if_defending = 4, 10;
    relief_if_improving = 1, 6;
    relief_at_root = 24, 12;

    singular_depth = 110, 24;
    singular_margin = 14, 6;
    singular_extension = 16, 8;

    leaf_fours = 9, 3;

    /// What a full history adds to a move's policy.
    history_weight = 32, 35;
    continuation_weight = 82, 35;
}
