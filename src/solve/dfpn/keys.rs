//! Canonical Zobrist keys: positions that a symmetry of the root maps onto each other share one.

use arrayvec::ArrayVec;

use crate::game::{Cell, Color, MAX_SIDE, Position, Symmetry};
use crate::solve::key::{Key, KeyStream};

/// For each symmetry, the key of the image of the stones played since the root.
pub type Images = ArrayVec<Key, { Symmetry::MAX_COUNT }>;

pub struct Keys {
    /// The keys of one stone, by cell and colour.
    stones: Vec<[Images; 2]>,
    count: usize,
}

impl Keys {
    pub fn new(root: &Position) -> Self {
        let (rules, symmetries) = (root.rules(), Symmetry::of(root).collect::<Vec<_>>());
        let plain: Vec<Key> = KeyStream::Stones.keys().take(2 * rules.cell_count()).collect();
        let key = |cell: Cell, color| {
            plain[2 * (cell.row() * rules.cols() + cell.col()) + color as usize]
        };
        let mut stones = vec![Default::default(); MAX_SIDE * rules.rows()];
        for cell in root.empty_cells() {
            let images = |color| symmetries.iter().map(|it| key(it.image(cell), color)).collect();
            stones[cell.index()] = Color::BOTH.map(images);
        }
        Self { stones, count: symmetries.len() }
    }

    pub fn of_root(&self) -> Images {
        (0..self.count).map(|_| 0).collect()
    }

    /// The key of one stone under the identity.
    pub fn stone(&self, cell: Cell, color: Color) -> Key {
        self.stones[cell.index()][color][0]
    }

    /// Adds a stone, or takes it away.
    pub fn toggle(&self, images: &mut Images, cell: Cell, color: Color) {
        let stone = &self.stones[cell.index()][color];
        images.iter_mut().zip(stone).for_each(|(image, stone)| *image ^= stone);
    }

    pub fn key(images: &Images) -> Key {
        images.iter().copied().fold(Key::MAX, Key::min)
    }

    pub fn key_after(&self, images: &Images, cell: Cell, color: Color) -> Key {
        let stone = &self.stones[cell.index()][color];
        images.iter().zip(stone).map(|(image, stone)| image ^ stone).fold(Key::MAX, Key::min)
    }
}
