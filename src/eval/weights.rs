//! The fitted numbers behind the evaluation, and their files, which `docs/training.md` describes.

use super::features::{self, FEATURE_COUNT, Role};
use crate::game::{Color, Rule, Rules};
use crate::threat::Code;

/// Value weights are this much finer than scores, since hundreds of them are added up.
pub const VALUE_GRAIN: i32 = 16;

const MAGIC: &[u8; 4] = b"inW\x01";

/// A weight for each feature, for one side to move.
pub type Table = [i16; FEATURE_COUNT];

/// The weights for one rule.
pub struct Weights {
    /// By the side to move.
    tables: [Box<Table>; 2],
    /// What a code of each colour adds to the value: the low half of the word if black is to move,
    /// and the high half if white is. That way one addition serves both.
    cells: [Box<[i64; Code::TABLE_LEN]>; 2],
}

impl Weights {
    /// The built-in weights.
    pub fn for_rules(rules: Rules) -> Self {
        let file: &[u8] = match (rules.k(), rules.rule()) {
            (5, Rule::Freestyle) => include_bytes!("weights/freestyle.bin"),
            (5, Rule::Standard) => include_bytes!("weights/standard.bin"),
            (5, Rule::Renju) => include_bytes!("weights/renju.bin"),
            (5, Rule::Caro | Rule::CaroExact) => include_bytes!("weights/caro.bin"),
            _ => include_bytes!("weights/other-k.bin"),
        };
        Self::decode(file).expect("the built-in weights are whole")
    }

    /// The file for one table that serves both colours, or for black's and white's.
    pub fn encode(tables: &[Box<Table>]) -> Vec<u8> {
        let weights =
            tables.iter().flat_map(|table| table.iter().copied().flat_map(i16::to_le_bytes));
        let mut file: Vec<u8> = MAGIC.iter().copied().chain(weights).collect();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    pub fn decode(file: &[u8]) -> Option<Self> {
        let (content, checksum) = file.split_last_chunk()?;
        let bytes = content
            .strip_prefix(MAGIC)
            .filter(|_| crc32fast::hash(content).to_le_bytes() == *checksum)?;
        let table = |bytes: &[u8]| -> Option<Box<Table>> {
            bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(i16::from_le_bytes)
                .collect::<Vec<_>>()
                .try_into()
                .ok()
        };
        let (black, white) = bytes.split_at_checked(size_of::<Table>())?;
        let tables = [table(black)?, table(if white.is_empty() { black } else { white })?];
        let cells = Color::BOTH.map(|owner| {
            Box::new(std::array::from_fn(|code| {
                let role = |mover| if mover == owner { Role::Mover } else { Role::Opponent };
                let [black, white] = Color::BOTH
                    .map(|mover| i64::from(tables[mover][features::cell(role(mover), code)]));
                black + (white << 32)
            }))
        });
        Some(Self { tables, cells })
    }

    pub(super) fn table(&self, mover: Color) -> &Table {
        &self.tables[mover]
    }

    /// What a cell adds for either side to move; see [`half_for`].
    #[inline]
    pub(super) fn cell(&self, codes: [Code; 2]) -> i64 {
        self.cells[0][codes[0].index()] + self.cells[1][codes[1].index()]
    }
}

/// The part of a sum of [`Weights::cell`] that holds when `mover` is to move.
pub(super) fn half_for(mover: Color, sum: i64) -> i32 {
    let low = sum as i32;
    [low, ((sum - i64::from(low)) >> 32) as i32][mover]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_of_version_1_open_unless_damaged() {
        let file = include_bytes!("../../tests/formats/weights-1.bin");
        let [table, _] = Weights::decode(file).unwrap().tables;
        assert_eq!(Weights::encode(&[table]), file);

        let mut damaged = *file;
        damaged[1000] ^= 1;
        assert!(Weights::decode(&damaged).is_none() && Weights::decode(&file[..1000]).is_none());
    }
}
