//! A bitboard: a set of cells, stored as one word per row.

use super::cell::{Cell, MAX_SIDE};

/// A set of cells. It iterates in row-major order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellSet {
    rows: [u32; MAX_SIDE],
    /// One bit per non-empty row, to iterate quickly over a sparse set.
    used_rows: u32,
}

impl CellSet {
    /// Builds a set in which bit `col` of `rows[row]` stands for that cell.
    pub fn from_rows(rows: [u32; MAX_SIDE]) -> Self {
        let used = |used, (row, &bits): (usize, &u32)| used | u32::from(bits != 0) << row;
        let used_rows = rows.iter().enumerate().fold(0, used);
        Self { rows, used_rows }
    }

    pub fn rows(&self) -> &[u32; MAX_SIDE] {
        &self.rows
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.rows[cell.row()] >> cell.col() & 1 != 0
    }

    pub fn is_empty(&self) -> bool {
        self.used_rows == 0
    }

    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    pub fn insert(&mut self, cell: Cell) {
        self.rows[cell.row()] |= 1 << cell.col();
        self.used_rows |= 1 << cell.row();
    }

    /// Inserts or removes `cell`, without a branch.
    pub fn set(&mut self, cell: Cell, member: bool) {
        let (row, col) = (cell.row(), cell.col());
        let bits = self.rows[row] & !(1 << col) | u32::from(member) << col;
        self.rows[row] = bits;
        self.used_rows = self.used_rows & !(1 << row) | u32::from(bits != 0) << row;
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self::from_rows(std::array::from_fn(|row| self.rows[row] & other.rows[row]))
    }

    pub fn union(&self, other: &Self) -> Self {
        let rows = std::array::from_fn(|row| self.rows[row] | other.rows[row]);
        Self { rows, used_rows: self.used_rows | other.used_rows }
    }

    pub fn difference(&self, other: &Self) -> Self {
        Self::from_rows(std::array::from_fn(|row| self.rows[row] & !other.rows[row]))
    }

    pub fn iter(&self) -> Cells<'_> {
        Cells { set: self, rows_left: self.used_rows, row: 0, cols_left: 0 }
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        set.extend(cells);
        set
    }
}

/// An iterator over a [`CellSet`].
#[derive(Clone)]
pub struct Cells<'a> {
    set: &'a CellSet,
    rows_left: u32,
    row: usize,
    cols_left: u32,
}

impl Iterator for Cells<'_> {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        if self.cols_left == 0 {
            if self.rows_left == 0 {
                return None;
            }
            self.row = self.rows_left.trailing_zeros() as usize;
            self.rows_left &= self.rows_left - 1;
            self.cols_left = self.set.rows[self.row];
        }
        let col = self.cols_left.trailing_zeros() as usize;
        self.cols_left &= self.cols_left - 1;
        Some(Cell::from_index(self.row * MAX_SIDE + col))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_standard_set() {
        let cells = [0, 1, 31, 32, 500, 1023].map(Cell::from_index);
        let subset = |bits: usize| (0..6).filter(move |it| bits >> it & 1 == 1).map(|it| cells[it]);
        let (other, other_model) = (subset(0b100110).collect(), subset(0b100110).collect());
        let assert_same = |set: CellSet, model: BTreeSet<Cell>| {
            assert!(set.iter().eq(model.iter().copied()), "{model:?}");
            assert_eq!((set.len(), set.is_empty()), (model.len(), model.is_empty()));
            assert_eq!(cells.map(|it| set.contains(it)), cells.map(|it| model.contains(&it)));
            assert_eq!(CellSet::from_rows(*set.rows()), set);
        };
        for bits in 0..64 {
            let (set, model): (CellSet, BTreeSet<_>) =
                (subset(bits).collect(), subset(bits).collect());
            assert_same(set.intersection(&other), &model & &other_model);
            assert_same(set.union(&other), &model | &other_model);
            assert_same(set.difference(&other), &model - &other_model);
            let mut overwritten = other;
            cells.iter().for_each(|cell| overwritten.set(*cell, model.contains(cell)));
            assert_same(overwritten, model);
        }
    }
}
