//! The board in ASCII.

use crate::game::notation::coords::Coords;
use crate::game::{Cell, Game, Position, Rules};

/// The symbols of the stones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stones {
    #[default]
    Classic,
    Xo,
}

impl Stones {
    pub const NAMED: [(&str, Self); 2] = [("classic", Self::Classic), ("xo", Self::Xo)];

    /// Black's, then white's.
    pub fn symbols(self) -> [char; 2] {
        match self {
            Self::Classic => ['*', '#'],
            Self::Xo => ['X', 'O'],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Lines between the cells.
    Grid,
    /// A dot for each empty cell, and one line of text a row.
    Compact,
}

/// The lines of the board, labels included.
pub fn board(position: &Position, layout: Layout, coords: Coords, stones: Stones) -> Vec<String> {
    let empty = if layout == Layout::Grid { ' ' } else { '.' };
    let symbol =
        |cell| position.stone(cell).map_or(empty, |color| stones.symbols()[color]).to_string();
    frame(position.rules(), layout, coords, symbol)
}

/// The line and column at which [`board`] draws `cell`.
#[cfg(feature = "cli")]
pub fn place(cell: Cell, rules: Rules, layout: Layout, coords: Coords) -> (usize, usize) {
    let margin = margin(rules, coords);
    let width = coords.column_label(rules.cols() - 1).len();
    match layout {
        Layout::Grid => (1 + 2 * cell.row(), margin + 2 + 4 * cell.col()),
        Layout::Compact => (1 + cell.row(), margin + width + (width + 1) * cell.col()),
    }
}

/// The width of the longest row label.
fn margin(rules: Rules, coords: Coords) -> usize {
    coords.row_label(0).len().max(coords.row_label(rules.rows() - 1).len())
}

/// Lays out a board. `symbol` draws each cell, and must be one column wide.
fn frame(
    rules: Rules,
    layout: Layout,
    coords: Coords,
    symbol: impl Fn(Cell) -> String,
) -> Vec<String> {
    let margin = margin(rules, coords);
    let line = |label: &str, body: String| format!("{label:>margin$} {body}").trim_end().to_owned();
    let labels = (0..rules.cols()).map(|col| coords.column_label(col));
    let width = coords.column_label(rules.cols() - 1).len();
    let header: Vec<String> = match layout {
        Layout::Grid => labels.map(|label| format!("{label:^3}")).collect(),
        Layout::Compact => labels.map(|label| format!("{label:>width$}")).collect(),
    };

    let mut lines = vec![line("", header.join(" "))];
    let cells: Vec<Cell> = rules.cells().collect();
    for (row, cells) in cells.chunks(rules.cols()).enumerate() {
        let padded = |before: &str, after: &str| -> Vec<String> {
            cells.iter().map(|&cell| format!("{before}{}{after}", symbol(cell))).collect()
        };
        if layout == Layout::Grid && row > 0 {
            lines.push(line("", vec!["---"; rules.cols()].join("|")));
        }
        let body = match layout {
            Layout::Grid => padded(" ", " ").join("|"),
            Layout::Compact => padded(&" ".repeat(width - 1), "").join(" "),
        };
        lines.push(line(&coords.row_label(row), body));
    }
    lines
}

/// The size, the rule, and the turn or the result.
pub fn caption(game: &Game, stones: Stones) -> String {
    let (rules, turn) = (game.rules(), game.position().turn());
    match game.outcome() {
        Some(outcome) => format!("{rules}: {outcome}"),
        None => format!("{rules}: {turn} ({}) to move", stones.symbols()[turn]),
    }
}

/// The output of `show`, with coordinates from 0. With `has_letters`, the stones are `X` and `O`.
pub fn show(game: &Game, is_compact: bool, has_letters: bool) -> String {
    let layout = if is_compact { Layout::Compact } else { Layout::Grid };
    let stones = if has_letters { Stones::Xo } else { Stones::Classic };
    let lines = board(game.position(), layout, Coords::Zero, stones);
    format!("{}\n{}", lines.join("\n"), caption(game, stones))
}
