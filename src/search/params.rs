//! The search's parameters. `docs/training.md` says how they are tuned.

/// A depth in sixteenths of a ply, so that extensions and reductions can be fractions.
pub type Depth = i32;
pub const PLY: Depth = 16;

/// With no more empty cells than this nothing is pruned or reduced, so a full depth is exact.
pub const EXACT_CELLS: usize = 16;

/// The network first rates only the moves within this margin of the best table policy. That is a
/// third of the moves, and includes the best one 97% of the time. The margin saves time rather than
/// nodes, so games with a node limit cannot tune it.
pub const POLICY_MARGIN: i32 = 224;
pub const POLICY_MARGIN_PER_PLY: i32 = 12;

/// A search with a node budget tries only this many root moves, and one more for each
/// [`NODES_PER_ROOT_MOVE`], unless they all lose. Each move costs a node in every iteration, which
/// would use up a small budget. Worth about 100 Elo at 2,000 nodes.
pub const MIN_ROOT_MOVES: u64 = 16;
pub const NODES_PER_ROOT_MOVE: u64 = 128;

/// Turns each `name = value, step;` into a function that returns the value. With the feature
/// `tune`, the environment variable `INAROW_name` overrides it. The step is for the SPSA tuner.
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
    aspiration_window = 49, 20;

    /// In 256ths: how much of each correction history is added to the static evaluation. The last
    /// two are worth about 8 Elo each.
    correction_last_move = 66, 100;
    correction_last_two = 160, 60;
    correction_threats = 56, 60;

    /// Reverse futility pruning (RFP).
    rfp_base = 34, 30;
    rfp_per_ply = 49, 20;
    rfp_improving = 21, 25;
    rfp_threatened = 349, 100;
    razor_base = 45, 50;
    razor_per_ply = 125, 30;
    futility_base = 75, 30;
    futility_per_ply = 49, 20;

    /// What a move costs in depth. A four's cost includes its answer.
    four_cost = 6, 4;
    defence_cost = 12, 4;
    three_cost = 13, 4;
    /// Internal iterative reduction.
    iir_reduction = 13, 8;
    /// Taken off the depth of the remaining moves each time that one raises alpha.
    alpha_raise_reduction = 22, 6;

    /// Late-move pruning, in sixteenths of a move.
    lmp_base = 47, 20;
    lmp_per_ply = 17, 12;
    lmp_improving = 36, 20;
    /// Policy pruning: the greatest negative log policy of a move that is searched.
    policy_pruning_base = 101, 35;
    policy_pruning_per_ply = 38, 10;
    /// If all moves within the limit lose, this many more are searched before the node returns an
    /// unproven loss.
    lmp_losing = 43, 16;

    /// Late-move reductions (LMR). Those from `lmr_pv_node` on are subtracted.
    lmr_base = 1, 8;
    lmr_move_count = 84, 22;
    lmr_policy = 46, 22;
    lmr_cut_node = 12, 10;
    lmr_bare_four = 34, 10;
    /// Per 100 centipawns of static evaluation above beta.
    lmr_surplus = 4, 8;
    lmr_pv_node = 27, 10;
    lmr_forcing = 9, 8;
    lmr_tt_move = 4, 10;
    lmr_improving = 1, 6;
    lmr_root = 14, 12;
    /// In sixteenths: how much of its negative log policy counts for a root move.
    lmr_root_policy = 10, 6;
    /// In 256ths of the negative log policy: the reduction of a node's first move.
    first_move_policy = 27, 16;
    /// A reduced move that beats alpha by this margin is searched again this much deeper; worth
    /// about 7 Elo.
    deeper_margin = 100, 30;
    deeper_extension = 12, 8;

    singular_depth = 93, 24;
    singular_margin = 16, 6;
    singular_extension = 12, 8;
    /// Added if the other moves fail low by this further margin; worth about 12 Elo.
    double_extension = 12, 8;
    double_extension_margin = 79, 30;
    /// Taken off a TT move that should fail high but is not singular; worth about 4 Elo.
    negative_extension = 14, 8;

    leaf_vcf_fours = 10, 3;

    /// What a saturated history entry adds to a move's policy.
    history_weight = 82, 35;
    continuation_weight = 75, 35;
}
