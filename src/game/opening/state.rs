//! The course of each opening rule: who acts next, and how.

use super::action::{Action, ActionKind, Seat};
use super::error::OpeningError;
use super::rule::{OpeningRule, Zone};
use crate::game::cell::{Cell, Color, Move};
use crate::game::position::Position;
use crate::game::rules::Rules;
use crate::game::symmetry::Symmetry;

/// The most fifth moves that white may ask for under Soosyrv-8.
pub const MAX_DECLARED: usize = 8;
/// The fifth moves that black offers under `rif`.
pub const RIF_OFFERS: usize = 2;
/// RIF bars a pass only within so many moves.
const MOVES_WITHOUT_PASS: usize = 3;

/// What is due in an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage<'a> {
    /// Who is to act.
    pub seat: Seat,
    /// The kinds of action open to it.
    pub may: &'static [ActionKind],
    /// Where a move may go.
    pub zone: Zone,
    /// How many fifth moves are to be offered, from when that is settled until they are.
    pub offer_count: Option<usize>,
    /// The offers to select from.
    pub offers: &'a [Cell],
    /// The most fifth moves that may be declared.
    pub max_declared: usize,
    /// Whether a pass may stand for the move, or for the offers.
    pub may_pass: bool,
}

impl Stage<'_> {
    /// Checks all but whether the cells are playable.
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
                // Twins are named first, so that a front end can check the offers as they are picked.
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

/// Only the board's own symmetries count, as others change the distances to the edges.
fn check_distinct(offers: &[Cell], position: &Position) -> Result<(), OpeningError> {
    for (later, &offer) in offers.iter().enumerate() {
        let is_twin =
            |&other: &Cell| Symmetry::of(position).any(|symmetry| symmetry.image(other) == offer);
        if let Some(earlier) = offers[..later].iter().position(is_twin) {
            return Err(OpeningError::SymmetricOffers(earlier as u8 + 1, later as u8 + 1));
        }
    }
    Ok(())
}

/// An opening, under way or ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub rule: OpeningRule,
    /// Those that the rule governed, each with the seat that took it.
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

    /// `None` once the opening has ended.
    pub fn stage(&self, rules: Rules) -> Option<Stage<'_>> {
        use ActionKind::*;
        use OpeningRule::*;

        let moves = self.move_count();
        let [black, white] = Color::BOTH.map(|color| self.seat_of(color));
        let mover = [black, white][moves % 2];
        let max_declared = match self.rule {
            // The rule sets no limit. So many moves are distinct, however symmetric four stones are.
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
