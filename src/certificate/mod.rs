//! The format of a certificate, the file that holds a proof; `docs/solver.md` specifies it. The
//! solver writes it and `verify` reads it. Apart from the rules, they share no other code.

mod read;
mod write;

pub use self::read::{CertificateError, Container, PartBytes, Progress, Reader};
pub use self::write::{PartWriter, Writer};
use crate::game::{Cell, Color, Outcome, Position, Rule};

const MAGIC: &[u8] = b"inarow proof ";
/// Each part is cut into frames of this size, plus a shorter last one. Frames of different parts
/// can be interleaved, so several threads can write at once.
const FRAME_BYTES: usize = u16::MAX as usize;
pub const MAX_PARTS: usize = 4096;
/// The most positions that a proof by relevance zones may remember at a time.
pub const MAX_ZONES: usize = 1 << 14;
/// The number of slots for lemmas.
pub const MAX_SLOTS: usize = 1 << 20;
/// The contents of a cell, indexed by their code in the file.
const STONES: [Option<Color>; 3] = [None, Some(Color::Black), Some(Color::White)];
/// The claimed values, indexed by their code in the file.
const VALUES: [Outcome; 3] =
    [Outcome::Win(Color::Black), Outcome::Win(Color::White), Outcome::Draw];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    One,
    /// Adds parts and relevance zones. Written for draws, except in renju.
    Two,
    /// Adds black's forced pass in renju. Written for draws in renju.
    Three,
    /// Adds lemmas, and relevance zones for renju and caro. Written for wins.
    Four,
}

impl Version {
    const ALL: [Self; 4] = [Self::One, Self::Two, Self::Three, Self::Four];

    /// Whether `goal` is proven with relevance zones.
    pub fn has_zones(self, goal: Goal, rule: Rule) -> bool {
        let since = match rule {
            Rule::Freestyle | Rule::Standard => Self::Two,
            _ => Self::Four,
        };
        goal.wins && self >= since
    }

    /// The bytes that follow [`MAGIC`].
    fn bytes(self) -> &'static [u8; 2] {
        match self {
            Self::One => b"1\n",
            Self::Two => b"2\n",
            Self::Three => b"3\n",
            Self::Four => b"4\n",
        }
    }
}

/// What a certificate says: how a position ends if both sides play perfectly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Claim {
    /// The position that was solved.
    pub position: Position,
    /// The outcome with perfect play.
    pub value: Outcome,
}

/// What one proof shows. A win takes one proof; a draw takes one for each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub attacker: Color,
    /// `true` to show that the attacker wins, `false` to show that it cannot.
    pub wins: bool,
}

impl Goal {
    /// The goals that together establish `value`, in the order of their proofs in the file.
    pub fn of(value: Outcome) -> Vec<Self> {
        match value {
            Outcome::Win(attacker) => vec![Self { attacker, wins: true }],
            Outcome::Draw => Color::BOTH.map(|attacker| Self { attacker, wins: false }).into(),
        }
    }

    /// The side whose strategy the proof gives.
    pub fn prover(self) -> Color {
        if self.wins { self.attacker } else { !self.attacker }
    }
}

/// One step of a proof. Its subproofs follow it in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The prover plays here. One proof follows, unless the move wins.
    Move(Cell),
    /// The opponent moves. One proof follows for each listed cell. Every other move either loses to
    /// a VCF of at most two fours, or is no better than a listed one.
    Replies(Vec<Cell>),
    /// One proof follows. Its position is then remembered, for a later [`Seen`](Self::Seen).
    Remember,
    /// The position, or a mirror image of it, has been remembered.
    Seen,
    /// The side to move can place no stone: the board is full or, before version 3, black has only
    /// fouls left.
    Stuck,
    /// Strategy stealing: the attacker moves second on an empty board, under a rule in which an
    /// extra stone never hurts its owner.
    Steal,
    /// The defender gives up its own lines, which makes the game Maker-Breaker. One proof follows.
    Block,
    /// The Erdős–Selfridge potential of the attacker's lines is too low for a win.
    Potential,
    /// A pairing strategy: each attacker's line that touches these pairs contains a whole pair, so
    /// the defender blocks it by answering within the pair. One proof follows, without those lines.
    Pairs(Vec<[Cell; 2]>),
    /// The attacker's lines form separate components. One proof follows for the component that
    /// contains this cell and, if the goal is to stop the attacker, another for the rest.
    Split(Cell),
    /// Clears the remembered positions. One proof follows.
    Forget,
    /// The proof is the part with this number, which starts with nothing remembered.
    Part(usize),
    /// Switches from relevance zones to a proof on lines. One proof follows.
    Lines,
    /// The attacker wins at once, on the first winning cell in row-major order.
    Win,
    /// The attacker threatens to win at once, and the defender blocks the first winning cell. One
    /// proof follows.
    Four,
    /// A pass, followed by one proof. With relevance zones the defender passes, and the proof
    /// covers every reply outside its zone. Otherwise black passes because it has only fouls left.
    Pass,
    /// One of the defender's replies. One proof follows.
    Reply(Cell),
    /// Like [`Reply`](Self::Reply), on the first cell that is not yet listed or covered.
    Next,
    /// The proof of the last reply covers the replies outside its zone too.
    Cover,
    /// Ends a series of passes, replies and covers.
    End,
    /// One proof follows. It becomes a *lemma*, whose zone is kept in the slot with this number.
    Keep(usize),
    /// The position lies in the zone of the lemma in this slot.
    Use(usize),
    /// One proof follows, of the position with these black and white stones. The current position
    /// lies in its zone.
    Setup([Vec<Cell>; 2]),
}

/// The first byte of each step.
mod tag {
    pub const MOVE: u8 = 0;
    pub const REPLIES: u8 = 1;
    pub const REMEMBER: u8 = 2;
    pub const SEEN: u8 = 3;
    pub const STUCK: u8 = 4;
    pub const STEAL: u8 = 5;
    pub const BLOCK: u8 = 6;
    pub const POTENTIAL: u8 = 7;
    pub const PAIRS: u8 = 8;
    pub const SPLIT: u8 = 9;
    pub const FORGET: u8 = 10;
    pub const PART: u8 = 11;
    pub const LINES: u8 = 12;
    pub const FOUR: u8 = 13;
    pub const PASS: u8 = 14;
    pub const REPLY: u8 = 15;
    pub const COVER: u8 = 16;
    pub const END: u8 = 17;
    pub const NEXT: u8 = 18;
    pub const WIN: u8 = 19;
    pub const KEEP: u8 = 20;
    pub const USE: u8 = 21;
    pub const SETUP: u8 = 22;
}
