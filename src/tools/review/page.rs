//! The page: a fixed template, and the reports as JSON that its script shows.

use serde_json::{Value, json};

use super::Report;
use crate::game::{Cell, Color, notation};
use crate::review::Choice;
use crate::search::Score;

pub fn page(reports: &[Report]) -> String {
    // Without a `<`, no name can end the element that holds the data.
    let data = Value::from_iter(reports.iter().map(game)).to_string().replace('<', "\\u003c");
    include_str!("page.html")
        .replace("/*STYLE*/", include_str!("page.css"))
        .replace("/*SCRIPT*/", include_str!("page.js"))
        .replace("/*DATA*/", &data)
}

fn game(report: &Report) -> Value {
    let game = &report.record.game;
    let (rules, start) = (game.rules(), game.start());
    let moves = report.verdicts.iter().map(|verdict| {
        let mark = verdict.mark().map(|mark| mark.to_string());
        json!({ "played": choice(verdict.played), "best": choice(verdict.best), "mark": mark })
    });
    json!({
        // A page gets passed on, and need not tell of its maker's folders.
        "file": report.path.file_name().unwrap_or_default().to_string_lossy(),
        "names": report.record.names,
        "rules": rules.to_string(),
        "rows": rules.rows(),
        "columns": Value::from_iter((0..rules.cols()).map(notation::column_name)),
        "setup": Color::BOTH.map(|color| Value::from_iter(start.stones(color).iter().map(cell))),
        "first": start.turn() as usize,
        "moves": Value::from_iter(moves),
        "line": Value::from_iter(game.winning_line().into_iter().map(cell)),
        "result": report.result(),
    })
}

fn choice(choice: Choice) -> Value {
    let (kind, amount) = match choice.score {
        Score::Cp(_) if choice.is_proven_draw => ("draw", 0),
        Score::Cp(estimate) => ("cp", i64::from(estimate)),
        Score::Win(plies) => ("win", plies.into()),
        Score::Loss(plies) => ("loss", plies.into()),
    };
    json!({ "cell": cell(choice.cell), "kind": kind, "amount": amount })
}

fn cell(cell: Cell) -> Value {
    json!([cell.row(), cell.col()])
}
