//! Canonical keys. The *images* of a position are its rotations and reflections, and the key is the
//! image whose sorted stones compare least.

use std::iter;

use crate::game::{Cell, Color, Position, Rules, Symmetry};

/// The colour in the top bit, the row in the rest of the high byte, and the column in the low byte.
/// Black stones therefore sort first.
type Stone = u16;

fn stone(cell: Cell, color: Color) -> Stone {
    (color as u16) << 15 | (cell.row() as u16) << 8 | cell.col() as u16
}

fn placed(stone: Stone) -> Option<(Cell, Color)> {
    let cell = Cell::new(usize::from(stone >> 8 & 0x7f), usize::from(stone & 0xff))?;
    Some((cell, Color::BOTH[usize::from(stone >> 15)]))
}

/// A position in its canonical orientation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub rules: Rules,
    pub turn: Color,
    stones: Vec<Stone>,
}

impl Key {
    pub fn of(position: &Position) -> Self {
        Images::of(position).key()
    }

    /// The inverse of [`bytes`](Self::bytes). `None` if the bytes are not stones on this board.
    #[cfg(feature = "book")]
    pub fn from_bytes(rules: Rules, turn: Color, bytes: &[u8]) -> Option<Self> {
        let (pairs, rest) = bytes.as_chunks();
        let stones = Vec::from_iter(pairs.iter().copied().map(Stone::from_be_bytes));
        let is_on_board = |&stone| placed(stone).is_some_and(|(cell, _)| rules.contains(cell));
        (rest.is_empty() && stones.iter().all(is_on_board)).then_some(Self { rules, turn, stones })
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.stones.iter().flat_map(|stone| stone.to_be_bytes()).collect()
    }

    pub fn stone_count(&self) -> usize {
        self.stones.len()
    }

    pub fn stones(&self) -> impl Iterator<Item = (Cell, Color)> {
        self.stones.iter().filter_map(|&stone| placed(stone))
    }

    /// The position in its canonical orientation.
    pub fn position(&self) -> Position {
        let mut position = Position::new(self.rules);
        self.stones().for_each(|(cell, color)| position.set_stone(cell, Some(color)));
        position.set_turn(self.turn);
        position
    }

    /// The positions one move earlier, for each stone that could have been played last.
    pub fn parents(&self) -> Vec<Self> {
        let images = Images::of(&self.position());
        let last_moves = self.stones().filter(|&(_, color)| color != self.turn);
        last_moves.map(|(cell, _)| images.key_before(cell)).collect()
    }

    /// An image of this position that contains all the stones of `root`, if there is one.
    pub fn image_after(&self, root: &Position) -> Option<Position> {
        let image = |symmetry: Symmetry| {
            let mut image = Position::new(self.rules);
            image.set_turn(self.turn);
            for (cell, color) in self.stones() {
                image.set_stone(symmetry.image(cell), Some(color));
            }
            image
        };
        let has_root = |image: &Position| {
            let has_all = |color| root.stones(color).difference(image.stones(color)).is_empty();
            Color::BOTH.into_iter().all(has_all)
        };
        (self.rules == root.rules()).then(|| Symmetry::all(self.rules).map(image).find(has_root))?
    }
}

/// All images of a position. The keys one move away can be derived from them without sorting again.
pub struct Images {
    rules: Rules,
    turn: Color,
    /// Sorted, so the canonical image is first.
    images: Vec<(Vec<Stone>, Symmetry)>,
}

impl Images {
    pub fn of(position: &Position) -> Self {
        let image = |symmetry: Symmetry| {
            let mut stones = Vec::new();
            for color in Color::BOTH {
                let cells = position.stones(color).iter();
                stones.extend(cells.map(|cell| stone(symmetry.image(cell), color)));
            }
            stones.sort_unstable();
            (stones, symmetry)
        };
        let mut images = Vec::from_iter(Symmetry::all(position.rules()).map(image));
        images.sort_by(|(one, _), (other, _)| one.cmp(other));
        Self { rules: position.rules(), turn: position.turn(), images }
    }

    pub fn key(&self) -> Key {
        Key { rules: self.rules, turn: self.turn, stones: self.images[0].0.clone() }
    }

    /// The key after a move on `cell`.
    pub fn key_after(&self, cell: Cell) -> Key {
        self.neighbour(self.images.iter().map(|(stones, symmetry)| {
            let new = stone(symmetry.image(cell), self.turn);
            let (before, after) = stones.split_at(stones.partition_point(|&old| old < new));
            before.iter().copied().chain(iter::once(new)).chain(after.iter().copied())
        }))
    }

    /// The key before the move on `cell`.
    fn key_before(&self, cell: Cell) -> Key {
        self.neighbour(self.images.iter().map(|(stones, symmetry)| {
            let last = stone(symmetry.image(cell), !self.turn);
            stones.iter().copied().filter(move |&other| other != last)
        }))
    }

    fn neighbour(&self, images: impl Iterator<Item = impl Iterator<Item = Stone> + Clone>) -> Key {
        let least = images.min_by(|one, other| one.clone().cmp(other.clone()));
        let stones = least.expect("the identity is an image").collect();
        Key { rules: self.rules, turn: !self.turn, stones }
    }

    /// Maps `cell` to the canonical orientation. Cells that are equivalent in a symmetric position
    /// map to the same cell.
    pub fn cell_in_key(&self, cell: Cell) -> Cell {
        let least = self.images.iter().take_while(|(stones, _)| *stones == self.images[0].0);
        least.map(|(_, symmetry)| symmetry.image(cell)).min().expect("one image is the least")
    }

    /// The inverse of `cell_in_key`. It yields several cells if the position is symmetric.
    pub fn cells_from_key(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.rules.cells().filter(move |&own| self.cell_in_key(own) == cell)
    }
}
