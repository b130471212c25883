//! Reading input, and passing it to the dialect that it picks.

use std::io::{self, Read};
use std::sync::mpsc;
use std::sync::mpsc::Receiver;

use super::dialect::Dialect;
use super::inbox::Inbox;
use super::log::Log;
use crate::platform::threads;
use crate::text::lines::{self, Line};

/// Reads `source` on a thread, and returns the native inbox and a channel. If a line picks another
/// dialect before any picks the native one, the channel gets that dialect and an inbox of the
/// remaining lines, and then the native inbox ends.
pub fn listen(
    source: impl Read + Send + 'static,
    forced: Option<Dialect>,
    log: Log,
) -> io::Result<(Inbox, Receiver<(Dialect, Inbox)>)> {
    // Native lines are logged in their turn, so that each stands before its reply.
    let (mut destination, native) = Inbox::channel(log.clone());
    let (switch, switched) = mpsc::channel();
    let mut picked = None;
    let deliver = move |mut batch: Vec<Line>| {
        let pick = |(line, at)| Some((forced.or_else(|| Dialect::picked_by(line))?, at));
        if picked.is_none()
            && let Some((dialect, at)) = batch.iter().zip(0..).find_map(pick)
            && *picked.insert(dialect) != Dialect::Native
        {
            let earlier: Vec<Line> = batch.drain(..at).collect();
            let (sender, inbox) = Inbox::channel(Log::default());
            if at > 0 && destination.send(earlier).is_err()
                || switch.send((dialect, inbox)).is_err()
            {
                return false;
            }
            destination = sender;
        }
        if picked.is_some_and(|dialect| dialect != Dialect::Native) {
            batch.iter().for_each(|line| log.input(line));
        }
        destination.send(batch).is_ok()
    };
    // Input that can no longer be read has ended, so the error needs no other handling.
    threads::spawn(move || lines::read(source, deliver))?;
    Ok((native, switched))
}
