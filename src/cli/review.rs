//! `inarow review`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser as Within;

use super::flags::{self, Options, SelectionFlags};
use crate::game::Game;
use crate::platform::AtomicFile;
use crate::record::{Omission, Record, RecordFormat, Selection};
use crate::search::Limits;
use crate::storage::{self, FileError, FileKind, Origin};
use crate::tools::output::{report_bad_file, stdout, warn};
use crate::tools::review;

#[derive(Args)]
#[command(
    mut_arg("game", |arg| arg.help("The game of a move string, as after `newgame` [default: gomoku]")),
    mut_args(flags::hiding(&["level", "seed", "stones", "variety", "strategy"])),
)]
pub struct Review {
    /// Records of any format that `load` reads
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write an HTML page with a board and a graph of the score
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Review every game, and write it to this .sgf or .lib with the review as comments and variations
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionFlags,

    /// The node limit per search; each move takes two searches [default: a few seconds per game]
    #[arg(long, value_name = "N", value_parser = Within::<u64>::from(1..))]
    nodes: Option<u64>,
    /// The depth of each search
    #[arg(long, value_name = "N", value_parser = Within::<u32>::from(1..=Limits::MAX_DEPTH.into()))]
    depth: Option<u32>,
    /// The time limit per search, such as 1.5s; a bare number is milliseconds
    #[arg(long, value_name = "TIME", value_parser = flags::milliseconds)]
    movetime: Option<Duration>,
    #[command(flatten)]
    options: Options,
}

impl Review {
    /// An unreadable file makes the run fail, but the other files are reviewed first.
    pub fn run(self) -> Result<ExitCode> {
        // Catches `--html *.sgf`, where the page's name was forgotten.
        let would_replace_a_game =
            self.html.as_deref().is_some_and(|path| storage::record_format(path, false).is_ok());
        ensure!(!would_replace_a_game, "--html needs the name of a page, such as review.html");
        let holds_comments = |path: &Path| {
            matches!(
                storage::record_format(path, false),
                Ok(RecordFormat::Sgf | RecordFormat::RenLib)
            )
        };
        ensure!(self.out.as_deref().is_none_or(holds_comments), "--out must end in .sgf or .lib");
        let mut inputs = self.options.inputs();
        inputs.extend(self.files.iter().map(PathBuf::as_path));
        let outputs = [(&self.html, FileKind::ReviewPage), (&self.out, FileKind::Record)];
        let outputs = outputs.into_iter().filter_map(|(path, kind)| Some((path.as_deref()?, kind)));
        let outputs = Vec::from_iter(outputs);
        storage::check_outputs(&inputs, &outputs)?;
        let (mut engine, style) = self.options.engine()?;
        let default_rules = engine.game().ok().map(Game::rules);
        let selection = self.selection.with(default_rules, style.coords);
        let movetime = self.movetime;
        let limits = Limits { nodes: self.nodes, depth: self.depth, movetime, ..Limits::default() };

        let games = self.games(selection);
        let is_one_game = games.iter().filter(|(_, game)| game.is_ok()).count() <= 1;
        let holds_many =
            |path: &Path| storage::record_format(path, false).is_ok_and(RecordFormat::holds_many);
        ensure!(
            is_one_game || self.out.as_deref().is_none_or(holds_many),
            "a library holds one game; use .sgf, or pick one with --number"
        );
        let (count, mut reports, mut annotated, mut printed) =
            (games.len(), Vec::new(), Vec::new(), Ok(()));
        for (path, game) in games {
            match game {
                Ok(record) => {
                    let report = review::Report::new(path, record, &mut engine, &limits)?;
                    printed = printed.and_then(|()| report.print(style, &mut stdout()));
                    annotated.extend(self.out.is_some().then(|| report.annotated()));
                    reports.push(report);
                    // Output files are still written when stdout fails.
                    if printed.is_err() && outputs.is_empty() {
                        break;
                    }
                }
                Err(error) => printed = printed.and(report_bad_file(error, style)),
            }
        }
        if let Some(path) = self.out.as_ref().filter(|_| !reports.is_empty()) {
            let omissions = storage::save_records(path, &annotated, false)?;
            if !omissions.is_empty() {
                warn(format_args!("{}: omitted {}", path.display(), Omission::list(&omissions)));
            }
        }
        if let Some(path) = self.html.as_ref().filter(|_| !reports.is_empty()) {
            AtomicFile::replace(path, review::page(&reports, style.coords).as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        printed?;
        Ok(if reports.len() == count { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// One game of each file, or with `--out` every game unless `selection` picks one.
    fn games(&self, selection: Selection) -> Vec<(&Path, Result<Record, FileError>)> {
        let mut games = Vec::new();
        for path in self.files.iter().map(PathBuf::as_path) {
            match (Origin::open(path, selection), selection.game) {
                (Err(error), _) => games.push((path, Err(error))),
                (Ok(file), None) if self.out.is_some() => {
                    games.extend((1..=file.game_count().max(1)).map(|number| {
                        let mut game = file.read(number).map(|(record, _)| record);
                        game.iter_mut().for_each(|record| record.has_next = false);
                        (path, game)
                    }));
                }
                (Ok(file), number) => {
                    games.push((path, file.read(number.unwrap_or(1)).map(|(record, _)| record)))
                }
            }
        }
        games
    }
}
