//! Boards and small searches, for the samples and the teacher.

use std::sync::OnceLock;

use anyhow::Result;

use crate::eval::{Model, WeightSource};
use crate::game::{Cell, Game, Position, Rule, Rules};
use crate::search::{Info, Limits, Purpose, Request, Searcher};
use crate::threat::{Board, ShapeTables, ThreatLevel};

/// The shape tables of `rules`, whose k must be the network's, and the built-in weights.
pub fn built_in_model(rules: Rules) -> &'static Model {
    static MODELS: [OnceLock<Model>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
    MODELS[rules.rule() as usize].get_or_init(|| Model {
        shape_tables: ShapeTables::new(rules),
        weights: WeightSource::BuiltIn.weights(rules),
    })
}

pub fn board_of(position: &Position) -> Board<'static> {
    Board::new(&built_in_model(position.rules()).shape_tables, position)
}

/// The first move of a VCF for the side to move, if one is found within `budget` fours. Unlike the
/// main search's VCF, this needs only a board, with no evaluator or tables.
pub fn vcf(board: &mut Board, mut budget: u32) -> Option<Cell> {
    connected_vcf(board, None, &mut budget)
}

fn connected_vcf(board: &mut Board, previous: Option<Cell>, budget: &mut u32) -> Option<Cell> {
    if let Some(win) = board.quick_win() {
        return Some(win.cell);
    }
    let mover = board.turn();
    let mut fours = if board.faces_four() {
        board.blocks().to_vec()
    } else {
        let is_connected = |&cell: &Cell| previous.is_none_or(|four| four.is_in_line(cell));
        board.threats(mover).cells().iter().filter(is_connected).collect()
    };
    fours.retain(|&cell| board.makes_four(cell, mover) && board.allows(cell));
    for four in fours {
        *budget = budget.checked_sub(1)?;
        board.make(four);
        let wins = board.faces_four()
            && !board.threats(!mover).has(ThreatLevel::Five)
            && board.blocks().into_iter().all(|block| {
                board.make(block);
                let wins = connected_vcf(board, Some(four), budget).is_some();
                board.undo();
                wins
            });
        board.undo();
        if wins {
            return Some(four);
        }
    }
    None
}

/// A searcher whose table is no larger than searches of `nodes` can fill, and so stays in the cache.
pub fn searcher_for(nodes: u32) -> Searcher {
    Searcher::new((nodes as usize * 128).clamp(1 << 18, 1 << 26))
}

/// The best line after a search of `nodes`; `None` if no stone can be played.
pub fn search(
    searcher: &mut Searcher,
    model: &Model,
    game: &Game,
    nodes: u32,
) -> Result<Option<Info>> {
    let (moves, limits) = (&game.legal_moves(), &Limits::default().nodes(nodes.into()));
    let request = Request { game, moves, limits, purpose: Purpose::Play, model, allows_pass: true };
    Ok((!moves.is_empty()).then(|| searcher.run(request, &mut ())).transpose()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::notation;

    #[test]
    fn a_vcf_is_found_within_its_budget_and_for_its_side_only() {
        // Black's j8 forces k8, and j9 is then a four-three.
        let moves = "g8f8h8a1i8a15j10j12j11o15k9o1l9c1";
        let game = notation::parse_game(Rules::gomoku(Rule::Renju), moves).unwrap();
        let mut board = board_of(game.position());
        assert!(board.quick_win().is_none() && vcf(&mut board, 0).is_none());
        assert!(vcf(&mut board, 20).is_some() && board.ply() == 0);
        board.pass();
        assert_eq!(vcf(&mut board, 20), None);
    }
}
