//! The rules alone, for quick playouts.

use inarow::{Cell, Color, Move, MoveError, Outcome};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::errors::{Result, refusal};

/// A game without an engine. An action is `row * cols + col`, and a player is 0 for black or 1 for white.
#[pyclass(module = "inarow")]
pub struct Game(pub inarow::Game);

#[pymethods]
impl Game {
    /// `game` gives the rules, like the arguments of `newgame`.
    #[new]
    #[pyo3(signature = (game = "gomoku"))]
    fn new(game: &str) -> Result<Self> {
        Ok(Self(inarow::Game::new(game.parse()?)))
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.rules().rows(), self.0.rules().cols())
    }

    fn current_player(&self) -> usize {
        self.0.position().turn() as usize
    }

    fn legal_actions(&self) -> Vec<usize> {
        self.0.legal_moves().into_iter().map(|cell| self.action(cell)).collect()
    }

    /// The stones played, oldest first.
    fn history(&self) -> Vec<usize> {
        self.0.moves().iter().map(|&cell| self.action(cell)).collect()
    }

    /// Places a stone. If black then has only fouls left, it passes and white is to move again.
    fn apply_action(&mut self, action: i64) -> Result<()> {
        let cols = self.0.rules().cols();
        let cell =
            usize::try_from(action).ok().and_then(|action| Cell::new(action / cols, action % cols));
        self.0.play(cell.ok_or(MoveError::OffBoard)?)?;
        Ok(if self.0.must_pass() { self.0.make(Move::Pass) } else { Ok(()) }?)
    }

    fn undo(&mut self) -> Result<()> {
        self.0
            .undo()
            .map(drop)
            .ok_or_else(|| refusal("nothing-to-undo", "no stone has been played"))
    }

    fn is_terminal(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// Black's reward and white's: 1 for a win, -1 for a loss, and otherwise 0.
    fn returns(&self) -> (i8, i8) {
        match self.0.outcome() {
            Some(Outcome::Win(winner)) => [(1, -1), (-1, 1)][winner],
            _ => (0, 0),
        }
    }

    /// A signed byte for each action: 1 for black's stone, -1 for white's, or 0.
    fn cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let byte = |cell| {
            self.0.position().stone(cell).map_or(0, |color: Color| [1, -1i8][color].cast_unsigned())
        };
        PyBytes::new(py, &Vec::from_iter(self.0.rules().cells().map(byte)))
    }

    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    /// A pickle holds the rules and the actions.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,), Vec<usize>) {
        let (rules, (rows, cols)) = (self.0.rules(), self.shape());
        (
            py.get_type::<Self>(),
            (format!("{rows} {cols} {} {}", rules.k(), rules.rule()),),
            self.history(),
        )
    }

    fn __setstate__(&mut self, actions: Vec<i64>) -> Result<()> {
        actions.into_iter().try_for_each(|action| self.apply_action(action))
    }

    fn __repr__(&self) -> String {
        format!("<Game {}>", self.0.position())
    }
}

impl Game {
    fn action(&self, cell: Cell) -> usize {
        cell.row() * self.0.rules().cols() + cell.col()
    }
}
