//! Writes the proof that the attacker cannot win, by walking what df-pn has found. Positions that
//! the transposition table has lost are searched again.

use super::search::Reason;
use super::state::{Expansion, Search, subproblem};
use crate::certificate::Step;
use crate::game::Cell;
use crate::solve::proof_writer::{ProofWriter, Start, WriteError};

impl Search<'_, '_> {
    /// Writes the proof of the current position.
    pub fn write(&mut self, writer: &mut ProofWriter) -> Result<(), WriteError> {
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
            if writer.defers(self.entry(), || Start::Moves(self.line()))? {
                return Ok(());
            }
            self.write_new(cells, writer)
        })
    }

    fn write_new(&mut self, cells: Vec<Cell>, writer: &mut ProofWriter) -> Result<(), WriteError> {
        match self.solve()?.1 {
            Reason::Move(cell) => {
                writer.step(Step::Move(cell))?;
                self.after(cell, |search| search.write(writer))
            }
            Reason::NoMove => {
                writer.step(Step::Replies(cells.clone()))?;
                cells.into_iter().try_for_each(|it| self.after(it, |search| search.write(writer)))
            }
            Reason::Fours => unreachable!("the attacker cannot win"),
            Reason::Hypergraph => {
                let subproblem = subproblem(&self.board, self.attacker);
                self.data.hypergraph.write(subproblem, self.worker, writer)
            }
        }
    }

    fn write_quick_win(&mut self, cell: Cell, writer: &mut ProofWriter) -> Result<(), WriteError> {
        writer.step(Step::Move(cell))?;
        if self.makes_five(cell) { Ok(()) } else { writer.step(Step::Replies(Vec::new())) }
    }
}
