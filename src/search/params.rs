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
    aspiration_window = 50, 20;

    /// In sixteenths: how much of the estimate is that of the ply before.
    damping = 3, 3;
    /// In 256ths: how much of the correction history is added to the estimate.
    correction_weight = 100, 100;

    futility_base = 30, 30;
    futility_per_ply = 55, 20;
    futility_if_improving = 25, 25;
    futility_if_threatened = 200, 100;
    razor_base = 60, 50;
    razor_per_ply = 80, 30;

    /// What a move costs in depth. A four's cost includes its answer.
    four_cost = 13, 4;
    defence_cost = 12, 4;
    cost_without_table_move = 12, 8;
    /// Taken off the depth of the remaining moves each time that one raises alpha.
    cost_of_raising_alpha = 6, 6;

    /// In sixteenths of a move: how many are tried once one of them does not lose.
    moves_base = 48, 20;
    moves_per_ply = 28, 12;
    moves_if_improving = 24, 20;
    /// The greatest surprise, in units of policy, of a move that is tried then.
    surprise_base = 150, 35;
    surprise_per_ply = 22, 10;
    /// How many more moves are tried, if all lose, before the position is written off unproven.
    moves_if_losing = 24, 16;

    reduction_base = 0, 8;
    reduction_by_count = 45, 22;
    reduction_by_surprise = 40, 22;
    reduction_at_cut_node = 14, 10;
    reduction_of_bare_four = 8, 10;
    relief_at_pv_node = 14, 10;
    relief_if_defending = 8, 10;
    relief_if_improving = 4, 6;
    relief_at_root = 16, 12;

    singular_depth = 80, 24;
    singular_margin = 10, 6;
    singular_extension = 14, 8;

    leaf_fours = 8, 3;

    killer_bonus = 30, 24;
    counter_bonus = 20, 20;
    /// What a full history adds to a move's policy.
    history_weight = 50, 35;
    continuation_weight = 50, 35;
}
