//! The look-up tables of shapes and shape codes for one k and rule.

use super::line::{HalfLines, LineWord};
use super::shape::{CodeTable, Shape, code_table};
use crate::game::{Color, Rule, Rules};

/// The *reach* is how far along a line a stone can change a shape. With a longer reach than this,
/// the table would take too long to build, so lines are classified on the fly.
const MAX_TABLE_REACH: usize = 6;
/// A shorter reach is rounded up to this, so that it needs no update loop of its own.
const MIN_TABLE_REACH: usize = 4;

/// The shapes of both sides along one line: black's in the low 16 bits and white's in the high.
/// Each is repeated four times, so that a mask can select it for any direction without a shift.
pub(super) type ShapePair = u32;

/// Everything about shapes and codes that depends only on k and the rule.
pub struct ShapeTables {
    rule: Rule,
    k: usize,
    reach: usize,
    shapes: Option<ShapeLookup>,
    free_codes: Box<CodeTable>,
    /// Black's codes in renju.
    restricted_codes: Option<Box<CodeTable>>,
}

impl ShapeTables {
    pub fn new(rules: Rules) -> Self {
        let (rule, k) = (rules.rule(), rules.k());
        let reach = reach_of(rules);
        let mut shape_tables = Self {
            rule,
            k,
            reach,
            shapes: None,
            free_codes: code_table(false),
            restricted_codes: rule.restricts(Color::Black).then(|| code_table(true)),
        };
        if Self::are_tabulated(rules) {
            shape_tables.shapes = Some(ShapeLookup::new(reach, |word| shape_tables.classify(word)));
        }
        shape_tables
    }

    /// Whether `rules` has a shape table, which is several times faster than classifying on the
    /// fly.
    pub fn are_tabulated(rules: Rules) -> bool {
        reach_of(rules) <= MAX_TABLE_REACH
    }

    /// Whether these tables are valid for `rules`.
    pub fn serves(&self, rules: Rules) -> bool {
        (self.rule, self.k) == (rules.rule(), rules.k())
    }

    pub(super) fn reach(&self) -> usize {
        self.reach
    }

    /// Whether enemy stones at both ends can keep a line of k from winning, as in caro.
    pub(super) fn ends_can_be_blocked(&self) -> bool {
        !self.rule.wins(self.k, Color::Black, self.k, true)
    }

    pub(super) fn shape_lookup(&self) -> Option<&ShapeLookup> {
        self.shapes.as_ref()
    }

    pub(super) fn shapes(&self, word: LineWord) -> ShapePair {
        match &self.shapes {
            Some(table) => table.look_up(word.window(self.reach), self.reach),
            None => self.classify(word),
        }
    }

    pub(super) fn shape(&self, word: LineWord, color: Color) -> Shape {
        Shape::from_bits(self.shapes(word) >> (16 * color as u32))
    }

    pub(super) fn code_tables(&self) -> [&CodeTable; 2] {
        [self.restricted_codes.as_ref().unwrap_or(&self.free_codes), &self.free_codes]
    }

    fn classify(&self, word: LineWord) -> ShapePair {
        let [black, white] =
            Color::BOTH.map(|color| Shape::classify(self.rule, self.k, color, word));
        (black as u32 | (white as u32) << 16) * 0x1111
    }
}

/// The reach is k - 1, or k if the cell beyond the end of a line can decide whether it wins.
fn reach_of(rules: Rules) -> usize {
    let (rule, k) = (rules.rule(), rules.k());
    let ends_matter =
        !rule.wins(k, Color::Black, k + 1, false) || !rule.wins(k, Color::Black, k, true);
    (k - 1 + usize::from(ends_matter)).max(MIN_TABLE_REACH)
}

const HALF_COUNT: usize = 1 << (2 * MAX_TABLE_REACH);

/// Shapes, indexed by the classes of the two half-lines, which keeps the table small enough for the
/// cache.
pub(super) struct ShapeLookup {
    /// For each half-line before the centre, the start of its row in `pairs`.
    rows: Box<[u32; HALF_COUNT]>,
    /// For each half-line after the centre, its column.
    columns: Box<[u16; HALF_COUNT]>,
    pairs: Vec<ShapePair>,
}

impl ShapeLookup {
    fn new(reach: usize, classify: impl Fn(LineWord) -> ShapePair) -> Self {
        let half_lines = HalfLines::new(reach);
        let classes = half_lines.classes();
        let (mut rows, mut columns) = (Box::new([0; HALF_COUNT]), Box::new([0; HALF_COUNT]));
        for half in 0..1 << (2 * reach) {
            let class = half_lines.class_of(half);
            rows[half_lines.mirror(half)] = (class * classes.len()) as u32;
            columns[half] = class as u16;
        }
        let mut pairs = vec![0; classes.len().pow(2)];
        for (row, &before) in classes.iter().enumerate() {
            for (column, &after) in classes.iter().enumerate().take(row + 1) {
                let pair = classify(half_lines.join(before, after));
                pairs[row * classes.len() + column] = pair;
                pairs[column * classes.len() + row] = pair;
            }
        }
        Self { rows, columns, pairs }
    }

    /// The shapes of the cell at place `reach` in `window`.
    #[inline(always)]
    pub fn look_up(&self, window: u64, reach: usize) -> ShapePair {
        let half = |bits: u64| bits as usize % (1 << (2 * reach)) % HALF_COUNT;
        let row = self.rows[half(window)];
        let column = self.columns[half(window >> (2 * reach + 2))];
        self.pairs[row as usize + usize::from(column)]
    }
}
