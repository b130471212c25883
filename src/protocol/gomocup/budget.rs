//! What a manager allows for a move.

use std::time::Duration;

use crate::protocol::timing::{self, milliseconds};
use crate::search::Limits;

/// The `time_left` that stands for no limit.
const UNLIMITED: i128 = i32::MAX as i128;

/// The limits that `INFO` has set.
#[derive(Default)]
pub struct Budget {
    turn: Option<Duration>,
    whole_match: Option<Duration>,
    /// What was last said to be left of the match, which may be no limit.
    left: Option<Option<Duration>>,
    /// The time used since, as some managers say it only once.
    spent: Duration,
    increment: Duration,
    nodes: Option<u64>,
    depth: Option<u32>,
}

impl Budget {
    /// Ignores a key that is not a limit.
    pub fn set(&mut self, key: &str, number: i128) {
        let positive = Some(number).filter(|&number| number > 0);
        match key {
            "timeout_turn" => self.turn = Some(milliseconds(number)),
            "timeout_match" => {
                self.whole_match = positive.map(milliseconds);
                self.left = self.left.filter(|_| positive.is_some());
            }
            "time_left" => {
                self.left = Some((number < UNLIMITED).then(|| milliseconds(number)));
                self.spent = Duration::ZERO;
            }
            "time_increment" => self.increment = milliseconds(number),
            "max_node" => self.nodes = positive.and_then(|nodes| nodes.try_into().ok()),
            "max_depth" => {
                self.depth = positive.map(|depth| depth.min(Limits::MAX_DEPTH.into()) as u32);
            }
            _ => {}
        }
    }

    pub fn start_game(&mut self) {
        self.spent = Duration::ZERO;
    }

    pub fn charge(&mut self, time: Duration) {
        self.spent = (self.spent + time).saturating_sub(self.increment);
    }

    pub fn limits(&self) -> Limits {
        let left = self.left.unwrap_or(self.whole_match);
        Limits {
            nodes: self.nodes,
            depth: self.depth,
            movetime: self.turn.map(timing::movetime),
            clock: left.map(|left| timing::clock(left.saturating_sub(self.spent), self.increment)),
            ..Limits::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(keys: &[(&str, i128)]) -> Budget {
        let mut budget = Budget::default();
        keys.iter().for_each(|&(key, number)| budget.set(key, number));
        budget
    }

    #[test]
    fn the_values_for_no_limit_set_none() {
        let keys = [("time_left", 5), ("timeout_match", 0), ("max_node", -1), ("max_depth", 0)];
        assert!(budget(&keys).limits().is_unset());
        assert!(budget(&[("timeout_match", 5), ("time_left", UNLIMITED)]).limits().is_unset());
    }

    #[test]
    fn a_search_ends_before_the_turn_does() {
        let movetime = |turn| budget(&[("timeout_turn", turn)]).limits().movetime.unwrap();
        assert_eq!(movetime(0), Duration::ZERO);
        for turn in [1, 50, 1000, 30_000] {
            assert!((milliseconds(turn) / 2..milliseconds(turn)).contains(&movetime(turn)));
        }
    }

    #[test]
    fn the_clock_runs_down_until_the_manager_sets_it() {
        let remaining = |budget: &Budget| budget.limits().clock.unwrap().remaining;
        let mut budget = budget(&[("timeout_match", 9000)]);
        let at_first = remaining(&budget);
        budget.charge(milliseconds(4000));
        assert_eq!(remaining(&budget), timing::clock(milliseconds(5000), Duration::ZERO).remaining);
        budget.set("time_left", 9000);
        assert_eq!(remaining(&budget), at_first);
        budget.set("time_left", -50);
        assert_eq!(remaining(&budget), Duration::ZERO);
    }
}
