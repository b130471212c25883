//! The trainer against finite differences, and against the engine's integer kernels.

use std::path::Path;

use indicatif::ProgressBar;

use super::backprop::{Activations, DRAW_WEIGHT, POLICY_WEIGHT, Tensors};
use super::losses::Losses;
use super::optimiser::Optimiser;
use super::samples::Samples;
use super::*;
use crate::eval::network::{HEAD_COUNT, NetworkFile, NetworkShape};
use crate::eval::tables::features::VALUE_FEATURES;
use crate::eval::{Evaluator, POLICY_DOUBLING, VALUE_SCALE, WeightSource};
use crate::game::Position;
use crate::threat::{Board, ShapeTables};
use crate::tools::selfplay::{self, PlayedGame};
use crate::tools::train::games::read_games;
use crate::tools::train::targets;

const GAMES: &str = "tests/formats/learn-1/games/0001-1of1.games";

/// A plain one, one with a draw head, and the plain one with the built-in table corrections.
fn networks() -> [NetworkFile; 3] {
    let sample = |name| read_network(&Path::new("tests/formats").join(name)).unwrap();
    let (plain, built_in) = (sample("network-1.bin"), NetworkFile::built_in().parameters);
    let shape = NetworkShape { table_corrections: true, ..plain.parameters.shape };
    let mut parameters = plain.parameters.extended_to(shape).unwrap();
    for index in 0..HEAD_COUNT {
        let head = shape.head_mut(&mut parameters.numbers[shape.embeddings_len()..], index);
        head.corrections.copy_from_slice(built_in.head(index).corrections);
    }
    let corrected = NetworkFile { progress: plain.progress, parameters };
    [plain, sample("network-2.bin"), corrected]
}

fn games() -> Vec<PlayedGame> {
    let mut games = read_games(&["tests/formats/selfplay-1.games"]).unwrap();
    games.retain(|game| game.origin.rules.k() == 5);
    assert!(!games.is_empty());
    games
}

/// The weighted loss on all `samples`. Its gradient is added to `gradient`.
fn loss(weights: &Tensors, samples: &Samples, gradient: &mut Tensors) -> f64 {
    let (mut activations, mut losses) = (Activations::new(weights.shape), Losses::default());
    for sample in (0..samples.len()).map(|index| samples.get(index)) {
        activations.forward(weights, &sample);
        activations.loss(weights.shape, &sample, &mut losses);
        activations.backward(weights, &sample, gradient);
    }
    losses.value.sum
        + f64::from(POLICY_WEIGHT) * losses.policy.sum
        + f64::from(DRAW_WEIGHT) * losses.draw.sum
}

/// The embeddings, or one field of every head.
fn part(tensors: &mut Tensors, number: usize) -> Vec<&mut f32> {
    let shape = tensors.shape;
    if number == 0 {
        return tensors.embeddings.iter_mut().collect();
    }
    let heads = tensors.heads.chunks_mut(shape.head_len()).take(HEAD_COUNT);
    let fields = heads.filter_map(|head| {
        let head = shape.head_mut(head, 0);
        let (hidden, policy) =
            ([head.hidden_weights, head.hidden_biases], [head.policy_weights, head.policy_biases]);
        let (values, policies) =
            head.corrections.split_at_mut_checked(VALUE_FEATURES).unwrap_or_default();
        let fields =
            hidden.into_iter().chain(policy).chain([head.value, head.draw, values, policies]);
        fields.filter(|field| !field.is_empty()).nth(number - 1)
    });
    fields.flatten().collect()
}

#[test]
fn gradients_match_finite_differences() {
    const DELTA: f32 = 0.002;
    let mut samples = Samples::default();
    games().iter().for_each(|game| samples.add(game));
    for network in networks() {
        let mut weights = Optimiser::new(&network.parameters).weights().clone();
        // Quantised weights often add up to exactly 0, where the loss has a kink.
        weights.embeddings.iter_mut().for_each(|weight| *weight -= 0.0003);
        let mut gradient = Tensors::zeros(weights.shape);
        loss(&weights, &samples, &mut gradient);
        let NetworkShape { draw_head, table_corrections, .. } = weights.shape;
        for number in 0..6 + usize::from(draw_head) + 2 * usize::from(table_corrections) {
            // A step along the gradient tests all of a part's derivatives at once.
            let direction = Vec::from_iter(part(&mut gradient, number).into_iter().map(|it| *it));
            let norm = direction.iter().map(|it| it * it).sum::<f32>().sqrt();
            let loss_at = |delta: f32| {
                let mut moved = weights.clone();
                part(&mut moved, number)
                    .into_iter()
                    .zip(&direction)
                    .for_each(|(weight, it)| *weight += delta * it / norm);
                loss(&moved, &samples, &mut Tensors::zeros(weights.shape))
            };
            let measured = (loss_at(DELTA) - loss_at(-DELTA)) as f32 / (2.0 * DELTA);
            assert!((measured / norm - 1.0).abs() < 0.05, "part {number}: {measured} {norm}");
        }
    }
}

#[test]
fn the_engine_evaluates_as_the_trainer_does() {
    for NetworkFile { parameters, .. } in networks() {
        let (optimiser, source) = (Optimiser::new(&parameters), WeightSource::network(&parameters));
        for game in games() {
            let (rules, mut samples) = (game.origin.rules, Samples::default());
            samples.add(&game);
            let (shape_tables, weights) = (ShapeTables::new(rules), source.weights(rules));
            let mut board = Board::new(&shape_tables, &Position::new(rules));
            let (mut evaluator, mut index) = (Evaluator::new(&weights, &board), 0);
            let mut logits = Activations::new(parameters.shape);
            targets::replay(&game, &mut board, |board, target| {
                logits.forward(optimiser.weights(), &samples.get(index));
                index += 1;
                let draw_odds = if parameters.shape.draw_head { logits.draw.exp() } else { 0.0 };
                let (value, expected) = (
                    evaluator.value(board) as f32 / VALUE_SCALE as f32,
                    logits.value / (1.0 + draw_odds),
                );
                assert!((value - expected).abs() < 0.08, "{value} {expected}");
                if let Some(logit) = logits.policies.first() {
                    let policies =
                        evaluator.policies(board, board.recent_moves(), target.best.as_slice());
                    let policy = policies[0] as f32 / POLICY_DOUBLING as f32 * 2f32.ln();
                    assert!(
                        (policy - logit).abs() < 0.08 + 0.005 * logit.abs(),
                        "{policy} {logit}"
                    );
                }
            });
            assert_eq!(index, samples.len());
        }
    }
}

#[test]
fn batches_at_a_learning_rate_of_0_change_no_weight() {
    let [_, NetworkFile { parameters, .. }, _] = networks();
    let mut optimiser = Optimiser::new(&parameters);
    for mean in [0.25, 0.75] {
        optimiser.step(&vec![mean; parameters.shape.inputs()], 0.0);
    }
    assert!(optimiser.quantised() == parameters);
}

#[test]
fn even_of_two_games_one_is_held_out() {
    let folder = tempfile::tempdir().unwrap();
    let (file, bytes) = (folder.path().join("games"), std::fs::read(GAMES).unwrap());
    let mut records = Vec::new();
    selfplay::scan_file(&bytes[..], &file, |_, range| records.push(range)).unwrap();
    assert!(records.len() > 10);
    for pair in records.windows(2) {
        std::fs::write(&file, &bytes[pair[0].start as usize..pair[1].end as usize]).unwrap();
        let dataset = Dataset::open(std::slice::from_ref(&file), true).unwrap();
        assert!(!dataset.validation.is_empty() && dataset.game_count() == 2);
    }
}

#[test]
fn a_restored_trainer_goes_on_as_if_it_had_not_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let (file, state) = (folder.path().join("games"), folder.path().join("state"));
    std::fs::copy(GAMES, &file).unwrap();
    let dataset = Dataset::open(&[file], true).unwrap();
    let schedule = Schedule { epochs: 2, peak_learning_rate: 1.0 };
    let epoch = |trainer: &mut Trainer| {
        trainer.epoch(&dataset, &dataset.training, schedule, &ProgressBar::hidden()).unwrap();
        trainer.network()
    };
    let [_, start, _] = networks();
    let mut trainer = Trainer::new(&Start::From(start.parameters), &state, 2);
    let first = epoch(&mut trainer);
    let mut restored = Trainer::restore(&state, 2).unwrap().unwrap();
    let second = epoch(&mut trainer);
    assert!(second.parameters != first.parameters && epoch(&mut restored) == second);
}
