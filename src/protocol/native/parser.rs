//! From a line to a [`Command`].

use std::collections::HashSet;
use std::mem::discriminant;

use nom::branch::alt;
use nom::combinator::{opt, success, value, verify};
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::command::{BookCommand, Command};
use super::error::{Error, ErrorCode, in_range};
use super::help::{TOPICS, Topic};
use super::limits::SearchArgs;
use super::{setup, solving};
use crate::game::CELL_COUNT;
use crate::game::notation::coords::{self, WrittenCell};
use crate::game::notation::{parse_decision, parse_new_game};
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
        "newgame" => whole(parse_new_game, rest).map(|game| Ok(Command::NewGame(game?.into()))),
        "choose" | "declare" | "offer" | "select" => {
            whole(parse_decision, &format!("{name} {rest}"))
                .map(|action| Ok(Command::Decision(action)))
        }
        "move" => whole(alt((pass, coords::cell.map(Some))), rest)
            .map(|cell| Ok(Command::Moves(vec![cell]))),
        "moves" => whole(move_list, rest).map(|moves| Ok(Command::Moves(moves))),
        "pass" => bare(Command::Moves(vec![None])),
        "go" => whole(SearchArgs::parser(&["only", "except", "level"]), rest)
            .map(|args| args.map(Command::Go)),
        "analyze" => whole(SearchArgs::parser(&["only", "except", "multipv"]), rest)
            .map(|args| args.map(Command::Analyze)),
        "defend" => whole(SearchArgs::parser(&[]), rest).map(|args| args.map(Command::Defend)),
        "book" => whole(book_command, rest).map(|command| command.map(Command::Book)),
        "review" => {
            whole(SearchArgs::parser(&["from"]), rest).map(|args| args.map(Command::Review))
        }
        "solve" => whole(solving::parse, rest)
            .map(|args| args.map(|(request, args)| Command::Solve(request, args))),
        "load" => whole((words::path, selection), rest)
            .map(|(path, selection)| Ok(Command::Load(path.into(), selection?))),
        "games" => whole((words::path, selection, opt(words::quoted_text)), rest).map(
            |(path, selection, text)| {
                Ok(Command::Games(path.into(), selection?, text.unwrap_or_default()))
            },
        ),
        "label" => whole((coords::cell, words::quoted_text), rest)
            .map(|(cell, text)| Ok(Command::Label(cell, text))),
        "save" => whole(words::path, rest).map(|path| Ok(Command::Save(path.into()))),
        "undo" => whole(opt(integer), rest).map(|count| move_count(count).map(Command::Undo)),
        "redo" => whole(opt(integer), rest).map(|count| move_count(count).map(Command::Redo)),
        "comment" => whole(many0(words::quoted_text), rest)
            .map(|lines| Ok(Command::Comment((!lines.is_empty()).then(|| lines.join("\n"))))),
        "setup" => {
            whole(setup::parse, rest).map(|(stones, turn)| Ok(Command::Setup(stones?, turn)))
        }
        "show" => whole(layout, rest).map(|layout| Ok(Command::Show(layout))),
        "perft" => whole(integer, rest)
            .map(|depth| in_range("depth", depth, 0..=CELL_COUNT).map(Command::Perft)),
        "set" => whole(alt((book_setting, (word, word))), rest)
            .map(|(name, value)| Ok(Command::Set(Setting::parse(&name, &value)?))),
        "help" => whole(opt(word), rest)
            .map(|name| name.as_deref().map(Topic::find).transpose().map(Command::Help)),
        "variations" => bare(Command::Variations),
        "tree" => bare(Command::Tree),
        "promote" => bare(Command::Promote),
        "delete" => bare(Command::Delete),
        "record" => bare(Command::Record),
        "eval" => bare(Command::Eval),
        "threats" => bare(Command::Threats),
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

/// The words of `load` after its file, which may come in any order.
#[derive(Clone)]
enum LoadWord {
    Rule(String),
    Game(i128),
    Moves(i128),
    Encoding(String),
}

fn selection(input: &str) -> IResult<&str, Result<Selection, Error>> {
    let is_rule = |word: &str| {
        let is_plain = word.chars().all(|it| it.is_alphabetic() || it == '-');
        is_plain && !matches!(word, "number" | "game" | "moves" | "encoding")
    };
    let words = many0(alt((
        preceded(alt((keyword("number"), keyword("game"))), integer).map(LoadWord::Game),
        preceded(keyword("moves"), integer).map(LoadWord::Moves),
        preceded(keyword("encoding"), word).map(LoadWord::Encoding),
        verify(word, is_rule).map(LoadWord::Rule),
    )));
    let has_each_once = |words: &[LoadWord]| {
        HashSet::<_>::from_iter(words.iter().map(discriminant)).len() == words.len()
    };
    let add = |mut selection: Selection, word| {
        match word {
            LoadWord::Rule(name) => selection.rule = Some(name.parse()?),
            LoadWord::Game(game) => {
                selection.game = Some(in_range("number", game, 1..=u32::MAX as usize)?)
            }
            LoadWord::Moves(moves) => {
                selection.moves = Some(in_range("moves", moves, 0..=CELL_COUNT)?)
            }
            LoadWord::Encoding(name) => {
                selection.encoding =
                    Some(name.parse().map_err(|cause| ErrorCode::BadOption.because(cause))?)
            }
        }
        Ok(selection)
    };
    verify(words, has_each_once)
        .map(|words: Vec<_>| words.into_iter().try_fold(Selection::default(), add))
        .parse(input)
}

fn book_command(input: &str) -> IResult<&str, Result<BookCommand, Error>> {
    let load = |id| in_range("the id", id, 1..=i64::MAX as u64).map(BookCommand::Load);
    alt((
        preceded(keyword("load"), integer).map(load),
        value(Ok(BookCommand::Games), keyword("games")),
        value(Ok(BookCommand::ForgetAll), (keyword("forget"), keyword("all"))),
        value(Ok(BookCommand::Forget), keyword("forget")),
        success(Ok(BookCommand::Moves)),
    ))
    .parse(input)
}

/// The one option whose value keeps its case, and may be in quotes.
fn book_setting(input: &str) -> IResult<&str, (String, String)> {
    preceded(keyword("book"), words::path)
        .map(|path| ("book".to_owned(), path.to_owned()))
        .parse(input)
}

fn layout(input: &str) -> IResult<&str, Layout> {
    alt((value(Layout::Compact, keyword("compact")), success(Layout::Grid))).parse(input)
}

fn pass(input: &str) -> IResult<&str, Option<WrittenCell>> {
    value(None, keyword("pass")).parse(input)
}

fn move_list(input: &str) -> IResult<&str, Vec<Option<WrittenCell>>> {
    let stones = coords::cells.map(|cells| cells.into_iter().map(Some).collect());
    many0(alt((pass.map(|pass| vec![pass]), stones))).map(|groups| groups.concat()).parse(input)
}

fn move_count(count: Option<i128>) -> Result<usize, Error> {
    match count.unwrap_or(1) {
        ..0 => Err(ErrorCode::OutOfRange.because("the number of moves must be 0 or more")),
        count => Ok(words::count(count)),
    }
}
