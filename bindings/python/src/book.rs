//! The book. Each call runs without the GIL, as it may wait for another program's write.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use inarow::{AddOptions, Added, BookError, BookValue, Claimed, Game, Record};
use pyo3::prelude::*;

use crate::errors::{Result, lock};
use crate::tree::{Reading, Tree};
use crate::values::{Pair, PlainScore, pair, plain_score};

/// The cell, the score, the nodes, the claim, the games, and their wins, draws and losses.
type PlainKnownMove = (Pair, Option<PlainScore>, Option<u64>, Option<PlainScore>, u32, [u32; 3]);
type PlainKnowledge = (Vec<PlainKnownMove>, String, Vec<(Pair, String)>);
/// The id, and then black, white, the event, the date and the result.
type PlainGame = (u64, [Option<String>; 5]);
type PlainAdded = (u64, u64, u64, Vec<String>);

/// The native half of `Book`.
#[pyclass(frozen, module = "inarow._native")]
pub struct Book {
    path: PathBuf,
    /// `None` from a `close` until the next call.
    open: Mutex<Option<inarow::Book>>,
}

impl Book {
    pub fn opened(&self) -> std::result::Result<inarow::Book, BookError> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let book = open.take().map_or_else(|| inarow::Book::open_existing(&self.path), Ok)?;
        Ok(open.insert(book).clone())
    }

    fn call<T: Send>(
        &self,
        py: Python,
        call: impl FnOnce(inarow::Book) -> std::result::Result<T, BookError> + Send,
    ) -> Result<T> {
        Ok(py.detach(|| call(self.opened()?))?)
    }
}

#[pymethods]
impl Book {
    #[new]
    fn new(py: Python, path: PathBuf) -> Result<Self> {
        let book = py.detach(|| inarow::Book::open(&path))?;
        Ok(Self { path, open: Mutex::new(Some(book)) })
    }

    fn close(&self) {
        *self.open.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    fn lookup(&self, py: Python, tree: PyRef<Tree>) -> Result<PlainKnowledge> {
        let game = game_of(&tree)?;
        let known = self.call(py, |book| book.lookup(game.position()))?;
        let moves = known.moves.iter().map(|known| {
            let score = known.value.map(|value| plain_score(value.score()));
            let (nodes, claim) = (known.value.and_then(BookValue::nodes), known.claimed.map(claim));
            let results = known.tally.results(game.position().turn());
            (pair(known.cell), score, nodes, claim, known.tally.games, results)
        });
        let labels = known.labels.into_iter().map(|(cell, text)| (pair(cell), text));
        Ok((moves.collect(), known.comment, labels.collect()))
    }

    fn games(&self, py: Python, tree: PyRef<Tree>) -> Result<Vec<PlainGame>> {
        let game = game_of(&tree)?;
        let games = self.call(py, |book| book.games(game.position()))?.into_iter().map(|game| {
            let ([black, white], result) = (game.names, game.result.map(|it| it.to_string()));
            (game.id, [black, white, game.event, game.date, result])
        });
        Ok(games.collect())
    }

    fn game(&self, py: Python, id: u64) -> Result<Tree> {
        Ok(Tree::loaded(self.call(py, |book| book.game(id))?, None))
    }

    fn forget(&self, py: Python, tree: PyRef<Tree>, is_all: bool) -> Result<()> {
        let forget = if is_all { inarow::Book::forget_all } else { inarow::Book::forget };
        let game = game_of(&tree)?;
        self.call(py, |book| forget(&book, game.position()))
    }

    /// Replaces the comment that `tree` currently has with `text`.
    fn edit_comment(&self, py: Python, tree: PyRef<Tree>, text: &str) -> Result<()> {
        let (game, old) = (game_of(&tree)?, lock(&tree.0)?.record()?.comment());
        self.call(py, |book| book.edit_comment(&game, &old, text))
    }

    fn add_games(&self, py: Python, trees: Vec<PyRef<Tree>>) -> Result<PlainAdded> {
        let record = |tree: &PyRef<Tree>| lock(&tree.0)?.record().cloned();
        let records = trees.iter().map(record).collect::<Result<Vec<Record>>>()?;
        self.call(py, |book| book.add(&records)).map(plain_added)
    }

    fn add(
        &self,
        py: Python,
        paths: Vec<PathBuf>,
        reading: Reading,
        skips_bad_games: bool,
    ) -> Result<PlainAdded> {
        let mut options = AddOptions::default();
        (options.selection, options.skips_bad_games) = (reading.selection()?, skips_bad_games);
        self.call(py, |book| book.add_files(&paths, options)).map(plain_added)
    }

    /// Returns notes on what the export leaves out.
    fn export(&self, py: Python, path: PathBuf, root: Option<PyRef<Tree>>) -> Result<Vec<String>> {
        let root = root.as_deref().map(game_of).transpose()?;
        Ok(self.call(py, |book| book.export(path, root.as_ref()))?.notes)
    }

    fn info(&self, py: Python) -> Result<Vec<(String, [u64; 6])>> {
        let totals = self.call(py, |book| book.check().and_then(|()| book.totals()))?;
        let counts = totals.iter().map(|it| {
            (
                it.rules.to_string(),
                [it.positions, it.proofs, it.estimates, it.claims, it.comments, it.games],
            )
        });
        Ok(counts.collect())
    }
}

fn game_of(tree: &Tree) -> Result<Game> {
    lock(&tree.0)?.game().cloned()
}

fn claim(claimed: Claimed) -> PlainScore {
    match claimed {
        Claimed::Win => ("win", 0),
        Claimed::Loss => ("loss", 0),
        Claimed::Draw => ("draw", 0),
        Claimed::Cp(centipawns) => ("cp", centipawns.into()),
    }
}

fn plain_added(added: Added) -> PlainAdded {
    (added.games, added.duplicates, added.positions, added.notes)
}
