//! What the evaluation looks at. Each feature is a place in a [`Table`](super::Table) of weights,
//! and both the search and the trainer find it with the code here.

use std::sync::LazyLock;

use crate::game::{Cell, MAX_SIDE};
use crate::threat::{Board, Code, Shape, Threat, Threats, all_shape_sets};

/// How many summaries of one side's threats there are.
pub const THREAT_SETS: usize = 64;
/// How many classes of [`strength`] there are, at most.
pub const STRENGTHS: usize = 16;
/// How many classes of the offset between two cells there are, at most.
pub const OFFSETS: usize = 32;

const VALUE: usize = 0;
const THREATS: usize = VALUE + 2 * Code::TABLE_LEN;
const URGENCY: usize = THREATS + THREAT_SETS * THREAT_SETS;
const CONTEST: usize = URGENCY + 2 * 2 * Code::TABLE_LEN;
const FOLLOW_UP: usize = CONTEST + 2 * STRENGTHS * STRENGTHS;
pub const FEATURE_COUNT: usize = FOLLOW_UP + 2 * 2 * STRENGTHS * OFFSETS;

/// Whose stone, or move, a feature is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Mover,
    Opponent,
}

/// Moves are judged differently when they must meet a threat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Situation {
    Free,
    Defending,
}

/// For the value: an empty cell with this code.
pub const fn cell(role: Role, code: usize) -> usize {
    VALUE + 2 * code + role as usize
}

/// For the value: the kinds of threat that each side has anywhere.
pub const fn threats(mover: usize, opponent: usize) -> usize {
    THREATS + THREAT_SETS * mover + opponent
}

/// For a move: what a stone on its cell makes.
pub const fn urgency(situation: Situation, role: Role, code: usize) -> usize {
    URGENCY + 2 * (Code::TABLE_LEN * situation as usize + code) + role as usize
}

/// For a move: how much each side wants its cell.
pub const fn contest(situation: Situation, mover: usize, opponent: usize) -> usize {
    CONTEST + STRENGTHS * (STRENGTHS * situation as usize + mover) + opponent
}

/// For a move: how much a side wants its cell, and where that lies from the side's last move.
pub const fn follow_up(situation: Situation, role: Role, strength: usize, offset: usize) -> usize {
    FOLLOW_UP + OFFSETS * (STRENGTHS * (2 * situation as usize + role as usize) + strength) + offset
}

/// The [`threats`] feature of a board.
pub fn threats_on(board: &Board) -> usize {
    let summary = |threats: &Threats| {
        let fouls = threats.has(Threat::Suspect)
            | threats.has(Threat::Foul)
            | threats.has(Threat::SuspectFour);
        let kinds = [
            Threat::OpenFour,
            Threat::FourThree,
            Threat::FourPlus,
            Threat::Four,
            Threat::DoubleThree,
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
    strengths: &'static [u8; Code::TABLE_LEN],
    /// For each role, where cell 0 lies in `OFFSET_CLASSES`, seen from that side's last move.
    origins: [usize; 2],
}

impl<'a> MoveFeatures<'a> {
    /// `recent` holds the last two moves, the later first.
    pub fn new(board: &'a Board<'a>, recent: [Option<Cell>; 2]) -> Self {
        let is_threatened = board.threats(!board.turn()).has_at_least(Threat::OpenFour);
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
            urgency(situation, Role::Mover, mine),
            urgency(situation, Role::Opponent, theirs),
            contest(situation, strength(mine), strength(theirs)),
            follow_up(situation, Role::Mover, strength(mine), offset(Role::Mover)),
            follow_up(situation, Role::Opponent, strength(theirs), offset(Role::Opponent)),
        ]
    }
}

/// Shapes that play alike, from 0 for the useless to 6 for fours and better.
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

/// A coarse class of each code, by its two best lines.
static STRENGTH: LazyLock<[u8; Code::TABLE_LEN]> = LazyLock::new(|| {
    let mut classes = [0; Code::TABLE_LEN];
    for (class, shapes) in classes.iter_mut().zip(all_shape_sets()) {
        let (best, second) = (family(shapes[0]), family(shapes[1]));
        *class = match best {
            0 | 1 => 0,
            _ => 3 * best - 5 + second.clamp(1, 3) - 1,
        } as u8;
    }
    classes
});

/// Rows are twice as long here as on the board, so that the difference of two places is unambiguous.
const fn spread(cell: Cell) -> usize {
    2 * MAX_SIDE * cell.row() + cell.col()
}

const OFFSET_CENTRE: usize = (MAX_SIDE - 1) * (2 * MAX_SIDE + 1);
/// The start of a stretch of class 0, far enough from the centre for a whole board.
const NO_MOVE: usize = OFFSET_CENTRE + 7 * 2 * MAX_SIDE;

/// Offsets of up to 6 rows and columns have a class for each, up to symmetry; all others share class 0.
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
