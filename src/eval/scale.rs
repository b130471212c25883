//! The units of values and policies.

/// The value of one logit: this much multiplies the odds of winning by e.
pub const VALUE_SCALE: i32 = 200;
/// A move whose policy is higher by this much is twice as likely to be the best.
pub const POLICY_DOUBLING: i32 = 32;
