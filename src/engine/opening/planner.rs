//! The searches that opening decisions rest on.

use super::budget::Budget;
use super::offers;
use crate::engine::book_moves::Effort;
use crate::engine::error::Error;
use crate::engine::graded;
use crate::engine::last_lines::LastLines;
use crate::engine::level::Level;
use crate::engine::state::Engine;
use crate::game::{Cell, Color, Game, MAX_DECLARED};
use crate::search::{FirstMoves, Limits, MAX_EVAL, Observer, Score};

/// A move, and its score in centipawns for the side that plays it.
pub type Scored = (Cell, i32);

/// How many of white's best fourth moves are tried to value an opening of three stones.
const LIKELY_FOURTH_MOVES: usize = 3;

/// Searches positions of its own making, and leaves the engine at any of them.
pub struct Planner<'a> {
    pub engine: &'a mut Engine,
    pub observer: &'a mut dyn Observer,
}

impl Planner<'_> {
    /// The best `count` of `moves`, the best first.
    pub fn rank(
        &mut self,
        game: &Game,
        moves: Vec<Cell>,
        count: usize,
        budget: Budget,
    ) -> Result<Vec<Scored>, Error> {
        self.engine.set_game(match self.engine.level {
            Level::Graded(_) => graded::without_history(game),
            _ => game.without_opening(),
        });
        let limits = Limits {
            multipv: Some(count),
            first_moves: FirstMoves::Only(moves.clone()),
            ..budget.limits()
        };
        let mut last = LastLines::new(self.observer, |_| false);
        self.engine.search(&limits, &mut last)?;
        let mut ranked =
            Vec::from_iter(last.lines.iter().map(|line| (line.pv[0], centipawns(line.score))));
        // A search that was cut short has not reached every line, and the policy supplies the rest.
        if let Some(&(_, score)) = ranked.last().filter(|_| ranked.len() < count) {
            let mut rest = self.engine.evaluate()?.policy;
            rest.retain(|(cell, _)| {
                moves.contains(cell) && ranked.iter().all(|(other, _)| other != cell)
            });
            rest.sort_by(|one, other| other.1.total_cmp(&one.1));
            ranked
                .extend(rest.into_iter().take(count - ranked.len()).map(|(cell, _)| (cell, score)));
        }
        if self.engine.level == Level::Max {
            self.prefer_book(&mut ranked, &moves, &limits)?;
        }
        Ok(ranked)
    }

    /// Ranks by the book's scores for those of `moves` that it knows better than a search within `limits`.
    fn prefer_book(
        &self,
        ranked: &mut Vec<Scored>,
        moves: &[Cell],
        limits: &Limits,
    ) -> Result<(), Error> {
        let effort = Effort::of(limits, self.engine.game()?.position(), self.engine.threads);
        let count = ranked.len();
        for known in self.engine.knowledge()?.moves.iter().filter(|it| moves.contains(&it.cell)) {
            if let Some(value) = known.value.filter(|&value| effort.is_exceeded_by(value)) {
                ranked.retain(|&(cell, _)| cell != known.cell);
                let score = centipawns(value.score());
                ranked.insert(ranked.partition_point(|it| it.1 >= score), (known.cell, score));
            }
        }
        ranked.truncate(count);
        Ok(())
    }

    /// The best `count` moves of which no two are symmetric. In a finished game there is just a
    /// placeholder with the mover's loss.
    pub fn best_distinct(
        &mut self,
        game: &Game,
        count: usize,
        budget: Budget,
    ) -> Result<Vec<Scored>, Error> {
        match offers::distinct(game.position(), game.without_opening().legal_moves()) {
            moves if moves.is_empty() => Ok(vec![(game.rules().centre(), -2 * MAX_EVAL)]),
            moves => self.rank(game, moves, count, budget),
        }
    }

    /// The mover's score if it must play the worst of its best `count` moves.
    pub fn score(&mut self, game: &Game, count: usize, budget: Budget) -> Result<i32, Error> {
        Ok(self.best_distinct(game, count, budget)?.last().map_or(0, |&(_, score)| score))
    }

    /// The number of fifth moves that leaves the game most nearly level, and how far from level.
    pub fn fairest_count(&mut self, game: &Game, budget: Budget) -> Result<(usize, i32), Error> {
        let imbalances = self.fifth_scores(game, budget)?.into_iter().map(i32::abs);
        Ok((1..).zip(imbalances).min_by_key(|&(_, imbalance)| imbalance).unwrap_or((1, 0)))
    }

    /// Black's score for each number of offers, from 1. If white's fourth move is still to come, it
    /// is the best against that number.
    fn fifth_scores(&mut self, game: &Game, budget: Budget) -> Result<Vec<i32>, Error> {
        if game.position().turn() == Color::Black || game.outcome().is_some() {
            let fifths = self.best_distinct(game, MAX_DECLARED, budget)?;
            return Ok(fifths.into_iter().map(|(_, score)| score).collect());
        }
        let share = budget.share(LIKELY_FOURTH_MOVES + 1);
        let mut least = vec![i32::MAX; MAX_DECLARED];
        for (fourth, _) in self.best_distinct(game, LIKELY_FOURTH_MOVES, share)? {
            let scores = self.fifth_scores(&after(game, fourth)?, share)?;
            least = least.into_iter().zip(scores).map(|(least, score)| least.min(score)).collect();
        }
        Ok(least)
    }

    /// White's best fourth move of the `count` likeliest among `moves`, where black then gets the
    /// worst of so many `offers`.
    pub fn best_fourth(
        &mut self,
        game: &Game,
        moves: Vec<Cell>,
        count: usize,
        offers: usize,
        budget: Budget,
    ) -> Result<Scored, Error> {
        let moves = offers::distinct(game.position(), moves);
        let likely = self
            .rank(game, moves, count, budget.share(4))?
            .into_iter()
            .map(|(cell, _)| cell)
            .collect();
        let cost = |planner: &mut Self, after: &Game, budget| planner.score(after, offers, budget);
        self.successive_halving(game, likely, budget.share(2), cost)
            .map(|(cell, cost)| (cell, -cost))
    }

    /// White's score after three stones, if black is to make so many `offers`.
    pub fn fourth_score(
        &mut self,
        game: &Game,
        offers: usize,
        budget: Budget,
    ) -> Result<i32, Error> {
        match game.without_opening().legal_moves() {
            moves if moves.is_empty() => self.score(game, 1, budget),
            moves => Ok(self.best_fourth(game, moves, LIKELY_FOURTH_MOVES, offers, budget)?.1),
        }
    }

    /// The one of `moves` whose position has the lowest `cost`, with that cost. Each round spends an
    /// equal share of the budget, and keeps the better half.
    pub fn successive_halving(
        &mut self,
        game: &Game,
        moves: Vec<Cell>,
        budget: Budget,
        cost: impl Fn(&mut Self, &Game, Budget) -> Result<i32, Error>,
    ) -> Result<Scored, Error> {
        let rounds = moves.len().next_power_of_two().ilog2().max(1) as usize;
        let mut costs = Vec::from_iter(moves.into_iter().map(|cell| (cell, 2 * MAX_EVAL)));
        for _ in 0..rounds {
            let share = budget.share(rounds * costs.len());
            for (cell, known) in &mut costs {
                if self.observer.should_stop() {
                    break;
                }
                *known = cost(self, &after(game, *cell)?, share)?;
            }
            costs.sort_by_key(|&(_, cost)| cost);
            costs.truncate(costs.len().div_ceil(2));
        }
        Ok(costs[0])
    }
}

/// The colour to take, given the `score` of the side to move.
pub fn better_color(game: &Game, score: i32) -> Color {
    if score >= 0 { game.position().turn() } else { !game.position().turn() }
}

fn after(game: &Game, cell: Cell) -> Result<Game, Error> {
    let mut after = game.without_opening();
    after.play(cell).map_err(|cause| Error::Move { index: 0, cause })?;
    Ok(after)
}

fn centipawns(score: Score) -> i32 {
    match score {
        Score::Cp(centipawns) => centipawns,
        Score::Win(plies) => 2 * MAX_EVAL - plies as i32,
        Score::Loss(plies) => plies as i32 - 2 * MAX_EVAL,
    }
}
