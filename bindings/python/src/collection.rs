//! Files of many games.

use std::path::PathBuf;

use inarow::files::{self, Origin};
use inarow::{Record, Selection};
use pyo3::prelude::*;

use crate::errors::{Result, lock, refusal};
use crate::tree::Tree;
use crate::values::names;

/// How to read a file.
#[derive(FromPyObject)]
pub struct Reading {
    rule: Option<String>,
    number: Option<usize>,
    moves: Option<usize>,
    chess: bool,
    encoding: Option<String>,
}

impl Reading {
    pub fn selection(&self) -> Result<Selection> {
        let mut selection = Selection::default();
        selection.rule = self.rule.as_deref().map(str::parse).transpose()?;
        let encoding = self.encoding.as_deref().map(str::parse).transpose();
        selection.encoding = encoding.map_err(|cause| refusal("bad-option", cause))?;
        (selection.game, selection.moves, selection.rows_from_bottom) =
            (self.number, self.moves, self.chess);
        Ok(selection)
    }
}

/// The native half of `Collection`.
#[pyclass(frozen, module = "inarow._native")]
pub struct File(Origin);

#[pymethods]
impl File {
    /// Reads `path`, unless its `contents` are given.
    #[new]
    fn new(py: Python, path: PathBuf, contents: Option<&[u8]>, reading: Reading) -> Result<Self> {
        let selection = reading.selection()?;
        let open = || match contents {
            Some(bytes) => Origin::decode(&path, bytes, selection),
            None => Origin::open(&path, selection),
        };
        Ok(Self(py.detach(open)?))
    }

    fn __len__(&self) -> usize {
        self.0.game_count()
    }

    /// The game with this number, from 1.
    fn game(&self, number: usize) -> Result<Tree> {
        let (record, origin) = self.0.read(number)?;
        Ok(Tree::loaded(record, Some(origin)))
    }
}

/// Writes a file of these games, and returns what its format leaves out.
#[pyfunction]
pub fn write(path: PathBuf, trees: Vec<PyRef<Tree>>, chess: bool) -> Result<Vec<String>> {
    let record = |tree: &PyRef<Tree>| lock(&tree.0)?.record().cloned();
    let records = trees.iter().map(record).collect::<Result<Vec<Record>>>()?;
    Ok(names(files::save_records(&path, &records, chess)?))
}
