//! Walking the proof of a win with relevance zones: to write it, or only to derive its zone.

use super::moves::{Expansion, SolveScope};
use super::search::Reason;
use super::state::{Search, subproblem};
use crate::certificate::{Goal, Step};
use crate::game::{Cell, CellSet, Rule};
use crate::solve::proof_writer::{ProofWriter, Start, WriteError};
use crate::solve::relevance::RelevanceZone;
use crate::solve::worker::Interrupted;
use crate::threat::Threat;

/// The zone of a larger proof holds nearly every cell.
const ZONE_NODES: u64 = 50_000;
/// With more replies than this left, those covered by symmetry or by another reply are worth the
/// larger zone that this gives.
const MANY_REPLIES: usize = 24;

type Walked = Result<RelevanceZone, WriteError>;

impl Search<'_, '_> {
    pub(super) fn has_zones(&self) -> bool {
        self.winning().has_zones(self.context.root.rules().rule())
    }

    /// The zone of the win that has just been proven here.
    pub(super) fn zone(&mut self) -> Result<RelevanceZone, Interrupted> {
        let mut writer = ProofWriter::dry_run(self.winning());
        let zone = self.attempt(ZONE_NODES, |search| search.write_with_zones(&mut writer))?;
        Ok(zone.unwrap_or(RelevanceZone::WHOLE_BOARD))
    }

    pub(super) fn write_with_zones(&mut self, writer: &mut ProofWriter) -> Walked {
        self.worker.count_node()?;
        if !self.attacks() {
            return self.write_defences(writer);
        }
        if let Some(five) = self.first_five() {
            writer.step(Step::Win)?;
            return Ok(self.zone_of_win(five));
        }
        match self.expand_statically() {
            Expansion::Wins(cell) if self.board.makes_four(cell, self.attacker) => {
                self.write_attack(Reason::Move(cell), writer)
            }
            _ if self.scope == SolveScope::Fours || self.board.faces_four() => {
                let reason = self.reason_of_win()?;
                self.write_attack(reason, writer)
            }
            _ => writer.once_with_zone(self.exact_key(), |writer| {
                if writer.defers(self.entry(), || Start::Moves(self.line()))? {
                    return Ok(RelevanceZone::WHOLE_BOARD);
                }
                let reason = self.reason_of_win()?;
                self.write_attack(reason, writer)
            }),
        }
    }

    fn write_attack(&mut self, reason: Reason, writer: &mut ProofWriter) -> Walked {
        match reason {
            Reason::Move(cell) => {
                writer.step(Step::Move(cell))?;
                Ok(self.after(cell, |search| search.write_with_zones(writer))?.with(cell))
            }
            Reason::Fours => self.in_scope(SolveScope::Fours, |it| it.write_with_zones(writer)),
            Reason::Hypergraph if writer.is_dry_run() => Ok(RelevanceZone::WHOLE_BOARD),
            Reason::Hypergraph => {
                let subproblem = subproblem(&self.board, self.attacker);
                self.data.hypergraph.write(subproblem, self.worker, writer)?;
                Ok(RelevanceZone::WHOLE_BOARD)
            }
            Reason::NoMove => unreachable!("the position is won"),
        }
    }

    fn write_defences(&mut self, writer: &mut ProofWriter) -> Walked {
        let mut open = self.board.empty_cells();
        if let Some(five) = self.first_five()
            && let threat = self.zone_of_win(five)
            && threat.relevant(&open).iter().eq([five])
        {
            writer.step(Step::Four)?;
            let blocked = self.after(five, |search| search.write_with_zones(writer))?;
            return Ok(blocked.union(&threat.as_cover()));
        }

        let mut zone = RelevanceZone::EMPTY;
        if self.after_null_move(Self::is_known_win) {
            let cover = writer
                .after_pass(|writer| self.after_null_move(|it| it.write_with_zones(writer)))?;
            (open, zone) = (cover.relevant(&open), cover.as_cover());
        }
        let has_many = open.len() > MANY_REPLIES;
        let rules = self.context.root.rules();
        let may_cover = has_many && rules.rule() == Rule::Freestyle;
        for cell in self.replies(&open, has_many) {
            if !open.contains(cell) {
                continue;
            }
            let is_next = RelevanceZone::are_exact(rules) && open.iter().next() == Some(cell);
            writer.step(if is_next { Step::Next } else { Step::Reply(cell) })?;
            open.set(cell, false);
            let refutation = self.after(cell, |search| search.write_with_zones(writer))?;
            zone = zone.union(&refutation);
            if may_cover && refutation.relevant(&open) != open {
                writer.step(Step::Cover)?;
                (open, zone) = (refutation.relevant(&open), zone.union(&refutation.as_cover()));
            }
        }
        writer.step(Step::End)?;
        Ok(if open.is_empty() { zone } else { RelevanceZone::WHOLE_BOARD })
    }

    fn replies(&self, open: &CellSet, skips_images: bool) -> Vec<Cell> {
        let cells: Vec<Cell> = open.iter().collect();
        match skips_images && self.is_symmetric() {
            true => self.board.position().distinct(&cells),
            false => cells,
        }
    }

    fn first_five(&self) -> Option<Cell> {
        self.board.cells_with(self.attacker, Threat::Five).next()
    }

    fn zone_of_win(&self, cell: Cell) -> RelevanceZone {
        RelevanceZone::of_win(self.board.position(), self.attacker, cell)
    }

    fn winning(&self) -> Goal {
        Goal { attacker: self.attacker, wins: true }
    }
}
