//! Reading input, and passing it to the dialect that it picks.

use std::io::Read;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::{Dialect, Inbox, Line, Log, lines};

/// Reads `source` on a thread. Lines go to the native inbox, the first result, unless one picks
/// another dialect before any picks the native one. Then that inbox ends, and by that time the
/// second result holds the dialect, with an inbox of the lines from there on.
pub fn listen(
    source: impl Read + Send + 'static,
    forced: Option<Dialect>,
    log: Log,
) -> (Inbox, Receiver<(Dialect, Inbox)>) {
    // Native lines are logged in their turn, so that each stands before its reply.
    let (mut post, native) = Inbox::channel(log.clone());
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
            if at > 0 && post.send(earlier).is_err() || switch.send((dialect, inbox)).is_err() {
                return false;
            }
            post = sender;
        }
        if picked.is_some_and(|dialect| dialect != Dialect::Native) {
            batch.iter().for_each(|line| log.input(line));
        }
        post.send(batch).is_ok()
    };
    // Input that can no longer be read has ended, so the error needs no other handling.
    thread::spawn(move || lines::read(source, deliver));
    (native, switched)
}
