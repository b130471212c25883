//! A parsed record, whatever its format, and the game that it replays to.

use super::error::RecordErrorKind;
use super::tree::{GameTree, NodeKind, ROOT};
use crate::game::notation::Point;
use crate::game::{
    Action, CELL_COUNT, Color, Game, Move, MoveError, OpeningRule, Position, Rule, Rules,
};

/// More than any game has, passes and decisions included, so that a longer list is known to be wrong without
/// being kept.
const MOVES_KEPT: usize = 2 * CELL_COUNT + 16;

pub type Result<'a, T> = std::result::Result<T, ParseError<'a>>;

/// Black's name, then white's, as far as they are known.
pub type Names = [Option<String>; 2];

/// The games of a file, each of which is parsed only when it is called.
pub type Games<'a> = Box<dyn Iterator<Item = LazyGame<'a>> + 'a>;
pub type LazyGame<'a> = Box<dyn FnOnce() -> Result<'a, ParsedGame<'a>> + 'a>;

/// The games that `read` makes of `parts`.
pub fn games<'a, T: 'a>(
    parts: impl IntoIterator<Item = T> + 'a,
    read: impl Fn(T) -> Result<'a, ParsedGame<'a>> + Clone + 'a,
) -> Games<'a> {
    Box::new(parts.into_iter().map(move |part| {
        let read = read.clone();
        Box::new(move || read(part)) as LazyGame
    }))
}

#[derive(Clone, Debug)]
pub struct ParseError<'a> {
    /// A slice of the file's text, so that lines need counting only after an error.
    pub place: Option<&'a str>,
    pub kind: RecordErrorKind,
    /// If a move is at fault, how many before it can be played.
    pub playable_moves: Option<usize>,
}

impl From<RecordErrorKind> for ParseError<'_> {
    fn from(kind: RecordErrorKind) -> Self {
        Self { place: None, kind, playable_moves: None }
    }
}

impl<'a> ParseError<'a> {
    pub fn at(place: &'a str, kind: RecordErrorKind) -> Self {
        Self { place: Some(place), ..kind.into() }
    }

    pub fn expected(expected: &'static str, place: &'a str) -> Self {
        Self::at(place, RecordErrorKind::Syntax { expected, text: excerpt(place) })
    }
}

/// A set-up stone as the file has it.
#[derive(Clone, Copy)]
pub struct Stone<'a> {
    pub text: &'a str,
    pub point: Point,
    /// `None` empties the cell.
    pub color: Option<Color>,
}

/// One action of a game.
#[derive(Clone)]
pub enum Step {
    Stone(Point),
    Pass,
    /// One that needs no placing on the board, such as a decision.
    Action(Action),
}

/// A move or a decision as the file has it.
#[derive(Clone)]
pub struct ParsedMove<'a> {
    /// Empty in a binary file.
    pub text: &'a str,
    pub step: Step,
    /// `None` if the format does not say.
    pub color: Option<Color>,
}

impl<'a> ParsedMove<'a> {
    pub fn new(text: &'a str, step: Step) -> Self {
        Self { text, step, color: None }
    }

    /// The action, unless it is off the board.
    fn on(&self, rules: Rules) -> Option<Action> {
        match &self.step {
            Step::Stone(point) => point.on(rules).map(Action::from),
            Step::Pass => Some(Action::Move(Move::Pass)),
            Step::Action(action) => Some(action.clone()),
        }
    }
}

#[derive(Default)]
pub struct ParsedGame<'a> {
    /// Rows and columns.
    pub size: Option<(usize, usize)>,
    pub k: Option<usize>,
    pub rule: Option<Rule>,
    pub opening: Option<OpeningRule>,
    /// Whether the points of the moves count their rows from the bottom.
    pub rows_from_bottom: bool,
    /// Facts such as the event and the result, as SGF text, for a format without a tree.
    pub properties: String,
    /// Whether the line ends quietly before a move that cannot be played.
    pub ends_at_illegal_move: bool,
    /// Where the size or k was given.
    pub header: Option<&'a str>,
    /// By the colours of the current position.
    pub names: Names,
    pub setup: Vec<Stone<'a>>,
    pub turn: Option<Color>,
    /// An error among them counts only if the moves are wanted that far.
    pub moves: Vec<Result<'a, ParsedMove<'a>>>,
    /// How many of them lead to the current position, if the format can say.
    pub current: Option<usize>,
    /// If the format has one.
    pub tree: Option<GameTree>,
    /// Whether several lines of move strings were read as one game.
    pub has_joined_lines: bool,
}

impl<'a> ParsedGame<'a> {
    pub fn add_move(&mut self, stone: impl FnOnce() -> Result<'a, ParsedMove<'a>>) {
        if self.moves.len() < MOVES_KEPT {
            self.moves.push(stone());
        }
    }

    /// The file's own size, k and rule, as far as it states them, or else those of `default`.
    pub fn rules(&self, forced: Option<Rule>, default: Rules) -> Result<'a, Rules> {
        let (rows, cols, k) = match self.size {
            Some((rows, cols)) => (rows, cols, self.k.unwrap_or(Rules::default_k(rows, cols))),
            None => (default.rows(), default.cols(), default.k()),
        };
        let rule = forced.or(self.rule).unwrap_or(default.rule());
        Rules::new(rows, cols, k, rule).map_err(|cause| ParseError {
            place: self.header,
            ..RecordErrorKind::Rules(cause).into()
        })
    }

    /// Counts the moves' rows from the top, now that the board's height is known.
    pub fn orient(&mut self, rules: Rules) {
        if std::mem::take(&mut self.rows_from_bottom) {
            for parsed in self.moves.iter_mut().flatten() {
                if let Step::Stone(point) = &mut parsed.step {
                    *point = point.flipped(rules.rows());
                }
            }
        }
    }

    /// Plays the first `count` moves, or all up to the current position.
    pub fn replay(&self, rules: Rules, count: Option<usize>) -> Result<'a, Game> {
        let mut game = self.start(rules)?;
        for parsed in
            self.moves.iter().take(self.current.filter(|_| count.is_none()).unwrap_or(MOVES_KEPT))
        {
            let playable = game.history().len();
            if count == Some(playable) {
                break;
            }
            match parsed.clone().and_then(|parsed| play(&mut game, &parsed)) {
                Err(_) if self.ends_at_illegal_move => break,
                played => played
                    .map_err(|error| ParseError { playable_moves: Some(playable), ..error })?,
            }
        }
        match game.history().len() {
            played if played < count.unwrap_or(0) => {
                Err(RecordErrorKind::TooFewMoves { count: played }.into())
            }
            _ => Ok(game),
        }
    }

    /// The file's tree or, for a format without one, a single line of all its moves on the board.
    pub fn take_tree(&mut self, game: &Game) -> GameTree {
        let mut tree = self.tree.take().unwrap_or_else(|| {
            let mut tree = GameTree::default();
            let actions =
                self.moves.iter().map_while(|parsed| parsed.as_ref().ok()?.on(game.rules()));
            NodeKind::of(actions, game.start().turn())
                .fold(ROOT, |parent, kind| tree.add(parent, kind));
            tree.node_mut(ROOT).add_properties(&self.properties);
            tree
        });
        tree.follow(game, true);
        tree
    }

    fn start(&self, rules: Rules) -> Result<'a, Game> {
        if let Some(opening) = self.opening.filter(|_| self.setup.is_empty()) {
            let refused =
                |cause| ParseError { place: self.header, ..RecordErrorKind::Rules(cause).into() };
            return Game::with_opening(rules, opening).map_err(refused);
        }
        let mut position = Position::new(rules);
        for Stone { text, point, color } in &self.setup {
            let off_board =
                || ParseError::at(text, RecordErrorKind::StoneOffBoard { text: excerpt(text) });
            position.set_stone(point.on(rules).ok_or_else(off_board)?, *color);
        }

        let first_mover = self.moves.first().and_then(|stone| stone.as_ref().ok()?.color);
        position.set_turn(first_mover.or(self.turn).unwrap_or(position.turn_by_count()));
        let place = self.setup.last().map(|stone| stone.text);
        Game::from_position(position)
            .map_err(|cause| ParseError { place, ..RecordErrorKind::Setup(cause).into() })
    }
}

fn play<'a>(game: &mut Game, stone: &ParsedMove<'a>) -> Result<'a, ()> {
    let (rules, turn, number) = (game.rules(), game.position().turn(), game.history().len() + 1);
    let (place, action) = (stone.text, stone.on(rules));
    let text = || match action.as_ref().and_then(Action::stone) {
        Some(cell) if place.is_empty() => cell.to_string(),
        _ => excerpt(place),
    };
    if stone.color == Some(!turn) {
        return Err(ParseError::at(
            place,
            RecordErrorKind::OutOfTurn { number, text: text(), rules, turn },
        ));
    }
    let action = action
        .clone()
        .map(|action| action.played().map_or(action, |played| game.action_for(played)));
    action.ok_or(MoveError::OffBoard).and_then(|action| game.act(&action)).map_err(|cause| {
        ParseError::at(place, RecordErrorKind::IllegalMove { number, text: text(), rules, cause })
    })
}

/// The start of a line of the file.
pub fn excerpt(text: &str) -> String {
    text.chars().take(20).take_while(|&it| it != '\n' && it != '\r').collect()
}

/// A player's name on one line, unless that leaves nothing.
pub fn name(text: &str) -> Option<String> {
    Some(text.replace(char::is_control, " ").trim().to_owned()).filter(|name| !name.is_empty())
}

/// The lines that are not blank, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_padding =
        |it: char| it.is_whitespace() || matches!(it, '\u{1a}' | '\u{200b}' | '\u{feff}');
    let lines = text.split(['\n', '\r']).map(move |line| line.trim_matches(is_padding));
    lines.filter(|line| !line.is_empty())
}
