//! A small VCF search for the leaves of a proof. It prefers few fours, which make a short proof
//! with a large relevance zone.

use crate::game::Cell;
use crate::threat::{Board, ThreatLevel};

/// The limits on the fours before a quick win, and on the fours tried in all.
const MAX_FOURS: u32 = 4;
const MAX_NODES: u32 = 60;

/// The first move of a short VCF for the side to move.
pub fn short_vcf(board: &mut Board) -> Option<Cell> {
    let mut vcf = Vcf { board, nodes: MAX_NODES, was_cut: true };
    (1..=MAX_FOURS)
        .find_map(|fours| std::mem::take(&mut vcf.was_cut).then(|| vcf.search(fours, None))?)
}

struct Vcf<'b, 'a> {
    board: &'b mut Board<'a>,
    nodes: u32,
    /// Whether the limit on fours has ended a line.
    was_cut: bool,
}

impl Vcf<'_, '_> {
    /// The first move of a VCF that needs at most `fours` fours before a quick win. Each four must
    /// be in line with the `last`.
    fn search(&mut self, fours: u32, last: Option<Cell>) -> Option<Cell> {
        let (board, attacker) = (&self.board, self.board.turn());
        if let Some(win) = board.quick_win().filter(|win| board.makes_four(win.cell, attacker)) {
            return Some(win.cell);
        }
        let (cells, last) = match board.faces_four() {
            true => (board.blocks().into_iter().collect(), None),
            false => (*board.threats(attacker).cells(), last),
        };
        let k = board.position().rules().k();
        cells.iter().find(|&cell| {
            let is_near = last.is_none_or(|last| last.is_in_line(cell) && last.distance(cell) < k);
            // A four that makes nothing else seldom helps, unless it is also a block.
            let is_bare =
                self.board.threat(cell, attacker) == ThreatLevel::Four && !self.board.faces_four();
            is_near
                && !is_bare
                && self.board.makes_four(cell, attacker)
                && self.wins_by(cell, fours)
        })
    }

    fn wins_by(&mut self, four: Cell, fours: u32) -> bool {
        self.was_cut |= fours == 0;
        if fours == 0 || self.nodes == 0 || !self.board.allows(four) {
            return false;
        }
        self.nodes -= 1;
        self.board.make(four);
        let is_too_late = self.board.threats(self.board.turn()).has(ThreatLevel::Five);
        let wins = !is_too_late
            && self.board.blocks().into_iter().all(|block| {
                self.board.make(block);
                let wins = self.search(fours - 1, Some(four)).is_some();
                self.board.undo();
                wins
            });
        self.board.undo();
        wins
    }
}
