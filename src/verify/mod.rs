//! Checking a certificate with the plain rules alone. Nothing here comes from a search, so a fault
//! in the solver cannot hide itself.

mod fingerprint;
mod flaw;
mod lines;
mod stones;
mod walk;

use std::io::{Read, Seek};
use std::thread;

use self::flaw::Flaw;
pub use self::flaw::Rejection;
use crate::certificate::{Claim, Damage, Goal, Reader};
use crate::game::Game;

/// Room for the deepest proof that is accepted.
const STACK_BYTES: usize = 64 << 20;

/// What the certificate in `file` establishes.
pub fn verify(file: impl Read + Seek + Send) -> Result<Claim, Rejection> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let checking = builder.spawn_scoped(scope, || check(file)).map_err(Damage::Io)?;
        checking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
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
