//! The df-pn recursion (Nagai's MID): keep expanding the most-proving child until the node's proof
//! or disproof number reaches its threshold.

use arrayvec::ArrayVec;

use super::proof_numbers::{Child, ProofNumbers, Selection};
use super::state::{Expansion, Search, subproblem};
use crate::game::{CELL_COUNT, Cell, CellSet};
use crate::solve::task::{Answer, SolveScope};
use crate::solve::worker::Interrupted;
use crate::threat::Shape;

/// With more empty cells than this, a short hypergraph search seldom solves a leaf.
const CROWDED_CELLS: usize = 64;
/// The node limits of the short searches at a leaf. They are small because every new leaf pays
/// them.
const LEAF_VCF_NODES: u64 = 12;
const LEAF_HYPERGRAPH_NODES: u64 = 8;
/// With at most this many moves, every child is looked up in the transposition table at once. With
/// more, a child is looked up only when it could be selected.
const FEW_MOVES: usize = 48;

/// Why a position has its value.
#[derive(Clone, Copy)]
pub enum Reason {
    /// The side to move achieves its goal by this move.
    Move(Cell),
    /// There is no move to name: every move fails, or the side to move has none.
    NoMove,
    /// The attacker has a VCF.
    Fours,
    /// The hypergraph search has solved it.
    Hypergraph,
}

/// How much work a node gets before its children are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    /// None, as the node has been visited before.
    Repeat,
    /// The short searches of a leaf.
    First,
    /// The short searches, and a table look-up for every child.
    Thorough,
}

impl Search<'_, '_> {
    pub fn answer(&mut self) -> Result<Answer, Interrupted> {
        let (succeeds, reason) = self.solve()?;
        let best = match reason {
            Reason::Move(cell) => Some(cell),
            Reason::NoMove => None,
            Reason::Fours => self.in_scope(SolveScope::Fours, Self::answer)?.best,
            Reason::Hypergraph => {
                let subproblem = subproblem(&self.board, self.attacker);
                self.data.hypergraph.answer(subproblem, self.worker)?.and_then(|answer| answer.best)
            }
        };
        Ok(Answer { wins: succeeds == self.attacks(), best })
    }

    /// Whether the side to move achieves its goal, and why.
    pub fn solve(&mut self) -> Result<(bool, Reason), Interrupted> {
        let (numbers, reason) =
            self.mid(ProofNumbers::UNLIMITED, Visit::Thorough, self.worker.nodes())?;
        Ok((numbers.succeeds() == Some(true), reason))
    }

    /// Expands the node. In a VCT it also checks, by a null move, that the attacker's last move
    /// threatens a VCF.
    pub fn expand(&mut self) -> Result<Expansion, Interrupted> {
        let expansion = self.expand_statically();
        let needs_threat = self.scope == SolveScope::Threats
            && !self.attacks()
            && matches!(expansion, Expansion::Moves(_) | Expansion::Pass)
            && self.board.forced_replies().is_none();
        let is_abandoned = needs_threat && !self.after_null_move(Self::search_vcf)?;
        Ok(if is_abandoned { Expansion::Abandoned } else { expansion })
    }

    /// Whether a short search finds a VCF for the attacker, who is to move.
    fn has_vcf(&mut self) -> bool {
        self.within(LEAF_VCF_NODES, Self::search_vcf).unwrap_or(false)
    }

    fn search_vcf(&mut self) -> Result<bool, Interrupted> {
        if self.board.threats(self.attacker).cells().is_empty() {
            return Ok(false);
        }
        let numbers = self.in_scope(SolveScope::Fours, |it| it.visit(ProofNumbers::UNLIMITED))?;
        Ok(numbers.succeeds() == Some(true))
    }

    /// Searches until the numbers reach `thresholds`, unless the stored numbers already do.
    fn visit(&mut self, thresholds: ProofNumbers) -> Result<ProofNumbers, Interrupted> {
        let started = self.worker.nodes();
        self.worker.count_node()?;
        let probe = self.probe();
        if let Some(probe) = probe.filter(|probe| probe.reaches(thresholds)) {
            return Ok(probe);
        }
        let visit = if probe.is_none() { Visit::First } else { Visit::Repeat };
        Ok(self.mid(thresholds, visit, started)?.0)
    }

    /// Searches until the numbers reach `thresholds`, and stores them. `started` is the node count
    /// on entering this node.
    fn mid(
        &mut self,
        thresholds: ProofNumbers,
        visit: Visit,
        started: u64,
    ) -> Result<(ProofNumbers, Reason), Interrupted> {
        let (numbers, reason) = match self.expand()? {
            Expansion::Wins(cell) => (ProofNumbers::solved(true), Reason::Move(cell)),
            Expansion::Full | Expansion::Abandoned => {
                (ProofNumbers::solved(!self.attacks()), Reason::NoMove)
            }
            Expansion::Pass => {
                let found = self.after_pass(|search| search.visit(thresholds.swapped()))?;
                (found.swapped(), Reason::NoMove)
            }
            Expansion::Moves(cells) => {
                match (visit != Visit::Repeat).then(|| self.leaf()).flatten() {
                    Some(found) => found,
                    None => self.branch(&cells, thresholds, visit == Visit::Thorough)?,
                }
            }
        };
        match reason {
            Reason::Move(cell) => self.store_win(cell, started),
            _ => self.store(numbers, started),
        }
        Ok((numbers, reason))
    }

    /// Tries to solve a node with the attacker to move by a short VCF or hypergraph search.
    fn leaf(&mut self) -> Option<(ProofNumbers, Reason)> {
        if !self.attacks() || self.scope == SolveScope::Fours {
            return None;
        } else if self.has_vcf() {
            return Some((ProofNumbers::solved(true), Reason::Fours));
        }
        let is_free = self.scope == SolveScope::All && self.context.max_plies.is_none();
        if !is_free || self.board.empty_count() > CROWDED_CELLS {
            return None;
        }
        let wins = self.within(LEAF_HYPERGRAPH_NODES, |search| {
            search.data.hypergraph.wins(subproblem(&search.board, search.attacker), search.worker)
        });
        Some((ProofNumbers::solved(wins.ok()??), Reason::Hypergraph))
    }

    /// Searches the moves on `cells`. If `is_thorough`, all are looked up in the table first.
    fn branch(
        &mut self,
        cells: &CellSet,
        thresholds: ProofNumbers,
        is_thorough: bool,
    ) -> Result<(ProofNumbers, Reason), Interrupted> {
        let (first, started) = (self.children.len(), self.worker.nodes());
        self.list(cells, is_thorough);
        let result = loop {
            let mut children = std::mem::take(&mut self.children);
            let selection = Selection::new(&mut children[first..], |child| self.look_up(child));
            self.children = children;
            match selection.numbers.succeeds() {
                Some(true) => {
                    break Ok((
                        selection.numbers,
                        Reason::Move(self.children[first + selection.best].cell),
                    ));
                }
                _ if selection.numbers.reaches(thresholds) => {
                    break Ok((selection.numbers, Reason::NoMove));
                }
                _ => {}
            }

            let child = self.children[first + selection.best];
            let (key, thresholds) =
                (self.key_after(child.cell), selection.threshold_for(&child, thresholds));
            self.worker.set_busy(key, true);
            let found = self.after(child.cell, |search| search.visit(thresholds.swapped()));
            self.worker.set_busy(key, false);
            let Ok(found) = found else {
                self.store(selection.numbers, started);
                break Err(Interrupted);
            };
            self.children[first + selection.best].numbers = found.swapped();
        };
        self.children.truncate(first);
        result
    }

    /// Pushes a child for each of `cells`.
    fn list(&mut self, cells: &CellSet, is_thorough: bool) {
        let policies: ArrayVec<i32, CELL_COUNT> = cells.iter().map(self.policy()).collect();
        let best = policies.iter().copied().max().unwrap_or(0);
        let first = self.children.len();
        for (cell, &policy) in cells.iter().zip(&policies) {
            let neg_log_policy = (best - policy) as u32;
            let mut child = match self.attacks() {
                true => match self.board.best_shape(cell) {
                    shape if self.scope == SolveScope::Threats && shape < Shape::Three => {
                        Child::unlikely_threat(cell, shape, neg_log_policy)
                    }
                    shape => Child::attack(cell, shape, neg_log_policy),
                },
                false => Child::defence(cell, neg_log_policy),
            };
            if is_thorough || policies.len() <= FEW_MOVES {
                self.look_up(&mut child);
            }
            self.children.push(child);
        }
        // With the likeliest move first, the selection needs to look up few others.
        if let Some(index) = policies.iter().position(|&policy| policy == best) {
            self.children.swap(first, first + index);
        }
    }

    fn look_up(&self, child: &mut Child) {
        let key = self.key_after(child.cell);
        child.is_looked_up = true;
        if let Some(entry) = self.worker.get(key) {
            child.numbers = ProofNumbers::unpack(entry).swapped();
        }
        if self.worker.is_busy(key) {
            child.add_virtual_loss();
        }
    }
}
