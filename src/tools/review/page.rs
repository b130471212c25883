//! The page: a fixed template, and the reports as JSON that its script shows.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex_lite::Regex;
use serde_json::{Value, json};

use super::report::Report;
use crate::game::notation::coords::Coords;
use crate::game::{Cell, Color};
use crate::review::{MoveReview, ScoredMove};
use crate::search::Score;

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
    let imports = Value::from_iter(MODULES.map(|(name, text)| {
        (name, format!("data:text/javascript;base64,{}", STANDARD.encode(without_folders(text))))
    }));
    // Escape `<`, so that a player's name cannot close the script element.
    let data = Value::from_iter(reports.iter().map(|report| game(report, coords)))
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

fn game(report: &Report, coords: Coords) -> Value {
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
        "setup": Color::BOTH.map(|color| Value::from_iter(start.stones(color).iter().map(cell))),

        "moves": Value::from_iter(report.move_reviews.iter().map(move_review)),
        "line": Value::from_iter(game.winning_line().into_iter().map(cell)),
        "result": report.result(),
        "notes": Value::from_iter(report.notes()),
    })
}

fn move_review(review: &MoveReview) -> Value {
    json!({
        "number": review.number,
        "color": review.color,
        "winrate": review.played.score.winrate(),
        "played": choice(review.played),
        "best": choice(review.best),
        "mark": review.mark(),
        "grade": review.severity(),
        "refutation": Value::from_iter(review.refutation.iter().copied().map(cell)),
    })
}

fn choice(choice: ScoredMove) -> Value {
    let (kind, amount) = match choice.score {
        Score::Cp(_) if choice.is_proven_draw => ("draw", 0),
        Score::Cp(centipawns) => ("cp", i64::from(centipawns)),
        Score::Win(plies) => ("win", plies.into()),
        Score::Loss(plies) => ("loss", plies.into()),
    };
    json!({ "cell": cell(choice.cell), "kind": kind, "amount": amount, "winrate": choice.score.winrate() })
}

fn cell(cell: Cell) -> Value {
    json!([cell.row(), cell.col()])
}
