//! Live analysis, and the other lines that Yixin-Board reads.

use crate::engine::Engine;
use crate::game::{Cell, Rules, notation};
use crate::protocol::axes::{self, Axes, Flavour};
use crate::search::{Info, Score};

/// What `VAL` shows for a proven result.
const DECIDED: i32 = 10_000;

/// How to report on one search.
pub struct InfoFormatter {
    pub flavour: Flavour,
    pub rules: Rules,
    /// Whether to print each line as a human-readable message, which pygomo also parses.
    pub in_words: bool,
    /// At 1 or more, moves are marked on the board; at 2 or more, they are also labelled with their
    /// win rates.
    pub detail: usize,
    /// How many lines each depth has.
    pub line_count: usize,
    pub is_timed: bool,
}

impl InfoFormatter {
    pub fn lines(&self, info: &Info) -> Vec<String> {
        let mut lines = Vec::from_iter(self.in_words.then(|| self.message(info)));
        if self.detail >= 1 {
            lines.extend(self.marks(info).iter().map(|mark| format!("MESSAGE REALTIME {mark}")));
        }
        if self.detail >= 2 {
            lines.extend(self.labels(info).map(|label| format!("INFO {label}")));
        }
        lines
    }

    fn message(&self, info: &Info) -> String {
        let (depth, reach) = (info.depth, info.pv.len().max(info.depth as usize));
        let rank =
            if self.line_count > 1 { format!(" multipv {}", info.rank) } else { String::new() };
        // Without a time limit, leave out the timings so that the output is repeatable.
        let (speed, time) = match self.is_timed {
            true => (info.nodes_per_second() / 1000, info.time.as_millis()),
            false => (0, 0),
        };
        let (score, nodes, pv) = (evaluation(info.score), info.nodes, self.names(&info.pv));
        format!(
            "MESSAGE depth {depth}-{reach}{rank} ev {score} n {nodes} n/ms {speed} tm {time} pv {pv}"
        )
    }

    fn marks(&self, info: &Info) -> Vec<String> {
        let cell = self.flavour.axes().write(&info.pv[..1]);
        let mut marks = Vec::new();
        if info.rank == 1 {
            let value = match info.score {
                Score::Cp(centipawns) => centipawns,
                Score::Win(_) => DECIDED,
                Score::Loss(_) => -DECIDED,
            };
            marks.extend(["REFRESH".to_owned(), format!("BEST {cell}"), format!("VAL {value}")]);
            marks.push(format!("PV {}", self.names(&info.pv)));
        }
        match info.score {
            Score::Loss(_) => marks.push(format!("LOSE {cell}")),
            _ if info.rank > 1 => marks.extend([format!("POS {cell}"), format!("DONE {cell}")]),
            _ => {}
        }
        marks
    }

    fn labels(&self, info: &Info) -> [String; 7] {
        let chance = info.score.winrate();
        [
            format!("PV {}", info.rank - 1),
            format!("NUMPV {}", self.line_count),
            format!("DEPTH {}", info.depth),
            format!("EVAL {}", evaluation(info.score)),
            format!("WINRATE {chance:.2}"),
            format!("BESTLINE {}", self.flavour.axes().write(&info.pv)),
            "PV DONE".to_owned(),
        ]
    }

    /// Yixin-Board numbers its rows from the bottom, and pygomo from the top.
    fn names(&self, cells: &[Cell]) -> String {
        let name = |cell| match self.flavour {
            Flavour::Yixin => notation::name_from_bottom(cell, self.rules.rows()),
            Flavour::Gomocup => cell.to_string(),
        };
        axes::spaced(cells, name).to_uppercase()
    }
}

fn evaluation(score: Score) -> String {
    match score {
        Score::Cp(centipawns) => centipawns.to_string(),
        Score::Win(plies) => format!("+M{plies}"),
        Score::Loss(plies) => format!("-M{plies}"),
    }
}

/// The reply to `YXSHOWFORBID`. Without the full stop, Yixin-Board crashes.
pub fn forbidden(cells: &[Cell], axes: Axes) -> String {
    let pairs = cells.iter().map(|&cell| axes.numbers(cell));
    let digits: String = pairs.map(|(first, second)| format!("{first:02}{second:02}")).collect();
    format!("FORBID {digits}.")
}

/// The reply to `YXSHOWINFO`. The hash size is the base-2 logarithm of its size in KiB.
pub fn ranges() -> [String; 2] {
    [
        format!("MESSAGE INFO MAX_THREAD_NUM {}", Engine::THREADS.end()),
        format!("MESSAGE INFO MAX_HASH_SIZE {}", (Engine::HASH.end() * 1024).ilog2()),
    ]
}
