//! Checking a certificate using only the reference rules. No code here is shared with a search, so
//! a bug in the solver cannot make its own false proof pass.

mod checker;
mod fingerprint;
mod flaw;
pub mod graph;
mod lines;
mod state;
mod stones;
#[cfg(test)]
mod tests;
mod windows;
mod wins;
mod zone;

use std::io::{Read, Seek};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use self::checker::{Checker, Part};
pub use self::flaw::{Flaw, Rejection};
use self::graph::{Graph, GraphBuilder, NodeId};
pub use self::state::State;
pub use self::stones::short_vcf;
use crate::certificate::{CertificateError, Claim, Container, Goal, Progress, Reader};
use crate::game::{Cell, Game, Position};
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
    verify_with(file, None, &|_| true)
}

/// Like [`verify`], but gives up with [`Flaw::Stopped`] once `stop` is triggered.
pub fn verify_until(file: impl Read + Seek + Send, stop: &StopToken) -> Result<Claim, Rejection> {
    verify_with(file, None, &|_| !stop.is_stopped())
        .map_err(|rejection| if stop.is_stopped() { Flaw::Stopped.into() } else { rejection })
}

/// Like [`verify`], on at most `threads` threads.
pub fn verify_with(
    mut file: impl Read + Seek + Send,
    threads: Option<usize>,
    progress: Progress,
) -> Result<Claim, Rejection> {
    let threads = threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let container = Container::open(&mut file, progress)?;
    check(&container, threads, None)
}

/// Checks a certificate, and returns the strategies that its proofs give.
pub fn derive_graph<'a>(container: &'a Container<'a>) -> Result<(Claim, Graph), Rejection> {
    let builder = Mutex::new(GraphBuilder::new());
    // More threads would only wait for the lock.
    let claim = check(container, 1, Some(&builder))?;
    Ok((claim, builder.into_inner().unwrap_or_else(PoisonError::into_inner).finish()))
}

fn check<'a>(
    container: &'a Container<'a>,
    threads: usize,
    graph: Option<&Mutex<GraphBuilder>>,
) -> Result<Claim, Rejection> {
    threads::with_deep_stack(|| check_parts(container, threads, graph))
        .map_err(|_| Flaw::OutOfMemory)?
}

enum Job<'a> {
    /// The rest of part 0, after the claim.
    Claim(Reader<'a>),
    Part(Part<'a>),
}

struct Check<'a, 'g> {
    container: &'a Container<'a>,
    claim: Claim,
    jobs: WorkQueue<Job<'a>>,
    graph: Option<&'g Mutex<GraphBuilder>>,
}

/// Checks part 0 and every part that it refers to, directly or not.
fn check_parts<'a>(
    container: &'a Container<'a>,
    threads: usize,
    graph: Option<&Mutex<GraphBuilder>>,
) -> Result<Claim, Rejection> {
    let (reader, claim) = Reader::of_claim(container)?;
    let game = Game::from_position(claim.position.clone());
    if !game.is_ok_and(|game| game.outcome().is_none()) {
        return Err(Flaw::GameOver.into());
    }
    let check = Check { container, claim, jobs: WorkQueue::new(Job::Claim(reader)), graph };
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

impl<'a> Check<'a, '_> {
    fn run(&self, job: Job<'a>) -> Result<(), Rejection> {
        let graph = || self.graph.map(threads::lock);
        match job {
            Job::Claim(mut reader) => {
                for goal in Goal::of(self.claim.value) {
                    let state = State::first(self.start(), goal, self.container.version);
                    let node = self.prove(&mut reader, goal, state, None)?;
                    graph().into_iter().for_each(|mut graph| graph.add_root(node));
                }
                Ok(reader.finish()?)
            }
            Job::Part(Part { number, bytes, goal, state, moves }) => {
                let mut reader = Reader::of_part(bytes, self.start().rules());
                let node = self.prove(&mut reader, goal, state, Some(moves))?;
                graph().into_iter().for_each(|mut graph| graph.add_part(number, node));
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
    ) -> Result<NodeId, Rejection> {
        // Only the claim's own position has depth 0, where strategy stealing is allowed.
        let depth = usize::from(moves.is_some());
        let (defer, moves) = (|part| self.jobs.push(Job::Part(part)), moves.unwrap_or_default());
        let mut checker = Checker::new(reader, self.start(), goal, moves, &defer, self.graph);
        let has_zones = self.container.version.has_zones(goal, self.start().rules().rule());
        let checked = match state {
            State::Stones(position) if has_zones => wins::check(&mut checker, position),
            state => checker.proof(state, depth),
        };
        checked.map_err(|flaw| Rejection { flaw, moves: checker.moves })
    }

    fn start(&self) -> &Position {
        &self.claim.position
    }
}
