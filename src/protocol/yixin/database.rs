//! The book as Yixin-Board's database. While there is none, its commands are read and get no reply.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nom::combinator::success;

use super::database_command::{self as command, FileCommand, Filter, ListCommand};
use super::database_replies::{self as replies, PREFIX};
use super::original::Original;
use crate::book::{Book, Opinion};
use crate::engine::Engine;
use crate::game::{Game, Rule, Rules};
use crate::protocol::axes::Axes;
use crate::protocol::host::Storage;
use crate::protocol::outbox::Outbox;
use crate::record::{RecordFormat, Selection};
use crate::storage::{self, AddOptions, ExportFormat};
use crate::text::escaped;
use crate::text::words::{integer, split_name};

/// The tag of a move that is marked as the best.
const BEST: i8 = b'!' as i8;

pub struct Database {
    book: Option<Book>,
    /// The Yixin database that the book stands in for, and that a save writes.
    original: Option<Original>,
    storage: Storage,
    is_on: bool,
    is_read_only: bool,
    /// The option `remember`, which holds while the database is not read-only.
    remembers: bool,
}

impl Database {
    pub fn new(engine: &Engine, storage: Storage) -> Self {
        let (book, remembers) = (engine.book().cloned(), engine.remembers());
        Self { book, original: None, storage, is_on: true, is_read_only: false, remembers }
    }

    pub fn switch(&mut self, is_on: bool, engine: &mut Engine) {
        self.is_on = is_on;
        engine.set_book(self.book().cloned());
    }

    pub fn protect(&mut self, is_read_only: bool, engine: &mut Engine) {
        self.is_read_only = is_read_only;
        engine.set_remember(self.remembers && !is_read_only);
    }

    /// Carries out the command whose whole `text` this is, and returns its replies.
    pub fn run(
        &self,
        command: ListCommand,
        text: Result<String>,
        engine: &Engine,
        axes: Axes,
    ) -> Result<Vec<String>> {
        let Some(book) = self.book() else { return Ok(Vec::new()) };
        ensure!(command.is_query() || !self.is_read_only, "the database is read-only");
        let (text, rules) = (text?, rules(engine));
        let text = split_name(&text).1;
        let game = || command::with_game(success(()), text, rules, axes).map(|((), game)| game);
        match command {
            ListCommand::QueryMoves { with_text } => {
                let known = book.lookup(game()?.position())?;
                let text = with_text.then(|| replies::text(&known));
                return Ok(replies::moves(&known, axes).into_iter().chain(text).collect());
            }
            ListCommand::QueryOne => {
                return Ok(vec![replies::one(&book.lookup(game()?.position())?)]);
            }
            ListCommand::QueryText => {
                return Ok(vec![replies::text(&book.lookup(game()?.position())?)]);
            }
            ListCommand::EditOpinion => {
                let (numbers, game) =
                    command::with_game((integer, integer, integer, integer), text, rules, axes)?;
                edit_opinion(book, &game, numbers.into())?;
                return Ok(vec![replies::one(&book.lookup(game.position())?)]);
            }
            ListCommand::EditText => {
                let (comment, game) = command::with_game(command::comment, text, rules, axes)?;
                book.set_comment(&game, &comment)?;
            }
            ListCommand::EditLabel => {
                let ((cell, label), game) = command::with_game(command::label, text, rules, axes)?;
                book.set_label(&game, axes.read(cell, rules)?, label)?;
            }
            ListCommand::MarkBest(is_best) => {
                // A result says more than the mark, and stays.
                let (old, new) = if is_best { (-1, BEST) } else { (BEST, -1) };
                book.edit_opinion(&game()?, |it| {
                    it.tag = if it.tag == old { new } else { it.tag }
                })?;
            }
            ListCommand::DeleteOne => book.forget_all(game()?.position())?,
            ListCommand::DeleteAll => {
                let (filter, game) = command::with_game(Filter::parse, text, rules, axes)?;
                book.delete_after(
                    game.position(),
                    |it| filter.picks(it.verdict()),
                    filter.is_recursive,
                )?;
            }
        }
        Ok(Vec::new())
    }

    /// `line` is the path, in quotes or not.
    pub fn run_on_file(
        &mut self,
        command: FileCommand,
        line: &str,
        engine: &mut Engine,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let path = Path::new(line.trim().trim_matches('"'));
        if self.book.is_none() && command != FileCommand::Open {
            return Ok(());
        }
        ensure!(self.storage == Storage::Disk, "no file can be reached from here");
        ensure!(!path.as_os_str().is_empty(), "the line after the command must be a path");
        let (empty, game) = (Game::new(rules(engine)), engine.game().ok());
        let (format, root) = match command {
            FileCommand::Open => {
                return with_dialog("LOAD", path, outbox, || self.open(path, engine));
            }
            FileCommand::Add => {
                ensure!(!self.is_read_only, "the database is read-only");
                return with_dialog("LOAD", path, outbox, || {
                    add(self.open_book()?, path, empty.rules())
                });
            }
            FileCommand::Split => (ExportFormat::Database, game),
            FileCommand::ToLibrary => (ExportFormat::Tree(RecordFormat::RenLib), game),
            FileCommand::ToLines { is_whole } => (ExportFormat::Lines, game.filter(|_| !is_whole)),
        };
        with_dialog("SAVE", path, outbox, || {
            Ok(self.open_book()?.export_as(path, format, root.or(Some(&empty)))?.notes)
        })
    }

    /// A book is always saved. Only a Yixin database that it stands in for is written now.
    pub fn save(&mut self, outbox: &mut Outbox) -> Result<()> {
        match (&self.book, &mut self.original) {
            (Some(book), Some(original)) if !self.is_read_only => {
                let path = original.path().to_owned();
                with_dialog("SAVE", &path, outbox, || original.write_from(book))
            }
            (Some(book), _) => with_dialog("SAVE", book.path(), outbox, || Ok(Vec::new())),
            (None, _) => Ok(()),
        }
    }

    pub fn check(&self, outbox: &mut Outbox) -> Result<()> {
        if let Some(book) = &self.book {
            book.check()?;
            outbox.send("MESSAGE The book is sound.");
        }
        Ok(())
    }

    /// The book, unless the front end has switched it off.
    fn book(&self) -> Option<&Book> {
        self.book.as_ref().filter(|_| self.is_on)
    }

    fn open_book(&self) -> Result<&Book> {
        self.book.as_ref().context("no book is open")
    }

    /// A Yixin database is read into a book beside it, which keeps all that the format cannot.
    fn open(&mut self, path: &Path, engine: &mut Engine) -> Result<Vec<String>> {
        let (mut name, is_database) = (path.as_os_str().to_owned(), storage::is_database(path));
        name.push(if is_database { ".book" } else { "" });
        let book = Book::open(name)?;
        let mut original = is_database.then(|| Original::new(path));
        let notes = original.as_mut().map(|original| original.read_into(&book)).transpose()?;
        (self.book, self.original) = (Some(book), original);
        self.switch(self.is_on, engine);
        Ok(notes.unwrap_or_default())
    }
}

/// The front end asks even before its first `START`.
fn rules(engine: &Engine) -> Rules {
    engine.game().map_or(Rules::gomoku(Rule::Freestyle), Game::rules)
}

/// Returns the notes on the file.
fn add(book: &Book, path: &Path, rules: Rules) -> Result<Vec<String>> {
    let selection = Selection { default_rules: Some(rules), ..Selection::default() };
    Ok(book.add_files(&[path], AddOptions { selection, ..AddOptions::default() })?.notes)
}

/// Has the front end show a waiting dialog during `work`, and then its notes. The dialog closes after an error too.
fn with_dialog(
    verb: &str,
    path: &Path,
    outbox: &mut Outbox,
    work: impl FnOnce() -> Result<Vec<String>>,
) -> Result<()> {
    outbox.send(format_args!("{PREFIX} {verb} START {}", escaped(&path.to_string_lossy())));
    let notes = work();
    outbox.send(format_args!("{PREFIX} {verb} DONE"));
    notes?.iter().for_each(|note| outbox.send(format_args!("MESSAGE Note: {}", escaped(note))));
    Ok(())
}

/// The bits of `mask` say which of the other three numbers are set.
fn edit_opinion(book: &Book, game: &Game, [mask, tag, value, depth]: [i128; 4]) -> Result<()> {
    fn field<T: TryFrom<i128>>(is_set: bool, number: i128, name: &str) -> Result<Option<T>> {
        is_set
            .then(|| number.try_into().ok().with_context(|| format!("the {name} is out of range")))
            .transpose()
    }
    let tag = field::<i8>(mask & 1 != 0, tag, "tag")?;
    let value = field::<i16>(mask & 2 != 0, value, "value")?;
    let depth = field::<i16>(mask & 4 != 0, depth, "depth")?;
    ensure!(
        depth.is_none_or(|it| it.unsigned_abs() <= Opinion::MAX_DEPTH as u16),
        "the depth is out of range"
    );
    // A new value keeps the depth that is shown, or our own estimate would hide it.
    let shown = book.lookup(game.position())?.entry.and_then(|entry| entry.verdict());
    let depth = depth.or(value.and(shown).map(|shown| shown.depth));
    Ok(book.edit_opinion(game, |opinion| {
        opinion.tag = tag.map_or(opinion.tag, |tag| if tag == 0 { -1 } else { tag });
        opinion.value = value.unwrap_or(opinion.value);
        opinion.depth = depth.unwrap_or(opinion.depth);
        opinion.bound = Opinion::EXACT;
    })?)
}
