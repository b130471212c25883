//! A game apart from the size of its board, for front ends that give the two separately.

use crate::game::{Rule, Rules, RulesError};

const USUAL_K: usize = 5;

/// What wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub rule: Rule,
    /// Five if not given, or the longer side if that is less.
    pub k: Option<usize>,
}

impl Variant {
    pub fn of(rules: Rules) -> Self {
        Self { rule: rules.rule(), k: Some(rules.k()).filter(|&k| k != USUAL_K) }
    }

    pub fn on(self, rows: usize, cols: usize) -> Result<Rules, RulesError> {
        let k = self.k.unwrap_or(USUAL_K.min(rows.max(cols)));
        // Renju's fouls need room for five, so a smaller board has none.
        let lacks_room = self.rule == Rule::Renju && self.k.is_none() && k < USUAL_K;
        Rules::new(rows, cols, k, if lacks_room { Rule::Freestyle } else { self.rule })
    }
}
