//! `inarow book grow`: drop-out expansion (Lincke, 2000).
//!
//! A line's cost is a fixed amount per ply, plus how far each of its moves scores below the best
//! move. The cheapest lines are searched first, so a bad line drops out until the good ones are
//! deep enough. All state is in the book, so a killed run can resume.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::ControlFlow;

use anyhow::Result;

use super::jobs;
use crate::book::{Book, BookValue, Key, Knowledge, KnownMove};
use crate::engine::Engine;
use crate::eval::WeightSource;
use crate::game::{Cell, Game};
use crate::platform::Shard;
use crate::search::{FirstMoves, Limits};

/// Each round searches at most 1/N as many positions as are already done, and then recomputes the
/// costs.
const ROUND_DIVISOR: usize = 8;
/// Lines are divided among shards at this depth from the root. Every shard searches the earlier
/// plies.
const SHARD_PLIES: usize = 3;

pub struct Growth {
    pub book: Book,
    pub root: Game,
    /// The target number of searched positions, including those from earlier runs.
    pub positions: usize,
    pub nodes: u64,
    /// What a ply costs, in centipawns.
    pub ply_cost: u32,
    pub shard: Shard,
    pub weights: WeightSource,
}

/// One search.
struct Job {
    cost: i64,
    game: Game,
    /// Empty for a position's first search. Later searches exclude the known moves, to find the
    /// next best.
    except: Vec<Cell>,
}

/// The centipawns that black and white have lost along a line, and its length.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    given_away: [i64; 2],
    plies: usize,
}

impl Growth {
    /// Returns the number of searched positions. It falls short of the target if every line is
    /// decided.
    pub fn run(&self, concurrency: usize) -> Result<usize> {
        let (progress, mut tried) = (jobs::progress_bar(self.positions), HashSet::new());
        loop {
            let (done, mut open) = self.survey()?;
            progress.set_position(done as u64);
            // A search that ended early leaves its job open; do not repeat it.
            open.retain(|job| !tried.contains(&job.identity()));
            open.sort_by_key(|job| job.cost);
            open.truncate(
                (done / ROUND_DIVISOR).max(concurrency).min(self.positions.saturating_sub(done)),
            );
            if open.is_empty() {
                progress.finish_and_clear();
                return Ok(done);
            }
            tried.extend(open.iter().map(Job::identity));
            let new_worker = || {
                let (mut engine, open) = (Engine::new(), &open);
                engine.set_weights(self.weights.clone());
                engine.set_book(Some(self.book.clone()));
                move |index: u64| open[index as usize].run(&mut engine, self.nodes)
            };
            jobs::run(
                &Vec::from_iter(0..open.len() as u64),
                concurrency,
                new_worker,
                |is_first| {
                    progress.inc(u64::from(is_first));
                    Ok(ControlFlow::Continue(()))
                },
            )?;
        }
    }

    /// Counts the searched positions below the root, and lists the candidate searches. A position
    /// costs as much as its cheapest line.
    fn survey(&self) -> Result<(usize, Vec<Job>)> {
        let (mut done, mut open, mut seen) = (0, Vec::new(), HashSet::new());
        // The flag marks lines through a decided position, which are counted but not extended.
        let mut queue = BinaryHeap::from([Reverse((false, 0, 0, Line::default()))]);
        let mut games = vec![self.root.clone()];
        while let Some(Reverse((is_closed, cost, index, line))) = queue.pop() {
            let game = games[index].clone();
            if game.outcome().is_some() || !seen.insert(Key::of(game.position())) {
                continue;
            }
            let known = self.book.lookup(game.position())?;
            let is_closed =
                is_closed || known.value.is_some_and(BookValue::is_proof) || game.must_pass();
            if !self.is_searched(&known) {
                open.extend((!is_closed).then_some(Job { cost, game, except: Vec::new() }));
                continue;
            }
            done += 1;

            let scored = Vec::from_iter(known.moves.iter().filter_map(|it| Some((it, it.value?))));
            let best = scored.first().map_or(0, |(_, value)| value.rank().1);
            let (turn, mut worst, mut has_spare) = (game.position().turn(), 0, false);
            let after = |given_away| {
                let mut next = Line { plies: line.plies + 1, ..line };
                next.given_away[turn] += given_away;
                next
            };
            for &(known, value) in &scored {
                let given_away = if value.is_proof() { 0 } else { (best - value.rank().1).max(0) };
                let (mut child, next) = (game.clone(), after(given_away));
                child.play(known.cell)?;
                worst = worst.max(given_away);
                if self.owns(&child) {
                    has_spare |= self.is_spare(known);
                    queue.push(Reverse((is_closed, self.cost(next), games.len(), next)));
                    games.push(child);
                }
            }
            // Every undecided position needs one spare move, scored but not yet searched, as a
            // bound on all its remaining moves.
            if !is_closed && !has_spare && scored.len() < game.legal_moves().len() {
                let except = scored.iter().map(|(known, _)| known.cell).collect();
                // The new move's score is unknown, so guess half the worst known move's deficit.
                open.push(Job { cost: self.cost(after(worst / 2)), game, except });
            }
        }
        Ok((done, open))
    }

    /// The opponent may play inferior moves, but the side using the book does not. A line where
    /// both sides lost points therefore costs extra.
    fn cost(&self, Line { given_away: [black, white], plies }: Line) -> i64 {
        plies as i64 * i64::from(self.ply_cost) + black.max(white) + 3 * black.min(white)
    }

    fn owns(&self, game: &Game) -> bool {
        game.history().len() != self.root.history().len() + SHARD_PLIES
            || self.shard.owns(crc32fast::hash(&Key::of(game.position()).bytes()).into())
    }

    fn is_searched(&self, known: &Knowledge) -> bool {
        let search = known.entry.as_ref().and_then(|entry| entry.search.as_ref());
        search.is_some_and(|search| self.is_deep(search.value))
    }

    fn is_spare(&self, known: &KnownMove) -> bool {
        known.entry.search.is_none()
            && known.value.is_some_and(|it| !it.is_proof() && self.is_deep(it))
    }

    fn is_deep(&self, value: BookValue) -> bool {
        value.nodes().is_none_or(|nodes| nodes >= self.nodes)
    }
}

impl Job {
    fn identity(&self) -> (Key, usize) {
        (Key::of(self.game.position()), self.except.len())
    }

    /// Returns whether it was the position's first search.
    fn run(&self, engine: &mut Engine, nodes: u64) -> Result<bool> {
        // Start with an empty hash table, so that the result does not depend on thread scheduling.
        engine.start_game(self.game.clone());
        let first_moves = FirstMoves::Except(self.except.clone());
        engine.analyze(&Limits::default().nodes(nodes).first_moves(first_moves), &mut ())?;
        Ok(self.except.is_empty())
    }
}
