//! A parsed record, whatever its format, and the game that it replays to.

use super::error::RecordErrorKind;
use super::tree::{GameTree, NodeKind, ROOT};
use crate::game::notation::Point;
use crate::game::{CELL_COUNT, Color, Game, Move, MoveError, Position, Rule, Rules};

/// One more than any game has, passes included, so that a longer list is known to be wrong without
/// being kept.
const MOVES_KEPT: usize = 2 * CELL_COUNT + 3;

pub type Result<'a, T> = std::result::Result<T, ParseError<'a>>;

/// Black's name, then white's, as far as they are known.
pub type Names = [Option<String>; 2];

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

    pub fn no_such_game(number: usize, count: usize) -> Self {
        RecordErrorKind::NoSuchGame { number, count }.into()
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

/// A move as the file has it.
#[derive(Clone, Copy)]
pub struct ParsedMove<'a> {
    pub text: &'a str,
    /// `None` for a pass.
    pub point: Option<Point>,
    /// `None` if the format does not say.
    pub color: Option<Color>,
}

impl ParsedMove<'_> {
    /// The move, unless it is off the board.
    fn on(self, rules: Rules) -> Option<Move> {
        self.point.map_or(Some(Move::Pass), |point| point.on(rules).map(Move::Stone))
    }
}

#[derive(Default)]
pub struct ParsedGame<'a> {
    /// Rows and columns.
    pub size: Option<(usize, usize)>,
    pub k: Option<usize>,
    pub rule: Option<Rule>,
    /// Where the size or k was given.
    pub header: Option<&'a str>,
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
    pub has_next: bool,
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

    /// Plays the first `count` moves, or those up to the current position.
    pub fn replay(&self, rules: Rules, count: Option<usize>) -> Result<'a, Game> {
        let mut game = self.start(rules)?;
        let wanted = count.or(self.current).unwrap_or(self.moves.len());
        for (index, stone) in self.moves.iter().take(wanted).enumerate() {
            let played = stone.clone().and_then(|stone| play(&mut game, stone));
            played.map_err(|error| ParseError { playable_moves: Some(index), ..error })?;
        }
        match game.history().len() {
            count if count < wanted => Err(RecordErrorKind::TooFewMoves { count }.into()),
            _ => Ok(game),
        }
    }

    /// The file's tree or, for a format without one, a single line of all its moves on the board.
    pub fn take_tree(&mut self, game: &Game) -> GameTree {
        let mut tree = self.tree.take().unwrap_or_else(|| {
            let (mut tree, first) = (GameTree::default(), game.start().turn());
            let moves =
                self.moves.iter().map_while(|parsed| parsed.as_ref().ok()?.on(game.rules()));
            moves.zip([first, !first].into_iter().cycle()).fold(ROOT, |parent, (played, color)| {
                tree.add(parent, NodeKind::Move(color, played))
            });
            tree
        });
        tree.follow(game, true);
        tree
    }

    fn start(&self, rules: Rules) -> Result<'a, Game> {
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

fn play<'a>(game: &mut Game, stone: ParsedMove<'a>) -> Result<'a, ()> {
    let (rules, turn, number) = (game.rules(), game.position().turn(), game.history().len() + 1);
    let (place, text) = (stone.text, || excerpt(stone.text));
    if stone.color == Some(!turn) {
        return Err(ParseError::at(
            place,
            RecordErrorKind::OutOfTurn { number, text: text(), rules, turn },
        ));
    }
    stone.on(rules).ok_or(MoveError::OffBoard).and_then(|played| game.make(played)).map_err(
        |cause| {
            ParseError::at(
                place,
                RecordErrorKind::IllegalMove { number, text: text(), rules, cause },
            )
        },
    )
}

/// The start of a line of the file.
pub fn excerpt(text: &str) -> String {
    text.chars().take(20).take_while(|&it| it != '\n' && it != '\r').collect()
}

/// A player's name on one line, unless that leaves nothing.
pub fn name(text: &str) -> Option<String> {
    Some(text.replace(char::is_control, " ").trim().to_owned()).filter(|name| !name.is_empty())
}

/// The rule that a title such as `Soosyrv-8` or `Standard2` points to.
pub fn hinted_rule(title: &str) -> Option<Rule> {
    const HINTS: [(&str, Rule); 5] = [
        ("caro-exact", Rule::CaroExact),
        ("caro", Rule::Caro),
        ("renju rif soosyrv yamaguchi taraguchi tarannikov sakata", Rule::Renju),
        ("standard", Rule::Standard),
        ("free fastgame gomoku", Rule::Freestyle),
    ];
    let title = title.to_ascii_lowercase();
    let hint = HINTS.iter().find(|(words, _)| words.split(' ').any(|word| title.contains(word)));
    hint.map(|&(_, rule)| rule)
}

/// The lines that are not blank, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_padding =
        |it: char| it.is_whitespace() || matches!(it, '\u{1a}' | '\u{200b}' | '\u{feff}');
    let lines = text.split(['\n', '\r']).map(move |line| line.trim_matches(is_padding));
    lines.filter(|line| !line.is_empty())
}
