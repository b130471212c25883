//! An observer that keeps the lines of a search's latest iteration.

use crate::search::{Info, Observer, Score};

pub struct LastLines<'a> {
    observer: &'a mut dyn Observer,
    /// Whether a report is passed on to `observer`.
    passes: fn(&Info) -> bool,
    /// Whether a win in the best line ends the search, though the other lines are open.
    pub stops_at_win: bool,
    pub lines: Vec<Info>,
}

impl<'a> LastLines<'a> {
    pub fn new(observer: &'a mut dyn Observer, passes: fn(&Info) -> bool) -> Self {
        Self { observer, passes, stops_at_win: false, lines: Vec::new() }
    }
}

impl Observer for LastLines<'_> {
    fn report(&mut self, info: &Info) {
        self.lines.truncate(info.rank - 1);
        self.lines.push(info.clone());
        if (self.passes)(info) {
            self.observer.report(info);
        }
    }

    fn should_stop(&mut self) -> bool {
        let is_won = || self.lines.first().is_some_and(|best| matches!(best.score, Score::Win(_)));
        self.stops_at_win && is_won() || self.observer.should_stop()
    }
}
