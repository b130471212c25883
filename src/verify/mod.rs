//! Checking a certificate with the plain rules alone. Nothing here comes from a search, so a fault
//! in the solver cannot hide itself.

mod fingerprint;
mod flaw;
mod line;
mod lines;
mod stones;
mod walk;

use std::io::{Read, Seek};

use self::flaw::Flaw;
pub use self::flaw::Rejection;
use crate::certificate::{Claim, Damage, Goal, Reader};
use crate::game::Game;
use crate::stack;

/// What the certificate in `file` establishes.
pub fn verify(file: impl Read + Seek + Send) -> Result<Claim, Rejection> {
    stack::with_room(|| check(file)).map_err(Damage::Io)?
}

fn check(file: impl Read + Seek) -> Result<Claim, Rejection> {
    let (mut reader, claim) = Reader::open(file)?;
    let game = Game::from_position(claim.position.clone());
    if !game.is_ok_and(|game| game.outcome().is_none()) {
        return Err(Flaw::GameOver.into());
    }
    for goal in Goal::of(claim.value) {
        walk::check(&mut reader, &claim.position, goal)?;
    }
    reader.finish()?;
    Ok(claim)
}
