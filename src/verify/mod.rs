//! Checking a certificate with the plain rules alone. Nothing here comes from a search, so a fault
//! in the solver cannot hide itself.

mod checker;
mod fingerprint;
mod flaw;
mod line;
mod lines;
mod stones;

use std::io::{Read, Seek};

pub use self::flaw::{Flaw, Rejection};
use crate::certificate::{Claim, Goal, Reader};
use crate::game::Game;
use crate::platform::threads;

/// Checks a certificate from [`Engine::solve`](crate::Engine::solve), and returns what it proves.
///
/// ```
/// use std::io::Cursor;
///
/// use inarow::{CertificateError, Flaw};
///
/// let rejection = inarow::verify(Cursor::new("trust me")).unwrap_err();
/// assert!(matches!(rejection.flaw, Flaw::Format(CertificateError::Foreign)));
/// ```
pub fn verify(file: impl Read + Seek + Send) -> Result<Claim, Rejection> {
    threads::with_deep_stack(|| check(file)).map_err(|_| Flaw::OutOfMemory)?
}

fn check(file: impl Read + Seek) -> Result<Claim, Rejection> {
    let (mut reader, claim) = Reader::open(file)?;
    let game = Game::from_position(claim.position.clone());
    if !game.is_ok_and(|game| game.outcome().is_none()) {
        return Err(Flaw::GameOver.into());
    }
    for goal in Goal::of(claim.value) {
        checker::check(&mut reader, &claim.position, goal)?;
    }
    reader.finish()?;
    Ok(claim)
}
