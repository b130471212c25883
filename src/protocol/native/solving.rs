//! The words after `solve`.

use nom::branch::alt;
use nom::combinator::value;
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::error::{Error, ErrorCode};
use super::limits::{self, NamedLimit, SearchArgs};
use crate::solve::SolveScope;
use crate::storage::SolveRequest;
use crate::text::words::{self, keyword};

#[derive(Clone)]
enum Word<'a> {
    Scope(SolveScope),
    All,
    Shortest,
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
        value(Word::Shortest, keyword("shortest")),
        preceded(keyword("proof"), words::path).map(Word::Proof),
        preceded(keyword("checkpoint"), words::path).map(Word::Checkpoint),
        limits::named_limit.map(Word::Limit),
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
            Word::Shortest => std::mem::replace(&mut request.shortest, true).then_some("shortest"),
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
    if request.shortest && request.scope != SolveScope::Fours {
        return Err(ErrorCode::Syntax.because("shortest goes with fours"));
    }
    Ok((request, SearchArgs::of(&limits)?))
}
