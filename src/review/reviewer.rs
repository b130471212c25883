//! The searches of a review.

use super::judgement::{MoveReview, ScoredMove};
use crate::book::BookValue;
use crate::engine::{Engine, Error, Findings};
use crate::game::{Cell, Game};
use crate::search::{FirstMoves, Limits, Observer, Score, exact_depth};

/// Without limits a game gets the budget of this many ordinary searches, whatever its length.
const GAME_BUDGETS: u64 = 10;

/// Watches a review. `()` ignores everything, and a closure that takes a [`MoveReview`] is told of
/// each move.
pub trait ReviewObserver {
    /// Is told of each move as soon as it has been judged, which is from the last move backwards.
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
    /// within `limits`; without any, the whole game takes a few seconds. It works backwards, so that
    /// the proofs of later moves carry over to earlier ones. Passes are left out.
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
        self.review_by_color([limits; 2], 1, observer)
    }

    /// As [`review`](Self::review), with limits for black's moves and for white's, and only from the
    /// move numbered `first` on.
    pub fn review_by_color(
        &mut self,
        limits: [&Limits; 2],
        first: usize,
        observer: &mut dyn ReviewObserver,
    ) -> Result<Vec<MoveReview>, Error> {
        let game = self.game()?.clone();
        self.set_game(game.without_opening());
        let reviews = self.review_backwards(&game, limits, first, observer);
        self.set_game(game);
        reviews
    }

    /// Takes back the moves of `game`, the engine's own, one by one.
    fn review_backwards(
        &mut self,
        game: &Game,
        limits: [&Limits; 2],
        first: usize,
        observer: &mut dyn ReviewObserver,
    ) -> Result<Vec<MoveReview>, Error> {
        let (mut reviews, mut best_reply) = (Vec::new(), None);
        for (index, played) in game.history().iter().enumerate().skip(first.saturating_sub(1)).rev()
        {
            let color = !self.game()?.position().turn();
            let asked = limits[color];
            let limits = |game_so_far: &Game| match asked {
                unset if unset.is_unset() => default_limits(game, game_so_far),
                given => given.clone(),
            };
            // The last move of an unfinished game has no review after it to supply its refutation.
            if best_reply.is_none() && self.game()?.outcome().is_none() {
                let limits = limits(self.game()?);
                best_reply = Some(search(self, limits, &mut asked.watch(&mut StopOnly(observer)))?);
            }
            self.undo(1)?;
            let Some(cell) = played.cell() else {
                best_reply = None;
                continue;
            };
            let limits = limits(self.game()?);
            let (played, other) = compare(
                self,
                cell,
                best_reply.as_ref(),
                &limits,
                &mut asked.watch(&mut StopOnly(observer)),
            )?;
            if observer.should_stop() || asked.is_stopped() {
                break;
            }
            self.remember(|_| findings(&played, other.as_ref()))?;
            let line = self.game()?.position().with_passes(&played.pv);
            let refutation = line[1..].iter().map_while(|played| played.cell()).collect();
            let best = other.filter(|other| other.value.rank() > played.value.rank());
            let best = best.unwrap_or_else(|| played.clone());
            let review = MoveReview {
                number: index + 1,
                color,
                played: played.scored(),
                // Under an opening rule a stone aims at balance, and no stronger one is better.
                best: if index < game.opening_len() { played.scored() } else { best.scored() },
                refutation,
            };
            observer.reviewed(&review);
            reviews.push(review);
            best_reply = Some(best);
        }
        reviews.reverse();
        Ok(reviews)
    }
}

/// A searched move.
#[derive(Clone)]
struct Line {
    /// Starts with the move.
    pv: Vec<Cell>,
    value: BookValue,
}

impl Line {
    fn scored(&self) -> ScoredMove {
        let is_proven_draw = self.value == BookValue::Draw;
        ScoredMove { cell: self.pv[0], score: self.value.score(), is_proven_draw }
    }

    /// Takes over what the review of the next move knows of the best `reply`: its proof, and its
    /// line where that shows more.
    fn back_up(&mut self, reply: &Line) {
        let is_decisive = |line: &Line| !matches!(line.value.score(), Score::Cp(_));
        if is_decisive(reply) && !is_decisive(self) {
            self.value = reply.value.of_move_here();
        }
        if self.pv.len() <= 2 || matches!(reply.value, BookValue::Win(_)) {
            self.pv.splice(1.., reply.pv.iter().copied());
        }
    }
}

/// The move played and the best of the others together cover all moves.
fn findings(played: &Line, other: Option<&Line>) -> Findings {
    let moves = [played].into_iter().chain(other).map(|line| (line.pv[0], line.value));
    Findings::of_moves(moves.collect(), true)
}

fn default_limits(whole: &Game, so_far: &Game) -> Limits {
    let ordinary = Limits::default_nodes(whole.rules());
    let share = GAME_BUDGETS * ordinary / (2 * whole.moves().len() as u64);
    match exact_depth(so_far.position()) {
        Some(depth) => Limits { depth: Some(depth), ..Limits::default() },
        None => Limits { nodes: Some(share.min(ordinary / 3)), ..Limits::default() },
    }
}

/// The move on `cell`, and the best of the others if any could be better.
fn compare(
    engine: &mut Engine,
    cell: Cell,
    best_reply: Option<&Line>,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<(Line, Option<Line>), Error> {
    let among = |first_moves| Limits { first_moves, ..limits.clone() };
    let mut played = search(engine, among(FirstMoves::Only(vec![cell])), observer)?;
    best_reply.into_iter().for_each(|reply| played.back_up(reply));
    if played.value == BookValue::Win(1) || engine.game()?.legal_moves() == [cell] {
        return Ok((played, None));
    }
    let other = search(engine, among(FirstMoves::Except(vec![cell])), observer)?;
    Ok((played, Some(other)))
}

fn search(engine: &mut Engine, limits: Limits, observer: &mut dyn Observer) -> Result<Line, Error> {
    let mut info = engine.analyze_lines(&limits, observer)?.0;
    let depth = exact_depth(engine.game()?.position()).filter(|&depth| info.depth >= depth);
    if depth.is_some() {
        // A limit may have cut the last depth short. If not, the table has the answer ready.
        let to_the_end = Limits { depth, first_moves: limits.first_moves, ..Limits::default() };
        info = engine.analyze_lines(&to_the_end, observer)?.0;
    }
    let value = match info.score {
        Score::Cp(_) if depth.is_some() => BookValue::Draw,
        score => BookValue::of_search(score, info.nodes, info.depth),
    };
    Ok(Line { pv: info.pv, value })
}
