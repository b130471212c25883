//! From the times that a referee enforces to limits that keep clear of them.

use std::time::Duration;

use crate::search::Clock;

/// Covers the pipes, and a busy machine that leaves the engine or the referee waiting for a core.
const MARGIN: Duration = Duration::from_millis(60);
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
    Clock { remaining: remaining.saturating_sub(MARGIN), increment }
}
