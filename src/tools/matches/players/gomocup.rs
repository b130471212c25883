//! Asking over the Gomocup protocol, where a cell is its column and then its row.

use super::player::{Fault, Player};
use crate::game::notation::Point;
use crate::game::notation::coords::{self, WrittenCell};
use crate::game::{Cell, DEFAULT_K, Game, Rules};
use crate::text::words;

/// What managers send for a time without a limit.
const UNLIMITED: u64 = i32::MAX as u64;

pub fn begin(player: &mut Player, rules: Rules) -> Result<(), Fault> {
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
        ("max_node", control.nodes),
        ("max_depth", control.depth.map(u64::from)),
    ];
    let numbers =
        numbers.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.to_string())));
    for (key, value) in numbers.chain(player.config.options.iter().cloned()) {
        player.send(format!("INFO {key} {value}"));
    }
    Ok(())
}

pub fn choose(player: &mut Player, game: &Game, clocks: Option<[u128; 2]>) -> Result<Point, Fault> {
    let turn = game.position().turn();
    let written = |cell: Cell| format!("{},{}", cell.col(), cell.row());
    player
        .send(format!("INFO time_left {}", clocks.map_or(UNLIMITED.into(), |clocks| clocks[turn])));
    match game.moves()[player.known_moves..] {
        [] => player.send("BEGIN"),
        [last] => player.send(format!("TURN {}", written(last))),
        _ => {
            let owner = |cell| if game.position().stone(cell) == Some(turn) { 1 } else { 2 };
            let stones =
                game.moves().iter().map(|&cell| format!("{},{}\n", written(cell), owner(cell)));
            player.send(format!("BOARD\n{}DONE", stones.collect::<String>()));
        }
    }
    player.await_line(|first, rest| {
        let line = format!("{first} {rest}");
        match words::whole(coords::cell, &line) {
            Some(WrittenCell::Numbers(col, row)) => Some(Ok(Point { row, col })),
            _ if matches!(
                first.to_ascii_uppercase().as_str(),
                "" | "MESSAGE" | "DEBUG" | "INFO"
            ) =>
            {
                None
            }
            _ => Some(Err(Fault::no_move(line.trim()))),
        }
    })
}
