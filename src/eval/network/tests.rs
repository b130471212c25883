//! The kernels, on every instruction set, against plain arithmetic that cannot overflow.

use std::collections::HashMap;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::eval::container;
use crate::eval::container::WeightsError;
use crate::game::{Cell, Position, Rule, Rules};
use crate::threat::{LinePattern, PatternBoard};

const SAMPLE: &[u8] = include_bytes!("../../../tests/formats/network-1.bin");
const SAMPLE_2: &[u8] = include_bytes!("../../../tests/formats/network-2.bin");

/// The network's value of `position` and its policy of each empty cell, if the pattern tables give
/// `table` for all of them.
fn reference(parameters: &Parameters, position: &Position, table: i32) -> (i32, Vec<i32>) {
    let (patterns, mover, shape) = (PatternBoard::new(position), position.turn(), parameters.shape);
    let channels = |cell| -> Vec<i64> {
        let rows = patterns.of(cell).map(|pattern| {
            let sides = [pattern, pattern.swapped()].map(|it| parameters.embedding(it));
            [sides[mover], sides[!mover]].concat()
        });
        let sum = |at: usize| rows.iter().map(|row| i64::from(row[at])).sum::<i64>();
        (0..shape.width()).map(|at| sum(at).clamp(0, 512)).collect()
    };
    let (rules, table) = (position.rules(), i64::from(table));
    let inputs: HashMap<Cell, _> =
        position.empty_cells().map(|cell| (cell, channels(cell))).collect();
    let outputs = |cell: Cell| -> Vec<i64> {
        let offsets = (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right)));
        let around = Vec::from_iter(
            offsets.chain([(0, 0)]).filter_map(|offset| inputs.get(&rules.step(cell, offset, 1)?)),
        );
        let output = |at: usize| match at % shape.channels < shape.plain_channels() {
            true => inputs.get(&cell).map_or(0, |own| own[at]),
            false => 4 * (around.iter().map(|it| (it[at] + 4) / 8).sum::<i64>() - 64).clamp(0, 127),
        };
        (0..shape.width()).map(output).collect()
    };
    let all = Vec::from_iter(rules.cells().map(outputs));
    let cells = Vec::from_iter(position.empty_cells().map(outputs));
    let pooled = |at: usize| (all.iter().map(|cell| cell[at]).sum::<i64>() >> 3).min(4095);
    let inputs = (0..shape.width()).map(pooled).chain([(table * 256 / 200).clamp(-4095, 4095)]);
    let head = parameters.head(head_for(position.rules().rule(), mover));
    let hidden = dense(head.hidden_weights, head.hidden_biases, &Vec::from_iter(inputs), 0, 4095);

    let weights = dense(head.policy_weights, head.policy_biases, &hidden, -32768, 32767);
    let policy = |cell: &Vec<i64>| ((192 * table + (dot(cell, &weights) >> 9) * 46) >> 8) as i32;
    let value = (table * 3 / 4 + dot(&hidden, head.value) / 256 * 200 / 256) as i32;
    let draw_logit = shape.draw_head.then(|| (dot(&hidden, head.draw) / 256) as i32);
    let value = draw_logit.map_or(value, |logit| kernels::discount_draws(value, logit));
    (value, cells.iter().map(policy).collect())
}

fn dense(weights: &[i16], biases: &[i16], inputs: &[i64], min: i64, max: i64) -> Vec<i64> {
    let column =
        |unit: usize| Vec::from_iter(weights[unit..].iter().copied().step_by(biases.len()));
    let output = |unit: usize| 256 * i64::from(biases[unit]) + dot(inputs, &column(unit));
    (0..biases.len()).map(|unit| (output(unit) >> 8).clamp(min, max)).collect()
}

fn dot(one: &[i64], other: &[impl Copy + Into<i64>]) -> i64 {
    one.iter().zip(other).map(|(&one, &other)| one * other.into()).sum()
}

fn every_shape() -> impl Iterator<Item = NetworkShape> {
    let shapes = [
        (32, 64, false),
        (32, 32, true),
        (48, 32, true),
        (48, 64, false),
        (64, 32, false),
        (64, 64, true),
    ];
    shapes.into_iter().map(|(channels, hidden, convolution)| NetworkShape {
        channels,
        hidden,
        convolution,
        draw_head: hidden > 32,
        table_corrections: convolution,
    })
}

fn filled(shape: NetworkShape, number: impl FnMut() -> i16) -> Parameters {
    let mut numbers = Vec::from_iter(std::iter::repeat_with(number).take(shape.parameter_count()));
    for pattern in LinePattern::all().filter(|pattern| !pattern.has_stones()) {
        let convolved = &mut numbers[pattern.index() * shape.channels..]
            [shape.plain_channels()..shape.channels];
        convolved.iter_mut().for_each(|number| *number = 0.min(*number));
    }
    Parameters { shape, numbers }
}

/// Makes and takes back random moves on boards of all sizes.
fn assert_kernels_are_plain(parameters: &Parameters) {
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
        for _ in 0..30 {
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
            for (name, accumulator) in &mut accumulators {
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
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for shape in every_shape() {
        assert_kernels_are_plain(&filled(shape, || random.random_range(-60..=60)));
    }
}

#[test]
fn no_sum_overflows_with_the_greatest_weights() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for shape in every_shape() {
        for choices in [&[scale::LIMIT][..], &[scale::LIMIT, -scale::LIMIT]] {
            let mut parameters = filled(shape, || *choices.choose(&mut random).unwrap());
            assert_eq!(parameters.is_in_range(), shape.channels < 64);
            while !parameters.is_in_range() {
                for head in 0..HEAD_COUNT {
                    let head =
                        shape.head_mut(&mut parameters.numbers[shape.embeddings_len()..], head);
                    head.hidden_weights.iter_mut().for_each(|weight| *weight -= *weight / 64);
                }
            }
            assert_kernels_are_plain(&parameters);
        }
    }
}

#[test]
fn draws_discount_the_value_by_their_probability() {
    for logit in (-3000..3000).step_by(37) {
        let exact = 1000.0 / (1.0 + (f64::from(logit) / 256.0).exp());
        assert!((f64::from(kernels::discount_draws(1000, logit)) - exact).abs() < 17.0, "{logit}");
    }
}

#[test]
fn a_network_of_each_version_opens_and_means_the_same() {
    let game = crate::game::notation::parse_game(Rules::gomoku(Rule::Renju), "h8i9h9h10i8g8j7b2a1");
    let game = game.unwrap();
    for (sample, expected) in [(SAMPLE, (-70, 8280)), (SAMPLE_2, (62, 13853))] {
        let file = NetworkFile::decode(sample).unwrap();
        let (value, policies) = reference(&file.parameters, game.position(), 50);
        assert_eq!((value, policies.iter().sum::<i32>()), expected);
        assert_eq!(NetworkFile::decode(&file.encode()), Ok(file));
    }
    assert_eq!(NetworkFile::decode(SAMPLE_2).unwrap().encode(), SAMPLE_2);
}

#[test]
fn a_weight_that_could_overflow_or_an_unknown_shape_is_refused() {
    for weight in [scale::LIMIT + 1, i16::MIN] {
        let mut file = NetworkFile::decode(SAMPLE).unwrap();
        file.parameters.numbers[9] = weight;
        assert_eq!(NetworkFile::decode(&file.encode()), Err(WeightsError::OutOfRange));
    }
    for shape in [[33, 0, 32, 0, 0], [32, 0, 0, 1, 0], [32, 0, 32, 0, 8]] {
        let file = container::wrap(MAGIC, 2, shape.into_iter().chain([0; 8]));
        assert_eq!(NetworkFile::decode(&file), Err(WeightsError::Shape));
    }
}
