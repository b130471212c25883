//! Finding moves that bring the score close to a target.

use std::collections::BTreeMap;

use super::analysis::{Analyst, after, candidates};
use super::error::Error;
use crate::game::{Cell, Color, Game};
use crate::search::{FirstMoves, Info, Limits, Observer, Score};

/// The greatest distance of a candidate from the stones. A short search misjudges its moves if it
/// has too many.
const REACH: usize = 3;
/// The number of candidates kept after each round, so that later rounds search deeper.
pub const SURVIVORS: [usize; 3] = [16, 4, 1];
/// Caps a timed search at this many default node budgets, so that the first round leaves time for
/// the others.
pub const MAX_BUDGETS: u64 = 10;

/// Finds `count` consecutive moves, or fewer if the game ends, after which the score of the side
/// now to move is closest to `target`. `observer` is only asked whether to stop.
pub fn moves(
    analyst: &mut Analyst,
    game: &Game,
    count: u32,
    mut target: i32,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<Vec<Cell>, Error> {
    let rules = game.rules();
    let mut limits = limits.clone();
    if !limits.is_unset() {
        limits.nodes.get_or_insert(MAX_BUDGETS * Limits::default_nodes(rules));
    }
    let limits = limits.divided(count * SURVIVORS.len() as u32, rules);
    let few_nodes = Limits::default_nodes(rules) / 30;
    let hurried = Limits { nodes: limits.nodes.min(Some(few_nodes)), ..limits.clone() };
    let (mut game, mut played) = (game.clone(), Vec::new());
    for _ in 0..count {
        // After a stop, the remaining moves still get a tiny search, to avoid a blunder.
        let found = match !played.is_empty() && observer.should_stop() {
            true => nearest_to(analyst, &game, target, &hurried, &mut ()),
            false => nearest_to(analyst, &game, target, &limits, observer),
        };
        let cell = match found {
            Err(_) if !played.is_empty() => break,
            found => found?,
        };
        game = after(game, cell)?;
        played.push(cell);
        target = target.saturating_neg();
    }
    Ok(played)
}

/// The move after which the mover's score is nearest to `target`. Each round searches within `limits`.
pub fn nearest_to(
    analyst: &mut Analyst,
    game: &Game,
    target: i32,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<Cell, Error> {
    let mut moves = candidates(game, limits)?;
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
        analyst.search(game, &round, &mut collector)?;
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

/// Keeps the deepest score of each move, and that depth.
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
