//! The page of a loop's progress: curves in SVG, and a table.

use std::fmt::Write;

use super::state::State;

/// A chart's plotting area, in the units of its `viewBox`.
const LEFT: f64 = 64.0;
const RIGHT: f64 = 388.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 172.0;

pub fn page(state: &State) -> String {
    let elo = state.elo_curve();
    let finished = &state.generations[..elo.len()];
    let charts = [
        chart("Elo of the best network", 0, &[&[0.0], &elo[..]].concat(), 0),
        chart("Value loss", 1, &Vec::from_iter(finished.iter().map(|it| it.value_loss)), 4),
        chart("Policy loss", 1, &Vec::from_iter(finished.iter().map(|it| it.policy_loss)), 3),
    ];
    let mut rows = String::new();
    for (index, generation) in finished.iter().enumerate().rev() {
        let (lead, error) = generation.elo();
        let _ = writeln!(
            rows,
            "<tr><td>{}<td>{}<td>{:.5}<td>{:.5}<td>{lead:+.0} ± {error:.0}<td>{}",
            index + 1,
            generation.positions,
            generation.value_loss,
            generation.policy_loss,
            if generation.promoted == Some(true) { "promoted" } else { "rejected" },
        );
    }
    let summary = format!(
        "{} generations, {:.1} million positions, {}. The best network is that of generation {}.",
        finished.len(),
        finished.iter().map(|it| it.positions).sum::<u64>() as f64 / 1e6,
        state.settings.shape,
        state.best(),
    );
    include_str!("page.html")
        .replace("<!--SUMMARY-->", &summary)
        .replace("<!--CHARTS-->", &charts.concat())
        .replace("<!--ROWS-->", &rows)
}

/// A line chart of `values`, one for each generation from `first` on, labelled with so many `decimals`.
fn chart(title: &str, first: usize, values: &[f64], decimals: usize) -> String {
    let Some(min) = values.iter().copied().reduce(f64::min) else { return String::new() };
    let max = values.iter().copied().fold(min + 0.1f64.powi(decimals as i32), f64::max);
    let x = |index: usize| LEFT + (RIGHT - LEFT) * index as f64 / (values.len() - 1).max(1) as f64;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value - min) / (max - min);
    let mut svg = String::new();
    for value in [min, min.midpoint(max), max] {
        let (y, end) = (y(value), LEFT - 8.0);
        let _ = write!(
            svg,
            r#"<path d="M{LEFT} {y:.1}H{RIGHT}"/><text x="{end}" y="{y:.1}" class="y">{value:.decimals$}</text>"#
        );
    }
    let mut points = String::new();
    for (index, &value) in values.iter().enumerate() {
        let (x, y, generation) = (x(index), y(value), first + index);
        let _ = write!(points, "{x:.1},{y:.1} ");
        let _ = write!(
            svg,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="3"><title>{generation}: {value:.decimals$}</title></circle>"#
        );
        if index.is_multiple_of(values.len().div_ceil(8)) {
            let _ = write!(svg, r#"<text x="{x:.1}" y="192">{generation}</text>"#);
        }
    }
    format!(
        r#"<figure><figcaption>{title}, by generation</figcaption><svg viewBox="0 0 400 200" role="img" aria-label="{title}">{svg}<polyline points="{points}"/></svg></figure>"#
    )
}
