//! The words after `solve`, and the lines of its reply.

use nom::branch::alt;
use nom::combinator::{value, verify};
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::error::{Error, ErrorCode};
use super::limits::{self, NamedLimit, SearchArgs};
use super::replies::cell_list;
use crate::game::notation::coords::Coords;
use crate::solve::{GameValue, Solution, SolveScope};
use crate::storage::SolveRequest;
use crate::text::words::{self, keyword};

#[derive(Clone)]
enum Word<'a> {
    Scope(SolveScope),
    All,
    Proof(&'a str),
    Checkpoint(&'a str),
    Limit(NamedLimit),
}

/// Parses the words, which may come in any order, and then checks that they go together.
pub fn parse(input: &str) -> IResult<&str, Result<(SolveRequest, SearchArgs), Error>> {
    let word = alt((
        value(Word::Scope(SolveScope::Fours), keyword("fours")),
        value(Word::Scope(SolveScope::Threats), keyword("threats")),
        value(Word::All, keyword("all")),
        preceded(keyword("proof"), words::path).map(Word::Proof),
        preceded(keyword("checkpoint"), words::path).map(Word::Checkpoint),
        verify(limits::named_limit, |(name, _)| name != "multipv").map(Word::Limit),
    ));
    many0(word).map(combine).parse(input)
}

fn combine(words: Vec<Word>) -> Result<(SolveRequest, SearchArgs), Error> {
    let (mut request, mut limits) = (SolveRequest::default(), Vec::new());
    for word in words {
        let repeated = match word {
            Word::Scope(scope) => (std::mem::replace(&mut request.scope, scope) != SolveScope::All)
                .then_some("fours or threats"),
            Word::All => std::mem::replace(&mut request.every_move, true).then_some("all"),
            Word::Proof(path) => request.proof.replace(path.into()).and(Some("proof")),
            Word::Checkpoint(path) => {
                request.checkpoint.replace(path.into()).and(Some("checkpoint"))
            }
            Word::Limit(limit) => {
                limits.push(limit);
                None
            }
        };
        if let Some(name) = repeated {
            return Err(ErrorCode::Syntax.because(format!("{name} is given twice")));
        }
    }
    Ok((request, SearchArgs::of(&limits)?))
}

pub fn solution(solution: &Solution, coords: Coords) -> Vec<String> {
    let name = |value: GameValue| value.map_or("unknown".to_owned(), |outcome| outcome.to_string());
    let moves = solution.moves.iter();
    let mut lines: Vec<String> =
        moves.map(|&(cell, value)| format!("cell {} {}", coords.word(cell), name(value))).collect();
    lines.push(format!("value {}", name(solution.value)));
    lines.extend(solution.value.err().map(|reason| format!("reason {reason}")));
    lines.extend(solution.best.map(|cell| format!("bestmove {}", coords.spaced(cell))));
    lines.extend((!solution.pv.is_empty()).then(|| cell_list("pv", &solution.pv, coords)));
    lines.extend(solution.unwritten.map(|reason| format!("proof unwritten {reason}")));
    lines
}
