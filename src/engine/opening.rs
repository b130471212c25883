//! Playing under an opening rule, from either seat.
//!
//! The player who chooses a colour last takes the better one. So an earlier choice takes the colour
//! that gets to choose last, and a player who moves before the last choice aims for a balanced
//! position.

use std::time::Duration;

use super::analysis::{Analyst, LastLines, after};
use super::balance::{self, MAX_BUDGETS, SURVIVORS};
use super::error::Error;
use super::full_strength::Effort;
use super::level::Level;
use super::rng::Rng;
use super::{evaluation, graded};
use crate::book::{Book, Knowledge};
use crate::game::{
    Action, ActionKind, Cell, Color, Game, MAX_DECLARED, Move, OpeningRule, Position, RIF_OFFERS,
    Stage,
};
use crate::search::{FirstMoves, Limits, MAX_EVAL, Observer, Score};

/// Even the lowest level needs this many nodes to tell a lopsided opening from a balanced one.
const MIN_GRADED_NODES: u64 = 2_000;
/// The size of the random sample from which the most balanced move is taken.
const SAMPLE: usize = 4;
/// The number of best moves that are candidates for the fourth move.
const FOURTH_MOVES: usize = 8;
/// When no swap follows, a move may score this many centipawns below the best.
const VARIETY: i32 = 30;
/// Under Taraguchi-10, offering ten moves beats keeping the last choice of colour only if the worst
/// offer scores above this.
const TEN_OFFERS_MARGIN: i32 = 50;
/// The number of white's best fourth moves that are tried to score a three-stone opening.
const LIKELY_FOURTH_MOVES: usize = 3;

/// The limits that a group of searches shares.
#[derive(Clone, Copy)]
pub struct Budget {
    nodes: u64,
    pub time: Option<Duration>,
    depth: Option<u32>,
}

impl Budget {
    /// Always sets a node limit, because the first search would otherwise use up all the time.
    pub fn new(limits: &Limits, level: Level, position: &Position) -> Self {
        let rules = position.rules();
        let mut nodes =
            limits.node_budget(rules).unwrap_or(MAX_BUDGETS * Limits::default_nodes(rules));
        if let Level::Graded(grade) = level {
            nodes = nodes.min(graded::node_budget(grade).max(MIN_GRADED_NODES));
        }
        Self {
            nodes,
            time: limits.time_budget(position.empty_cells().count()),
            depth: limits.depth,
        }
    }

    /// One of `parts` equal shares.
    fn share(self, parts: usize) -> Self {
        Self {
            nodes: (self.nodes / parts as u64).max(1),
            time: self.time.map(|time| time / parts as u32),
            ..self
        }
    }

    fn limits(self) -> Limits {
        Limits {
            nodes: Some(self.nodes),
            movetime: self.time,
            depth: self.depth,
            ..Limits::default()
        }
    }
}

/// Makes opening decisions by searching the positions that they lead to.
pub struct Planner<'a> {
    pub analyst: Analyst<'a>,
    pub rng: &'a mut Rng,
    pub level: Level,
    /// Used only at [`Level::Max`].
    pub book: Option<&'a Book>,
    pub threads: usize,
    pub observer: &'a mut dyn Observer,
}

/// A move, and its score in centipawns for the side that plays it.
type Scored = (Cell, i32);

impl Planner<'_> {
    /// The action to take at `stage`. Any stones come from `moves`.
    pub fn decide(
        &mut self,
        game: &Game,
        stage: Stage,
        moves: Vec<Cell>,
        budget: Budget,
    ) -> Result<Action, Error> {
        use ActionKind::*;

        let count = stage.offer_count.unwrap_or(1);
        Ok(match stage.may {
            [Move] => self.place(game, moves, budget)?.into(),
            [Declare] => Action::Declare(self.fairest_count(game, budget)?.0),
            [Offer] => offer(&self.offers(game, moves, count, budget)?),
            [Choose, Offer] => match self.offers(game, moves, count, budget)? {
                offers if offers[count - 1].1 > TEN_OFFERS_MARGIN => offer(&offers),
                _ => Action::Choose(Color::White),
            },
            [Select] => {
                let offers = self.rank(game, moves, stage.offers.len(), budget)?;
                Action::Select(offers[offers.len() - 1].0)
            }
            // Two more stones under Swap2 would only hand the choice to the opponent.
            _ => Action::Choose(self.color(game, count, budget)?),
        })
    }

    fn color(&mut self, game: &Game, offer_count: usize, budget: Budget) -> Result<Color, Error> {
        let score = match (game.opening_rule(), game.history().len()) {
            // Whoever takes the side to move must play, which gives the opponent the next choice.
            (Some(OpeningRule::Soosyrv8 | OpeningRule::Taraguchi10), ..=3) => {
                return Ok(!game.position().turn());
            }
            (Some(OpeningRule::Rif), _) => self.fourth_score(game, RIF_OFFERS, budget)?,
            (Some(OpeningRule::Yamaguchi), _) => self.fourth_score(game, offer_count, budget)?,
            _ => self.score(game, offer_count, budget)?,
        };
        Ok(better_color(game, score))
    }

    fn offers(
        &mut self,
        game: &Game,
        moves: Vec<Cell>,
        count: usize,
        budget: Budget,
    ) -> Result<Vec<Scored>, Error> {
        match distinct(game.position(), moves) {
            moves if moves.len() < count => Err(Error::NoMoveAllowed),
            moves => self.rank(game, moves, count, budget),
        }
    }

    /// Chooses the next stone from `moves`. The seed decides among equally good ones.
    fn place(&mut self, game: &Game, moves: Vec<Cell>, budget: Budget) -> Result<Cell, Error> {
        use OpeningRule::*;

        match (game.opening_rule().unwrap_or(Pro), game.history()) {
            _ if moves.len() == 1 => Ok(moves[0]),
            (Swap2, []) => Ok(self.near(game.rules().centre(), moves, 2)),
            (Swap2, [.., Move::Stone(last)]) if game.moves().len() % 2 == 1 => {
                Ok(self.near(*last, moves, 12))
            }
            (Rif | Soosyrv8 | Taraguchi10 | Yamaguchi, [_]) => Ok(self.rng.pick(&moves)),
            (Rif, [_, _]) => self.most_balanced(game, moves, budget, |planner, after, budget| {
                planner.fourth_score(after, RIF_OFFERS, budget)
            }),
            (Yamaguchi, [_, _]) => {
                self.most_balanced(game, moves, budget, |planner, after, budget| {
                    Ok(planner.fairest_count(after, budget)?.1)
                })
            }
            (Soosyrv8 | Taraguchi10, [_, _]) => {
                self.most_balanced(game, moves, budget, |planner, after, budget| {
                    planner.score(after, 1, budget)
                })
            }
            (Rif | Yamaguchi, _) => {
                let offers = game.stage().and_then(|stage| stage.offer_count).unwrap_or(RIF_OFFERS);
                Ok(self.best_fourth(game, moves, FOURTH_MOVES, offers, budget)?.0)
            }
            (Soosyrv8, _) => {
                let likely = self.rank(
                    game,
                    distinct(game.position(), moves),
                    FOURTH_MOVES,
                    budget.share(8),
                )?;
                let likely = likely.into_iter().map(|(cell, _)| cell).collect();
                self.most_balanced(game, likely, budget, |planner, after, budget| {
                    Ok(planner.fairest_count(after, budget)?.1)
                })
            }
            (Swap2, _) | (Taraguchi10, [_, _, _, _]) => {
                let limits = Limits {
                    first_moves: FirstMoves::Only(moves),
                    ..budget.share(SURVIVORS.len()).limits()
                };
                let game = match self.level {
                    Level::Graded(_) => &graded::without_history(game),
                    _ => game,
                };
                balance::nearest_to(&mut self.analyst, game, 0, &limits, self.observer)
            }
            // Under Taraguchi-10, a strong fourth move leaves black fewer than ten good offers.
            (Taraguchi10 | Pro | LongPro, _) => {
                let mut best = self.rank(game, moves, SAMPLE, budget)?;
                let least = best[0].1 - VARIETY;
                best.retain(|&(_, score)| score >= least);
                Ok(self.rng.pick(&best).0)
            }
        }
    }

    /// A random move from the `1 / divisor` of `moves` nearest to `cell`.
    fn near(&mut self, cell: Cell, mut moves: Vec<Cell>, divisor: usize) -> Cell {
        moves.sort_by_key(|other| other.distance(cell));
        self.rng.pick(&moves[..moves.len().div_ceil(divisor)])
    }

    /// The move from a random sample of `moves` after which `score` is closest to 0.
    fn most_balanced(
        &mut self,
        game: &Game,
        moves: Vec<Cell>,
        budget: Budget,
        score: impl Fn(&mut Self, &Game, Budget) -> Result<i32, Error>,
    ) -> Result<Cell, Error> {
        let sample = self.rng.sample(distinct(game.position(), moves), SAMPLE);
        let imbalance =
            |planner: &mut Self, after: &Game, budget| score(planner, after, budget).map(i32::abs);
        Ok(self.successive_halving(game, sample, budget, imbalance)?.0)
    }

    /// The best `count` of `moves`, the best first.
    fn rank(
        &mut self,
        game: &Game,
        moves: Vec<Cell>,
        count: usize,
        budget: Budget,
    ) -> Result<Vec<Scored>, Error> {
        let game = &match self.level {
            Level::Graded(_) => graded::without_history(game),
            _ => game.without_opening(),
        };
        let limits = Limits {
            multipv: Some(count),
            first_moves: FirstMoves::Only(moves.clone()),
            ..budget.limits()
        };
        let mut last = LastLines::new(self.observer, |_| false);
        self.analyst.search(game, &limits, &mut last)?;
        let mut ranked =
            Vec::from_iter(last.lines.iter().map(|line| (line.pv[0], centipawns(line.score))));
        // An interrupted search may have fewer lines than requested; the policy fills the rest.
        if let Some(&(_, score)) = ranked.last().filter(|_| ranked.len() < count) {
            let mut rest = evaluation::evaluate(game, self.analyst.model)?.policy;
            rest.retain(|(cell, _)| {
                moves.contains(cell) && ranked.iter().all(|(other, _)| other != cell)
            });
            rest.sort_by(|one, other| other.1.total_cmp(&one.1));
            ranked
                .extend(rest.into_iter().take(count - ranked.len()).map(|(cell, _)| (cell, score)));
        }
        if let Some(book) = self.book.filter(|_| self.level == Level::Max) {
            let effort = Effort::of(&limits, game.position(), self.threads);
            prefer_book(&mut ranked, &moves, &book.lookup(game.position())?, &effort);
        }
        Ok(ranked)
    }

    /// The best `count` moves, no two of them symmetric. For a finished game, returns one
    /// placeholder with a losing score.
    fn best_distinct(
        &mut self,
        game: &Game,
        count: usize,
        budget: Budget,
    ) -> Result<Vec<Scored>, Error> {
        match distinct(game.position(), game.without_opening().legal_moves()) {
            moves if moves.is_empty() => Ok(vec![(game.rules().centre(), -2 * MAX_EVAL)]),
            moves => self.rank(game, moves, count, budget),
        }
    }

    /// The mover's score if it must play the worst of its best `count` moves.
    fn score(&mut self, game: &Game, count: usize, budget: Budget) -> Result<i32, Error> {
        Ok(self.best_distinct(game, count, budget)?.last().map_or(0, |&(_, score)| score))
    }

    /// The number of fifth moves that best balances the game, and the remaining imbalance.
    fn fairest_count(&mut self, game: &Game, budget: Budget) -> Result<(usize, i32), Error> {
        let imbalances = self.fifth_scores(game, budget)?.into_iter().map(i32::abs);
        Ok((1..).zip(imbalances).min_by_key(|&(_, imbalance)| imbalance).unwrap_or((1, 0)))
    }

    /// Black's score for 1, 2, ... offers. If white has yet to play the fourth move, each score
    /// assumes white's best move against that number.
    fn fifth_scores(&mut self, game: &Game, budget: Budget) -> Result<Vec<i32>, Error> {
        if game.position().turn() == Color::Black || game.outcome().is_some() {
            let fifths = self.best_distinct(game, MAX_DECLARED, budget)?;
            return Ok(fifths.into_iter().map(|(_, score)| score).collect());
        }
        let share = budget.share(LIKELY_FOURTH_MOVES + 1);
        let mut least = vec![i32::MAX; MAX_DECLARED];
        for (fourth, _) in self.best_distinct(game, LIKELY_FOURTH_MOVES, share)? {
            let scores = self.fifth_scores(&after(game.without_opening(), fourth)?, share)?;
            least = least.into_iter().zip(scores).map(|(least, score)| least.min(score)).collect();
        }
        Ok(least)
    }

    /// White's best fourth move among the `count` most promising `moves`, given that black then
    /// gets the worst of `offers` fifth moves.
    fn best_fourth(
        &mut self,
        game: &Game,
        moves: Vec<Cell>,
        count: usize,
        offers: usize,
        budget: Budget,
    ) -> Result<Scored, Error> {
        let moves = distinct(game.position(), moves);
        let likely = self
            .rank(game, moves, count, budget.share(4))?
            .into_iter()
            .map(|(cell, _)| cell)
            .collect();
        let cost = |planner: &mut Self, after: &Game, budget| planner.score(after, offers, budget);
        self.successive_halving(game, likely, budget.share(2), cost)
            .map(|(cell, cost)| (cell, -cost))
    }

    /// White's score after three stones, if black must offer `offers` fifth moves.
    fn fourth_score(&mut self, game: &Game, offers: usize, budget: Budget) -> Result<i32, Error> {
        match game.without_opening().legal_moves() {
            moves if moves.is_empty() => self.score(game, 1, budget),
            moves => Ok(self.best_fourth(game, moves, LIKELY_FOURTH_MOVES, offers, budget)?.1),
        }
    }

    /// The move whose resulting position has the lowest `cost`, and that cost. Each round spends an
    /// equal share of the budget and keeps the better half.
    fn successive_halving(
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
                *known = cost(self, &after(game.without_opening(), *cell)?, share)?;
            }
            costs.sort_by_key(|&(_, cost)| cost);
            costs.truncate(costs.len().div_ceil(2));
        }
        Ok(costs[0])
    }
}

/// The colour to take, given the `score` of the side to move.
fn better_color(game: &Game, score: i32) -> Color {
    if score >= 0 { game.position().turn() } else { !game.position().turn() }
}

/// Re-ranks with the book's scores for the `moves` that it has searched with more than `effort`.
fn prefer_book(ranked: &mut Vec<Scored>, moves: &[Cell], book: &Knowledge, effort: &Effort) {
    let count = ranked.len();
    for known in book.moves.iter().filter(|it| moves.contains(&it.cell)) {
        if let Some(value) = known.value.filter(|&value| effort.is_exceeded_by(value)) {
            ranked.retain(|&(cell, _)| cell != known.cell);
            let score = centipawns(value.score());
            ranked.insert(ranked.partition_point(|it| it.1 >= score), (known.cell, score));
        }
    }
    ranked.truncate(count);
}

fn centipawns(score: Score) -> i32 {
    match score {
        Score::Cp(centipawns) => centipawns,
        Score::Win(plies) => 2 * MAX_EVAL - plies as i32,
        Score::Loss(plies) => plies as i32 - 2 * MAX_EVAL,
    }
}

fn offer(moves: &[Scored]) -> Action {
    Action::Offer(moves.iter().map(|&(cell, _)| cell).collect())
}

/// A random legal action. Choosing a colour has double weight, since there are two colours.
pub fn random_action(
    game: &Game,
    stage: Stage,
    moves: Vec<Cell>,
    rng: &mut Rng,
) -> Result<Action, Error> {
    let weight = |&kind: &ActionKind| 1 + u64::from(kind == ActionKind::Choose);
    Ok(match stage.may[rng.weighted(&Vec::from_iter(stage.may.iter().map(weight)))] {
        ActionKind::Move => rng.pick(&moves).into(),
        ActionKind::Choose => Action::Choose(rng.pick(&Color::BOTH)),
        ActionKind::Declare => Action::Declare(1 + rng.below(MAX_DECLARED as u64) as usize),
        ActionKind::Offer => {
            let (moves, count) = (distinct(game.position(), moves), stage.offer_count.unwrap_or(0));
            let offers = Some(rng.sample(moves, count)).filter(|offers| offers.len() == count);
            Action::Offer(offers.ok_or(Error::NoMoveAllowed)?)
        }
        ActionKind::Select => Action::Select(rng.pick(&moves)),
    })
}

/// Keeps the first of each set of symmetric `moves`.
///
/// Referees disagree on whether symmetries count when their axis is off the board's centre.
/// Counting them makes the engine's offers valid for every referee.
fn distinct(position: &Position, moves: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let symmetries = shape_symmetries(position);
    let mut kept = Vec::new();
    for cell in moves {
        if !symmetries.iter().filter_map(|image| image(cell)).any(|twin| kept.contains(&twin)) {
            kept.push(cell);
        }
    }
    kept
}

/// The rotations and reflections of the stones' bounding box that map each stone onto one of its colour.
fn shape_symmetries(position: &Position) -> Vec<impl Fn(Cell) -> Option<Cell>> {
    let stones = || Color::BOTH.into_iter().flat_map(|color| position.stones(color).iter());
    // Coordinates are doubled, so that the middle of the box is an integer.
    let middle = |line: fn(Cell) -> usize| {
        (stones().map(line).min().unwrap_or(0) + stones().map(line).max().unwrap_or(0)) as i64
    };
    let (rules, rows, cols) = (position.rules(), middle(Cell::row), middle(Cell::col));
    let symmetry = |bits: u8| {
        move |cell: Cell| {
            let sign = |bit: u8| if bits & bit == 0 { 1 } else { -1 };
            let (down, right) = (2 * cell.row() as i64 - rows, 2 * cell.col() as i64 - cols);
            let (down, right) = if bits & 4 == 0 { (down, right) } else { (right, down) };
            let (row, col) = (rows + sign(1) * down, cols + sign(2) * right);
            rules.cell(row / 2, col / 2).filter(|_| row % 2 == 0)
        }
    };
    let keeps = |bits: &u8| {
        stones().all(|cell| {
            symmetry(*bits)(cell).and_then(|image| position.stone(image)) == position.stone(cell)
        })
    };
    (0..8).filter(keeps).map(symmetry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Rules, notation};

    #[test]
    fn symmetric_offers_are_dropped_even_if_the_axis_is_off_centre() {
        let kept = |moves, offers: [&str; 3]| {
            let game = notation::parse_game(Rules::gomoku(Rule::Renju), moves).unwrap();
            notation::move_string(&distinct(
                game.position(),
                offers.map(|name| name.parse().unwrap()),
            ))
        };
        assert_eq!(kept("h8h7h9h6", ["g8", "i8", "g9"]), "g8g9");
        assert_eq!(kept("h8h7i8i7", ["g8", "j8", "i9"]), "g8i9");
        assert_eq!(kept("h8h7i8j6", ["g8", "j8", "i9"]), "g8j8i9");
    }
}
