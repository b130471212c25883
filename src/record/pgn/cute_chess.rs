//! Cute Chess's moves, which are drops such as `P@h8`. As in chess its White moves first, and so is our black.

use super::syntax::{Parts, Token};
use crate::game::notation::{self, Point};
use crate::game::{Rule, Rules};
use crate::record::parsed::{ParseError, ParsedGame, Result, Step, Stone};

pub fn is_cute_chess(parts: &Parts) -> bool {
    parts.tag("Variant").is_some()
        || parts.tokens.iter().any(|&(text, token)| token != Token::Comment && text.contains('@'))
}

/// Reads Cute Chess's dialect, whose moves are drops such as `P@h8`. As in chess, its White moves
/// first, and is therefore our black.
pub fn read<'a>(parts: &Parts<'a>) -> Result<'a, ParsedGame<'a>> {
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
