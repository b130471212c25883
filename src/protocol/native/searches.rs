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
use crate::search::{Limits, Observer, Purpose};
use crate::storage::{FileError, SolveRequest};

/// The moves between two `info` lines of `perft`.
const PERFT_REPORT_STEP: u64 = 100_000_000;
const PERFT_CHECK_STEP: u64 = 4_000;
/// The nodes between two `info` lines of `solve`.
const SOLVE_REPORT_STEP: u64 = 5_000_000;

impl NativeSession {
    pub(super) fn search(
        &mut self,
        args: &SearchArgs,
        purpose: Purpose,
        connection: &mut Connection,
    ) -> Result<Reply, Error> {
        let game = self.engine.game()?;
        let (limits, is_opening) = (self.limits(args, game.actor())?, game.stage().is_some());
        let prints_info = self.style.info || purpose == Purpose::Analysis;
        let (engine, mut observer) = self.observed(connection, &limits, prints_info);
        let action = match purpose {
            Purpose::Play => engine.decide(&limits, &mut observer)?,
            Purpose::Analysis | Purpose::Oracle | Purpose::Vct => {
                engine.analyze(&limits, &mut observer)?.pv[0].into()
            }
        };
        observer.await_end();
        let (coords, plays) = (self.style.coords, purpose == Purpose::Play);
        let reply = Reply::default()
            .with_some("action", (plays && is_opening).then(|| Value::Text(action.command(coords))))
            .with_some("bestmove", action.stone().map(|cell| replies::best_move(cell, coords)));
        Ok(if plays { reply.and(self.act(&[action])?) } else { reply })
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
        let (engine, mut observer) = self.observed(connection, &limits, false);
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
        Ok(replies::solution(&solution, self.style.coords))
    }

    pub(super) fn review(
        &mut self,
        args: &SearchArgs,
        connection: &mut Connection,
    ) -> Result<Reply, Error> {
        let limits = [&self.limits(args, Color::Black)?, &self.limits(args, Color::White)?];
        let (engine, mut observer) = self.observed(connection, limits[0], false);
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
    ) -> (&'a mut Engine, SearchObserver<'a, 'w>) {
        let (style, early_replies) = (self.style, &mut self.early_replies);
        (&mut self.engine, SearchObserver { connection, limits, style, prints_info, early_replies })
    }
}
