//! Full-strength searches, and the observers that the other algorithms wrap them in.

use std::time::Duration;

use super::error::Error;
use crate::eval::Model;
use crate::game::{Action, Cell, Game, Move};
use crate::platform::Instant;
use crate::search::{FirstMoves, Info, Limits, Observer, Purpose, Request, Score, Searcher};

/// Runs full-strength searches on any game with one set of rules.
///
/// It borrows the engine's searcher but not its game, so an algorithm can search positions of its
/// own and has nothing to restore afterwards.
pub struct Analyst<'a> {
    pub searcher: &'a mut Searcher,
    pub model: &'a Model,
    /// Whether black passes when every empty cell is forbidden.
    pub allows_pass: bool,
}

impl<'a> Analyst<'a> {
    /// Returns the best line as the search leaves it: a winning line may stop short of the win.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Info, Error> {
        let moves = candidates(game, limits)?;
        let request = self.request(game, &moves, limits, Purpose::Analysis);
        Ok(self.searcher.run(request, observer)?)
    }

    /// Returns the best line, and the last line reported for each move. Unlike
    /// [`search`](Self::search), it completes winning lines and handles a forced pass.
    pub fn analyze(
        &mut self,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<(Info, Vec<Info>), Error> {
        if game.must_pass() {
            return Ok((self.analyze_pass(game, limits, observer)?, Vec::new()));
        }
        let observer = &mut limits.watch(observer);
        // With a single line, a win ends the search, so its report can wait until the line is complete.
        let delays_wins = limits.multipv.is_none_or(|count| count <= 1);
        let mut last = LastLines::new(
            observer,
            if delays_wins { |info| !matches!(info.score, Score::Win(_)) } else { |_| true },
        );
        let moves = candidates(game, limits)?;
        let request = self.request(game, &moves, limits, Purpose::Analysis);
        let best = self.searcher.run(request, &mut last)?;
        let mut lines = last.lines.clone();
        lines.iter_mut().for_each(|line| self.searcher.complete_pv(request, line));
        if lines != last.lines || delays_wins && matches!(best.score, Score::Win(_)) {
            lines.iter().for_each(|line| observer.report(line));
        }
        Ok((Info { pv: lines[0].pv.clone(), ..best }, lines))
    }

    /// A request to search `moves`, which come from [`candidates`].
    pub fn request<'r>(
        &self,
        game: &'r Game,
        moves: &'r [Cell],
        limits: &'r Limits,
        purpose: Purpose,
    ) -> Request<'r>
    where
        'a: 'r,
    {
        Request { game, moves, limits, purpose, model: self.model, allows_pass: self.allows_pass }
    }

    /// Scores a forced pass by the opponent's best reply.
    fn analyze_pass(
        &mut self,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Info, Error> {
        let limits = Limits { multipv: None, first_moves: FirstMoves::All, ..limits.clone() };
        let game = after(game.clone(), Action::Move(Move::Pass))?;
        let mut observer = BeforePass(observer);
        let reply = match self.analyze(&game, &limits, &mut observer) {
            // The opponent has just passed too, which draws.
            Err(Error::GameOver(_)) => {
                let (score, time, pv) = (Score::Cp(0), Duration::ZERO, Vec::new());
                let draw = Info { depth: 1, score, nodes: 0, time, rank: 1, pv };
                observer.report(&draw);
                draw
            }
            reply => reply?.0,
        };
        Ok(before_pass(&reply))
    }
}

/// The moves that a search within `limits` may choose from, in row-major order; at least one.
pub fn candidates(game: &Game, limits: &Limits) -> Result<Vec<Cell>, Error> {
    if let Some(outcome) = game.outcome() {
        return Err(Error::GameOver(outcome));
    } else if game.must_pass() {
        return Err(Error::MustPass);
    }
    let mut moves = game.candidate_moves();
    moves.retain(|&cell| limits.first_moves.allows(cell));
    if moves.is_empty() {
        return Err(Error::NoMoveAllowed);
    }
    Ok(moves)
}

/// `game` after one more action.
pub fn after(mut game: Game, action: impl Into<Action>) -> Result<Game, Error> {
    game.act(&action.into()).map_err(|cause| Error::Move { index: 0, cause })?;
    Ok(game)
}

/// Converts the reports of a search after a pass to the view of the side that passed.
struct BeforePass<'a>(&'a mut dyn Observer);

impl Observer for BeforePass<'_> {
    fn report(&mut self, info: &Info) {
        self.0.report(&before_pass(info));
    }

    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }
}

fn before_pass(reply: &Info) -> Info {
    let score = match reply.score {
        Score::Cp(centipawns) => Score::Cp(-centipawns),
        Score::Win(plies) => Score::Loss(plies + 1),
        Score::Loss(plies) => Score::Win(plies + 1),
    };
    Info { score, ..reply.clone() }
}

/// Keeps the lines of a search's latest iteration.
pub struct LastLines<'a> {
    observer: &'a mut dyn Observer,
    /// Selects the reports that `observer` receives.
    forwards: fn(&Info) -> bool,
    /// Whether to stop as soon as the best line wins, even if other lines are undecided.
    pub stops_at_win: bool,
    pub lines: Vec<Info>,
}

impl<'a> LastLines<'a> {
    pub fn new(observer: &'a mut dyn Observer, forwards: fn(&Info) -> bool) -> Self {
        Self { observer, forwards, stops_at_win: false, lines: Vec::new() }
    }
}

impl Observer for LastLines<'_> {
    fn report(&mut self, info: &Info) {
        self.lines.truncate(info.rank - 1);
        self.lines.push(info.clone());
        if (self.forwards)(info) {
            self.observer.report(info);
        }
    }

    fn should_stop(&mut self) -> bool {
        let is_won = || self.lines.first().is_some_and(|best| matches!(best.score, Score::Win(_)));
        self.stops_at_win && is_won() || self.observer.should_stop()
    }
}

/// One time limit for a series of searches, so that their small overruns do not add up.
pub struct Deadline<'a> {
    observer: &'a mut dyn Observer,
    started: Instant,
    time: Option<Duration>,
}

impl<'a> Deadline<'a> {
    pub fn new(time: Option<Duration>, observer: &'a mut dyn Observer) -> Self {
        Self { observer, started: Instant::now(), time }
    }
}

impl Observer for Deadline<'_> {
    fn should_stop(&mut self) -> bool {
        self.time.is_some_and(|time| self.started.elapsed() >= time) || self.observer.should_stop()
    }
}
