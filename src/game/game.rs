//! [`Game`]: a starting position, the legal actions taken from it, and the outcome.

use std::fmt;

use super::cell::{Cell, Color, Move};
use super::cell_set::CellSet;
use super::opening::{Action, ActionKind, Opening, OpeningError, OpeningRule, Seat, Stage};
use super::position::Position;
use super::renju::Foul;
use super::rules::{Rules, RulesError};

/// A game, in progress or finished. It accepts only legal moves.
///
/// A game is a sequence of [`Action`]s: [`act`](Self::act) adds one, and
/// [`take_back`](Self::take_back) removes one. Most actions are moves and most moves are stones, so
/// those have shorthands. Use the first row that covers your games:
///
/// | The game has | Type | Add | List | Remove |
/// |---|---|---|---|---|
/// | only stones | [`Cell`] | [`play`](Self::play) | [`moves`](Self::moves) | [`undo`](Self::undo) |
/// | passes too | [`Move`] | [`make`](Self::make) | [`history`](Self::history) | [`take_back`](Self::take_back) |
/// | an [`OpeningRule`] | [`Action`] | [`act`](Self::act) | [`actions`](Self::actions) | [`take_back`](Self::take_back) |
///
/// ```
/// use inarow::{Cell, Color, Game, Outcome, Rules};
///
/// let mut game = Game::new(Rules::TIC_TAC_TOE);
/// for (row, col) in [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)] {
///     game.play(Cell::new(row, col).unwrap())?;
/// }
/// assert_eq!(game.outcome(), Some(Outcome::Win(Color::Black)));
/// # Ok::<(), inarow::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    history: Vec<Move>,
    /// The stones in `history`, stored so that [`Self::moves`] can return a slice.
    moves: Vec<Cell>,
    position: Position,
    outcome: Option<Outcome>,
    opening: Option<Opening>,
}

impl Game {
    /// A game on the empty board.
    pub fn new(rules: Rules) -> Self {
        Self::starting_at(Position::new(rules), None)
    }

    /// A game on the empty board that begins under an opening rule.
    pub fn with_opening(rules: Rules, rule: OpeningRule) -> Result<Self, RulesError> {
        rule.check(rules)?;
        Ok(Self { opening: Some(Opening { rule, actions: Vec::new() }), ..Self::new(rules) })
    }

    /// A game that starts from an arbitrary position. If one side has a winning line, or the board
    /// is full, the game is already over.
    pub fn from_position(position: Position) -> Result<Self, SetupError> {
        let outcome = match Color::BOTH.map(|color| position.has_won(color)) {
            [true, true] => return Err(SetupError::TwoWinners),
            [true, false] => Some(Outcome::Win(Color::Black)),
            [false, true] => Some(Outcome::Win(Color::White)),
            [false, false] => draw_if_full(&position),
        };
        Ok(Self::starting_at(position, outcome))
    }

    fn starting_at(start: Position, outcome: Option<Outcome>) -> Self {
        Self {
            position: start.clone(),
            start,
            history: Vec::new(),
            moves: Vec::new(),
            outcome,
            opening: None,
        }
    }

    /// The board size, k and rule.
    pub fn rules(&self) -> Rules {
        self.position.rules()
    }

    /// The position that the game started from.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The stones and passes played, oldest first: the [`actions`](Self::actions) without the
    /// opening's decisions.
    pub fn history(&self) -> &[Move] {
        &self.history
    }

    /// The stones played, oldest first: the [`history`](Self::history) without its passes.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// Every action taken, oldest first: stones, passes and the opening's decisions.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.opening_actions()
            .chain(self.history[self.opening_len()..].iter().copied().map(Action::Move))
    }

    /// The actions taken during the opening.
    pub(crate) fn opening_actions(&self) -> impl Iterator<Item = Action> {
        self.opening.iter().flat_map(|opening| &opening.actions).map(|(_, action)| action.clone())
    }

    /// The opening rule that the game began under, if any.
    pub fn opening_rule(&self) -> Option<OpeningRule> {
        self.opening.as_ref().map(|opening| opening.rule)
    }

    /// The number of stones and passes played during the opening.
    pub(crate) fn opening_len(&self) -> usize {
        self.opening.as_ref().map_or(0, Opening::move_count)
    }

    /// The same moves, as a game without an opening rule.
    pub(crate) fn without_opening(&self) -> Self {
        Self { opening: None, ..self.clone() }
    }

    /// Who must do what next in the opening, or `None` if no opening is under way.
    pub fn stage(&self) -> Option<Stage<'_>> {
        self.opening.as_ref().filter(|_| self.outcome.is_none())?.stage(self.rules())
    }

    /// The seat that plays `color`, after the swaps so far.
    pub fn seat_of(&self, color: Color) -> Seat {
        self.opening
            .as_ref()
            .map_or([Seat::First, Seat::Second][color], |opening| opening.seat_of(color))
    }

    /// The colour that `seat` plays, after the swaps so far.
    pub fn color_of(&self, seat: Seat) -> Color {
        if self.seat_of(Color::Black) == seat { Color::Black } else { Color::White }
    }

    /// The colour of the player who is to act. It differs from the side to move only during an
    /// opening.
    pub fn actor(&self) -> Color {
        self.stage().map_or(self.position.turn(), |stage| self.color_of(stage.seat))
    }

    /// The last two moves, latest first. A pass, or a move before the start, is `None`.
    pub(crate) fn recent_moves(&self) -> [Option<Cell>; 2] {
        let mut earlier = self.history.iter().rev().map(|played| played.cell());
        [earlier.next().flatten(), earlier.next().flatten()]
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Whether renju forbids black every empty cell in an unfinished game. Black must then play
    /// [`Move::Pass`].
    pub fn must_pass(&self) -> bool {
        self.outcome.is_none() && self.position.must_pass()
    }

    /// The cells that [`play`](Self::play) accepts, in row-major order.
    pub fn legal_moves(&self) -> Vec<Cell> {
        match (self.outcome, self.stage()) {
            (Some(_), _) => Vec::new(),
            (None, None) => self.position.playable_cells().collect(),
            (None, Some(_)) => {
                self.position.empty_cells().filter(|&cell| self.allows(&cell.into())).collect()
            }
        }
    }

    /// The cells where the next stone could go, in row-major order. Unlike
    /// [`legal_moves`](Self::legal_moves), this is not empty while an opening decision is due.
    pub(crate) fn candidate_moves(&self) -> Vec<Cell> {
        match self.stage() {
            Some(Stage { offers: offers @ [_, ..], .. }) => {
                CellSet::from_iter(offers.iter().copied()).iter().collect()
            }
            Some(stage) if !stage.may.contains(&ActionKind::Move) => {
                self.position.playable_cells().collect()
            }
            _ => self.legal_moves(),
        }
    }

    /// The empty cells that renju forbids to the side to move, in row-major order.
    pub fn forbidden_moves(&self) -> Vec<Cell> {
        let is_forbidden =
            |&cell: &Cell| self.outcome.is_none() && self.position.foul(cell).is_some();
        self.position.empty_cells().filter(is_forbidden).collect()
    }

    /// The stones of every winning line, in row-major order. Empty unless the game is won.
    pub fn winning_line(&self) -> Vec<Cell> {
        let Some(Outcome::Win(winner)) = self.outcome else {
            return Vec::new();
        };
        let stones = self.position.stones(winner).iter();
        let lines = stones.flat_map(|cell| self.position.winning_cells(cell, winner));
        lines.collect::<CellSet>().iter().collect()
    }

    /// Places a stone for the side to move. Shorthand for [`act`](Self::act).
    pub fn play(&mut self, cell: Cell) -> Result<(), MoveError> {
        self.act(&cell.into())
    }

    /// Places a stone or passes; two passes in a row draw the game. Shorthand for
    /// [`act`](Self::act).
    pub fn make(&mut self, played: Move) -> Result<(), MoveError> {
        self.act(&Action::Move(played))
    }

    /// Takes any action for the player who is to act. An illegal action leaves the game unchanged.
    pub fn act(&mut self, action: &Action) -> Result<(), MoveError> {
        self.check(action)?;
        let seat = self.stage().map(|stage| stage.seat);
        if let (Some(seat), Some(opening)) = (seat, &mut self.opening) {
            opening.actions.push((seat, action.clone()));
        }
        if let Some(played) = action.played() {
            self.push_move(played);
        }
        Ok(())
    }

    /// Reverses the last [`act`](Self::act) and returns its action, or `None` at the start of the
    /// game.
    pub fn take_back(&mut self) -> Option<Action> {
        let action = match &mut self.opening {
            // No move has followed the opening, so the last action is in the opening's list.
            Some(opening) if opening.move_count() == self.history.len() => opening.actions.pop()?.1,
            _ => Action::Move(*self.history.last()?),
        };
        if let Some(played) = action.played() {
            self.pop_move(played);
        }
        Some(action)
    }

    /// Repeats [`take_back`](Self::take_back) until a stone comes off the board, and returns its
    /// cell. If no stone has been played, changes nothing and returns `None`.
    pub fn undo(&mut self) -> Option<Cell> {
        self.moves.last()?;
        std::iter::from_fn(|| self.take_back()).find_map(|action| action.stone())
    }

    /// The action that makes the move `played`: a selection if offers are pending, else the move.
    pub(crate) fn action_for(&self, played: Move) -> Action {
        match played {
            Move::Stone(cell) if self.stage().is_some_and(|stage| !stage.offers.is_empty()) => {
                Action::Select(cell)
            }
            _ => Action::Move(played),
        }
    }

    /// Whether [`act`](Self::act) would accept `action`.
    pub(crate) fn allows(&self, action: &Action) -> bool {
        self.check(action).is_ok()
    }

    fn push_move(&mut self, played: Move) {
        let mover = self.position.turn();
        let outcome = match played {
            Move::Stone(cell) => {
                self.position.make(cell);
                self.moves.push(cell);
                self.position.wins_at(cell, mover).then_some(Outcome::Win(mover))
            }
            Move::Pass => {
                self.position.pass();
                (self.history.last() == Some(&Move::Pass)).then_some(Outcome::Draw)
            }
        };
        self.history.push(played);
        self.outcome = outcome.or_else(|| draw_if_full(&self.position));
    }

    fn pop_move(&mut self, played: Move) {
        match played {
            Move::Stone(cell) => {
                self.position.unmake(cell);
                self.moves.pop();
            }
            Move::Pass => self.position.pass(),
        }
        self.history.pop();
        self.outcome = None;
    }

    fn check(&self, action: &Action) -> Result<(), MoveError> {
        if let Some(outcome) = self.outcome {
            return Err(MoveError::GameOver(outcome));
        }
        match action {
            Action::Move(Move::Stone(cell)) => self.check_cell(*cell)?,
            Action::Offer(cells) => cells.iter().try_for_each(|&cell| self.check_cell(cell))?,
            _ => {}
        }
        match self.stage() {
            Some(stage) => Ok(stage.check(action, &self.position)?),
            None if action.kind() == ActionKind::Move => Ok(()),
            None => Err(OpeningError::NoOpening.into()),
        }
    }

    fn check_cell(&self, cell: Cell) -> Result<(), MoveError> {
        if !self.rules().contains(cell) {
            Err(MoveError::OffBoard)
        } else if let Some(color) = self.position.stone(cell) {
            Err(MoveError::Occupied(color))
        } else if let Some(foul) = self.position.foul(cell) {
            Err(MoveError::Forbidden(foul))
        } else {
            Ok(())
        }
    }
}

fn draw_if_full(position: &Position) -> Option<Outcome> {
    position.is_full().then_some(Outcome::Draw)
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Outcome {
    /// This side made a winning line.
    Win(Color),
    /// The board is full, or both sides have passed in a row.
    Draw,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(color) => write!(f, "{color} wins"),
            Self::Draw => f.write_str("draw"),
        }
    }
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The game has ended.
    #[error("the game is over ({0})")]
    GameOver(Outcome),
    /// The cell is not on the board.
    #[error("the cell is off the board")]
    OffBoard,
    /// The cell holds a stone of this colour.
    #[error("the cell already holds a {0} stone")]
    Occupied(Color),
    /// Renju forbids the move.
    #[error("the move is forbidden to black ({0})")]
    Forbidden(Foul),
    /// The opening rule does not allow the action.
    #[error(transparent)]
    Opening(#[from] OpeningError),
}

/// Why a game cannot start from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// Each side has a winning line.
    #[error("both sides have a winning line")]
    TwoWinners,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::notation::move_string;

    fn play(mut game: Game, actions: &str) -> Game {
        actions.split(", ").for_each(|action| game.act(&action.parse().unwrap()).unwrap());
        game
    }

    #[test]
    fn the_three_lists_are_views_of_one_sequence() {
        let text = "move h8, move h9, move c3, choose black, move pass, move a1, move pass";
        let mut game = play("gomoku opening swap2".parse().unwrap(), text);
        assert_eq!(Vec::from_iter(game.actions().map(|it| it.to_string())).join(", "), text);
        let history = Vec::from_iter(game.history().iter().map(Move::to_string));
        assert_eq!(history.join(" "), "h8 h9 c3 pass a1 pass");
        assert_eq!(move_string(game.moves()), "h8h9c3a1");
        assert_eq!((game.opening_len(), game.opening_actions().count()), (3, 4));
        assert_eq!(game.recent_moves(), [None, "a1".parse().ok()]);
        assert_eq!(game.without_opening().actions().count(), 6);
        assert_eq!(game.position().stone("a1".parse().unwrap()), Some(Color::Black));

        game.make(Move::Pass).unwrap();
        assert_eq!(game.make(Move::Pass).unwrap_err().to_string(), "the game is over (draw)");
        assert_eq!([game.undo(), game.undo()], ["a1", "c3"].map(|name| name.parse().ok()));
        assert_eq!(game, play("gomoku opening swap2".parse().unwrap(), "move h8, move h9"));
    }

    #[test]
    fn the_next_stone_has_candidates_while_a_decision_is_due() {
        let game = play("renju opening rif".parse().unwrap(), "move h8");
        assert_eq!((game.candidate_moves().len(), game.actor()), (8, Color::Black));
        let game = play(game, "move h9, move j10");
        assert_eq!((game.candidate_moves().len(), game.actor()), (222, Color::White));
        let cell = "b2".parse().unwrap();
        assert_eq!(game.action_for(Move::Stone(cell)), cell.into());

        let game = play(game, "choose black, move a1, offer c3 b2");
        assert_eq!(move_string(&game.candidate_moves()), "b2c3");
        assert_eq!(game.action_for(Move::Stone(cell)), Action::Select(cell));
        assert_eq!(game.color_of(Seat::First), Color::White);
    }

    #[test]
    fn fouls_bind_black_only_while_the_game_goes_on() {
        for (board, must_pass, forbidden) in [
            ("xxx.xx/ooxoox black", true, "d1"),
            ("xxx.xx/ooxoo. black", false, "d1"),
            ("xxx.xx/ooxoox white", false, ""),
            ("xxx.xx/ooooox black", false, ""),
        ] {
            let game =
                Game::from_position(format!("2 6 5 renju {board}").parse().unwrap()).unwrap();
            assert_eq!(game.must_pass(), must_pass, "{board}");
            assert_eq!(move_string(&game.forbidden_moves()), forbidden, "{board}");
        }
    }
}
