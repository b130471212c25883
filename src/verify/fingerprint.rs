//! Recognising a position that was proven before, however it is turned or mirrored.

use std::array;

use rand::RngExt;

use crate::game::{CELL_COUNT, Cell, Color, Rules, Symmetry};

pub type Fingerprint = u128;
/// One number for each symmetry.
type Images = [u128; Symmetry::MOST];

/// Its numbers are drawn anew for each check, so that no certificate can be built to confuse two
/// positions.
pub struct Fingerprinter {
    cells: Vec<[Images; 2]>,
    /// For each turn, in a position given by its stones and in one given by its lines.
    turns: [[u128; 2]; 2],
    multiplier: u128,
}

impl Fingerprinter {
    pub fn new(rules: Rules) -> Self {
        let mut random = rand::rng();
        let numbers: Vec<[u128; 2]> = (0..CELL_COUNT).map(|_| random.random()).collect();
        let symmetries: Vec<Symmetry> = Symmetry::all(rules).collect();
        let mut cells = vec![[Images::default(); 2]; CELL_COUNT];
        for cell in rules.cells() {
            let image = |index: usize| symmetries[index % symmetries.len()].image(cell);
            cells[cell.index()] =
                Color::BOTH.map(|color| array::from_fn(|it| numbers[image(it).index()][color]));
        }
        Self { cells, turns: random.random(), multiplier: random.random::<u128>() | 1 }
    }

    /// The fingerprint of `groups` of cells, which are lines if `are_lines` and else stones.
    pub fn of<G: IntoIterator<Item = Cell>>(
        &self,
        groups: impl Iterator<Item = (Color, G)>,
        are_lines: bool,
        turn: Color,
    ) -> Fingerprint {
        let add = |a: Images, b: Images| array::from_fn(|it| a[it].wrapping_add(b[it]));
        let group = |(color, cells): (Color, G)| {
            let numbers = cells.into_iter().map(|cell| self.cells[cell.index()][color]);
            numbers.fold(Images::default(), add).map(|sum| self.scramble(sum))
        };
        let images = groups.map(group).fold(Images::default(), add);
        images.into_iter().fold(u128::MAX, u128::min) ^ self.turns[usize::from(are_lines)][turn]
    }

    /// Keeps a sum of sums from forgetting which cells were in which group.
    fn scramble(&self, number: u128) -> u128 {
        let round = |number: u128| (number ^ number >> 64).wrapping_mul(self.multiplier);
        round(round(number))
    }
}
