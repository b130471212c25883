//! `Book`, the public handle. Each of its methods is one transaction on the store.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::entry::{BookValue, Entry, Finding, Opinion};
use super::error::{BookError, Result};
use super::export::Excerpt;
use super::import::{Added, Import};
use super::key::{Images, Key};
use super::lookup::{Knowledge, Stale, children, lookup};
use super::store::{Access, BookGame, BookTotals, Store, listed_game, load_game};
use crate::game::{Cell, Game, Position};
use crate::platform::threads::lock;
use crate::record::Record;

/// A file of analysis, comments and games by position, which several engines may use at once. A
/// position is found in any rotation or reflection, and by any move order. Each call is atomic, and
/// is on disk when it returns.
///
/// A clone is another handle to the same book. Opening a book needs the feature `book`.
///
/// ```
/// # #[cfg(feature = "book")] {
/// use inarow::{Book, BookValue, Engine, Limits, Rules};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("my.book");
/// let (book, mut engine) = (Book::open(path)?, Engine::new());
/// engine.set_book(Some(book.clone()));
/// engine.new_game(Rules::TIC_TAC_TOE);
/// engine.play(&["a1".parse()?, "a2".parse()?])?;
/// engine.analyze(&Limits::default(), &mut ())?;
///
/// let known = book.lookup(&"tictactoe ..x/..o/...".parse()?)?;
/// assert!(matches!(known.moves[0].value, Some(BookValue::Win(_))));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Book {
    store: Arc<Mutex<dyn Store>>,
    path: PathBuf,
}

impl Book {
    /// Opens the book at `path`, or creates it. Any other kind of file is refused and left
    /// unchanged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::connect(path.as_ref(), true)
    }

    /// Like [`open`](Self::open), but fails if there is no book at `path`.
    pub fn open_existing(path: impl AsRef<Path>) -> Result<Self> {
        Self::connect(path.as_ref(), false)
    }

    #[cfg(feature = "book")]
    fn connect(path: &Path, creates: bool) -> Result<Self> {
        let store = super::sqlite::Sqlite::open(path, creates)?;
        Ok(Self { store: Arc::new(Mutex::new(store)), path: path.to_owned() })
    }

    #[cfg(not(feature = "book"))]
    fn connect(path: &Path, _creates: bool) -> Result<Self> {
        Err(super::error::BookErrorKind::Unsupported.at(path))
    }

    /// The path that the book was opened with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Everything known about `position` and its moves.
    pub fn lookup(&self, position: &Position) -> Result<Knowledge> {
        self.transaction(Access::Read, |store| lookup(position, &|key| store.get(key)))
    }

    /// The games that reached `position`, in the order in which they were added.
    pub fn games(&self, position: &Position) -> Result<Vec<BookGame>> {
        self.transaction(Access::Read, |store| {
            let id = store.get(&Key::of(position))?.and_then(|entry| entry.id);
            let rows = id.map(|id| store.games_at(id)).transpose()?;
            Ok(rows.into_iter().flatten().map(listed_game).collect())
        })
    }

    /// The record of the game with this id.
    pub fn game(&self, id: u64) -> Result<Record> {
        self.transaction(Access::Read, |store| load_game(store, id))
    }

    /// Reads the whole file, and fails if it is damaged.
    pub fn check(&self) -> Result<()> {
        self.transaction(Access::Read, |store| store.check())
    }

    /// What the book holds, counted for each set of rules.
    pub fn totals(&self) -> Result<Vec<BookTotals>> {
        self.transaction(Access::Read, |store| store.totals())
    }

    /// Adds the games, variations, comments and labels of `records`.
    pub fn add<'a>(&self, records: impl IntoIterator<Item = &'a Record>) -> Result<Added> {
        self.import(|import| {
            records.into_iter().try_for_each(|it| import.record(it, true).map(drop))
        })
    }

    /// Replaces the comment on the position of `game`.
    pub fn set_comment(&self, game: &Game, text: &str) -> Result<()> {
        self.edit(game, |entry, _| entry.comment = text.to_owned())
    }

    /// Replaces the label on a cell of the position of `game`. Empty `text` removes the label.
    pub fn set_label(&self, game: &Game, cell: Cell, text: &str) -> Result<()> {
        if !game.rules().contains(cell) {
            return Err(BookError::other(&self.path, format!("{cell} is off the board")));
        }
        self.edit(game, |entry, images| {
            entry.labels.remove(&images.cell_in_key(cell));
            entry.edit_label(images.cell_in_key(cell), "", text);
        })
    }

    /// Deletes the search results for `position`: its value and the scores of its moves.
    pub fn forget(&self, position: &Position) -> Result<()> {
        self.transaction(Access::Write, |store| forget(store, position, false))
    }

    /// Like [`forget`](Self::forget), but also deletes the position's comment, labels, claim and
    /// list of games.
    pub fn forget_all(&self, position: &Position) -> Result<()> {
        self.transaction(Access::Write, |store| forget(store, position, true))
    }

    /// Stores the results of a search of `game`: `found` for the position, and values for
    /// individual `moves`.
    pub(crate) fn remember(
        &self,
        game: &Game,
        found: Option<Finding>,
        moves: &[(Cell, BookValue)],
    ) -> Result<()> {
        self.transaction(Access::Write, |store| {
            let (images, mut stale) = (Images::of(game.position()), Stale::default());
            add_line(store, game, &mut stale)?;
            if let Some(found) = found {
                let found = Finding { best: found.best.map(|it| images.cell_in_key(it)), ..found };
                update(store, images.key(), &mut stale, |it| found.merge_into(&mut it.search))?;
            }
            for &(cell, value) in moves {
                update(store, images.key_after(cell), &mut stale, |entry| {
                    Finding::new(value.after_move(), None).merge_into(&mut entry.parent_search)
                })?;
            }
            stale.back_up(store)
        })
    }

    /// Replaces the lines `old` of the comment with `new`, and keeps any others.
    pub fn edit_comment(&self, game: &Game, old: &str, new: &str) -> Result<()> {
        self.edit(game, |entry, _| entry.edit_comment(old, new))
    }

    /// As [`edit_comment`](Self::edit_comment), for a label.
    pub(crate) fn edit_label(&self, game: &Game, cell: Cell, old: &str, new: &str) -> Result<()> {
        self.edit(game, |entry, images| entry.edit_label(images.cell_in_key(cell), old, new))
    }

    pub(crate) fn edit_opinion(&self, game: &Game, edit: impl FnOnce(&mut Opinion)) -> Result<()> {
        self.edit(game, |entry, _| {
            let mut opinion = entry.opinion.unwrap_or(Opinion::UNDECIDED);
            edit(&mut opinion);
            entry.opinion = Some(opinion).filter(|&opinion| opinion != Opinion::UNDECIDED);
        })
    }

    /// Deletes each child of `position` that `picks` accepts, with all its descendants. With
    /// `looks_on`, the descendants of the other children are tested too.
    pub(crate) fn delete_after(
        &self,
        position: &Position,
        picks: impl Fn(&Entry) -> bool,
        looks_on: bool,
    ) -> Result<()> {
        self.transaction(Access::Write, |store| {
            let (mut seen, mut stale) = (HashSet::new(), Stale::default());
            let mut pending = vec![(position.clone(), false)];
            while let Some((position, is_deleted)) = pending.pop() {
                let images = Images::of(&position);
                for (cell, entry) in children(&position, &|key| store.get(key))? {
                    let (key, deletes) = (images.key_after(cell), is_deleted || picks(&entry));
                    if deletes {
                        delete(store, &key, &mut stale)?;
                    }
                    if (deletes || looks_on) && seen.insert((key.clone(), deletes)) {
                        pending.push((key.position(), deletes));
                    }
                }
            }
            stale.back_up(store)
        })
    }

    pub(crate) fn import(&self, work: impl FnOnce(&mut Import) -> Result<()>) -> Result<Added> {
        self.transaction(Access::Import, |store| {
            let mut import = Import::new(store);
            work(&mut import)?;
            import.finish()
        })
    }

    /// Copies this whole book into another book's `import`.
    pub(crate) fn copy_into(&self, import: &mut Import) -> Result<()> {
        self.transaction(Access::Read, |store| import.book(store))
    }

    /// The positions that contain all the stones of `root`. Without a root, the whole book.
    pub(crate) fn excerpt(&self, root: Option<&Position>) -> Result<Excerpt> {
        self.transaction(Access::Read, |store| Excerpt::read(store, root))
    }

    fn edit(&self, game: &Game, change: impl FnOnce(&mut Entry, &Images)) -> Result<()> {
        self.transaction(Access::Write, |store| {
            let (images, mut stale) = (Images::of(game.position()), Stale::default());
            add_line(store, game, &mut stale)?;
            update(store, images.key(), &mut stale, |entry| change(entry, &images))?;
            stale.back_up(store)
        })
    }

    fn transaction<T>(
        &self,
        access: Access,
        work: impl FnOnce(&dyn Store) -> Result<T>,
    ) -> Result<T> {
        let store = lock(&self.store);
        // A panic may have left a transaction open.
        store.roll_back();
        store.begin(access)?;
        let done = work(&*store).and_then(|result| store.commit().map(|()| result));
        store.roll_back();
        done
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Book").field(&self.path).finish()
    }
}

/// Changes the entry of `key`, creating it if necessary.
fn update(
    store: &dyn Store,
    key: Key,
    stale: &mut Stale,
    change: impl FnOnce(&mut Entry),
) -> Result<()> {
    let old = store.get(&key)?.unwrap_or_default();
    let mut new = old.clone();
    change(&mut new);
    if new.id.is_none() || new != old {
        store.put(&key, &new)?;
        stale.insert(key);
    }
    Ok(())
}

/// Creates an entry for each position of `game`, so that its last position can be reached from the
/// start.
fn add_line(store: &dyn Store, game: &Game, stale: &mut Stale) -> Result<()> {
    let mut game = game.clone();
    loop {
        update(store, Key::of(game.position()), stale, |_| {})?;
        if game.take_back().is_none() {
            return Ok(());
        }
    }
}

fn delete(store: &dyn Store, key: &Key, stale: &mut Stale) -> Result<()> {
    stale.insert_parents(key);
    store.get(key)?.and_then(|entry| entry.id).map_or(Ok(()), |id| store.delete(id))
}

fn forget(store: &dyn Store, position: &Position, is_all: bool) -> Result<()> {
    let (images, mut stale) = (Images::of(position), Stale::default());
    for (cell, _) in children(position, &|key| store.get(key))? {
        update(store, images.key_after(cell), &mut stale, |entry| entry.parent_search = None)?;
    }
    if is_all {
        delete(store, &images.key(), &mut stale)?;
    } else if store.get(&images.key())?.is_some() {
        update(store, images.key(), &mut stale, |it| (it.search, it.parent_search) = (None, None))?;
    }
    stale.back_up(store)
}
