//! Writing the certificate of what df-pn has proven. Whatever the transposition table has lost is
//! searched again.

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
use crate::threat::Threat;

/// The zone of a larger proof holds nearly every cell.
const ZONE_NODES: u64 = 50_000;
/// With more replies than this left, those covered by symmetry or by another reply are worth the
/// larger zone that this gives.
const MANY_REPLIES: usize = 24;
/// The node limit of the first turn of df-pn. Each turn has four times the nodes of the one before.
const FIRST_SLICE: u64 = 256;
/// The guided search's turns are this many times as long, as its nodes are cheaper.
const GUIDED_FACTOR: u64 = 8;

type ZoneResult = Result<RelevanceZone, WriteError>;

impl Search<'_, '_> {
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
            Expansion::Abandoned => unreachable!("a failure within a scope proves nothing"),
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
            // Within a proven win, every move of the defender's is known to lose.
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

    /// The stones of the principal variation of a VCF or a VCT, up to the winning one.
    pub fn pv(&mut self) -> Result<Vec<Cell>, Interrupted> {
        if self.board.must_pass() {
            return self.after_pass(Self::pv);
        }
        let cell = if self.attacks() { self.answer()?.best } else { self.natural_defence() };
        let cell = cell.expect("the game is won, and so goes on");
        if self.makes_five(cell) {
            return Ok(vec![cell]);
        }
        Ok([vec![cell], self.after(cell, Self::pv)?].concat())
    }

    /// The likeliest reply to a threat. A four only delays the end, so it comes last.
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

    /// The zone of the win that has just been proven here.
    pub(super) fn zone(&mut self) -> Result<RelevanceZone, Interrupted> {
        let mut writer = ProofWriter::dry_run(self.winning());
        let zone = self.attempt(ZONE_NODES, |search| search.write_with_zones(&mut writer))?;
        Ok(zone.unwrap_or(RelevanceZone::WHOLE_BOARD))
    }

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

    /// Whether the attacker, who is to move, has a win that takes next to no search.
    fn is_known_win(&mut self) -> bool {
        matches!(self.expand_statically(), Expansion::Wins(_))
            || self.probe().and_then(ProofNumbers::succeeds) == Some(true)
            || self.has_vcf()
    }

    /// How the attacker, who is to move, wins.
    fn reason_of_win(&mut self) -> Result<Reason, Interrupted> {
        for nodes in iter::successors(Some(FIRST_SLICE), |nodes| nodes.checked_mul(4)) {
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
