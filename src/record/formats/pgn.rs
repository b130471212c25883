//! PGN as PlayOK and Cute Chess write it: tags, followed by tokens that alternate between the two
//! seats. Row 1 is at the bottom. We read both dialects, and write PlayOK's.

use std::iter;
use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_till, take_while};
use nom::character::complete::{alphanumeric1, anychar, char, digit1, space0, usize};
use nom::combinator::{
    all_consuming, consumed, iterator, not, opt, peek, recognize, value, verify,
};
use nom::multi::{many_m_n, many0_count, many1_count};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use super::codec::{Codec, PropertyValue, Split};
use super::move_string;
use crate::game::notation::{self, Point};
use crate::game::{Action, Color, Game, Move, OpeningRule, Outcome, Rule, Rules, Seat};
use crate::record::contents::{Record, Selection};
use crate::record::diagnostics::{FormatLimit, Note};
use crate::record::facts;
use crate::record::parsed::{self, ParseError, ParsedGame, Result, Step, Stone};
use crate::record::replay::Replay;
use crate::record::result::{Ending, GameResult};
use crate::record::tree::GameTree;

pub const CODEC: Codec = Codec {
    extension: "pgn",
    holds_many: true,
    split: |text, _| Ok(Split::new(split(text), None)),
    read: |input| read(input.text),
    writer: |_| {
        let mut gap = "";
        Box::new(move |record: &Record, tree: &GameTree| {
            std::mem::replace(&mut gap, "\n").to_owned() + &write(record, tree)
        })
    },
    refuses: &[FormatLimit::Setup, FormatLimit::K, FormatLimit::Rectangle],
    holds_name: |name| name != UNKNOWN,
    holds_property,
    holds_rules: |rules| rules.rule() == Rule::Standard,
    holds_opening: |rule| rule == OpeningRule::Swap2,
    holds_ending: true,
    result: Record::result_of_line,
    ..Codec::BASIC
};

/// The tags that are facts about the whole game, each with its SGF property.
const FACTS: [(&str, &str); 5] =
    [("Event", "EV"), ("Site", "PC"), ("Date", "DT"), ("Round", "RO"), ("TimeControl", "TM")];
/// PlayOK's tags for the names and ratings of the first and second seat. Cute Chess swaps them.
const NAMES: [&str; 2] = ["Black", "White"];
const RATINGS: [&str; 2] = ["BlackElo", "WhiteElo"];
/// The SGF properties of black's and white's ratings.
const RATING_PROPERTIES: [&str; 2] = ["BR", "WR"];
/// The tags derived from the moves. They are not stored, since editing the game would make them
/// wrong.
const OF_MOVES: [&str; 6] = ["Result", "GameType", "Variant", "FEN", "SetUp", "PlyCount"];

const TERMINATION: &str = "Termination";
/// The values of the `Termination` tag. The first one listed for each ending is the one we write.
const ENDINGS: [(&str, Ending); 6] = [
    ("resignation", Ending::Resignation),
    ("time forfeit", Ending::Time),
    ("rules infraction", Ending::Foul),
    ("abandoned", Ending::Forfeit),
    ("illegal move", Ending::Forfeit),
    ("stalled connection", Ending::Forfeit),
];

/// The kinds of game in the `GameType` tag.
const PLAIN: usize = 60;
const SWAP2: usize = 61;

/// Converts the value of the tag `name` for its SGF property, if that can represent it.
fn to_sgf(name: &str, value: &str) -> Option<String> {
    match name {
        // PGN has `2024.03.??` where SGF has `2024-03`.
        "Date" => {
            let known =
                Vec::from_iter(value.split(['.', '-', '/']).take_while(|part| !part.contains('?')));
            let is_date = known
                .iter()
                .zip([4, 2, 2, 0])
                .all(|(part, digits)| part.len() == digits && is_number(part));
            is_date.then(|| known.join("-"))
        }
        "TimeControl" => is_number(value).then(|| value.to_owned()),
        _ => Some(value.to_owned()),
    }
}

/// The reverse of [`to_sgf`].
fn from_sgf(name: &str, value: &str) -> Option<String> {
    match (name, to_sgf(name, value)?) {
        ("Date", date) if date == value.replace('.', "-") => {
            Some(Vec::from_iter(date.split('-').chain(["??"; 2]).take(3)).join("."))
        }
        (_, same) => Some(same).filter(|same| same == value),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// More tags or tokens than any game has. Any beyond this count as damage.
const MAX_PARTS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Stone(Point),
    Pass,
    Choice(Color),
    /// `--`, which fills a seat's turn.
    Blank,
    /// Text in braces.
    Comment,
}

/// The tags and tokens of one game.
struct Parts<'a> {
    /// Names and values, still escaped.
    tags: Vec<(&'a str, &'a str)>,
    tokens: Vec<(&'a str, Token)>,
    /// The result after the moves, with the first seat as black.
    outcome: Option<Outcome>,
    /// Any unparsable text after the moves.
    damage: Option<&'a str>,
}

impl<'a> Parts<'a> {
    fn new(text: &'a str) -> Self {
        let (mut body, tags) =
            many_m_n(0, MAX_PARTS, tag_pair).parse(text).unwrap_or((text, Vec::new()));
        let next = || {
            let (rest, token) = token(body).ok()?;
            body = rest;
            Some(token)
        };
        let tokens = Vec::from_iter(iter::from_fn(next).take(MAX_PARTS));
        let (rest, outcome) = result(body).unwrap_or((body, None));
        let damage = parsed::lines(numbers(rest).map_or(rest, |(rest, _)| rest)).next();
        Self { tags, tokens, outcome, damage }
    }

    fn tag(&self, wanted: &str) -> Option<&'a str> {
        self.tags.iter().find(|&&(name, _)| name == wanted).map(|&(_, value)| value)
    }
}

/// Without tags, PGN differs from a move string only by a choice of colour, or by a blank among
/// numbered pairs of moves.
pub fn is_pgn(text: &str) -> bool {
    let mut tokens = iterator(text, token).take(1000);
    tag_pair(text).is_ok()
        || tokens.any(|(_, token)| matches!(token, Token::Choice(_)))
        || has_blank_in_pairs(text)
}

fn has_blank_in_pairs(text: &str) -> bool {
    let word = || preceded(space, alt((tag("--"), recognize(notation::parse_name))));
    let mut pairs = iterator(text, preceded((space, digit1, char('.')), (word(), opt(word()))));
    let has_blank = pairs
        .by_ref()
        .take(1000)
        .fold(false, |has, (first, second)| has || first == "--" || second == Some("--"));
    has_blank && pairs.finish().is_ok_and(|(rest, ())| token(rest).is_err())
}

/// Whether every parenthesis is inside a tag line, and so cannot start an SGF game.
pub fn has_parentheses_only_in_tags(text: &str) -> bool {
    parsed::lines(text).all(|line| !line.contains('(') || tag_pair(line).is_ok())
}

fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut rest = text;
    iter::from_fn(move || {
        let (after, game) =
            game_text(rest).ok().filter(|(_, game)| parsed::lines(game).next().is_some())?;
        rest = after;
        Some(parsed::span_of(text, game))
    })
}

/// A game ends after its result, or else where the next one's tags begin.
fn game_text(input: &str) -> IResult<&str, &str> {
    let later_tag = verify(tag_pair, |(name, _): &(&str, _)| *name != "Event");
    let damage = (space, opt(anychar), take_till(|it| it == '['));
    let ending = alt((result.map(drop), (space, peek(tag_pair)).map(drop), damage.map(drop)));
    recognize((opt(tag_pair), many0_count(later_tag), many0_count(token), ending)).parse(input)
}

fn space(input: &str) -> IResult<&str, &str> {
    take_while(parsed::is_padding).parse(input)
}

/// Move numbers and the whitespace around them.
fn numbers(input: &str) -> IResult<&str, &str> {
    recognize((space, many0_count((digit1, many1_count(char('.')), space)))).parse(input)
}

fn tag_pair(input: &str) -> IResult<&str, (&str, &str)> {
    let text = recognize(many0_count(alt((is_not("\\\"\r\n"), recognize((char('\\'), anychar))))));
    let pair = separated_pair(alphanumeric1, space0, delimited(char('"'), text, char('"')));
    delimited((space, char('['), space0), pair, (space0, char(']'))).parse(input)
}

fn token(input: &str) -> IResult<&str, (&str, Token)> {
    let tokens = (
        value(Token::Choice(Color::Black), tag_no_case("black")),
        value(Token::Choice(Color::White), tag_no_case("white")),
        value(Token::Pass, (tag_no_case("pass"), not(alphanumeric1))),
        // Word processors turn two hyphens into a dash.
        value(Token::Blank, alt((tag("--"), tag("–"), tag("—")))),
        value(Token::Comment, (char('{'), take_till(|it| it == '}' || it == '{'), char('}'))),
        preceded(opt(tag_no_case("P@")), notation::parse_name).map(Token::Stone),
    );
    preceded(numbers, consumed(alt(tokens))).parse(input)
}

fn result(input: &str) -> IResult<&str, Option<Outcome>> {
    preceded(numbers, move_string::result).parse(input)
}

fn read(text: &str) -> Result<'_, ParsedGame<'_>> {
    let parts = Parts::new(text);
    let is_cute_chess = is_cute_chess(&parts);
    let (mut parsed, black) =
        if is_cute_chess { (read_cute_chess(&parts)?, Seat::First) } else { read_playok(&parts)? };
    if let Some(damage) = parts.damage {
        parsed.add_move(|| Err(ParseError::expected("a move such as h8", damage)));
    }

    let value_of = |name| parts.tag(name).map(unescaped).unwrap_or_default();
    for (color, seat) in Color::BOTH.into_iter().zip([black, !black]) {
        let side = if is_cute_chess { !seat } else { seat };
        parsed.names[color] = parsed::name(&value_of(NAMES[side])).filter(|name| name != "?");
        facts::add(
            &mut parsed.remarks.properties,
            RATING_PROPERTIES[color],
            &value_of(RATINGS[side]),
        );
    }

    let in_tag = parts.tag("Result").and_then(|value| move_string::result(value.trim()).ok()?.1);
    if parts.outcome.zip(in_tag).is_some_and(|(after_moves, in_tag)| after_moves != in_tag) {
        parsed.notes.push(Note::conflict(
            "the Result tag differs from the result after the moves; the tag is ignored",
        ));
    }
    // PGN gives the result by seat, not by colour.
    let outcome = parts.outcome.or(in_tag).map(|outcome| match outcome {
        Outcome::Win(winner) if black == Seat::Second => Outcome::Win(!winner),
        _ => outcome,
    });
    let termination =
        ENDINGS.into_iter().find(|(words, _)| value_of(TERMINATION).eq_ignore_ascii_case(words));
    let ending =
        termination.filter(|_| matches!(outcome, Some(Outcome::Win(_)))).map(|(_, ending)| ending);
    parsed.result = outcome.map(|outcome| GameResult { outcome, ending });

    let (properties, mut others) = (&mut parsed.remarks.properties, Vec::new());
    for &(name, value) in &parts.tags {
        let value = unescaped(value);
        let fact = FACTS.into_iter().find(|&(tag, _)| tag == name);
        match fact.and_then(|(_, property)| Some((property, to_sgf(name, value.trim())?))) {
            Some((property, value)) => facts::add(properties, property, &value),
            None if NAMES.iter().chain(&RATINGS).chain(&OF_MOVES).any(|&tag| tag == name) => {}
            None if name == TERMINATION && ending.is_some() => {}
            None => others.push((name, value)),
        }
    }
    facts::add_others(properties, others);
    Ok(parsed)
}

fn unescaped(value: &str) -> String {
    Vec::from_iter(value.split("\\\\").map(|part| part.replace("\\\"", "\""))).join("\\")
}

const USUAL_SIDE: usize = 15;
/// Swap2's choice of colour comes after at most this many stones.
const SWAP2_STONES: usize = 5;
/// In renju, the indices of the two stones offered as fifth moves. The next stone repeats the one
/// selected.
const OFFERS: [usize; 2] = [4, 5];

/// Reads the dialect of PlayOK and its predecessor Kurnik: gomoku with or without a swap, and
/// renju. Also returns the seat that ends up with black.
fn read_playok<'a>(parts: &Parts<'a>) -> Result<'a, (ParsedGame<'a>, Seat)> {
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

fn is_cute_chess(parts: &Parts) -> bool {
    parts.tag("Variant").is_some()
        || parts.tokens.iter().any(|&(text, token)| token != Token::Comment && text.contains('@'))
}

/// Reads Cute Chess's dialect, whose moves are drops such as `P@h8`. As in chess, its White moves
/// first, and is therefore our black.
fn read_cute_chess<'a>(parts: &Parts<'a>) -> Result<'a, ParsedGame<'a>> {
    let mut parsed = ParsedGame { rows_from_bottom: true, ..ParsedGame::default() };
    if let Some(variant) = parts.tag("Variant") {
        let rules = match variant.to_ascii_lowercase().as_str() {
            "gomoku" => Rules::gomoku(Rule::Standard),
            "gomokufreestyle" => Rules::gomoku(Rule::Freestyle),
            "tictactoe" => Rules::TIC_TAC_TOE,
            _ => {
                return Err(ParseError::expected(
                    "the variant gomoku, gomokufreestyle or tictactoe",
                    variant,
                ));
            }
        };
        (parsed.size, parsed.k, parsed.rule) =
            (Some((rules.rows(), rules.cols())), Some(rules.k()), Some(rules.rule()));
    }
    if let Some(text) = parts.tag("FEN") {
        let (_, (diagram, turn)) = notation::parse_cute_chess_fen(text)
            .map_err(|_| ParseError::expected("a FEN", text))?;
        (parsed.size, parsed.header, parsed.turn) =
            (Some((diagram.0.len(), diagram.0[0].len())), Some(text), Some(turn));
        for (cells, row) in diagram.0.iter().zip(0..) {
            let stones = cells.iter().zip(0..).filter(|(color, _)| color.is_some());
            parsed.setup.extend(stones.map(|(&color, col)| Stone {
                text,
                point: Point { row, col },
                color,
            }));
        }
    }
    for &(text, token) in &parts.tokens {
        match token {
            Token::Stone(point) => parsed.add_step(text, Step::Stone(point)),
            Token::Comment => parsed.add_comment(text.trim_matches(['{', '}'])),
            Token::Pass | Token::Blank => parsed.add_step(text, Step::Pass),
            Token::Choice(_) => {
                parsed.add_move(|| Err(ParseError::expected("a move such as P@h8", text)))
            }
        }
    }
    Ok(parsed)
}

const PAIRS_PER_LINE: usize = 6;
const BLANK: &str = "--";
const UNKNOWN: &str = "?";

fn holds_property(
    PropertyValue { name: property, value, is_first, is_in_root }: PropertyValue,
) -> bool {
    let is_held = match FACTS.into_iter().find(|&(_, it)| it == property) {
        Some((name, _)) => is_first && from_sgf(name, value).is_some(),
        None if property == facts::OTHER => other_tag(value).is_some(),
        None => is_first && RATING_PROPERTIES.contains(&property),
    };
    is_in_root && is_held && !value.contains(char::is_control)
}

/// The tag for a fact without an SGF property, unless the reader would interpret it differently.
fn other_tag(fact: &str) -> Option<(&str, &str)> {
    let (name, value) = fact.split_once(':')?;
    let is_fact = FACTS.iter().any(|&(tag, _)| tag == name) && to_sgf(name, value).is_some();
    let is_taken = is_fact || NAMES.iter().chain(&RATINGS).chain(&OF_MOVES).any(|&tag| tag == name);
    let is_word = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_word && !is_taken).then_some((name, value))
}

fn write(record: &Record, tree: &GameTree) -> String {
    let is_swap2 = record.game.opening_rule() == Some(OpeningRule::Swap2);
    let game = &if is_swap2 { record.game.clone() } else { record.game.without_opening() };
    let result = record.result_of_line(tree);
    let score = match result.map(|result| result.outcome) {
        Some(Outcome::Win(winner)) => ["1-0", "0-1"][game.seat_of(winner)],
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    };
    let ending = result.and_then(|result| result.ending_off_board());
    let termination =
        ENDINGS.into_iter().find(|&(_, it)| Some(it) == ending).map(|(words, _)| words.to_owned());
    let kind = format!("{},{}", if is_swap2 { SWAP2 } else { PLAIN }, game.rules().rows());
    let by_seat = [Seat::First, Seat::Second].map(|seat| game.color_of(seat));
    let others = Vec::from_iter(facts::values(tree, facts::OTHER));

    let fact = |(name, property)| {
        (name, facts::get(tree, property).and_then(|value| from_sgf(name, &value)))
    };
    let mut tags = Vec::from(FACTS.map(fact));
    tags[0].1.get_or_insert_with(|| UNKNOWN.to_owned());
    tags.extend(
        NAMES
            .into_iter()
            .zip(by_seat.map(|color| record.names[color].clone().or(Some(UNKNOWN.to_owned())))),
    );
    tags.extend([("Result", Some(score.to_owned())), ("GameType", Some(kind))]);
    tags.extend(
        RATINGS.into_iter().zip(by_seat.map(|color| facts::get(tree, RATING_PROPERTIES[color]))),
    );
    tags.push((TERMINATION, termination));
    tags.extend(
        others
            .iter()
            .filter_map(|fact| other_tag(fact))
            .map(|(name, value)| (name, Some(value.to_owned()))),
    );

    let mut text = String::new();
    for (name, value) in tags.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        text += &format!("[{name} \"{value}\"]\n");
    }
    for (index, pair) in tokens(game).chunks(2).enumerate() {
        text += &format!(
            "{}{}. {}",
            if index % PAIRS_PER_LINE == 0 { '\n' } else { ' ' },
            index + 1,
            pair.join(" ")
        );
    }
    format!("{text}{}{score}\n", if game.history().is_empty() { '\n' } else { ' ' })
}

fn tokens(game: &Game) -> Vec<String> {
    let mut tokens = Vec::new();
    for action in game.actions() {
        match action {
            Action::Choose(color) => {
                // After five stones the choice is the first seat's, and white always moves next.
                let chooser = if tokens.len() == 3 { Seat::Second } else { Seat::First };
                tokens.extend((chooser == Seat::First).then(|| BLANK.to_owned()));
                tokens.push(color.to_string());
                tokens.extend((color == Color::White).then(|| BLANK.to_owned()));
            }
            Action::Move(Move::Stone(cell)) => {
                tokens.push(notation::name_from_bottom(cell, game.rules().rows()))
            }
            _ => tokens.push(Move::Pass.to_string()),
        }
    }
    tokens
}
