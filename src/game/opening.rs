//! Opening rules, which offset black's advantage by restricting the first stones and letting the
//! players swap colours. [`Opening::stage`] holds the sequence of every rule.

use std::fmt;
use std::ops::{Index, IndexMut, Not};
use std::str::FromStr;

use super::cell::{Cell, Color, Move};
use super::position::Position;
use super::rules::{Rules, RulesError};
use super::symmetry::Symmetry;

/// How a tournament game begins. `docs/playing.md` states each rule.
///
/// ```
/// use inarow::{Action, Color, Game, Seat};
///
/// let mut game: Game = "standard opening swap2".parse()?;
/// for name in ["h8", "h9", "c3"] {
///     game.play(name.parse()?)?;
/// }
/// game.act(&Action::Choose(Color::Black))?;
/// assert_eq!((game.seat_of(Color::Black), game.stage()), (Seat::Second, None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// Three stones, and then a choice of colour or two more stones.
    Swap2,
    /// Two swaps, and up to eight fifth moves, whose number white declares.
    Soosyrv8,
    /// A swap after each of five moves, or else ten fifth moves.
    Taraguchi10,
    /// One swap, and two fifth moves.
    Rif,
    /// The third stone lies outside the central 5x5.
    Pro,
    /// The third stone lies outside the central 7x7.
    LongPro,
    /// One swap, and as many fifth moves as the first seat declares with its three stones.
    Yamaguchi,
}

impl OpeningRule {
    /// Every opening rule.
    pub const ALL: &[Self] = &[
        Self::Swap2,
        Self::Soosyrv8,
        Self::Taraguchi10,
        Self::Rif,
        Self::Pro,
        Self::LongPro,
        Self::Yamaguchi,
    ];

    /// Checks that the board has room for the rule's zones and offers.
    pub(crate) fn check(self, rules: Rules) -> Result<(), RulesError> {
        let side = match self {
            Self::Swap2 => 1,
            Self::Soosyrv8 | Self::Rif | Self::Pro | Self::Yamaguchi => 7,
            Self::Taraguchi10 | Self::LongPro => 9,
        };
        if rules.rows().min(rules.cols()) < side {
            Err(RulesError::TooSmallForOpening(side))
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Swap2 => "swap2",
            Self::Soosyrv8 => "soosyrv-8",
            Self::Taraguchi10 => "taraguchi-10",
            Self::Rif => "rif",
            Self::Pro => "pro",
            Self::LongPro => "long-pro",
            Self::Yamaguchi => "yamaguchi",
        })
    }
}

/// Hyphens may be left out, and Soosõrv may be spelled as in Estonian.
impl FromStr for OpeningRule {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Self, RulesError> {
        let plain = |name: &str| {
            name.to_lowercase().replace('-', "").replace("sõrv", "syrv").replace("sorv", "syrv")
        };
        let rule = Self::ALL.iter().find(|rule| plain(&rule.to_string()) == plain(name));
        rule.copied().ok_or_else(|| RulesError::UnknownOpening(name.to_owned()))
    }
}

/// Where a stone may go, by its distance in lines from the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Zone {
    /// The whole board.
    Anywhere,
    /// At most this many lines from the centre.
    Within(u8),
    /// More than this many lines from the centre.
    Outside(u8),
}

impl Zone {
    pub(crate) fn contains(self, cell: Cell, rules: Rules) -> bool {
        let distance = cell.distance(rules.centre());
        match self {
            Self::Anywhere => true,
            Self::Within(lines) => distance <= lines.into(),
            Self::Outside(lines) => distance > lines.into(),
        }
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |lines: u8| 2 * u16::from(lines) + 1;
        match *self {
            Self::Anywhere => f.write_str("anywhere"),
            Self::Within(0) => f.write_str("on the centre"),
            Self::Within(lines) => write!(f, "in the central {0}x{0}", side(lines)),
            Self::Outside(lines) => write!(f, "outside the central {0}x{0}", side(lines)),
        }
    }
}

/// One of the two players, independent of colour, which a swap can change. `!seat` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Seat {
    /// Opens the game, and has black until a swap.
    First,
    /// Has white until a swap.
    Second,
}

impl Not for Seat {
    type Output = Self;

    fn not(self) -> Self {
        [Self::Second, Self::First][self]
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["first", "second"][*self])
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// One step of a game: a move, or a decision that an [`OpeningRule`] calls for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Plays for the side to move.
    Move(Move),
    /// Chooses the colour to play with.
    Choose(Color),
    /// Declares how many fifth moves black must offer.
    Declare(usize),
    /// Offers fifth moves.
    Offer(Vec<Cell>),
    /// Selects one of the offered moves, and plays it.
    Select(Cell),
}

/// An [`Action`] without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "documented on `Action`")]
pub enum ActionKind {
    Move,
    Choose,
    Declare,
    Offer,
    Select,
}

impl Action {
    /// The kind of this action.
    pub fn kind(&self) -> ActionKind {
        match self {
            Self::Move(_) => ActionKind::Move,
            Self::Choose(_) => ActionKind::Choose,
            Self::Declare(_) => ActionKind::Declare,
            Self::Offer(_) => ActionKind::Offer,
            Self::Select(_) => ActionKind::Select,
        }
    }

    /// The move that this action makes on the board, if any.
    pub fn played(&self) -> Option<Move> {
        match *self {
            Self::Move(played) => Some(played),
            Self::Select(cell) => Some(Move::Stone(cell)),
            Self::Choose(_) | Self::Declare(_) | Self::Offer(_) => None,
        }
    }

    /// The stone that this action places, if any.
    pub fn stone(&self) -> Option<Cell> {
        self.played()?.cell()
    }
}

impl From<Cell> for Action {
    fn from(cell: Cell) -> Self {
        Self::Move(Move::Stone(cell))
    }
}

impl fmt::Display for ActionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Move => "move",
            Self::Choose => "choose",
            Self::Declare => "declare",
            Self::Offer => "offer",
            Self::Select => "select",
        })
    }
}

/// Why an [`OpeningRule`] refuses an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningError {
    /// The game has no opening rule, or its opening has ended.
    #[error("no opening is under way")]
    NoOpening,
    /// Another kind of action is due.
    #[error("the {seat} seat must {}", Vec::from_iter(may.iter().map(ToString::to_string)).join(" or "))]
    NotDue {
        /// The seat that is to act.
        seat: Seat,
        /// The kinds of action that it may take.
        may: &'static [ActionKind],
    },
    /// Passing is not allowed in the first three moves, nor during Swap2.
    #[error("nobody may pass this early in the opening")]
    Pass,
    /// The stone is outside the required zone.
    #[error("the stone must lie {0}")]
    OutsideZone(Zone),
    /// The declared number is 0, or above the given maximum.
    #[error("the number of fifth moves must be 1 to {0}")]
    DeclaredCount(usize),
    /// The number of offers differs from the given one.
    #[error("the number of offers must be {0}")]
    OfferCount(usize),
    /// These offers, counted from 1, are the same or symmetric.
    #[error("offers {0} and {1} are the same or symmetric")]
    SymmetricOffers(u8, u8),
    /// The cell selected is not among the offers.
    #[error("the cell was not offered")]
    NotOffered,
}

/// The most fifth moves that white may ask for under Soosyrv-8.
pub const MAX_DECLARED: usize = 8;
/// The fifth moves that black offers under `rif`.
pub const RIF_OFFERS: usize = 2;
/// The Renju International Federation forbids a pass only in this many first moves.
const MOVES_WITHOUT_PASS: usize = 3;

/// The next step of an opening: who acts, and what they may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage<'a> {
    /// The seat that is to act.
    pub seat: Seat,
    /// The kinds of action that the seat may take.
    pub may: &'static [ActionKind],
    /// Where a move may go.
    pub zone: Zone,
    /// The number of fifth moves to offer. `None` before it is fixed, and after the offer.
    pub offer_count: Option<usize>,
    /// The offers to select from.
    pub offers: &'a [Cell],
    /// The most fifth moves that may be declared.
    pub max_declared: usize,
    /// Whether the player may pass instead of moving or offering.
    pub may_pass: bool,
}

impl Stage<'_> {
    /// Checks `action` against this stage. The caller checks that its cells are playable.
    pub(crate) fn check(&self, action: &Action, position: &Position) -> Result<(), OpeningError> {
        let error = match action {
            Action::Move(Move::Pass) if self.may_pass => return Ok(()),
            _ if !self.may.contains(&action.kind()) => {
                OpeningError::NotDue { seat: self.seat, may: self.may }
            }
            Action::Move(Move::Pass) => OpeningError::Pass,
            Action::Move(Move::Stone(cell)) if !self.zone.contains(*cell, position.rules()) => {
                OpeningError::OutsideZone(self.zone)
            }
            Action::Declare(count) if !(1..=self.max_declared).contains(count) => {
                OpeningError::DeclaredCount(self.max_declared)
            }
            Action::Offer(cells) if self.offer_count != Some(cells.len()) => {
                // Report symmetric offers before a wrong count, so that a front end can check an
                // incomplete list as the user picks it.
                check_distinct(&cells[..cells.len().min(self.offer_count.unwrap_or(0))], position)?;
                OpeningError::OfferCount(self.offer_count.unwrap_or(0))
            }
            Action::Offer(cells) => return check_distinct(cells, position),
            Action::Select(cell) if !self.offers.contains(cell) => OpeningError::NotOffered,
            _ => return Ok(()),
        };
        Err(error)
    }
}

/// Rejects two offers that are mirror images. Only symmetries of the whole board count: a symmetry
/// of the stones alone would change their distances to the edges.
fn check_distinct(offers: &[Cell], position: &Position) -> Result<(), OpeningError> {
    for (later, &offer) in offers.iter().enumerate() {
        let is_mirror_image =
            |&other: &Cell| Symmetry::of(position).any(|symmetry| symmetry.image(other) == offer);
        if let Some(earlier) = offers[..later].iter().position(is_mirror_image) {
            return Err(OpeningError::SymmetricOffers(earlier as u8 + 1, later as u8 + 1));
        }
    }
    Ok(())
}

/// The record of an opening, under way or finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub rule: OpeningRule,
    /// The actions taken during the opening, each with the seat that took it.
    pub actions: Vec<(Seat, Action)>,
}

impl Opening {
    pub fn move_count(&self) -> usize {
        self.actions.iter().filter_map(|(_, action)| action.played()).count()
    }

    pub fn seat_of(&self, color: Color) -> Seat {
        let last_choice = self.actions.iter().rev().find_map(|(seat, action)| match action {
            Action::Choose(chosen) => Some((*seat, *chosen)),
            _ => None,
        });
        let (seat, owned) = last_choice.unwrap_or((Seat::First, Color::Black));
        if owned == color { seat } else { !seat }
    }

    /// The next step, or `None` once the opening has ended.
    pub fn stage(&self, rules: Rules) -> Option<Stage<'_>> {
        use ActionKind::*;
        use OpeningRule::*;

        let moves = self.move_count();
        let [black, white] = Color::BOTH.map(|color| self.seat_of(color));
        let mover = [black, white][moves % 2];
        let max_declared = match self.rule {
            // The rule sets no limit, but the offers must be distinct. At least this many are, even
            // with the most symmetric four stones.
            Yamaguchi => (rules.cell_count() - 4).div_ceil(4),
            _ => MAX_DECLARED,
        };
        let stage = |seat, may: &'static [ActionKind]| Stage {
            seat,
            may,
            zone: Zone::Anywhere,
            offer_count: self.declared(),
            offers: &[],
            max_declared,
            may_pass: self.rule != Swap2
                && moves >= MOVES_WITHOUT_PASS
                && matches!(may, [Move | Offer]),
        };
        let place = |seat, zone| Stage { zone, ..stage(seat, &[Move]) };
        let offer = |may, count| Stage { offer_count: Some(count), ..stage(black, may) };
        let central = Zone::Within(moves as u8);

        let last = self.actions.last().map(|(_, action)| action);
        if let Some(Action::Offer(offers)) = last {
            return Some(Stage { offers, offer_count: None, ..stage(white, &[Select]) });
        }
        Some(match (self.rule, moves, last.map(Action::kind)) {
            (Swap2, 0..=2, _) => place(Seat::First, Zone::Anywhere),
            (Swap2, 3, Some(Move)) => stage(Seat::Second, &[Move, Choose]),
            (Swap2, 4, _) => place(Seat::Second, Zone::Anywhere),
            (Swap2, 5, Some(Move)) => stage(Seat::First, &[Choose]),

            (Pro | LongPro, 0, _) => place(black, central),
            (Pro | LongPro, 1, _) => place(white, Zone::Anywhere),
            (Pro, 2, _) => place(black, Zone::Outside(2)),
            (LongPro, 2, _) => place(black, Zone::Outside(3)),

            (Rif | Soosyrv8 | Yamaguchi, 0..=2, _) => place(Seat::First, central),
            (Yamaguchi, 3, Some(Move)) => stage(Seat::First, &[Declare]),
            (Rif | Soosyrv8 | Yamaguchi, 3, Some(Move | Declare)) => stage(Seat::Second, &[Choose]),
            (Rif | Soosyrv8 | Yamaguchi, 3, _) => place(white, Zone::Anywhere),
            (Rif, 4, _) => offer(&[Offer], RIF_OFFERS),
            (Soosyrv8, 4, Some(Move)) => stage(white, &[Declare]),
            (Soosyrv8, 4, Some(Declare)) => stage(black, &[Choose]),
            (Soosyrv8 | Yamaguchi, 4, _) => stage(black, &[Offer]),

            (Taraguchi10, 0..=4, None | Some(Choose)) => place(mover, central),
            (Taraguchi10, 4, _) => offer(&[Choose, Offer], 10),
            (Taraguchi10, _, Some(Move)) => stage(mover, &[Choose]),
            _ => return None,
        })
    }

    fn declared(&self) -> Option<usize> {
        self.actions.iter().find_map(|(_, action)| match action {
            Action::Declare(count) => Some(*count),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::game::Game;

    /// Why the last of `actions` is refused.
    fn refusal(rule: &str, actions: &str) -> String {
        let mut game: Game = format!("renju opening {rule}").parse().unwrap();
        let parse = |text: &str| text.parse().or_else(|_| format!("move {text}").parse()).unwrap();
        let mut actions = Vec::from_iter(actions.split(", ").map(parse));
        let last = actions.pop().unwrap();
        actions.iter().for_each(|action| game.act(action).unwrap());
        game.act(&last).unwrap_err().to_string()
    }

    #[test]
    fn each_refusal_names_its_cause() {
        // These four stones are symmetric about column h.
        let four = "h8, h9, h10, choose white, h7";
        let three_offers = format!("{four}, declare 3, choose black, offer");
        for (rule, actions, reason) in [
            ("pro", "a1", "the stone must lie on the centre"),
            ("pro", "h8, pass", "nobody may pass this early in the opening"),
            ("long-pro", "h8, h9, h11", "the stone must lie outside the central 7x7"),
            ("pro", "h8, h9, a1, choose black", "no opening is under way"),
            ("rif", "h8, h9, h11", "the stone must lie in the central 5x5"),
            ("swap2", "h8, h9, h10, declare 1", "the second seat must move or choose"),
            (
                "soosyrv-8",
                &format!("{four}, declare 0"),
                "the number of fifth moves must be 1 to 8",
            ),
            ("yamaguchi", "h8, h9, h10, declare 57", "the number of fifth moves must be 1 to 56"),
            ("soosyrv-8", &format!("{three_offers} a1 a2"), "the number of offers must be 3"),
            (
                "soosyrv-8",
                &format!("{three_offers} g8 i8"),
                "offers 1 and 2 are the same or symmetric",
            ),
            (
                "soosyrv-8",
                &format!("{three_offers} a1 a2 o2"),
                "offers 2 and 3 are the same or symmetric",
            ),
            ("rif", &format!("{four}, offer a1 h8"), "the cell already holds a black stone"),
            ("rif", &format!("{four}, offer a1 a2, select a3"), "the cell was not offered"),
        ] {
            assert_eq!(refusal(rule, actions), reason, "{rule}: {actions}");
        }
    }

    #[test]
    fn the_offer_count_lasts_from_the_declaration_to_the_offer() {
        let mut game: Game = "renju opening soosyrv-8".parse().unwrap();
        let actions =
            "move h8,move h9,move h10,choose white,move h7,declare 1,choose black,offer a1";
        let counts = actions.split(',').map(|action| {
            game.act(&action.parse().unwrap()).unwrap();
            game.stage().unwrap().offer_count
        });
        assert_eq!(Vec::from_iter(counts)[4..], [None, Some(1), Some(1), None]);
    }

    #[test]
    fn a_rule_needs_a_board_that_holds_its_zones() {
        for (rule, side) in [("rif", 7), ("Soosõrv8", 7), ("taraguchi10", 9), ("long-pro", 9)] {
            let fits = |rows| format!("{rows} 15 5 opening {rule}").parse::<Game>().is_ok();
            assert!(fits(side) && !fits(side - 1), "{rule}");
        }
    }
}
