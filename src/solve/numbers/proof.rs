//! Writing down what the search has proven. Whatever the table has lost is searched again.

use super::moves::{Scope, Sight};
use super::search::Reason;
use super::state::{Search, siege};
use crate::certificate::Step;
use crate::game::Cell;
use crate::solve::pen::{Pen, Unwritten};
use crate::solve::worker::Paused;
use crate::threat::Threat;

impl Search<'_, '_> {
    pub fn write(&mut self, pen: &mut Pen) -> Result<(), Unwritten> {
        self.worker.tick()?;
        let cells: Vec<Cell> = match self.look() {
            Sight::Wins(cell) => return self.write_quick_win(cell, pen),
            Sight::Stuck => return pen.step(Step::Stuck),
            Sight::Moves(cells) if cells.is_empty() => return pen.step(Step::Replies(Vec::new())),
            Sight::Moves(cells) => cells.iter().collect(),
            Sight::Abandoned => unreachable!("a failure within a scope proves nothing"),
        };
        let Some(paragraph) = pen.begin(self.key(), self.worker)? else { return Ok(()) };
        // That a win leaves the defender no move needs no search.
        let is_lost = pen.goal.wins && !self.attacks();
        match if is_lost { Reason::NoMove } else { self.settle()?.1 } {
            Reason::Move(cell) => {
                pen.step(Step::Move(cell))?;
                self.after(cell, |search| search.write(pen))?;
            }
            Reason::NoMove => {
                pen.step(Step::Replies(cells.clone()))?;
                cells.into_iter().try_for_each(|it| self.after(it, |search| search.write(pen)))?;
            }
            Reason::Fours => self.in_scope(Scope::Fours, |search| search.write(pen))?,
            Reason::Lines => {
                self.kit.lines.write(siege(&self.board, self.attacker), self.worker, pen)?;
            }
        }
        pen.end(paragraph, self.worker);
        Ok(())
    }

    /// The moves of a win by fours, up to the winning stone.
    pub fn line(&mut self) -> Result<Vec<Cell>, Paused> {
        let position = self.board.position();
        let cell = if position.turn() == self.attacker {
            self.verdict()?.best
        } else {
            // With no block that helps, the defender may as well take a winning cell.
            let fives = self.board.cells_with(self.attacker, Threat::Five);
            let tries = self.board.blocks().into_iter().chain(fives).chain(position.empty_cells());
            { tries }.find(|&cell| self.board.allows(cell))
        };
        let cell = cell.expect("the game is won, and so goes on");
        if self.makes_five(cell) {
            return Ok(vec![cell]);
        }
        Ok([vec![cell], self.after(cell, Self::line)?].concat())
    }

    fn write_quick_win(&mut self, cell: Cell, pen: &mut Pen) -> Result<(), Unwritten> {
        pen.step(Step::Move(cell))?;
        if self.makes_five(cell) { Ok(()) } else { pen.step(Step::Replies(Vec::new())) }
    }

    fn makes_five(&self, cell: Cell) -> bool {
        self.board.threat(cell, self.board.turn()) == Threat::Five
    }
}
