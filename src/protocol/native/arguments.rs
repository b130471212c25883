//! Parsers for the arguments of commands.
//!
//! A parser fails if the words do not match the command's usage. If they match but make no sense,
//! such as a number out of range, it succeeds with an `Err` that explains why.

use std::collections::HashSet;
use std::mem::discriminant;
use std::ops::RangeInclusive;
use std::time::Duration;

use nom::branch::alt;
use nom::combinator::{opt, success, value, verify};
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::error::{Error, ErrorCode, in_range};
use crate::engine::Level;
use crate::game::notation::coords::{self, Coords, WrittenCell, cell_list};
use crate::game::notation::{self, Diagram};
use crate::game::{CELL_COUNT, Cell, Color, Position, Rules};
use crate::protocol::drawing::Layout;
use crate::record::Selection;
use crate::search::{Clock, FirstMoves, Limits};
use crate::solve::SolveScope;
use crate::storage::SolveRequest;
use crate::text::duration;
use crate::text::words::{self, integer, keyword, word};

/// About thirty years.
const MILLISECONDS: RangeInclusive<u64> = 0..=1_000_000_000_000;
const TIMES: [&str; 5] = ["movetime", "btime", "wtime", "binc", "winc"];

/// The name of a limit and its unchecked value. Times are in milliseconds.
type NamedLimit = (String, i128);

fn named_limit(input: &str) -> IResult<&str, NamedLimit> {
    let with_unit =
        word.map_opt(|time| i128::try_from(duration::parse(&time, None)?.as_millis()).ok());
    let time = (verify(word, |name: &str| TIMES.contains(&name)), alt((integer, with_unit)));
    let count = (verify(word, |name: &str| matches!(name, "nodes" | "depth")), integer);
    alt((time, count, value(("infinite".to_owned(), 0), keyword("infinite")))).parse(input)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Restriction {
    Only,
    Except,
}

enum SearchWord {
    Limit(NamedLimit),
    Level(String),
    Restriction(Restriction, Vec<WrittenCell>),
}

/// The arguments of a search, not yet applied to a game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchArgs {
    limits: Limits,
    remaining: [Option<Duration>; 2],
    increments: [Duration; 2],
    restriction: Option<(Restriction, Vec<WrittenCell>)>,
    /// The number of the first move to review.
    pub from: Option<usize>,
    /// The level for this move only.
    pub level: Option<Level>,
}

impl SearchArgs {
    /// Parses the limits and the `extra` words in any order, and then checks their numbers.
    pub fn parser<'a>(
        extra: &'static [&str],
    ) -> impl Parser<&'a str, Output = Result<Self, Error>, Error = nom::error::Error<&'a str>>
    {
        let extra =
            move |name| verify(word, move |word: &str| word == name && extra.contains(&name));
        let kind = alt((
            value(Restriction::Only, extra("only")),
            value(Restriction::Except, extra("except")),
        ));
        let limit = alt((named_limit, (alt((extra("multipv"), extra("from"))), integer)));
        let restriction =
            (kind, cell_list).map(|(kind, cells)| SearchWord::Restriction(kind, cells));
        let level = preceded(extra("level"), word).map(SearchWord::Level);
        many0(alt((limit.map(SearchWord::Limit), level, restriction))).map(Self::combine)
    }

    fn combine(words: Vec<SearchWord>) -> Result<Self, Error> {
        let (mut limits, mut level, mut restriction) = (Vec::new(), None, None);
        for word in words {
            match word {
                SearchWord::Limit(limit) => limits.push(limit),
                SearchWord::Level(_) if level.is_some() => {
                    return Err(ErrorCode::Syntax.because("level is given twice"));
                }
                SearchWord::Level(name) => {
                    level = Some(name.parse().map_err(|cause| ErrorCode::BadOption.because(cause))?)
                }
                SearchWord::Restriction(kind, cells) if restriction.is_none() => {
                    restriction = Some((kind, cells))
                }
                SearchWord::Restriction(..) => {
                    return Err(ErrorCode::Syntax.because("only or except is given twice"));
                }
            }
        }
        Ok(Self { restriction, level, ..Self::of(&limits)? })
    }

    fn of(limits: &[NamedLimit]) -> Result<Self, Error> {
        let mut args = Self::default();
        for (index, (name, number)) in limits.iter().enumerate() {
            if limits[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(ErrorCode::Syntax.because(format!("{name} is given twice")));
            }
            args.set(name, *number)?;
        }
        Ok(args)
    }

    /// The limits for a search with `turn` to move. `locate` converts written cells to cells on the
    /// board.
    pub fn limits(
        &self,
        turn: Color,
        locate: impl Fn(&[WrittenCell]) -> Result<Vec<Cell>, Error>,
    ) -> Result<Limits, Error> {
        let increment = self.increments[turn];
        Ok(Limits {
            clock: self.remaining[turn].map(|remaining| Clock { remaining, increment }),
            first_moves: match &self.restriction {
                None => FirstMoves::All,
                Some((Restriction::Only, cells)) => FirstMoves::Only(locate(cells)?),
                Some((Restriction::Except, cells)) => FirstMoves::Except(locate(cells)?),
            },
            ..self.limits.clone()
        })
    }

    fn set(&mut self, name: &str, number: i128) -> Result<(), Error> {
        let time = || in_range(name, number, MILLISECONDS).map(Duration::from_millis);
        match name {
            "nodes" => self.limits.nodes = Some(in_range(name, number, 1..=u64::MAX)?),
            "depth" => self.limits.depth = Some(in_range(name, number, 1..=Limits::MAX_DEPTH)?),
            "multipv" => self.limits.multipv = Some(in_range(name, number, 1..=CELL_COUNT)?),
            "from" => self.from = Some(in_range(name, number, 1..=2 * CELL_COUNT)?),
            "movetime" => self.limits.movetime = Some(time()?),
            "btime" => self.remaining[Color::Black] = Some(time()?),
            "wtime" => self.remaining[Color::White] = Some(time()?),
            "binc" => self.increments[Color::Black] = time()?,
            "winc" => self.increments[Color::White] = time()?,
            _ => self.limits.infinite = true,
        }
        Ok(())
    }
}

/// One argument of `solve`.
#[derive(Clone)]
enum SolveWord<'a> {
    Scope(SolveScope),
    All,
    Shortest,
    Proof(&'a str),
    Checkpoint(&'a str),
    Limit(NamedLimit),
}

/// Parses the arguments of `solve` in any order, and then checks that they are compatible.
pub fn solve(input: &str) -> IResult<&str, Result<(SolveRequest, SearchArgs), Error>> {
    let word = alt((
        value(SolveWord::Scope(SolveScope::Fours), keyword("fours")),
        value(SolveWord::Scope(SolveScope::Threats), keyword("threats")),
        value(SolveWord::All, keyword("all")),
        value(SolveWord::Shortest, keyword("shortest")),
        preceded(keyword("proof"), words::path).map(SolveWord::Proof),
        preceded(keyword("checkpoint"), words::path).map(SolveWord::Checkpoint),
        named_limit.map(SolveWord::Limit),
    ));
    many0(word).map(solve_request).parse(input)
}

fn solve_request(words: Vec<SolveWord>) -> Result<(SolveRequest, SearchArgs), Error> {
    let (mut request, mut limits) = (SolveRequest::default(), Vec::new());
    for word in words {
        let repeated = match word {
            SolveWord::Scope(scope) => (std::mem::replace(&mut request.scope, scope)
                != SolveScope::All)
                .then_some("fours or threats"),
            SolveWord::All => std::mem::replace(&mut request.every_move, true).then_some("all"),
            SolveWord::Shortest => {
                std::mem::replace(&mut request.shortest, true).then_some("shortest")
            }
            SolveWord::Proof(path) => request.proof.replace(path.into()).and(Some("proof")),
            SolveWord::Checkpoint(path) => {
                request.checkpoint.replace(path.into()).and(Some("checkpoint"))
            }
            SolveWord::Limit(limit) => {
                limits.push(limit);
                None
            }
        };
        if let Some(name) = repeated {
            return Err(ErrorCode::Syntax.because(format!("{name} is given twice")));
        }
    }
    if request.shortest && request.scope != SolveScope::Fours {
        return Err(ErrorCode::Syntax.because("shortest requires fours"));
    }
    Ok((request, SearchArgs::of(&limits)?))
}

/// The stones of `setup`.
pub enum Stones {
    Drawn(Diagram),
    /// Black's, then white's.
    Listed([Vec<WrittenCell>; 2]),
}

impl Stones {
    /// The position with these stones. `locate` converts written cells to cells on the board.
    pub fn position(
        &self,
        rules: Rules,
        turn: Option<Color>,
        coords: Coords,
        locate: impl Fn(&[WrittenCell]) -> Result<Vec<Cell>, Error>,
    ) -> Result<Position, Error> {
        let lists = match self {
            Self::Drawn(diagram) => {
                return diagram
                    .position(rules, turn)
                    .map_err(|error| ErrorCode::BadPosition.because(error));
            }
            Self::Listed(lists) => lists,
        };
        let mut position = Position::new(rules);
        for color in Color::BOTH {
            for cell in locate(&lists[color])? {
                if position.stone(cell).is_some() {
                    return Err(ErrorCode::BadPosition
                        .because(format!("{} is given twice", coords.word(cell))));
                }
                position.set_stone(cell, Some(color));
            }
        }
        position.set_turn(turn.unwrap_or(position.turn_by_count()));
        Ok(position)
    }
}

/// Parses the arguments of `setup`: the stones, and the side to move if it is given.
pub fn setup(input: &str) -> IResult<&str, (Result<Stones, Error>, Option<Color>)> {
    alt(((lists.map(Ok), opt(preceded(keyword("turn"), color))), (diagram, opt(color))))
        .parse(input)
}

fn lists(input: &str) -> IResult<&str, Stones> {
    let (rest, (first, cells)) = (color, cell_list).parse(input)?;
    let other = opt(preceded(verify(color, |&second| second != first), cell_list));
    // A colour alone more likely means the turn than an empty board.
    let (rest, others) =
        verify(other, |others| others.is_some() || !cells.is_empty()).parse(rest)?;
    let mut lists = [cells, others.unwrap_or_default()];
    lists.rotate_left(first as usize);
    Ok((rest, Stones::Listed(lists)))
}

fn diagram(input: &str) -> IResult<&str, Result<Stones, Error>> {
    let parsed = |text: String| match notation::parse_diagram(&text) {
        Ok(("", diagram)) => Ok(Stones::Drawn(diagram)),
        _ => Err(ErrorCode::BadPosition
            .because("a diagram holds only x, o and ., with / between its rows")),
    };
    word.map(parsed).parse(input)
}

fn color(input: &str) -> IResult<&str, Color> {
    alt((value(Color::Black, keyword("black")), value(Color::White, keyword("white")))).parse(input)
}

/// One of the arguments that follow the file of `load` or `games`, in any order.
#[derive(Clone)]
enum LoadWord {
    Rule(String),
    Game(i128),
    Moves(i128),
    Encoding(String),
}

pub fn selection(input: &str) -> IResult<&str, Result<Selection, Error>> {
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

/// The arguments of `book`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BookCommand {
    Moves,
    Games,
    Load(u64),
    Forget,
    ForgetAll,
}

pub fn book_command(input: &str) -> IResult<&str, Result<BookCommand, Error>> {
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

/// An option's name and value. Only a path keeps its case, and may be quoted.
pub fn setting(input: &str) -> IResult<&str, (String, String)> {
    let file = |name: &'static str| {
        preceded(keyword(name), words::path).map(move |path| (name.to_owned(), path.to_owned()))
    };
    alt((file("book"), file("strategy"), (word, word))).parse(input)
}

pub fn layout(input: &str) -> IResult<&str, Layout> {
    alt((value(Layout::Compact, keyword("compact")), success(Layout::Grid))).parse(input)
}

/// A cell, or `None` for a pass.
pub fn one_move(input: &str) -> IResult<&str, Option<WrittenCell>> {
    alt((pass, coords::cell.map(Some))).parse(input)
}

fn pass(input: &str) -> IResult<&str, Option<WrittenCell>> {
    value(None, keyword("pass")).parse(input)
}

pub fn move_list(input: &str) -> IResult<&str, Vec<Option<WrittenCell>>> {
    let stones = coords::cells.map(|cells| cells.into_iter().map(Some).collect());
    many0(alt((pass.map(|pass| vec![pass]), stones))).map(|groups| groups.concat()).parse(input)
}

pub fn move_count(count: Option<i128>) -> Result<usize, Error> {
    match count.unwrap_or(1) {
        ..0 => Err(ErrorCode::OutOfRange.because("the number of moves must be 0 or more")),
        count => Ok(words::count(count)),
    }
}
