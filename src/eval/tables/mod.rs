//! The pattern tables, a linear model, and their file, which `docs/network.md` describes.

pub mod features;

use self::features::{FEATURE_COUNT, MoveFeatures, Role};
use super::container::{self, WeightsError};
use crate::game::{Cell, Color, Rule, Rules};
use crate::threat::{Board, ShapeCode};

/// Value weights are in 1/N of a centipawn, since hundreds of them are added up.
pub const VALUE_QUANTIZATION: i32 = 16;

const MAGIC: &[u8; 3] = b"inW";
const VERSION: u8 = 1;

/// A weight for each feature, for one side to move.
pub type Table = [i16; FEATURE_COUNT];

/// The weights for one rule.
#[derive(Clone)]
pub struct Tables {
    /// By the side to move.
    tables: [Box<Table>; 2],
    /// For each colour and shape code, two value weights: the low 32 bits apply when black is to
    /// move, and the high 32 bits when white is. One addition then updates both sums.
    cells: [Box<[i64; ShapeCode::TABLE_LEN]>; 2],
}

impl Tables {
    /// The built-in weights.
    pub fn for_rules(rules: Rules) -> Self {
        let file: &[u8] = match (rules.k(), rules.rule()) {
            (5, Rule::Freestyle) => include_bytes!("../weights/freestyle.bin"),
            (5, Rule::Standard) => include_bytes!("../weights/standard.bin"),
            (5, Rule::Renju) => include_bytes!("../weights/renju.bin"),
            (5, Rule::Caro | Rule::CaroExact) => include_bytes!("../weights/caro.bin"),
            _ => include_bytes!("../weights/other-k.bin"),
        };
        Self::decode(file).expect("the built-in weights are valid")
    }

    /// Encodes either one table for both colours, or black's table followed by white's.
    #[cfg(any(test, feature = "cli"))]
    pub fn encode(tables: &[Box<Table>]) -> Vec<u8> {
        let weights =
            tables.iter().flat_map(|table| table.iter().copied().flat_map(i16::to_le_bytes));
        container::wrap(MAGIC, VERSION, weights)
    }

    pub fn decode(file: &[u8]) -> Result<Self, WeightsError> {
        let (_, bytes) = container::open(MAGIC, VERSION, file)?;
        if ![1, 2].map(|count| count * size_of::<Table>()).contains(&bytes.len()) {
            return Err(WeightsError::Damaged);
        }
        let numbers = bytes.as_chunks().0;
        let table = |start: usize| {
            Box::new(std::array::from_fn(|feature| i16::from_le_bytes(numbers[start + feature])))
        };
        Ok(Self::new([table(0), table(numbers.len() - FEATURE_COUNT)]))
    }

    /// These tables, with `corrections` for each side to move added to their weights.
    pub fn plus(&self, corrections: [&[i16]; 2]) -> Self {
        let mut tables = self.tables.clone();
        for (table, corrections) in tables.iter_mut().zip(corrections) {
            for (weight, &correction) in table.iter_mut().zip(corrections) {
                *weight = weight.saturating_add(correction);
            }
        }
        Self::new(tables)
    }

    fn new(tables: [Box<Table>; 2]) -> Self {
        let cells = Color::BOTH.map(|owner| {
            Box::new(std::array::from_fn(|code| {
                let role = |mover| if mover == owner { Role::Mover } else { Role::Opponent };
                let [black, white] = Color::BOTH
                    .map(|mover| i64::from(tables[mover][features::cell(role(mover), code)]));
                black + (white << 32)
            }))
        });
        Self { tables, cells }
    }

    /// The policy logit of a move, given the last two moves, the latest first.
    #[inline]
    pub fn policy<'a, 'b>(
        &'a self,
        board: &'b Board,
        recent: [Option<Cell>; 2],
    ) -> impl Fn(Cell) -> i32 + use<'a, 'b> {
        let (table, features) = (self.table(board.turn()), MoveFeatures::new(board, recent));
        move |cell| features.of(cell).into_iter().map(|feature| i32::from(table[feature])).sum()
    }

    pub fn table(&self, mover: Color) -> &Table {
        &self.tables[mover]
    }

    /// What a cell adds for either side to move; see [`half_for`].
    #[inline]
    pub(super) fn cell(&self, codes: [ShapeCode; 2]) -> i64 {
        self.cells[0][codes[0].index()] + self.cells[1][codes[1].index()]
    }
}

/// Extracts the half for `mover` from a sum of [`Tables::cell`] values.
pub(super) fn half_for(mover: Color, sum: i64) -> i32 {
    let low = sum as i32;
    [low, ((sum - i64::from(low)) >> 32) as i32][mover]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_of_version_1_open_unless_damaged() {
        let file = include_bytes!("../../../tests/formats/weights-1.bin");
        let [table, _] = Tables::decode(file).unwrap().tables;
        assert_eq!(Tables::encode(&[table]), file);

        let mut damaged = *file;
        damaged[1000] ^= 1;
        assert!(Tables::decode(&damaged).is_err() && Tables::decode(&file[..1000]).is_err());
    }
}
