//! Shows the game to a person: draws the board, and describes actions and opening stages in words.

use anstyle::{AnsiColor, Style as Paint};

use crate::game::notation::coords::Coords;
use crate::game::{Action, ActionKind, Cell, Game, Move, Stage};
use crate::protocol::Style;
use crate::protocol::drawing::{self, Layout};

/// The lines that must stay visible around the board: the last move and the next prompt.
const OTHER_LINES: usize = 4;
const STONE_COLORS: [AnsiColor; 2] = [AnsiColor::Red, AnsiColor::Cyan];

/// The symbol for a cell that renju forbids.
const FORBIDDEN: &str = "!";
const OFFERED: &str = "?";

/// Draws the board with its forbidden cells. On a `screen` of this many columns and lines, it also
/// has colours and marks, and becomes compact if the grid does not fit.
pub fn board(game: &Game, style: Style, screen: Option<(usize, usize)>) -> String {
    let draw = |layout| drawing::board(game.position(), layout, style.coords, style.stones);
    let grid = draw(Layout::Grid);
    let fits = |(width, height)| {
        grid.len() + OTHER_LINES <= height && grid.iter().all(|line| line.len() < width)
    };
    let layout = if screen.is_none_or(fits) { Layout::Grid } else { Layout::Compact };

    // One string for each column of the screen, with room for a bracket after the last cell.
    let lines = draw(layout);
    let length = lines.iter().map(String::len).fold(0, usize::max) + 2;
    let columns = |line| format!("{line:length$}").chars().map(String::from).collect();
    let mut canvas: Vec<Vec<String>> = lines.iter().map(columns).collect();
    let (marked, brackets) = marks(game);
    let forbidden = game.forbidden_moves();
    for &cell in &forbidden {
        let (line, column) = drawing::place(cell, game.rules(), layout, style.coords);
        canvas[line][column] = FORBIDDEN.to_owned();
    }
    for &cell in game.stage().map_or(&[][..], |stage| stage.offers) {
        let (line, column) = drawing::place(cell, game.rules(), layout, style.coords);
        canvas[line][column] = OFFERED.to_owned();
    }
    for cell in game.rules().cells().filter(|_| screen.is_some()) {
        let Some(color) = game.position().stone(cell) else { continue };
        let (line, column) = drawing::place(cell, game.rules(), layout, style.coords);
        let line = &mut canvas[line];
        let mut paint = Paint::new().bold().fg_color(Some(STONE_COLORS[color].into()));
        // Brackets work without colour. Between two marked stones they would collide, so a space is
        // used.
        if marked.contains(&cell) {
            line[column - 1] = if line[column - 1] == " " { brackets[0] } else { " " }.to_owned();
            line[column + 1] = brackets[1].to_owned();
            paint = paint.invert();
        }
        line[column] = format!("{paint}{}{paint:#}", line[column]);
    }
    let mut lines: Vec<String> =
        canvas.iter().map(|line| line.concat().trim_end().into()).collect();
    lines.extend((!forbidden.is_empty()).then(|| format!("{FORBIDDEN} is forbidden to black.")));
    lines.join("\n")
}

/// The winning line or else the last move, and the brackets to put around those stones.
fn marks(game: &Game) -> (Vec<Cell>, [&'static str; 2]) {
    match game.winning_line() {
        line if line.is_empty() => (game.moves().last().copied().into_iter().collect(), ["(", ")"]),
        line => (line, ["[", "]"]),
    }
}

/// A verb and its object, such as `take` and `black`.
pub fn describe(action: &Action, coords: Coords) -> (&'static str, String) {
    match action {
        Action::Move(Move::Stone(cell)) => ("play", coords.spaced(*cell)),
        Action::Move(Move::Pass) => ("play", "no stone".to_owned()),
        Action::Choose(color) => ("take", color.to_string()),
        Action::Declare(count) => ("ask", format!("for {count} fifth moves")),
        Action::Offer(cells) => ("offer", list(cells, coords)),
        Action::Select(cell) => ("keep", coords.spaced(*cell)),
    }
}

/// What the player is to do, such as `take black or white`.
pub fn task(game: &Game, stage: Stage, coords: Coords) -> String {
    let (turn, count) = (game.position().turn(), stage.offer_count.unwrap_or(0));
    let task = |kind: &ActionKind| match kind {
        ActionKind::Move if stage.may.len() > 1 => {
            "place two more stones, one at a time".to_owned()
        }
        ActionKind::Move => format!("place a {turn} stone {}", stage.zone),
        ActionKind::Choose if count > 0 && stage.may.len() == 1 => {
            format!("take black, to offer {count} fifth moves, or white")
        }
        ActionKind::Choose => "take black or white".to_owned(),
        ActionKind::Declare => {
            format!("name the number of fifth moves, 1 to {}", stage.max_declared)
        }
        ActionKind::Offer => format!("offer {count} fifth moves on one line"),
        ActionKind::Select => format!("keep one of {}", list(stage.offers, coords)),
    };
    Vec::from_iter(stage.may.iter().map(task)).join(", or ")
}

fn list(cells: &[Cell], coords: Coords) -> String {
    Vec::from_iter(cells.iter().map(|&cell| coords.spaced(cell))).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Rules, notation};

    fn seen(rules: Rules, moves: &str, screen: (usize, usize)) -> Vec<String> {
        let game = notation::parse_game(rules, moves).unwrap();
        let board = board(&game, Style::default(), Some(screen));
        anstream::adapter::strip_str(&board).to_string().lines().map(String::from).collect()
    }

    #[test]
    fn the_last_move_and_the_winning_line_are_marked_without_colour() {
        assert_eq!(seen(Rules::TIC_TAC_TOE, "a1c2", (80, 24))[3], "1    |   |(#)");
        assert_eq!(seen(Rules::TIC_TAC_TOE, "a1a2b1b2c1", (80, 24))[1], "0 [*]|[*]|[*]");
    }

    #[test]
    fn the_compact_board_is_used_when_the_grid_does_not_fit() {
        assert_eq!(seen(Rules::TIC_TAC_TOE, "a1a2b1b2c1", (80, 9))[1], "0[* * *]");
        let wide = Rules::new(2, 12, 5, Rule::Freestyle).unwrap();
        assert_eq!(seen(wide, "a1l2", (40, 24))[2], "1  .  .  .  .  .  .  .  .  .  .  . (#)");
    }
}
