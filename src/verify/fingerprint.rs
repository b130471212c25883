//! Hashing positions up to symmetry, to recognise those already proven.

use std::array;

use rand::RngExt;

use crate::game::{CELL_COUNT, Cell, Color, Rules, Symmetry};
use crate::platform::entropy;

pub type Fingerprint = u128;
/// One hash per symmetry of the board.
pub type Images = [u128; Symmetry::MAX_COUNT];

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
    /// stones. Also returns the hashes of their mirror images.
    pub fn of<G: IntoIterator<Item = Cell>>(
        &self,
        groups: impl Iterator<Item = (Color, G)>,
        are_lines: bool,
        turn: Color,
    ) -> (Fingerprint, Images) {
        let add = |a: Images, b: Images| array::from_fn(|it| a[it].wrapping_add(b[it]));
        let group = |(color, cells): (Color, G)| {
            let numbers = cells.into_iter().map(|cell| self.cells[cell.index()][color]);
            numbers.fold(Images::default(), add).map(|sum| self.mix(sum))
        };
        let images = groups.map(group).fold(Images::default(), add);
        let least = images.into_iter().fold(u128::MAX, u128::min);
        (least ^ self.turns[usize::from(are_lines)][turn], images)
    }

    /// A non-linear mix of one group's sum. Without it, the total would not depend on how the cells
    /// are grouped.
    fn mix(&self, number: u128) -> u128 {
        let round = |number: u128| (number ^ number >> 64).wrapping_mul(self.multiplier);
        round(round(number))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn fingerprints_are_equal_only_for_mirror_images() {
        let rules: Rules = "2 2 2".parse().unwrap();
        let (fingerprinter, cells) = (Fingerprinter::new(rules), Vec::from_iter(rules.cells()));
        let mut seen = HashSet::new();
        for board in 0..81 {
            let stones = |digit| (0..4).filter(move |&it| board / 3_u32.pow(it) % 3 == digit);
            let group = |color: Color| (color, stones(color as u32).map(|it| cells[it as usize]));
            for (are_lines, turn) in
                [false, true].into_iter().flat_map(|it| Color::BOTH.map(|turn| (it, turn)))
            {
                seen.insert(
                    fingerprinter.of(Color::BOTH.into_iter().map(group), are_lines, turn).0,
                );
            }
        }
        // By Burnside's lemma, 2x2 has 21 boards up to symmetry.
        assert_eq!(seen.len(), 21 * 4);

        let of = |groups: [[usize; 2]; 2]| {
            let groups = groups.into_iter().map(|group| (Color::Black, group.map(|it| cells[it])));
            fingerprinter.of(groups, true, Color::Black).0
        };
        assert_eq!(of([[0, 1], [2, 3]]), of([[0, 2], [1, 3]]));
        assert_ne!(of([[0, 1], [2, 3]]), of([[0, 3], [1, 2]]));
    }

    #[test]
    fn no_bits_of_the_keys_are_lost() {
        let mut fingerprinter = Fingerprinter::new(Rules::TIC_TAC_TOE);
        fingerprinter.multiplier = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let mixed = [0, 1, 1 << 64, 1 << 64 | 1].map(|number| fingerprinter.mix(number));
        assert_eq!(HashSet::from(mixed).len(), 4);
        // A product alone never carries high bits down.
        assert_ne!(fingerprinter.mix(1 << 127) as u64, 0);

        fingerprinter.turns = [[u128::MAX; 2]; 2];
        let of =
            |color| fingerprinter.of([(color, [Cell::from_index(0)])].into_iter(), false, color).0;
        assert_ne!(of(Color::Black), of(Color::White));
    }
}
