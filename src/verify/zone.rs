//! The *relevance zone* of a win: conditions on a position under which the same strategy wins
//! there too. `docs/solver.md` proves the rules sound.

use super::windows::{Windows, indices};
use crate::game::{Cell, CellSet, Color, DIRECTIONS, FOUL_REACH, Position};

#[derive(Clone)]
pub struct RelevanceZone {
    /// For each side, the cells that must hold its stones.
    holds: [CellSet; 2],
    /// For each side, the cells that must not hold its stones.
    lacks: [CellSet; 2],
    /// For each window, the greatest load that it may have.
    caps: Vec<u8>,
}

impl RelevanceZone {
    /// The zone that contains every position.
    pub fn unrestricted(board: &Windows) -> Self {
        Self::with_caps(vec![u8::MAX; board.loads.len()])
    }

    /// The zone that contains only the current position.
    pub fn exact(board: &Windows) -> Self {
        let holds = Color::BOTH.map(|color| *board.position.stones(color));
        let lacks = holds.map(|stones| board.cells.difference(&stones));
        Self { holds, lacks, caps: board.loads.clone() }
    }

    /// The zone of a game that the attacker has just won on `cell`. The winning line must stand,
    /// and the defender must not have completed one.
    pub fn of_win(board: &Windows, cell: Cell) -> Self {
        let (position, attacker) = (&board.position, board.attacker);
        let (rules, k) = (position.rules(), position.rules().k());
        let mut zone = Self::with_caps(board.loads.iter().map(|&it| it.max(k as u8)).collect());
        // A window that is full and has not won must stay as it is, and so must its ends.
        for index in indices(&board.loads, &board.loads, |load, _| load > k as u8) {
            let window = &board.all[index];
            window.cells.iter().chain(&window.ends).for_each(|&it| zone.pin(position, it));
        }

        let mut lines = DIRECTIONS
            .into_iter()
            .filter_map(|step| position.winning_run(cell, attacker, step).map(|run| (step, run)));
        let (step, run) = lines.next().expect("the move has won");
        let at = |count| rules.step(cell, step, count);
        zone.holds[attacker].extend((run.first..=run.last).filter_map(at));
        for end in [run.first - 1, run.last + 1].into_iter().filter_map(at) {
            if !rules.rule().wins(k, attacker, run.length() + 1, false) {
                zone.lacks[attacker].insert(end);
            }
            if !rules.rule().wins(k, attacker, run.length(), true) && position.is_empty(end) {
                zone.lacks[!attacker].insert(end);
            }
        }
        zone
    }

    fn with_caps(caps: Vec<u8>) -> Self {
        Self { holds: Default::default(), lacks: Default::default(), caps }
    }

    /// Whether the current position lies in the zone.
    pub fn contains(&self, board: &Windows) -> bool {
        let has_its_stones = |color| {
            let stones = board.position.stones(color);
            self.holds[color].difference(stones).is_empty()
                && self.lacks[color].intersection(stones).is_empty()
        };
        Color::BOTH.into_iter().all(has_its_stones)
            && indices(&board.loads, &self.caps, |load, cap| load > cap).next().is_none()
    }

    /// The empty cells on which a defender's stone would take the position out of the zone.
    pub fn relevant_cells(&self, board: &Windows) -> CellSet {
        let mut cells = self.lacks[!board.attacker];
        for index in indices(&board.loads, &self.caps, |load, cap| (load == cap) & (load > 0)) {
            cells.extend(board.all[index].cells.iter().copied());
        }
        cells.intersection(&board.empty_cells())
    }

    /// Turns the zone after the attacker's move on `cell` into the zone before it.
    pub fn undo_attack(&mut self, board: &Windows, cell: Cell) {
        self.holds[board.attacker].set(cell, false);
        self.lacks.iter_mut().for_each(|cells| cells.insert(cell));
        board.through(cell).iter().for_each(|&index| self.caps[index] = u8::MAX);
    }

    /// Turns the zone after the defender's reply on `cell` into the zone before it.
    pub fn undo_reply(&mut self, board: &Windows, cell: Cell) {
        self.holds[!board.attacker].set(cell, false);
        for &index in board.through(cell) {
            self.caps[index] = self.caps[index].saturating_sub(1);
        }
    }

    /// Shrinks the zone to leave room for one more defender's stone, on any cell but the
    /// `relevant` ones.
    pub fn lower(&mut self, board: &Windows, relevant: &CellSet) {
        let (attacker, defender) = (board.attacker, !board.attacker);
        let shielded = self.lacks[defender].intersection(board.position.stones(attacker));
        self.holds[attacker] = self.holds[attacker].union(&shielded);
        self.lacks[defender] = self.lacks[defender].union(relevant);
        for (cap, &load) in self.caps.iter_mut().zip(&board.loads) {
            *cap = cap.saturating_sub(1).max(load);
        }
    }

    /// Keeps only the positions that lie in `other` too.
    pub fn intersect(&mut self, other: &Self) {
        for color in Color::BOTH {
            self.holds[color] = self.holds[color].union(&other.holds[color]);
            self.lacks[color] = self.lacks[color].union(&other.lacks[color]);
        }
        self.caps.iter_mut().zip(&other.caps).for_each(|(own, &other)| *own = other.min(*own));
    }

    /// Keeps only the positions in which black's legal move on `cell` is still legal. A white
    /// stone can make it a foul only by turning an apparent three into a real one.
    pub fn keep_legal(&mut self, position: &Position, cell: Cell) {
        if !position.foul_probes(cell).is_empty() {
            return self.keep_foul_test(position, cell);
        }
        for step in DIRECTIONS {
            let at = |count| position.rules().step(cell, step, count);
            let near = || (1 - FOUL_REACH..FOUL_REACH).filter_map(at);
            let is_black = |&cell: &Cell| position.stone(cell) == Some(Color::Black);
            if near().filter(is_black).count() < 2 {
                // Too few for a three, whatever the white stones.
                self.lacks[Color::Black].extend(near().filter(|it| !is_black(it)));
                continue;
            }
            for sign in [-1, 1] {
                for cell in (1..=FOUL_REACH).map_while(|count| at(sign * count)) {
                    match position.stone(cell) {
                        None => self.lacks[Color::Black].insert(cell),
                        Some(color) => self.holds[color].insert(cell),
                    }
                    if position.stone(cell) == Some(Color::White) {
                        break;
                    }
                }
            }
        }
    }

    /// Pins every cell that the test for a foul on `cell` reads.
    pub fn keep_foul_test(&mut self, position: &Position, cell: Cell) {
        for centre in position.foul_probes(cell).into_iter().chain([cell]) {
            for step in DIRECTIONS {
                let line =
                    (-FOUL_REACH..=FOUL_REACH).map(|it| position.rules().step(centre, step, it));
                line.flatten().for_each(|it| self.pin(position, it));
            }
        }
    }

    /// Requires `cell` to be as it is in `position`.
    fn pin(&mut self, position: &Position, cell: Cell) {
        match position.stone(cell) {
            Some(color) => self.holds[color].insert(cell),
            None => self.lacks.iter_mut().for_each(|cells| cells.insert(cell)),
        }
    }
}
