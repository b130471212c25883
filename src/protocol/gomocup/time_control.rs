//! The limits that a manager sets for a move.

use std::time::Duration;

use crate::search::Limits;
use crate::search::time::{self, milliseconds};

/// The `time_left` that stands for no limit.
const UNLIMITED: i128 = i32::MAX as i128;

/// The limits that `INFO` has set.
#[derive(Default)]
pub struct TimeControl {
    turn: Option<Duration>,
    whole_match: Option<Duration>,
    /// The last `time_left`, if any was sent; the inner `None` is no limit.
    left: Option<Option<Duration>>,
    /// The time used since then, as some managers send it only once.
    spent: Duration,
    increment: Duration,
    nodes: Option<u64>,
    depth: Option<u32>,
}

impl TimeControl {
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

    /// About how long a move may take.
    pub fn move_time(&self) -> Duration {
        let clock = self.whole_match.or(self.left.flatten());
        let share = clock.map(|time| time / time::MOVES_A_GAME + self.increment);
        [self.turn, share].into_iter().flatten().min().unwrap_or(Duration::MAX)
    }

    pub fn limits(&self) -> Limits {
        let left = self.left.unwrap_or(self.whole_match);
        Limits {
            nodes: self.nodes,
            depth: self.depth,
            movetime: self.turn.map(time::safe_movetime),
            clock: left
                .map(|left| time::safe_clock(left.saturating_sub(self.spent), self.increment)),
            ..Limits::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time_control(keys: &[(&str, i128)]) -> TimeControl {
        let mut time_control = TimeControl::default();
        keys.iter().for_each(|&(key, number)| time_control.set(key, number));
        time_control
    }

    #[test]
    fn the_values_for_no_limit_set_none() {
        let keys = [("time_left", 5), ("timeout_match", 0), ("max_node", -1), ("max_depth", 0)];
        assert!(time_control(&keys).limits().is_unset());
        assert!(
            time_control(&[("timeout_match", 5), ("time_left", UNLIMITED)]).limits().is_unset()
        );
    }

    #[test]
    fn a_search_ends_before_the_turn_does() {
        let movetime = |turn| time_control(&[("timeout_turn", turn)]).limits().movetime.unwrap();
        assert_eq!(movetime(0), Duration::ZERO);
        for turn in [1, 50, 1000, 30_000] {
            assert!((milliseconds(turn) / 2..milliseconds(turn)).contains(&movetime(turn)));
        }
    }

    #[test]
    fn a_move_may_take_its_share_of_the_clock_and_the_increment() {
        let mut time_control = time_control(&[("timeout_match", 2000), ("time_increment", 5000)]);
        assert_eq!(time_control.move_time(), milliseconds(5100));
        time_control.set("timeout_turn", 3000);
        assert_eq!(time_control.move_time(), milliseconds(3000));
    }

    #[test]
    fn the_clock_runs_down_until_the_manager_sets_it() {
        let remaining = |time_control: &TimeControl| time_control.limits().clock.unwrap().remaining;
        let mut time_control = time_control(&[("timeout_match", 9000)]);
        let at_first = remaining(&time_control);
        time_control.charge(milliseconds(4000));
        assert_eq!(
            remaining(&time_control),
            time::safe_clock(milliseconds(5000), Duration::ZERO).remaining
        );
        time_control.set("time_left", 9000);
        assert_eq!(remaining(&time_control), at_first);
        time_control.set("time_left", -50);
        assert_eq!(remaining(&time_control), Duration::ZERO);
    }
}
