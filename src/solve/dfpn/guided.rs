//! Proving a win along moves from simulation (Kawano's: replaying the moves that won in similar
//! positions) and from the oracle. The playing search finds deep wins far sooner than df-pn does,
//! but it only chooses moves: every defence is still refuted here.

use super::hints::{OracleHint, SimulationKey};
use super::moves::Expansion;
use super::proof_numbers::ProofNumbers;
use super::state::Search;
use crate::game::{Cell, CellSet};
use crate::solve::move_queue::MoveQueue;
use crate::solve::oracle::{Budget, Suggestion};
use crate::solve::solution::Answer;
use crate::solve::worker::Interrupted;

/// The node limit of simulation. Beyond it, the oracle may know a shorter win.
const SIMULATION_NODES: u64 = 20_000;

impl Search<'_, '_> {
    /// The attacker's win, or `None` if the oracle's search ends without one. An attacker who seems
    /// to be behind yields the rest of its time slice.
    pub fn guided_answer(&mut self) -> Result<Option<Answer>, Interrupted> {
        if self.data.oracle.is_behind(self.attacker, self.board.position(), self.worker)? {
            return Err(Interrupted);
        }
        self.prove(self.simulation(), Budget::UNLIMITED)?.then(|| self.answer()).transpose()
    }

    /// Whether the attacker's win is proven: immediate, or now in the transposition table.
    fn prove(&mut self, simulation: SimulationKey, budget: Budget) -> Result<bool, Interrupted> {
        let started = self.worker.nodes();
        self.worker.count_node()?;
        let attacks = self.attacks();
        let cells = match self.expand() {
            Expansion::Wins(_) => return Ok(attacks),
            Expansion::Stuck | Expansion::Abandoned => return Ok(false),
            Expansion::Moves(cells) => cells,
        };
        if let Some(succeeds) = self.probe().and_then(ProofNumbers::succeeds) {
            return Ok(succeeds == attacks);
        }
        let wins = if !attacks {
            self.refutes_all(&cells, simulation, budget)?
        } else if self.board.faces_four() {
            self.any_wins(cells.iter(), |_| simulation, budget)?
        } else {
            // A hint means that simulation and VCF have already failed here.
            self.hint().is_none() && self.wins_quickly(&cells, simulation)?
                || self.wins_by_oracle(&cells, simulation, budget)?
        };
        if wins {
            self.store(ProofNumbers::solved(attacks), started);
        }
        Ok(wins)
    }

    /// Whether the attacker wins by simulation, or by a short VCF.
    fn wins_quickly(
        &mut self,
        cells: &CellSet,
        simulation: SimulationKey,
    ) -> Result<bool, Interrupted> {
        let keys = &self.context.keys;
        let moves =
            self.simulation_moves(simulation).into_iter().filter(|&cell| cells.contains(cell));
        let found = self.within(SIMULATION_NODES, |search| {
            search.any_wins(moves, |cell| simulation.after_attack(keys, cell), Budget::NONE)
        });
        // Passes on an interruption that came from an outer limit.
        self.worker.count_node()?;
        Ok(found.unwrap_or(false) || self.has_vcf())
    }

    /// Asks the oracle with growing budgets, up to `max_budget`, and tries to prove each move that it
    /// suggests. Later moves get only a slightly larger budget, so a wrong move soon fails.
    fn wins_by_oracle(
        &mut self,
        cells: &CellSet,
        simulation: SimulationKey,
        max_budget: Budget,
    ) -> Result<bool, Interrupted> {
        let started = self.worker.nodes();
        let mut hint = self.merge_hint(OracleHint { budget: Budget::NONE, cell: None });
        while hint.budget <= max_budget {
            let budget = hint.budget;
            if let Some(cell) = hint.cell.filter(|&cell| cells.contains(cell)) {
                let onward = simulation.after_attack(&self.context.keys, cell);
                let later = max_budget.min(budget.for_later_moves());
                if self.after(cell, |search| search.prove(onward, later))? {
                    self.add_simulation_move(simulation, cell, self.worker.nodes() - started);
                    return Ok(true);
                }
                self.mark_failed(hint);
            }
            let Some(budget) = budget.next().filter(|&next| next <= max_budget) else { break };
            let suggestion =
                self.data.oracle.suggest(self.board.position(), budget, self.worker)?;
            hint = self.merge_hint(match suggestion {
                Suggestion::Try(cell) => OracleHint { budget, cell: Some(cell) },
                Suggestion::Unsure => OracleHint { budget, cell: None },
                Suggestion::NoWin => OracleHint { budget: Budget::UNLIMITED, cell: None },
            });
        }
        Ok(false)
    }

    fn any_wins(
        &mut self,
        moves: impl IntoIterator<Item = Cell>,
        simulation_after: impl Fn(Cell) -> SimulationKey,
        budget: Budget,
    ) -> Result<bool, Interrupted> {
        for cell in moves {
            if self.after(cell, |search| search.prove(simulation_after(cell), budget))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn refutes_all(
        &mut self,
        cells: &CellSet,
        simulation: SimulationKey,
        budget: Budget,
    ) -> Result<bool, Interrupted> {
        let is_free = self.board.forced_replies().is_none();
        // The best defence first, as it is the likeliest to disprove the win.
        let mut replies = self.best_first(cells);
        if is_free && budget != Budget::NONE && !replies.is_empty() {
            // But the worst goes before it, so that simulation starts from the simplest win.
            replies.rotate_right(1);
        }
        let mut queue = MoveQueue::new(replies.len(), Some(self.key()));
        while let Some(index) = queue.next(self.worker) {
            let cell = replies[index];
            let simulation = match is_free {
                _ if self.board.makes_four(cell, !self.attacker) => simulation,
                true => simulation.after_free_reply(&self.context.keys, cell),
                false => simulation.after_forced_reply(&self.context.keys, cell),
            };
            let wins = self.after(cell, |search| search.prove(simulation, budget));
            queue.done(self.worker);
            if !wins? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
