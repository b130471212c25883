//! The store as one SQLite file. Every statement is a constant, and all data is a bound parameter.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::types::Type;
use rusqlite::{Connection, Error, ErrorCode, OpenFlags, Params, Row, params};

use super::entry::{BookValue, Entry, Finding, Opinion, Tally};
use super::error::{BookError, BookErrorKind, Result};
use super::key::Key;
use super::store::{APPLICATION_ID, Access, BookTotals, GameRow, Scan, Store};
use crate::game::{CELL_COUNT, Cell, Color, Outcome, Rules};
use crate::platform::files;

const VERSION: i64 = 1;
/// How long a write waits for another writer, such as a large import.
const PATIENCE: Duration = Duration::from_secs(120);
/// SQLite's smallest page. Shorter files are refused, since SQLite would treat a one-byte file as
/// an empty database.
const MIN_BYTES: u64 = 512;

pub struct Sqlite {
    connection: Connection,
    path: PathBuf,
}

impl Sqlite {
    /// Writes nothing to a file that is neither empty nor a book of this version.
    pub fn open(path: &Path, creates: bool) -> Result<Self> {
        match files::ordinary_file(path).map(|file| file.len()) {
            Ok(1..MIN_BYTES) => return Err(BookErrorKind::NotABook.at(path)),
            Err(cause) if !creates || cause.kind() != ErrorKind::NotFound => {
                return Err(BookError::other(path, cause));
            }
            _ => {}
        }
        // SQLite interprets some relative paths as URIs or in-memory databases.
        let absolute = path::absolute(path).map_err(|cause| BookError::other(path, cause))?;
        let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
        let connection = Connection::open_with_flags(absolute, flags);
        let connection = connection.map_err(|error| explain(error, path))?;
        let store = Self { connection, path: path.to_owned() };
        store.run(|connection| {
            connection.busy_timeout(PATIENCE)?;
            // A book may come from an untrusted source, so it must not run triggers or views.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
            connection
                .execute_batch("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8000000")
        })?;
        if store.is_blank()? {
            if !creates {
                return Err(BookErrorKind::NotABook.at(path));
            }
            store.create()?;
        }
        // With a write-ahead log, readers never wait. Switching fails if the file is busy or
        // read-only; the book is still safe, and the next open tries again.
        let _ = store.connection.pragma_update(None, "journal_mode", "WAL");
        Ok(store)
    }

    /// Fails unless the file is blank or a book that we can read.
    fn is_blank(&self) -> Result<bool> {
        let sql = "SELECT *, (SELECT count(*) FROM sqlite_schema)
            FROM pragma_application_id, pragma_user_version";
        match self.rows(sql, [], |row| <(i32, i64, i64)>::try_from(row))?[..] {
            [(0, 0, 0)] => Ok(true),
            [(APPLICATION_ID, VERSION, _)] => Ok(false),
            [(APPLICATION_ID, version, _)] if version > VERSION => {
                Err(BookErrorKind::Newer(version).at(&self.path))
            }
            _ => Err(BookErrorKind::NotABook.at(&self.path)),
        }
    }

    fn create(&self) -> Result<()> {
        self.begin(Access::Write)?;
        // Another engine may have created the book in the meantime.
        if self.is_blank()? {
            self.run(|connection| {
                connection.execute_batch(include_str!("schema.sql"))?;
                connection.pragma_update(None, "application_id", APPLICATION_ID)?;
                connection.pragma_update(None, "user_version", VERSION)
            })?;
        }
        self.commit()
    }

    fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(error, &self.path))
    }

    /// Returns how many rows have changed.
    fn execute(&self, sql: &'static str, params: impl Params) -> Result<usize> {
        self.run(|connection| connection.prepare_cached(sql)?.execute(params))
    }

    fn rows<T>(
        &self,
        sql: &'static str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.run(|connection| connection.prepare_cached(sql)?.query_map(params, read)?.collect())
    }
}

impl Store for Sqlite {
    fn path(&self) -> &Path {
        &self.path
    }

    fn begin(&self, access: Access) -> Result<()> {
        // A negative size is in kibibytes.
        let sql = match access {
            Access::Read => "PRAGMA cache_size = -2000; BEGIN",
            Access::Write => "PRAGMA cache_size = -2000; BEGIN IMMEDIATE",
            Access::Import => "PRAGMA cache_size = -200000; BEGIN IMMEDIATE",
        };
        self.run(|connection| connection.execute_batch(sql))
    }

    fn commit(&self) -> Result<()> {
        self.execute("COMMIT", []).map(drop)
    }

    fn roll_back(&self) {
        if !self.connection.is_autocommit() {
            // Even if this fails, nothing has been committed.
            let _ = self.execute("ROLLBACK", []);
        }
    }

    fn check(&self) -> Result<()> {
        match self.rows("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))?.concat() {
            verdict if verdict == "ok" => Ok(()),
            flaw => {
                let flaw = flaw.lines().last().unwrap_or_default().to_owned();
                Err(BookErrorKind::Damaged(flaw).at(&self.path))
            }
        }
    }

    fn totals(&self) -> Result<Vec<BookTotals>> {
        let sql = "SELECT rules, count(*), count(*) FILTER (WHERE kind != 'cp'),
                count(*) FILTER (WHERE kind = 'cp'), count(claim_tag), count(coalesce(comment, labels)),
                (SELECT count(*) FROM games WHERE games.rules = positions.rules)
            FROM positions GROUP BY rules";
        self.rows(sql, [], |row| {
            let count = |index| row.get(index).map(i64::unsigned_abs);
            Ok(BookTotals {
                rules: parsed(row, 0)?,
                positions: count(1)?,
                proofs: count(2)?,
                estimates: count(3)?,
                claims: count(4)?,
                comments: count(5)?,
                games: count(6)?,
            })
        })
    }

    fn get(&self, key: &Key) -> Result<Option<Entry>> {
        let (sql, stones) = ("SELECT * FROM positions WHERE family = ? AND hash = ?", key.bytes());
        let found = self.rows(sql, (family(key), crc32fast::hash(&stones)), |row| {
            (read_key(row)? == *key).then(|| read_entry(row, key.rules)).transpose()
        });
        Ok(found?.into_iter().flatten().next())
    }

    fn put(&self, key: &Key, entry: &Entry) -> Result<i64> {
        let Entry { id, is_imported, search, parent_search, opinion, tally, comment, .. } = entry;
        let stones = key.bytes();
        let labels = entry.labels.iter().map(|(cell, text)| (cell.row(), cell.col(), text));
        let labels = (!entry.labels.is_empty())
            .then(|| serde_json::json!(Vec::from_iter(labels)).to_string());
        let [search, parent] = [search, parent_search].map(Option::as_ref);
        let [value, searched, inherited] =
            [entry.value, search.map(|it| it.value), parent.map(|it| it.value)].map(value_columns);
        let sql = "REPLACE INTO positions VALUES
            (?,?,?,?,?,?, ?,?,?,?, ?,?, ?,?,?,?, ?,?,?,?,?,?, ?,?,?,?,?, ?,?,?,?, ?)";
        #[rustfmt::skip]
        let columns = params![
            id, crc32fast::hash(&stones), key.rules.arguments(), key.turn.to_string(), stones, is_imported,
            tally.games, tally.wins[Color::Black], tally.draws, tally.wins[Color::White],
            Some(comment).filter(|text| !text.is_empty()), labels,
            value.0, value.1, value.2, value.3,
            searched.0, searched.1, searched.2, searched.3,
            search.map(|it| &it.release), search.and_then(|it| it.best).map(|cell| cell.index() as u32),
            inherited.0, inherited.1, inherited.2, inherited.3, parent.map(|it| &it.release),
            opinion.map(|it| it.tag), opinion.map(|it| it.value), opinion.map(|it| it.depth), opinion.map(|it| it.bound),
            family(key),
        ];
        self.execute(sql, columns).map(|_| self.connection.last_insert_rowid())
    }

    fn delete(&self, id: i64) -> Result<()> {
        self.execute("DELETE FROM visits WHERE position = ?", [id])?;
        self.execute("DELETE FROM positions WHERE id = ?", [id]).map(drop)
    }

    fn scan(&self, scan: Scan, visit: &mut dyn FnMut(Key, Entry) -> Result<()>) -> Result<()> {
        let sql = match scan {
            Scan::All => "SELECT * FROM positions",
            Scan::Proofs => "SELECT * FROM positions WHERE kind != 'cp'",
        };
        let read = |row: &Row| read_key(row).and_then(|key| Ok((read_entry(row, key.rules)?, key)));
        let explain = |error| explain(error, &self.path);
        let mut statement = self.connection.prepare(sql).map_err(explain)?;
        let mut rows = statement.query_map([], read).map_err(explain)?;
        rows.try_for_each(|row| row.map_err(explain).and_then(|(entry, key)| visit(key, entry)))
    }

    fn put_game(&self, id: Option<i64>, rules: Rules, game: &GameRow, sgf: &[u8]) -> Result<i64> {
        let GameRow { line, facts: [black, white, event, date, round], result } = game;
        let (hash, result) = (crc32fast::hash(line.as_bytes()), result.map(|it| it.to_string()));
        let columns = params![
            id,
            hash,
            rules.arguments(),
            line,
            black,
            white,
            event,
            date,
            round,
            result,
            sgf
        ];
        self.execute("REPLACE INTO games VALUES (?,?,?,?,?,?,?,?,?,?,?)", columns)?;
        Ok(self.connection.last_insert_rowid())
    }

    fn link(&self, position: i64, game: i64) -> Result<bool> {
        Ok(self.execute("INSERT OR IGNORE INTO visits VALUES (?, ?)", [position, game])? > 0)
    }

    fn games_with_line(&self, line: &str) -> Result<Vec<(i64, GameRow)>> {
        let sql = "SELECT id, line, black, white, event, date, round, result
            FROM games WHERE hash = ? AND line = ?";
        self.rows(sql, params![crc32fast::hash(line.as_bytes()), line], read_game)
    }

    fn games_at(&self, position: i64) -> Result<Vec<(i64, GameRow)>> {
        let sql = "SELECT id, line, black, white, event, date, round, result
            FROM visits JOIN games ON id = game WHERE position = ? ORDER BY game";
        self.rows(sql, [position], read_game)
    }

    fn game_ids(&self) -> Result<Vec<i64>> {
        self.rows("SELECT id FROM games ORDER BY id", [], |row| row.get(0))
    }

    fn sgf(&self, game: i64) -> Result<Option<Vec<u8>>> {
        Ok(self.rows("SELECT sgf FROM games WHERE id = ?", [game], |row| row.get(0))?.pop())
    }
}

/// The `family` column; see `schema.sql`. It depends only on distances from the centre, so it is
/// the same in every orientation.
fn family(key: &Key) -> i64 {
    let offset = |line: usize, count: usize| (2 * line + 1) as i64 - count as i64;
    let unmoved = key.stones().filter(|&(_, color)| color == key.turn);
    let square = |(cell, _): (Cell, _)| {
        offset(cell.row(), key.rules.rows()).pow(2) + offset(cell.col(), key.rules.cols()).pow(2)
    };
    unmoved.map(square).map(|square| square.pow(3)).sum()
}

fn explain(error: Error, path: &Path) -> BookError {
    let kind = match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => BookErrorKind::NotABook,
        Some(ErrorCode::DatabaseBusy) => BookErrorKind::Busy,
        Some(ErrorCode::ReadOnly) => BookErrorKind::ReadOnly,
        Some(ErrorCode::CannotOpen) => BookErrorKind::Other(
            "cannot open the book; check its folder and permissions".to_owned(),
        ),
        // Errors without a code come from a missing table or column, or from an invalid value.
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
            BookErrorKind::Damaged(error.to_string())
        }
        Some(_) => BookErrorKind::Other(error.to_string()),
    };
    kind.at(path)
}

fn invalid(column: usize) -> Error {
    Error::FromSqlConversionFailure(column, Type::Text, "the value is invalid".into())
}

fn parsed<T: FromStr>(row: &Row, column: usize) -> rusqlite::Result<T> {
    row.get::<_, String>(column)?.parse().map_err(|_| invalid(column))
}

fn read_key(row: &Row) -> rusqlite::Result<Key> {
    Key::from_bytes(parsed(row, 2)?, parsed(row, 3)?, &row.get::<_, Vec<u8>>(4)?)
        .ok_or_else(|| invalid(4))
}

fn read_entry(row: &Row, rules: Rules) -> rusqlite::Result<Entry> {
    let finding = |column, best| {
        let finding = |value| Ok(Finding { value, best, release: row.get(column + 4)? });
        read_value(row, column)?.map(finding).transpose() as rusqlite::Result<_>
    };
    let cell = |index: u16| {
        let cell = (usize::from(index) < CELL_COUNT).then(|| Cell::from_index(index.into()));
        cell.filter(|&cell| rules.contains(cell)).ok_or_else(|| invalid(21))
    };
    let labels = |json: String| -> Option<BTreeMap<_, _>> {
        let labels: Vec<(i64, i64, String)> = serde_json::from_str(&json).ok()?;
        labels.into_iter().map(|(row, col, text)| Some((rules.cell(row, col)?, text))).collect()
    };
    let labels = row.get::<_, Option<_>>(11)?.map(|json| labels(json).ok_or_else(|| invalid(11)));
    let opinion = |tag| {
        Ok::<_, Error>(Opinion {
            tag,
            value: row.get(28)?,
            depth: row.get(29)?,
            bound: row.get(30)?,
        })
    };
    Ok(Entry {
        id: row.get(0)?,
        is_imported: row.get(5)?,
        tally: Tally { games: row.get(6)?, wins: [row.get(7)?, row.get(9)?], draws: row.get(8)? },
        comment: row.get::<_, Option<_>>(10)?.unwrap_or_default(),
        labels: labels.transpose()?.unwrap_or_default(),
        value: read_value(row, 12)?,
        search: finding(16, row.get::<_, Option<_>>(21)?.map(cell).transpose()?)?,
        parent_search: finding(22, None)?,
        opinion: row.get::<_, Option<_>>(27)?.map(opinion).transpose()?,
    })
}

/// Reads a value from the four columns that start at `first`.
fn read_value(row: &Row, first: usize) -> rusqlite::Result<Option<BookValue>> {
    let Some(kind) = row.get::<_, Option<String>>(first)? else { return Ok(None) };
    Ok(Some(match kind.as_str() {
        "win" => BookValue::Win(row.get(first + 1)?),
        "loss" => BookValue::Loss(row.get(first + 1)?),
        "draw" => BookValue::Draw,
        "cp" => BookValue::Estimate {
            centipawns: row.get(first + 1)?,
            nodes: row.get::<_, i64>(first + 2)?.unsigned_abs(),
            depth: row.get(first + 3)?,
        },
        _ => return Err(invalid(first)),
    }))
}

/// The kind, the amount, the nodes and the depth.
fn value_columns(
    value: Option<BookValue>,
) -> (Option<&'static str>, Option<i64>, Option<i64>, Option<u32>) {
    match value {
        None => (None, None, None, None),
        Some(BookValue::Win(plies)) => (Some("win"), Some(plies.into()), None, None),
        Some(BookValue::Loss(plies)) => (Some("loss"), Some(plies.into()), None, None),
        Some(BookValue::Draw) => (Some("draw"), None, None, None),
        Some(BookValue::Estimate { centipawns, nodes, depth }) => {
            (Some("cp"), Some(centipawns.into()), Some(nodes as i64), Some(depth))
        }
    }
}

fn read_game(row: &Row) -> rusqlite::Result<(i64, GameRow)> {
    let outcomes = [Outcome::Win(Color::Black), Outcome::Win(Color::White), Outcome::Draw];
    let result = |text: String| {
        outcomes.into_iter().find(|outcome| outcome.to_string() == text).ok_or_else(|| invalid(7))
    };
    let game = GameRow {
        line: row.get(1)?,
        facts: [row.get(2)?, row.get(3)?, row.get(4)?, row.get(5)?, row.get(6)?],
        result: row.get::<_, Option<_>>(7)?.map(result).transpose()?,
    };
    Ok((row.get(0)?, game))
}
