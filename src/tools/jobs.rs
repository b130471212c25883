//! Running numbered jobs on several threads.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::platform::threads;

/// A bar on stderr, if that is a terminal.
pub fn progress_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {eta} {wide_msg}");
    ProgressBar::new(total as u64).with_style(style.expect("the template is valid"))
}

/// Runs `jobs` on `concurrency` threads, each with its own worker from `new_worker`, and calls
/// `finished` on this thread with each result. After a break or an error, no new job starts and the
/// results of running jobs are dropped.
pub fn run<T: Send, W: FnMut(u64) -> Result<T>>(
    jobs: &[u64],
    concurrency: usize,
    new_worker: impl Fn() -> W + Sync,
    mut finished: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(0);
        for (started, sender) in vec![sender; concurrency.min(jobs.len())].into_iter().enumerate() {
            let (next, new_worker) = (&next, &new_worker);
            let spawned = threads::spawn_scoped(scope, move || {
                let mut work = new_worker();
                while jobs
                    .get(next.fetch_add(1, Relaxed))
                    .is_some_and(|&job| sender.send(work(job)).is_ok())
                {}
            });
            // Only the first thread is essential; any others just add speed.
            if started == 0 {
                spawned?;
            }
        }
        for result in results {
            if finished(result?)?.is_break() {
                break;
            }
        }
        Ok(())
    })
}
