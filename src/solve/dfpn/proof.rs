//! Writing the certificate of what df-pn has proven. Whatever the transposition table has lost is
//! searched again.

use super::moves::{Expansion, SolveScope};
use super::search::Reason;
use super::state::{Search, subproblem};
use crate::certificate::Step;
use crate::game::Cell;
use crate::solve::proof_writer::{ProofWriter, WriteError};
use crate::solve::worker::Interrupted;
use crate::threat::Threat;

impl Search<'_, '_> {
    pub fn write(&mut self, writer: &mut ProofWriter) -> Result<(), WriteError> {
        self.worker.count_node()?;
        let cells: Vec<Cell> = match self.expand() {
            Expansion::Wins(cell) => return self.write_quick_win(cell, writer),
            Expansion::Stuck => return writer.step(Step::Stuck),
            Expansion::Moves(cells) if cells.is_empty() => {
                return writer.step(Step::Replies(Vec::new()));
            }
            Expansion::Moves(cells) => cells.iter().collect(),
            Expansion::Abandoned => unreachable!("a failure within a scope proves nothing"),
        };
        let Some(subproof) = writer.begin(self.key(), self.worker)? else { return Ok(()) };
        // Within a proven win, every move of the defender's is known to lose.
        let is_lost = writer.goal.wins && !self.attacks();
        match if is_lost { Reason::NoMove } else { self.solve()?.1 } {
            Reason::Move(cell) => {
                writer.step(Step::Move(cell))?;
                self.after(cell, |search| search.write(writer))?;
            }
            Reason::NoMove => {
                writer.step(Step::Replies(cells.clone()))?;
                cells
                    .into_iter()
                    .try_for_each(|it| self.after(it, |search| search.write(writer)))?;
            }
            Reason::Fours => self.in_scope(SolveScope::Fours, |search| search.write(writer))?,
            Reason::Hypergraph => {
                self.data.hypergraph.write(
                    subproblem(&self.board, self.attacker),
                    self.worker,
                    writer,
                )?;
            }
        }
        writer.end(subproof, self.worker);
        Ok(())
    }

    /// The principal variation of a VCF or a VCT, up to the winning stone.
    pub fn pv(&mut self) -> Result<Vec<Cell>, Interrupted> {
        let cell = if self.attacks() { self.answer()?.best } else { self.natural_defence() };
        let cell = cell.expect("the game is won, and so goes on");
        if self.makes_five(cell) {
            return Ok(vec![cell]);
        }
        Ok([vec![cell], self.after(cell, Self::pv)?].concat())
    }

    /// The likeliest reply to a threat. A four only delays the end, so it comes last.
    fn natural_defence(&self) -> Option<Cell> {
        let replies = match self.expand() {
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

    fn makes_five(&self, cell: Cell) -> bool {
        self.board.threat(cell, self.board.turn()) == Threat::Five
    }
}
