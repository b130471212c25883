//! The contents of the replies. The subcommands use some of them too.

use std::fmt::Display;

use super::reply::{Field, Reply, Value, bare, field};
use crate::book::{BookGame, BookValue, Claimed, Knowledge, KnownMove};
use crate::certificate::Claim;
use crate::engine::{Defence, Engine, Evaluation, Seed, Threat, ThreatKind};
use crate::game::notation::coords::Coords;
use crate::game::{Action, Cell, Color, Game, Move, Outcome, Position, Rules};
use crate::protocol::drawing::{self, Layout, Stones};
use crate::protocol::options::{Format, SWITCH, Style, name_of};
use crate::record::{Omission, Record};
use crate::review::{MoveReview, SideSummary};
use crate::search::{Info, Limits, Score};
use crate::solve::{GameValue, Solution};
use crate::storage::Origin;

/// The result and the winning line; empty unless the game is over.
pub fn ending(game: &Game) -> Reply {
    let is_won = matches!(game.outcome(), Some(Outcome::Win(_)));
    let reply =
        Reply::default().with_some("line", is_won.then(|| Value::list(game.winning_line())));
    reply.with_some("result", game.outcome().map(Value::text))
}

pub fn best_move(played: Move, coords: Coords) -> Value {
    match played {
        Move::Stone(cell) => Value::from(cell).written(coords.spaced(cell)),
        Move::Pass => played.into(),
    }
}

pub fn show(game: &Game, layout: Layout, Style { coords, stones, .. }: Style) -> Reply {
    let mut lines = drawing::board(game.position(), layout, coords, stones);
    lines.push(drawing::caption(game, stones));
    Reply::default().with_each(bare, "show", lines.into_iter().map(Value::Text))
}

pub fn status(game: &Game) -> Reply {
    let reply = board(game.position()).with("moves", Value::list(game.history().iter().copied()));
    reply
        .with("turn", Value::text(game.position().turn()))
        .with("result", result(game))
        .and(opening(game))
}

/// The state of the opening; empty in a game without an opening rule.
fn opening(game: &Game) -> Reply {
    let Some(rule) = game.opening_rule() else { return Reply::default() };
    let reply = match game.stage() {
        None => Reply::default(),
        Some(stage) => {
            let may = Value::list(stage.may.iter().map(Value::text));
            let due = [
                bare("name", Value::text(rule)),
                field("seat", Value::text(stage.seat)),
                field("may", may),
            ];
            let offers =
                (!stage.offers.is_empty()).then(|| Value::list(stage.offers.iter().copied()));
            Reply::default()
                .with("opening", Value::object(due))
                .with_some("offers", stage.offer_count)
                .with_some("offered", offers)
        }
    };
    reply.with("seats", Value::object([field("black", Value::text(game.seat_of(Color::Black)))]))
}

/// A stone as its cell, and any other action as its command.
pub fn variation(action: &Action, coords: Coords) -> Value {
    action.played().map_or_else(|| Value::Text(action.command(coords)), Value::from)
}

pub fn board(position: &Position) -> Reply {
    Reply::default()
        .with("game", rules(position.rules()))
        .with("board", Value::Text(position.diagram()))
}

pub fn rules(rules: Rules) -> Value {
    Value::object([
        bare("rows", rules.rows()),
        bare("cols", rules.cols()),
        bare("k", rules.k()),
        bare("rule", Value::text(rules.rule())),
    ])
}

pub fn result(game: &Game) -> Value {
    game.outcome().map_or(Value::text("ongoing"), Value::text)
}

pub fn info(info: &Info, root: &Position, limits: &Limits, style: Style) -> Field {
    let mut fields = vec![
        field("depth", info.depth),
        field("score", score(info.score)),
        field("nodes", info.nodes),
    ];
    // Without a time limit, leave out the timings so that the output is repeatable.
    if limits.is_timed() {
        fields
            .extend([field("time", info.time.as_millis()), field("nps", info.nodes_per_second())]);
    }
    fields.extend(limits.multipv.map(|_| field("multipv", info.rank)));
    fields.extend(style.winrate.then(|| field("winrate", Value::rate(info.score.winrate()))));
    fields.push(field("pv", Value::list(info.moves(root))));
    field("info", Value::Object(fields))
}

pub fn node_count(nodes: u64) -> Field {
    field("info", Value::object([field("nodes", nodes)]))
}

pub fn score(score: Score) -> Value {
    Value::object([match score {
        Score::Cp(centipawns) => field("cp", centipawns),
        Score::Win(plies) => field("win", plies),
        Score::Loss(plies) => field("loss", plies),
    }])
}

pub fn defence(Defence { holds, loses }: Defence) -> Reply {
    let entry = |(cell, value)| Value::object([bare("cell", cell), field("score", score(value))]);
    Reply::default()
        .with_each(field, "holds", holds.into_iter().map(entry))
        .with("loses", Value::list(loses))
}

/// A cell's label, in the record or in the book.
pub fn label((cell, text): (Cell, String)) -> Value {
    Value::object([bare("cell", cell), bare("text", Value::Text(text))])
}

/// A field whose text form is quoted, with each quote inside it doubled.
pub fn quoted(key: &'static str, text: String) -> Field {
    let quoted = format!("\"{}\"", text.replace('"', "\"\""));
    field(key, Value::Text(text).written(quoted))
}

pub fn evaluation(Evaluation { centipawns, policy }: Evaluation) -> Reply {
    let value =
        [field("cp", centipawns), field("winrate", Value::rate(Score::Cp(centipawns).winrate()))];
    let entry = |(cell, probability): (Cell, f64)| {
        Value::object([bare("cell", cell), bare("probability", Value::rate(probability))])
    };
    Reply::default().with("eval", Value::object(value)).with_each(
        field,
        "policy",
        policy.into_iter().map(entry),
    )
}

pub fn threats(threats: Vec<Threat>, position: &Position) -> Reply {
    let entry = |Threat { color, kind, cells }| {
        let mut root = position.clone();
        root.set_turn(color);
        let cells = match kind {
            ThreatKind::Fours => Value::list(root.with_passes(&cells)),
            _ => Value::list(cells),
        };
        Value::object([
            bare("color", Value::text(color)),
            bare("kind", Value::text(kind)),
            bare("cells", cells),
        ])
    };
    Reply::default().with_each(field, "threat", threats.into_iter().map(entry))
}

pub fn solution(solution: &Solution, root: &Position, coords: Coords) -> Reply {
    let holds = solution.value.is_ok_and(|value| value != Outcome::Win(!root.turn()));
    let best = solution.best.map(Move::Stone).or((holds && root.must_pass()).then_some(Move::Pass));
    let name = |value: GameValue| value.map_or(Value::text("unknown"), Value::text);
    let entry = |&(cell, value): &(Cell, _)| {
        Value::object([bare("cell", cell), bare("value", name(value))])
    };
    let moves = match solution.moves.is_empty() {
        true => Reply::default(),
        false => Reply::default().with_each(field, "cell", solution.moves.iter().map(entry)),
    };
    moves
        .with("value", name(solution.value))
        .with_some("reason", solution.value.err().map(Value::text))
        .with_some("bestmove", best.map(|best| best_move(best, coords)))
        .with_some(
            "pv",
            (!solution.pv.is_empty()).then(|| Value::list(root.with_passes(&solution.pv))),
        )
        .with_some(
            "proof",
            solution
                .unwritten
                .map(|reason| Value::object([field("unwritten", Value::text(reason))])),
        )
}

pub fn review(reviews: &[MoveReview], style: Style) -> Reply {
    let no_moves = Reply::default().with_each(field, "move", None::<Value>).with_each(
        field,
        "note",
        None::<Value>,
    );
    let moves = reviews.iter().fold(no_moves, |reply, review| {
        reply.with_each(field, "move", [verdict(review, style)]).with_each(
            field,
            "note",
            note(review),
        )
    });
    let keys = ["black", "white"];
    moves.with_keyed(
        "summary",
        Color::BOTH.map(|color| field(keys[color], summary(SideSummary::of(reviews, color)))),
    )
}

fn verdict(review: &MoveReview, style: Style) -> Value {
    let MoveReview { number, played, best, .. } = *review;
    let fields = [
        bare("number", number),
        bare("cell", played.cell),
        field("score", score(played.score)),
        field("best", best.cell),
    ];
    let winrate = style.winrate.then(|| field("winrate", Value::rate(played.score.winrate())));
    Value::object(
        fields
            .into_iter()
            .chain(winrate)
            .chain(review.mark().map(|mark| bare("mark", Value::text(mark)))),
    )
}

fn note(review: &MoveReview) -> Option<Value> {
    Some(Value::object([
        bare("number", review.number),
        bare("grade", Value::text(review.severity()?)),
        field("drop", Value::rate(review.drop())),
        field("pv", Value::list(review.refutation.iter().copied())),
    ]))
}

fn summary(summary: SideSummary) -> Value {
    let [inaccuracies, mistakes, blunders] = summary.errors;
    Value::object([
        field("moves", summary.moves),
        field("inaccuracies", inaccuracies),
        field("mistakes", mistakes),
        field("blunders", blunders),
        field("marks", summary.marks),
        field("drop", Value::rate(summary.mean_drop)),
    ])
}

/// What a certificate proves.
pub fn proven(Claim { position, value }: &Claim) -> Reply {
    board(position).with("turn", Value::text(position.turn())).with("value", Value::text(value))
}

pub fn options(engine: &Engine, style: Style) -> Reply {
    let switch = |is_on| Value::text(name_of(&SWITCH, is_on));
    let seed = match engine.seed() {
        Seed::Fixed(number) => number.into(),
        random => Value::text(random),
    };
    // A host may have given the engine a strategy that has no file.
    let strategy = match engine.strategy().and_then(|strategy| strategy.path()) {
        Some(path) => Value::text(path.display()),
        None => switch(engine.strategy().is_some()),
    };
    let options = [
        field("level", Value::text(engine.level())),
        field("seed", seed),
        field("coords", Value::text(style.coords.name())),
        field("stones", Value::text(name_of(&Stones::NAMED, style.stones))),
        field("threads", engine.threads()),
        field("hash", engine.hash()),
        field("info", switch(style.info)),
        field("format", Value::text(name_of(&Format::NAMED, style.format))),
        field("winrate", switch(style.winrate)),
        field("variety", engine.variety()),
        field("ponder", switch(style.ponder)),
        field("branches", switch(style.branches)),
        field("book", engine.book().map_or(switch(false), |it| Value::text(it.path().display()))),
        field("remember", switch(engine.remembers())),
        field("strategy", strategy),
    ];
    Reply::default().with_keyed("option", options)
}

pub fn id() -> Reply {
    let fields = [
        field("name", Value::text("inarow")),
        field("version", Value::text(env!("CARGO_PKG_VERSION"))),
        field("protocol", 1),
    ];
    Reply::default().with("id", Value::object(fields))
}

/// What a file format could not store; empty if nothing was lost.
pub fn omissions(omissions: impl IntoIterator<Item = Omission>) -> Reply {
    let words = Vec::from_iter(omissions.into_iter().map(Value::text));
    Reply::default().with_some("omitted", (!words.is_empty()).then_some(Value::List(words)))
}

/// The notes from reading a file; empty if there are none. The JSON key is `notes`, because `note`
/// belongs to `review`.
pub fn notes(notes: impl IntoIterator<Item = impl Display>) -> Reply {
    let notes = Vec::from_iter(
        notes.into_iter().map(|note| Value::text(&note).written(format_args!("note {note}"))),
    );
    if notes.is_empty() {
        Reply::default()
    } else {
        Reply::default().with_each(bare, "notes", notes)
    }
}

pub fn tree(record: &Record, coords: Coords) -> Reply {
    let nodes = record.outline().into_iter().map(|node| {
        let action = node.action.map(|action| Value::Text(action.command(coords)));
        let fields = [
            Some(bare("depth", node.depth)),
            node.has_comment.then(|| field("comment", Value::Flag)),
            node.has_more.then(|| field("more", Value::Flag)),
            action.map(|action| bare("action", action)),
        ];
        Value::object(fields.into_iter().flatten())
    });
    Reply::default().with_each(field, "node", nodes)
}

/// Everything beyond `status` that a front end needs to display the game and to recreate it.
pub fn record(record: &Record, origin: Option<&Origin>, coords: Coords) -> Reply {
    let Record { game, names, result, has_next, .. } = record;
    let start = Some(game.start()).filter(|&start| start != Game::new(game.rules()).start());
    let name = |color: Color| names[color].as_ref().map(Value::text);
    let labels = record.labels().into_iter().map(label);
    let line = game.winning_line();
    Reply::default()
        .with("newgame", Value::Text(game.arguments()))
        .with_some(
            "setup",
            start.map(|start| Value::Text(format!("{} {}", start.diagram(), start.turn()))),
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
        .with_some("games", origin.map(Origin::game_count).filter(|&count| count > 1))
        .with_some("more", has_next.then_some(Value::Flag))
}

/// One line of `games`. `None` unless a player, the event or the date contains `wanted`, which is
/// in lower case.
pub fn entry(origin: &Origin, number: usize, wanted: &str) -> Option<Value> {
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
        fields.push(quoted(key, text));
    }
    is_wanted.then(|| Value::object(fields))
}

pub fn knowledge(Knowledge { moves, comment, labels, .. }: Knowledge, turn: Color) -> Reply {
    Reply::default()
        .with_each(field, "book", moves.iter().map(|known| known_move(known, turn)))
        .with_some("comment", (!comment.is_empty()).then_some(Value::Text(comment)))
        .with_each(field, "label", labels.into_iter().map(label))
}

fn known_move(known: &KnownMove, turn: Color) -> Value {
    let mut fields = vec![bare("cell", known.cell)];
    fields.extend(known.value.map(|value| field("score", score(value.score()))));
    fields.extend(known.value.and_then(BookValue::nodes).map(|nodes| field("nodes", nodes)));
    fields.extend(known.claimed.map(|claimed| field("claimed", claim(claimed))));
    if known.tally.games > 0 {
        let [wins, draws, losses] = known.tally.results(turn);
        let counts =
            [("games", known.tally.games), ("wins", wins), ("draws", draws), ("losses", losses)];
        fields.extend(counts.map(|(key, count)| field(key, count)));
    }
    Value::Object(fields)
}

fn claim(claimed: Claimed) -> Value {
    match claimed {
        Claimed::Win => Value::text("win"),
        Claimed::Loss => Value::text("loss"),
        Claimed::Draw => Value::text("draw"),
        Claimed::Cp(centipawns) => Value::object([field("cp", centipawns)]),
    }
}

pub fn book_game(BookGame { id, names: [black, white], event, date, result }: BookGame) -> Value {
    let texts = [("black", black), ("white", white), ("event", event), ("date", date)];
    let texts = texts.into_iter().filter_map(|(key, text)| Some(quoted(key, text?)));
    let result = result.map(|result| field("result", Value::text(result)));
    Value::object([bare("id", id)].into_iter().chain(result).chain(texts))
}
