//! Asking over the Gomocup protocol, where a cell is its column and then its row.

use nom::Parser;

use super::player::{Fault, Player, stone};
use crate::engine::Seed;
use crate::game::notation::WrittenAction;
use crate::game::notation::coords::{self, WrittenCell};
use crate::game::{Action, Cell, Color, DEFAULT_K, Game, Move, Rules};
use crate::text::words::{self, keyword};

/// The value that Gomocup managers send for unlimited time.
const UNLIMITED: u64 = i32::MAX as u64;

pub fn begin(player: &mut Player, rules: Rules, seed: Option<Seed>) -> Result<(), Fault> {
    let (rows, cols, control) = (rules.rows(), rules.cols(), player.control);
    player.send(if rows == cols {
        format!("START {rows}")
    } else {
        format!("RECTSTART {cols},{rows}")
    });
    player.await_line(|first, rest| match first.to_ascii_uppercase().as_str() {
        "OK" => Some(Ok(())),
        "ERROR" | "UNKNOWN" => Some(Err(Fault::refusal(&format!("{first} {rest}")))),
        _ => None,
    })?;

    let numbers = [
        ("rule", Some(rules.rule().gomocup_number().into())),
        ("k", (rules.k() != DEFAULT_K).then_some(rules.k() as u64)),
        ("timeout_turn", control.movetime.or(control.clock).or(Some(UNLIMITED))),
        ("timeout_match", control.clock.or(Some(0))),
        ("time_increment", Some(control.increment).filter(|&increment| increment > 0)),
        ("max_node", control.nodes),
        ("max_depth", control.depth.map(u64::from)),
    ];
    let numbers =
        numbers.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.to_string())));
    for (key, value) in numbers
        .chain(seed.map(|seed| ("seed".to_owned(), seed.to_string())))
        .chain(player.config.options.iter().cloned())
    {
        player.send(format!("INFO {key} {value}"));
    }
    Ok(())
}

pub fn choose(
    player: &mut Player,
    game: &Game,
    clocks: Option<[u128; 2]>,
) -> Result<WrittenCell, Fault> {
    send_time_left(player, game, clocks);
    match Vec::from_iter(game.actions().skip(player.known_actions))[..] {
        [] => player.send("BEGIN"),
        [Action::Move(Move::Stone(last))] => player.send(format!("TURN {}", written(last))),
        _ => {
            let owner =
                |cell| if game.position().stone(cell) == Some(game.actor()) { 1 } else { 2 };
            let stones =
                game.moves().iter().map(|&cell| format!("{},{}\n", written(cell), owner(cell)));
            player.send(format!("BOARD\n{}DONE", stones.collect::<String>()));
        }
    }
    let mut line = await_answer(player)?;
    // A suggestion is played only once the manager has confirmed it.
    let suggestion = keyword("suggest").parse(&line).ok().and_then(|(cell, ())| cells(cell));
    if let Some(&[WrittenCell::Numbers(row, col)]) = suggestion.as_deref() {
        player.send(format!("PLAY {col},{row}"));
        line = await_answer(player)?;
    }
    match cells(&line).as_deref() {
        Some(&[cell]) => Ok(cell),
        _ => Err(Fault::no_move(&line)),
    }
}

/// One turn of Swap2.
pub fn open(
    player: &mut Player,
    game: &Game,
    clocks: Option<[u128; 2]>,
) -> Result<Vec<WrittenAction>, Fault> {
    send_time_left(player, game, clocks);
    player.send(format!(
        "SWAP2BOARD\n{}DONE",
        String::from_iter(game.moves().iter().map(|&cell| written(cell) + "\n"))
    ));
    let line = await_answer(player)?;
    match (game.moves().len(), cells(&line).as_deref()) {
        (3 | 5, _) if line.eq_ignore_ascii_case("SWAP") => {
            Ok(vec![WrittenAction::Choose(Color::Black)])
        }
        (3 | 5, Some(&[cell])) => Ok(vec![WrittenAction::Choose(Color::White), stone(cell)]),
        (0, Some(cells @ [_, _, _])) | (3, Some(cells @ [_, _])) => {
            Ok(cells.iter().copied().map(stone).collect())
        }
        _ => Err(Fault::no_move(&line)),
    }
}

fn send_time_left(player: &mut Player, game: &Game, clocks: Option<[u128; 2]>) {
    player.send(format!(
        "INFO time_left {}",
        clocks.map_or(UNLIMITED.into(), |clocks| clocks[game.actor()])
    ));
}

/// The next line that is not commentary.
fn await_answer(player: &mut Player) -> Result<String, Fault> {
    player.await_line(|first, rest| {
        let is_commentary =
            matches!(first.to_ascii_uppercase().as_str(), "" | "MESSAGE" | "DEBUG" | "INFO");
        (!is_commentary).then(|| Ok(format!("{first} {rest}").trim().to_owned()))
    })
}

fn written(cell: Cell) -> String {
    format!("{},{}", cell.col(), cell.row())
}

/// The cells of a line that holds nothing else, with the row first.
fn cells(line: &str) -> Option<Vec<WrittenCell>> {
    let row_first = |cell| match cell {
        WrittenCell::Numbers(col, row) => Some(WrittenCell::Numbers(row, col)),
        WrittenCell::Name(_) => None,
    };
    words::whole(coords::cell_list, line)?.into_iter().map(row_first).collect()
}
