//! Relevance zones. The *relevance zone* of a proven win is a set of conditions on a position,
//! under which the same strategy wins there too.
//!
//! The checker derives its own zones, as `docs/solver.md` describes, and ours must equal them.

use crate::game::{
    CELL_COUNT, Cell, CellSet, Color, DIRECTIONS, Direction, FOUL_REACH, MAX_SIDE, Position, Rules,
};

/// Four bitboards of one row, indexed by the constants below. A vector instruction handles all four.
type Row = [u32; 4];
const HOLDS_ATTACKER: usize = 0;
const HOLDS_DEFENDER: usize = 1;
const LACKS_ATTACKER: usize = 2;
const LACKS_DEFENDER: usize = 3;

/// Windows are compared with their caps this many at a time.
type Chunk = [u8; 32];
const CHUNK: usize = size_of::<Chunk>();

/// A position in the form that zones are compared with.
pub struct Stones {
    rules: Rules,
    attacker: Color,
    /// For each condition of a zone, the cells that would break it.
    rows: Vec<Row>,
    /// The first cell and the direction of each *window*: k cells in a row.
    windows: Vec<(Cell, Direction)>,
    /// For each cell, the windows that contain it.
    through: Vec<Vec<u16>>,
    /// For each window, the attacker's and the defender's stones in it.
    counts: Vec<[u8; 2]>,
    /// For each window, its *load*: 0 if it holds an attacker's stone, and otherwise one more than
    /// its number of defender's stones.
    loads: Vec<Chunk>,
}

impl Stones {
    pub fn new(position: &Position, attacker: Color) -> Self {
        let rules = position.rules();
        let starts = rules.cells().flat_map(|cell| DIRECTIONS.map(|step| (cell, step)));
        let fits = |&(cell, step): &_| rules.step(cell, step, rules.k() as i32 - 1).is_some();
        let windows: Vec<_> = starts.filter(fits).collect();
        let columns = u32::MAX >> (MAX_SIDE - rules.cols());
        let mut stones = Self {
            rules,
            attacker,
            rows: vec![[columns, columns, 0, 0]; rules.rows()],
            through: vec![Vec::new(); CELL_COUNT],
            counts: vec![[0; 2]; windows.len()],
            loads: vec![[0; CHUNK]; windows.len().div_ceil(CHUNK)],
            windows,
        };
        for index in 0..stones.windows.len() {
            stones.loads.as_flattened_mut()[index] = 1;
            for cell in stones.line(index, 0) {
                stones.through[cell.index()].push(index as u16);
            }
        }
        for color in Color::BOTH {
            position.stones(color).iter().for_each(|cell| stones.toggle(cell, color));
        }
        stones
    }

    pub fn attacker(&self) -> Color {
        self.attacker
    }

    /// Adds or removes a stone.
    pub fn toggle(&mut self, cell: Cell, color: Color) {
        let (side, bit) = (usize::from(color != self.attacker), 1 << cell.col());
        let row = &mut self.rows[cell.row()];
        row[HOLDS_ATTACKER + side] ^= bit;
        row[LACKS_ATTACKER + side] ^= bit;
        let change = if row[LACKS_ATTACKER + side] & bit != 0 { 1 } else { -1 };
        let loads = self.loads.as_flattened_mut();
        for &index in &self.through[cell.index()] {
            let counts = &mut self.counts[usize::from(index)];
            counts[side] = counts[side].wrapping_add_signed(change);
            loads[usize::from(index)] = if counts[0] > 0 { 0 } else { 1 + counts[1] };
        }
    }

    /// The cells of a window, and `margin` more at each end.
    fn line(&self, window: usize, margin: i32) -> impl Iterator<Item = Cell> + use<> {
        let ((start, step), rules) = (self.windows[window], self.rules);
        (-margin..rules.k() as i32 + margin).filter_map(move |it| rules.step(start, step, it))
    }

    /// Calls `visit` with each window whose load and cap pass `test`.
    fn each_window(
        &self,
        caps: &[Chunk],
        test: impl Fn(u8, u8) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        for (chunk, (loads, caps)) in self.loads.iter().zip(caps).enumerate() {
            if (0..CHUNK).fold(false, |any, it| any | test(loads[it], caps[it])) {
                let passing = (0..CHUNK).filter(|&it| test(loads[it], caps[it]));
                passing.for_each(|it| visit(chunk * CHUNK + it));
            }
        }
    }
}

#[derive(Clone)]
pub struct RelevanceZone {
    /// The cells that must hold a side's stones, and those that must not.
    rows: Box<[Row]>,
    /// For each window, the greatest load that it may have.
    caps: Box<[Chunk]>,
}

impl RelevanceZone {
    pub fn unrestricted(stones: &Stones) -> Self {
        Self::with_caps(stones, |_| u8::MAX)
    }

    /// The zone that contains only this position.
    pub fn exact(stones: &Stones) -> Self {
        let row = |&[no_attacker, no_defender, attacker, defender]: &Row| {
            [attacker, defender, no_attacker, no_defender]
        };
        Self { rows: stones.rows.iter().map(row).collect(), caps: stones.loads.clone().into() }
    }

    /// The zone in which the attacker wins at once on the empty `cell`.
    pub fn of_win(stones: &Stones, position: &Position, cell: Cell) -> Self {
        let (rules, attacker, k) = (stones.rules, stones.attacker, stones.rules.k());
        let mut zone = Self::with_caps(stones, |load| load.max(k as u8));
        let mut full = Vec::new();
        stones.each_window(&zone.caps, |load, _| load > k as u8, |window| full.push(window));
        for pinned in full.into_iter().flat_map(|window| stones.line(window, 1)) {
            zone.pin(stones, pinned);
        }

        let mut runs = DIRECTIONS
            .into_iter()
            .filter_map(|step| position.winning_run(cell, attacker, step).map(|run| (step, run)));
        let (step, run) = runs.next().expect("the cell wins");
        let at = |count| rules.step(cell, step, count);
        (run.first..=run.last).filter_map(at).for_each(|it| zone.insert(HOLDS_ATTACKER, it));
        for end in [run.first - 1, run.last + 1].into_iter().filter_map(at) {
            if !rules.rule().wins(k, attacker, run.length() + 1, false) {
                zone.insert(LACKS_ATTACKER, end);
            }
            if !rules.rule().wins(k, attacker, run.length(), true) && position.is_empty(end) {
                zone.insert(LACKS_DEFENDER, end);
            }
        }
        zone.undo_attack(stones, cell);
        zone
    }

    fn with_caps(stones: &Stones, cap: impl Fn(u8) -> u8) -> Self {
        let caps = stones.loads.iter().map(|loads| loads.map(&cap)).collect();
        Self { rows: vec![Row::default(); stones.rows.len()].into(), caps }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.rows) + size_of_val(&*self.caps)
    }

    /// The attacker's stones that every position in the zone has.
    pub fn attacker_stones(&self) -> CellSet {
        self.cells(|row, _| row[HOLDS_ATTACKER])
    }

    /// The cells that hold a defender's stone in no position of the zone.
    pub fn cells_without_defender(&self) -> CellSet {
        self.cells(|row, _| row[LACKS_DEFENDER])
    }

    pub fn contains(&self, stones: &Stones) -> bool {
        let rows = self.rows.as_flattened().iter().zip(stones.rows.as_flattened());
        let fits = |(loads, caps): (&Chunk, &Chunk)| {
            (0..CHUNK).fold(true, |all, it| all & (loads[it] <= caps[it]))
        };
        rows.fold(0, |any, (wanted, broken)| any | wanted & broken) == 0
            && stones.loads.iter().zip(&self.caps).all(fits)
    }

    /// How far the position is from the zone; 0 within it. A wrong stone counts for more than a
    /// window over its cap, which mostly gives the defender only a harmless four.
    pub fn misfit(&self, stones: &Stones) -> u32 {
        let rows = self.rows.as_flattened().iter().zip(stones.rows.as_flattened());
        let overloads = |(loads, caps): (&Chunk, &Chunk)| {
            u32::from((0..CHUNK).fold(0, |sum, it| sum + u8::from(loads[it] > caps[it])))
        };
        4 * rows.map(|(wanted, broken)| (wanted & broken).count_ones()).sum::<u32>()
            + stones.loads.iter().zip(&self.caps).map(overloads).sum::<u32>()
    }

    /// The empty cells on which a defender's stone would take the position out of the zone.
    pub fn relevant_cells(&self, stones: &Stones) -> CellSet {
        let mut cells = self.cells_without_defender();
        let is_at_cap = |load, cap| (load == cap) & (load > 0);
        stones.each_window(&self.caps, is_at_cap, |window| cells.extend(stones.line(window, 0)));
        let empty = |_: &Row, row: usize| {
            stones.rows[row][HOLDS_ATTACKER] & stones.rows[row][HOLDS_DEFENDER]
        };
        cells.intersection(&self.cells(empty))
    }

    /// Turns the zone after the attacker's move on `cell` into the zone before it.
    pub fn undo_attack(&mut self, stones: &Stones, cell: Cell) {
        self.rows[cell.row()][HOLDS_ATTACKER] &= !(1 << cell.col());
        self.insert(LACKS_ATTACKER, cell);
        self.insert(LACKS_DEFENDER, cell);
        for &window in &stones.through[cell.index()] {
            self.caps.as_flattened_mut()[usize::from(window)] = u8::MAX;
        }
    }

    /// Turns the zone after the defender's reply on `cell` into the zone before it.
    pub fn undo_reply(&mut self, stones: &Stones, cell: Cell) {
        self.rows[cell.row()][HOLDS_DEFENDER] &= !(1 << cell.col());
        for &window in &stones.through[cell.index()] {
            let cap = &mut self.caps.as_flattened_mut()[usize::from(window)];
            *cap = cap.saturating_sub(1);
        }
    }

    /// Shrinks the zone to leave room for one more defender's stone, on any cell but the
    /// `relevant` ones.
    pub fn lower(&mut self, stones: &Stones, relevant: &CellSet) {
        for ((row, now), relevant) in self.rows.iter_mut().zip(&stones.rows).zip(relevant.rows()) {
            row[HOLDS_ATTACKER] |= row[LACKS_DEFENDER] & now[LACKS_ATTACKER];
            row[LACKS_DEFENDER] |= relevant;
        }
        for (cap, &load) in self.caps.as_flattened_mut().iter_mut().zip(stones.loads.as_flattened())
        {
            *cap = cap.saturating_sub(1).max(load);
        }
    }

    pub fn intersect(&mut self, other: &Self) {
        let rows = self.rows.as_flattened_mut().iter_mut().zip(other.rows.as_flattened());
        rows.for_each(|(own, other)| *own |= other);
        let caps = self.caps.as_flattened_mut().iter_mut().zip(other.caps.as_flattened());
        caps.for_each(|(own, &other)| *own = other.min(*own));
    }

    /// Keeps only the positions in which the legal move on `cell` is still legal for black, who
    /// must be the attacker.
    pub fn keep_legal(&mut self, stones: &Stones, position: &Position, cell: Cell) {
        if !position.foul_probes(cell).is_empty() {
            return self.keep_foul_test(stones, position, cell);
        }
        let black = position.stones(Color::Black);
        for step in DIRECTIONS {
            let ray = |sign: i32, reach| {
                (1..=reach).map_while(move |count| stones.rules.step(cell, step, sign * count))
            };
            let near = || ray(-1, FOUL_REACH - 1).chain(ray(1, FOUL_REACH - 1));
            if near().filter(|&it| black.contains(it)).count() < 2 {
                near()
                    .filter(|&it| !black.contains(it))
                    .for_each(|it| self.insert(LACKS_ATTACKER, it));
                continue;
            }
            for sign in [-1, 1] {
                for next in ray(sign, FOUL_REACH) {
                    match position.stone(next) {
                        None => self.insert(LACKS_ATTACKER, next),
                        Some(Color::Black) => self.insert(HOLDS_ATTACKER, next),
                        Some(Color::White) => {
                            self.insert(HOLDS_DEFENDER, next);
                            break;
                        }
                    }
                }
            }
        }
    }

    /// Pins every cell that the test for a foul on `cell` reads.
    pub fn keep_foul_test(&mut self, stones: &Stones, position: &Position, cell: Cell) {
        let centres = position.foul_probes(cell).into_iter().chain([cell]);
        for (centre, step) in centres.flat_map(|centre| DIRECTIONS.map(|step| (centre, step))) {
            let line =
                (-FOUL_REACH..=FOUL_REACH).filter_map(|it| stones.rules.step(centre, step, it));
            line.for_each(|it| self.pin(stones, it));
        }
    }

    /// Requires `cell` to stay as it is.
    fn pin(&mut self, stones: &Stones, cell: Cell) {
        let has = |lacks: usize| stones.rows[cell.row()][lacks] >> cell.col() & 1 != 0;
        if has(LACKS_ATTACKER) {
            self.insert(HOLDS_ATTACKER, cell);
        } else if has(LACKS_DEFENDER) {
            self.insert(HOLDS_DEFENDER, cell);
        } else {
            self.insert(LACKS_ATTACKER, cell);
            self.insert(LACKS_DEFENDER, cell);
        }
    }

    fn insert(&mut self, condition: usize, cell: Cell) {
        self.rows[cell.row()][condition] |= 1 << cell.col();
    }

    fn cells(&self, of_row: impl Fn(&Row, usize) -> u32) -> CellSet {
        let mut rows = [0; MAX_SIDE];
        self.rows.iter().enumerate().for_each(|(index, row)| rows[index] = of_row(row, index));
        CellSet::from_rows(rows)
    }
}
