//! The features of the pattern tables. Each is an index into a table of weights, computed here for
//! both the search and the trainer.

use std::sync::LazyLock;

use crate::game::{Cell, MAX_SIDE};
use crate::threat::{Board, Shape, ShapeCode, ThreatLevel, Threats, all_shape_sets};

/// The number of sets of threat kinds that one side can have.
pub const THREAT_SETS: usize = 64;
/// An upper bound on the number of strength classes.
pub const STRENGTHS: usize = 16;
/// An upper bound on the number of offset classes.
pub const OFFSETS: usize = 32;

const VALUE: usize = 0;
const THREATS: usize = VALUE + 2 * ShapeCode::TABLE_LEN;
/// The value has this many features. They come first, and the policy's follow.
pub const VALUE_FEATURES: usize = THREATS + THREAT_SETS * THREAT_SETS;
const MOVE_CODE: usize = VALUE_FEATURES;
const STRENGTH_PAIR: usize = MOVE_CODE + 2 * 2 * ShapeCode::TABLE_LEN;
const LAST_MOVE_OFFSET: usize = STRENGTH_PAIR + 2 * STRENGTHS * STRENGTHS;
pub const FEATURE_COUNT: usize = LAST_MOVE_OFFSET + 2 * 2 * STRENGTHS * OFFSETS;

/// The side that a feature describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Mover,
    Opponent,
}

/// The policy has separate weights for moves that must meet a threat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Situation {
    Free,
    Defending,
}

/// Value feature: an empty cell with this code.
pub const fn cell(role: Role, code: usize) -> usize {
    VALUE + 2 * code + role as usize
}

/// Value feature: the kinds of threat that each side has anywhere.
pub const fn threats(mover: usize, opponent: usize) -> usize {
    THREATS + THREAT_SETS * mover + opponent
}

/// Policy feature: one side's code on the move's cell.
pub const fn move_code(situation: Situation, role: Role, code: usize) -> usize {
    MOVE_CODE + 2 * (ShapeCode::TABLE_LEN * situation as usize + code) + role as usize
}

/// Policy feature: both sides' strength classes on the move's cell.
pub const fn strength_pair(situation: Situation, mover: usize, opponent: usize) -> usize {
    STRENGTH_PAIR + STRENGTHS * (STRENGTHS * situation as usize + mover) + opponent
}

/// Policy feature: one side's strength class on the cell, and the cell's offset from that side's
/// last move.
pub const fn last_move_offset(
    situation: Situation,
    role: Role,
    strength: usize,
    offset: usize,
) -> usize {
    LAST_MOVE_OFFSET
        + OFFSETS * (STRENGTHS * (2 * situation as usize + role as usize) + strength)
        + offset
}

/// The [`threats`] feature of a board.
pub fn threats_on(board: &Board) -> usize {
    let summary = |threats: &Threats| {
        let fouls = threats.has(ThreatLevel::MaybeFoul)
            | threats.has(ThreatLevel::Foul)
            | threats.has(ThreatLevel::MaybeFoulFour);
        let kinds = [
            ThreatLevel::OpenFour,
            ThreatLevel::FourThree,
            ThreatLevel::FourPlus,
            ThreatLevel::Four,
            ThreatLevel::DoubleThree,
        ];
        kinds
            .into_iter()
            .fold(usize::from(fouls), |set, kind| set << 1 | usize::from(threats.has(kind)))
    };
    threats(summary(board.threats(board.turn())), summary(board.threats(!board.turn())))
}

/// Finds the features of the moves in one position.
pub struct MoveFeatures<'a> {
    board: &'a Board<'a>,
    situation: Situation,
    strengths: &'static [u8; ShapeCode::TABLE_LEN],
    /// For each role, a base index into `OFFSET_CLASSES`. Adding a cell's [`spread`] gives the
    /// class of its offset from that side's last move.
    origins: [usize; 2],
}

impl<'a> MoveFeatures<'a> {
    /// `recent` holds the last two moves, the latest first.
    pub fn new(board: &'a Board<'a>, recent: [Option<Cell>; 2]) -> Self {
        let is_threatened = board.threats(!board.turn()).has_at_least(ThreatLevel::OpenFour);
        let situation = if is_threatened { Situation::Defending } else { Situation::Free };
        let origin = |last: Option<Cell>| last.map_or(NO_MOVE, |last| OFFSET_CENTRE - spread(last));
        Self {
            board,
            situation,
            strengths: &STRENGTH,
            origins: [origin(recent[1]), origin(recent[0])],
        }
    }

    #[inline]
    pub fn of(&self, cell: Cell) -> [usize; 5] {
        let (codes, me, situation) = (self.board.codes(cell), self.board.turn(), self.situation);
        let [mine, theirs] = [codes[me].index(), codes[!me].index()];
        let strength = |code: usize| usize::from(self.strengths[code]) % STRENGTHS;
        let offset = |role: Role| {
            let place = self.origins[role as usize] + spread(cell);
            usize::from(OFFSET_CLASSES[place % OFFSET_CLASSES.len()]) % OFFSETS
        };
        [
            move_code(situation, Role::Mover, mine),
            move_code(situation, Role::Opponent, theirs),
            strength_pair(situation, strength(mine), strength(theirs)),
            last_move_offset(situation, Role::Mover, strength(mine), offset(Role::Mover)),
            last_move_offset(situation, Role::Opponent, strength(theirs), offset(Role::Opponent)),
        ]
    }
}

/// A coarse class of shapes, from 0 for the useless to 6 for fours and better.
pub fn family(shape: Shape) -> usize {
    use Shape::*;
    match shape {
        Dead | Foul => 0,
        Far | One | OpenOne | WideOne => 1,
        Two => 2,
        OpenTwo | BroadTwo | WideTwo => 3,
        Three => 4,
        OpenThree | WideThree => 5,
        Four | OpenFour | Five => 6,
    }
}

/// The strength class of each code, by its two best lines.
static STRENGTH: LazyLock<[u8; ShapeCode::TABLE_LEN]> = LazyLock::new(|| {
    let mut classes = [0; ShapeCode::TABLE_LEN];
    for (class, shapes) in classes.iter_mut().zip(all_shape_sets()) {
        let (best, second) = (family(shapes[0]), family(shapes[1]));
        *class = match best {
            0 | 1 => 0,
            _ => 3 * best - 5 + second.clamp(1, 3) - 1,
        } as u8;
    }
    classes
});

/// A 0x88-style index: rows are twice as long as on the board, so the difference of two indices
/// identifies the offset.
const fn spread(cell: Cell) -> usize {
    2 * MAX_SIDE * cell.row() + cell.col()
}

const OFFSET_CENTRE: usize = (MAX_SIDE - 1) * (2 * MAX_SIDE + 1);
/// The base index when there is no last move. Every cell then gets class 0.
const NO_MOVE: usize = OFFSET_CENTRE + 7 * 2 * MAX_SIDE;

/// Each offset of up to 6 rows and columns has its own class, which its mirror images share. All
/// longer offsets have class 0.
static OFFSET_CLASSES: [u8; 8 * MAX_SIDE * MAX_SIDE] = {
    let mut classes = [0; _];
    let mut place = 0;
    while place < classes.len() {
        let rows = (place / (2 * MAX_SIDE)).abs_diff(MAX_SIDE - 1);
        let cols = (place % (2 * MAX_SIDE)).abs_diff(MAX_SIDE - 1);
        let (long, short) = if rows > cols { (rows, cols) } else { (cols, rows) };
        if long <= 6 {
            classes[place] = (long * (long + 1) / 2 + short) as u8;
        }
        place += 1;
    }
    classes
};
