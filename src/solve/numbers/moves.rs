//! Which moves a proof must consider.

use crate::game::{Cell, CellSet, Color};
use crate::threat::{Board, Shape, Threat};

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    Fours,
    /// Moves after which it could make a five, an open four, two fours or a four-three.
    Threats,
    #[default]
    All,
}

/// What the threats on a board show.
pub enum Sight {
    /// The side to move wins within two fours of this move.
    Wins(Cell),
    /// The side to move has no legal move.
    Stuck,
    /// The attacker has left its scope, or run out of plies.
    Abandoned,
    /// Every other move loses to two fours at most, or is outside the scope.
    Moves(CellSet),
}

/// Looks at `board` for an attacker who must win within `plies`.
pub fn look(board: &Board, attacker: Color, scope: Scope, plies: usize) -> Sight {
    let attacks = board.turn() == attacker;
    let may_use = |cell| scope != Scope::Fours || board.makes_four(cell, attacker);
    let quick_win =
        board.quick_win().filter(|win| !attacks || win.plies <= plies && may_use(win.cell));
    if let Some(win) = quick_win {
        return Sight::Wins(win.cell);
    } else if !board.has_legal_move() {
        return Sight::Stuck;
    }
    let is_pressing = match scope {
        Scope::Fours => board.threats(attacker).has(Threat::Five),
        Scope::Threats => board.threats(attacker).has_at_least(Threat::FourThree),
        Scope::All => true,
    };
    if plies < 2 || !attacks && !is_pressing {
        return Sight::Abandoned;
    }

    let forced = board.forced_replies().filter(|&(loss, _)| attacks || loss <= plies);
    let cells = match forced {
        Some((_, replies)) => replies,
        None if attacks && scope == Scope::Fours => *board.threats(attacker).cells(),
        None => board.empty_cells(),
    };
    let may_foul = board.threats(board.turn()).possible_fouls() > 0;
    if !may_foul && (!attacks || scope == Scope::All) {
        return Sight::Moves(cells);
    }
    let is_in_scope = |cell| match scope {
        _ if !attacks => true,
        Scope::Fours => board.makes_four(cell, attacker),
        Scope::Threats => is_pressing || best_shape(board, cell) >= Shape::OpenTwo,
        Scope::All => true,
    };
    Sight::Moves(cells.iter().filter(|&cell| is_in_scope(cell) && board.allows(cell)).collect())
}

/// The most that the side to move would make on one line through `cell`.
pub fn best_shape(board: &Board, cell: Cell) -> Shape {
    board.shapes(cell, board.turn()).into_iter().fold(Shape::Dead, Shape::max)
}
