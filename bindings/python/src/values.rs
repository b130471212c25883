//! The crate's types as plain tuples, from which the Python code builds its dataclasses.

use inarow::{Action, Cell, Color, Move, MoveError, Position, RecordFormat, Score};

use crate::errors::{Result, refusal};

/// A row and a column.
pub type Pair = (usize, usize);
/// `None` is a pass.
pub type PlainMove = Option<Pair>;
/// An action's kind, its cells, and any other argument.
pub type PlainAction = (String, Vec<Pair>, Option<String>);
pub type PlainScore = (&'static str, i64);

pub fn pair(cell: Cell) -> Pair {
    (cell.row(), cell.col())
}

pub fn pairs(cells: &[Cell]) -> Vec<Pair> {
    cells.iter().copied().map(pair).collect()
}

pub fn cell((row, col): Pair) -> Result<Cell> {
    Ok(Cell::new(row, col).ok_or(MoveError::OffBoard)?)
}

pub fn cells(pairs: Vec<Pair>) -> Result<Vec<Cell>> {
    pairs.into_iter().map(cell).collect()
}

pub fn plain_move(played: Move) -> PlainMove {
    played.cell().map(pair)
}

/// The moves of a line of `stones` from `root`, with the passes that renju forces.
pub fn line(root: &Position, stones: &[Cell]) -> Vec<PlainMove> {
    root.with_passes(stones).into_iter().map(plain_move).collect()
}

pub fn plain_action(action: &Action) -> PlainAction {
    let (cells, argument) = match action {
        Action::Choose(color) => (Vec::new(), Some(color.to_string())),
        Action::Declare(count) => (Vec::new(), Some(count.to_string())),
        Action::Offer(cells) => (pairs(cells), None),
        _ => (Vec::from_iter(action.stone().map(pair)), None),
    };
    (action.kind().to_string(), cells, argument)
}

pub fn plain_score(score: Score) -> PlainScore {
    match score {
        Score::Cp(centipawns) => ("cp", centipawns.into()),
        Score::Win(plies) => ("win", plies.into()),
        Score::Loss(plies) => ("loss", plies.into()),
    }
}

pub fn color(name: &str) -> Result<Color> {
    name.parse().map_err(|cause| refusal("syntax", cause))
}

/// The format with this extension. With `chess`, a move string has row 1 at the bottom.
pub fn format(extension: &str, chess: bool) -> Result<RecordFormat> {
    match RecordFormat::from_extension(extension.trim_start_matches('.')) {
        Some(RecordFormat::MoveString) if chess => Ok(RecordFormat::ChessMoveString),
        format => format.ok_or_else(|| {
            refusal(
                "syntax",
                format_args!("'{extension}' is not a known format, such as sgf or pgn"),
            )
        }),
    }
}

pub fn names(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
