//! A game: a starting position, the legal moves played from it, and how it ended.

use std::fmt;

use super::cell::{Cell, Color};
use super::cell_set::CellSet;
use super::position::Position;
use super::renju::Foul;
use super::rules::Rules;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Outcome {
    /// This side made a winning line.
    Win(Color),
    /// The side to move has no legal move, or both sides have passed in a row.
    Draw,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(color) => write!(f, "{color} wins"),
            Self::Draw => f.write_str("draw"),
        }
    }
}

/// What a player does in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Places a stone.
    Stone(Cell),
    /// Leaves the board as it is.
    Pass,
}

impl Move {
    /// The cell of the stone, unless it is a pass.
    pub fn cell(self) -> Option<Cell> {
        match self {
            Self::Stone(cell) => Some(cell),
            Self::Pass => None,
        }
    }
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The game has ended.
    #[error("the game is over ({0})")]
    GameOver(Outcome),
    /// The cell is not on the board.
    #[error("the cell is off the board")]
    OffBoard,
    /// The cell holds a stone of this colour.
    #[error("the cell already holds a {0} stone")]
    Occupied(Color),
    /// Renju forbids the move.
    #[error("the move is forbidden to black ({0})")]
    Forbidden(Foul),
}

/// Why a game cannot start from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// Each side has a winning line.
    #[error("both sides have a winning line")]
    TwoWinners,
}

/// A game in progress, or ended. It accepts only legal moves.
///
/// ```
/// use inarow::{Cell, Color, Game, Outcome, Rules};
///
/// let mut game = Game::new(Rules::TIC_TAC_TOE);
/// for (row, col) in [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)] {
///     game.play(Cell::new(row, col).unwrap())?;
/// }
/// assert_eq!(game.outcome(), Some(Outcome::Win(Color::Black)));
/// # Ok::<(), inarow::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    history: Vec<Move>,
    /// The stones among `history`.
    moves: Vec<Cell>,
    position: Position,
    outcome: Option<Outcome>,
}

impl Game {
    /// A game on the empty board.
    pub fn new(rules: Rules) -> Self {
        Self::starting_at(Position::new(rules), None)
    }

    /// A game that starts from any stones. If one side has a winning line, it is already over.
    pub fn from_position(position: Position) -> Result<Self, SetupError> {
        let has_won = |color| {
            let mut stones = position.stones(color).iter();
            stones.any(|cell| position.wins_at(cell, color))
        };
        let outcome = match Color::BOTH.map(has_won) {
            [true, true] => return Err(SetupError::TwoWinners),
            [true, false] => Some(Outcome::Win(Color::Black)),
            [false, true] => Some(Outcome::Win(Color::White)),
            [false, false] => draw_if_stuck(&position),
        };
        Ok(Self::starting_at(position, outcome))
    }

    fn starting_at(start: Position, outcome: Option<Outcome>) -> Self {
        Self { position: start.clone(), start, history: Vec::new(), moves: Vec::new(), outcome }
    }

    /// The game being played.
    pub fn rules(&self) -> Rules {
        self.position.rules()
    }

    /// The position before the first of [`moves`](Self::moves).
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves played, oldest first, with any passes.
    pub fn history(&self) -> &[Move] {
        &self.history
    }

    /// The stones played, oldest first.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The last two moves, the latest first.
    pub(crate) fn recent_moves(&self) -> [Option<Cell>; 2] {
        let mut earlier = self.history.iter().rev().map(|played| played.cell());
        [earlier.next().flatten(), earlier.next().flatten()]
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The moves that [`play`](Self::play) accepts, in row-major order.
    pub fn legal_moves(&self) -> Vec<Cell> {
        match self.outcome {
            Some(_) => Vec::new(),
            None => self.position.playable_cells().collect(),
        }
    }

    /// The empty cells that renju forbids to the side to move, in row-major order.
    pub fn forbidden_moves(&self) -> Vec<Cell> {
        let is_forbidden = |&cell: &Cell| matches!(self.check(cell), Err(MoveError::Forbidden(_)));
        self.position.empty_cells().filter(is_forbidden).collect()
    }

    /// The stones of every winning line, in row-major order; none unless the game is won.
    pub fn winning_line(&self) -> Vec<Cell> {
        let Some(Outcome::Win(winner)) = self.outcome else {
            return Vec::new();
        };
        let stones = self.position.stones(winner).iter();
        let lines = stones.flat_map(|cell| self.position.winning_cells(cell, winner));
        lines.collect::<CellSet>().iter().collect()
    }

    /// Plays a move for the side to move.
    pub fn play(&mut self, cell: Cell) -> Result<(), MoveError> {
        self.check(cell)?;
        let mover = self.position.turn();
        self.position.make(cell);
        self.moves.push(cell);
        self.history.push(Move::Stone(cell));
        self.outcome = if self.position.wins_at(cell, mover) {
            Some(Outcome::Win(mover))
        } else {
            draw_if_stuck(&self.position)
        };
        Ok(())
    }

    /// Plays a stone or passes. Two passes in a row draw the game.
    pub fn make(&mut self, played: Move) -> Result<(), MoveError> {
        if let Move::Stone(cell) = played {
            return self.play(cell);
        }
        self.outcome.map_or(Ok(()), |outcome| Err(MoveError::GameOver(outcome)))?;
        self.position.set_turn(!self.position.turn());
        let is_second = self.history.last() == Some(&Move::Pass);
        self.outcome = if is_second { Some(Outcome::Draw) } else { draw_if_stuck(&self.position) };
        self.history.push(Move::Pass);
        Ok(())
    }

    /// Takes back the last stone or pass and returns it, or `None` if there is none.
    pub fn take_back(&mut self) -> Option<Move> {
        let played = self.history.pop()?;
        match played {
            Move::Stone(cell) => {
                self.position.unmake(cell);
                self.moves.pop();
            }
            Move::Pass => self.position.set_turn(!self.position.turn()),
        }
        self.outcome = None;
        Some(played)
    }

    /// Takes back the last stone, with any passes after it, and returns its cell, or `None` if no
    /// stone has been played.
    pub fn undo(&mut self) -> Option<Cell> {
        self.moves.last()?;
        std::iter::from_fn(|| self.take_back()).find_map(Move::cell)
    }

    /// Whether [`make`](Self::make) accepts the move.
    pub(crate) fn allows(&self, played: Move) -> bool {
        played.cell().map_or(self.outcome.is_none(), |cell| self.check(cell).is_ok())
    }

    fn check(&self, cell: Cell) -> Result<(), MoveError> {
        if let Some(outcome) = self.outcome {
            Err(MoveError::GameOver(outcome))
        } else if !self.rules().contains(cell) {
            Err(MoveError::OffBoard)
        } else if let Some(color) = self.position.stone(cell) {
            Err(MoveError::Occupied(color))
        } else if let Some(foul) = self.position.foul(cell) {
            Err(MoveError::Forbidden(foul))
        } else {
            Ok(())
        }
    }
}

fn draw_if_stuck(position: &Position) -> Option<Outcome> {
    let stuck = position.playable_cells().next().is_none();
    stuck.then_some(Outcome::Draw)
}
