//! The review of one recorded game, as text.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::engine::Engine;
use crate::game::Color;
use crate::protocol::Style;
use crate::protocol::native::replies;
use crate::protocol::native::reply::{Reply, Value, bare};
use crate::record::{Note, Record};
use crate::review::MoveReview;
use crate::search::Limits;
use crate::text::escaped;
use crate::tools::jobs::progress_bar;
use crate::tools::output::write_reply;

const MORE_GAMES: &str = "the file holds more games; --number N picks one";

/// The review of one game.
pub struct Report {
    pub(super) path: PathBuf,
    pub(super) record: Record,
    pub(super) move_reviews: Vec<MoveReview>,
}

impl Report {
    pub fn new(path: &Path, record: Record, engine: &mut Engine, limits: &Limits) -> Result<Self> {
        let move_count = record.game.moves().len();
        engine.new_game(record.game.rules());
        engine.set_game(record.game.clone());
        let progress = progress_bar(move_count).with_message(escaped(&path.to_string_lossy()));
        progress.tick();
        let move_reviews = engine.review(limits, &mut |_: &MoveReview| progress.inc(1))?;
        progress.finish_and_clear();
        Ok(Self { path: path.to_owned(), record, move_reviews })
    }

    pub fn print(&self, style: Style, out: &mut impl Write) -> io::Result<()> {
        let Record { game, names, has_next, notes, .. } = &self.record;
        let name = |color: Color| names[color].as_ref().map(Value::text);
        let more = Value::Flag.written(format_args!("note {MORE_GAMES}"));
        let reply = Reply::default()
            .with("file", Value::text(self.path.display()))
            .with("game", replies::rules(game.rules()).written(game.rules()))
            .with_some("black", name(Color::Black))
            .with_some("white", name(Color::White))
            .and(replies::review(&self.move_reviews, style))
            .with("result", replies::result(game))
            .and(replies::notes(notes));
        write_reply(
            if *has_next { reply.with_line([bare("more", more)]) } else { reply },
            style.on(game.rules()),
            out,
        )
    }

    /// The record, with the review written into it.
    pub fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        record.annotate(&self.move_reviews);
        record
    }

    /// The board's result, or else the stated one.
    pub(super) fn result(&self) -> String {
        let Record { game, result, tree, .. } = &self.record;
        match (game.outcome(), result) {
            (Some(outcome), _) => outcome.to_string(),
            (None, Some(stated)) if tree.is_at_end() => stated.to_string(),
            (None, _) => "ongoing".to_owned(),
        }
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let more = self.record.has_next.then(|| MORE_GAMES.to_owned());
        self.record.notes.iter().map(Note::to_string).chain(more)
    }
}
