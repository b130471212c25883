//! The kernels, on every instruction set, against plain arithmetic that cannot overflow.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::eval::container::WeightsError;
use crate::game::{Cell, Color, Position, Rule, Rules};
use crate::threat::PatternBoard;

const SAMPLE: &[u8] = include_bytes!("../../../tests/formats/network-1.bin");

/// The network's value of `position`, and its policy of each empty cell, if all that the tables
/// say is `table`.
fn reference(parameters: &Parameters<i16>, position: &Position, table: i32) -> (i32, Vec<i32>) {
    let (patterns, mover) = (PatternBoard::new(position), position.turn());
    let channels = |cell| -> [i64; WIDTH] {
        let rows = patterns.of(cell).map(|pattern| match mover {
            Color::Black => parameters.row(pattern),
            Color::White => parameters.row(pattern.swapped()),
        });
        std::array::from_fn(|at| {
            rows.iter().map(|row| i64::from(row[at])).sum::<i64>().clamp(0, 512)
        })
    };
    let cells: Vec<_> = position.empty_cells().map(channels).collect();
    let table = i64::from(table);
    let inputs = std::array::from_fn(|at| match at {
        WIDTH => (table * 256 / 200).clamp(-4095, 4095),
        _ => (cells.iter().map(|cell| cell[at]).sum::<i64>() >> 3).min(4095),
    });
    let head = &parameters.heads[head_for(position.rules().rule(), mover)];
    let hidden = apply(&head.hidden, inputs).map(|unit| (unit >> 8).clamp(0, 4095));
    let policy_weights =
        apply(&head.policy, hidden).map(|weight| (weight >> 8).clamp(-32768, 32767));
    let policy = |cell| ((192 * table + (dot(cell, &policy_weights) >> 9) * 46) >> 8) as i32;
    let value = table * 3 / 4 + dot(&hidden, &head.value.map(i64::from)) / 256 * 200 / 256;
    (value as i32, cells.iter().map(policy).collect())
}

fn apply<const IN: usize, const OUT: usize>(
    layer: &Layer<i16, IN, OUT>,
    inputs: [i64; IN],
) -> [i64; OUT] {
    let weights = |unit| layer.weights.map(|weights: [i16; OUT]| i64::from(weights[unit]));
    std::array::from_fn(|unit| 256 * i64::from(layer.biases[unit]) + dot(&inputs, &weights(unit)))
}

fn dot<const N: usize>(one: &[i64; N], other: &[i64; N]) -> i64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// Makes and takes back random moves on boards of all sizes.
fn assert_kernels_are_plain(parameters: &Parameters<i16>) {
    let (network, mut random) = (Network::new(parameters), Xoshiro256PlusPlus::seed_from_u64(1));
    for (&rule, (rows, cols)) in
        Rule::ALL.iter().zip([(32, 32), (1, 32), (15, 15), (6, 9), (32, 5)])
    {
        let mut position = Position::new(Rules::new(rows, cols, 5, rule).unwrap());
        let mut accumulators: Vec<_> = levels()
            .into_iter()
            .map(|(name, level)| (name, Accumulator::new(&network, &position, level)))
            .collect();
        let (mut empty, mut played): (Vec<Cell>, _) =
            (position.empty_cells().collect(), Vec::new());
        empty.shuffle(&mut random);
        for _ in 0..150 {
            if let Some(cell) = empty.pop_if(|_| random.random_bool(0.8)) {
                position.make(cell);
                played.push(cell);
                accumulators.iter_mut().for_each(|(_, accumulator)| accumulator.make(cell));
            } else if let Some(cell) = played.pop() {
                position.unmake(cell);
                empty.insert(0, cell);
                accumulators.iter_mut().for_each(|(_, accumulator)| accumulator.undo());
            }
            let table = random.random_range(-4000..4000) >> random.random_range(0..5);
            let (expected, cells): (_, Vec<Cell>) =
                (reference(parameters, &position, table), position.empty_cells().collect());
            for (name, accumulator) in &accumulators {
                let mut policies = vec![table; cells.len()];
                accumulator.add_network_policy(table, &cells, &mut policies);
                assert_eq!(
                    (accumulator.value(table), policies),
                    expected,
                    "{name} after {played:?}"
                );
            }
        }
    }
}

#[test]
fn every_instruction_set_agrees_with_plain_arithmetic() {
    assert!(levels().len() > 1 && levels()[0].1.is_fallback());
    assert_kernels_are_plain(&NetworkFile::decode(SAMPLE).unwrap().parameters);
}

#[test]
fn no_sum_overflows_with_the_greatest_weights() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for choices in [&[scale::LIMIT][..], &[scale::LIMIT, -scale::LIMIT]] {
        let mut parameters = Parameters::zero();
        parameters.numbers_mut().fill_with(|| *choices.choose(&mut random).unwrap());
        assert_kernels_are_plain(&parameters);
    }
}

#[test]
fn a_network_of_version_1_opens_and_means_the_same() {
    let file = NetworkFile::decode(SAMPLE).unwrap();
    assert_eq!(file.encode(), SAMPLE);
    let game = crate::game::notation::parse_game(Rules::gomoku(Rule::Renju), "h8i9h9h10i8g8j7b2a1");
    let (value, policies) = reference(&file.parameters, game.unwrap().position(), 50);
    assert_eq!((value, policies.iter().sum::<i32>()), (-70, 8280));
}

#[test]
fn a_weight_that_could_overflow_is_refused() {
    for weight in [scale::LIMIT + 1, i16::MIN] {
        let mut file = NetworkFile::decode(SAMPLE).unwrap();
        file.parameters.heads[4].value[0] = weight;
        assert_eq!(NetworkFile::decode(&file.encode()).err(), Some(WeightsError::OutOfRange));
    }
}
