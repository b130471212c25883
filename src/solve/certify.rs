//! Writes the certificate of a solved problem. The threads take its parts from a shared queue.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::dfpn::Context;
use super::problem::Problem;
use super::proof_writer::{Part, Parts, ProofWriter, Start, WriteError};
use super::task::SolveError;
use super::threads::{Abort, ThreadData, Threads};
use super::worker::{Interrupted, Worker};
use crate::certificate::{Claim, Goal, Writer};
use crate::game::Outcome;

/// A position gets a part of its own only if it took at least 1/N of the search's nodes. Parts
/// share no transpositions, so every extra part makes the file larger.
const PARTS_DIVISOR: u64 = 64;
/// A smaller part is not worth handing to another thread.
const MIN_PART_NODES: u64 = 1 << 18;
/// Remembering the positions already written may take 1/N of `hash`, in addition to `hash`.
const MEMORY_DIVISOR: usize = 8;
const BYTES_PER_POSITION: usize = 40;
/// Bounds on how many positions a part remembers. The checker must remember them too, and the upper
/// bound keeps each of its threads within 150 MB.
const REMEMBERED: RangeInclusive<usize> = 10_000..=7_000_000;

pub fn certify(
    context: &Context,
    threads: &mut Threads,
    (problem, value): (&Problem, Outcome),
    out: &mut (dyn Write + Send),
) -> Result<(), Abort> {
    let failure = |cause| Abort::Fails(SolveError::Certificate { value, cause });
    let file =
        Writer::new(out, Claim { position: context.root.clone(), value }).map_err(failure)?;
    let entries = threads.shared.tt.entries();
    let nodes = entries.map(|(_, entry)| entry.nodes()).fold(threads.nodes(), u64::max);
    let remembered = threads.bytes_each() / MEMORY_DIVISOR / BYTES_PER_POSITION;
    let remembered = remembered.clamp(*REMEMBERED.start(), *REMEMBERED.end());
    // A proof that overflows the remembered positions loses its transpositions anyway.
    let min_nodes = MIN_PART_NODES.min(remembered as u64);
    let parts = Parts::new(min_nodes.max(nodes / PARTS_DIVISOR), remembered);
    let job = Job { context, problem, value, file, parts };
    threads.together(|data, worker| job.serve(data, worker))?.map_err(failure)?;
    job.file.finish().map_err(failure)
}

struct Job<'a, 'f> {
    context: &'a Context<'a>,
    problem: &'a Problem,
    value: Outcome,
    file: Writer<'f>,
    parts: Parts,
}

impl Job<'_, '_> {
    /// Writes parts until all are done or one fails.
    fn serve(
        &self,
        data: &mut ThreadData,
        worker: &mut Worker,
    ) -> Result<io::Result<()>, Interrupted> {
        let served = self.parts.queue.serve(|part| match part {
            Some(part) => self.write(part, data, worker),
            None => Ok(worker.idle()?),
        });
        match served {
            Ok(true) => Ok(Ok(())),
            Err(WriteError::Io(error)) => Ok(Err(error)),
            Ok(false) | Err(WriteError::Interrupted) => Err(Interrupted),
        }
    }

    fn write(
        &self,
        part: Part,
        data: &mut ThreadData,
        worker: &mut Worker,
    ) -> Result<(), WriteError> {
        let (number, proofs) = match part {
            Part::Claim => {
                let from_root = |goal| (goal, Start::Moves(Vec::new()));
                (0, Goal::of(self.value).into_iter().map(from_root).collect())
            }
            Part::Later { number, goal, start } => (number, vec![(goal, start)]),
        };
        let mut part = self.file.part(number).map_err(WriteError::Io)?;
        for (goal, start) in proofs {
            let question = self.problem.questions[goal.attacker].as_ref();
            let mut writer = ProofWriter::new(&mut part, &self.parts, goal);
            let question = question.expect("each goal has an answered question");
            question.write(self.context, start, data, worker, &mut writer)?;
        }
        part.finish().map_err(WriteError::Io)
    }
}
