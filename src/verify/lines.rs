//! Checks on a position given by its *lines*: the hypergraph of its winning sets.
//!
//! In freestyle the lines are the whole game (Maker-Maker): whoever fills one first wins, and a
//! stone outside them is a pass, which is never better than a move. Under the other rules they
//! serve for Maker-Breaker proofs, since every win still fills one.

use super::flaw::Flaw;
use super::line::{Line, fill, open_lines};
use super::stones::SHORT_FOURS;
use crate::game::{Cell, CellSet, Color, MAX_SIDE, Position};

#[derive(Clone)]
pub struct Lines {
    /// Each side's, in the order of their straights.
    lines: [Vec<Line>; 2],
    empty: CellSet,
    turn: Color,
}

impl Lines {
    pub fn of(position: &Position) -> Self {
        let lines = Color::BOTH.map(|color| open_lines(position, color));
        Self { lines, empty: position.empty_cells().collect(), turn: position.turn() }
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn all(&self) -> impl Iterator<Item = (Color, Line)> {
        let of = |color: Color| self.lines[color].iter().map(move |&line| (color, line));
        Color::BOTH.into_iter().flat_map(of)
    }

    pub fn is_board_full(&self) -> bool {
        self.empty.is_empty()
    }

    pub fn has_any(&self, color: Color) -> bool {
        !self.lines[color].is_empty()
    }

    pub fn drop_lines_of(&mut self, color: Color) {
        self.lines[color].clear();
    }

    /// Plays a move, and says whether it wins.
    pub fn play(&mut self, cell: Cell) -> Result<bool, Flaw> {
        if !self.empty.contains(cell) {
            return Err(Flaw::Illegal(cell));
        }
        self.empty.set(cell, false);
        let mover = self.turn;
        self.turn = !mover;
        self.lines[!mover].retain(|line| !line.holds(cell));
        fill(&mut self.lines[mover], cell);
        Ok(self.lines[mover].iter().any(|line| line.is_filled()))
    }

    /// A move outside `listed` that neither loses to a short VCF nor is dominated by one of them.
    pub fn uncovered(&self, listed: &[Cell]) -> Option<Cell> {
        // Neither side has time to fill a longer line before a short VCF ends.
        let mut short = self.clone();
        short.lines.iter_mut().for_each(|it| it.retain(|line| line.len() <= SHORT_FOURS + 1));
        let urgent = short.live_cells();
        let loses = |cell| short.after(cell).is_some_and(|next| next.has_short_vcf(SHORT_FOURS));
        let pass_loses = Self { turn: !self.turn, ..short.clone() }.has_short_vcf(SHORT_FOURS);

        let is_covered = |cell| {
            listed.contains(&cell)
                || if urgent.contains(cell) { loses(cell) } else { pass_loses }
                || self.dominators(cell).any(|better| listed.contains(&better))
        };
        self.live_cells().iter().find(|&cell| !is_covered(cell))
    }

    /// The Erdős–Selfridge criterion: whether a greedy defender blocks every line.
    pub fn has_low_potential(&self, attacker: Color) -> bool {
        const ONE: u64 = 1 << MAX_SIDE;
        let potential: u64 = self.lines[attacker].iter().map(|line| ONE >> line.len()).sum();
        potential < if self.turn == attacker { ONE / 2 } else { ONE }
    }

    /// Drops the attacker's lines that touch `pairs`, each of which must hold a whole pair.
    pub fn pair_off(&mut self, attacker: Color, pairs: &[[Cell; 2]]) -> Result<(), Flaw> {
        let mut paired = CellSet::default();
        for &cell in pairs.as_flattened() {
            if paired.contains(cell) {
                return Err(Flaw::PairedTwice(cell));
            }
            paired.insert(cell);
        }
        let touch = |line: &Line| line.cells().find(|&cell| paired.contains(cell));
        let holds_pair = |line: &Line| pairs.iter().any(|&[a, b]| line.holds(a) && line.holds(b));
        let lines = &mut self.lines[attacker];
        if let Some(cell) = lines.iter().filter(|line| !holds_pair(line)).find_map(touch) {
            return Err(Flaw::Unpaired(cell));
        }
        lines.retain(|line| touch(line).is_none());
        Ok(())
    }

    /// Keeps the attacker's lines that are connected to `cell`, and returns a copy with the others.
    pub fn split_off(&mut self, attacker: Color, cell: Cell) -> Self {
        let mut component = CellSet::from_iter([cell]);
        let touches =
            |line: &Line, component: &CellSet| line.cells().any(|it| component.contains(it));
        let mut others = self.clone();
        let rest = &mut others.lines[attacker];
        while let Some(index) = rest.iter().position(|line| touches(line, &component)) {
            component.extend(rest.remove(index).cells());
        }
        self.lines[attacker].retain(|line| touches(line, &component));
        others
    }

    fn live_cells(&self) -> CellSet {
        self.all().flat_map(|(_, line)| line.cells()).collect()
    }

    /// The cells that lie on every line through `cell`, and so are at least as good for either side.
    fn dominators(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let through = self.all().map(|(_, line)| line).filter(|line| line.holds(cell));
        through.reduce(Line::shared).into_iter().flat_map(Line::cells)
    }

    /// The position after a move that does not win.
    fn after(&self, cell: Cell) -> Option<Self> {
        let mut next = self.clone();
        matches!(next.play(cell), Ok(false)).then_some(next)
    }

    fn cells_of_lines(&self, color: Color, len: usize) -> CellSet {
        let lines = self.lines[color].iter().filter(|line| line.len() == len);
        lines.flat_map(|line| line.cells()).collect()
    }

    /// Whether the side to move has a VCF of at most `fours` fours.
    fn has_short_vcf(&self, fours: usize) -> bool {
        let me = self.turn;
        let wins = |next: Self| {
            let fives = next.cells_of_lines(me, 1);
            let block_fails =
                |block| next.after(block).is_some_and(|it| it.has_short_vcf(fours - 1));
            next.cells_of_lines(!me, 1).is_empty() && fives.iter().next().is_some_and(block_fails)
        };
        !self.cells_of_lines(me, 1).is_empty()
            || fours > 0
                && self.cells_of_lines(me, 2).iter().filter_map(|it| self.after(it)).any(wins)
    }
}
