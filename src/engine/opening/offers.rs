//! Which moves are the same but for symmetry.

use crate::game::{Cell, Color, Position};

/// The first of each set of symmetric `moves`.
///
/// Referees differ on whether symmetries off the board's centre count. They do here, so that every
/// referee accepts the engine's offers.
pub fn distinct(position: &Position, moves: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let symmetries = shape_symmetries(position);
    let mut kept = Vec::new();
    for cell in moves {
        if !symmetries.iter().filter_map(|image| image(cell)).any(|twin| kept.contains(&twin)) {
            kept.push(cell);
        }
    }
    kept
}

/// The rotations and reflections of the stones' bounding box that map each stone onto one of its colour.
fn shape_symmetries(position: &Position) -> Vec<impl Fn(Cell) -> Option<Cell>> {
    let stones = || Color::BOTH.into_iter().flat_map(|color| position.stones(color).iter());
    // Twice the middle of the box, which is a whole number.
    let middle = |line: fn(Cell) -> usize| {
        (stones().map(line).min().unwrap_or(0) + stones().map(line).max().unwrap_or(0)) as i64
    };
    let (rules, rows, cols) = (position.rules(), middle(Cell::row), middle(Cell::col));
    let symmetry = |bits: u8| {
        move |cell: Cell| {
            let sign = |bit: u8| if bits & bit == 0 { 1 } else { -1 };
            let (down, right) = (2 * cell.row() as i64 - rows, 2 * cell.col() as i64 - cols);
            let (down, right) = if bits & 4 == 0 { (down, right) } else { (right, down) };
            let (row, col) = (rows + sign(1) * down, cols + sign(2) * right);
            rules.cell(row / 2, col / 2).filter(|_| row % 2 == 0)
        }
    };
    let keeps = |bits: &u8| {
        stones().all(|cell| {
            symmetry(*bits)(cell).and_then(|image| position.stone(image)) == position.stone(cell)
        })
    };
    (0..8).filter(keeps).map(symmetry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Rules, notation};

    #[test]
    fn twins_are_dropped_wherever_the_axis_lies() {
        let kept = |moves, offers: [&str; 3]| {
            let game = notation::parse_game(Rules::gomoku(Rule::Renju), moves).unwrap();
            notation::move_string(&distinct(
                game.position(),
                offers.map(|name| name.parse().unwrap()),
            ))
        };
        assert_eq!(kept("h8h7h9h6", ["g8", "i8", "g9"]), "g8g9");
        assert_eq!(kept("h8h7i8i7", ["g8", "j8", "i9"]), "g8i9");
        assert_eq!(kept("h8h7i8j6", ["g8", "j8", "i9"]), "g8j8i9");
    }
}
