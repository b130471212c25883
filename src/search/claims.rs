//! How threads at the same depth divide the moves between them, after Weill's ABDADA: each puts off
//! a move that another is busy with, and takes another's word that it fails low.
//!
//! The hash table cannot carry that word: reductions follow the history, which keeps changing, so
//! what one thread stores is often a fraction of a ply too shallow for the next.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::node::{Query, Searched};
use super::params::{Depth, SHARED_DEPTH, SHARED_SLACK};
use super::score::{INFINITY, Value};
use super::slot::Slot;
use super::worker::{Stopped, Worker};
use crate::game::Cell;

/// Each ply has slots of its own, so that the many claims near the leaves push out none near the root.
const PLIES: usize = 32;
const SLOTS_PER_PLY: usize = 128;

/// The moves that the threads of one search have lately taken up.
pub struct Claims {
    slots: Vec<Slot>,
    /// The greatest depth to which some thread has searched the root.
    pub depth_done: AtomicU32,
}

impl Claims {
    pub fn new() -> Self {
        let slots = (0..PLIES * SLOTS_PER_PLY).map(|_| Slot::default()).collect();
        Self { slots, depth_done: AtomicU32::new(0) }
    }
}

/// One thread's place in a team.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub claims: &'a Claims,
    pub number: u16,
}

impl<'a> Member<'a> {
    fn job(self, position: u64, ply: usize, root_depth: usize) -> Job<'a> {
        let key = position ^ root_depth as u64;
        let index = ply % PLIES * SLOTS_PER_PLY + key as usize % SLOTS_PER_PLY;
        Job { member: self, slot: &self.claims.slots[index], key, root_depth }
    }
}

#[derive(Clone, Copy)]
struct Claim {
    owner: u16,
    is_busy: bool,
    /// The move is worth at most `ceiling`, when its position is searched to `depth`.
    ceiling: Value,
    depth: Depth,
}

impl Claim {
    fn pack(self) -> u64 {
        [self.owner, self.is_busy.into(), self.ceiling as u16, self.depth as u16]
            .into_iter()
            .fold(0, |word, field| word << 16 | u64::from(field))
    }

    fn unpack(word: u64) -> Self {
        Self {
            owner: (word >> 48) as u16,
            is_busy: word >> 32 & 1 != 0,
            ceiling: ((word >> 16) as i16).into(),
            depth: (word as i16).into(),
        }
    }
}

/// The search of one move in one iteration.
pub struct Job<'a> {
    member: Member<'a>,
    slot: &'a Slot,
    key: u64,
    root_depth: usize,
}

impl<'a> Worker<'a> {
    /// The job of searching `cell` from here, if there is a team and `depth` is worth sharing.
    #[inline]
    pub fn job(&self, cell: Cell, depth: Depth) -> Option<Job<'a>> {
        let member = self.member.filter(|_| depth >= SHARED_DEPTH)?;
        Some(member.job(self.board.key_after(cell), self.board.ply(), self.root_depth))
    }

    /// Whether another thread is searching `cell` from here now.
    #[inline]
    pub fn is_taken(&self, cell: Cell, depth: Depth) -> bool {
        self.job(cell, depth).and_then(|job| job.rival()).is_some_and(|claim| claim.is_busy)
    }
}

impl Job<'_> {
    /// The value of `job`'s move: that with which it failed low for another thread, or else what
    /// `search` finds. Stops a thread whose whole iteration another has finished.
    #[inline]
    pub fn share(job: Option<Self>, query: Query, search: impl FnOnce() -> Searched) -> Searched {
        if let Some(job) = &job
            && let Some(value) = job.begin(query)?
        {
            return Ok(value);
        }
        let value = search()?;
        if let Some(job) = &job {
            job.post(false, if value <= query.alpha { value } else { INFINITY }, query.depth);
        }
        Ok(value)
    }

    fn begin(&self, query: Query) -> Result<Option<Value>, Stopped> {
        if self.member.claims.depth_done.load(Relaxed) as usize >= self.root_depth {
            return Err(Stopped);
        }
        if let Some(Claim { ceiling, depth, .. }) = self.rival()
            && ceiling <= query.alpha
            && depth + SHARED_SLACK >= query.depth
        {
            return Ok(Some(ceiling));
        }
        self.post(true, INFINITY, query.depth);
        Ok(None)
    }

    fn rival(&self) -> Option<Claim> {
        self.slot
            .read(self.key)
            .map(Claim::unpack)
            .filter(|claim| claim.owner != self.member.number)
    }

    fn post(&self, is_busy: bool, ceiling: Value, depth: Depth) {
        self.slot
            .write(self.key, Claim { owner: self.member.number, is_busy, ceiling, depth }.pack());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::params::PLY;

    const QUERY: Query = Query { alpha: 0, beta: 1, depth: 8 * PLY, expects_cut: false };
    /// What a search finds if it is run.
    const OWN: Value = -77;

    fn job(claims: &Claims, number: u16, root_depth: usize) -> Option<Job<'_>> {
        Some(Member { claims, number }.job(12345, 3, root_depth))
    }

    #[test]
    fn a_job_is_busy_for_the_others_while_it_is_searched() {
        let claims = Claims::new();
        let is_busy =
            |number| job(&claims, number, 9).unwrap().rival().is_some_and(|it| it.is_busy);
        let search = || {
            assert!(is_busy(1) && !is_busy(0));
            Ok(OWN)
        };
        assert_eq!(Job::share(job(&claims, 0, 9), QUERY, search).unwrap(), OWN);
        assert!(!is_busy(1));
    }

    #[test]
    fn only_a_fail_low_of_about_the_same_search_is_taken_over() {
        let after = |value, number, root_depth, query| {
            let claims = Claims::new();
            Job::share(job(&claims, 0, 9), QUERY, || Ok(value)).unwrap();
            Job::share(job(&claims, number, root_depth), query, || Ok(OWN)).unwrap()
        };
        assert_eq!(after(-5, 1, 9, QUERY), -5);
        assert_eq!(after(-5, 1, 9, Query { depth: QUERY.depth + 1, ..QUERY }), -5);
        assert_eq!(after(-5, 1, 9, Query { depth: QUERY.depth + 2 * PLY, ..QUERY }), OWN);
        assert_eq!(after(-5, 1, 9, Query { alpha: -6, ..QUERY }), OWN);
        assert_eq!(after(5, 1, 9, Query { alpha: 6, beta: 7, ..QUERY }), OWN);
        assert_eq!(after(-5, 1, 10, QUERY), OWN);
        assert_eq!(after(-5, 0, 9, QUERY), OWN);
    }

    #[test]
    fn a_thread_stops_when_another_has_finished_its_depth() {
        let claims = Claims::new();
        claims.depth_done.store(9, Relaxed);
        assert!(Job::share(job(&claims, 1, 9), QUERY, || Ok(OWN)).is_err());
        assert!(Job::share(job(&claims, 1, 10), QUERY, || Ok(OWN)).is_ok());
    }
}
