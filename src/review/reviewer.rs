//! The searches of a review.

use super::judgement::{MoveReview, ScoredMove};
use crate::book::BookValue;
use crate::engine::{Analyst, Engine, Error, Findings};
use crate::game::{Cell, Game};
use crate::search::{FirstMoves, Limits, Observer, Score, exact_depth};

/// Without limits, a whole game gets this many default node budgets, whatever its length.
const GAME_BUDGETS: u64 = 10;

/// Observes a review. `()` ignores everything, and a closure receives each [`MoveReview`].
pub trait ReviewObserver {
    /// Receives each move as soon as it is judged, starting from the last move.
    fn reviewed(&mut self, _review: &MoveReview) {}

    /// Called many times a second. If it returns `true`, the review ends with the moves judged so
    /// far.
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
    /// Judges each move of the game except passes. Each move takes two searches within `limits`;
    /// without limits, the whole game takes a few seconds. The review runs backwards, so that
    /// proofs for later moves carry over to earlier ones.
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

    /// Like [`review`](Self::review), but with separate limits for black's and white's moves, and
    /// starting at move number `first`.
    pub fn review_by_color(
        &mut self,
        limits: [&Limits; 2],
        first: usize,
        observer: &mut dyn ReviewObserver,
    ) -> Result<Vec<MoveReview>, Error> {
        let whole = self.game()?.clone();
        let mut game = whole.without_opening();
        let (mut reviews, mut best_reply) = (Vec::new(), None);
        for (index, played) in
            whole.history().iter().enumerate().skip(first.saturating_sub(1)).rev()
        {
            let color = !game.position().turn();
            let asked = limits[color];
            let limits = |game_so_far: &Game| match asked {
                unset if unset.is_unset() => default_limits(&whole, game_so_far),
                given => given.clone(),
            };
            // In an unfinished game, the best reply to the last move needs a search of its own.
            if best_reply.is_none() && game.outcome().is_none() {
                let limits = limits(&game);
                best_reply = Some(search(
                    &mut self.analyst()?.0,
                    &game,
                    limits,
                    &mut asked.watch(&mut StopOnly(observer)),
                )?);
            }
            game.take_back();
            let Some(cell) = played.cell() else {
                best_reply = None;
                continue;
            };
            let limits = limits(&game);
            let (played, other) = compare(
                &mut self.analyst()?.0,
                &game,
                cell,
                best_reply.as_ref(),
                &limits,
                &mut asked.watch(&mut StopOnly(observer)),
            )?;
            if observer.should_stop() || asked.is_stopped() {
                break;
            }
            self.remember(&game, |_| findings(&played, other.as_ref()))?;
            let line = game.position().with_passes(&played.pv);
            let refutation = line[1..].iter().map_while(|played| played.cell()).collect();
            let best = other.filter(|other| other.value.rank() > played.value.rank());
            let best = best.unwrap_or_else(|| played.clone());
            let review = MoveReview {
                number: index + 1,
                color,
                played: played.scored(),
                // Opening stones aim at balance, so a stronger move is not a better one.
                best: if index < whole.opening_len() { played.scored() } else { best.scored() },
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
    /// The principal variation, starting with the move.
    pv: Vec<Cell>,
    value: BookValue,
}

impl Line {
    fn scored(&self) -> ScoredMove {
        let is_proven_draw = self.value == BookValue::Draw;
        ScoredMove { cell: self.pv[0], score: self.value.score(), is_proven_draw }
    }

    /// Adopts the proof of the best `reply`, and its line if that is more informative.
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

/// Searches the move on `cell`, and then the best other move unless none can be better.
fn compare(
    analyst: &mut Analyst,
    game: &Game,
    cell: Cell,
    best_reply: Option<&Line>,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Result<(Line, Option<Line>), Error> {
    let among = |first_moves| Limits { first_moves, ..limits.clone() };
    let mut played = search(analyst, game, among(FirstMoves::Only(vec![cell])), observer)?;
    best_reply.into_iter().for_each(|reply| played.back_up(reply));
    if played.value == BookValue::Win(1) || game.legal_moves() == [cell] {
        return Ok((played, None));
    }
    let other = search(analyst, game, among(FirstMoves::Except(vec![cell])), observer)?;
    Ok((played, Some(other)))
}

fn search(
    analyst: &mut Analyst,
    game: &Game,
    limits: Limits,
    observer: &mut dyn Observer,
) -> Result<Line, Error> {
    let mut info = analyst.analyze(game, &limits, observer)?.0;
    let depth = exact_depth(game.position()).filter(|&depth| info.depth >= depth);
    if depth.is_some() {
        // A limit may have interrupted the last iteration, so repeat it. If it was complete, the
        // hash table answers at once.
        let to_the_end = Limits { depth, first_moves: limits.first_moves, ..Limits::default() };
        info = analyst.analyze(game, &to_the_end, observer)?.0;
    }
    let value = match info.score {
        Score::Cp(_) if depth.is_some() => BookValue::Draw,
        score => BookValue::of_search(score, info.nodes, info.depth),
    };
    Ok(Line { pv: info.pv, value })
}
