//! Writes the certificate of what df-pn or the guided search has proven, by walking the proof.
//! Positions that the transposition table lacks are searched again: they were evicted, or a
//! relevance zone made their search unnecessary.
//!
//! The guided search uses the same walk, as a dry run, to derive relevance zones.

use std::iter;

use super::proof_numbers::ProofNumbers;
use super::search::Reason;
use super::state::{Expansion, Search, subproblem};
use crate::certificate::{Goal, Step};
use crate::game::{Cell, CellSet, Rule};
use crate::solve::proof_writer::{ProofWriter, Start, WriteError};
use crate::solve::relevance::RelevanceZone;
use crate::solve::task::SolveScope;
use crate::solve::worker::Interrupted;
use crate::threat::ThreatLevel;

/// The node limit for deriving a zone. The zone of a larger proof holds nearly every cell.
const ZONE_NODES: u64 = 50_000;
/// Skipping replies by symmetry, or because another reply's proof covers them, enlarges the zone.
/// That pays only with more replies than this.
const MANY_REPLIES: usize = 24;
/// The nodes of df-pn's first attempt to find a win again. Each retry gets four times as many.
const FIRST_SLICE: u64 = 256;
/// The guided search gets this many times df-pn's nodes, as its nodes are cheaper.
const GUIDED_FACTOR: u64 = 8;

type ZoneResult = Result<RelevanceZone, WriteError>;

impl Search<'_, '_> {
    /// Writes the proof of the current position.
    pub fn write(&mut self, writer: &mut ProofWriter) -> Result<(), WriteError> {
        if writer.goal.wins && self.has_zones() {
            return self.write_with_zones(writer).map(drop);
        }
        self.worker.count_node()?;
        let cells: Vec<Cell> = match self.expand()? {
            Expansion::Wins(cell) => return self.write_quick_win(cell, writer),
            Expansion::Full => return writer.step(Step::Stuck),
            Expansion::Pass => {
                writer.step(Step::Pass)?;
                return self.after_pass(|search| search.write(writer));
            }
            Expansion::Moves(cells) if cells.is_empty() => {
                return writer.step(Step::Replies(Vec::new()));
            }
            Expansion::Moves(cells) => cells.iter().collect(),
            Expansion::Abandoned => unreachable!("an abandoned attack is never part of a proof"),
        };
        writer.once(self.key(), |writer| {
            let may_defer = self.scope != SolveScope::Fours;
            if may_defer && writer.defers(self.entry(), || Start::Moves(self.line()))? {
                return Ok(());
            }
            self.write_new(cells, writer)
        })
    }

    fn write_new(&mut self, cells: Vec<Cell>, writer: &mut ProofWriter) -> Result<(), WriteError> {
        let reason = match (writer.goal.wins, self.attacks()) {
            (true, true) => self.reason_of_win()?,
            // Within a proven win, every defence is already known to lose.
            (true, false) => Reason::NoMove,
            (false, _) => self.solve()?.1,
        };
        match reason {
            Reason::Move(cell) => {
                writer.step(Step::Move(cell))?;
                self.after(cell, |search| search.write(writer))
            }
            Reason::NoMove => {
                writer.step(Step::Replies(cells.clone()))?;
                cells.into_iter().try_for_each(|it| self.after(it, |search| search.write(writer)))
            }
            Reason::Fours => self.in_scope(SolveScope::Fours, |search| search.write(writer)),
            Reason::Hypergraph => {
                let subproblem = subproblem(&self.board, self.attacker);
                self.data.hypergraph.write(subproblem, self.worker, writer)
            }
        }
    }

    /// The principal variation of a VCF or a VCT, without passes, up to the winning move.
    pub fn pv(&mut self) -> Result<Vec<Cell>, Interrupted> {
        if self.board.must_pass() {
            return self.after_pass(Self::pv);
        }
        let cell = if self.attacks() { self.answer()?.best } else { self.natural_defence() };
        let cell = cell.expect("an unfinished win has a next move");
        if self.makes_five(cell) {
            return Ok(vec![cell]);
        }
        Ok([vec![cell], self.after(cell, Self::pv)?].concat())
    }

    /// The likeliest reply to a threat. A four only delays the loss, so it is the last choice.
    fn natural_defence(&self) -> Option<Cell> {
        let replies = match self.expand_statically() {
            Expansion::Moves(cells) if !self.board.faces_four() => self.best_first(&cells),
            _ => Vec::new(),
        };
        let is_four = |cell: &Cell| self.board.makes_four(*cell, self.board.turn());
        replies.into_iter().min_by_key(is_four).or_else(|| self.board.last_resort())
    }

    fn write_quick_win(&mut self, cell: Cell, writer: &mut ProofWriter) -> Result<(), WriteError> {
        writer.step(Step::Move(cell))?;
        if self.makes_five(cell) { Ok(()) } else { writer.step(Step::Replies(Vec::new())) }
    }

    pub(super) fn has_zones(&self) -> bool {
        self.winning().has_zones(self.context.root.rules().rule())
    }

    /// The relevance zone of the win that has just been proven here.
    pub(super) fn zone(&mut self) -> Result<RelevanceZone, Interrupted> {
        let mut writer = ProofWriter::dry_run(self.winning());
        let zone = self.attempt(ZONE_NODES, |search| search.write_with_zones(&mut writer))?;
        Ok(zone.unwrap_or(RelevanceZone::WHOLE_BOARD))
    }

    /// Writes a proof by relevance zones, and returns its zone.
    fn write_with_zones(&mut self, writer: &mut ProofWriter) -> ZoneResult {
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

    fn write_attack(&mut self, reason: Reason, writer: &mut ProofWriter) -> ZoneResult {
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

    fn write_defences(&mut self, writer: &mut ProofWriter) -> ZoneResult {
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
            // `Next` omits the cell, which works only if the checker's open cells equal ours.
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
        self.board.cells_with(self.attacker, ThreatLevel::Five).next()
    }

    fn zone_of_win(&self, cell: Cell) -> RelevanceZone {
        RelevanceZone::of_win(self.board.position(), self.attacker, cell)
    }

    fn winning(&self) -> Goal {
        Goal { attacker: self.attacker, wins: true }
    }

    /// Whether the attacker, who is to move, has a win that needs almost no search.
    fn is_known_win(&mut self) -> bool {
        matches!(self.expand_statically(), Expansion::Wins(_))
            || self.probe().and_then(ProofNumbers::succeeds) == Some(true)
            || self.has_vcf()
    }

    /// Finds out again how the attacker, who is to move and known to win, does so.
    fn reason_of_win(&mut self) -> Result<Reason, Interrupted> {
        for nodes in iter::successors(Some(FIRST_SLICE), |nodes| nodes.checked_mul(4)) {
            if let Some(cell) = self.stored_win() {
                return Ok(Reason::Move(cell));
            } else if self.scope != SolveScope::Fours && self.has_vcf() {
                return Ok(Reason::Fours);
            } else if let Some((_, reason)) = self.attempt(nodes, Self::solve)? {
                return Ok(reason);
            } else if self.can_be_guided() {
                // The next iteration finds its result in the transposition table.
                self.attempt(GUIDED_FACTOR * nodes, Self::prove_from_here)?;
            }
        }
        Err(Interrupted)
    }

    /// The move stored with the win. Symmetric positions share an entry, so the move may belong to
    /// a mirror image; it is used only if the table confirms that it wins here.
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
