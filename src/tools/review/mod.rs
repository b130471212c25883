//! `inarow review`: the verdicts on a recorded game, as text and as a page.

mod page;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::page::page;
use super::jobs::progress_bar;
use crate::engine::Engine;
use crate::game::Color;
use crate::protocol::coords::Coords;
use crate::protocol::native;
use crate::protocol::words::escaped;
use crate::record::Record;
use crate::review::{self, Verdict};
use crate::search::Limits;

pub struct Report {
    path: PathBuf,
    record: Record,
    verdicts: Vec<Verdict>,
}

impl Report {
    pub fn new(path: &Path, record: Record, engine: &mut Engine, limits: &Limits) -> Result<Self> {
        let move_count = record.game.moves().len();
        engine.new_game(record.game.rules());
        engine.set_game(record.game.clone());
        let progress = progress_bar(move_count).with_message(escaped(&path.to_string_lossy()));
        progress.tick();
        let mut verdicts = Vec::new();
        for index in 0..move_count {
            verdicts.extend(review::judge(engine, index, limits, &mut ())?);
            progress.inc(1);
        }
        progress.finish_and_clear();
        Ok(Self { path: path.to_owned(), record, verdicts })
    }

    pub fn print(&self, coords: Coords, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "file {}", escaped(&self.path.to_string_lossy()))?;
        writeln!(out, "game {}", self.record.game.rules())?;
        for color in Color::BOTH {
            if let Some(name) = &self.record.names[color] {
                writeln!(out, "{color} {}", escaped(name))?;
            }
        }
        for verdict in &self.verdicts {
            writeln!(out, "{}", native::verdict(verdict, coords))?;
        }
        writeln!(out, "result {}", self.result())?;
        if self.record.has_next {
            writeln!(out, "note the file holds more games; --number N picks one")?;
        }
        Ok(())
    }

    fn result(&self) -> String {
        self.record.game.outcome().map_or("ongoing".to_owned(), |outcome| outcome.to_string())
    }
}
