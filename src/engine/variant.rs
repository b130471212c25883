//! A game apart from the size of its board, for front ends that give the two separately.

use crate::game::{DEFAULT_K, Rule, Rules, RulesError};

/// A rule and a k.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub rule: Rule,
    /// Five if not given, or the longer side if that is less.
    pub k: Option<usize>,
}

impl Variant {
    pub fn of(rules: Rules) -> Self {
        Self { rule: rules.rule(), k: Some(rules.k()).filter(|&k| k != DEFAULT_K) }
    }

    pub fn on(self, rows: usize, cols: usize) -> Result<Rules, RulesError> {
        let k = self.k.unwrap_or(Rules::default_k(rows, cols));
        // Renju's fouls need room for five, so a smaller board has none.
        let lacks_room = self.rule == Rule::Renju && self.k.is_none() && k < DEFAULT_K;
        Rules::new(rows, cols, k, if lacks_room { Rule::Freestyle } else { self.rule })
    }
}
