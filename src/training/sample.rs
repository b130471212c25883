//! A position with its labels, and its stored form as 16-bit words.

use anyhow::{Context, Result};

use crate::eval::NETWORK_K;
use crate::game::{CELL_COUNT, Cell, CellSet, Color, MAX_SIDE, Position, Rules, Symmetry};
use crate::tools::selfplay::RULES;

/// A policy keeps only this many of its likeliest moves.
const POLICY_MOVES: usize = 16;
/// The word for no cell, or for no value.
const NONE: u16 = u16::MAX;
/// The word for 1.0, as a value or as odds.
const ONE: f32 = (NONE - 1) as f32;

/// A position to learn from. One with no label at all is for the teacher to label.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub(super) position: Position,
    /// The last two moves, the latest first.
    pub(super) recent: [Option<Cell>; 2],
    /// The expected score of the side to move.
    pub(super) value: Option<f32>,
    /// Moves and their odds of being the best.
    pub(super) policy: Vec<(Cell, f32)>,
}

impl Sample {
    /// The length of a stored sample, whose layout `docs/training.md` gives.
    pub const WORDS: usize = 7 + 2 * POLICY_MOVES + 4 * MAX_SIDE;

    pub(super) fn unlabelled(position: &Position, recent: [Option<Cell>; 2]) -> Self {
        Self { position: position.clone(), recent, value: None, policy: Vec::new() }
    }

    pub(super) fn image(&self, symmetry: Symmetry) -> Self {
        let mut position = Position::new(self.position.rules());
        position.set_turn(self.position.turn());
        for color in Color::BOTH {
            for stone in self.position.stones(color).iter() {
                position.set_stone(symmetry.image(stone), Some(color));
            }
        }
        Self {
            position,
            recent: self.recent.map(|cell| Some(symmetry.image(cell?))),
            value: self.value,
            policy: self.policy.iter().map(|&(cell, odds)| (symmetry.image(cell), odds)).collect(),
        }
    }

    /// Its stored form.
    pub fn encode(&self) -> Vec<u16> {
        let (rules, turn) = (self.position.rules(), self.position.turn());
        let rule = RULES.iter().position(|&it| it == rules.rule()).expect("every rule is listed");
        let cell = |cell: Option<Cell>| cell.map_or(NONE, |cell| cell.index() as u16);
        let fraction = |fraction: f32| (fraction * ONE).round() as u16;

        let mut words =
            [rules.rows(), rules.cols(), rule, turn as usize].map(|it| it as u16).to_vec();
        words.extend(self.recent.map(cell));
        words.push(self.value.map_or(NONE, fraction));
        let mut policy = self.policy.clone();
        policy.sort_by(|one, other| other.1.total_cmp(&one.1));
        for rank in 0..POLICY_MOVES {
            let odds = policy.get(rank).map_or(0.0, |it| it.1 / policy[0].1);
            words.extend([cell(policy.get(rank).map(|it| it.0)), fraction(odds)]);
        }
        let rows = Color::BOTH.iter().flat_map(|&color| self.position.stones(color).rows());
        words.extend(rows.flat_map(|&row| [row as u16, (row >> 16) as u16]));
        words
    }

    /// The inverse of [`encode`](Self::encode).
    pub fn decode(words: &[u16; Self::WORDS]) -> Result<Self> {
        Self::checked(words).context("a stored position is damaged")
    }

    fn checked(words: &[u16; Self::WORDS]) -> Option<Self> {
        let &[rows, cols, rule, turn, last, earlier, value, ref rest @ ..] = words;
        let rule = *RULES.get(usize::from(rule))?;
        let rules = Rules::new(rows.into(), cols.into(), NETWORK_K, rule).ok()?;
        let cell = |word: u16| {
            let cell = (usize::from(word) < CELL_COUNT).then(|| Cell::from_index(word.into()));
            cell.filter(|&cell| rules.contains(cell))
        };
        let (policy, stones) = rest.as_chunks::<2>().0.split_at(POLICY_MOVES);

        let mut position = Position::new(rules);
        position.set_turn(*Color::BOTH.get(usize::from(turn))?);
        for (color, rows) in Color::BOTH.into_iter().zip(stones.chunks(MAX_SIDE)) {
            let row = |row: usize| u32::from(rows[row][0]) | u32::from(rows[row][1]) << 16;
            for stone in CellSet::from_rows(std::array::from_fn(row)).iter() {
                position.set_stone(cell(stone.index() as u16)?, Some(color));
            }
        }
        let fraction = |word: u16| f32::from(word) / ONE;
        Some(Self {
            position,
            recent: [last, earlier].map(cell),
            value: (value != NONE).then(|| fraction(value)),
            policy: policy.iter().filter_map(|it| Some((cell(it[0])?, fraction(it[1])))).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::notation;

    #[test]
    fn a_sample_is_read_as_it_was_written_unless_a_stone_is_off_the_board() {
        let game = notation::parse_game("9 26 5 renju".parse().unwrap(), "z9a1q4").unwrap();
        let policy = vec![(Cell::from_index(40), 1.0), (Cell::from_index(3), 0.5)];
        let sample = Sample {
            value: Some(0.5),
            policy,
            ..Sample::unlabelled(game.position(), game.recent_moves())
        };
        let mut words: [u16; Sample::WORDS] = sample.encode().try_into().unwrap();
        assert_eq!(Sample::decode(&words).unwrap(), sample);
        words[1] = 25;
        assert!(Sample::decode(&words).is_err());
    }
}
