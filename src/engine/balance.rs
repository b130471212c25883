//! Balancing moves, which bring the score near a target.

use std::collections::BTreeMap;

use super::error::Error;
use super::state::{Engine, candidates};
use crate::game::{Cell, Color};
use crate::search::{FirstMoves, Info, Limits, Observer, Score};

/// How far from the stones a move may be; with more moves, a short search misjudges them all.
const REACH: usize = 3;
/// How many moves are left after each round; fewer moves are searched more deeply.
pub(super) const SURVIVORS: [usize; 3] = [16, 4, 1];
/// The node limit under any time control, in default budgets, so that the first round leaves time
/// for the others.
pub(super) const MAX_BUDGETS: u64 = 10;

impl Engine {
    /// Plays `count` moves, or fewer if the game ends, after which the score of the side that is
    /// now to move is as near to `target` as can be found. `observer` is asked only when to stop.
    pub(crate) fn balance(
        &mut self,
        count: u32,
        mut target: i32,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Cell>, Error> {
        let rules = self.game()?.rules();
        let mut limits = limits.clone();
        if !limits.is_unset() {
            limits.nodes.get_or_insert(MAX_BUDGETS * Limits::default_nodes(rules));
        }
        let limits = limits.divided(count * SURVIVORS.len() as u32, rules);
        let moment = Limits::default_nodes(rules) / 30;
        let hurried = Limits { nodes: limits.nodes.min(Some(moment)), ..limits.clone() };
        let mut played = Vec::new();
        for _ in 0..count {
            // A stop in the first move's search leaves the second a moment to avoid a blunder.
            let found = match !played.is_empty() && observer.should_stop() {
                true => self.nearest_to(target, &hurried, &mut ()),
                false => self.nearest_to(target, &limits, observer),
            };
            let cell = match found {
                Err(_) if !played.is_empty() => break,
                found => found?,
            };
            self.play(&[cell])?;
            played.push(cell);
            target = target.saturating_neg();
        }
        Ok(played)
    }

    /// The move after which the mover's score is nearest to `target`. Each round searches within `limits`.
    pub(super) fn nearest_to(
        &mut self,
        target: i32,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Cell, Error> {
        let (game, mut moves) = candidates(self.game.as_ref(), limits)?;
        let position = game.position();
        let stones = || Color::BOTH.into_iter().flat_map(|color| position.stones(color).iter());
        let is_near = |cell: &Cell| stones().any(|stone| stone.distance(*cell) <= REACH);
        if moves.iter().any(is_near) {
            moves.retain(is_near);
        }
        let mut collector = ScoreCollector { scores: BTreeMap::new(), observer };
        for survivors in SURVIVORS {
            let first_moves = FirstMoves::Only(moves.clone());
            let round = Limits { multipv: Some(moves.len()), first_moves, ..limits.clone() };
            self.search(&round, &mut collector)?;
            moves.sort_by_key(|cell| match collector.scores.get(cell) {
                Some(&(_, Score::Cp(score))) => (0, score.abs_diff(target)),
                None => (1, 0),
                Some((_, Score::Win(_))) => (2, 0),
                Some((_, Score::Loss(_))) => (3, 0),
            });
            moves.truncate(survivors);
        }
        Ok(moves[0])
    }
}

/// Keeps each move's deepest score, with the depth.
struct ScoreCollector<'a> {
    scores: BTreeMap<Cell, (u32, Score)>,
    observer: &'a mut dyn Observer,
}

impl Observer for ScoreCollector<'_> {
    fn report(&mut self, info: &Info) {
        let known = self.scores.entry(info.pv[0]).or_insert((0, info.score));
        if info.depth >= known.0 || !matches!(info.score, Score::Cp(_)) {
            *known = (info.depth, info.score);
        }
    }

    fn should_stop(&mut self) -> bool {
        self.observer.should_stop()
    }
}
