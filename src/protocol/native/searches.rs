//! The commands that take time, and so report progress and can be stopped.

use std::ops::ControlFlow;

use super::error::Error;
use super::limits::SearchArgs;
use super::observer::SearchObserver;
use super::replies;
use super::reply::{Reply, Value};
use super::session::NativeSession;
use crate::engine::Engine;
use crate::game::{self, Color};
use crate::protocol::connection::Connection;
use crate::search::{Limits, Observer};
use crate::storage::{FileError, SolveRequest};

/// The moves between two `info` lines of `perft`.
const PERFT_REPORT_STEP: u64 = 100_000_000;
const PERFT_CHECK_STEP: u64 = 4_000;
/// The nodes between two `info` lines of `solve`.
const SOLVE_REPORT_STEP: u64 = 5_000_000;

impl NativeSession {
    pub(super) fn go(
        &mut self,
        args: &SearchArgs,
        connection: &mut Connection,
    ) -> Result<Reply, Error> {
        let game = self.engine.game()?;
        let (limits, is_opening) = (self.limits(args, game.actor())?, game.stage().is_some());
        let (engine, mut observer) = self.observed(connection, &limits, self.style.info)?;
        let usual = engine.level();
        engine.set_level(args.level.unwrap_or(usual));
        let action = engine.decide(&limits, &mut observer);
        engine.set_level(usual);
        let action = action?;
        observer.await_end();
        let coords = self.style.coords;
        let reply = Reply::default()
            .with_some("action", is_opening.then(|| Value::Text(action.command(coords))))
            .with_some("bestmove", action.played().map(|it| replies::best_move(it, coords)));
        Ok(reply.and(self.act(&[action])?))
    }

    pub(super) fn analyze(
        &mut self,
        args: &SearchArgs,
        connection: &mut Connection,
    ) -> Result<Reply, Error> {
        let limits = self.limits(args, self.engine.game()?.actor())?;
        let (engine, mut observer) = self.observed(connection, &limits, true)?;
        let line = engine.analyze(&limits, &mut observer)?;
        let best = line.moves(&observer.root)[0];
        observer.await_end();
        Ok(Reply::default().with("bestmove", replies::best_move(best, self.style.coords)))
    }

    pub(super) fn defend(
        &mut self,
        args: &SearchArgs,
        connection: &mut Connection,
    ) -> Result<Reply, Error> {
        let limits = self.limits(args, self.engine.game()?.actor())?;
        let (engine, mut observer) = self.observed(connection, &limits, false)?;
        let defence = engine.defend(&limits, &mut observer)?;
        observer.await_end();
        Ok(replies::defence(defence))
    }

    pub(super) fn solve(
        &mut self,
        request: &SolveRequest,
        args: &SearchArgs,
        connection: &mut Connection,
    ) -> Result<Reply, Error> {
        let limits = self.limits(args, self.engine.game()?.position().turn())?;
        if let Some(path) =
            request.proof.as_ref().or(request.checkpoint.as_ref()).filter(|_| self.files.is_some())
        {
            return Err(FileError::new(path, "only records can be saved from here").into());
        }
        let (engine, mut observer) = self.observed(connection, &limits, false)?;
        let mut reported = 0;
        let solution = request.run(engine, &limits, &mut |nodes| {
            if nodes >= reported + SOLVE_REPORT_STEP {
                reported += SOLVE_REPORT_STEP;
                observer
                    .connection
                    .outbox
                    .send(replies::node_count(reported).progress(observer.style));
            }
            !observer.should_stop()
        })?;
        Ok(replies::solution(&solution, self.engine.game()?.position(), self.style.coords))
    }

    pub(super) fn review(
        &mut self,
        args: &SearchArgs,
        connection: &mut Connection,
    ) -> Result<Reply, Error> {
        let limits = [&self.limits(args, Color::Black)?, &self.limits(args, Color::White)?];
        let (engine, mut observer) = self.observed(connection, limits[0], false)?;
        let reviews = engine.review_by_color(limits, args.from.unwrap_or(1), &mut observer)?;
        Ok(replies::review(&reviews, self.style))
    }

    pub(super) fn perft(
        &mut self,
        depth: usize,
        Connection { inbox, outbox }: &mut Connection,
    ) -> Result<Reply, Error> {
        let count = game::perft(self.engine.game()?, depth, |moves| {
            if moves % PERFT_CHECK_STEP != 0 {
                return ControlFlow::Continue(());
            }
            if moves % PERFT_REPORT_STEP == 0 {
                outbox.send(replies::node_count(moves).progress(self.style));
            }
            match outbox.is_closed() || inbox.holds_stop() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        Ok(Reply::default().with_some("nodes", count))
    }

    fn limits(&self, args: &SearchArgs, mover: Color) -> Result<Limits, Error> {
        args.limits(mover, |written| self.locate(written))
    }

    /// The engine, and the observer that keeps up the conversation while it searches within `limits`.
    fn observed<'a, 'w>(
        &'a mut self,
        connection: &'a mut Connection<'w>,
        limits: &'a Limits,
        prints_info: bool,
    ) -> Result<(&'a mut Engine, SearchObserver<'a, 'w>), Error> {
        let root = self.engine.game()?.position().clone();
        let (style, early_replies) = (self.style, &mut self.early_replies);
        let observer =
            SearchObserver { connection, root, limits, style, prints_info, early_replies };
        Ok((&mut self.engine, observer))
    }
}
