//! The numbers behind the evaluation.

use crate::game::Cell;
use crate::threat::{CODE_COUNT, Code, Shape, Threat, all_shape_sets};

/// A number for when a side is to move, and one for when it waits.
pub type ByTurn = [i16; 2];

/// Cells further apart than this count as unrelated.
const NEAR: usize = 4;

/// What each code is worth to a position, and how urgent it makes a move.
pub struct Weights {
    pub(super) value: Box<[ByTurn; Code::TABLE_LEN]>,
    pub(super) urgency: Box<[ByTurn; Code::TABLE_LEN]>,
    /// What it is worth to have a threat anywhere on the board.
    pub(super) threat: [ByTurn; Threat::ALL.len()],
}

impl Weights {
    pub fn new() -> Self {
        let mut value = Box::new([[0; 2]; Code::TABLE_LEN]);
        let mut urgency = value.clone();
        for (index, shapes) in all_shape_sets().enumerate().take(CODE_COUNT) {
            let worth = cell_worth(shapes);
            value[index] = [worth / 2, worth / 3];
            urgency[index] = [worth * 6, worth * 4];
        }
        let threat = Threat::ALL.map(|threat| match threat {
            Threat::DoubleThree => [60, 15],
            Threat::FourPlus => [25, 8],
            Threat::FourThree => [120, 40],
            Threat::OpenFour => [300, 30],
            _ => [0, 0],
        });
        Self { value, urgency, threat }
    }

    /// How much more likely a move is for being near a recent one.
    pub(super) fn closeness(cell: Cell, recent: Cell) -> i32 {
        12 * NEAR.saturating_sub(cell.distance(recent)) as i32
    }
}

/// The lines' own worth, and more for each two that cross.
fn cell_worth(shapes: [Shape; 4]) -> i16 {
    let lines = shapes.map(|shape| match shape {
        Shape::Dead | Shape::Foul => 0,
        Shape::Far | Shape::One | Shape::OpenOne | Shape::WideOne => 1,
        Shape::Two => 2,
        Shape::OpenTwo => 5,
        Shape::BroadTwo => 6,
        Shape::WideTwo => 7,
        Shape::Three => 7,
        Shape::OpenThree => 16,
        Shape::WideThree => 20,
        Shape::Four => 14,
        Shape::OpenFour => 60,
        Shape::Five => 90,
    });
    let sum: i32 = lines.iter().sum();
    let crossings = (sum * sum - lines.iter().map(|line| line * line).sum::<i32>()) / 2;
    (sum + crossings / 6).min(400) as i16
}
