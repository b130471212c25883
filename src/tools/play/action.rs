//! What a person types in their turn.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;
use nom::sequence::preceded;

use crate::game::notation::coords::{self, Coords, WrittenCell};
use crate::game::{Cell, Game, MoveError};
use crate::text::quoted;
use crate::text::words::{self, keyword, whole};

#[derive(Clone)]
pub enum Action {
    /// A legal one.
    Move(Cell),
    Hint,
    Undo,
    Resign,
    Save(String),
    Help,
    Quit,
    Nothing,
}

impl Action {
    /// The action, or what is wrong with the line.
    pub fn parse(line: &str, game: &Game, coords: Coords) -> Result<Self, String> {
        let line = words::without_comment(line);
        let command = alt((
            value(Self::Hint, keyword("hint")),
            value(Self::Undo, keyword("undo")),
            value(Self::Resign, keyword("resign")),
            value(Self::Help, alt((keyword("help"), keyword("?")))),
            value(Self::Quit, alt((keyword("quit"), keyword("exit")))),
            save.map(Self::Save),
        ));
        if words::is_blank(line) {
            Ok(Self::Nothing)
        } else if let Some(written) = whole(coords::cell, line) {
            legal_move(written, game, coords).map(Self::Move)
        } else if keyword("save").parse(line).is_ok() {
            whole(command, line).ok_or("Name one file, as in: save \"my game.sgf\"".to_owned())
        } else {
            let advice = how_to_move(game, coords);
            let unreadable =
                || format!("I cannot read {}. {advice}, or help.", quoted(line.trim()));
            whole(command, line).ok_or_else(unreadable)
        }
    }
}

pub fn save(input: &str) -> nom::IResult<&str, String> {
    preceded(keyword("save"), words::path).map(String::from).parse(input)
}

fn legal_move(written: WrittenCell, game: &Game, coords: Coords) -> Result<Cell, String> {
    let rules = game.rules();
    let point = coords.read(written).ok_or_else(|| how_to_move(game, coords) + ".")?;
    let out_of_range = || format!("That is out of range: {}.", coords.range(rules, written));
    let cell = point.on(rules).ok_or_else(out_of_range)?;
    game.clone().play(cell).map(|()| cell).map_err(|cause| match cause {
        MoveError::Occupied(_) => {
            format!("{} is occupied; pick an empty cell.", coords.spaced(cell))
        }
        MoveError::Forbidden(foul) => {
            format!("{} is forbidden to black: {foul}.", coords.spaced(cell))
        }
        cause => cause.to_string(),
    })
}

pub fn how_to_move(game: &Game, coords: Coords) -> String {
    let kind = if coords == Coords::Names { "a cell's name" } else { "a row and a column" };
    format!("Type {kind}, such as {}", coords.spaced(game.rules().centre()))
}
