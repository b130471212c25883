//! Samples as the inputs and the targets of the networks in PyTorch.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::sample::Sample;
use super::tactics::{board_of, built_in_model};
use crate::engine::Rng;
use crate::eval::network::{self, Parameters, head_for, scale};
use crate::eval::tables::VALUE_QUANTIZATION;
use crate::eval::tables::features::{self, FEATURE_COUNT, MoveFeatures, Role, VALUE_FEATURES};
use crate::eval::{Evaluator, POLICY_DOUBLING, VALUE_SCALE, WeightSource};
use crate::game::{Cell, Color, Rules, Symmetry};
use crate::threat::{Board, LinePattern, PatternBoard, Shape, ShapeCode, all_shape_sets};
use crate::tools::train::targets::candidates;

/// Stands for 1.0 in a value or policy target.
const ONE: i16 = i16::MAX;
/// What the teacher sees of a cell: the mover's shape code, the opponent's, and the cell's kind.
pub const TEACHER_FIELDS: usize = 3;
/// The teacher's fields, then: four line patterns as the mover sees them, two value features, five
/// policy features, the tables' policy, and the cell's share of the policy target.
const CELL_FIELDS: usize = TEACHER_FIELDS + 13;
/// The head, the feature of the threats, the tables' value, and the value target or else -1.
const POSITION_FIELDS: usize = 4;
/// The kinds of cell: empty, candidate move, own stone and opponent's stone. The teacher has a
/// separate set for each head.
const KINDS: usize = 4;
const CANDIDATE: usize = 1;
/// The value feature whose correction stays 0. It stands for occupied cells and those far from
/// every stone, which must add nothing, or the value would depend on the board's size.
const NO_FEATURE: usize = features::cell(Role::Mover, 0);

/// The inputs and the targets of samples on one size of board, as rows of numbers.
pub struct Batch {
    /// By sample, row, column and field.
    pub cells: Vec<i16>,
    /// By sample and field.
    pub positions: Vec<i16>,
}

impl Batch {
    /// With a `seed`, each sample is turned to a random mirror image.
    pub fn new(samples: &[[u16; Sample::WORDS]], seed: Option<u64>) -> Result<Self> {
        ensure!(!samples.is_empty(), "a batch needs a sample");
        ensure!(samples.iter().all(|it| it[..2] == samples[0][..2]), "a batch has one board size");
        let row = Sample::decode(&samples[0])?.position.rules().cell_count() * CELL_FIELDS;
        let mut cells = vec![0; samples.len() * row];
        let fill = |(number, (words, cells)): (usize, (_, &mut [i16]))| {
            let mut sample = Sample::decode(words)?;
            if let Some(seed) = seed {
                let symmetries = Vec::from_iter(Symmetry::all(sample.position.rules()));
                sample = sample.image(Rng::for_job(seed, number as u64).pick(&symmetries));
            }
            Ok(describe(&sample, cells.as_chunks_mut().0))
        };
        let rows = samples.par_iter().zip(cells.par_chunks_mut(row));
        let positions: Vec<_> = rows.enumerate().map(fill).collect::<Result<_>>()?;
        Ok(Self { cells, positions: positions.into_flattened() })
    }
}

fn describe(sample: &Sample, cells: &mut [[i16; CELL_FIELDS]]) -> [i16; POSITION_FIELDS] {
    static SWAPPED: LazyLock<Vec<usize>> =
        LazyLock::new(|| LinePattern::all().map(|it| it.swapped().index()).collect());
    static IS_NEAR: LazyLock<Vec<bool>> =
        LazyLock::new(|| all_shape_sets().map(|shapes| shapes[0] >= Shape::Two).collect());

    let (board, lines) = (board_of(&sample.position), PatternBoard::new(&sample.position));
    let (rules, mover, moves) = (sample.position.rules(), board.turn(), candidates(&board));
    let table = built_in_model(rules).weights.tables.table(mover);
    let threats = features::threats_on(&board);
    let mut table_value = i32::from(table[threats]);
    describe_for_teacher(&board, &moves, cells);
    for (cell, fields) in rules.cells().zip(&mut *cells) {
        let (mut patterns, mut values) = ([LinePattern::COUNT; 4], [NO_FEATURE; 2]);
        if sample.position.is_empty(cell) {
            patterns = lines.of(cell).map(|it| [it.index(), SWAPPED[it.index()]][mover]);
            values = [(Role::Mover, mover), (Role::Opponent, !mover)].map(|(role, color)| {
                let code = board.codes(cell)[color].index();
                table_value += i32::from(table[features::cell(role, code)]);
                if IS_NEAR[code] { features::cell(role, code) } else { NO_FEATURE }
            });
        }
        fields[TEACHER_FIELDS..][..4].copy_from_slice(&patterns.map(|it| it as i16));
        fields[TEACHER_FIELDS + 4..][..2].copy_from_slice(&values.map(|it| it as i16));
    }

    let features = MoveFeatures::new(&board, sample.recent);
    for &cell in &moves {
        let (features, fields) = (features.of(cell), &mut cells[place(rules, cell)]);
        fields[TEACHER_FIELDS + 6..][..5].copy_from_slice(&features.map(|it| it as i16));
        fields[CELL_FIELDS - 2] = features.iter().map(|&feature| table[feature]).sum();
    }
    let policy = || sample.policy.iter().filter(|(cell, _)| moves.contains(cell));
    let total: f32 = policy().map(|(_, odds)| odds).sum();
    let fraction = |fraction: f32| (fraction * f32::from(ONE)) as i16;
    for &(cell, odds) in policy() {
        cells[place(rules, cell)][CELL_FIELDS - 1] = fraction(odds / total);
    }
    [
        head_for(rules.rule(), mover) as i16,
        threats as i16,
        (table_value / VALUE_QUANTIZATION) as i16,
        sample.value.map_or(-1, fraction),
    ]
}

/// Sets the first [`TEACHER_FIELDS`] of each cell.
pub fn describe_for_teacher<const N: usize>(board: &Board, moves: &[Cell], cells: &mut [[i16; N]]) {
    let (rules, mover) = (board.position().rules(), board.turn());
    let first_kind = KINDS * head_for(rules.rule(), mover);
    for (cell, fields) in rules.cells().zip(&mut *cells) {
        let kind = board.position().stone(cell).map_or(0, |owner| 2 + usize::from(owner != mover));
        let codes = board.codes(cell);
        let seen = [codes[mover].index(), codes[!mover].index(), first_kind + kind];
        fields[..TEACHER_FIELDS].copy_from_slice(&seen.map(|it| it as i16));
    }
    moves.iter().for_each(|&cell| cells[place(rules, cell)][2] += CANDIDATE as i16);
}

/// A cell's index in a row of a batch.
pub fn place(rules: Rules, cell: Cell) -> usize {
    cell.row() * rules.cols() + cell.col()
}

/// The engine's own outputs for each sample, to test PyTorch against: the value, and then each
/// cell's policy (0 unless the cell is a candidate move).
pub fn evaluate(network: &Parameters, samples: &[[u16; Sample::WORDS]]) -> Result<Vec<Vec<i32>>> {
    let source = WeightSource::network(network);
    let evaluate = |words| {
        let Sample { position, recent, .. } = Sample::decode(words)?;
        let (rules, board) = (position.rules(), board_of(&position));
        let (weights, moves) = (source.weights(rules), candidates(&board));
        let mut evaluator = Evaluator::new(&weights, &board);
        let mut numbers = vec![0; 1 + rules.cell_count()];
        numbers[0] = evaluator.value(&board);
        for (&cell, policy) in moves.iter().zip(evaluator.policies(&board, recent, &moves)) {
            numbers[1 + place(rules, cell)] = policy;
        }
        Ok(numbers)
    };
    samples.iter().map(evaluate).collect()
}

/// For each line pattern: its index with the colours swapped, whether it has a stone, and the
/// shapes that black and white would make.
pub fn line_patterns() -> Vec<[usize; 4]> {
    let describe = |pattern: LinePattern| {
        let [black, white] = Color::BOTH.map(|color| pattern.shape(color) as usize);
        [pattern.swapped().index(), pattern.has_stones().into(), black, white]
    };
    LinePattern::all().map(describe).collect()
}

/// For each shape code, how many of its four lines have each shape.
pub fn shape_counts() -> Vec<[usize; Shape::ALL.len()]> {
    let mut counts = vec![[0; Shape::ALL.len()]; ShapeCode::TABLE_LEN];
    for (counts, shapes) in counts.iter_mut().zip(all_shape_sets()) {
        shapes.into_iter().for_each(|shape| counts[shape as usize] += 1);
    }
    counts
}

/// The sizes and scales that PyTorch must share with the engine, by name.
pub fn constants() -> Vec<(&'static str, i32)> {
    let sizes = [
        ("SAMPLE_WORDS", Sample::WORDS),
        ("TEACHER_FIELDS", TEACHER_FIELDS),
        ("KINDS", KINDS),
        ("CANDIDATE", CANDIDATE),
        ("FEATURE_COUNT", FEATURE_COUNT),
        ("VALUE_FEATURES", VALUE_FEATURES),
        ("NO_FEATURE", NO_FEATURE),
        ("CONVOLVED", network::CONVOLVED),
        ("HIDDEN", network::HIDDEN),
        ("HEAD_COUNT", network::HEAD_COUNT),
    ];
    let scales = [
        ("ONE", ONE.into()),
        ("VALUE_SCALE", VALUE_SCALE),
        ("POLICY_DOUBLING", POLICY_DOUBLING),
        ("TABLE_QUARTERS", network::TABLE_QUARTERS),
        ("CHANNEL", scale::CHANNEL),
        ("UNIT", scale::UNIT),
        ("WEIGHT", scale::WEIGHT),
        ("CELLS_PER_INPUT", scale::CELLS_PER_INPUT),
        ("VALUE_CORRECTION", scale::VALUE_CORRECTION),
        ("POLICY_CORRECTION", scale::POLICY_CORRECTION),
        ("LIMIT", scale::LIMIT.into()),
    ];
    sizes.map(|(name, size)| (name, size as i32)).into_iter().chain(scales).collect()
}

const _: () = assert!(FEATURE_COUNT <= i16::MAX as usize);
