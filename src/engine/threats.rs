//! Listing both sides' threats by the names that players use.

use std::fmt;

use super::error::Error;
use crate::eval::Model;
use crate::game::{Cell, Color, DIRECTIONS, Game, Position};
use crate::platform::threads;
use crate::solve::{SolveScope, Solver, SolverLimits};
use crate::threat::{Board, Shape};

/// About a second of search, which solves every known puzzle.
const VCF_NODES: u64 = 1_000_000;
const VCF_MEGABYTES: usize = 6;

/// What a move would make. For any k, a *four* is one stone short of a win, and a *three* can
/// become an open four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum ThreatKind {
    /// A winning line.
    Five,
    /// A four that a single stone cannot stop.
    OpenFour,
    /// Two fours, a four and a three, or two threes.
    Double,
    /// One four.
    Four,
    /// One three.
    Three,
    /// A VCF: a win by continuous fours.
    Fours,
}

impl fmt::Display for ThreatKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Five => "five",
            Self::OpenFour => "open-four",
            Self::Double => "double",
            Self::Four => "four",
            Self::Three => "three",
            Self::Fours => "fours",
        })
    }
}

/// The threats of one kind that one side would have if it were to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Threat {
    /// The side that has the threats.
    pub color: Color,
    /// What the moves make. A cell is listed only under its strongest kind.
    pub kind: ThreatKind,
    /// The moves in row-major order; for a VCF, both sides' moves up to the winning stone.
    pub cells: Vec<Cell>,
}

pub fn threats(game: &Game, model: &Model) -> Result<Vec<Threat>, Error> {
    let mut threats = Vec::new();
    for color in Color::BOTH.into_iter().filter(|_| game.outcome().is_none()) {
        let mut position = game.position().clone();
        position.set_turn(color);
        let board = Board::new(&model.shape_tables, &position);
        let mut made = Vec::from_iter(
            position
                .playable_cells()
                .filter_map(|cell| Some((kind_at(&board, model, cell)?, cell))),
        );
        made.sort();
        for same in made.chunk_by(|a, b| a.0 == b.0) {
            threats.push(Threat {
                color,
                kind: same[0].0,
                cells: same.iter().map(|&(_, cell)| cell).collect(),
            });
        }
        if made.first().is_some_and(|&(kind, _)| kind <= ThreatKind::Four) {
            let cells =
                vcf(&position, model).ok_or(Error::OutOfMemory { megabytes: VCF_MEGABYTES })?;
            threats.extend((!cells.is_empty()).then_some(Threat {
                color,
                kind: ThreatKind::Fours,
                cells,
            }));
        }
    }
    Ok(threats)
}

/// The threat that the side to move makes by playing `cell`, which is legal.
fn kind_at(board: &Board, model: &Model, cell: Cell) -> Option<ThreatKind> {
    let shapes = board.shapes(cell, board.turn());
    let is_three = |&direction: &usize| {
        matches!(shapes[direction], Shape::OpenThree | Shape::WideThree)
            && is_real_three(board, model, cell, direction)
    };
    let fours = shapes.iter().filter(|&&shape| shape == Shape::Four).count();
    match (fours, (0..4).filter(is_three).count()) {
        _ if shapes.contains(&Shape::Five) => Some(ThreatKind::Five),
        _ if shapes.contains(&Shape::OpenFour) => Some(ThreatKind::OpenFour),
        (0, 0) => None,
        (0, 1) => Some(ThreatKind::Three),
        (1, 0) => Some(ThreatKind::Four),
        _ => Some(ThreatKind::Double),
    }
}

/// In renju, black's three counts only if a legal move turns it into an open four.
fn is_real_three(board: &Board, model: &Model, cell: Cell, direction: usize) -> bool {
    let (rules, color) = (board.position().rules(), board.turn());
    if !rules.rule().restricts(color) {
        return true;
    }
    let mut position = board.position().clone();
    position.set_stone(cell, Some(color));
    let after = Board::new(&model.shape_tables, &position);
    let opens =
        |next: Cell| after.shapes(next, color)[direction] == Shape::OpenFour && after.allows(next);
    (-3..=3).filter_map(|count| rules.step(cell, DIRECTIONS[direction], count)).any(opens)
}

/// The moves of a VCF for the side to move, empty if there is none. `None` if memory runs out.
fn vcf(position: &Position, model: &Model) -> Option<Vec<Cell>> {
    let (table_bytes, nodes) = (VCF_MEGABYTES << 20, Some(VCF_NODES));
    let limits = SolverLimits {
        table_bytes,
        threads: 1,
        nodes,
        time: None,
        depth: None,
        uses_oracle: false,
    };
    let solve = || {
        Solver::new(position, model, limits, &mut |_| true)?.solve(
            SolveScope::Fours,
            false,
            false,
            None,
        )
    };
    Some(threads::with_deep_stack(solve).ok()?.ok()?.pv)
}
