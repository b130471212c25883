//! From bytes to records.

use super::contents::{Record, Selection};
use super::error::{RecordError, RecordErrorKind};
use super::parsed::LazyGame;
use super::source::{self, Source};
use crate::game::{Color, Rule, Rules};

impl Record {
    /// Reads a file of any [`RecordFormat`](crate::RecordFormat), a PlayOK link, or the results of
    /// `inarow match`; the contents tell which. The file may be gzipped.
    pub fn from_bytes(bytes: &[u8], selection: Selection) -> Result<Self, RecordError> {
        with_source(bytes, |source| {
            let fail = |kind: RecordErrorKind| source.locate(kind.into(), false);
            let number = selection.game.unwrap_or(1);
            let index = number.checked_sub(1).ok_or_else(|| fail(RecordErrorKind::GameZero))?;
            let games = source.games(selection.game.is_some(), selection.rows_from_bottom);
            let mut games = games.map_err(|error| source.locate(error, false))?;
            let last_skipped = games.by_ref().take(index).zip(1..).last();
            match (games.next(), last_skipped) {
                (Some(game), _) => {
                    Ok(Self { has_next: games.next().is_some(), ..build(source, game, selection)? })
                }
                (None, None) => Err(fail(RecordErrorKind::NoSuchGame { number, count: 0 })),
                (None, Some((last, count))) => {
                    // Damage to a game may hide those after it.
                    last().map_err(|error| source.locate(error, false))?;
                    Err(fail(RecordErrorKind::NoSuchGame { number, count }))
                }
            }
        })
    }

    /// Calls `visit` with each game of a file, for as long as it returns `true`. Move strings are
    /// read as a game a line if they make no game together.
    pub(crate) fn each_from_bytes(
        bytes: &[u8],
        selection: Selection,
        mut visit: impl FnMut(Result<Self, RecordError>) -> bool,
    ) -> Result<(), RecordError> {
        with_source(bytes, |source| {
            let records = |by_line| {
                let games = source
                    .games(by_line, selection.rows_from_bottom)
                    .map_err(|error| source.locate(error, false))?;
                let mut games = games.peekable();
                Ok(std::iter::from_fn(move || {
                    let record = build(source, games.next()?, selection);
                    Some(record.map(|record| Self { has_next: games.peek().is_some(), ..record }))
                }))
            };
            let mut whole = records(false)?.peekable();
            match whole.peek() {
                None => {
                    return Err(source.locate(
                        RecordErrorKind::NoSuchGame { number: 1, count: 0 }.into(),
                        false,
                    ));
                }
                Some(Err(error)) if error.has_joined_lines => records(true)?.all(&mut visit),
                Some(_) => whole.all(&mut visit),
            };
            Ok(())
        })
    }
}

/// Whether a file that starts with these bytes is a record, playable or not.
pub fn is_record(start: &[u8]) -> bool {
    let source = Source::new(start);
    let first = source.games(false, false).ok().and_then(|mut games| games.next());
    source.is_marked()
        || first.is_some_and(|game| game().is_ok_and(|parsed| !parsed.moves.is_empty()))
}

fn with_source<T>(
    bytes: &[u8],
    read: impl FnOnce(&Source) -> Result<T, RecordError>,
) -> Result<T, RecordError> {
    let unpacked = source::unpack(bytes).map_err(|error| RecordError {
        kind: error.kind,
        line: None,
        playable_moves: None,
        has_joined_lines: false,
    })?;
    read(&Source::new(&unpacked))
}

fn build(source: &Source, game: LazyGame, selection: Selection) -> Result<Record, RecordError> {
    let mut parsed = game().map_err(|error| source.locate(error, false))?;
    let has_joined_lines = parsed.has_joined_lines;
    let locate = |error| source.locate(error, has_joined_lines);
    let default = selection.default_rules.unwrap_or(Rules::gomoku(Rule::Freestyle));
    let rules = parsed.rules(selection.rule, default).map_err(locate)?;
    parsed.orient(rules);
    let game = parsed.replay(rules, selection.moves).map_err(locate)?;
    // Names go by colour, and fewer moves may end before a swap.
    if selection.moves.is_some()
        && parsed
            .replay(rules, None)
            .is_ok_and(|whole| whole.seat_of(Color::Black) != game.seat_of(Color::Black))
    {
        parsed.names.reverse();
    }
    Ok(Record { tree: parsed.take_tree(&game), game, names: parsed.names, has_next: false })
}
