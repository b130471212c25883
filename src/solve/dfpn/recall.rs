//! Finding again how the attacker wins a position that is known to be won. The transposition table
//! may have lost it, or a relevance zone may have stood for its proof.

use std::iter;

use super::moves::{Expansion, SolveScope};
use super::proof_numbers::ProofNumbers;
use super::search::Reason;
use super::state::Search;
use crate::game::Cell;
use crate::solve::worker::Interrupted;

/// The node limit of the first turn of df-pn. Each turn has four times the nodes of the one before.
const FIRST_TURN: u64 = 256;
/// The guided search's turns are this many times as long, as its nodes are cheaper.
const GUIDED_FACTOR: u64 = 8;

impl Search<'_, '_> {
    /// Whether the attacker, who is to move, has a win that takes next to no search.
    pub(super) fn is_known_win(&mut self) -> bool {
        matches!(self.expand_statically(), Expansion::Wins(_))
            || self.probe().and_then(ProofNumbers::succeeds) == Some(true)
            || self.has_vcf()
    }

    /// How the attacker, who is to move, wins.
    pub(super) fn reason_of_win(&mut self) -> Result<Reason, Interrupted> {
        for nodes in iter::successors(Some(FIRST_TURN), |nodes| nodes.checked_mul(4)) {
            if let Some(cell) = self.stored_win() {
                return Ok(Reason::Move(cell));
            } else if self.scope != SolveScope::Fours && self.has_vcf() {
                return Ok(Reason::Fours);
            } else if let Some((_, reason)) = self.attempt(nodes, Self::solve)? {
                return Ok(reason);
            } else if self.can_be_guided() {
                // What it proves goes into the transposition table.
                self.attempt(GUIDED_FACTOR * nodes, Self::prove_from_here)?;
            }
        }
        Err(Interrupted)
    }

    /// The move stored with the win. It may be that of a mirror image, so its result is looked up.
    fn stored_win(&self) -> Option<Cell> {
        let wins = |&cell: &Cell| {
            let reply = || self.worker.get(self.key_after(cell)).map(ProofNumbers::unpack);
            self.board.position().is_empty(cell)
                && self.board.allows(cell)
                && reply().and_then(ProofNumbers::succeeds) == Some(false)
        };
        ProofNumbers::winning_move(self.entry()?).filter(wins)
    }
}
