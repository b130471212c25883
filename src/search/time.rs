//! Time management: safety margins for a referee's limits, and the share of a clock for one move.

use std::time::Duration;

use super::limits::{Clock, Limits};
use super::score::Value;
use crate::game::Cell;

/// Reserved for the time that a reply takes to reach the front end.
const MOVE_OVERHEAD: Duration = Duration::from_millis(20);
/// A game is expected to last at most this many more moves of ours.
const MOVES_TO_GO: u32 = 14;
/// The scores of this many first iterations are too noisy to show a trend.
const NOISY_ITERATIONS: u32 = 5;

/// Reserved for delays in the pipes, and for a busy machine on which the engine or the referee
/// waits for a core.
const REFEREE_MARGIN: Duration = Duration::from_millis(60);
/// The most that is reserved from a game's clock, for stalls that add up over many moves.
const CLOCK_RESERVE: Duration = Duration::from_millis(500);
/// Roughly how many moves a clock has to last for.
pub const MOVES_A_GAME: u32 = 20;
/// About thirty years.
const MAX_MILLISECONDS: i128 = 1_000_000_000_000;
/// The most time worth spending on an empty board.
const FIRST_MOVE: Duration = Duration::from_secs(1);
/// A search that may take longer than this is meant to be stopped by hand.
const OPEN_ENDED: Duration = Duration::from_secs(60);
/// The same threshold in nodes.
const OPEN_ENDED_NODES: u64 = 100_000_000;

/// Converts a time from a referee. A negative time counts as zero.
pub fn milliseconds(count: i128) -> Duration {
    Duration::from_millis(count.clamp(0, MAX_MILLISECONDS) as u64)
}

/// How long to search if the move is due in `allowed`.
pub fn safe_movetime(allowed: Duration) -> Duration {
    allowed - (REFEREE_MARGIN + allowed / 50).min(allowed / 2)
}

/// The referee's clock, less a reserve.
pub fn safe_clock(remaining: Duration, increment: Duration) -> Clock {
    // A long clock gives up the whole reserve, and a short one most of its time. So in a long game
    // on a small increment, the clock settles well above zero.
    let usable = remaining.mul_f64(remaining.div_duration_f64(remaining + CLOCK_RESERVE));
    Clock { remaining: usable, increment }
}

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub struct TimeManager {
    /// No new iteration starts after about this long; `None` to use all the time there is.
    soft_limit: Option<Duration>,
    /// The search is aborted here.
    pub hard_limit: Option<Duration>,
    /// The best move of the last iteration, and for how many iterations it has stayed so.
    best: Option<(Cell, u32)>,
    iterations: u32,
    /// A moving average of the iterations' scores.
    mean_value: Value,
    /// What the soft limit is multiplied by, in millionths.
    scale: u32,
}

impl TimeManager {
    pub fn new(limits: &Limits, empty_cells: usize) -> Self {
        let share = limits.clock.map(|clock| share_of(clock, empty_cells));
        let deadlines = [limits.movetime, share.map(|(_, most)| most)];
        Self {
            soft_limit: share.map(|(usual, _)| usual),
            hard_limit: deadlines.into_iter().flatten().min(),
            best: None,
            iterations: 0,
            mean_value: 0,
            scale: 1_000_000,
        }
    }

    /// Takes an iteration's result. We stop sooner if the best move has been stable for many
    /// iterations, or has taken most of the nodes, and later if the score is falling.
    pub fn record(&mut self, best: Cell, value: Value, percent_of_nodes: u64) {
        let stable = self.best.filter(|&(cell, _)| cell == best).map_or(0, |(_, count)| count + 1);
        let by_stability = 150 - 14 * stable.min(7);
        let by_share = 181 - 116 * percent_of_nodes.min(100) as u32 / 100;
        let is_noisy = self.iterations < NOISY_ITERATIONS;
        let fall = if is_noisy { 0 } else { self.mean_value - value };
        let by_fall = (95 + fall.clamp(-40, 120) * 2 / 3) as u32;
        self.scale = by_stability * by_share * by_fall;
        (self.best, self.iterations) = (Some((best, stable)), self.iterations + 1);
        self.mean_value = value + fall * 2 / 3;
    }

    /// Whether to start no further iteration.
    pub fn is_spent(&self, elapsed: Duration) -> bool {
        let scaled = |limit: Duration| (limit / 1000).saturating_mul(self.scale / 1000);
        self.soft_limit.is_some_and(|soft_limit| elapsed >= scaled(soft_limit))
    }
}

impl Limits {
    /// The time for work that has no iterations to stop between, such as the solver's.
    pub(crate) fn time_budget(&self, empty_cells: usize) -> Option<Duration> {
        let TimeManager { soft_limit, hard_limit, .. } = TimeManager::new(self, empty_cells);
        [soft_limit, hard_limit].into_iter().flatten().min()
    }

    /// These limits, but with little time for the first stone of a game.
    pub(crate) fn for_first_move(&self) -> Self {
        let capped = self.movetime.unwrap_or(FIRST_MOVE).min(FIRST_MOVE);
        Self { movetime: self.is_timed().then_some(capped), ..self.clone() }
    }

    /// Whether the limits are so high that a front end means to stop the search by hand.
    pub(crate) fn is_open_ended(&self) -> bool {
        let times = [self.movetime, self.clock.map(|clock| clock.remaining / MOVES_A_GAME)];
        !self.is_unset()
            && self.nodes.is_none_or(|nodes| nodes > OPEN_ENDED_NODES)
            && self.depth.is_none_or(|depth| depth >= Self::MAX_DEPTH / 2)
            && times.into_iter().flatten().all(|time| time > OPEN_ENDED)
    }
}

/// The soft and the hard limit for a move.
fn share_of(clock: Clock, empty_cells: usize) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(MOVE_OVERHEAD);
    let moves_left = MOVES_TO_GO.min(empty_cells as u32 / 2 + 1);
    let usual = (usable / moves_left).saturating_add(clock.increment / 2);
    let most = usual.saturating_mul(4).min(usable / 2);
    (usual.min(most), most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_clock_is_mostly_kept_back_and_a_long_one_mostly_used() {
        let usable = |count| safe_clock(milliseconds(count), Duration::ZERO).remaining.as_millis();
        assert_eq!([0, 100, 500, 60_000].map(usable), [0, 16, 250, 59_504]);
        assert!(usable(MAX_MILLISECONDS) <= MAX_MILLISECONDS as u128);
    }

    #[test]
    fn a_falling_score_gets_more_time_and_a_rising_one_less() {
        let limits = Limits::default().clock(Duration::from_secs(60), Duration::ZERO);
        let time = |last: Value| {
            let mut manager = TimeManager::new(&limits, 200);
            let values = [0; 8].into_iter().chain([last]);
            values.for_each(|value| manager.record(Cell::from_index(0), value, 50));
            (0..).map(milliseconds).find(|&elapsed| manager.is_spent(elapsed))
        };
        assert!(time(-100) > time(0) && time(0) > time(100));
    }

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
