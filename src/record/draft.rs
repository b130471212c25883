//! What a file says, in any format, and the game that this makes.

use std::fmt::Display;

use super::{Names, Record, Selection};
use crate::game::notation::Point;
use crate::game::{CELL_COUNT, Color, Game, MoveError, Position, Rule, Rules};

/// One more than any game has, so that a longer list is known to be wrong without being kept.
const MOVES_KEPT: usize = CELL_COUNT + 1;

pub type Result<'a, T> = std::result::Result<T, Fault<'a>>;

/// What is wrong with a file.
#[derive(Clone, Debug)]
pub struct Fault<'a> {
    /// A slice of the file's text. Lines are counted only once something has gone wrong.
    pub place: Option<&'a str>,
    pub cause: String,
}

impl<'a> Fault<'a> {
    pub fn at(place: &'a str, cause: impl Display) -> Self {
        Self { place: Some(place), cause: cause.to_string() }
    }

    pub fn no_such_game(number: usize, count: usize) -> Self {
        Self { place: None, cause: format!("there is no game {number}; the file holds {count}") }
    }
}

/// A stone as the file has it.
#[derive(Clone, Copy)]
pub struct Stone<'a> {
    pub text: &'a str,
    pub point: Point,
    /// For a move, `None` if the format does not say; in a set-up, `None` empties the cell.
    pub color: Option<Color>,
}

#[derive(Default)]
pub struct Draft<'a> {
    /// Rows and columns.
    pub size: Option<(usize, usize)>,
    pub k: Option<usize>,
    pub rule: Option<Rule>,
    /// Where the size or k was given.
    pub header: Option<&'a str>,
    pub names: Names,
    pub setup: Vec<Stone<'a>>,
    pub turn: Option<Color>,
    /// A fault among them counts only if the moves are wanted that far.
    pub moves: Vec<Result<'a, Stone<'a>>>,
    /// Added to the message about a move that cannot be played.
    pub advice: &'static str,
    pub has_next: bool,
}

impl<'a> Draft<'a> {
    pub fn add_move(&mut self, stone: impl FnOnce() -> Result<'a, Stone<'a>>) {
        if self.moves.len() < MOVES_KEPT {
            self.moves.push(stone());
        }
    }

    pub fn replay(self, selection: Selection, current: Option<Rules>) -> Result<'a, Record> {
        let rules =
            self.rules(selection.rule, current.unwrap_or(Rules::gomoku(Rule::Freestyle)))?;
        let mut game = self.start(rules)?;
        let wanted = selection.moves.unwrap_or(self.moves.len());
        for (index, stone) in self.moves.into_iter().take(wanted).enumerate() {
            stone.and_then(|stone| play(&mut game, stone)).map_err(|mut fault| {
                fault.cause += &format!("; 'moves {index}' loads the game up to it{}", self.advice);
                fault
            })?;
        }
        match game.moves().len() {
            played if played < wanted => {
                Err(Fault { place: None, cause: format!("the game has only {played} moves") })
            }
            _ => Ok(Record { game, names: self.names, has_next: self.has_next }),
        }
    }

    fn rules(&self, rule: Option<Rule>, current: Rules) -> Result<'a, Rules> {
        let (rows, cols, k) = match self.size {
            Some((rows, cols)) => (rows, cols, self.k.unwrap_or(rows.max(cols).min(5))),
            None => (current.rows(), current.cols(), current.k()),
        };
        let rule = rule.or(self.rule).unwrap_or(current.rule());
        Rules::new(rows, cols, k, rule)
            .map_err(|cause| Fault { place: self.header, cause: cause.to_string() })
    }

    fn start(&self, rules: Rules) -> Result<'a, Game> {
        let mut position = Position::new(rules);
        for Stone { text, point, color } in &self.setup {
            let off_board =
                || Fault::at(text, format!("the set-up stone '{text}' is off the board"));
            position.set_stone(point.on(rules).ok_or_else(off_board)?, *color);
        }
        let [black, white] = Color::BOTH.map(|color| position.stones(color).len());
        let by_count = if black > white { Color::White } else { Color::Black };
        let first_mover = self.moves.first().and_then(|stone| stone.as_ref().ok()?.color);
        position.set_turn(first_mover.or(self.turn).unwrap_or(by_count));
        let place = self.setup.last().map(|stone| stone.text);
        Game::from_position(position).map_err(|cause| Fault { place, cause: cause.to_string() })
    }
}

fn play<'a>(game: &mut Game, stone: Stone<'a>) -> Result<'a, ()> {
    let (rules, turn, number) = (game.rules(), game.position().turn(), game.moves().len() + 1);
    let unplayable = |cause: &dyn Display| {
        let text = excerpt(stone.text);
        Fault::at(stone.text, format!("move {number}, {text}, cannot be played ({rules}): {cause}"))
    };
    if stone.color == Some(!turn) {
        return Err(unplayable(&format_args!("it is {turn}'s turn")));
    }
    let cell = stone.point.on(rules).ok_or(MoveError::OffBoard);
    cell.and_then(|cell| game.play(cell)).map_err(|cause| unplayable(&cause))
}

/// The start of a line of the file, in quotes.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(20).take_while(|&it| it != '\n' && it != '\r').collect();
    format!("'{start}'")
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
