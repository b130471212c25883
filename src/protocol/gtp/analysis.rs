//! Live analysis in the format of Leela Zero's `lz-analyze`.

use std::time::Duration;

use super::board;
use crate::game::Position;
use crate::platform::Instant;
use crate::protocol::axes::spaced;
use crate::protocol::connection::Connection;
use crate::search::{Info, Observer};

/// How many candidates are shown.
pub const LINES: usize = 8;
/// Sabaki labels no move with fewer visits.
const MIN_VISITS: u64 = 10;
/// GTP front ends size a move by its visits, so we report half as many for each drop of this much
/// in win rate.
const VISITS_HALVING: f64 = 0.03;

/// Prints all candidates on one line at each interval.
pub struct Reporter<'a, 'w> {
    connection: &'a mut Connection<'w>,
    root: Position,
    interval: Option<Duration>,
    /// Whether any input ends the search.
    is_endless: bool,
    lines: Vec<Info>,
    last_report: Option<Instant>,
    started: Instant,
}

impl<'a, 'w> Reporter<'a, 'w> {
    pub fn new(
        connection: &'a mut Connection<'w>,
        root: Position,
        interval: Option<Duration>,
        is_endless: bool,
    ) -> Self {
        Self {
            connection,
            root,
            interval,
            is_endless,
            lines: Vec::new(),
            last_report: None,
            started: Instant::now(),
        }
    }

    /// Keeps reporting if an endless search has ended by itself, and ensures at least one report.
    pub fn finish(&mut self) {
        while self.is_endless && !self.should_stop() {
            self.connection.inbox.wait_for(self.interval.unwrap_or(Duration::from_secs(1)));
        }
        if self.last_report.is_none() {
            self.print();
        }
    }

    /// Prints the candidates, dividing the nodes among them as visits according to their win rates.
    fn print(&mut self) {
        let Some(best) = self.lines.first().filter(|_| self.interval.is_some()) else { return };
        let nodes = self.lines.iter().map(|line| line.nodes).fold(0, u64::max);
        let weight = |line: &Info| {
            libm::exp2((line.score.winrate() - best.score.winrate()).min(0.0) / VISITS_HALVING)
                / line.rank as f64
        };
        let total: f64 = self.lines.iter().map(weight).sum();
        let candidate = |line: &Info| {
            let visits = MIN_VISITS
                + (self.lines.len() - line.rank) as u64
                + (nodes as f64 * weight(line) / total) as u64;
            let (name, winrate) = (
                |played| board::move_name(played, self.root.rules()),
                (10_000.0 * line.score.winrate()).round(),
            );
            let pv = line.moves(&self.root);
            format!(
                "info move {} visits {visits} winrate {winrate} order {} pv {}",
                name(pv[0]),
                line.rank - 1,
                spaced(&pv, name)
            )
        };
        self.connection.outbox.send(Vec::from_iter(self.lines.iter().map(candidate)).join(" "));
        self.last_report = Some(Instant::now());
    }
}

impl Observer for Reporter<'_, '_> {
    fn report(&mut self, info: &Info) {
        self.lines.truncate(info.rank - 1);
        self.lines.push(info.clone());
    }

    fn should_stop(&mut self) -> bool {
        if self
            .interval
            .is_some_and(|interval| self.last_report.unwrap_or(self.started).elapsed() >= interval)
        {
            self.print();
        }
        let Connection { inbox, outbox } = self.connection;
        outbox.is_closed()
            || inbox.holds_stop()
            || self.is_endless && (inbox.peek().is_some() || inbox.has_ended())
    }
}
