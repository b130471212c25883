//! The commands on the game's record: its file, its names and its notes.

use std::path::Path;

use super::error::Error;

use super::reply::{Reply, Value, bare, field};
use super::session::NativeSession;
use crate::game::{Color, Game, notation};
use crate::record::{Record, Selection};
use crate::storage::{self, FileError};

impl NativeSession {
    pub(super) fn load(&mut self, path: &Path, selection: Selection) -> Result<Reply, Error> {
        let default_rules = self.engine.game().ok().map(Game::rules);
        let selection = Selection {
            default_rules,
            rows_from_bottom: self.style.coords.counts_from_bottom(),
            ..selection
        };
        let Record { game, names, tree, has_next } = match &self.files {
            None => storage::load_record(path, selection)?,
            Some(host) => {
                let bytes = host.read_file(&path.to_string_lossy());
                storage::decode_record(
                    path,
                    &bytes.ok_or_else(|| FileError::new(path, "no such file has been given"))?,
                    selection,
                )?
            }
        };
        self.engine.start_game(game);
        let reply = self.begin(names, tree);
        self.has_more_games = has_next;
        Ok(reply)
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<Reply, Error> {
        let game = self.engine.game()?.clone();
        // The tree may be large, so it is lent and not copied.
        let record = Record {
            names: self.names.clone(),
            tree: std::mem::take(&mut self.tree),
            ..Record::new(game)
        };
        let saved = match &self.files {
            None => storage::save_record(path, &record, self.style.coords),
            Some(host) => storage::encode_record(path, &record, self.style.coords).map(
                |(bytes, omissions)| {
                    host.write_file(&path.to_string_lossy(), bytes);
                    omissions
                },
            ),
        };
        self.tree = record.tree;
        let omissions = Some(saved?).filter(|omissions| !omissions.is_empty());
        Ok(Reply::default()
            .with_some("omitted", omissions.map(|all| Value::list(all.iter().map(Value::text)))))
    }

    pub(super) fn comment(&mut self, text: Option<&str>) -> Result<Reply, Error> {
        self.engine.game()?;
        text.into_iter().for_each(|text| self.tree.set_comment(text));
        Ok(Reply::default()
            .with_some("comment", text.is_none().then(|| Value::text(self.tree.comment()))))
    }

    /// All that a front end needs, besides `status`, to show the game and to make it again.
    pub(super) fn record(&self) -> Result<Reply, Error> {
        let (game, coords) = (self.engine.game()?, self.style.coords);
        let start = Some(game.start()).filter(|&start| start != Game::new(game.rules()).start());
        let name = |color: Color| self.names[color].as_ref().map(Value::text);
        let labels = self.tree.labels().filter(|&(cell, _)| game.rules().contains(cell));
        let labels = labels.map(|(cell, text)| {
            Value::object([bare("cell", cell), bare("text", Value::Text(text))])
        });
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
                self.tree
                    .redo(game, usize::MAX)
                    .iter()
                    .map(|action| Value::Text(action.command(coords))),
            )
            .with_each(field, "label", labels)
            .with_some("line", (!line.is_empty()).then(|| Value::list(line)))
            .with_some("more", self.has_more_games.then_some(Value::Flag)))
    }
}
