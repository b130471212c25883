//! The numbers that shape the tree. `docs/training.md` says how they are tuned.

/// A depth in sixteenths of a ply, so that extensions and reductions can be fractions.
pub type Depth = i32;
pub const PLY: Depth = 16;

/// With no more empty cells than this nothing is pruned or reduced, so a full depth is exact.
pub const EXACT_CELLS: usize = 16;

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
    aspiration_window = 36, 20;

    /// In sixteenths: how much of what the last move gained is expected again.
    momentum = 3, 3;
    /// In 256ths: how much of the correction history is added to the estimate.
    correction_weight = 117, 100;

    futility_base = 38, 30;
    futility_per_ply = 45, 20;
    futility_if_improving = 36, 25;
    futility_if_threatened = 292, 100;
    razor_base = 76, 50;
    razor_per_ply = 98, 30;

    /// What a move costs in depth. A four's cost includes its answer.
    four_cost = 7, 4;
    defence_cost = 20, 4;
    cost_without_table_move = 7, 8;
    /// Taken off the depth of the remaining moves each time that one raises alpha.
    cost_of_raising_alpha = 13, 6;

    /// In sixteenths of a move: how many are tried once one of them does not lose.
    moves_base = 41, 20;
    moves_per_ply = 9, 12;
    moves_if_improving = 28, 20;
    /// The greatest surprise, in units of policy, of a move that is tried then.
    surprise_base = 94, 35;
    surprise_per_ply = 27, 10;
    /// How many more moves are tried, if all lose, before the position is written off unproven.
    moves_if_losing = 22, 16;

    reduction_base = 9, 8;
    reduction_by_count = 60, 22;
    reduction_by_surprise = 83, 22;
    reduction_at_cut_node = 22, 10;
    reduction_of_bare_four = 21, 10;
    relief_at_pv_node = 23, 10;
    relief_if_defending = 2, 10;
    relief_if_improving = -1, 6;
    relief_at_root = 28, 12;

    singular_depth = 102, 24;
    singular_margin = 13, 6;
    singular_extension = 15, 8;

    leaf_fours = 10, 3;

    /// What a full history adds to a move's policy.
    history_weight = 39, 35;
    continuation_weight = 77, 35;
}
