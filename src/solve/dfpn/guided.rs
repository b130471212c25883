//! The guided search: a depth-first proof of a win that takes the attacker's moves from two
//! sources.
//!
//! - *Simulation* (Kawano) replays moves that have won in similar positions.
//! - The oracle finds deep wins far sooner than df-pn does.
//!
//! Both only choose moves: every defence is still refuted. Their moves are kept in the
//! transposition table as *hints*, so a hint that is lost or wrong costs only time.

use std::iter;

use arrayvec::ArrayVec;

use super::proof_numbers::ProofNumbers;
use super::search::CROWDED_CELLS;
use super::state::{Expansion, Keys, Search};
use crate::game::{CELL_COUNT, Cell, CellSet, Color};
use crate::search::Purpose;
use crate::solve::oracle::{Budget, Suggestion};
use crate::solve::task::{Answer, SolveScope};
use crate::solve::transposition::{Entry, Key};
use crate::solve::worker::{Interrupted, MoveQueue};

/// The node limit of simulation. If replaying takes longer, the oracle may know a shorter win.
const SIMULATION_NODES: u64 = 20_000;
/// 1/N of each time slice is spent on checking whether the attacker is behind.
const PROBE_DIVISOR: u64 = 32;

/// A hint packs a list of cells as digits in this base. The digit 0 ends the list.
const BASE: u64 = CELL_COUNT as u64 + 1;
const MAX_CELLS: usize = (1u64 << Entry::DATA_BITS).ilog(BASE) as usize;

/// Identifies similar positions. It hashes the moves played, except those that seldom change the
/// winning move: the defender's fours and their blocks. A *free reply*, which answers a move that
/// forces nothing, is hashed separately.
#[derive(Clone, Copy)]
struct SimulationKey {
    /// The attacker's moves, and the replies that they forced.
    attack: Key,
    /// The last free reply. Positions that also share it are more similar.
    free_reply: Key,
}

impl SimulationKey {
    fn after_attack(self, keys: &Keys, cell: Cell) -> Self {
        Self { attack: self.attack ^ keys.stone(cell, Color::Black), ..self }
    }

    fn after_forced_reply(self, keys: &Keys, cell: Cell) -> Self {
        Self { attack: self.attack ^ keys.stone(cell, Color::White), ..self }
    }

    fn after_free_reply(self, keys: &Keys, cell: Cell) -> Self {
        Self { free_reply: keys.stone(cell, Color::White).swap_bytes(), ..self }
    }

    fn after_null_move(self) -> Self {
        Self { free_reply: 0, ..self }
    }

    fn keys(self) -> [Key; 2] {
        [self.attack, self.attack ^ self.free_reply]
    }
}

/// The oracle's latest answer for a position. All threads and later time slices resume from it; if
/// each asked again, they could get different moves and waste the work on this one.
#[derive(Clone, Copy)]
struct OracleHint {
    /// The largest budget that the oracle has had here.
    budget: Budget,
    /// The suggested move, until it fails.
    cell: Option<Cell>,
}

impl OracleHint {
    const NONE: Self = Self { budget: Budget::NONE, cell: None };
}

impl Search<'_, '_> {
    /// Proves the attacker's win, or returns `None` if the oracle has no more moves to suggest. If
    /// the attacker seems to be behind, it gives up the rest of the time slice.
    pub fn guided_answer(&mut self) -> Result<Option<Answer>, Interrupted> {
        let (position, nodes) = (self.board.position(), self.worker.nodes_left() / PROBE_DIVISOR);
        if self.scope == SolveScope::All
            && self.data.oracle.is_behind(self.attacker, position, nodes, self.worker)?
        {
            return Err(Interrupted);
        }
        self.prove_from_here()?.then(|| self.answer()).transpose()
    }

    pub(super) fn can_be_guided(&self) -> bool {
        self.context.can_be_guided(self.scope) && self.data.oracle.is_enabled()
    }

    pub(super) fn prove_from_here(&mut self) -> Result<bool, Interrupted> {
        self.prove(self.simulation(), Budget::UNLIMITED)
    }

    /// The oracle's first suggestion within [`Budget::TRUSTED`]. It is stored as trusted, so that
    /// the merging run keeps to the move that the shards have worked on.
    pub fn likely_move(&mut self) -> Result<Option<Cell>, Interrupted> {
        let mut hint = self.merge_hint(OracleHint::NONE);
        while hint.cell.is_none()
            && let Some(budget) = hint.budget.next().filter(|&next| next <= Budget::TRUSTED)
        {
            hint = self.ask_oracle(budget)?;
        }
        Ok(self.merge_hint(OracleHint { budget: Budget::TRUSTED, ..hint }).cell)
    }

    /// Whether the attacker's win could be proven. If so, it is immediate or is now in the table.
    fn prove(&mut self, simulation: SimulationKey, budget: Budget) -> Result<bool, Interrupted> {
        let started = self.worker.nodes();
        self.worker.count_node()?;
        let attacks = self.attacks();
        let cells = match self.expand()? {
            Expansion::Wins(_) => return Ok(attacks),
            Expansion::Full | Expansion::Abandoned => return Ok(false),
            Expansion::Pass => {
                let wins = self.after_pass(|search| search.prove(simulation, budget))?;
                if wins {
                    self.store(ProofNumbers::solved(attacks), started);
                }
                return Ok(wins);
            }
            Expansion::Moves(cells) => cells,
        };
        if let Some(succeeds) = self.probe().and_then(ProofNumbers::succeeds) {
            return Ok(succeeds == attacks);
        }
        if !attacks {
            let wins = self.refutes_all(&cells, simulation, budget)?;
            if wins {
                self.store(ProofNumbers::solved(false), started);
            }
            return Ok(wins);
        }
        // If there is a hint, VCF and simulation have already failed here.
        let is_new = self.hint().is_none();
        let found = if self.board.faces_four() {
            self.first_win(cells.iter(), |_| simulation, budget)?
        } else if is_new && self.has_vcf() {
            self.store(ProofNumbers::solved(true), started);
            return Ok(true);
        } else if is_new && let Some(cell) = self.win_by_simulation(&cells, simulation)? {
            Some(cell)
        } else {
            self.win_by_oracle(&cells, simulation, budget)?
        };
        Ok(found.inspect(|&cell| self.store_win(cell, started)).is_some())
    }

    fn win_by_simulation(
        &mut self,
        cells: &CellSet,
        simulation: SimulationKey,
    ) -> Result<Option<Cell>, Interrupted> {
        let keys = &self.context.keys;
        let moves =
            self.simulation_moves(simulation).into_iter().filter(|&cell| cells.contains(cell));
        let found = self.attempt(SIMULATION_NODES, |search| {
            search.first_win(moves, |cell| simulation.after_attack(keys, cell), Budget::NONE)
        });
        Ok(found?.flatten())
    }

    /// Asks the oracle with growing budgets, up to `max_budget`, and tries to prove each
    /// suggestion. A proof that grows large is suspended, and resumes only if the next budget
    /// suggests the same move.
    fn win_by_oracle(
        &mut self,
        cells: &CellSet,
        simulation: SimulationKey,
        max_budget: Budget,
    ) -> Result<Option<Cell>, Interrupted> {
        let started = self.worker.nodes();
        let mut hint = self.merge_hint(OracleHint::NONE);
        while hint.budget <= max_budget {
            let budget = hint.budget;
            if let Some(cell) = hint.cell.filter(|&cell| cells.contains(cell)) {
                let onward = simulation.after_attack(&self.context.keys, cell);
                let later = max_budget.min(budget.for_later_moves());
                let may_ask_again = self.scope == SolveScope::All && budget < max_budget;
                let nodes = if may_ask_again { budget.proof_nodes() } else { u64::MAX };
                match self.attempt(nodes, |it| it.after(cell, |it| it.prove(onward, later)))? {
                    Some(true) => {
                        self.add_simulation_move(simulation, cell, self.worker.nodes() - started);
                        return Ok(Some(cell));
                    }
                    Some(false) => self.mark_failed(hint),
                    None => {}
                }
            }
            let Some(budget) = budget.next().filter(|&next| next <= max_budget) else { break };
            hint = self.ask_oracle(budget)?;
        }
        Ok(None)
    }

    fn ask_oracle(&mut self, budget: Budget) -> Result<OracleHint, Interrupted> {
        let purpose = if self.scope == SolveScope::All { Purpose::Oracle } else { Purpose::Vct };
        let position = self.board.position();
        let hint = match self.data.oracle.suggest(position, purpose, budget, self.worker)? {
            Suggestion::Try(cell) => OracleHint { budget, cell: Some(cell) },
            Suggestion::Unsure => OracleHint { budget, cell: None },
            Suggestion::NoWin => OracleHint { budget: Budget::UNLIMITED, cell: None },
        };
        Ok(self.merge_hint(hint))
    }

    fn first_win(
        &mut self,
        moves: impl IntoIterator<Item = Cell>,
        simulation_after: impl Fn(Cell) -> SimulationKey,
        budget: Budget,
    ) -> Result<Option<Cell>, Interrupted> {
        for cell in moves {
            if self.after(cell, |search| search.prove(simulation_after(cell), budget))? {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    /// A relevance zone shows that the replies outside it lose, but not that they lose to a VCT, so
    /// zones are used only in the full scope.
    fn prunes_by_zones(&self) -> bool {
        self.scope == SolveScope::All
            && self.has_zones()
            && self.board.empty_count() > CROWDED_CELLS
    }

    /// The defender's `cells` that need a search: those in the relevance zone of a null move, or
    /// all of them if the null move is not refuted. `None` if even the whole `budget` did not
    /// refute it, since a real move would be harder still.
    fn relevant_replies(
        &mut self,
        cells: &CellSet,
        simulation: SimulationKey,
        budget: Budget,
    ) -> Result<Option<CellSet>, Interrupted> {
        self.after_null_move(|search| {
            Ok(match search.prove(simulation.after_null_move(), budget.min(Budget::NULL_MOVE))? {
                true => Some(search.zone()?.relevant(cells)),
                false => (budget > Budget::NULL_MOVE).then_some(*cells),
            })
        })
    }

    /// Whether the attacker wins against each of the defender's `cells`.
    fn refutes_all(
        &mut self,
        cells: &CellSet,
        simulation: SimulationKey,
        budget: Budget,
    ) -> Result<bool, Interrupted> {
        let is_free = self.board.forced_replies().is_none();
        let relevant = match is_free && self.prunes_by_zones() {
            true => self.relevant_replies(cells, simulation, budget)?,
            false => Some(*cells),
        };
        let Some(relevant) = relevant else { return Ok(false) };
        // Try the best defence first, as it is the likeliest to disprove the win.
        let mut replies = self.best_first(&relevant);
        if is_free && relevant == *cells && budget != Budget::NONE && !replies.is_empty() {
            // Without a zone, try the worst first: its simple win then seeds simulation.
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

    /// A new simulation key, rooted at this position.
    fn simulation(&self) -> SimulationKey {
        SimulationKey { attack: self.hint_key().swap_bytes(), free_reply: 0 }
    }

    fn hint(&self) -> Option<OracleHint> {
        let data = self.worker.get(self.hint_key())?.data();
        Some(OracleHint { budget: Budget::at(data / BASE), cell: unpack(data % BASE).next() })
    }

    /// Stores `hint` unless the stored hint has at least the same budget. Returns the one kept.
    fn merge_hint(&mut self, hint: OracleHint) -> OracleHint {
        self.hint().filter(|other| other.budget >= hint.budget).unwrap_or_else(|| {
            self.put_hint(hint);
            hint
        })
    }

    /// Records that the move of `hint` has failed, unless another thread has stored a newer hint.
    fn mark_failed(&mut self, hint: OracleHint) {
        if self.hint().is_none_or(|other| other.budget <= hint.budget) {
            self.put_hint(OracleHint { cell: None, ..hint });
        }
    }

    /// The moves that have won in positions with this key, oldest first.
    fn simulation_moves(&self, simulation: SimulationKey) -> ArrayVec<Cell, { 2 * MAX_CELLS }> {
        let mut cells = ArrayVec::new();
        for cell in simulation.keys().into_iter().flat_map(|key| self.cells_at(key)) {
            if !cells.contains(&cell) {
                cells.push(cell);
            }
        }
        cells
    }

    /// Records a move whose win took `nodes` to prove. In a full list it replaces the newest move.
    fn add_simulation_move(&mut self, simulation: SimulationKey, cell: Cell, nodes: u64) {
        for key in simulation.keys() {
            let mut cells = self.cells_at(key);
            if !cells.contains(&cell) {
                cells.truncate(MAX_CELLS - 1);
                cells.push(cell);
                self.worker.put(key, pack(&cells), nodes);
            }
        }
    }

    fn put_hint(&mut self, OracleHint { budget, cell }: OracleHint) {
        let data = budget.level() * BASE + pack(cell.as_slice());
        self.worker.put(self.hint_key(), data, budget.nodes());
    }

    fn cells_at(&self, key: Key) -> ArrayVec<Cell, MAX_CELLS> {
        unpack(self.worker.get(key).map_or(0, Entry::data)).collect()
    }
}

fn pack(cells: &[Cell]) -> u64 {
    cells.iter().rfold(0, |data, cell| data * BASE + cell.index() as u64 + 1)
}

fn unpack(data: u64) -> impl Iterator<Item = Cell> {
    let digits = iter::successors(Some(data), |data| Some(data / BASE)).map(|data| data % BASE);
    let indices = digits.take(MAX_CELLS).map_while(|digit| digit.checked_sub(1));
    indices.map(|index| Cell::from_index(index as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_holds_any_list_of_cells() {
        let [first, last] = [0, CELL_COUNT - 1].map(Cell::from_index);
        for cells in [&[][..], &[first], &[last, first], &[first; MAX_CELLS], &[last; MAX_CELLS]] {
            let entry = Entry::new(pack(cells), 1);
            assert_eq!(unpack(entry.data()).collect::<Vec<_>>(), cells);
        }
    }
}
