//! Hashing positions up to symmetry, to recognise those already proven.

use std::array;

use rand::RngExt;

use crate::game::{CELL_COUNT, Cell, Color, Rules, Symmetry};
use crate::platform::entropy;

pub type Fingerprint = u128;
/// One hash per symmetry of the board.
type Images = [u128; Symmetry::MAX_COUNT];

/// Zobrist hashing with keys drawn at random for each check, so that a certificate cannot be
/// crafted to make two positions collide.
pub struct Fingerprinter {
    cells: Vec<[Images; 2]>,
    /// Keys for the side to move, indexed first by whether the groups are lines.
    turns: [[u128; 2]; 2],
    multiplier: u128,
}

impl Fingerprinter {
    pub fn new(rules: Rules) -> Self {
        let mut random = entropy::rng();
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

    /// The fingerprint of `groups` of cells: the lines if `are_lines`, otherwise each side's
    /// stones.
    pub fn of<G: IntoIterator<Item = Cell>>(
        &self,
        groups: impl Iterator<Item = (Color, G)>,
        are_lines: bool,
        turn: Color,
    ) -> Fingerprint {
        let add = |a: Images, b: Images| array::from_fn(|it| a[it].wrapping_add(b[it]));
        let group = |(color, cells): (Color, G)| {
            let numbers = cells.into_iter().map(|cell| self.cells[cell.index()][color]);
            numbers.fold(Images::default(), add).map(|sum| self.mix(sum))
        };
        let images = groups.map(group).fold(Images::default(), add);
        images.into_iter().fold(u128::MAX, u128::min) ^ self.turns[usize::from(are_lines)][turn]
    }

    /// A non-linear mix of one group's sum. Without it, the total would not depend on how the cells
    /// are grouped.
    fn mix(&self, number: u128) -> u128 {
        let round = |number: u128| (number ^ number >> 64).wrapping_mul(self.multiplier);
        round(round(number))
    }
}
