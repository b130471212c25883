//! From the times that a referee enforces to limits that keep clear of them.

use std::time::Duration;

use crate::search::Clock;

/// Covers the pipes, and a busy machine that leaves the engine or the referee waiting for a core.
const MARGIN: Duration = Duration::from_millis(60);
/// The most that is kept back from a game's clock, for stalls that add up over many moves.
const CUSHION: Duration = Duration::from_millis(500);
/// Roughly how many moves a clock has to last for.
pub const MOVES_A_GAME: u32 = 20;
/// About thirty years.
const LONGEST: i128 = 1_000_000_000_000;

/// A time as a referee states it. A negative one has run out.
pub fn milliseconds(count: i128) -> Duration {
    Duration::from_millis(count.clamp(0, LONGEST) as u64)
}

/// How long to search if the move is due in `allowed`.
pub fn movetime(allowed: Duration) -> Duration {
    allowed - (MARGIN + allowed / 50).min(allowed / 2)
}

/// The clock to search by if the referee's shows `remaining`.
pub fn clock(remaining: Duration, increment: Duration) -> Clock {
    // Half of a clock as long as the cushion is kept back, and more of a shorter one: in a long
    // game on small increments, the clock then settles well above 0.
    let usable = remaining.mul_f64(remaining.div_duration_f64(remaining + CUSHION));
    Clock { remaining: usable, increment }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_clock_is_mostly_kept_back_and_a_long_one_mostly_used() {
        let usable = |count| clock(milliseconds(count), Duration::ZERO).remaining.as_millis();
        assert_eq!([0, 100, 500, 60_000].map(usable), [0, 16, 250, 59_504]);
        assert!(usable(LONGEST) <= LONGEST as u128);
    }
}
