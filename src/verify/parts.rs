//! Checking the parts of a certificate, on several threads.

use std::sync::OnceLock;
use std::thread;

use super::checker::Checker;
use super::flaw::{Flaw, Rejection};
use super::lines::Lines;
use super::part::{Part, State};
use super::zone_checker;
use crate::certificate::{CertificateError, Claim, Container, Goal, Reader, Version};
use crate::game::{Cell, Game, Position, Rule};
use crate::platform::WorkQueue;
use crate::platform::threads::spawn_with_deep_stack;

enum Job<'a> {
    /// Part 0, after its claim.
    Claim(Reader<'a>),
    Part(Part<'a>),
}

struct Check<'a> {
    container: &'a Container<'a>,
    claim: Claim,
    jobs: WorkQueue<Job<'a>>,
}

pub fn check<'a>(container: &'a Container<'a>, threads: usize) -> Result<Claim, Rejection> {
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
            // If the system has no thread to give, the check goes on with fewer.
            let _ = spawn_with_deep_stack(scope, serve);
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

    /// `moves` lead to a later part's proof.
    fn prove(
        &self,
        reader: &mut Reader<'a>,
        goal: Goal,
        state: State,
        moves: Option<Vec<Cell>>,
    ) -> Result<(), Rejection> {
        // Depth 0 is the certificate's own position.
        let depth = usize::from(moves.is_some());
        let defer = |part| self.jobs.push(Job::Part(part));
        let mut checker =
            Checker::new(reader, self.start(), goal, moves.unwrap_or_default(), &defer);
        let checked = match state {
            State::Stones(position) if self.has_zones(goal) => {
                zone_checker::check(&mut checker, position)
            }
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
