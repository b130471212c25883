//! How much of a clock to spend on one move.

use std::time::Duration;

use super::{Clock, Limits};

/// Kept back from a clock for the time that a reply takes to reach the other side.
const TRANSIT: Duration = Duration::from_millis(20);
/// A game is expected to last at most this many more moves of ours.
const MOVES_AHEAD: u32 = 18;

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// No new depth is begun after about this long; `None` to use all the time there is.
    target: Option<Duration>,
    /// The search is cut off here.
    pub deadline: Option<Duration>,
}

impl Allowance {
    pub fn new(limits: &Limits, empty_cells: usize) -> Self {
        let share = limits.clock.map(|clock| share_of(clock, empty_cells));
        let deadlines = [limits.movetime, share.map(|(_, most)| most)];
        Self {
            target: share.map(|(usual, _)| usual),
            deadline: deadlines.into_iter().flatten().min(),
        }
    }

    /// Whether to stop between depths, the best move having lasted for `stable_depths` of them.
    pub fn is_spent(&self, elapsed: Duration, stable_depths: u32) -> bool {
        let percent = 130 - 10 * stable_depths.min(7);
        self.target.is_some_and(|target| elapsed >= target / 100 * percent)
    }
}

impl Limits {
    /// The time for work that cannot tell when it has done enough, if there is a limit in time.
    pub(crate) fn usual_time(&self, empty_cells: usize) -> Option<Duration> {
        let Allowance { target, deadline } = Allowance::new(self, empty_cells);
        [target, deadline].into_iter().flatten().min()
    }
}

/// The usual time for a move, and the most.
fn share_of(clock: Clock, empty_cells: usize) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(TRANSIT);
    let moves_left = MOVES_AHEAD.min(empty_cells as u32 / 2 + 1);
    let usual = (usable / moves_left).saturating_add(clock.increment / 2);
    let most = usual.saturating_mul(3).min(usable / 2);
    (usual.min(most), most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_never_takes_more_than_half_the_clock() {
        for remaining in [0, 1, 20, 21, 1000, 1 << 40].map(Duration::from_millis) {
            for increment in [Duration::ZERO, Duration::from_secs(60), Duration::MAX] {
                for empty_cells in [1, 9, 1024] {
                    let (usual, most) = share_of(Clock { remaining, increment }, empty_cells);
                    assert!(usual <= most && most <= remaining / 2);
                }
            }
        }
    }
}
