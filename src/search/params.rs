//! The search's parameters. `docs/training.md` says how they are tuned.

/// A depth in sixteenths of a ply, so that extensions and reductions can be fractions.
pub type Depth = i32;
pub const PLY: Depth = 16;

/// With no more empty cells than this nothing is pruned or reduced, so a full depth is exact.
pub const EXACT_CELLS: usize = 16;

/// The network first rates only the moves within this margin of the best table policy: a third of
/// the moves, and the best one in 97 positions of 100. It saves time and not nodes, so games of
/// fixed nodes cannot tune it.
pub const POLICY_MARGIN: i32 = 224;
pub const POLICY_MARGIN_PER_PLY: i32 = 12;

/// Threads share out the moves of nodes with at least this depth.
pub const ABDADA_MIN_DEPTH: Depth = 2 * PLY;
/// How much shallower another thread's search of a move may have been, and still count.
pub const ABDADA_DEPTH_SLACK: Depth = 3 * PLY / 4;

/// Defines each `name = value, step;` as a function. It is a constant, unless the feature `tune`
/// lets the environment variable `INAROW_name` replace it. The step is SPSA's perturbation.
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

    /// In sixteenths: how much of the last move's gain in evaluation is extrapolated.
    eval_momentum = 2, 3;
    /// In 256ths: how much of the correction history is added to the static evaluation.
    correction_weight = 172, 100;

    /// Reverse futility pruning (RFP).
    rfp_base = 31, 30;
    rfp_per_ply = 49, 20;
    rfp_improving = 40, 25;
    rfp_threatened = 340, 100;
    razor_base = 88, 50;
    razor_per_ply = 121, 30;

    /// What a move costs in depth. A four's cost includes its answer.
    four_cost = 6, 4;
    defence_cost = 20, 4;
    /// Internal iterative reduction.
    iir_reduction = 8, 8;
    /// Taken off the depth of the remaining moves each time that one raises alpha.
    alpha_raise_reduction = 12, 6;

    /// Late-move pruning, in sixteenths of a move.
    lmp_base = 44, 20;
    lmp_per_ply = 10, 12;
    lmp_improving = 28, 20;
    /// Policy pruning: the greatest negative log policy of a move that is searched.
    policy_pruning_base = 132, 35;
    policy_pruning_per_ply = 28, 10;
    /// How many more moves are searched, if all lose, before the node returns an unproven loss.
    lmp_losing = 19, 16;

    /// Late-move reductions (LMR). Those from `lmr_pv_node` on are subtracted.
    lmr_base = 9, 8;
    lmr_move_count = 68, 22;
    lmr_policy = 70, 22;
    lmr_cut_node = 20, 10;
    lmr_bare_four = 23, 10;
    lmr_pv_node = 26, 10;
    lmr_defending = 4, 10;
    lmr_improving = 1, 6;
    lmr_root = 24, 12;

    singular_depth = 110, 24;
    singular_margin = 14, 6;
    singular_extension = 16, 8;

    leaf_vcf_fours = 9, 3;

    /// What a saturated history entry adds to a move's policy.
    history_weight = 32, 35;
    continuation_weight = 82, 35;
}
