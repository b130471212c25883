//! From a line to a [`Command`].

use nom::branch::alt;
use nom::combinator::{opt, success, value, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::command::Command;
use super::error::{Error, ErrorCode, in_range};
use super::help::{TOPICS, Topic};
use super::limits::SearchArgs;
use super::solving;
use crate::game::notation::coords::{self, cell_list};
use crate::game::notation::{self, Diagram, parse_rules};
use crate::game::{CELL_COUNT, Color};
use crate::protocol::drawing::Layout;
use crate::protocol::options::Setting;
use crate::record::Selection;
use crate::text::lines::{Line, MAX_LINE};
use crate::text::words::{self, integer, keyword, whole, word};

/// The command on a line; `None` if that is blank or a comment.
pub fn parse(line: &Line) -> Option<Result<Command, Error>> {
    let Ok(text) = &line.text else {
        return Some(Err(
            ErrorCode::TooLong.because(format!("a line may have at most {MAX_LINE} bytes"))
        ));
    };
    let text = words::without_comment(text);
    (!words::is_blank(text)).then(|| command(text))
}

pub fn is_command(text: &str) -> bool {
    TOPICS.iter().any(|topic| topic.name() == words::split_name(text).0)
}

pub fn is_stop(text: &str) -> bool {
    whole(keyword("stop"), words::without_comment(text)).is_some()
}

fn command(text: &str) -> Result<Command, Error> {
    if text.contains('\0') {
        return Err(ErrorCode::Encoding.because(
            "the line holds NUL bytes, as UTF-16 without its mark does; save the file as UTF-8",
        ));
    }
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(ErrorCode::Encoding.because("the line is not UTF-8; save the file as UTF-8"));
    }
    let (rest, name) = word(text).unwrap_or_else(|_| ("", text.trim().to_owned()));
    let topic = Topic::find(&name)?;
    arguments(&name, rest).unwrap_or_else(|| Err(topic.misuse()))
}

/// `None` if the words do not fit the command's usage; an error if they fit, but make no sense.
fn arguments(name: &str, rest: &str) -> Option<Result<Command, Error>> {
    let bare = |command| whole(success(Ok(command)), rest);
    match name {
        "newgame" => whole(parse_rules, rest).map(|rules| Ok(Command::NewGame(rules?))),
        "move" => whole(coords::cell, rest).map(|cell| Ok(Command::Moves(vec![cell]))),
        "moves" => whole(cell_list, rest).map(|cells| Ok(Command::Moves(cells))),
        "go" => whole(SearchArgs::parse, rest)
            .filter(|args| !args.as_ref().is_ok_and(SearchArgs::has_multipv))
            .map(|args| args.map(Command::Go)),
        "analyze" => whole(SearchArgs::parse, rest).map(|args| args.map(Command::Analyze)),
        "review" => whole(SearchArgs::parse, rest)
            .filter(|args| !args.as_ref().is_ok_and(|it| it.has_multipv() || it.is_restricted()))
            .map(|args| args.map(Command::Review)),
        "solve" => whole(solving::parse, rest)
            .map(|args| args.map(|(request, args)| Command::Solve(request, args))),
        "load" => whole((words::path, selection), rest)
            .map(|(path, selection)| Ok(Command::Load(path.into(), selection?))),
        "save" => whole(words::path, rest).map(|path| Ok(Command::Save(path.into()))),
        "undo" => whole(opt(integer), rest).map(|count| undo(count.unwrap_or(1))),
        "setup" => whole((diagram, opt(color)), rest)
            .map(|(diagram, turn)| Ok(Command::Setup(diagram?, turn))),
        "show" => whole(layout, rest).map(|layout| Ok(Command::Show(layout))),
        "perft" => whole(integer, rest)
            .map(|depth| in_range("depth", depth, 0..=CELL_COUNT).map(Command::Perft)),
        "set" => whole((word, word), rest)
            .map(|(name, value)| Ok(Command::Set(Setting::parse(&name, &value)?))),
        "help" => whole(opt(word), rest)
            .map(|name| name.as_deref().map(Topic::find).transpose().map(Command::Help)),
        "status" => bare(Command::Status),
        "legal" => bare(Command::Legal),
        "forbidden" => bare(Command::Forbidden),
        "options" => bare(Command::Options),
        "id" => bare(Command::Id),
        "isready" => bare(Command::IsReady),
        "stop" => bare(Command::Stop),
        "quit" => bare(Command::Quit),
        _ => None,
    }
}

fn selection(input: &str) -> IResult<&str, Result<Selection, Error>> {
    let is_rule = |word: &str| {
        let is_plain = word.chars().all(|it| it.is_alphabetic() || it == '-');
        is_plain && !matches!(word, "game" | "moves")
    };
    let numbered = |name| opt(preceded(keyword(name), integer));
    let parts = (opt(verify(word, is_rule)), numbered("game"), numbered("moves"));
    let checked = |(rule, game, moves): (Option<String>, Option<i128>, Option<i128>)| {
        Ok(Selection {
            rule: rule.map(|name| name.parse()).transpose()?,
            game: game.map(|game| in_range("game", game, 1..=u32::MAX as usize)).transpose()?,
            moves: moves.map(|moves| in_range("moves", moves, 0..=CELL_COUNT)).transpose()?,
            default_rules: None,
        })
    };
    parts.map(checked).parse(input)
}

fn diagram(input: &str) -> IResult<&str, Result<Diagram, Error>> {
    let parsed = |text: String| match notation::parse_diagram(&text) {
        Ok(("", diagram)) => Ok(diagram),
        _ => Err(ErrorCode::BadPosition
            .because("a diagram holds only x, o and ., with / between its rows")),
    };
    word.map(parsed).parse(input)
}

fn color(input: &str) -> IResult<&str, Color> {
    alt((value(Color::Black, keyword("black")), value(Color::White, keyword("white")))).parse(input)
}

fn layout(input: &str) -> IResult<&str, Layout> {
    alt((value(Layout::Compact, keyword("compact")), success(Layout::Grid))).parse(input)
}

fn undo(count: i128) -> Result<Command, Error> {
    if count < 0 {
        return Err(
            ErrorCode::OutOfRange.because("the number of moves to take back must be 0 or more")
        );
    }
    Ok(Command::Undo(count.try_into().unwrap_or(usize::MAX)))
}
