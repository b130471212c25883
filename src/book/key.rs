//! A position in the least of its mirror images.

use std::iter;

use crate::game::{Cell, Color, Position, Rules, Symmetry};

/// The colour in the top bit, then the row, and the column in the low byte. So black's sort first.
type Stone = u16;

fn stone(cell: Cell, color: Color) -> Stone {
    (color as u16) << 15 | (cell.row() as u16) << 8 | cell.col() as u16
}

fn placed(stone: Stone) -> Option<(Cell, Color)> {
    let cell = Cell::new(usize::from(stone >> 8 & 0x7f), usize::from(stone & 0xff))?;
    Some((cell, Color::BOTH[usize::from(stone >> 15)]))
}

/// What all mirror images of a position have in common.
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

    /// `None` unless `bytes` are stones on that board, as [`bytes`](Self::bytes) gives them.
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

    /// The least image itself.
    pub fn position(&self) -> Position {
        let mut position = Position::new(self.rules);
        self.stones().for_each(|(cell, color)| position.set_stone(cell, Some(color)));
        position.set_turn(self.turn);
        position
    }

    /// The positions that one move could lead here from.
    pub fn parents(&self) -> Vec<Self> {
        let images = Images::of(&self.position());
        let last_moves = self.stones().filter(|&(_, color)| color != self.turn);
        last_moves.map(|(cell, _)| images.key_before(cell)).collect()
    }

    /// The image of this position that has all the stones of `root`, if any has.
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

/// All mirror images of a position, from which its neighbours' keys follow without sorting.
pub struct Images {
    rules: Rules,
    turn: Color,
    /// The least first.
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

    /// Where `cell` lies in the key's image. Cells that the position's symmetries swap get the same answer.
    pub fn cell_in_key(&self, cell: Cell) -> Cell {
        let least = self.images.iter().take_while(|(stones, _)| *stones == self.images[0].0);
        least.map(|(_, symmetry)| symmetry.image(cell)).min().expect("one image is the least")
    }

    /// The cells that lie on `cell` of the key's image: more than one if the position is symmetric.
    pub fn cells_from_key(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.rules.cells().filter(move |&own| self.cell_in_key(own) == cell)
    }
}
