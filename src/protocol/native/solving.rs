//! The words after `solve`, and the lines of its reply.

use nom::branch::alt;
use nom::combinator::{value, verify};
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::error::{Code, Error};
use super::limits::{self, NamedLimit, SearchOrder};
use super::replies::cell_list;
use crate::protocol::coords::Coords;
use crate::protocol::words::{self, keyword};
use crate::solve::{Answer, Scope, Task, Value};

#[derive(Clone)]
enum Word<'a> {
    Scope(Scope),
    All,
    Proof(&'a str),
    Checkpoint(&'a str),
    Limit(NamedLimit),
}

/// Parses the words, which may come in any order, and then checks that they go together.
pub fn parse(input: &str) -> IResult<&str, Result<(Task, SearchOrder), Error>> {
    let word = alt((
        value(Word::Scope(Scope::Fours), keyword("fours")),
        value(Word::Scope(Scope::Threats), keyword("threats")),
        value(Word::All, keyword("all")),
        preceded(keyword("proof"), words::path).map(Word::Proof),
        preceded(keyword("checkpoint"), words::path).map(Word::Checkpoint),
        verify(limits::named_limit, |(name, _)| name != "multipv").map(Word::Limit),
    ));
    many0(word).map(order).parse(input)
}

fn order(words: Vec<Word>) -> Result<(Task, SearchOrder), Error> {
    let (mut task, mut limits) = (Task::default(), Vec::new());
    for word in words {
        let repeated = match word {
            Word::Scope(scope) => (std::mem::replace(&mut task.scope, scope) != Scope::All)
                .then_some("fours or threats"),
            Word::All => std::mem::replace(&mut task.every_move, true).then_some("all"),
            Word::Proof(path) => task.proof.replace(path.into()).and(Some("proof")),
            Word::Checkpoint(path) => task.checkpoint.replace(path.into()).and(Some("checkpoint")),
            Word::Limit(limit) => {
                limits.push(limit);
                None
            }
        };
        if let Some(name) = repeated {
            return Err(Code::Syntax.because(format!("{name} is given twice")));
        }
    }
    Ok((task, SearchOrder::of(&limits)?))
}

pub fn answer(answer: &Answer, coords: Coords) -> Vec<String> {
    let name = |value: Value| value.map_or("unknown".to_owned(), |outcome| outcome.to_string());
    let moves = answer.moves.iter();
    let mut lines: Vec<String> =
        moves.map(|&(cell, value)| format!("cell {} {}", coords.word(cell), name(value))).collect();
    lines.push(format!("value {}", name(answer.value)));
    lines.extend(answer.value.err().map(|reason| format!("reason {reason}")));
    lines.extend(answer.best.map(|cell| format!("bestmove {}", coords.spaced(cell))));
    lines.extend((!answer.line.is_empty()).then(|| cell_list("pv", &answer.line, coords)));
    lines
}
