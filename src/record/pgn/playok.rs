//! PlayOK's moves, and those of its forerunner Kurnik: gomoku with or without a swap, and renju.

use nom::Parser;
use nom::character::complete::{char, space0, usize};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;

use super::syntax::{Parts, Token};
use super::tags::{FACTS, NAMES, PLAIN, RATINGS, SWAP2};
use crate::game::notation::Point;
use crate::game::{Action, Color, OpeningRule, Rule, Seat};
use crate::record::contents::Selection;
use crate::record::note::Note;
use crate::record::parsed::{ParseError, ParsedGame, Result, Step};
use crate::record::replay::Replay;

const USUAL_SIDE: usize = 15;
/// Swap2's choice of colour comes after at most this many stones.
const SWAP2_STONES: usize = 5;
/// In renju, the indices of the two stones offered as fifth moves. The next stone repeats the one
/// selected.
const OFFERS: [usize; 2] = [4, 5];

/// Reads the dialect of PlayOK and its predecessor Kurnik: gomoku with or without a swap, and
/// renju. Also returns the seat that ends up with black.
pub fn read<'a>(parts: &Parts<'a>) -> Result<'a, (ParsedGame<'a>, Seat)> {
    let turns = Vec::from_iter(
        parts.tokens.iter().map(|&(_, token)| token).filter(|&token| token != Token::Comment),
    );
    let is_ours = has_our_tags(parts);
    let is_renju = matches!(turns[..], [Token::Stone(_), Token::Blank, ..]) && !is_ours;
    let header = parts.tag("GameType");
    let (kind, side) = match header {
        Some(value) => game_type(value)
            .filter(|(kind, _)| is_renju || [PLAIN, SWAP2].contains(kind))
            .ok_or_else(|| ParseError::expected("a game of gomoku, such as 61,15", value))?,
        None => (PLAIN, USUAL_SIDE),
    };
    let choice = turns.iter().zip([Seat::First, Seat::Second].into_iter().cycle()).find_map(
        |(token, seat)| match token {
            Token::Choice(color) => Some(if *color == Color::Black { seat } else { !seat }),
            _ => None,
        },
    );
    let is_swap2 = choice.is_some() || kind == SWAP2 && turns.len() <= SWAP2_STONES + 1;
    let start = |rule, opening| ParsedGame {
        size: Some((side, side)),
        rule: Some(rule),
        opening,
        header,
        ..ParsedGame::default()
    };
    let gomoku = |blanks_pass| {
        with_gomoku_moves(
            start(Rule::Standard, is_swap2.then_some(OpeningRule::Swap2)),
            parts,
            side,
            blanks_pass,
        )
    };

    let mut parsed = if is_renju {
        let renju = |opening| with_renju_moves(start(Rule::Renju, opening), parts, side);
        let under_rif = renju(Some(OpeningRule::Rif));
        let ends_in_opening =
            replay(&under_rif).is_none_or(|it| it.refusal.is_some() && it.game.stage().is_some());
        if ends_in_opening { renju(None) } else { under_rif }
    } else if is_ours && is_better_with_passes(&gomoku(true), &gomoku(false), parts) {
        gomoku(true)
    } else {
        gomoku(false)
    };
    if parts.tags.is_empty() {
        parsed
            .notes
            .push(Note::guess("the moves are assumed to be from PlayOK, with row 1 at the bottom"));
    }
    Ok((parsed, choice.unwrap_or(Seat::First)))
}

/// Whether the tags are exactly those that inarow 0.1 wrote, in its order. It wrote a pass as a
/// blank (`--`).
fn has_our_tags(parts: &Parts) -> bool {
    let required = [FACTS[0].0, NAMES[0], NAMES[1], "Result", "GameType"];
    let mut order =
        FACTS.map(|(name, _)| name).into_iter().chain(required.into_iter().skip(1)).chain(RATINGS);
    required.iter().all(|name| parts.tag(name).is_some())
        && parts.tag("Round") != Some("-")
        && !matches!(parts.tag("Site"), Some("PlayOK" | "kurnik"))
        && parts.tags.iter().all(|&(name, _)| order.any(|next| next == name))
}

/// A file from inarow 0.1 may be a copy of a PlayOK game, whose blanks are not passes. The reading
/// that agrees with the stated result wins.
fn is_better_with_passes(with: &ParsedGame, without: &ParsedGame, parts: &Parts) -> bool {
    let Some(with) = replay(with).filter(|it| it.refusal.is_none()) else { return false };
    let ends_without =
        || replay(without).is_some_and(|it| it.refusal.is_none() && it.game.outcome().is_some());
    with.game.outcome().is_some() || parts.outcome.is_none() || !ends_without()
}

fn replay<'a>(parsed: &ParsedGame<'a>) -> Option<Replay<'a>> {
    parsed.replay(parsed.rules(Selection::default()).ok()?).ok()
}

fn with_gomoku_moves<'a>(
    mut parsed: ParsedGame<'a>,
    parts: &Parts<'a>,
    side: usize,
    blanks_pass: bool,
) -> ParsedGame<'a> {
    // Before the choice of colour, and right after choosing white, a blank only hands the turn to
    // the correct seat.
    let (mut is_choosing, mut follows_white, mut has_late_blank) =
        (parsed.opening.is_some(), false, false);
    for &(text, token) in &parts.tokens {
        match token {
            Token::Comment => {
                parsed.add_comment(text.trim_matches(['{', '}']));
                continue;
            }
            Token::Stone(point) => parsed.add_step(text, Step::Stone(point.flipped(side))),
            Token::Pass => parsed.add_step(text, Step::Pass),
            Token::Choice(color) => {
                parsed.add_step(text, Step::Action(Action::Choose(color)));
                is_choosing = false;
            }
            Token::Blank if is_choosing || follows_white => {}
            Token::Blank => {
                has_late_blank = true;
                if blanks_pass {
                    parsed.add_step(text, Step::Pass);
                }
            }
        }
        follows_white = token == Token::Choice(Color::White);
    }
    parsed.notes.extend(has_late_blank.then(|| match blanks_pass {
        true => Note::guess("'--' is read as a pass, as inarow 0.1 wrote it"),
        false => Note::skip("a '--' after the opening is skipped: the colours keep alternating"),
    }));
    parsed
}

/// If `parsed` has no opening rule, the choice of colour and the offers are skipped.
fn with_renju_moves<'a>(
    mut parsed: ParsedGame<'a>,
    parts: &Parts<'a>,
    side: usize,
) -> ParsedGame<'a> {
    let (has_rule, mut stones) = (parsed.opening.is_some(), Vec::<Point>::new());
    for &(text, token) in &parts.tokens {
        match token {
            Token::Comment => parsed.add_comment(text.trim_matches(['{', '}'])),
            Token::Pass => parsed.add_step(text, Step::Pass),
            Token::Choice(color) if has_rule => {
                parsed.add_step(text, Step::Action(Action::Choose(color)))
            }
            Token::Choice(_) | Token::Blank => {}
            Token::Stone(point) => {
                stones.push(point.flipped(side));
                match stones.len() - 1 {
                    last if last == OFFERS[1] && has_rule => {
                        let cells =
                            OFFERS.iter().filter_map(|&index| stones[index].cell()).collect();
                        parsed.add_step(text, Step::Action(Action::Offer(cells)));
                    }
                    last if OFFERS.contains(&last) => {}
                    last => parsed.add_step(text, Step::Stone(stones[last])),
                }
            }
        }
    }
    if !has_rule {
        parsed.notes.push(Note::skip(
            "the opening breaks RIF's rule, so its swap and its offers are skipped",
        ));
    } else if stones.len() == OFFERS[1] {
        parsed.notes.push(Note::skip(
            "the last stone is skipped: it is only the first of two fifth moves offered",
        ));
    }
    parsed
}

/// The kind of game, and the board's side.
fn game_type(value: &str) -> Option<(usize, usize)> {
    let mut numbers = all_consuming(separated_pair(usize::<_, ()>, (char(','), space0), usize));
    numbers.parse(value).ok().map(|(_, numbers)| numbers)
}
