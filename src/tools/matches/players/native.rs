//! Asking over the native protocol.

use super::player::{Fault, Player};
use crate::engine::Seed;
use crate::game::Game;
use crate::game::notation::WrittenAction;
use crate::game::notation::coords::Coords;
use crate::text::words;

pub fn greet(player: &mut Player) -> Result<(), Fault> {
    let config = player.config;
    config.options.iter().try_for_each(|(name, value)| {
        expect_ok(player, format!("set {name} {value}"), Fault::refusal)
    })
}

pub fn begin(player: &mut Player, game: &Game, seed: Option<Seed>) -> Result<(), Fault> {
    if let Some(seed) = seed {
        // Ignore an error, since an engine need not have this option.
        player.send(format!("set seed {seed}"));
        player.await_line(|first, _| matches!(first, "ok" | "error").then_some(Ok(())))?;
    }
    expect_ok(player, format!("newgame {}", game.arguments()), Fault::refusal)
}

pub fn choose(
    player: &mut Player,
    game: &Game,
    clocks: Option<[u128; 2]>,
) -> Result<WrittenAction, Fault> {
    for action in game.actions().skip(player.known_actions) {
        expect_ok(player, action.command(Coords::Zero).replace(',', " "), Fault::no_move)?;
    }
    let increment = player.control.increment;
    let clocks = clocks.map(|[black, white]| {
        format!(" btime {black} wtime {white} binc {increment} winc {increment}")
    });
    player.send(format!("go{}{}", clocks.unwrap_or_default(), player.control.fixed_limits()));
    let mut answer = String::from("ok");
    let mut action = None;
    let wanted = if game.stage().is_some() { "action" } else { "bestmove" };
    player.await_line(|first, rest| {
        if first == wanted || first == "error" {
            answer = format!("{first} {rest}");
            action = match first {
                "action" => words::whole(WrittenAction::parse, rest),
                _ => words::whole(WrittenAction::parse, &format!("move {rest}")),
            };
        }
        matches!(first, "ok" | "error")
            .then(|| action.take().ok_or_else(|| Fault::no_move(&answer)))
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
