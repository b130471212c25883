//! The search on what is left of the lines, which proves draws: by potential, pairing, domination,
//! and splitting into groups.
//!
//! A defender who only blocks bounds the attacker under every rule, as each win fills a line. One
//! who fights, with lines of its own, plays exactly the freestyle game.

mod atlas;
mod bits;
mod pairing;
mod proof;
mod search;
mod survey;
mod twins;
mod web;

use std::sync::Arc;

use self::atlas::Atlas;
use self::proof::Scribe;
use self::search::Search;
use self::web::{POTENTIAL_UNIT, Web};
use super::Verdict;
use super::pen::{Pen, Unwritten};
use super::worker::{Paused, Worker};
use crate::certificate::Step;
use crate::game::{Color, Position, Rule};

/// What the attacker's potential suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// No higher than on the empty 8x8 board with k = 5.
    Drawn,
    Unclear,
    /// Too high for a draw to be proven.
    Open,
}

/// What the defender may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defence {
    Blocks,
    Fights,
}

impl Defence {
    /// The strongest that is sound under `rule`.
    pub fn best(rule: Rule) -> Self {
        if rule == Rule::Freestyle { Self::Fights } else { Self::Blocks }
    }
}

/// One position and one attacker.
#[derive(Clone, Copy)]
pub struct Siege<'a> {
    pub position: &'a Position,
    pub attacker: Color,
    pub defence: Defence,
}

/// The search, whatever the width of its sets.
pub trait LineProver: Send {
    /// Whether the attacker wins the real game; `None` if this defence cannot tell.
    fn wins(&mut self, siege: Siege, worker: &mut Worker) -> Result<Option<bool>, Paused>;

    fn outlook(&mut self, siege: Siege) -> Outlook;

    /// As [`wins`](Self::wins), with a move.
    fn verdict(&mut self, siege: Siege, worker: &mut Worker) -> Result<Option<Verdict>, Paused>;

    /// Writes the proof of what [`wins`](Self::wins) has found.
    fn write(&mut self, siege: Siege, worker: &mut Worker, pen: &mut Pen) -> Result<(), Unwritten>;
}

/// So many provers for `root` and the positions that follow from it.
pub fn provers(root: &Position, count: usize) -> Vec<Box<dyn LineProver>> {
    fn of_width<const W: usize>(root: &Position, count: usize) -> Vec<Box<dyn LineProver>> {
        let atlas = Arc::new(Atlas::<W>::new(root));
        (0..count).map(|_| Box::new(Search::new(atlas.clone())) as _).collect()
    }
    match root.empty_cells().count() {
        ..=64 => of_width::<1>(root, count),
        65..=128 => of_width::<2>(root, count),
        129..=256 => of_width::<4>(root, count),
        _ => of_width::<16>(root, count),
    }
}

impl<const W: usize> Search<W> {
    fn with_web<T>(&mut self, siege: Siege, work: impl FnOnce(&mut Self, &mut Web<W>) -> T) -> T {
        self.with_frame(|search, frame| {
            let fights = siege.defence == Defence::Fights;
            search.atlas.weave(siege.position, siege.attacker, fights, &mut frame.web);
            work(search, &mut frame.web)
        })
    }
}

impl<const W: usize> LineProver for Search<W> {
    fn wins(&mut self, siege: Siege, worker: &mut Worker) -> Result<Option<bool>, Paused> {
        self.with_web(siege, |search, web| {
            // Black in renju may be forbidden to block.
            if siege.position.rules().rule().restricts(!siege.attacker) {
                return Ok(web.attack.is_empty().then_some(false));
            }
            let wins = search.wins(web, worker)?;
            Ok((!wins || siege.defence == Defence::Fights).then_some(wins))
        })
    }

    fn outlook(&mut self, siege: Siege) -> Outlook {
        match self.with_web(siege, |_, web| web.potential().div_ceil(POTENTIAL_UNIT)) {
            ..=3 => Outlook::Drawn,
            4..=8 => Outlook::Unclear,
            _ => Outlook::Open,
        }
    }

    fn verdict(&mut self, siege: Siege, worker: &mut Worker) -> Result<Option<Verdict>, Paused> {
        let Some(wins) = LineProver::wins(self, siege, worker)? else { return Ok(None) };
        if wins != (siege.position.turn() == siege.attacker) {
            return Ok(Some(Verdict { wins, best: None }));
        }
        let spot = self.with_web(siege, |search, web| search.good_move(web, worker))?;
        let best = spot.map(|spot| self.atlas.cell(spot));
        // With nothing left to block, any move will do.
        Ok(Some(Verdict { wins, best: best.or_else(|| siege.position.playable_cells().next()) }))
    }

    fn write(&mut self, siege: Siege, worker: &mut Worker, pen: &mut Pen) -> Result<(), Unwritten> {
        if siege.defence == Defence::Blocks {
            pen.step(Step::Block)?;
        }
        self.with_web(siege, |search, web| Scribe { search, worker, pen }.write(web))
    }
}
