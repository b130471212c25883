//! Checking a certificate using only the reference rules. No code here is shared with a search, so
//! a bug in the solver cannot make its own false proof pass.

mod checker;
mod fingerprint;
mod flaw;
mod lines;
mod stones;
#[cfg(test)]
mod tests;
mod zones;

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::OnceLock;
use std::thread;

use self::checker::{Checker, Part, State};
pub use self::flaw::{Flaw, Rejection};
use self::lines::Lines;
use crate::certificate::{CertificateError, Claim, Container, Goal, Reader, Version};
use crate::game::{Cell, Game, Position, Rule};
use crate::platform::{StopToken, WorkQueue, threads};

/// Checks a certificate from [`Engine::solve`](crate::Engine::solve), and returns what it proves.
/// The parts of a large one are checked on all cores.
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
    verify_with(file, None, &drop)
}

/// Like [`verify`], but gives up with [`Flaw::Stopped`] once `stop` is triggered.
pub fn verify_until(file: impl Read + Seek + Send, stop: &StopToken) -> Result<Claim, Rejection> {
    // The checker streams the file, so making reads fail stops it promptly.
    verify(Stoppable { file, stop })
        .map_err(|rejection| if stop.is_stopped() { Flaw::Stopped.into() } else { rejection })
}

struct Stoppable<'a, F> {
    file: F,
    stop: &'a StopToken,
}

impl<F: Read> Read for Stoppable<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.stop.is_stopped() {
            Err(io::Error::other("stopped"))
        } else {
            self.file.read(buffer)
        }
    }
}

impl<F: Seek> Seek for Stoppable<'_, F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// Like [`verify`], on at most `threads` threads. `progress` is called with the number of bytes
/// after each read.
pub fn verify_with(
    mut file: impl Read + Seek + Send,
    threads: Option<usize>,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Claim, Rejection> {
    let threads = threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let container = Container::open(&mut file, progress)?;
    threads::with_deep_stack(|| check_parts(&container, threads)).map_err(|_| Flaw::OutOfMemory)?
}

enum Job<'a> {
    /// The rest of part 0, after the claim.
    Claim(Reader<'a>),
    Part(Part<'a>),
}

struct Check<'a> {
    container: &'a Container<'a>,
    claim: Claim,
    jobs: WorkQueue<Job<'a>>,
}

/// Checks part 0 and every part that it refers to, directly or not.
fn check_parts<'a>(container: &'a Container<'a>, threads: usize) -> Result<Claim, Rejection> {
    let (reader, claim) = Reader::of_claim(container)?;
    let game = Game::from_position(claim.position.clone());
    if !game.is_ok_and(|game| game.outcome().is_none()) {
        return Err(Flaw::GameOver.into());
    }
    let check = Check { container, claim, jobs: WorkQueue::new(Job::Claim(reader)) };
    let first_rejection = OnceLock::new();
    let serve = || {
        if let Err(rejection) = check.jobs.serve(|job| job.map_or(Ok(()), |job| check.run(job))) {
            first_rejection.get_or_init(|| rejection);
            container.close();
        }
    };
    thread::scope(|scope| {
        for _ in 0..container.unread_parts().min(threads.saturating_sub(1)) {
            // If a thread cannot be started, the check continues with fewer.
            let _ = threads::spawn_with_deep_stack(scope, serve);
        }
        serve();
    });
    match first_rejection.into_inner() {
        Some(rejection) => Err(rejection),
        None if container.unread_parts() > 0 => Err(CertificateError::Long.into()),
        None => Ok(check.claim),
    }
}

impl<'a> Check<'a> {
    fn run(&self, job: Job<'a>) -> Result<(), Rejection> {
        match job {
            Job::Claim(mut reader) => {
                for goal in Goal::of(self.claim.value) {
                    self.prove(&mut reader, goal, self.first_state(goal), None)?;
                }
                Ok(reader.finish()?)
            }
            Job::Part(Part { bytes, goal, state, moves }) => {
                let mut reader = Reader::of_part(bytes, self.start().rules());
                self.prove(&mut reader, goal, state, Some(moves))?;
                Ok(reader.finish()?)
            }
        }
    }

    /// Checks one proof. `moves` lead from the claim's position to `state`, and are `None` in part
    /// 0.
    fn prove(
        &self,
        reader: &mut Reader<'a>,
        goal: Goal,
        state: State,
        moves: Option<Vec<Cell>>,
    ) -> Result<(), Rejection> {
        // Only the claim's own position has depth 0, where strategy stealing is allowed.
        let depth = usize::from(moves.is_some());
        let defer = |part| self.jobs.push(Job::Part(part));
        let mut checker =
            Checker::new(reader, self.start(), goal, moves.unwrap_or_default(), &defer);
        let checked = match state {
            State::Stones(position) if self.has_zones(goal) => zones::check(&mut checker, position),
            state => checker.proof(state, depth),
        };
        checked.map_err(|flaw| Rejection { flaw, moves: checker.moves })
    }

    fn first_state(&self, goal: Goal) -> State {
        match self.start().rules().rule() {
            Rule::Freestyle if !self.has_zones(goal) => State::Lines(Lines::of(self.start())),
            _ => State::Stones(self.start().clone()),
        }
    }

    fn has_zones(&self, goal: Goal) -> bool {
        self.container.version != Version::One && goal.has_zones(self.start().rules().rule())
    }

    fn start(&self) -> &Position {
        &self.claim.position
    }
}
