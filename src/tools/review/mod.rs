//! `inarow review`: the review of recorded games, as text and as a page.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use regex_lite::Regex;
use serde_json::{Value as Json, json};

use super::jobs::progress_bar;
use super::output::write_reply;
use crate::engine::Engine;
use crate::game::notation::coords::Coords;
use crate::game::{Cell, Color};
use crate::protocol::Style;
use crate::protocol::native::replies;
use crate::protocol::native::reply::{Reply, Value, bare};
use crate::record::{Note, Record};
use crate::review::{MoveReview, ScoredMove};
use crate::search::{Limits, Score};
use crate::text::escaped;

const MORE_GAMES: &str = "the file holds more games; --number N picks one";

/// The review of one game.
pub struct Report {
    path: PathBuf,
    record: Record,
    move_reviews: Vec<MoveReview>,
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
    fn result(&self) -> String {
        let Record { game, result, tree, .. } = &self.record;
        match (game.outcome(), result) {
            (Some(outcome), _) => outcome.to_string(),
            (None, Some(stated)) if tree.is_at_end() => stated.to_string(),
            (None, _) => "ongoing".to_owned(),
        }
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let more = self.record.has_next.then(|| MORE_GAMES.to_owned());
        self.record.notes.iter().map(Note::to_string).chain(more)
    }
}

/// The modules of the board that the page's script imports, by file name.
const MODULES: [(&str, &str); 5] = [
    ("board.js", include_str!("../../../bindings/page/view/board.js")),
    ("cells.js", include_str!("../../../bindings/page/model/cells.js")),
    ("controls.js", include_str!("../../../bindings/page/view/controls.js")),
    ("graph.js", include_str!("../../../bindings/page/view/graph.js")),
    ("lit-html.js", include_str!("../../../bindings/page/vendor/lit-html.js")),
];
const STYLES: [&str; 3] = [
    include_str!("../../../bindings/page/theme.css"),
    include_str!("../../../bindings/page/board.css"),
    include_str!("page.css"),
];

/// The HTML page: a fixed template, with the reports as JSON for its script to show.
pub fn page(reports: &[Report], coords: Coords) -> String {
    let imports = Json::from_iter(MODULES.map(|(name, text)| {
        (name, format!("data:text/javascript;base64,{}", STANDARD.encode(without_folders(text))))
    }));
    // Escape `<`, so that a player's name cannot close the script element.
    let data = Json::from_iter(reports.iter().map(|report| game(report, coords)))
        .to_string()
        .replace('<', "\\u003c");
    include_str!("page.html")
        .replace("/*STYLE*/", &STYLES.concat())
        .replace("/*IMPORTS*/", &json!({ "imports": imports }).to_string())
        .replace("/*SCRIPT*/", &without_folders(include_str!("page.js")))
        .replace("/*DATA*/", &data)
}

/// Reduces each import to its file name, which the page's import map resolves.
fn without_folders(module: &str) -> String {
    let path = Regex::new(r#"from "[\w./]*/"#).expect("it is a valid pattern");
    path.replace_all(module, r#"from ""#).into_owned()
}

fn game(report: &Report, coords: Coords) -> Json {
    let game = &report.record.game;
    let (rules, start) = (game.rules(), game.start());
    json!({
        // Pages get shared, so leave out the user's folder names.
        "file": report.path.file_name().unwrap_or_default().to_string_lossy(),
        "names": report.record.names,
        "rules": rules.to_string(),
        "rows": rules.rows(),
        "cols": rules.cols(),
        "countsFromBottom": coords.counts_from_bottom(),
        "setup": Color::BOTH.map(|color| Json::from_iter(start.stones(color).iter().map(cell))),

        "moves": Json::from_iter(report.move_reviews.iter().map(move_review)),
        "line": Json::from_iter(game.winning_line().into_iter().map(cell)),
        "result": report.result(),
        "notes": Json::from_iter(report.notes()),
    })
}

fn move_review(review: &MoveReview) -> Json {
    json!({
        "number": review.number,
        "color": review.color,
        "winrate": review.played.score.winrate(),
        "played": choice(review.played),
        "best": choice(review.best),
        "mark": review.mark(),
        "grade": review.severity(),
        "refutation": Json::from_iter(review.refutation.iter().copied().map(cell)),
    })
}

fn choice(choice: ScoredMove) -> Json {
    let (kind, amount) = match choice.score {
        Score::Cp(_) if choice.is_proven_draw => ("draw", 0),
        Score::Cp(centipawns) => ("cp", i64::from(centipawns)),
        Score::Win(plies) => ("win", plies.into()),
        Score::Loss(plies) => ("loss", plies.into()),
    };
    json!({ "cell": cell(choice.cell), "kind": kind, "amount": amount, "winrate": choice.score.winrate() })
}

fn cell(cell: Cell) -> Json {
    json!([cell.row(), cell.col()])
}
