//! The review of one recorded game, as text.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::engine::Engine;
use crate::game::Color;
use crate::game::notation::coords::Coords;
use crate::protocol::native;
use crate::record::Record;
use crate::review::MoveReview;
use crate::search::Limits;
use crate::text::escaped;
use crate::tools::jobs::progress_bar;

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

    pub fn print(&self, coords: Coords, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "file {}", escaped(&self.path.to_string_lossy()))?;
        writeln!(out, "game {}", self.record.game.rules())?;
        for color in Color::BOTH {
            if let Some(name) = &self.record.names[color] {
                writeln!(out, "{color} {}", escaped(name))?;
            }
        }
        for move_review in &self.move_reviews {
            writeln!(out, "{}", native::move_review(move_review, coords))?;
        }
        writeln!(out, "result {}", self.result())?;
        if self.record.has_next {
            writeln!(out, "note the file holds more games; --number N picks one")?;
        }
        Ok(())
    }

    pub(super) fn result(&self) -> String {
        self.record.game.outcome().map_or("ongoing".to_owned(), |outcome| outcome.to_string())
    }
}
