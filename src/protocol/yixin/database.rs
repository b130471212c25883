//! The book in the role of Yixin-Board's database. Without a book, the database commands are read
//! and ignored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use nom::combinator::success;

use super::command::{self, FileCommand, Filter, ListCommand};
use crate::book::{Book, Claimed, Entry, Knowledge, Opinion};
use crate::engine::Engine;
use crate::game::{Game, Rule, Rules};
use crate::protocol::axes::Axes;
use crate::protocol::connection::Outbox;
use crate::protocol::host::Storage;
use crate::record::{RecordFormat, Selection};
use crate::search::Score;
use crate::storage::{self, AddOptions, ExportFormat};
use crate::text::escaped;
use crate::text::words::{integer, split_name};

/// The tag of a move that is marked as the best.
const BEST: i8 = b'!' as i8;

pub struct Database {
    book: Option<Book>,
    /// The Yixin database that the book was opened from, and that a save rewrites.
    original: Option<Original>,
    storage: Storage,
    is_on: bool,
    is_read_only: bool,
    /// The option `remember`, which is suspended while the database is read-only.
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

    /// Executes `command`, whose full text is `text`, and returns the reply lines.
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
                let text = with_text.then(|| comment_reply(&known));
                return Ok(moves_reply(&known, axes).into_iter().chain(text).collect());
            }
            ListCommand::QueryOne => {
                return Ok(vec![position_reply(&book.lookup(game()?.position())?)]);
            }
            ListCommand::QueryText => {
                return Ok(vec![comment_reply(&book.lookup(game()?.position())?)]);
            }
            ListCommand::EditOpinion => {
                let (numbers, game) =
                    command::with_game((integer, integer, integer, integer), text, rules, axes)?;
                edit_opinion(book, &game, numbers.into())?;
                return Ok(vec![position_reply(&book.lookup(game.position())?)]);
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
                // The mark shares its field with the result, and never overwrites one.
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
        ensure!(self.storage == Storage::Disk, "files are not available in this session");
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

    /// Rewrites the original Yixin database, if any. The book itself is saved with every change.
    pub fn save(&mut self, outbox: &mut Outbox) -> Result<()> {
        match (&self.book, &mut self.original) {
            (Some(book), Some(original)) if !self.is_read_only => {
                let path = original.path.to_owned();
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

    /// Opens a book. A Yixin database is imported into a book next to it, which can store more than
    /// Yixin's format.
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

/// Falls back to gomoku, because Yixin-Board sends queries even before its first `START`.
fn rules(engine: &Engine) -> Rules {
    engine.game().map_or(Rules::gomoku(Rule::Freestyle), Game::rules)
}

/// Adds a file to `book`, and returns the notes from reading it.
fn add(book: &Book, path: &Path, rules: Rules) -> Result<Vec<String>> {
    let selection = Selection { default_rules: Some(rules), ..Selection::default() };
    Ok(book.add_files(&[path], AddOptions { selection, ..AddOptions::default() })?.notes)
}

/// Shows Yixin-Board's waiting dialog during `work`, and then prints the notes. The dialog closes
/// after an error too.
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
    // A new value inherits the displayed depth; otherwise the engine's own estimate would hide it.
    let shown = book.lookup(game.position())?.entry.and_then(|entry| entry.verdict());
    let depth = depth.or(value.and(shown).map(|shown| shown.depth));
    Ok(book.edit_opinion(game, |opinion| {
        opinion.tag = tag.map_or(opinion.tag, |tag| if tag == 0 { -1 } else { tag });
        opinion.value = value.unwrap_or(opinion.value);
        opinion.depth = depth.unwrap_or(opinion.depth);
        opinion.bound = Opinion::EXACT;
    })?)
}

/// A Yixin database that was opened as a book. Saving it never loses data that the file held.
struct Original {
    path: PathBuf,
    /// The file's modification time at the last read or write.
    modified: Option<SystemTime>,
    /// Whether the file's encoding had to be guessed, so that its text may be garbled in the book.
    has_doubtful_text: bool,
}

impl Original {
    fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), modified: None, has_doubtful_text: false }
    }

    /// Adds the file to `book`, unless it is missing or unchanged. Returns the notes from reading
    /// it.
    fn read_into(&mut self, book: &Book) -> Result<Vec<String>> {
        let modified = self.modified_now();
        if modified.is_none() || modified == self.modified {
            return Ok(Vec::new());
        }
        let notes = book.add_files(&[&self.path], AddOptions::default())?.notes;
        (self.modified, self.has_doubtful_text) = (modified, !notes.is_empty());
        Ok(notes)
    }

    /// Rewrites the file from `book`, and returns notes on what the format cannot store.
    fn write_from(&mut self, book: &Book) -> Result<Vec<String>> {
        // Another program may have added to it.
        self.read_into(book)?;
        ensure!(
            !self.has_doubtful_text,
            "{} was not rewritten, because its text may have been misread; everything is saved in {}",
            self.path.display(),
            book.path().display()
        );
        let notes = book.export_as(&self.path, ExportFormat::Database, None)?.notes;
        self.modified = self.modified_now();
        Ok(notes)
    }

    fn modified_now(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|file| file.modified()).ok()
    }
}

const PREFIX: &str = "MESSAGE DATABASE";
/// Yixin-Board keeps this much of a label.
const LABEL_BYTES: usize = 6;
/// The largest number of steps that fits beside a letter in a cell.
const MAX_STEPS: i32 = 999;

/// A line for each known move and each label, between `REFRESH` and `DONE`.
fn moves_reply(known: &Knowledge, axes: Axes) -> Vec<String> {
    let mut cells =
        BTreeMap::from_iter(known.moves.iter().map(|it| (it.cell, (Some(&it.entry), ""))));
    known.labels.iter().for_each(|(cell, text)| cells.entry(*cell).or_default().1 = text);
    let lines = cells.into_iter().map(|(cell, (entry, label))| {
        let verdict = entry.and_then(Entry::verdict).unwrap_or(Opinion::UNDECIDED);
        let packed = match cell_text(verdict).as_bytes() {
            [] => -1,
            text => text.iter().fold(0, |packed, &byte| packed << 8 | i64::from(byte)),
        };
        let ((first, second), Opinion { value, depth, bound, .. }) = (axes.numbers(cell), verdict);
        let has_comment = u8::from(entry.is_some_and(|entry| !entry.comment.is_empty()));
        let fits = label.char_indices().take_while(|&(at, it)| at + it.len_utf8() <= LABEL_BYTES);
        let label = String::from_iter(fits.map(|(_, it)| if it.is_control() { ' ' } else { it }));
        format!("{first} {second} {packed} {value} {depth} {bound} {has_comment} {label}")
    });
    let lines = ["REFRESH".to_owned()].into_iter().chain(lines).chain(["DONE".to_owned()]);
    lines.map(|line| format!("{PREFIX} {}", line.trim_end())).collect()
}

fn position_reply(known: &Knowledge) -> String {
    let Some(entry) = &known.entry else { return format!("{PREFIX} ONE 0 0 0 0") };
    let verdict @ Opinion { tag, value, depth, bound } =
        entry.verdict().unwrap_or(Opinion::UNDECIDED);
    format!("{PREFIX} ONE {tag} {value} {depth} {bound} {}", cell_text(verdict))
        .trim_end()
        .to_owned()
}

/// The comment in quotes, on as many lines as it has.
fn comment_reply(known: &Knowledge) -> String {
    let text = known.comment.replace(|it: char| it.is_control() && it != '\n', " ");
    format!("{PREFIX} TEXT \"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Up to four characters to show on the move that leads to a position: its result and length, or
/// its win rate.
fn cell_text(verdict: Opinion) -> String {
    let steps = verdict.plies().map(|plies| (plies + 1).min(MAX_STEPS).to_string());
    match (verdict.claimed(), char::from(verdict.tag as u8)) {
        (Some(Claimed::Win), _) => format!("w{}", steps.as_deref().unwrap_or("*")),
        (Some(Claimed::Loss), _) => format!("l{}", steps.as_deref().unwrap_or("*")),
        (_, tag) if tag.is_ascii_graphic() => tag.to_string(),
        (Some(Claimed::Cp(centipawns)), _) => {
            format!("{:.0}%", (100.0 * Score::Cp(centipawns).winrate()).min(99.0))
        }
        _ => String::new(),
    }
}
