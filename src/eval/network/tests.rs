//! The kernels, on every instruction set, against plain arithmetic that cannot overflow.

use std::collections::HashMap;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::parameters::{BANK, MAX_BANKS};
use super::*;
use crate::eval::container;
use crate::eval::container::WeightsError;
use crate::eval::tables::features::FEATURE_COUNT;
use crate::game::{Cell, Position, Rule, Rules, notation};
use crate::threat::{LinePattern, PatternBoard};

const SAMPLES: [&[u8]; 3] = [
    include_bytes!("../../../tests/formats/network-1.bin"),
    include_bytes!("../../../tests/formats/network-2.bin"),
    include_bytes!("../../../tests/formats/network-3.bin"),
];

/// The network's value of `position` and its policy of each empty cell, if the pattern tables give
/// `table` for all of them.
fn reference(parameters: &Parameters, position: &Position, table: i32) -> (i32, Vec<i32>) {
    let (patterns, mover) = (PatternBoard::new(position), position.turn());
    let width = 2 * parameters.channels;
    let channels = |cell| -> Vec<i64> {
        let rows = patterns.of(cell).map(|pattern| {
            let sides = [pattern, pattern.swapped()].map(|it| parameters.embedding(it));
            [sides[mover], sides[!mover]].concat()
        });
        let sum = |at: usize| rows.iter().map(|row| i64::from(row[at])).sum::<i64>();
        (0..width).map(|at| sum(at).clamp(0, 512)).collect()
    };
    let (rules, table) = (position.rules(), i64::from(table));
    let inputs: HashMap<Cell, _> =
        position.empty_cells().map(|cell| (cell, channels(cell))).collect();
    let outputs = |cell: Cell| -> Vec<i64> {
        let offsets = (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right)));
        let around = Vec::from_iter(
            offsets.chain([(0, 0)]).filter_map(|offset| inputs.get(&rules.step(cell, offset, 1)?)),
        );
        let output = |at: usize| match at % parameters.channels < parameters.plain_channels() {
            true => inputs.get(&cell).map_or(0, |own| own[at]),
            false => 4 * (around.iter().map(|it| (it[at] + 4) / 8).sum::<i64>() - 64).clamp(0, 127),
        };
        (0..width).map(output).collect()
    };
    let all = Vec::from_iter(rules.cells().map(outputs));
    let cells = Vec::from_iter(position.empty_cells().map(outputs));
    let pooled = |at: usize| (all.iter().map(|cell| cell[at]).sum::<i64>() >> 3).min(4095);
    let inputs = (0..width).map(pooled).chain([(table * 256 / 200).clamp(-4095, 4095)]);
    let head = parameters.head(head_for(position.rules().rule(), mover));
    let hidden = dense(head.hidden_weights, head.hidden_biases, &Vec::from_iter(inputs), 0, 4095);

    let weights = dense(head.policy_weights, head.policy_biases, &hidden, -26_000, 26_000);
    let policy = |cell: &Vec<i64>| ((192 * table + (dot(cell, &weights) >> 9) * 46) >> 8) as i32;
    let value = (table * 3 / 4 + dot(&hidden, head.value) / 256 * 200 / 256) as i32;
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

fn filled(banks: usize, number: impl FnMut() -> i16) -> Parameters {
    let channels = banks * BANK + CONVOLVED;
    let mut numbers =
        Vec::from_iter(std::iter::repeat_with(number).take(Parameters::count(channels)));
    for pattern in LinePattern::all().filter(|pattern| !pattern.has_stones()) {
        let convolved = &mut numbers[pattern.index() * channels..][banks * BANK..channels];
        convolved.iter_mut().for_each(|number| *number = 0.min(*number));
    }
    Parameters { channels, numbers }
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
    assert_kernels_are_plain(&Parameters::built_in());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for banks in 1..=MAX_BANKS {
        assert_kernels_are_plain(&filled(banks, || random.random_range(-60..=60)));
    }
}

#[test]
fn no_sum_overflows_with_the_greatest_weights() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for banks in 1..=MAX_BANKS {
        for choices in [&[scale::LIMIT][..], &[scale::LIMIT, -scale::LIMIT]] {
            let mut parameters = filled(banks, || *choices.choose(&mut random).unwrap());
            assert_eq!(parameters.is_in_range(), banks == 1);
            let hidden_weights = parameters.head(0).hidden_weights.len();
            while !parameters.is_in_range() {
                let heads = &mut parameters.numbers[LinePattern::COUNT * parameters.channels..];
                for head in heads.chunks_mut(heads.len() / HEAD_COUNT) {
                    head[..hidden_weights].iter_mut().for_each(|weight| *weight -= *weight / 64);
                }
            }
            assert_kernels_are_plain(&parameters);
        }
    }
}

/// The value of one position, and the sum of its policies.
fn signature(parameters: &Parameters) -> (i32, i32) {
    let game = notation::parse_game(Rules::gomoku(Rule::Renju), "h8i9h9h10i8g8j7b2a1").unwrap();
    let (value, policies) = reference(parameters, game.position(), 50);
    (value, policies.iter().sum())
}

#[test]
fn a_network_of_each_version_opens_and_means_the_same() {
    for (sample, expected) in SAMPLES.into_iter().zip([(-70, 8280), (63, 13853), (63, 13853)]) {
        let parameters = Parameters::decode(sample).unwrap();
        assert_eq!(signature(&parameters), expected);
        assert_eq!(Parameters::decode(&parameters.encode()), Ok(parameters));
    }
    assert_eq!(Parameters::decode(SAMPLES[2]).unwrap().encode(), SAMPLES[2]);
}

/// A file of version 2 with arbitrary weights.
fn old_network(channels: usize, hidden: usize, flags: u8) -> Vec<u8> {
    let if_flag = |bit: u8, count: usize| if flags & bit == 0 { 0 } else { count };
    let head =
        (4 * channels + 3) * hidden + 2 * channels + if_flag(1, hidden) + if_flag(4, FEATURE_COUNT);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let patterns =
        LinePattern::all().flat_map(|it| vec![60 * i16::from(it.has_stones()); channels]);
    let numbers =
        patterns.chain(vec![60; HEAD_COUNT * head]).map(|max| random.random_range(-50..=max));
    let shape = [channels as u8, 0, hidden as u8, 0, flags].into_iter().chain([0; 8]);
    container::wrap(MAGIC, 2, shape.chain(numbers.flat_map(i16::to_le_bytes)))
}

/// The expected values were computed in each shape's original layout, ignoring any draw head.
#[test]
fn every_kind_of_shape_of_version_2_keeps_its_outputs() {
    for (channels, hidden, flags, expected) in [
        (32, 64, 0, (244, 9355)),
        (32, 32, 7, (104, 8170)),
        (48, 32, 1, (-34, 9061)),
        (48, 64, 6, (157, 8709)),
        (64, 32, 4, (-14, 10201)),
        (64, 64, 3, (126, 11711)),
    ] {
        let parameters = Parameters::decode(&old_network(channels, hidden, flags)).unwrap();
        assert_eq!(signature(&parameters), expected, "{channels} {hidden} {flags}");
    }
}

#[test]
fn a_weight_that_could_overflow_or_an_unknown_shape_is_refused() {
    for weight in [scale::LIMIT + 1, i16::MIN] {
        let mut parameters = Parameters::built_in();
        parameters.numbers[9] = weight;
        assert_eq!(Parameters::decode(&parameters.encode()), Err(WeightsError::OutOfRange));
    }
    for (version, shape) in [
        (2, [33, 0, 32, 0, 0]),
        (2, [32, 0, 0, 1, 0]),
        (2, [32, 0, 32, 0, 8]),
        (3, [64, 0, 0, 0, 0]),
    ] {
        let file = container::wrap(MAGIC, version, shape.into_iter().chain([0; 8]));
        assert_eq!(Parameters::decode(&file), Err(WeightsError::Shape));
    }
}
