//! Canadian byo-yomi: a main time, followed by periods in each of which a number of stones must be
//! played.

use std::time::Duration;

use crate::search::Limits;
use crate::search::time::{self, MOVES_A_GAME};

/// One player's clock. By default it sets no limit.
#[derive(Clone, Copy, Default)]
pub struct GoClock {
    main: Option<Duration>,
    period: Option<Period>,
    now: Option<Period>,
}

/// The time left for `stones` moves. With 0 stones, it is the remaining main time.
#[derive(Clone, Copy)]
struct Period {
    time: Duration,
    stones: u32,
}

impl Period {
    fn new(seconds: i128, stones: i128) -> Self {
        let time = time::milliseconds(seconds.saturating_mul(1000));
        Self { time, stones: stones.clamp(0, u32::MAX.into()) as u32 }
    }
}

impl GoClock {
    /// All times are in seconds. A period without stones stands for no limit.
    pub fn new(main: i128, period: i128, stones: i128) -> Self {
        let mut clock = Self {
            main: (period <= 0 || stones > 0).then(|| Period::new(main, 0).time),
            period: (period > 0 && stones > 0).then(|| Period::new(period, stones)),
            now: None,
        };
        clock.restart();
        clock
    }

    pub fn restart(&mut self) {
        self.now = self.main.map(|time| Period { time, stones: 0 });
    }

    pub fn set_left(&mut self, seconds: i128, stones: i128) {
        self.now = Some(Period::new(seconds, stones));
    }

    /// Deducts a move from the clock, for controllers that never send `time_left`.
    pub fn charge(&mut self, spent: Duration) {
        self.now = self.now.and_then(|Period { time, stones }| match stones {
            1 => self.period,
            _ => {
                Some(Period { time: time.saturating_sub(spent), stones: stones.saturating_sub(1) })
            }
        });
    }

    pub fn limits(&self) -> Limits {
        let per_stone = |period: Period| time::safe_movetime(period.time / period.stones);
        let mut limits = Limits::default();
        match (self.now, self.period) {
            (None, _) => {}
            (Some(now @ Period { stones: 1.., .. }), _) => limits.movetime = Some(per_stone(now)),
            (Some(now), None) => limits.clock = Some(time::safe_clock(now.time, Duration::ZERO)),
            // Running out of the main time only starts the first period.
            (Some(now), Some(period)) => {
                limits.movetime = Some(per_stone(period) + now.time / MOVES_A_GAME);
            }
        }
        limits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_time_control_sets_its_limit() {
        let seconds = |clock: GoClock| clock.limits().movetime.unwrap().as_secs_f64().ceil();
        assert!(GoClock::default().limits().is_unset());
        assert!(GoClock::new(0, 1, 0).limits().is_unset());
        assert!(GoClock::new(60, 0, 0).limits().clock.unwrap().remaining < Duration::from_secs(60));

        let mut clock = GoClock::new(0, 30, 10);
        assert_eq!(seconds(clock), 3.0);
        clock.set_left(10, 2);
        assert_eq!(seconds(clock), 5.0);
        clock.charge(Duration::from_secs(8));
        assert_eq!(seconds(clock), 2.0);
        clock.charge(Duration::from_secs(1));
        assert_eq!(seconds(clock), 3.0);
    }
}
