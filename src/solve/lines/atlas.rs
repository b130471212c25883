//! From the board to webs and back: the numbers of the empty cells, and the keys of webs.

use std::array;

use super::bits::Bits;
use super::web::{self, Line, Spot, Web};
use crate::game::{Cell, Color, DIRECTIONS, Position, Symmetry};
use crate::solve::key::{Key, Series};

/// k cells in a row, of which the root leaves some empty.
struct Window<const W: usize> {
    spots: Bits<W>,
    /// Whose stones the others are, if there are any.
    owner: Option<Color>,
    /// The cells just beyond its two ends.
    beyond: [Option<Cell>; 2],
}

/// What a spot adds to a key as the end of an attacker's line, as that of a defender's, and by being live.
type SpotKeys = [Key; 3];

/// Serves one root position and all that follow from it.
pub struct Atlas<const W: usize> {
    cells: Vec<Cell>,
    windows: Vec<Window<W>>,
    /// For each symmetry of the root, those of each spot's image.
    keys: Vec<Vec<SpotKeys>>,
    /// For each spot, a few bits of those keys, by which one of a web's images is chosen cheaply.
    marks: Vec<[u16; Symmetry::MOST]>,
}

impl<const W: usize> Atlas<W> {
    pub fn new(root: &Position) -> Self {
        let cells: Vec<Cell> = root.empty_cells().collect();
        let spot_of = |cell: Cell| cells.binary_search(&cell).ok();
        let mut series = Series::Lines.keys();
        let mut draw = || series.next().expect("the series has no end");
        let plain: Vec<SpotKeys> = cells.iter().map(|_| array::from_fn(|_| draw())).collect();
        let images = |symmetry: Symmetry| {
            let spots = cells.iter().filter_map(|&cell| spot_of(symmetry.image(cell)));
            spots.map(|spot| plain[spot]).collect()
        };
        let keys: Vec<Vec<SpotKeys>> = Symmetry::of(root).map(images).collect();
        let mark = |spot: Spot| array::from_fn(|it| keys[it % keys.len()][spot][0] as u16);
        let marks = (0..cells.len()).map(mark).collect();
        Self { windows: windows(root, spot_of), cells, keys, marks }
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        self.cells[spot]
    }

    /// The web of a position that follows from the root. The defender gets lines only if it `fights`.
    pub fn weave(&self, position: &Position, attacker: Color, fights: bool, web: &mut Web<W>) {
        let stones = Color::BOTH.map(|color| {
            let is_taken = |&spot: &Spot| position.stones(color).contains(self.cells[spot]);
            (0..self.cells.len()).filter(is_taken).collect::<Bits<W>>()
        });
        let (rule, k) = (position.rules().rule(), position.rules().k());
        let fill = |color: Color, lines: &mut Vec<Line<W>>| {
            for window in &self.windows {
                if window.owner == Some(!color) || window.spots.meets(stones[!color]) {
                    continue;
                }
                let beyond = window.beyond.map(|cell| position.stone(cell?));
                let length = k + usize::from(beyond.contains(&Some(color)));
                if rule.wins(k, color, length, beyond == [Some(!color); 2]) {
                    let spots = window.spots - stones[color];
                    web::add(lines, Line { spots, len: spots.len() as u32 });
                }
            }
        };
        web.attacker_moves = position.turn() == attacker;
        web.attack.clear();
        web.defence.clear();
        fill(attacker, &mut web.attack);
        if fights {
            fill(!attacker, &mut web.defence);
        }
    }

    /// The same for a web and its mirror images, bar a few. A line is known by its two ends, since
    /// it holds every live spot between them.
    pub fn key(&self, web: &Web<W>) -> Key {
        let keys = &self.keys[self.chosen_image(web)];
        let (mut key, mut live): (Key, _) = (0, Bits::NONE);
        for (side, lines) in [&web.attack, &web.defence].into_iter().enumerate() {
            for line in lines {
                let [first, last] = line.spots.ends().map(|spot| keys[spot][side]);
                key = key.wrapping_add(first.wrapping_mul(last));
                live |= line.spots;
            }
        }
        live.fold(key, |key, spot| key.wrapping_add(keys[spot][2]))
    }

    fn chosen_image(&self, web: &Web<W>) -> usize {
        if self.keys.len() == 1 {
            return 0;
        }
        let mut sums = [0u16; Symmetry::MOST];
        for line in &web.attack {
            let [first, last] = line.spots.ends().map(|spot| self.marks[spot]);
            sums = array::from_fn(|it| sums[it].wrapping_add(first[it] ^ last[it]));
        }
        (0..self.keys.len()).min_by_key(|&it| sums[it]).unwrap_or(0)
    }
}

/// The windows that somebody can still fill, in order along each row, column and diagonal.
fn windows<const W: usize>(
    root: &Position,
    spot_of: impl Fn(Cell) -> Option<Spot>,
) -> Vec<Window<W>> {
    let rules = root.rules();
    let mut windows = Vec::new();
    for step in DIRECTIONS {
        for start in rules.cells().filter(|&cell| rules.step(cell, step, -1).is_none()) {
            let straight: Vec<Cell> = (0..).map_while(|it| rules.step(start, step, it)).collect();
            for cells in straight.windows(rules.k()) {
                let holds = |color| cells.iter().any(|&cell| root.stone(cell) == Some(color));
                let mut owners = Color::BOTH.into_iter().filter(|&color| holds(color));
                let (owner, rival) = (owners.next(), owners.next());
                if rival.is_none() {
                    let spots = cells.iter().filter_map(|&cell| spot_of(cell)).collect();
                    let beyond = [-1, rules.k() as i32].map(|it| rules.step(cells[0], step, it));
                    windows.push(Window { spots, owner, beyond });
                }
            }
        }
    }
    windows
}
