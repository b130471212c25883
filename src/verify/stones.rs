//! Checks on a position represented by its stones. They work under every rule.

use std::collections::HashMap;

use super::flaw::Flaw;
use crate::game::{Cell, Color, DIRECTIONS, Position};

/// A proof need not list a reply that loses to a VCF of at most this many fours: a *short VCF*.
pub const SHORT_FOURS: usize = 2;

/// Plays a move, and says whether it wins.
pub fn play(position: &mut Position, cell: Cell) -> Result<bool, Flaw> {
    if !position.is_empty(cell) || position.foul(cell).is_some() {
        return Err(Flaw::Illegal(cell));
    }
    let wins = position.wins_at(cell, position.turn());
    position.make(cell);
    Ok(wins)
}

/// Whether the side to move loses to a short VCF if it passes.
pub fn pass_loses(position: &Position) -> bool {
    let mut finder = ShortVcf::new(position);
    finder.position.pass();
    finder.wins(SHORT_FOURS)
}

/// The first move of the shortest short VCF of the side to move, and its number of fours.
pub fn short_vcf(position: &Position) -> Option<(Cell, usize)> {
    let mut finder = ShortVcf::new(position);
    let fours = (0..=SHORT_FOURS).find(|&fours| finder.search(fours))?;
    Some((finder.killers[fours]?, fours))
}

/// Finds a legal move that is not listed and does not lose to a short VCF.
pub fn uncovered(position: &Position, listed: &[Cell]) -> Option<Cell> {
    let mut finder = ShortVcf::new(position);
    let mut others = position.empty_cells().filter(|cell| !listed.contains(cell));
    others.find(|&cell| finder.escapes(cell, SHORT_FOURS))
}

/// Finds short VCFs, trying every reply to each four. A pass loses to any four.
struct ShortVcf {
    position: Position,
    /// The cells that were empty at the start.
    empty: Vec<Cell>,
    /// For each number of fours left, the move that last won. It usually wins against the next
    /// reply too, so it is tried first.
    killers: [Option<Cell>; SHORT_FOURS + 1],
}

impl ShortVcf {
    fn new(position: &Position) -> Self {
        let empty = position.empty_cells().collect();
        Self { position: position.clone(), empty, killers: [None; SHORT_FOURS + 1] }
    }

    /// Whether `cell` is a legal move that does not lose to a VCF of at most `fours` fours.
    fn escapes(&mut self, cell: Cell, fours: usize) -> bool {
        if !self.position.is_empty(cell) {
            return false;
        }
        if self.position.wins_at(cell, self.position.turn()) {
            return true;
        }
        self.position.make(cell);
        let loses = self.wins(fours);
        self.position.unmake(cell);
        !loses && self.position.foul(cell).is_none()
    }

    fn wins(&mut self, max_fours: usize) -> bool {
        let killers = self.killers;
        let killer_wins =
            |fours: usize| killers[fours].is_some_and(|cell| self.wins_on(cell, fours));
        (0..=max_fours).any(killer_wins) || (0..=max_fours).any(|fours| self.search(fours))
    }

    fn search(&mut self, fours: usize) -> bool {
        let found = (0..self.empty.len()).find(|&index| self.wins_on(self.empty[index], fours));
        self.killers[fours] = found.map(|index| self.empty[index]).or(self.killers[fours]);
        found.is_some()
    }

    /// Whether `cell` wins at once, or starts a VCF of at most `fours` fours.
    fn wins_on(&mut self, cell: Cell, fours: usize) -> bool {
        if !self.position.is_empty(cell) {
            return false;
        }
        let wins_now = self.position.wins_at(cell, self.position.turn());
        if wins_now || fours == 0 {
            return wins_now;
        }
        let before = self.position.clone();
        self.position.make(cell);
        let wins = self.five_near(cell).is_some_and(|block| {
            before.foul(cell).is_none()
                && !self.escapes(block, fours - 1)
                && !(0..self.empty.len()).any(|index| self.escapes(self.empty[index], fours - 1))
        });
        self.position = before;
        wins
    }

    /// A cell in line with the stone just played, on which that stone's owner would win.
    fn five_near(&self, stone: Cell) -> Option<Cell> {
        let (position, owner) = (&self.position, !self.position.turn());
        let end = |step, sign: i32| {
            let mut onward =
                (1..).map_while(|count| position.rules().step(stone, step, sign * count));
            onward.find(|&cell| position.stone(cell) != Some(owner))
        };
        let mut ends =
            DIRECTIONS.into_iter().flat_map(|step| [end(step, -1), end(step, 1)]).flatten();
        ends.find(|&cell| position.is_empty(cell) && position.wins_at(cell, owner))
    }
}

/// The most empty cells for which [`cannot_win`] runs minimax.
const MAX_EMPTY_CELLS: usize = 12;

/// Whether minimax shows that `attacker` has no win. Certificates before version 3 stop where black
/// has only fouls left, so the checker has to play out the rest of the game.
pub fn cannot_win(position: &Position, attacker: Color) -> bool {
    position.empty_cells().count() <= MAX_EMPTY_CELLS
        && !minimax_wins(position.clone(), attacker, &mut HashMap::new())
}

fn minimax_wins(
    mut position: Position,
    attacker: Color,
    known: &mut HashMap<Position, bool>,
) -> bool {
    if position.must_pass() {
        position.pass();
    }
    if let Some(&wins) = known.get(&position) {
        return wins;
    }
    let mover = position.turn();
    let wins_after = |cell: Cell| {
        if position.wins_at(cell, mover) {
            return mover == attacker;
        }
        let mut next = position.clone();
        next.make(cell);
        !next.is_full() && minimax_wins(next, attacker, known)
    };
    let wins = match mover == attacker {
        true => position.playable_cells().any(wins_after),
        false => position.playable_cells().all(wins_after),
    };
    known.insert(position, wins);
    wins
}
