//! The searches of a review.

use super::judgement::{MoveReview, ScoredMove};
use crate::engine::{Engine, Error};
use crate::game::{Cell, Game};
use crate::search::{FirstMoves, Limits, Observer, Score, exact_depth};

/// Without limits a game gets the budget of this many ordinary searches, whatever its length.
const GAME_BUDGETS: u64 = 10;

/// Watches a review. `()` ignores everything, and a closure that takes a [`MoveReview`] is told of
/// each move.
pub trait ReviewObserver {
    /// Is told of each move as soon as it has been judged.
    fn reviewed(&mut self, _review: &MoveReview) {}

    /// Is asked many times a second. After `true` the review returns the moves judged so far.
    fn should_stop(&mut self) -> bool {
        false
    }
}

impl ReviewObserver for () {}

impl<F: FnMut(&MoveReview)> ReviewObserver for F {
    fn reviewed(&mut self, review: &MoveReview) {
        self(review);
    }
}

/// Lets a review's observer stop its searches.
struct StopOnly<'a>(&'a mut dyn ReviewObserver);

impl Observer for StopOnly<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }
}

impl Engine {
    /// Judges each move of the game, and leaves the game as it is. A move takes two searches, each
    /// within `limits`; without any, the whole game takes a few seconds.
    ///
    /// ```
    /// use inarow::{Engine, Limits, Mark, Rules};
    ///
    /// let mut engine = Engine::new();
    /// engine.new_game(Rules::TIC_TAC_TOE);
    /// engine.play(&["a1".parse()?, "a2".parse()?])?;
    /// let reviews = engine.review(&Limits::default(), &mut ())?;
    /// assert_eq!(reviews[1].mark(), Some(Mark::ThrewDraw));
    /// assert_eq!(reviews[1].best.cell.to_string(), "b2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(
        &mut self,
        limits: &Limits,
        observer: &mut dyn ReviewObserver,
    ) -> Result<Vec<MoveReview>, Error> {
        self.review_by_color([limits; 2], observer)
    }

    /// As [`review`](Self::review), with limits for black's moves and for white's.
    pub(crate) fn review_by_color(
        &mut self,
        limits: [&Limits; 2],
        observer: &mut dyn ReviewObserver,
    ) -> Result<Vec<MoveReview>, Error> {
        let game = self.game()?.clone();
        let mut reviews = Vec::new();
        for (index, &cell) in game.moves().iter().enumerate() {
            self.undo(game.moves().len() - index)?;
            let limits = match limits[self.game()?.position().turn()] {
                unset if unset.is_unset() => default_limits(&game, self.game()?),
                given => given.clone(),
            };
            let compared = compare(self, cell, &limits, &mut StopOnly(observer));
            self.set_game(game.clone());
            let (played, best) = compared?;
            if observer.should_stop() {
                break;
            }
            let review = MoveReview { number: index + 1, played, best };
            observer.reviewed(&review);
            reviews.push(review);
        }
        Ok(reviews)
    }
}

fn default_limits(whole: &Game, so_far: &Game) -> Limits {
    let ordinary = Limits::default_nodes(whole.rules());
    let share = GAME_BUDGETS * ordinary / (2 * whole.moves().len() as u64);
    match exact_depth(so_far.position()) {
        Some(depth) => Limits { depth: Some(depth), ..Limits::default() },
        None => Limits { nodes: Some(share.min(ordinary / 3)), ..Limits::default() },
    }
}

/// The move on `cell`, and the best move.
fn compare(
    engine: &mut Engine,
    cell: Cell,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<(ScoredMove, ScoredMove), Error> {
    let among = |first_moves| Limits { first_moves, ..limits.clone() };
    let played = search(engine, among(FirstMoves::Only(vec![cell])), observer)?;
    if played.score == Score::Win(1) || engine.game()?.legal_moves() == [cell] {
        return Ok((played, played));
    }
    let other = search(engine, among(FirstMoves::Except(vec![cell])), observer)?;
    Ok((played, if rank(other.score) > rank(played.score) { other } else { played }))
}

fn search(
    engine: &mut Engine,
    limits: Limits,
    observer: &mut dyn Observer,
) -> Result<ScoredMove, Error> {
    let mut info = engine.analyze(&limits, observer)?;
    let depth = exact_depth(engine.game()?.position()).filter(|&depth| info.depth >= depth);
    if depth.is_some() {
        // A limit may have cut the last depth short. If not, the table has the answer ready.
        let to_the_end = Limits { depth, first_moves: limits.first_moves, ..Limits::default() };
        info = engine.analyze(&to_the_end, observer)?;
    }
    let is_proven_draw = depth.is_some() && matches!(info.score, Score::Cp(_));
    Ok(ScoredMove { cell: info.pv[0], score: info.score, is_proven_draw })
}

fn rank(score: Score) -> (i8, i64) {
    match score {
        Score::Win(plies) => (1, -i64::from(plies)),
        Score::Cp(estimate) => (0, estimate.into()),
        Score::Loss(plies) => (-1, plies.into()),
    }
}
