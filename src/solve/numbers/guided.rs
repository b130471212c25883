//! Proving a win along the moves that the playing search suggests. That search finds deep wins far
//! sooner than proof numbers do, but its word counts for nothing here: every defence is met anew.

use std::cmp::Reverse;

use super::effort::Effort;
use super::moves::Sight;
use super::state::Search;
use crate::game::Cell;
use crate::solve::Verdict;
use crate::solve::queue::Queue;
use crate::solve::worker::Paused;

impl Search<'_, '_> {
    /// The attacker's win, unless the adviser comes to an end without one.
    pub fn guided_verdict(&mut self) -> Result<Option<Verdict>, Paused> {
        self.follow_advice()?.then(|| self.verdict()).transpose()
    }

    /// Whether a win for the attacker is now in the table, or in sight.
    fn follow_advice(&mut self) -> Result<bool, Paused> {
        let started = self.worker.nodes();
        self.worker.tick()?;
        let attacks = self.attacks();
        if let Some(succeeds) = self.known().and_then(Effort::succeeds) {
            return Ok(succeeds == attacks);
        }
        let wins = match self.look() {
            Sight::Wins(_) => attacks,
            Sight::Stuck | Sight::Abandoned => false,
            Sight::Moves(cells) if attacks => {
                self.wins_by_fours() || {
                    let advice =
                        self.kit.adviser.winning_move(self.board.position(), self.worker)?;
                    match advice.filter(|&cell| cells.contains(cell)) {
                        Some(cell) => self.after(cell, Self::follow_advice)?,
                        None => false,
                    }
                }
            }
            Sight::Moves(cells) => self.beats_all(cells.iter().collect())?,
        };
        if wins {
            self.store(Effort::settled(attacks), started);
        }
        Ok(wins)
    }

    fn beats_all(&mut self, mut replies: Vec<Cell>) -> Result<bool, Paused> {
        // The best defence first: if there is no win, that shows it.
        replies.sort_by_cached_key(|&cell| Reverse(self.policy()(cell)));
        let mut queue = Queue::new(replies.len(), Some(self.key()));
        while let Some(index) = queue.next(self.worker) {
            let wins = self.after(replies[index], Self::follow_advice);
            queue.done(self.worker);
            if !wins? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
