//! Candidate moves: the empty cells near a stone.

use super::board::Board;
use crate::game::{CellSet, Color, MAX_SIDE};

/// With no more empty cells than this, all of them count as near.
const FEW_CELLS: usize = 40;
const MARGIN: usize = 4;

impl Board<'_> {
    pub fn empty_cells(&self) -> CellSet {
        let (rules, taken) = (self.position().rules(), self.taken());
        let columns = u32::MAX >> (MAX_SIDE - rules.cols());
        let free = |row: usize| if row < rules.rows() { columns & !taken[row + MARGIN] } else { 0 };
        CellSet::from_rows(std::array::from_fn(free))
    }

    /// The empty cells within Chebyshev distance `SQUARE` of a stone, or within `LINE` steps along
    /// a line.
    pub fn nearby_cells<const SQUARE: usize, const LINE: usize>(&self) -> CellSet {
        const { assert!(SQUARE <= LINE && LINE <= MARGIN) };
        if self.empty_count() <= FEW_CELLS {
            return self.empty_cells();
        }
        let (rules, taken) = (self.position().rules(), self.taken());
        let columns = u32::MAX >> (MAX_SIDE - rules.cols());
        let spread = |bits: u32, by: usize| bits << by | bits >> by;
        let mut rows = [0; MAX_SIDE];
        for (row, near) in rows.iter_mut().enumerate().take(rules.rows().next_multiple_of(4)) {
            let at =
                |distance: usize| taken[row + MARGIN - distance] | taken[row + MARGIN + distance];
            let band = (0..=SQUARE).fold(0, |band, distance| band | at(distance));
            let square = (0..=SQUARE).fold(0, |cells, by| cells | spread(band, by));
            let neighbours = (SQUARE + 1..=LINE)
                .fold(0, |cells, by| cells | at(by) | spread(at(by) | at(0), by));
            let on_board = if row < rules.rows() { columns } else { 0 };
            *near = (square | neighbours) & !at(0) & on_board;
        }
        CellSet::from_rows(rows)
    }

    /// The occupied cells of each row, padded with empty rows above and below.
    fn taken(&self) -> [u32; MAX_SIDE + 2 * MARGIN] {
        let [black, white] = Color::BOTH.map(|color| self.position().stones(color).rows());
        let mut taken = [0; MAX_SIDE + 2 * MARGIN];
        for row in 0..MAX_SIDE {
            taken[row + MARGIN] = black[row] | white[row];
        }
        taken
    }
}
