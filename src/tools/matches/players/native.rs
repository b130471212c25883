//! Asking over the native protocol.

use super::player::{Fault, Player};
use crate::game::notation::Point;
use crate::game::notation::coords::{self, Coords};
use crate::game::{Game, Rules};
use crate::text::words;

pub fn greet(player: &mut Player) -> Result<(), Fault> {
    let config = player.config;
    config.options.iter().try_for_each(|(name, value)| {
        expect_ok(player, format!("set {name} {value}"), Fault::refusal)
    })
}

pub fn begin(player: &mut Player, rules: Rules) -> Result<(), Fault> {
    expect_ok(player, format!("newgame {}", rules.arguments()), Fault::refusal)
}

pub fn choose(player: &mut Player, game: &Game, clocks: Option<[u128; 2]>) -> Result<Point, Fault> {
    for &cell in &game.moves()[player.known_moves..] {
        expect_ok(player, format!("move {}", Coords::Zero.spaced(cell)), Fault::no_move)?;
    }
    let increment = player.control.increment;
    let clocks = clocks.map(|[black, white]| {
        format!(" btime {black} wtime {white} binc {increment} winc {increment}")
    });
    player.send(format!("go{}{}", clocks.unwrap_or_default(), player.control.fixed_limits()));
    let mut answer = String::from("ok");
    let mut point = None;
    player.await_line(|first, rest| {
        if matches!(first, "bestmove" | "error") {
            answer = format!("{first} {rest}");
            point = words::whole(coords::cell, rest).and_then(|cell| Coords::Zero.read(cell));
        }
        matches!(first, "ok" | "error").then(|| point.ok_or_else(|| Fault::no_move(&answer)))
    })
}

/// Sends a command that must succeed.
fn expect_ok(player: &mut Player, command: String, fault: fn(&str) -> Fault) -> Result<(), Fault> {
    player.send(command);
    player.await_line(|first, rest| match first {
        "ok" => Some(Ok(())),
        "error" => Some(Err(fault(&format!("{first} {rest}")))),
        _ => None,
    })
}
