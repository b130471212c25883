//! Proving a win along the moves that won in like positions, or that the playing search suggests.
//! That search finds deep wins far sooner than proof numbers do, but its word counts for nothing
//! here: every defence is met anew.

use super::effort::Effort;
use super::moves::Sight;
use super::notes::{Attempt, Trail};
use super::state::Search;
use crate::game::{Cell, CellSet};
use crate::solve::Verdict;
use crate::solve::adviser::{Advice, Patience};
use crate::solve::queue::Queue;
use crate::solve::worker::Paused;

/// If the precedents take more nodes than this, the adviser may know a shorter way.
const PRECEDENT_NODES: u64 = 20_000;

impl Search<'_, '_> {
    /// The attacker's win, unless the adviser comes to an end without one. An attacker who seems to
    /// be behind leaves the rest of its turn to the other questions.
    pub fn guided_verdict(&mut self) -> Result<Option<Verdict>, Paused> {
        if self.kit.adviser.is_behind(self.attacker, self.board.position(), self.worker)? {
            return Err(Paused);
        }
        self.follow(self.trail(), Patience::ENDLESS)?.then(|| self.verdict()).transpose()
    }

    /// Whether a win for the attacker is now in the table, or in sight.
    fn follow(&mut self, trail: Trail, patience: Patience) -> Result<bool, Paused> {
        let started = self.worker.nodes();
        self.worker.tick()?;
        let attacks = self.attacks();
        let cells = match self.look() {
            Sight::Wins(_) => return Ok(attacks),
            Sight::Stuck | Sight::Abandoned => return Ok(false),
            Sight::Moves(cells) => cells,
        };
        if let Some(succeeds) = self.known().and_then(Effort::succeeds) {
            return Ok(succeeds == attacks);
        }
        let wins = if !attacks {
            self.beats_all(&cells, trail, patience)?
        } else if self.board.faces_four() {
            self.any_wins(cells.iter(), |_| trail, patience)?
        } else {
            // A note says that the quick ways have been tried here.
            self.attempt().is_none() && self.wins_quickly(&cells, trail)?
                || self.wins_on_advice(&cells, trail, patience)?
        };
        if wins {
            self.store(Effort::settled(attacks), started);
        }
        Ok(wins)
    }

    /// Whether the attacker wins as in a like position, or by a few fours.
    fn wins_quickly(&mut self, cells: &CellSet, trail: Trail) -> Result<bool, Paused> {
        let keys = &self.tools.keys;
        let moves = self.precedents(trail).into_iter().filter(|&cell| cells.contains(cell));
        let found = self.within(PRECEDENT_NODES, |search| {
            search.any_wins(moves, |cell| trail.after_attack(keys, cell), Patience::NONE)
        });
        // Fails if it was a limit from further out that ended them.
        self.worker.tick()?;
        Ok(found.unwrap_or(false) || self.wins_by_fours())
    }

    /// Asks the adviser with ever more patience, up to `most`, and follows each move that it names.
    /// The moves after it get little more, so a wrong move soon leads back here.
    fn wins_on_advice(
        &mut self,
        cells: &CellSet,
        trail: Trail,
        most: Patience,
    ) -> Result<bool, Paused> {
        let started = self.worker.nodes();
        let mut attempt = self.note(Attempt { patience: Patience::NONE, cell: None });
        while attempt.patience <= most {
            let patience = attempt.patience;
            if let Some(cell) = attempt.cell.filter(|&cell| cells.contains(cell)) {
                let onward = trail.after_attack(&self.tools.keys, cell);
                let later = most.min(patience.for_later_moves());
                if self.after(cell, |search| search.follow(onward, later))? {
                    self.set_precedent(trail, cell, self.worker.nodes() - started);
                    return Ok(true);
                }
                self.give_up(attempt);
            }
            let Some(patience) = patience.next().filter(|&next| next <= most) else { break };
            let advice = self.kit.adviser.advise(self.board.position(), patience, self.worker)?;
            attempt = self.note(match advice {
                Advice::Try(cell) => Attempt { patience, cell: Some(cell) },
                Advice::Unsure => Attempt { patience, cell: None },
                Advice::NoWin => Attempt { patience: Patience::ENDLESS, cell: None },
            });
        }
        Ok(false)
    }

    fn any_wins(
        &mut self,
        moves: impl IntoIterator<Item = Cell>,
        trail_after: impl Fn(Cell) -> Trail,
        patience: Patience,
    ) -> Result<bool, Paused> {
        for cell in moves {
            if self.after(cell, |search| search.follow(trail_after(cell), patience))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn beats_all(
        &mut self,
        cells: &CellSet,
        trail: Trail,
        patience: Patience,
    ) -> Result<bool, Paused> {
        let is_free = self.board.forced_replies().is_none();
        // The best defence first: if there is no win, that shows it.
        let mut replies = self.best_first(cells);
        if is_free && patience != Patience::NONE && !replies.is_empty() {
            // But the worst goes before it, to make the simplest win the first precedent.
            replies.rotate_right(1);
        }
        let mut queue = Queue::new(replies.len(), Some(self.key()));
        while let Some(index) = queue.next(self.worker) {
            let cell = replies[index];
            let trail = match is_free {
                _ if self.board.makes_four(cell, !self.attacker) => trail,
                true => trail.after_free_reply(&self.tools.keys, cell),
                false => trail.after_forced_reply(&self.tools.keys, cell),
            };
            let wins = self.after(cell, |search| search.follow(trail, patience));
            queue.done(self.worker);
            if !wins? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
