//! What the threats on a board prove without a search: short wins, and which replies are forced.
//!
//! `win` and `loss` scores rely on this, so it must be sound under every rule.

use arrayvec::ArrayVec;

use super::board::Board;
use super::shape::{Shape, ThreatLevel};
use crate::game::{Cell, CellSet, Color};

/// The cells that may stop a five: the winning cell and, in caro, the open end of each line through
/// it.
pub type Blocks = ArrayVec<Cell, 5>;

/// A win for the side to move.
#[derive(Clone, Copy, Debug)]
pub struct QuickWin {
    pub cell: Cell,
    pub plies: usize,
}

impl Board<'_> {
    /// Whether the side to move may play on the empty `cell`.
    #[inline]
    pub fn allows(&self, cell: Cell) -> bool {
        match self.threat(cell, self.turn()) {
            ThreatLevel::Foul => false,
            ThreatLevel::MaybeFoul | ThreatLevel::MaybeFoulFour => {
                self.position().foul(cell).is_none()
            }
            _ => true,
        }
    }

    /// Whether the side to move may place a stone. If not, the board is full or black must pass.
    pub fn has_legal_move(&self) -> bool {
        self.empty_count() > self.threats(self.turn()).possible_fouls()
            || self.position().playable_cells().next().is_some()
    }

    pub fn must_pass(&self) -> bool {
        !self.has_legal_move() && self.empty_count() > 0
    }

    /// Whether the opponent wins next move unless stopped.
    pub fn faces_four(&self) -> bool {
        self.threats(!self.turn()).has(ThreatLevel::Five)
    }

    /// Whether a stone of `color` on `cell` would make a four or better. The move may still be a
    /// foul.
    pub fn makes_four(&self, cell: Cell, color: Color) -> bool {
        self.threat(cell, color) >= ThreatLevel::MaybeFoulFour
    }

    /// A win in one, three or five plies for the side to move.
    #[inline]
    pub fn quick_win(&self) -> Option<QuickWin> {
        let me = self.turn();
        let threats = self.threats(me);
        let win = |threat, plies| self.find(me, threat).map(|cell| QuickWin { cell, plies });
        if !threats.has_at_least(ThreatLevel::FourThree) && !threats.has(ThreatLevel::DoubleThree) {
            None
        } else if threats.has(ThreatLevel::Five) {
            win(ThreatLevel::Five, 1)
        } else if self.faces_four() {
            None
        } else if threats.has(ThreatLevel::OpenFour) {
            win(ThreatLevel::OpenFour, 3)
        } else if let Some(cell) = self.winning_four_three(me) {
            Some(QuickWin { cell, plies: 5 })
        } else if self.threats(!me).has_at_least(ThreatLevel::Foul) {
            None
        } else {
            win(ThreatLevel::DoubleThree, 5)
        }
    }

    /// The legal moves that may stop the opponent's four. Any other move loses at once, unless it
    /// wins.
    pub fn blocks(&self) -> Blocks {
        let enemy = !self.turn();
        let mut blocks = Blocks::new();
        if self.shape_tables().ends_can_be_blocked() {
            blocks.extend(self.common_defences(enemy, ThreatLevel::Five, Shape::Five).iter());
        } else if self.threats(enemy).count(ThreatLevel::Five) == 1 {
            blocks.extend(self.find(enemy, ThreatLevel::Five));
        }
        blocks.retain(|&mut cell| self.allows(cell));
        blocks
    }

    /// If the opponent threatens a quick win: the number of plies that it takes, and the only cells
    /// that may prevent it. Some of these may be fouls.
    pub fn forced_replies(&self) -> Option<(usize, CellSet)> {
        let (me, enemy) = (self.turn(), !self.turn());
        if !self.threats(enemy).has_at_least(ThreatLevel::FourThree) {
            return None;
        }
        if self.faces_four() {
            return Some((
                2,
                self.blocks().into_iter().chain(self.cells_with(me, ThreatLevel::Five)).collect(),
            ));
        }
        if self.threats(me).has(ThreatLevel::Five) {
            return None;
        }
        let (plies, mut cells) = if self.threats(enemy).has(ThreatLevel::OpenFour) {
            (4, self.common_defences(enemy, ThreatLevel::OpenFour, Shape::Four))
        } else {
            (6, self.four_three_defences(self.winning_four_three(enemy)?))
        };
        for cell in self.threats(me).cells().iter() {
            if self.makes_four(cell, me) {
                cells.insert(cell);
            }
        }
        Some((plies, cells))
    }

    /// A natural legal move in a lost position. It prefers a block, then the cell of the opponent's
    /// strongest threat.
    pub fn last_resort(&self) -> Option<Cell> {
        let threats = [ThreatLevel::Five, ThreatLevel::OpenFour, ThreatLevel::FourThree];
        let threats = threats.into_iter().flat_map(|threat| self.cells_with(!self.turn(), threat));
        let blocks = if self.faces_four() { self.blocks() } else { Blocks::new() };
        blocks
            .into_iter()
            .chain(threats)
            .chain(self.position().empty_cells())
            .find(|&cell| self.allows(cell))
    }

    /// The cells on which `color` has exactly `threat`, which must not be `None`.
    pub fn cells_with(&self, color: Color, threat: ThreatLevel) -> impl Iterator<Item = Cell> {
        let cells = self.threats(color).cells().iter();
        let found = cells.filter(move |&cell| self.threat(cell, color) == threat);
        found.take(self.threats(color).count(threat))
    }

    fn find(&self, color: Color, threat: ThreatLevel) -> Option<Cell> {
        let latest = self.threats(color).latest(threat);
        if self.threat(latest, color) == threat {
            return Some(latest);
        }
        self.cells_with(color, threat).next()
    }

    fn is_restricted(&self, color: Color) -> bool {
        self.position().rules().rule().restricts(color)
    }

    /// A four-three of `color` whose four cannot be blocked with a counter-four. It never counts
    /// for black in renju, whose follow-up open four may be a foul.
    fn winning_four_three(&self, color: Color) -> Option<Cell> {
        if !self.threats(color).has(ThreatLevel::FourThree) || self.is_restricted(color) {
            return None;
        }
        let can_counter = self.threats(!color).has_at_least(ThreatLevel::Foul);
        self.cells_with(color, ThreatLevel::FourThree).find(|&cell| {
            let counters = |block| self.threat(block, !color) >= ThreatLevel::Foul;
            !can_counter
                || !self.defence_cells(cell, color, self.four_direction(cell, color)).any(counters)
        })
    }

    fn four_direction(&self, cell: Cell, color: Color) -> usize {
        let shapes = self.shapes(cell, color);
        let direction = shapes.iter().position(|&shape| shape == Shape::Four);
        direction.expect("a four-three includes a four")
    }

    /// A superset of the cells that defend against every `threat` of `color` at once. A line is
    /// part of a threat only if its shape is at least `from`.
    fn common_defences(&self, color: Color, threat: ThreatLevel, from: Shape) -> CellSet {
        let defences_of = |cell| {
            let mut defences = CellSet::default();
            defences.insert(cell);
            for (direction, shape) in self.shapes(cell, color).into_iter().enumerate() {
                if shape >= from && shape != Shape::Foul {
                    defences.extend(self.defence_cells(cell, color, direction));
                }
            }
            defences
        };
        let all = self.cells_with(color, threat).map(defences_of);
        all.reduce(|a, b| a.intersection(&b)).unwrap_or_default()
    }

    /// The moves, other than fours, that may defend against the opponent's four-three on `cell`.
    /// They either break one of its lines, or prepare to block its four with a counter-four.
    fn four_three_defences(&self, cell: Cell) -> CellSet {
        let (me, enemy) = (self.turn(), !self.turn());
        let four_direction = self.four_direction(cell, enemy);
        let mut defences = CellSet::default();
        defences.insert(cell);
        for (direction, shape) in self.shapes(cell, enemy).into_iter().enumerate() {
            if shape >= Shape::OpenThree {
                defences.extend(self.defence_cells(cell, enemy, direction));
            }
        }
        if self.shape_tables().ends_can_be_blocked() {
            // In caro, a stone that does not break the four may still create a second way to block
            // it.
            defences.extend(self.neighbours(cell, four_direction));
        }
        for block in self.defence_cells(cell, enemy, four_direction) {
            for (direction, shape) in self.shapes(block, me).into_iter().enumerate() {
                if shape >= Shape::Three {
                    let line = self.line(block, direction);
                    let prepares_four = |&place: &usize| {
                        self.shape_tables().shape(line.with_stone(place, me), me) >= Shape::Four
                    };
                    let places =
                        line.empty_places(self.shape_tables().reach()).filter(prepares_four);
                    defences.extend(places.map(|place| line.cell_at(place, block, direction)));
                }
            }
        }
        defences
    }

    /// The other cells in `direction` on which an enemy stone would weaken the shape that `color`
    /// has on `cell`, which must be an open three or better.
    fn defence_cells(
        &self,
        cell: Cell,
        color: Color,
        direction: usize,
    ) -> impl Iterator<Item = Cell> {
        let line = self.line(cell, direction);
        let level = match self.shapes(cell, color)[direction] {
            Shape::WideThree => Shape::OpenThree,
            shape => shape,
        };
        let defends = move |&place: &usize| {
            self.shape_tables().shape(line.with_stone(place, !color), color) < level
        };
        let places = line.empty_places(self.shape_tables().reach()).filter(defends);
        places.map(move |place| line.cell_at(place, cell, direction))
    }

    fn neighbours(&self, cell: Cell, direction: usize) -> impl Iterator<Item = Cell> {
        let line = self.line(cell, direction);
        let places = line.empty_places(self.shape_tables().reach());
        places.map(move |place| line.cell_at(place, cell, direction))
    }
}
