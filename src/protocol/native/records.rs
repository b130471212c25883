//! The commands on the game's record: its file, its names and its notes.

use std::path::Path;

use super::error::Error;
use super::replies;
use super::reply::{Reply, Value, bare, field};
use super::session::NativeSession;
use crate::engine;
use crate::game::notation::coords::WrittenCell;
use crate::game::{Color, Game, notation};
use crate::record::{Note, Record, Selection};
use crate::storage::{self, FileError, Origin, Saved};

/// The most games that one `games` lists.
const MAX_ENTRIES: usize = 100;

impl NativeSession {
    fn open(&self, path: &Path, selection: Selection) -> Result<Origin, FileError> {
        let selection =
            Selection { rows_from_bottom: self.style.coords.counts_from_bottom(), ..selection };
        let selection = self.record.as_ref().map_or(selection, |current| selection.after(current));
        let Some(host) = &self.files else { return Origin::open(path, selection) };
        let bytes = host.read_file(&path.to_string_lossy());
        let bytes = bytes.ok_or_else(|| FileError::new(path, "no such file has been given"))?;
        Origin::decode(path, &bytes, selection)
    }

    /// The file's games from that of `selection` on, whose players or facts hold `text`.
    pub(super) fn list_games(
        &self,
        path: &Path,
        selection: Selection,
        text: &str,
    ) -> Result<Reply, Error> {
        let (origin, text) = (self.open(path, selection)?, text.to_lowercase());
        let numbers = selection.game.unwrap_or(1)..=origin.game_count();
        let mut entries = numbers.filter_map(|number| entry(&origin, number, &text));
        Ok(Reply::default()
            .with("games", origin.game_count())
            .with_each(field, "entry", entries.by_ref().take(MAX_ENTRIES))
            .with_some("more", entries.next().map(|_| Value::Flag)))
    }

    pub(super) fn load(&mut self, path: &Path, selection: Selection) -> Result<Reply, Error> {
        let (record, origin) = self.open(path, selection)?.read(selection.game.unwrap_or(1))?;
        let others = (record.has_next && selection.game.is_none()).then(|| {
            format!("this is the first of {} games; 'number N' picks another", origin.game_count())
        });
        let reply =
            replies::notes(others.into_iter().chain(record.notes.iter().map(Note::to_string)));
        self.engine.start_game(record.game.clone());
        self.begin(record, Some(origin));
        Ok(reply)
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<Reply, Error> {
        let record = self.record.as_ref().ok_or(engine::Error::NoGame)?;
        let from_bottom = self.style.coords.counts_from_bottom();
        let Some(host) = &self.files else {
            return Ok(replies::omissions(storage::save_record(
                path,
                record,
                from_bottom,
                self.origin.as_mut(),
            )?));
        };
        let in_place = match self.origin.as_ref().filter(|origin| origin.path() == path) {
            Some(origin) => origin.replace(record)?,
            None => None,
        };
        let Saved { bytes, omissions } =
            in_place.map_or_else(|| storage::encode_record(path, record, from_bottom), Ok)?;
        host.write_file(&path.to_string_lossy(), bytes);
        Ok(replies::omissions(omissions))
    }

    pub(super) fn comment(&mut self, text: Option<&str>) -> Result<Reply, Error> {
        if let Some((book, text)) = self.engine.book_to_write().zip(text) {
            book.edit_comment(self.engine.game()?, &self.record()?.comment(), text)?;
        }
        let record = self.record_mut()?;
        text.into_iter().for_each(|text| record.set_comment(text));
        Ok(Reply::default()
            .with_some("comment", text.is_none().then(|| Value::Text(record.comment()))))
    }

    pub(super) fn label(&mut self, cell: WrittenCell, text: &str) -> Result<Reply, Error> {
        let cell = self.locate(&[cell])?[0];
        if let Some(book) = self.engine.book_to_write() {
            let old = self.record()?.labels().into_iter().find(|&(other, _)| other == cell);
            book.edit_label(self.engine.game()?, cell, &old.unzip().1.unwrap_or_default(), text)?;
        }
        self.record_mut()?.set_label(cell, text);
        Ok(Reply::default())
    }

    pub(super) fn describe_tree(&self) -> Result<Reply, Error> {
        let nodes = self.record()?.outline().into_iter().map(|node| {
            let action = node.action.map(|action| Value::Text(action.command(self.style.coords)));
            let fields = [
                Some(bare("depth", node.depth)),
                node.has_comment.then(|| field("comment", Value::Flag)),
                node.has_more.then(|| field("more", Value::Flag)),
                action.map(|action| bare("action", action)),
            ];
            Value::object(fields.into_iter().flatten())
        });
        Ok(Reply::default().with_each(field, "node", nodes))
    }

    /// All that a front end needs, besides `status`, to show the game and to make it again.
    pub(super) fn describe_record(&self) -> Result<Reply, Error> {
        let (record, coords) = (self.record()?, self.style.coords);
        let Record { game, names, result, has_next, .. } = record;
        let start = Some(game.start()).filter(|&start| start != Game::new(game.rules()).start());
        let name = |color: Color| names[color].as_ref().map(Value::text);
        let labels = record.labels().into_iter().map(replies::label);
        let line = game.winning_line();
        Ok(Reply::default()
            .with("newgame", Value::Text(game.arguments()))
            .with_some(
                "setup",
                start.map(|start| {
                    Value::Text(format!("{} {}", notation::diagram(start), start.turn()))
                }),
            )
            .with_some("black", name(Color::Black))
            .with_some("white", name(Color::White))
            .with_each(
                field,
                "played",
                game.actions().map(|action| Value::Text(action.command(coords))),
            )
            .with_each(
                field,
                "next",
                record
                    .continuation(usize::MAX)
                    .iter()
                    .map(|action| Value::Text(action.command(coords))),
            )
            .with_each(field, "label", labels)
            .with_some("line", (!line.is_empty()).then(|| Value::list(line)))
            .with_some("stated", result.map(|result| Value::text(result.outcome)))
            .with_some("ending", result.and_then(|result| result.ending).map(Value::text))
            .with_some(
                "games",
                self.origin.as_ref().map(Origin::game_count).filter(|&count| count > 1),
            )
            .with_some("more", has_next.then_some(Value::Flag)))
    }
}

/// A game's line in `games`, unless its players and facts lack `wanted`, which is in lower case.
fn entry(origin: &Origin, number: usize, wanted: &str) -> Option<Value> {
    let (mut fields, mut texts) = (vec![bare("number", number)], Vec::new());
    match origin.read(number) {
        Ok((record, _)) => {
            let ahead = record.continuation(usize::MAX);
            let moves = record.game.actions().chain(ahead).filter_map(|action| action.played());
            let result = record.result.map(|result| result.outcome).or(record.game.outcome());
            fields.push(field("moves", moves.count()));
            fields.extend(result.map(|result| field("result", Value::text(result))));
            texts.extend(["black", "white"].into_iter().zip(record.names.clone()));
            texts.extend([("event", record.fact("EV")), ("date", record.fact("DT"))]);
        }
        Err(error) => texts.push(("unreadable", Some(error.into_cause()))),
    }
    let mut is_wanted = wanted.is_empty();
    for (key, text) in texts.into_iter().filter_map(|(key, text)| Some((key, text?))) {
        is_wanted |= text.to_lowercase().contains(wanted);
        fields.push(replies::quoted(key, text));
    }
    is_wanted.then(|| Value::object(fields))
}
