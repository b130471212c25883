//! Parsing the arguments of `newgame`, and Gomocup's rule numbers.

use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, usize};
use nom::combinator::{opt, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::game::{Game, Rule, Rules, RulesError};
use crate::text::words::{integer, keyword, separators, whole, word};

const GOMOCUP_NUMBERS: [(Rule, u8); 5] = [
    (Rule::Freestyle, 0),
    (Rule::Standard, 1),
    (Rule::Renju, 4),
    (Rule::Caro, 8),
    (Rule::CaroExact, 9),
];

impl Rule {
    /// The value of Gomocup's `INFO rule`.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn gomocup_number(self) -> u8 {
        GOMOCUP_NUMBERS.iter().find(|&&(rule, _)| rule == self).expect("every rule has a number").1
    }

    pub(crate) fn from_gomocup_number(number: i128) -> Option<Self> {
        GOMOCUP_NUMBERS.iter().find(|&&(_, known)| number == known.into()).map(|&(rule, _)| rule)
    }
}

/// Parses the arguments of `newgame` (`15 15 5 renju`, `tictactoe`, `caro`), or the output of
/// `Display`.
impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        whole(alt((displayed, parse_rules)), text).unwrap_or(Err(RulesError::Syntax))
    }
}

/// Parses the arguments of `newgame`, including any opening rule (`renju opening rif`), into a game
/// with no moves.
impl FromStr for Game {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        whole(parse_new_game, text).unwrap_or_else(|| text.parse().map(Self::new))
    }
}

impl Game {
    /// The arguments of `newgame` that start a game with these rules and this opening rule.
    pub(crate) fn arguments(&self) -> String {
        let opening = self.opening_rule().map(|rule| format!(" opening {rule}"));
        self.rules().arguments() + &opening.unwrap_or_default()
    }
}

/// Parses the rules, optionally followed by `opening NAME`.
pub fn parse_new_game(input: &str) -> IResult<&str, Result<Game, RulesError>> {
    let game = |(rules, opening): (Result<Rules, _>, Option<String>)| match opening {
        Some(name) => Game::with_opening(rules?, name.parse()?),
        None => rules.map(Game::new),
    };
    (parse_rules, opt(preceded(keyword("opening"), word))).map(game).parse(input)
}

/// Parses `ROWS COLS K [RULE]`, `tictactoe`, `gomoku` or `RULE`.
fn parse_rules(input: &str) -> IResult<&str, Result<Rules, RulesError>> {
    let rule_name =
        || verify(word, |name: &str| name.starts_with(char::is_alphabetic) && name != "opening");
    let sized = (integer, integer, integer, opt(rule_name())).map(|(rows, cols, k, rule)| {
        let [rows, cols, k] = [rows, cols, k].map(|number| usize::try_from(number).unwrap_or(0));
        let rule = rule.map_or(Ok(Rule::Freestyle), |name| name.parse())?;
        Rules::new(rows, cols, k, rule)
    });
    let named = rule_name().map(|name| match name.as_str() {
        "tictactoe" | "tic-tac-toe" => Ok(Rules::TIC_TAC_TOE),
        "gomoku" => Ok(Rules::gomoku(Rule::Freestyle)),
        rule => Ok(Rules::gomoku(rule.parse()?)),
    });
    alt((sized, named)).parse(input)
}

/// Parses `15x15, 5 in a row, renju`.
fn displayed(input: &str) -> IResult<&str, Result<Rules, RulesError>> {
    let parts =
        (separators, usize, char('x'), usize, separators, usize, tag_no_case(" in a row"), word);
    parts
        .map(|(_, rows, _, cols, _, k, _, rule)| Rules::new(rows, cols, k, rule.parse()?))
        .parse(input)
}
